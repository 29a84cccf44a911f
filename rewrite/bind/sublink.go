package bind

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

func (b *binder) subLink(s *scope, link *pg.SubLink) plan.Expr {
	query := b.subquery(s, link.Subselect)
	switch link.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		b.subqueryNames[link] = "exists"
		return &plan.Subquery{Typed: plan.Of(types.Bool), Kind: plan.ExistsSubquery, Query: query}
	case pg.SubLinkType_ANY_SUBLINK, pg.SubLinkType_ALL_SUBLINK:
		return b.quantifiedSubquery(s, link, query)
	}
	if len(query.Outputs) != 1 {
		return b.fail(link.Location, pgerrcode.SyntaxError, "subquery must return only one column")
	}
	column := query.Outputs[0].Column
	subquery := &plan.Subquery{Typed: column.Typed, Kind: plan.ScalarSubquery, Query: query}
	b.subqueryNames[link] = column.Name
	if link.SubLinkType == pg.SubLinkType_ARRAY_SUBLINK {
		b.subqueryNames[link], subquery.Kind = "array", plan.ArraySubquery
		if !isArray(column.Type.Type) {
			subquery.Type.Type = b.arrayOf(column.Type.Type, link.Location)
		}
	}
	return subquery
}

func (b *binder) quantifiedSubquery(s *scope, link *pg.SubLink, query *plan.Select) plan.Expr {
	subquery, symbol := &plan.Subquery{Typed: plan.Of(types.Bool), Kind: plan.AnySubquery}, "="
	if link.SubLinkType == pg.SubLinkType_ALL_SUBLINK {
		subquery.Kind = plan.AllSubquery
	}
	if link.OperName != nil {
		symbol = b.symbol(link.OperName, link.Location)
	}
	if row := link.Testexpr.GetRowExpr(); row != nil {
		subquery.Left = b.rowArgs(s, row.Args)
	} else {
		subquery.Left = []plan.Expr{b.expr(s, link.Testexpr)}
	}
	if !b.checkWidth(subquery.Left, query, link.Location) {
		return b.report(nowhere, nil)
	}
	specs := make([]types.Spec, len(subquery.Left))
	for i, column := range query.Columns() {
		pair := []plan.Expr{subquery.Left[i], column}
		op, result := b.resolveOperator(symbol, link.Location, pair)
		if result != types.Bool {
			return b.fail(link.Location, pgerrcode.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", result)
		}
		subquery.Left[i], specs[i], subquery.Operators = pair[0], pair[1].Spec(), append(subquery.Operators, op)
	}
	subquery.Query = b.conform(query, specs)
	return subquery
}

func (b *binder) checkWidth(left []plan.Expr, query *plan.Select, at int32) bool {
	if len(left) < len(query.Outputs) {
		b.fail(at, pgerrcode.SyntaxError, "subquery has too many columns")
	} else if len(left) > len(query.Outputs) || len(left) == 0 {
		b.fail(at, pgerrcode.SyntaxError, "subquery has too few columns")
	}
	return b.err == nil
}

// compareWithOneRow binds (a, b) = (SELECT x, y ...) by moving the comparison into the subquery.
func (b *binder) compareWithOneRow(s *scope, symbol string, at int32, left []plan.Expr, query *plan.Select) plan.Expr {
	if !b.checkWidth(left, query, at) {
		return b.report(at, nil)
	}
	right := make([]plan.Expr, len(left))
	for i, column := range query.Columns() {
		if right[i] = column; plan.Contains(left[i], func(e plan.Expr) bool { return plan.IsWindow(e) || plan.ReturnsSet(e) }) {
			return b.refuse(at, "a window or set-returning function in a row that is compared with a subquery")
		}
	}
	test := plan.NewOutput("", b.compareRows(s, symbol, at, left, right))
	return &plan.Subquery{Typed: plan.Of(types.Bool), Query: &plan.Select{From: query, Outputs: []plan.Output{test}}}
}
