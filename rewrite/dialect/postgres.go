package dialect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"portico/internal/physical"
	"portico/internal/quote"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
	"portico/rewrite/secure"
)

// Postgres prints a plan for PostgreSQL. Every argument has exactly the type that the binder chose,
// and the driver pins search_path to pg_catalog, so the server resolves each call to the same function.
func Postgres(secured *secure.Plan) (*Statement, error) {
	p := &postgres{numbers: map[plan.Param]int{}}
	p.printer = newPrinter("PostgreSQL", p)
	p.skipsRenames = true
	sql, err := p.print(secured.Root())
	return &Statement{SQL: sql, Params: p.params}, err
}

type postgres struct {
	printer
	params  []*plan.Param
	numbers map[plan.Param]int
}

func (p *postgres) table(t physical.Table) string {
	return quote.Path(t.Database, cmp.Or(t.Schema, "public"), t.Name)
}

// stored always casts: that is free if the type is right, and stays right if the table changes.
func (p *postgres) stored(sql string, c plan.TableColumn) string {
	switch from, to := c.Physical.Type.Type, c.Column.Type.Type; { // in UTC, or the session's zone could shift a policy
	case from == types.TimestampTZ && isMoment(to) && to != from:
		sql = call("pg_catalog.timezone", "'UTC'", cast(sql, "timestamptz"))
	case to == types.TimestampTZ && isMoment(from) && to != from:
		sql = call("pg_catalog.timezone", "'UTC'", cast(sql, "timestamp"))
	}
	if isFlag(c) {
		sql = cast(sql, "text")
	}
	sql = cast(sql, c.Column.Type.String())
	if c.Physical.LooseEquality && c.Column.Type.Collatable {
		return infix(sql, "COLLATE", `"default"`)
	}
	return sql
}

func (p *postgres) lowered(r plan.Relation) plan.Relation { return r }

func (p *postgres) condition(e plan.Expr) string { return p.expr(e) }

func (p *postgres) result(e plan.Expr) string { return p.expr(e) }

func (p *postgres) widened(sql string, _, _ plan.Expr) string { return sql }

func (p *postgres) limit(q *plan.Select, orderBy string) string {
	sql := orderBy + clause("OFFSET", p.optional(q.Offset))
	if q.WithTies {
		return sql + " FETCH FIRST (" + p.expr(q.Limit) + ") ROWS WITH TIES"
	}
	return sql + clause("LIMIT", p.optional(q.Limit))
}

func (p *postgres) expr(e plan.Expr) string {
	switch e := e.(type) {
	case *plan.Column:
		return p.column(e)
	case *plan.Const:
		return postgresConstant(e)
	case *plan.Param:
		if p.numbers[*e] == 0 {
			p.params = append(p.params, e)
			p.numbers[*e] = len(p.params)
		}
		return "$" + strconv.Itoa(p.numbers[*e])
	case *plan.Cast:
		return cast(p.expr(e.Arg), e.Type.String())
	case *plan.Call:
		return p.call(e)
	case *plan.Form:
		return p.form(e)
	case *plan.FieldOf:
		return p.field(e)
	case *plan.Quantified:
		array := p.expr(e.Array)
		if _, isSubquery := e.Array.(*plan.Subquery); isSubquery { // or ANY would read its rows
			array = call("COALESCE", array)
		}
		return infix(p.expr(e.Left), quantifier(e.Operator, e.All), "("+array+")")
	case *plan.Subquery:
		return p.standardSubquery(e)
	case *plan.AggregateCall:
		return p.aggregateCall(e, "pg_catalog."+e.Func.Name, p.exprs(e.Args)...)
	}
	return p.unknown(e)
}

func postgresConstant(c *plan.Const) string {
	text, isText := c.Value.(string)
	switch n, isInteger := c.Value.(int64); {
	case c.Value == nil:
		return cast("NULL", c.Type.String())
	case isInteger && n >= 0 && c.Type.Type == types.Int4:
		return strconv.FormatInt(n, 10)
	case !isText:
		text = value.Text(c.Type.Type, c.Value, value.Standard)
	}
	return cast(quote.Text(text), c.Type.String())
}

