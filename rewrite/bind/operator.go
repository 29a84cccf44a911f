package bind

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/rewrite/plan"
)

func (b *binder) operation(s *scope, node *pg.A_Expr) plan.Expr {
	symbol, at := b.symbol(node.Name, node.Location), node.Location
	switch node.Kind {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE, pg.A_Expr_Kind_AEXPR_SIMILAR:
		if node.Lexpr == nil {
			return b.operator(s, symbol, at, b.expr(s, node.Rexpr))
		}
		return b.compare(s, symbol, at, node.Lexpr, node.Rexpr)
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		return b.quantified(s, symbol, node)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return negatedIf(node.Kind == pg.A_Expr_Kind_AEXPR_DISTINCT, b.same(s, node))
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		args := b.exprs(s, []*pg.Node{node.Lexpr, node.Rexpr})
		b.resolveOperator("=", at, args)
		return &plan.Form{Typed: plan.Typed{Type: args[0].Spec()}, Kind: plan.NullIf, Args: args}
	case pg.A_Expr_Kind_AEXPR_IN:
		return negatedIf(symbol == "<>", b.in(s, node))
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN, pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return negatedIf(strings.HasPrefix(symbol, "NOT"), b.between(s, node, strings.HasSuffix(symbol, "SYMMETRIC")))
	}
	return b.refuse(at, "%s", node.Kind)
}

func (b *binder) symbol(path []*pg.Node, at int32) string {
	schema, symbol := b.qualified(names(path), at)
	if schema != "" && schema != systemSchema {
		b.fail(at, pgerrcode.UndefinedFunction, "operator does not exist: %s.%s", schema, symbol)
	}
	return symbol
}

// findOperator returns nil after a failure.
func (b *binder) findOperator(symbol string, at int32, args ...plan.Expr) *types.Operator {
	given := typesOf(args)
	exact := given // an untyped literal is first tried as the other side's type
	if i := slices.Index(given, types.Unknown); i >= 0 && len(given) == 2 {
		exact = []*types.Type{given[1-i], given[1-i]}
	}
	for _, op := range types.Operators(symbol) {
		if slices.Equal(op.Args, exact) {
			return op
		}
	}
	var overloads []overload
	for _, op := range types.Operators(symbol) {
		if len(op.Args) == len(args) && accepts(op.Args, given) {
			overloads = append(overloads, overload{operator: op, args: op.Args})
		}
	}
	chosen := choose(overloads, given)
	if len(chosen) == 1 {
		return chosen[0].operator
	}
	written := symbol + " " + last(given).SQLName
	if len(given) == 2 {
		written = given[0].SQLName + " " + written
	}
	b.report(at, notChosen(chosen, "operator does not exist: "+written, "operator is not unique: "+written))
	return nil
}

func notChosen(chosen []overload, none, several string) error {
	err := sqlerr.New(pgerrcode.UndefinedFunction, "%s", none)
	if len(chosen) > 1 {
		err = sqlerr.New(pgerrcode.AmbiguousFunction, "%s", several)
	}
	return err.WithHint("You might need to add explicit type casts.")
}

// resolveOperator converts args, in place, for the operator that it finds, and gives the result's type.
func (b *binder) resolveOperator(symbol string, at int32, args []plan.Expr) (*types.Operator, *types.Type) {
	op := b.findOperator(symbol, at, args...)
	if op == nil {
		return nil, types.Unknown
	}
	if b.pinZone(op.Function, args) {
		return b.resolveOperator(symbol, at, args)
	}
	return op, b.fit(args, op.Args, op.Function, at)
}

func (b *binder) operator(s *scope, symbol string, at int32, args ...plan.Expr) plan.Expr {
	zoned := slices.Contains(typesOf(args), types.TimestampTZ)
	op, result := b.resolveOperator(symbol, at, args)
	switch {
	case b.err != nil:
		return b.report(at, nil)
	case op.Function.Name == "textanycat" || op.Function.Name == "anytextcat":
		return b.operator(s, symbol, at, b.coerce(args[0], types.Text), b.coerce(args[1], types.Text))
	case plan.IsComparison(op):
		args[0], args[1] = b.lift(s, args[0]), b.lift(s, args[1])
	}
	return b.unpinZone(zoned, &plan.Call{Typed: plan.Of(result), Func: op.Function, Operator: op, Args: args})
}

// compare binds a binary operator, whose sides may be rows.
func (b *binder) compare(s *scope, symbol string, at int32, left, right *pg.Node) plan.Expr {
	row, link := left.GetRowExpr(), right.GetSubLink()
	switch {
	case row != nil && right.GetRowExpr() != nil:
		return b.compareRows(s, symbol, at, b.rowArgs(s, row.Args), b.rowArgs(s, right.GetRowExpr().Args))
	case row != nil && link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK:
		return b.compareWithOneRow(s, symbol, at, b.rowArgs(s, row.Args), b.subquery(s, link.Subselect))
	}
	return b.operator(s, symbol, at, b.expr(s, left), b.expr(s, right))
}

func (b *binder) pairUp(left, right []plan.Expr, at int32) bool {
	if len(left) != len(right) {
		b.fail(at, pgerrcode.SyntaxError, "unequal number of entries in row expressions")
	} else if len(left) == 0 || len(left) > maxRowCompared {
		b.refuse(at, "comparing rows of %d columns", len(left))
	}
	return b.err == nil
}

const maxRowCompared = 256 // an ordering nests once for each column

