package bind

import (
	"fmt"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// subquery binds a query one level below parent, which is nil at the top.
func (b *binder) subquery(parent *scope, node *pg.Node) *plan.Select {
	return b.typed(b.queryIn(parent.child(), node))
}

// typed makes text of the outputs that are still untyped literals.
func (b *binder) typed(query *plan.Select) *plan.Select {
	for i := range query.Outputs {
		b.typeOutput(&query.Outputs[i])
	}
	return query
}

func (b *binder) typeOutput(output *plan.Output) {
	if output.Column.Type.Type == types.Unknown {
		output.Expr = b.known(output.Expr)
		output.Column.Type = output.Expr.Spec()
	}
}

func (b *binder) queryIn(s *scope, node *pg.Node) *plan.Select {
	stmt := node.GetSelectStmt()
	if stmt == nil {
		b.refuse(nowhere, "%s inside a query", construct(node))
		return &plan.Select{}
	}
	return b.selectStmt(s, stmt)
}

func (b *binder) selectStmt(s *scope, stmt *pg.SelectStmt) *plan.Select {
	switch {
	case stmt.IntoClause != nil:
		b.refuse(stmt.IntoClause.Rel.Location, "SELECT INTO")
	case stmt.LockingClause != nil:
		b.refuse(nowhere, "FOR UPDATE or FOR SHARE")
	}
	with := b.with(s, stmt.WithClause)
	var query *plan.Select
	switch {
	case !b.spend(1):
		return &plan.Select{}
	case stmt.Op != pg.SetOperation_SETOP_NONE:
		query = b.sortedAsAWhole(s, b.setOp(s, stmt), stmt)
	case stmt.ValuesLists != nil:
		query = b.sortedAsAWhole(s, b.values(s, stmt.ValuesLists), stmt)
	default:
		query = b.simpleSelect(s, stmt)
	}
	query.With = with
	query.Limit, query.Offset = b.count(s, stmt.LimitCount, "LIMIT"), b.count(s, stmt.LimitOffset, "OFFSET")
	query.WithTies = stmt.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES
	return query
}

func (b *binder) simpleSelect(s *scope, stmt *pg.SelectStmt) *plan.Select {
	query := &plan.Select{From: b.fromClause(s, stmt.FromClause)}
	b.declareWindows(s, stmt.WindowClause)
	s.clause = inSelect
	query.Outputs = b.targets(s, stmt.TargetList)
	if s.clause = inWhere; stmt.WhereClause != nil {
		query.Where = b.condition(s, stmt.WhereClause, "WHERE")
		b.forbidMeasures(query.Where, "WHERE", start(stmt.WhereClause))
	}
	var having plan.Expr
	if s.clause = inHaving; stmt.HavingClause != nil {
		having = b.condition(s, stmt.HavingClause, "HAVING")
	}
	s.clause = inSelect
	query.OrderBy = b.orderBy(s, query, stmt.SortClause)
	grouping := b.groupBy(s, query, stmt)
	b.distinct(s, query, stmt)
	if b.err == nil && (stmt.GroupClause != nil || having != nil || s.aggregates != nil) {
		b.aggregate(s, query, grouping, having)
	}
	b.finishMeasures(query)
	return query
}

func (b *binder) targets(s *scope, nodes []*pg.Node) []plan.Output {
	outputs := make([]plan.Output, 0, len(nodes))
	var at int32
	add := func(name string, e plan.Expr) {
		outputs = append(outputs, plan.NewOutput(name, e))
		b.places[last(outputs).Column] = at
		b.inherit(last(outputs).Column, e)
	}
	for _, node := range nodes {
		target := node.GetResTarget()
		at = start(target.Val)
		if fields, isStar := b.expand(s, target.Val); isStar {
			for _, f := range fields {
				add(f.name, f.expr)
			}
			continue
		}
		e, name := b.expr(s, target.Val), target.Name
		if name == "" {
			name, _ = b.columnName(target.Val)
		}
		add(name, e)
	}
	if len(outputs) > maxOutputs {
		b.fail(nowhere, pgerrcode.TooManyColumns, "target lists can have at most %d entries", maxOutputs)
	}
	return outputs
}

// count binds a LIMIT, an OFFSET or a window frame's number of rows.
func (b *binder) count(s *scope, node *pg.Node, name string) plan.Expr {
	if node == nil {
		return nil
	}
	return b.require(b.rowless(s, node, name), types.Int8, node, name)
}

// rowless binds an expression that is computed once, before s has any row.
func (b *binder) rowless(s *scope, node *pg.Node, name string) plan.Expr {
	defer s.enter(clause{name: name})()
	e := b.expr(s, node)
	plan.Reads(e, func(column *plan.Column) {
		if b.facts(column).scope == s {
			b.fail(start(node), pgerrcode.InvalidColumnReference, "argument of %s must not contain variables", name)
		}
	})
	return e
}

// sortedAsAWhole reads a set operation or VALUES, whose ORDER BY sees only its result.
func (b *binder) sortedAsAWhole(s *scope, relation plan.Relation, stmt *pg.SelectStmt) *plan.Select {
	query := plan.Wrap(relation)
	if stmt.SortClause == nil {
		return query
	}
	s.items, s.clause = b.leaf(relation, &item{}, nil).items, clause{name: "ORDER BY"}
	query.OrderBy = b.orderBy(s, query, stmt.SortClause)
	for i, key := range query.OrderBy {
		if stmt.ValuesLists == nil && query.OutputIndex(key.Expr) < 0 {
			b.fail(start(stmt.SortClause[i].GetSortBy().Node), pgerrcode.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause")
		}
	}
	return query
}

func (b *binder) values(s *scope, lists []*pg.Node) plan.Relation {
	defer s.enter(inValues)()
	values := &plan.Values{Rows: make([][]plan.Expr, len(lists))}
	for i, list := range lists {
		values.Rows[i] = b.rowArgs(s, list.GetList().Items)
		if len(values.Rows[i]) != len(values.Rows[0]) {
			b.fail(start(list.GetList().Items[0]), pgerrcode.SyntaxError, "VALUES lists must all be the same length")
			return values
		}
	}
	column, nodes := make([]plan.Expr, len(lists)), make([]*pg.Node, len(lists))
	for j := range values.Rows[0] {
		for i, row := range values.Rows {
			items := lists[i].GetList().Items // a star makes it shorter than the row
			column[i], nodes[i] = row[j], items[min(j, len(items)-1)]
		}
		values.Cols = append(values.Cols, plan.NewColumn(fmt.Sprint("column", j+1), b.unify(column, "VALUES", nodes)))
		for i, row := range values.Rows {
			row[j] = column[i]
			b.passMeasure(values.Cols[j], row[j], false)
		}
	}
	return values
}

func (b *binder) setOp(s *scope, stmt *pg.SelectStmt) plan.Relation {
	op := &plan.SetOp{Kind: strings.TrimPrefix(stmt.Op.String(), "SETOP_"), All: stmt.All}
	op.Left = b.selectStmt(s.child(), stmt.Larg)
	if s.defines != nil {
		s.defines.seed = op.Left
	}
	op.Right = b.selectStmt(s.child(), stmt.Rarg)
	if len(op.Left.Outputs) != len(op.Right.Outputs) {
		b.fail(start(firstTarget(stmt.Rarg, 0)), pgerrcode.SyntaxError, "each %s query must have the same number of columns", op.Kind)
		return op
	}
	specs := make([]types.Spec, len(op.Left.Outputs))
	for i, left := range op.Left.Columns() {
		specs[i] = b.commonSpec([]plan.Expr{left, op.Right.Outputs[i].Column}, op.Kind, []*pg.Node{firstTarget(stmt.Larg, i), firstTarget(stmt.Rarg, i)})
		if s.defines != nil && s.defines.plan.Recursive && (specs[i].OID != left.Type.OID || specs[i].Mod != left.Type.Mod) {
			b.fail(b.placeOf(left), pgerrcode.DatatypeMismatch, "recursive query %q column %d has type %s in non-recursive term but type %s overall",
				s.defines.node.Ctename, i+1, left.Type, specs[i])
		}
		if !op.All || op.Kind != "UNION" {
			b.requireComparable(specs[i].Type, "equality", b.placeOf(left))
		}
		op.Cols = append(op.Cols, plan.NewColumn(left.Name, specs[i]))
		b.passMeasure(op.Cols[i], &plan.Form{Args: []plan.Expr{left, op.Right.Outputs[i].Column}}, false)
	}
	if op.Kind != "UNION" {
		b.forbidRecursion(s, op.Left, op.All, op.Kind)
		b.forbidRecursion(s, op.Right, op.All || op.Kind == "EXCEPT", op.Kind)
	}
	op.Left, op.Right = b.conform(op.Left, specs), b.conform(op.Right, specs)
	return op
}

// firstTarget is the ith entry in the first select list of a statement, or nil.
func firstTarget(stmt *pg.SelectStmt, i int) *pg.Node {
	for stmt.Larg != nil {
		stmt = stmt.Larg
	}
	if i >= len(stmt.TargetList) {
		return nil
	}
	return stmt.TargetList[i].GetResTarget().Val
}

// conform converts a query's outputs to the given types, after its own DISTINCT, ORDER BY and LIMIT.
func (b *binder) conform(query *plan.Select, specs []types.Spec) *plan.Select {
	converted, needed := &plan.Select{From: query}, false
	for i := range query.Outputs {
		output := &query.Outputs[i]
		if output.Column.Type.Type == types.Unknown {
			output.Expr = b.coerce(output.Expr, specs[i].Type)
			output.Column.Type = output.Expr.Spec()
		}
		e := b.coerce(output.Column, specs[i].Type)
		converted.Outputs, needed = append(converted.Outputs, plan.NewOutput(output.Column.Name, e)), needed || e != plan.Expr(output.Column)
		b.passMeasure(converted.Outputs[i].Column, e, false)
	}
	if needed {
		return converted
	}
	return query
}
