package dialect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/quote"
	"portico/internal/sqlerr"
	"portico/rewrite/plan"
)

// query prints a Select. If it is one side of a set operation, as has the operation's columns.
func (p *printer) query(q *plan.Select, as []*plan.Column) string {
	defer p.open()()
	with, isRoot := p.with(q.With), q == p.root
	q = p.style.lowered(q).(*plan.Select)
	if op, ok := q.From.(*plan.SetOp); ok && passesOn(q, op.Cols) && (!isRoot || len(op.Cols) > 0) {
		if as == nil {
			as = op.Cols
		}
		return with + p.setOp(op, as)
	}
	body := p.body(q.From, q.Where)
	outputs := make([]string, len(q.Outputs))
	for i, output := range q.Outputs {
		switch {
		case isRoot && !q.Distinct && !isSortTerm(q, output.Column):
			outputs[i] = p.style.result(output.Expr)
		case as != nil:
			outputs[i] = p.style.widened(p.style.expr(output.Expr), output.Expr, as[i])
		default:
			outputs[i] = p.style.expr(output.Expr)
		}
	}
	term := func(e plan.Expr) string {
		if i := q.OutputIndex(e); i >= 0 {
			return strconv.Itoa(i + 1)
		}
		return p.term(e)
	}
	distinct := ""
	if q.Distinct {
		distinct = "DISTINCT "
	} else if q.DistinctOn != nil {
		distinct = "DISTINCT ON (" + commas(mapped(q.DistinctOn, term)) + ") "
	}
	sql := with + "SELECT " + distinct + selectList(outputs, !isRoot) + body + p.style.limit(q, clause("ORDER BY", sortKeys(q.OrderBy, term)))
	if q.Fence {
		sql += " OFFSET 0"
	}
	return p.bounded(sql)
}

func passesOn(q *plan.Select, columns []*plan.Column) bool {
	return q.Where == nil && q.OrderBy == nil && q.IsRowwise() && !q.Fence &&
		slices.EqualFunc(q.Outputs, columns, func(o plan.Output, c *plan.Column) bool { return o.Expr == plan.Expr(c) })
}

func isSortTerm(q *plan.Select, column plan.Expr) bool {
	return slices.Contains(q.DistinctOn, column) || slices.ContainsFunc(q.OrderBy, func(key plan.SortKey) bool { return key.Expr == column })
}

func selectList(outputs []string, named bool) string {
	if !named {
		return commas(outputs)
	}
	if len(outputs) == 0 {
		return "1 AS c1"
	}
	list := make([]string, len(outputs))
	for i, output := range outputs {
		list[i] = output + " AS " + columnName(i)
	}
	return commas(list)
}

// term is an expression in a place where a bare constant would be read as a position.
func (p *printer) term(e plan.Expr) string {
	sql := p.style.expr(e)
	if !strings.ContainsAny(sql, "(.") || sql[0] == '\'' {
		return call("coalesce", sql)
	}
	return sql
}

func sortKeys(keys []plan.SortKey, term func(plan.Expr) string) string {
	return commas(mapped(keys, func(key plan.SortKey) string {
		sql := term(key.Expr)
		if key.Descending {
			sql += " DESC"
		}
		if key.NullsFirst {
			return sql + " NULLS FIRST"
		}
		return sql + " NULLS LAST"
	}))
}

func (p *printer) with(ctes []*plan.CTE) string {
	if len(ctes) == 0 {
		return ""
	}
	keyword := "WITH "
	definitions := mapped(ctes, func(cte *plan.CTE) string {
		p.ctes[cte] = p.alias("w")
		as := " AS ("
		if cte.Recursive {
			keyword = "WITH RECURSIVE "
		} else if cte.Materialized {
			as = " AS MATERIALIZED ("
		}
		return p.ctes[cte] + as + p.query(cte.Query, nil) + ")"
	})
	return keyword + commas(definitions) + " "
}

func (p *printer) setOp(op *plan.SetOp, as []*plan.Column) string {
	keyword := op.Kind
	if op.All {
		keyword += " ALL"
	}
	return "(" + p.query(op.Left, as) + ") " + keyword + " (" + p.query(op.Right, as) + ")"
}

func (p *printer) body(from plan.Relation, where plan.Expr) string {
	sql := clause("FROM", p.fromList(from))
	if where != nil {
		sql += " WHERE " + p.style.condition(where)
	}
	return sql
}

