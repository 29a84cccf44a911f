package dialect

import (
	"cmp"
	"slices"

	"portico/internal/types"
	"portico/rewrite/plan"
)

func (d *duckdb) lowered(r plan.Relation) plan.Relation {
	switch r := r.(type) {
	case *plan.Select:
		return d.loweredSelect(r)
	case *plan.Aggregate:
		return d.loweredAggregate(r)
	case *plan.SetOp:
		if (!r.All || r.Kind != "UNION") && slices.ContainsFunc(r.Cols, groupsByKey) {
			return d.keyedSetOp(r)
		}
	}
	return r
}

// computed is an output that is not in the plan.
func (d *duckdb) computed(e plan.Expr) plan.Output {
	output := plan.NewOutput("", e)
	d.sizes.Assume(output.Column, d.sizes.Of(e))
	return output
}

// substitute makes the readers of a column compute an expression instead.
func (d *duckdb) substitute(column *plan.Column, e plan.Expr) { d.names[column] = reference{expr: e} }

func (d *duckdb) loweredSelect(original *plan.Select) *plan.Select {
	q := *original
	q.With = nil // it is printed already
	if op, ok := q.From.(*plan.SetOp); ok {
		q.From = d.lowered(op)
	}
	keyed := slices.ContainsFunc(q.OrderBy, func(key plan.SortKey) bool { return sortsByKey(key.Expr) }) ||
		slices.ContainsFunc(q.DistinctOn, sortsByKey) || q.Distinct && slices.ContainsFunc(q.Columns(), groupsByKey)
	if keyed || q.WithTies {
		return d.sortedApart(q)
	}
	if original == d.root && !q.Distinct {
		q.OrderBy = mapped(q.OrderBy, func(key plan.SortKey) plan.SortKey {
			if i := q.OutputIndex(key.Expr); i >= 0 && d.isBetterSpelled(q.Outputs[i].Expr, q.From) {
				key.Expr = q.Outputs[i].Expr // which leaves the output free to travel as text
			}
			return key
		})
	}
	return &q
}

// isBetterSpelled errs towards true, since the columns of from are not in scope yet.
func (d *duckdb) isBetterSpelled(e plan.Expr, from plan.Relation) bool {
	_, grouped := from.(*plan.Aggregate)
	return grouped && e.Spec().Type == types.Numeric && !needsOwnPlace(e) && !plan.Contains(e, plan.IsVolatile)
}

// sortedApart computes q's outputs and sort terms in a query of their own, so that the clauses that follow read only columns.
func (d *duckdb) sortedApart(q plan.Select) *plan.Select {
	rows := &plan.Select{From: q.From, Where: q.Where, Outputs: slices.Clone(q.Outputs)}
	key := func(e plan.Expr) plan.Expr {
		if q.OutputIndex(e) < 0 {
			rows.Outputs = append(rows.Outputs, d.computed(e))
			e = rows.Outputs[len(rows.Outputs)-1].Column
		}
		return keyOf(e)
	}
	sorted := &plan.Select{From: rows, Outputs: plan.Wrap(&q).Outputs, DistinctOn: mapped(q.DistinctOn, key)}
	sorted.OrderBy = mapped(q.OrderBy, func(k plan.SortKey) plan.SortKey {
		k.Expr = key(k.Expr)
		return k
	})
	if q.Distinct {
		sorted.DistinctOn = keysOf(q.Columns())
	}
	if q.WithTies && sorted.DistinctOn != nil { // ties are ranked after duplicates have gone
		distinct := plan.Wrap(rows)
		distinct.DistinctOn, distinct.OrderBy = sorted.DistinctOn, sorted.OrderBy
		sorted.From, sorted.DistinctOn = distinct, nil
	}
	sorted.Limit, sorted.Offset, sorted.WithTies, sorted.Fence = q.Limit, q.Offset, q.WithTies, q.Fence
	return sorted
}

func keysOf(columns []*plan.Column) []plan.Expr {
	return mapped(columns, func(column *plan.Column) plan.Expr { return keyOf(column) })
}

