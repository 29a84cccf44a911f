package dialect

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/rewrite/plan"
)

// Every expression is printed so that it can stand as an operand: whatever is not a name or a call has parentheses.

func (p *printer) exprs(list []plan.Expr) []string { return mapped(list, p.style.expr) }

func (p *printer) unknown(e plan.Expr) string {
	return p.fail(sqlerr.New(pgerrcode.InternalError, "%s has no form for a %T", p.warehouse, e))
}

// standardForm prints the forms that all warehouses share, from their printed arguments.
func (p *printer) standardForm(form *plan.Form, args []string) string {
	keyword := string(form.Kind)
	switch form.Kind {
	case plan.And, plan.Or:
		return "(" + strings.Join(args, " "+keyword+" ") + ")"
	case plan.Not:
		return "(NOT " + args[0] + ")"
	case plan.IsNull, plan.IsNotNull, plan.IsTrue, plan.IsFalse, plan.Bytewise:
		return "(" + args[0] + " " + keyword + ")"
	case plan.Same:
		return infix(args[0], keyword, args[1])
	case plan.In:
		return infix(args[0], keyword, "("+commas(args[1:])+")")
	case plan.Case:
		return caseOf("", args)
	case plan.SimpleCase:
		return caseOf(" "+args[0], args[1:])
	case plan.Coalesce, plan.Greatest, plan.Least, plan.NullIf, plan.Grouping, plan.Row:
		return call(keyword, args...)
	}
	return p.unknown(form)
}

func caseOf(subject string, args []string) string {
	var sql strings.Builder
	sql.WriteString("CASE" + subject)
	for ; len(args) > 1; args = args[2:] {
		sql.WriteString(" WHEN " + args[0] + " THEN " + args[1])
	}
	return "(" + sql.String() + " ELSE " + args[0] + " END)"
}

func when(condition, then, otherwise string) string {
	return caseOf("", []string{condition, then, otherwise})
}

func (p *printer) standardSubquery(subquery *plan.Subquery) string {
	left := p.exprs(subquery.Left)
	query := "(" + p.query(subquery.Query, nil) + ")"
	switch subquery.Kind {
	case plan.ScalarSubquery:
		return query
	case plan.ExistsSubquery:
		return "(EXISTS " + query + ")"
	case plan.ArraySubquery:
		return "(ARRAY" + query + ")"
	}
	return infix("("+commas(left)+")", quantifier(subquery.Operators[0], subquery.Kind == plan.AllSubquery), query)
}

func quantifier(op *types.Operator, all bool) string {
	if all {
		return op.Name + " ALL"
	}
	return op.Name + " ANY"
}

// aggregateCall prints a function's name and arguments with the clauses of an aggregate or window call.
func (p *printer) aggregateCall(c *plan.AggregateCall, name string, args ...string) string {
	inside, term := commas(args), p.term
	switch {
	case c.Distinct: // its ordering must repeat its arguments exactly
		inside, term = "DISTINCT "+inside, p.style.expr
	case inside == "" && c.Func.Kind == types.Aggregate:
		inside = "*"
	}
	order := sortKeys(c.OrderBy, term)
	var sql string
	if c.Func.Kind == types.OrderedSet || c.Func.Kind == types.Hypothetical {
		sql = name + "(" + inside + ") WITHIN GROUP (ORDER BY " + order + ")"
	} else {
		sql = name + "(" + inside + clause("ORDER BY", order) + ")"
	}
	if c.Filter != nil {
		sql += " FILTER (WHERE " + p.style.expr(c.Filter) + ")"
	}
	if c.Over != nil {
		sql += " OVER (" + p.window(c.Over) + ")"
	}
	return sql
}

func (p *printer) window(w *plan.Window) string {
	sql := clause("PARTITION BY", commas(mapped(w.Partition, p.term))) + clause("ORDER BY", sortKeys(w.OrderBy, p.term))
	if frame := w.Frame; frame != nil {
		bound := func(b plan.Bound) string { return strings.TrimSpace(p.optional(b.Offset) + " " + b.Kind) }
		sql += " " + frame.Mode + " BETWEEN " + bound(frame.Start) + " AND " + bound(frame.End) + clause("EXCLUDE", frame.Exclude)
	}
	return strings.TrimSpace(sql)
}
