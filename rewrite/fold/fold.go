// Package fold computes, in Go, the expressions that read no row.
package fold

import (
	"slices"

	"portico/internal/builtin"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

// Folder computes expressions for one run of a statement.
type Folder struct {
	Env   *value.Env
	Param func(*plan.Param) any
	// System gives the functions that describe the workspace, and nil for any other. It may be nil.
	System func(*plan.Call) *builtin.Call
	known  map[plan.Expr]outcome
}

type outcome struct {
	value any
	ok    bool
}

// Value is nil and false for an expression that reads a row, that fails, or that Go has no version of.
// The warehouse then evaluates it, and raises any error at the moment that it should.
func (f *Folder) Value(e plan.Expr) (any, bool) {
	switch e := e.(type) {
	case *plan.Const:
		return e.Value, true
	case *plan.Param:
		return f.Param(e), true
	case *plan.Call, *plan.Cast, *plan.Form:
	default:
		return nil, false
	}
	result, seen := f.known[e]
	if !seen {
		if result.value, result.ok = f.compute(e); f.known == nil {
			f.known = map[plan.Expr]outcome{}
		}
		f.known[e] = result
	}
	return result.value, result.ok
}

func (f *Folder) compute(e plan.Expr) (any, bool) {
	var args []any
	constant := !plan.IsVolatile(e) && !plan.ReturnsSet(e)
	plan.Operands(e, func(operand *plan.Expr) {
		if constant {
			var arg any
			arg, constant = f.Value(*operand)
			args = append(args, arg)
		}
	})
	if !constant {
		return nil, false
	}
	if form, ok := e.(*plan.Form); ok {
		if form.Kind != plan.Array || len(args) > 0 && form.Args[0].Spec().Elem != nil {
			return nil, false
		}
		return append(value.Array{}, args...), true
	}
	call := f.InGo(e)
	if call == nil {
		return nil, false
	}
	if call.Strict && slices.ContainsFunc(args, func(arg any) bool { return arg == nil }) {
		return nil, true
	}
	if result, err := call.Run(args); err == nil {
		return result, true
	}
	return nil, false
}

// InGo is the Go version of a call or a cast, the System's included, or nil.
func (f *Folder) InGo(e plan.Expr) *builtin.Call {
	if call, ok := e.(*plan.Call); ok && f.System != nil {
		if own := f.System(call); own != nil {
			return own
		}
	}
	switch e := e.(type) {
	case *plan.Cast:
		return builtin.Cast(e.Arg.Spec(), e.Type, f.Env)
	case *plan.Call:
		if e.Variadic {
			return builtin.BindVariadic(e.Func, Specs(e.Args), e.Type, f.Env)
		}
		return builtin.Bind(e.Func, Specs(e.Args), e.Type, f.Env)
	}
	return nil
}

// Specs lists the types of expressions.
func Specs(list []plan.Expr) []types.Spec {
	specs := make([]types.Spec, len(list))
	for i, e := range list {
		specs[i] = e.Spec()
	}
	return specs
}
