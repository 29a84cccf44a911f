package measure

import (
	"slices"

	"github.com/cockroachdb/apd/v3"

	"portico/catalog"
	"portico/internal/types"
	"portico/rewrite/bind"
	"portico/rewrite/model"
	"portico/rewrite/plan"
)

// oneRowValue is a measure's value when each row is a group of its own.
func (x *expander) oneRowValue(column *plan.Column) plan.Expr {
	r := x.revealOf(column)
	return x.withCasts(column, x.overTerms(column.Measure, func(term *model.Term) plan.Expr {
		if r.oneRow[term] == nil {
			r.oneRow[term] = x.oneRowTerm(r, column.Measure, term)
		}
		return orEmpty(term.Call, x.carry(column, r.oneRow[term]))
	}))
}

func (x *expander) oneRowTerm(r *instance, field *catalog.Field, term *model.Term) *plan.Column {
	anchor, steps := x.nearest(r, field, term.Node)
	if len(steps) > 0 {
		return x.joinTotals(r, term, x.links(steps, here(anchor)))
	}
	// It is computed inside the node's own query, so that it is NULL in a padded row.
	output := plan.NewOutput("", overOneRow(anchor.inlined(term.Call).(*plan.AggregateCall)))
	anchor.query.Outputs = append(anchor.query.Outputs, output)
	return output.Column
}

// overOneRow is an aggregate's value over the row that its arguments read.
func overOneRow(call *plan.AggregateCall) plan.Expr {
	only := func(e plan.Expr) plan.Expr {
		if e = castTo(e, call.Type); call.Filter == nil {
			return e
		}
		return &plan.Form{Typed: call.Typed, Kind: plan.Case, Args: []plan.Expr{call.Filter, e, &plan.Const{Typed: call.Typed}}}
	}
	switch name := call.Func.Name; {
	case name == "count" && (len(call.Args) == 0 || !call.Args[0].Spec().IsRecord()):
		one, none := plan.NewConst(types.Int8, int64(1)), plan.NewConst(types.Int8, int64(0))
		if len(call.Args) == 0 {
			return only(one)
		}
		return only(&plan.Form{Typed: call.Typed, Kind: plan.Case, Args: []plan.Expr{plan.Test(plan.IsNull, call.Args[0]), none, one}})
	case name == "avg" && call.Type.Type == types.Numeric: // the division gives it an average's digits
		divide := types.FunctionBySignature("numeric_div(numeric,numeric)")
		op := types.Operators("/")[slices.IndexFunc(types.Operators("/"), func(op *types.Operator) bool { return op.Function == divide })]
		return only(&plan.Call{Typed: call.Typed, Func: divide, Operator: op, Args: []plan.Expr{
			castTo(call.Args[0], call.Type), plan.NewConst(types.Numeric, apd.New(1, 0)),
		}})
	case name == "sum" || name == "avg" || isExtreme(call):
		return only(call.Args[0])
	case name == "percentile_cont" && bind.IsHalf(call.Args[0]):
		return only(call.OrderBy[0].Expr)
	}
	// An aggregate that read only outer columns would belong to the outer query, so they pass through a row of its own.
	row := &plan.Select{}
	plan.Operands(call, func(operand *plan.Expr) {
		if plan.Contains(*operand, plan.IsColumn) {
			row.Outputs = append(row.Outputs, plan.NewOutput("", *operand))
			*operand = row.Outputs[len(row.Outputs)-1].Column
		}
	})
	value := plan.NewOutput("", call)
	return &plan.Subquery{Typed: call.Typed, Query: plan.Wrap(&plan.Aggregate{From: row, Values: []plan.Output{value}})}
}

// reads reports whether e reads a column that is among the given ones, or else one that is not.
func reads(e plan.Expr, columns []*plan.Column, among bool) (found bool) {
	plan.Reads(e, func(column *plan.Column) { found = found || slices.Contains(columns, column) == among })
	return found
}

// joinTotals gives each row of a reveal a term over the rows that links lead to from it. It adds no rows.
func (x *expander) joinTotals(r *instance, term *model.Term, links []link) *plan.Column {
	first, target := links[0], links[len(links)-1]
	totals := &plan.Aggregate{From: joinAll(first.query, links[1:], plan.InnerJoin)}
	join := &plan.Join{Kind: plan.LeftJoin, Left: r.query.From, Right: totals}
	if !groupByJoinColumns(first, totals, join) {
		totals.Keys, totals.Where, join.On = nil, first.on, nil // computed for each row
	}
	g := &grouping{expander: x, aggregate: totals}
	column := g.add(g.source(here(target.nodeScan), nil, nil), term, nil)
	g.rewrite()
	r.query.From = join
	return column
}

// groupByJoinColumns lets totals be computed once for all rows, if the link's condition is equalities and filters of its own.
func groupByJoinColumns(l link, totals *plan.Aggregate, join *plan.Join) bool {
	own := l.query.Columns()
	for _, term := range plan.Conjuncts(plan.Clone(l.on)) {
		_, _, isEquality := plan.Equated(term)
		switch {
		case !reads(term, own, false):
			totals.Where = plan.AllOf(totals.Where, term)
			continue
		case !reads(term, own, true):
		case !isEquality:
			return false
		default:
			sides := term.(*plan.Call).Args
			inner := slices.IndexFunc(sides, func(side plan.Expr) bool { return !reads(side, own, false) })
			if inner < 0 || reads(sides[1-inner], own, true) {
				return false
			}
			totals.Keys = append(totals.Keys, plan.NewOutput("", sides[inner]))
			sides[inner] = totals.Keys[len(totals.Keys)-1].Column
		}
		join.On = plan.AllOf(join.On, term)
	}
	return true
}
