package secure

import (
	"slices"

	"portico/config"
	"portico/internal/types"
	"portico/rewrite/plan"
)

// fence keeps expressions that can fail away from hidden rows.
//
// A warehouse may evaluate a condition, or any expression of a subquery, before a Data Key's filter. An error would
// then tell of a hidden row, even if the expression does not read that row's table: its being evaluated at all can.
// So one such expression fences every filter of the statement, and the conditions that cannot fail move inside.
func (s *securer) fence() {
	if len(s.filters) == 0 {
		return
	}
	root := s.plan.root
	isPostgres := s.plan.Connection != nil && s.plan.Connection.Type == config.Postgres
	r := newRisk(root, !isPostgres, s.Cautious)
	m := &mover{risk: r, correlates: isPostgres, sealed: map[*plan.Select]bool{}}

	// A key with a subquery is a join, which the warehouse may put off until after it has sorted or grouped.
	late := lateExpressions(root)
	hasSubquery := func(e plan.Expr) bool { _, is := e.(*plan.Subquery); return is }
	if slices.ContainsFunc(s.filters, func(filter *plan.Select) bool { return plan.Contains(filter.Where, hasSubquery) }) {
		late = nil
	}
	var risky []*plan.Expr
	search := r.failures(func(place *plan.Expr) { risky = append(risky, place) })
	inspect := search.Expr
	search.Expr = func(place *plan.Expr) bool { return late[place] || inspect(place) }
	search.Walk(root)

	if len(risky) > 0 {
		for _, filter := range s.filters {
			filter.Fence, m.sealed[filter] = true, r.failsByRow(filter)
		}
		for _, place := range risky {
			if place != nil && isPostgres {
				hideStatistics(*place)
			}
		}
		m.moveAll(root)
	}
	s.plan.Assumptions = r.assumptions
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

// failsByRow reports whether a key itself can fail on some rows and not on others. Nothing may then move in
// beside it, or the client could choose the hidden rows on which it runs.
func (r *risk) failsByRow(filter *plan.Select) (fails bool) {
	row := filter.From.Columns()
	r.failures(func(place *plan.Expr) {
		if place != nil {
			plan.Reads(*place, func(column *plan.Column) { fails = fails || slices.Contains(row, column) })
		}
	}).WalkExpr(&filter.Where)
	return fails
}

// hideStatistics stops PostgreSQL's planner from trying an operator on a column's most common values.
// It finds them even through a fence, and they may be hidden.
func hideStatistics(e plan.Expr) {
	call, isCall := e.(*plan.Call)
	if _, quantified := e.(*plan.Quantified); !quantified && (!isCall || call.Type.Type != types.Bool) {
		return
	}
	plan.Operands(e, func(operand *plan.Expr) {
		inner := *operand
		for wrapped := true; wrapped; {
			switch e := inner.(type) {
			case *plan.Cast:
				inner = e.Arg
			case *plan.Form:
				if wrapped = e.Kind == plan.Bytewise; wrapped {
					inner = e.Args[0]
				}
			default:
				wrapped = false
			}
		}
		if column, ok := inner.(*plan.Column); ok {
			typed := plan.Typed{Type: (*operand).Spec()}
			*operand = &plan.Form{Typed: typed, Kind: plan.Case, Args: []plan.Expr{
				plan.Test(plan.IsNull, column), &plan.Const{Typed: typed}, *operand,
			}}
		}
	})
}
