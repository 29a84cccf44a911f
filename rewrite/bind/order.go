package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// namedOutput finds the output that a bare name or a position refers to, or returns nil.
func (b *binder) namedOutput(query *plan.Select, node *pg.Node, clauseName string) *plan.Output {
	if literal := node.GetAConst(); literal != nil {
		position := int(literal.GetIval().GetIval())
		switch {
		case literal.GetIval() == nil:
			b.fail(literal.Location, pgerrcode.SyntaxError, "non-integer constant in %s", clauseName)
		case position < 1 || position > len(query.Outputs):
			b.fail(literal.Location, pgerrcode.InvalidColumnReference, "%s position %d is not in select list", clauseName, position)
		default:
			return &query.Outputs[position-1]
		}
	}
	name := bareName(node)
	var found *plan.Output
	for i, output := range query.Outputs {
		switch {
		case name == "" || output.Column.Name != name:
		case found == nil:
			found = &query.Outputs[i]
		case !plan.Equal(found.Expr, output.Expr):
			b.fail(start(node), pgerrcode.AmbiguousColumn, "%s %q is ambiguous", clauseName, name)
		}
	}
	return found
}

func bareName(node *pg.Node) string {
	if fields := node.GetColumnRef().GetFields(); len(fields) == 1 {
		return fields[0].GetString_().GetSval()
	}
	return ""
}

// sortTerm is the column of the output that node names or repeats, or else a new expression.
func (b *binder) sortTerm(s *scope, query *plan.Select, node *pg.Node, clauseName string) plan.Expr {
	output := b.namedOutput(query, node, clauseName)
	if output == nil {
		e := b.known(b.expr(s, node))
		i := slices.IndexFunc(query.Outputs, func(o plan.Output) bool { return plan.Equal(o.Expr, e) })
		if i < 0 {
			return e
		}
		output = &query.Outputs[i]
	}
	b.typeOutput(output)
	return output.Column
}

func (b *binder) orderBy(s *scope, query *plan.Select, nodes []*pg.Node) []plan.SortKey {
	return b.sortKeys(nodes, func(node *pg.Node) plan.Expr { return b.sortTerm(s, query, node, "ORDER BY") })
}

// sortExpressions binds the ORDER BY of an aggregate or a window, where outputs have no names.
func (b *binder) sortExpressions(s *scope, nodes []*pg.Node) []plan.SortKey {
	return b.sortKeys(nodes, func(node *pg.Node) plan.Expr { return b.known(b.expr(s, node)) })
}

func (b *binder) sortKeys(nodes []*pg.Node, term func(*pg.Node) plan.Expr) []plan.SortKey {
	if len(nodes) > maxOutputs {
		b.fail(nowhere, pgerrcode.TooManyColumns, "ORDER BY can have at most %d entries", maxOutputs)
		return nil
	}
	var keys []plan.SortKey
	for _, node := range nodes {
		by := node.GetSortBy()
		key := plan.SortKey{Expr: term(by.Node), Descending: by.SortbyDir == pg.SortByDir_SORTBY_DESC}
		if by.UseOp != nil {
			symbol := last(names(by.UseOp))
			if key.Descending = symbol == ">"; symbol != "<" && symbol != ">" {
				b.fail(by.Location, pgerrcode.WrongObjectType, "operator %s is not a valid ordering operator", symbol)
			}
		}
		key.NullsFirst = by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST ||
			key.Descending && by.SortbyNulls != pg.SortByNulls_SORTBY_NULLS_LAST
		b.requireComparable(key.Expr.Spec().Type, "ordering", start(by.Node))
		keys = append(keys, key)
	}
	return keys
}

const geometricCategory types.Category = 'G'

func (b *binder) requireComparable(t *types.Type, purpose string, at int32) {
	base := t
	if t.Elem != nil {
		base = t.Elem
	}
	if base == types.JSON || base.Name == "xml" || base.Name == "jsonpath" || base.Category == geometricCategory {
		b.fail(at, pgerrcode.UndefinedFunction, "could not identify an %s operator for type %s", purpose, t)
	}
}

func (b *binder) distinct(s *scope, query *plan.Select, stmt *pg.SelectStmt) {
	if stmt.DistinctClause == nil || b.err != nil {
		return
	}
	if stmt.DistinctClause[0].Node != nil {
		b.distinctOn(s, query, stmt.DistinctClause)
		return
	}
	query.Distinct = true
	for _, output := range b.typed(query).Outputs {
		b.requireComparable(output.Column.Type.Type, "equality", b.placeOf(output.Column))
	}
	for i, key := range query.OrderBy {
		if query.OutputIndex(key.Expr) < 0 {
			b.fail(start(stmt.SortClause[i].GetSortBy().Node), pgerrcode.InvalidColumnReference,
				"for SELECT DISTINCT, ORDER BY expressions must appear in select list")
		}
	}
}

func (b *binder) distinctOn(s *scope, query *plan.Select, nodes []*pg.Node) {
	for _, node := range nodes {
		query.DistinctOn = append(query.DistinctOn, b.sortTerm(s, query, node, "DISTINCT ON"))
		b.requireComparable(last(query.DistinctOn).Spec().Type, "equality", start(node))
	}
	// The ordering may not reach any other term before it has used all of these.
	unused := slices.Clone(query.DistinctOn)
	for _, key := range query.OrderBy {
		isKey := func(e plan.Expr) bool { return plan.Equal(e, key.Expr) }
		if unused = slices.DeleteFunc(unused, isKey); len(unused) > 0 && !slices.ContainsFunc(query.DistinctOn, isKey) {
			b.fail(start(nodes[0]), pgerrcode.InvalidColumnReference, "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
		}
	}
}