func (p *postgres) call(c *plan.Call) string {
	args := p.exprs(c.Args)
	switch {
	case c.Operator != nil && len(args) == 2:
		return infix(args[0], c.Operator.Name, args[1])
	case c.Operator != nil:
		return "(" + c.Operator.Name + " " + args[0] + ")"
	case c.Variadic:
		args[len(args)-1] = "VARIADIC " + args[len(args)-1]
	}
	return call(c.Func.Schema+"."+c.Func.Name, args...)
}

func (p *postgres) form(form *plan.Form) string {
	args := p.exprs(form.Args)
	switch form.Kind {
	case plan.Array:
		if form.Type.Elem.IsRecord() {
			return "(ARRAY[" + commas(args) + "])"
		}
		return cast("ARRAY["+commas(args)+"]", form.Type.String())
	case plan.Subscript:
		return "(" + args[0] + ")[" + strings.Join(args[1:], "][") + "]"
	case plan.Slice:
		sql := "(" + args[0] + ")"
		for bounds := range slices.Chunk(args[1:], 2) {
			sql += "[" + bounds[0] + ":" + bounds[1] + "]"
		}
		return sql
	case plan.Row:
		return p.row(form.Type.Fields, args)
	}
	return p.standardForm(form, args)
}

// row gives the fields their names, which to_json shows, by way of a subquery.
func (p *postgres) row(fields []types.Field, args []string) string {
	named, unnamed := make([]string, len(fields)), true
	for i, field := range fields {
		named[i], unnamed = args[i]+" AS "+quote.Name(field.Name), unnamed && field.Name == fieldName(i)
	}
	if unnamed {
		return call("ROW", args...)
	}
	alias := p.alias("r")
	return "(SELECT COALESCE(" + alias + ".*) FROM (SELECT " + commas(named) + ") AS " + alias + ")"
}

// field spells out the row's type, which PostgreSQL knows only for a function's result.
func (p *postgres) field(e *plan.FieldOf) string {
	row, fields := p.expr(e.Row), e.Row.Spec().Fields
	if c, ok := e.Row.(*plan.Call); ok && c.Func.Outputs != nil {
		return "(" + row + ")." + quote.Name(fields[e.Index].Name)
	}
	if plan.Contains(e.Row, func(part plan.Expr) bool { return plan.IsWindow(part) || plan.ReturnsSet(part) }) {
		return p.refuse("a field of the row that a window or set-returning function gives")
	}
	alias, definitions := p.alias("r"), make([]string, len(fields))
	for i, field := range fields {
		definitions[i] = fieldName(i) + " " + field.Type.Plain().String()
	}
	return "(SELECT " + alias + "." + fieldName(e.Index) + " FROM pg_catalog.unnest(ARRAY[" + row + "]) AS " + alias + "(" + commas(definitions) + "))"
}

func (p *postgres) functions(relation *plan.Functions, alias string) string {
	calls := mapped(relation.Calls, func(c plan.TableCall) string {
		sql := p.expr(c.Expr)
		switch function, _ := c.Expr.(*plan.Call); {
		case function == nil || function.Operator != nil:
			return call("COALESCE", sql) // only what looks like a call may stand here
		case function.Type.IsRecord() && function.Func.Outputs == nil:
			return sql + " AS (" + commas(mapped(function.Type.Fields, func(f types.Field) string { return quote.Name(f.Name) + " " + f.Type.String() })) + ")"
		}
		return sql
	})
	sql := "ROWS FROM (" + commas(calls) + ")"
	if relation.Ordinality != nil {
		sql += " WITH ORDINALITY"
	}
	return sql + " AS " + alias + "(" + columnNames(len(relation.Columns())) + ")"
}
