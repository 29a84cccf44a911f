package measure

import (
	"slices"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// merge stacks the branches and groups them again, which matches NULL keys as no join could cheaply.
// In each group one branch has a value's row, and the others have NULL for it.
func (r *rewriter) merge(branches []*plan.Aggregate) *plan.Aggregate {
	keys := branches[0].Columns()[:len(r.keys):len(r.keys)]
	if r.set != nil {
		keys = append(keys, r.set)
	}
	var values []plan.Output
	for _, branch := range branches {
		values = append(values, slices.DeleteFunc(slices.Clone(branch.Values), func(v plan.Output) bool { return v.Column == r.set })...)
	}
	var stack *plan.Select
	for _, branch := range branches {
		own, layer := branch.Columns(), &plan.Select{From: branch}
		for _, column := range keys {
			layer.Outputs = append(layer.Outputs, plan.NewOutput("", column))
		}
		for _, value := range values {
			e := plan.Expr(value.Column)
			if !slices.Contains(own, value.Column) {
				e = &plan.Const{Typed: value.Column.Typed}
			}
			layer.Outputs = append(layer.Outputs, plan.NewOutput("", e))
		}
		stack = unionAll(stack, r.copyOf(layer))
	}
	if r.shared != nil {
		stack.With = []*plan.CTE{r.shared}
	}
	merged, stacked := &plan.Aggregate{From: stack}, stack.Columns()
	for i, column := range keys {
		merged.Keys = append(merged.Keys, plan.Output{Column: column, Expr: stacked[i]})
	}
	for i, value := range values {
		merged.Values = append(merged.Values, plan.Output{Column: value.Column, Expr: orEmpty(value.Expr, onlyValue(stacked[len(keys)+i]))})
	}
	if len(r.sets) < len(r.aggregate.Sets) {
		r.repeatSets(merged, stacked[len(keys)-1])
	}
	return merged
}

// repeatSets gives a group once for each time that the client wrote its grouping set.
func (r *rewriter) repeatSets(merged *plan.Aggregate, set *plan.Column) {
	written := &plan.Values{Cols: []*plan.Column{plan.NewColumn("", set.Type), plan.NewColumn("", set.Type)}}
	for i, keys := range r.aggregate.Sets {
		absent := int64(1)<<len(r.keys) - 1
		for _, key := range keys {
			absent -= 1 << (len(r.keys) - 1 - key)
		}
		written.Rows = append(written.Rows, []plan.Expr{plan.NewConst(types.Int4, absent), plan.NewConst(types.Int4, int64(i))})
	}
	merged.From = &plan.Join{Kind: plan.InnerJoin, Left: merged.From, Right: written, On: plan.Test(plan.Same, set, written.Cols[0])}
	merged.Keys = append(merged.Keys, plan.NewOutput("", written.Cols[1]))
}

func unionAll(left, right *plan.Select) *plan.Select {
	if left == nil {
		return right
	}
	union := &plan.SetOp{Kind: "UNION", All: true, Left: left, Right: right}
	for _, column := range left.Columns() {
		union.Cols = append(union.Cols, plan.NewColumn("", column.Type))
	}
	return plan.Wrap(union)
}