func (b *binder) compareRows(s *scope, symbol string, at int32, left, right []plan.Expr) plan.Expr {
	if !b.pairUp(left, right, at) {
		return b.report(at, nil)
	}
	if len(left) == 1 {
		return b.operator(s, symbol, at, left[0], right[0])
	}
	defer s.enter(s.clause.withoutLifts())()
	switch symbol {
	case "=":
		return plan.Test(plan.And, b.operator(s, symbol, at, left[0], right[0]), b.compareRows(s, symbol, at, left[1:], right[1:]))
	case "<>":
		return plan.Test(plan.Or, b.operator(s, symbol, at, left[0], right[0]), b.compareRows(s, symbol, at, left[1:], right[1:]))
	case "<", "<=", ">", ">=": // a <= x AND (a < x OR rest), which can use an index on a
		first := []plan.Expr{left[0], right[0]}
		b.resolveOperator(symbol, at, first)
		strict := b.operator(s, symbol[:1], at, b.copyOf(first[0]), b.copyOf(first[1]))
		return plan.Test(plan.And, b.operator(s, symbol[:1]+"=", at, first...), plan.Test(plan.Or, strict, b.compareRows(s, symbol, at, left[1:], right[1:])))
	}
	return b.refuse(at, "comparing rows with %s", symbol)
}

func (c clause) withoutLifts() clause {
	c.lifts = false
	return c
}

// same binds IS NOT DISTINCT FROM.
func (b *binder) same(s *scope, node *pg.A_Expr) plan.Expr {
	var left, right []plan.Expr
	switch l, r := node.Lexpr, node.Rexpr; {
	case l.GetRowExpr() != nil && r.GetRowExpr() != nil:
		left, right = b.rowArgs(s, l.GetRowExpr().Args), b.rowArgs(s, r.GetRowExpr().Args)
	case r.GetAConst().GetIsnull() && l.GetRowExpr() == nil:
		if left = []plan.Expr{b.known(b.expr(s, l))}; !left[0].Spec().IsRecord() {
			return plan.Test(plan.IsNull, left[0])
		}
		right = []plan.Expr{b.expr(s, r)}
	default:
		left, right = []plan.Expr{b.expr(s, l)}, []plan.Expr{b.expr(s, r)}
	}
	if !b.pairUp(left, right, node.Location) {
		return b.report(nowhere, nil)
	}
	for i := range left {
		pair := []plan.Expr{left[i], right[i]}
		b.resolveOperator("=", node.Location, pair)
		left[i] = plan.Test(plan.Same, pair...)
	}
	return plan.AllOf(left...)
}

func (b *binder) between(s *scope, node *pg.A_Expr, symmetric bool) plan.Expr {
	within := func(low, high *pg.Node) plan.Expr {
		return plan.Test(plan.And, b.compare(s, ">=", node.Location, node.Lexpr, low), b.compare(s, "<=", node.Location, node.Lexpr, high))
	}
	bounds := node.Rexpr.GetList().Items
	if symmetric {
		return plan.Test(plan.Or, within(bounds[0], bounds[1]), within(bounds[1], bounds[0]))
	}
	return within(bounds[0], bounds[1])
}

// in keeps a list of constants that share a type with the left side. Any other list is an OR of equalities.
func (b *binder) in(s *scope, node *pg.A_Expr) plan.Expr {
	items, either := node.Rexpr.GetList().Items, plan.Test(plan.Or)
	if node.Lexpr.GetRowExpr() != nil {
		for _, item := range items {
			either.Args = append(either.Args, b.compare(s, "=", node.Location, node.Lexpr, item))
		}
		return either
	}
	args := b.exprs(s, append([]*pg.Node{node.Lexpr}, items...))
	given := typesOf(args)
	common, clash := commonType(given)
	if len(items) > 1 && clash < 0 && !common.IsRecord() && !slices.ContainsFunc(given, func(t *types.Type) bool { return !canCoerce(t, common, types.Implicit) }) {
		b.unify(args, "IN", nil)
		b.findOperator("=", node.Location, args[0], args[1])
		for i := range args[1:] {
			args[i+1] = b.lift(s, args[i+1])
		}
		return plan.Test(plan.In, args...)
	}
	for i, item := range args[1:] {
		if i > 0 {
			args[0] = b.expr(s, node.Lexpr)
		}
		either.Args = append(either.Args, b.operator(s, "=", node.Location, args[0], item))
	}
	if len(either.Args) == 1 {
		return either.Args[0]
	}
	return either
}

func (b *binder) quantified(s *scope, symbol string, node *pg.A_Expr) plan.Expr {
	left, array := b.expr(s, node.Lexpr), b.expr(s, node.Rexpr)
	element := array.Spec().Type
	if element != types.Unknown {
		if element = element.Elem; element == nil {
			return b.fail(node.Location, pgerrcode.WrongObjectType, "op ANY/ALL (array) requires array on right side")
		}
	}
	args := []plan.Expr{left, plan.NewConst(element, nil)}
	op := b.findOperator(symbol, node.Location, args...)
	if op == nil || b.fit(args, op.Args, op.Function, node.Location) != types.Bool {
		return b.fail(node.Location, pgerrcode.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
	}
	array = b.coerce(array, b.arrayOf(args[1].Spec().Type, node.Location))
	return &plan.Quantified{Typed: plan.Of(types.Bool), Operator: op, All: node.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL, Left: args[0], Array: array}
}
