package dialect

import (
	"slices"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// functions is a query whose select list unnests each result, which DuckDB does side by side.
func (d *duckdb) functions(relation *plan.Functions, alias string) string {
	first, _ := relation.Calls[0].Expr.(*plan.Call)
	if len(relation.Calls) == 1 && first != nil && isIntegerSeries(first) { // a table function needs no list in memory
		outputs := []string{cast("s.n", d.typeOf(first))}
		if relation.Ordinality != nil {
			outputs = append(outputs, "s.i")
		}
		return "(SELECT " + selectList(outputs, true) + " FROM " + d.series(first) + " WITH ORDINALITY AS s(n, i)) AS " + alias
	}
	var outputs, lengths []string
	for _, c := range relation.Calls {
		for i := range c.Cols {
			list := d.asList(c.Field(i))
			if outputs = append(outputs, call("unnest", list)); i == 0 {
				lengths = append(lengths, call("len", list))
			}
		}
	}
	if relation.Ordinality != nil {
		outputs = append(outputs, call("unnest", call("generate_series", "1", call("greatest", lengths...))))
	}
	return "(SELECT " + selectList(outputs, true) + ") AS " + alias
}

// asList is the rows of a call in FROM, or of one of its fields.
func (d *duckdb) asList(e plan.Expr) string {
	field, _ := e.(*plan.FieldOf)
	switch {
	case plan.ReturnsSet(e):
		return d.set(e.(*plan.Call))
	case field != nil && plan.ReturnsSet(field.Row):
		return d.fieldOfSet(field.Row.(*plan.Call), field.Index)
	}
	return "[" + d.expr(e) + "]"
}

// set is the list of a set-returning function's results.
func (d *duckdb) set(c *plan.Call) string {
	switch {
	case hasSetArgument(c):
		return d.refuse(nestedSets)
	case c.Func.Signature == "unnest(anyarray)":
		return d.expr(c.Args[0])
	case isIntegerSeries(c):
		return cast(d.series(c), d.typeOf(c)+"[]")
	}
	return d.callback(c)
}

const nestedSets = "a set-returning function in another's arguments"

func hasSetArgument(c *plan.Call) bool {
	return slices.ContainsFunc(c.Args, func(arg plan.Expr) bool { return plan.Contains(arg, plan.ReturnsSet) })
}

func (d *duckdb) fieldOfSet(c *plan.Call, index int) string {
	if hasSetArgument(c) {
		return d.refuse(nestedSets)
	}
	if c.Func.Signature == "unnest(anyarray)" {
		name, field := d.lambdaName(), &plan.FieldOf{Typed: plan.Typed{Type: c.Type.Fields[index].Type}, Row: c, Index: index}
		return call("list_transform", d.expr(c.Args[0]), d.lambda(name, func() string { return d.fieldOf(name, field) }))
	}
	if run := d.folder.InGo(c); run != nil {
		return d.fieldCallback(c, run, index)
	}
	return d.missing(c)
}

func isIntegerSeries(c *plan.Call) bool {
	return c.Func.Name == "generate_series" && c.Type.IsInteger()
}

func (d *duckdb) series(c *plan.Call) string {
	args := d.exprs(c.Args[:2])
	if len(c.Args) > 2 {
		args = append(args, d.expr(d.checked(c.Args[2], stepRule)))
	}
	return call("generate_series", args...)
}

// values prints many rows of constants as a list for each column, which DuckDB plans much faster.
func (d *duckdb) values(v *plan.Values, alias string) string {
	lists := make([]string, len(v.Cols))
	for i, column := range v.Cols {
		cells := make([]string, len(v.Rows))
		for j, row := range v.Rows {
			cell, constant := d.folder.Value(row[i])
			if !constant || len(v.Rows) <= maxTerms || column.Type.Elem != nil || column.Type.Category == types.DateTimeCategory { // whose literals differ in form
				return d.printer.values(v, alias)
			}
			cells[j] = d.literal(column.Type.Type, cell)
		}
		lists[i] = call("unnest", cast("["+commas(cells)+"]", d.typeOf(column)+"[]"))
	}
	return "(SELECT " + selectList(lists, true) + ") AS " + alias
}
