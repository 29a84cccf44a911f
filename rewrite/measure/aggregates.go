package measure

import (
	"slices"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// isExtreme reports whether an aggregate gives the least or the greatest of its values.
func isExtreme(call *plan.AggregateCall) bool {
	return slices.Contains([]string{"min", "max", "bool_and", "bool_or", "every"}, call.Func.Name)
}

func ignoresRepeats(call *plan.AggregateCall) bool { return call.Distinct || isExtreme(call) }

// skipsPadding reports whether an aggregate passes over a row in which all of the node's columns are NULL.
func skipsPadding(call *plan.AggregateCall) bool {
	return len(call.Args) == 1 && plan.IsColumn(call.Args[0]) && (isExtreme(call) || slices.Contains([]string{"sum", "avg", "count"}, call.Func.Name))
}

// allSplit reports whether each value can be computed over parts of a group, and the parts then combined.
func allSplit(values []plan.Output) bool {
	return !slices.ContainsFunc(values, func(value plan.Output) bool {
		call, ok := value.Expr.(*plan.AggregateCall)
		return !ok || !isExtreme(call) && (call.Distinct || call.Func.Name != "sum" && call.Func.Name != "count")
	})
}

// combined is an aggregate's value from its values over parts of the group.
func combined(call *plan.AggregateCall, parts *plan.Column) plan.Expr {
	if isExtreme(call) {
		return &plan.AggregateCall{Typed: call.Typed, Func: call.Func, Args: []plan.Expr{parts}}
	}
	return orEmpty(call, castTo(aggregateOf("sum", parts), call.Type))
}

// orEmpty replaces NULL in e with what an aggregate gives for no rows.
func orEmpty(aggregate, e plan.Expr) plan.Expr {
	if form, ok := aggregate.(*plan.Form); ok && form.Kind == plan.Coalesce { // it has been through here
		return &plan.Form{Typed: form.Typed, Kind: plan.Coalesce, Args: []plan.Expr{e, form.Args[1]}}
	}
	if call, ok := aggregate.(*plan.AggregateCall); !ok || call.Func.Name != "count" && call.Func.Name != "regr_count" {
		return e
	}
	return &plan.Form{Typed: plan.Of(types.Int8), Kind: plan.Coalesce, Args: []plan.Expr{e, plan.NewConst(types.Int8, int64(0))}}
}

// onlyValue is the aggregate that picks the one value that is not NULL.
func onlyValue(column *plan.Column) plan.Expr {
	switch t := column.Type.Type; {
	case t == types.Bool:
		return aggregateOf("bool_or", column)
	case t.Elem != nil:
		return &plan.AggregateCall{Typed: column.Typed, Func: types.FunctionBySignature("max(anyarray)"), Args: []plan.Expr{column}}
	case types.FunctionBySignature(types.Signature("max", t)) != nil:
		return aggregateOf("max", column)
	}
	all := &plan.AggregateCall{
		Typed: plan.Of(column.Type.Array), Func: types.FunctionBySignature("array_agg(anynonarray)"),
		Args: []plan.Expr{column}, Filter: plan.Test(plan.IsNotNull, column),
	}
	return &plan.Form{Typed: column.Typed, Kind: plan.Subscript, Args: []plan.Expr{all, plan.NewConst(types.Int4, int64(1))}}
}

func aggregateOf(name string, arg plan.Expr) *plan.AggregateCall {
	fn := types.FunctionBySignature(types.Signature(name, arg.Spec().Type))
	return &plan.AggregateCall{Typed: plan.Of(fn.Result), Func: fn, Args: []plan.Expr{arg}}
}

func castTo(e plan.Expr, to types.Spec) plan.Expr {
	if e.Spec().Type == to.Type {
		return e
	}
	return &plan.Cast{Typed: plan.Typed{Type: to}, Arg: e}
}
