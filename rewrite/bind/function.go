package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

const maxArguments = 100

func (b *binder) funcCall(s *scope, node *pg.FuncCall) plan.Expr {
	schema, name := b.qualified(names(node.Funcname), node.Location)
	if name == attributeFunction && b.policy != nil {
		return b.userAttribute(node)
	}
	if node.Over == nil && slices.ContainsFunc(types.Functions(name), isAggregate) {
		s.inAggregate++
		defer func() { s.inAggregate-- }()
	}
	args, labels := b.arguments(s, node)
	var ordered []plan.SortKey
	if node.AggWithinGroup {
		ordered = b.sortExpressions(s, node.AggOrder)
		for _, key := range ordered {
			args = append(args, key.Expr)
		}
	}
	if len(args) > maxArguments {
		return b.fail(node.Location, pgerrcode.TooManyArguments, "cannot pass more than %d arguments to a function", maxArguments)
	}
	if e := b.measureCall(s, node, args); e != nil {
		return e
	}
	plain := !node.AggStar && !node.AggDistinct && node.AggOrder == nil && node.AggFilter == nil && node.Over == nil
	overloads := b.overloads(schema, name, len(args), labels, node.FuncVariadic)
	if t := types.Named(name); t != nil && plain && len(args) == 1 && labels == nil && (schema == "" || schema == systemSchema) && isCastByName(args[0], t) {
		return b.cast(args[0], t.Plain(), node.Location)
	}
	zoned := slices.Contains(typesOf(args), types.TimestampTZ)
	call := b.resolveCall(overloads, args, node)
	switch {
	case b.err != nil:
		return b.report(nowhere, nil)
	case call.Func.Kind != types.Scalar:
		return b.aggregateCall(s, node, call, ordered)
	case !plain:
		return b.fail(node.Location, pgerrcode.WrongObjectType, "%s is not an aggregate function or a window function", name)
	case call.Func.ReturnsSet && !s.clause.sets:
		return b.fail(node.Location, pgerrcode.FeatureNotSupported, "set-returning functions are not allowed in %s", s.clause.name)
	}
	if e := b.sessionFunction(call, node.Location); e != nil {
		return e
	}
	if b.admit(call, node.Location); call.Func.ReturnsSet {
		b.places[call] = node.Location
	}
	return b.unpinZone(zoned, call)
}

func isAggregate(fn *types.Function) bool { return fn.Kind != types.Scalar }

// arguments also gives the names of the last of them, if they are named.
func (b *binder) arguments(s *scope, node *pg.FuncCall) (args []plan.Expr, labels []string) {
	for _, arg := range node.Args {
		if named := arg.GetNamedArgExpr(); named != nil {
			if slices.Contains(labels, named.Name) {
				b.fail(named.Location, pgerrcode.SyntaxError, "argument name %q used more than once", named.Name)
			}
			arg, labels = named.Arg, append(labels, named.Name)
		} else if labels != nil {
			b.fail(start(arg), pgerrcode.SyntaxError, "positional argument cannot follow named argument")
		}
		if args = append(args, b.expr(s, arg)); len(args) > maxArguments {
			break
		}
	}
	return args, labels
}

// isCastByName reports whether a call such as date(x) or text(x) is a cast.
func isCastByName(arg plan.Expr, to *types.Type) bool {
	from := arg.Spec().Type
	if cast, ok := types.FindCast(from, to); ok && cast.Function != nil {
		return cast.Function.Name == to.Name && len(cast.Function.Args) == 1
	}
	return !to.Pseudo && !from.IsRecord() && canCoerce(from, to, types.Explicit)
}

// overloads lists the functions that n arguments can reach, directly or through defaults or a variadic one.
func (b *binder) overloads(schema, name string, n int, labels []string, variadic bool) []overload {
	var fixed, spread []overload
	for _, fn := range types.Functions(name) {
		declared := len(fn.Args)
		switch {
		case !slices.Contains(b.schemas(schema), fn.Schema):
		case fn.Variadic != nil && !variadic && labels == nil && n >= declared:
			args := append(slices.Clone(fn.Args[:declared-1]), slices.Repeat([]*types.Type{fn.Variadic}, n-declared+1)...)
			spread = append(spread, overload{function: fn, args: args, spread: true})
		case n > declared || n < declared-len(fn.Defaults):
		case labels == nil:
			fixed = append(fixed, overload{function: fn, args: fn.Args[:n]})
		default:
			if o, ok := byNames(fn, n, labels); ok {
				fixed = append(fixed, o)
			}
		}
	}
	return append(fixed, spread...)
}