func (p *printer) optional(e plan.Expr) string {
	if e == nil {
		return ""
	}
	return p.style.expr(e)
}

// fromList keeps a list of tables a list: PostgreSQL reorders only eight explicit joins at a time.
func (p *printer) fromList(from plan.Relation) string {
	if from == nil {
		return ""
	}
	if join, ok := from.(*plan.Join); ok && join.Kind == plan.InnerJoin && join.On == nil {
		return p.fromList(join.Left) + ", " + p.relation(join.Right)
	}
	return p.relation(from)
}

func (p *printer) relation(r plan.Relation) string {
	if join, ok := r.(*plan.Join); ok {
		return p.join(join)
	}
	if query, ok := r.(*plan.Select); ok && p.skipsRenames && query.OnlyRenames() {
		sql := p.relation(query.From)
		for _, output := range query.Outputs {
			p.names[output.Column] = p.names[output.Expr.(*plan.Column)]
		}
		return sql
	}
	alias := p.alias("t")
	if table, ok := r.(*plan.Table); ok {
		for _, c := range table.Cols {
			p.define(c.Column, p.style.stored(alias+"."+quote.Name(c.Physical.Name), c))
		}
		return p.style.table(table.Name) + " AS " + alias
	}
	if _, isQuery := r.(*plan.Select); !isQuery { // which lowers itself
		r = p.style.lowered(r)
	}
	level := len(p.reads) - 1
	before := p.reads[level]
	sql := p.derived(r, alias)
	if p.reads[level] != before { // it reads a relation to its left
		sql = "LATERAL " + sql
	}
	for i, column := range r.Columns() {
		p.define(column, alias+"."+columnName(i))
	}
	return sql
}

func (p *printer) derived(r plan.Relation, alias string) string {
	switch r := r.(type) {
	case *plan.Select:
		return "(" + p.query(r, nil) + ") AS " + alias
	case *plan.Aggregate:
		return "(" + p.aggregate(r) + ") AS " + alias
	case *plan.SetOp:
		return "(" + p.setOp(r, r.Cols) + ") AS " + alias
	case *plan.Values:
		return p.style.values(r, alias)
	case *plan.Functions:
		return p.style.functions(r, alias)
	case *plan.CTEScan:
		return p.ctes[r.CTE] + " AS " + alias
	}
	return p.fail(sqlerr.New(pgerrcode.InternalError, "a %T was not secured", r))
}

func (p *printer) values(v *plan.Values, alias string) string {
	rows := mapped(v.Rows, func(row []plan.Expr) string {
		cells := make([]string, len(row))
		for i, e := range row {
			cells[i] = p.style.widened(p.style.expr(e), e, v.Cols[i])
		}
		return "(" + commas(cells) + ")"
	})
	return "(VALUES " + commas(rows) + ") AS " + alias + "(" + columnNames(len(v.Cols)) + ")"
}

func (p *printer) join(join *plan.Join) string {
	left, right := p.relation(join.Left), p.relation(join.Right)
	if _, nested := join.Right.(*plan.Join); nested {
		right = "(" + right + ")"
	}
	on := "TRUE"
	if join.On != nil {
		on = p.style.condition(join.On)
	}
	return left + " " + string(join.Kind) + " JOIN " + right + " ON " + on
}

func (p *printer) aggregate(a *plan.Aggregate) string {
	defer p.open()()
	body := p.body(a.From, a.Where)
	var outputs, positions []string
	for i, key := range a.Keys {
		term := p.term(key.Expr)
		for a.Sets != nil && slices.Contains(outputs, term) { // or the two keys would always be grouped together
			term = call("coalesce", term)
		}
		outputs = append(outputs, term)
		positions = append(positions, strconv.Itoa(i+1))
		p.define(key.Column, outputs[i]) // for GROUPING
	}
	for _, value := range a.Values {
		outputs = append(outputs, p.style.expr(value.Expr))
	}
	if len(a.Values) == 0 && len(a.Keys) == 0 {
		outputs = []string{"count(*)"}
	}
	groupBy := commas(positions)
	if a.Sets != nil {
		groupBy = "GROUPING SETS (" + commas(mapped(a.Sets, func(set []int) string {
			return "(" + commas(mapped(set, func(key int) string { return outputs[key] })) + ")"
		})) + ")"
	}
	return "SELECT " + selectList(outputs, true) + body + clause("GROUP BY", groupBy)
}