func (d *duckdb) limit(q *plan.Select, orderBy string) string {
	for _, count := range []plan.Expr{q.Limit, q.Offset} {
		if count != nil && isCorrelated(&plan.Select{Limit: count}) {
			return d.refuse("a LIMIT or OFFSET that reads a column")
		}
	}
	count, skipped := d.optional(d.checked(q.Limit, limitRule)), d.optional(d.checked(q.Offset, offsetRule))
	if !q.WithTies {
		return orderBy + clause("LIMIT", count) + clause("OFFSET", skipped)
	}
	if skipped != "" {
		count = when(infix(count, ">", "0"), infix(count, "+", call("coalesce", skipped, "0")), "0")
	}
	return " QUALIFY rank() OVER (ORDER BY " + sortKeys(q.OrderBy, d.term) + ") <= " + count + orderBy + clause("OFFSET", skipped)
}

// keyedSetOp tells rows apart by their keys, which DuckDB's own set operations cannot do.
func (d *duckdb) keyedSetOp(op *plan.SetOp) *plan.Select {
	for cte := range d.ctes {
		if cte.Recursive && cte.Query.From == plan.Relation(op) {
			d.refuse("a recursive UNION of jsonb, or of char values of different lengths,")
		}
	}
	if op.All {
		d.refuse("%s ALL of jsonb, or of char values of different lengths,", op.Kind)
	}
	q := plan.Wrap(&plan.SetOp{Kind: op.Kind, All: true, Left: op.Left, Right: op.Right, Cols: op.Cols})
	if q.Distinct = true; op.Kind == "UNION" {
		return q
	}
	match := &plan.Select{From: op.Right}
	for i, left := range op.Left.Columns() {
		q.Outputs[i].Expr = left
		d.sizes.Assume(op.Cols[i], d.sizes.Of(left))
		match.Where = plan.AllOf(match.Where, plan.Test(plan.Same, left, op.Right.Outputs[i].Column))
	}
	q.From, q.Where = op.Left, &plan.Subquery{Typed: plan.Of(types.Bool), Kind: plan.ExistsSubquery, Query: match}
	if op.Kind == "EXCEPT" {
		q.Where = plan.Test(plan.Not, q.Where)
	}
	return q
}

func (d *duckdb) loweredAggregate(original *plan.Aggregate) *plan.Aggregate {
	if original.Sets != nil && isCorrelated(original) {
		d.refuse("ROLLUP, CUBE or GROUPING SETS in a correlated subquery")
	}
	a := *original
	a.Keys, a.Values = slices.Clone(a.Keys), nil
	add := func(e plan.Expr) plan.Expr {
		a.Values = append(a.Values, d.computed(e))
		return a.Values[len(a.Values)-1].Column
	}
	renamed := map[plan.Expr]plan.Expr{}
	for i, key := range a.Keys {
		if groupsByKey(key.Expr) { // any one spelling stands for the group
			a.Keys[i] = d.computed(keyOf(key.Expr))
			renamed[key.Column] = a.Keys[i].Column
			spelling := add(&plan.AggregateCall{Typed: key.Column.Typed, Func: types.FunctionBySignature("min(text)"), Args: []plan.Expr{key.Expr}})
			d.substitute(key.Column, &plan.Form{Typed: key.Column.Typed, Kind: plan.Case, Args: []plan.Expr{
				plan.Test(plan.IsNotNull, a.Keys[i].Column), spelling, &plan.Const{Typed: key.Column.Typed},
			}})
		}
	}
	for _, value := range original.Values {
		if grouping, ok := value.Expr.(*plan.Form); ok {
			value.Expr = &plan.Form{Typed: grouping.Typed, Kind: grouping.Kind, Args: mapped(grouping.Args, func(key plan.Expr) plan.Expr {
				return cmp.Or(renamed[key], key)
			})}
		}
		if mean := d.exactMean(value.Expr, add); mean != nil {
			d.substitute(value.Column, mean)
		} else {
			a.Values = append(a.Values, value)
		}
	}
	return &a
}