func byNames(fn *types.Function, n int, labels []string) (overload, bool) {
	o, positional := overload{function: fn}, n-len(labels)
	for i := range n {
		position := i
		if i >= positional {
			if position = slices.Index(fn.ArgNames, labels[i-positional]); position < positional {
				return o, false
			}
		}
		o.args, o.positions = append(o.args, fn.Args[position]), append(o.positions, position)
	}
	for required := range len(fn.Args) - len(fn.Defaults) {
		if !slices.Contains(o.positions, required) {
			return o, false
		}
	}
	return o, true
}

// resolveCall returns nil after a failure.
func (b *binder) resolveCall(overloads []overload, args []plan.Expr, node *pg.FuncCall) *plan.Call {
	chosen := choose(overloads, typesOf(args))
	if len(chosen) != 1 {
		shown := make([]string, len(args))
		for i, arg := range args {
			shown[i] = arg.Spec().SQLName
		}
		written := fmt.Sprintf("function %s(%s)", strings.Join(names(node.Funcname), "."), strings.Join(shown, ", "))
		b.report(node.Location, notChosen(chosen, written+" does not exist", written+" is not unique"))
		return nil
	}
	o, fn := chosen[0], chosen[0].function
	if b.pinZone(fn, args) {
		return b.resolveCall(overloads, args, node)
	}
	declared := o.args
	if !o.spread {
		args, declared = withDefaults(o, args), fn.Args
	}
	call := &plan.Call{Func: fn, Args: args, Variadic: fn.Variadic != nil && !o.spread}
	if call.Variadic && last(args).Spec().Elem == nil && fn.Variadic == types.Any {
		b.fail(node.Location, pgerrcode.DatatypeMismatch, "VARIADIC argument must be an array")
	}
	if node.AggWithinGroup && fn.Kind == types.Hypothetical { // their types come from each other
		call.Typed = plan.Of(fn.Result)
		return call
	}
	call.Typed = plan.Of(b.fit(args, declared, fn, node.Location))
	return call
}

// withDefaults puts the arguments in the function's order, and fills the gaps.
func withDefaults(o overload, given []plan.Expr) []plan.Expr {
	fn := o.function
	args := make([]plan.Expr, len(fn.Args))
	for i, text := range fn.Defaults {
		args[len(args)-len(fn.Defaults)+i] = plan.NewConst(types.Unknown, text)
	}
	for i, arg := range given {
		if o.positions != nil {
			i = o.positions[i]
		}
		args[i] = arg
	}
	return args
}

// fit converts args, in place, to the types that fn takes, and gives the type of its result.
func (b *binder) fit(args []plan.Expr, declared []*types.Type, fn *types.Function, at int32) *types.Type {
	solved, _ := solve(declared, typesOf(args))
	concrete := func(t *types.Type) *types.Type {
		if t = solved.concrete(t); t == nil {
			b.fail(at, pgerrcode.DatatypeMismatch, "could not determine polymorphic type because input has type unknown")
			return types.Text
		}
		return t
	}
	for i, t := range declared {
		_, isParam := args[i].(*plan.Param)
		switch {
		case t == types.Any && isParam:
		case t == types.Any:
			args[i] = b.known(args[i])
		case t.Name == "regconfig" && isTextSearchConfig(args[i]):
			args[i] = plan.NewConst(t, args[i].(*plan.Const).Value)
		default:
			args[i] = b.coerce(args[i], concrete(t))
		}
	}
	if len(fn.Outputs) < 2 {
		return concrete(fn.Result)
	}
	fields := slices.Clone(fn.Outputs)
	for i, f := range fields {
		fields[i].Type = concrete(f.Type.Type).Plain()
	}
	return types.RecordOf(fields)
}

// apply calls a function that the binder itself chose.
func (b *binder) apply(signature string, args ...plan.Expr) plan.Expr {
	fn := types.FunctionBySignature(signature)
	return &plan.Call{Typed: plan.Of(b.fit(args, fn.Args, fn, nowhere)), Func: fn, Args: args}
}
