package secure

import (
	"slices"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// fence keeps expressions that can fail away from hidden rows.
//
// A warehouse may evaluate a condition, or any expression of a subquery, before a Data Key's filter. An error would
// then tell of a hidden row, even if the expression does not read that row's table: its being evaluated at all can.
// So one such expression fences every filter of the statement, and the conditions that cannot fail move inside.
func (s *securer) fence(definitions *plan.Definitions) {
	if len(s.filters) == 0 {
		return
	}
	root := s.plan.root
	r := newRisk(root, definitions, s.isPostgres(), s.Cautious)
	if risky := s.earlyFailures(r); len(risky) > 0 {
		m := &mover{risk: r, sealed: map[*plan.Select]bool{}, scans: map[*plan.CTE]int{}}
		for _, filter := range s.filters {
			filter.Fence, m.sealed[filter] = true, r.failsByRow(filter)
		}
		for _, place := range risky {
			if place != nil && r.isPostgres {
				hideStatistics(*place)
			}
		}
		m.moveAll(root)
	}
	s.plan.Assumptions = r.assumptions
	for _, assumption := range r.assumptions { // should PostgreSQL fail where Go did not, no row decides it
		if _, isParam := assumption.expr.(*plan.Param); r.isPostgres && !isParam {
			root.Where = plan.AllOf(root.Where, evaluated(assumption.expr))
		}
	}
}

// earlyFailures finds what can fail before the keys have been applied, with nil for a relation that can.
func (s *securer) earlyFailures(r *risk) (risky []*plan.Expr) {
	// A key with a subquery is a join, which the warehouse may put off until after it has sorted or grouped.
	var late map[*plan.Expr]bool
	if !slices.ContainsFunc(s.filters, func(filter *plan.Select) bool { return plan.Contains(filter.Where, plan.IsSubquery) }) {
		late = lateExpressions(s.plan.root)
	}
	search := r.failures(func(place *plan.Expr) { risky = append(risky, place) })
	inspect := search.Expr
	search.Expr = func(place *plan.Expr) bool { return late[place] || inspect(place) }
	search.Walk(s.plan.root)
	return risky
}

// lateExpressions are those of the outermost query that see only the rows that its FROM and WHERE let through.
func lateExpressions(root *plan.Select) map[*plan.Expr]bool {
	late := map[*plan.Expr]bool{}
	var mark func(*plan.Expr)
	mark = func(place *plan.Expr) {
		late[place] = true
		plan.Operands(*place, mark)
	}
	aggregate, grouped := root.From.(*plan.Aggregate)
	plan.Expressions(root, func(place *plan.Expr) {
		if place != &root.Where {
			mark(place)
		}
	})
	if !grouped {
		return late
	}
	// A HAVING condition on keys alone may move below the grouping, and take their expressions with it.
	tested := map[*plan.Column]bool{}
	if root.Where != nil {
		plan.Reads(root.Where, func(column *plan.Column) { tested[column] = true })
	}
	for i, key := range aggregate.Keys {
		if !tested[key.Column] {
			mark(&aggregate.Keys[i].Expr)
		}
	}
	for i := range aggregate.Values {
		mark(&aggregate.Values[i].Expr)
	}
	return late
}

// failsByRow reports whether a key can fail once a row reaches it. Nothing may then move in beside it, or the client
// could choose the hidden rows on which it runs. It makes PostgreSQL compute `tenant = (SELECT ...)` before any row.
func (r *risk) failsByRow(filter *plan.Select) (fails bool) {
	key := filter.Where
	search := r.failures(func(*plan.Expr) { fails = true })
	inspect := search.Expr
	search.Expr = func(place *plan.Expr) bool {
		subquery, ok := (*place).(*plan.Subquery)
		switch {
		case !ok:
			return inspect(place)
		case !r.canFail(subquery):
		case r.isPostgres && !readsAny(subquery, filter.From):
			filter.Where = plan.AllOf(filter.Where, evaluated(subquery))
		default:
			fails = true
		}
		return false
	}
	search.WalkExpr(&key)
	return fails
}

// hideStatistics stops PostgreSQL's planner from trying an operator on a column's most common values.
// It finds them even through a fence, and they may be hidden.
func hideStatistics(e plan.Expr) {
	if e.Spec().Type != types.Bool {
		return
	}
	plan.Operands(e, disguise)
	if subquery, ok := e.(*plan.Subquery); ok && subquery.Operators != nil {
		outer := &plan.Select{From: subquery.Query}
		for _, column := range subquery.Query.Columns() {
			outer.Outputs = append(outer.Outputs, plan.NewOutput("", column))
		}
		subquery.Query = outer
		plan.Expressions(outer, disguise)
	}
}

// disguise wraps an expression in one that has the same value, and that the planner cannot simplify to a column.
// It would compute a condition of constants, or even of now(), but not a subquery.
func disguise(place *plan.Expr) {
	if e := *place; plan.Contains(e, plan.IsColumn) && !plan.Contains(e, plan.ReturnsSet) {
		typed := plan.Typed{Type: e.Spec()}
		always := &plan.Subquery{Typed: plan.Of(types.Bool), Kind: plan.ExistsSubquery, Query: &plan.Select{}}
		*place = &plan.Form{Typed: typed, Kind: plan.Case, Args: []plan.Expr{always, e, &plan.Const{Typed: typed}}}
	}
}
