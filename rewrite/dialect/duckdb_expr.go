package dialect

import (
	"strconv"
	"strings"

	"portico/internal/quote"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

func (d *duckdb) expr(e plan.Expr) string {
	if d.err != nil {
		return "NULL"
	}
	if v, ok := d.folder.Value(e); ok {
		return d.constant(e.Spec().Type, v, d.typeOf(e))
	}
	switch e := e.(type) {
	case *plan.Column:
		return d.column(e)
	case *plan.Cast:
		return nested(d, d.cast, e)
	case *plan.Call:
		return nested(d, d.call, e)
	case *plan.Form:
		return nested(d, d.form, e)
	case *plan.FieldOf:
		if set, ok := e.Row.(*plan.Call); ok && set.Func.ReturnsSet {
			return call("unnest", d.fieldOfSet(set, e.Index))
		}
		return d.fieldOf(d.expr(e.Row), e)
	case *plan.Quantified:
		return d.quantified(e)
	case *plan.Subquery:
		return d.subquery(e)
	case *plan.AggregateCall:
		if mean := d.resolved(e); mean != plan.Expr(e) {
			return d.expr(mean)
		}
		return d.aggregateValue(e)
	}
	return d.unknown(e)
}

// stratum is how deep expressions nest between two barriers. DuckDB's optimizer takes time cubic in their depth,
// and cannot be interrupted, but it does not look through a CASE that is not constant.
const stratum = 64

// nested prints a part of an expression that may hold further parts.
func nested[E plan.Expr](d *duckdb, print func(E) string, e E) string {
	d.depth++
	defer func() { d.depth-- }()
	sql := d.bounded(print(e))
	if d.depth%stratum == 0 {
		return when("random() >= 0", sql, "NULL")
	}
	return sql
}

func (d *duckdb) fieldOf(row string, field *plan.FieldOf) string {
	sql := call("struct_extract", row, quote.Text(fieldName(field.Index)))
	if digits.IsNumeric(field.Type.Type) {
		return d.represented(sql, field)
	}
	return sql
}

func structOf(fields []string) string {
	named := make([]string, len(fields))
	for i, field := range fields {
		named[i] = fieldName(i) + " := " + field
	}
	return call("struct_pack", named...)
}

func (d *duckdb) form(form *plan.Form) string {
	args := form.Args
	switch form.Kind {
	case plan.IsNull, plan.IsNotNull:
		if args[0].Spec().IsRecord() {
			return d.rowNullTest(form)
		}
	case plan.And, plan.Or:
		return d.logic(form)
	case plan.Same, plan.In:
		return d.standardForm(form, d.comparands(args...))
	case plan.NullIf:
		return d.let(args, func(a []plan.Expr) string {
			return when(strings.Join(d.comparands(a...), " = "), "NULL", d.expr(a[0]))
		})
	case plan.Case, plan.SimpleCase, plan.Coalesce, plan.Greatest, plan.Least:
		return d.choice(form, func(e plan.Expr) string { return d.as(e, form) })
	case plan.Array:
		if len(args) > 0 && args[0].Spec().Type == form.Type.Type {
			return d.refuse("an array of more than one dimension")
		}
		return "[" + commas(mapped(args, func(e plan.Expr) string { return d.as(e, d.element("", form)) })) + "]"
	case plan.Row:
		if len(args) == 0 {
			return d.refuse("a row with no fields")
		}
		return structOf(d.exprs(args))
	case plan.Subscript, plan.Slice:
		return d.subscript(form)
	case plan.Bytewise:
		return d.expr(args[0])
	case plan.Grouping:
		return cast(d.standardForm(form, d.exprs(args)), "INTEGER")
	}
	return d.standardForm(form, d.exprs(args))
}

// element stands for an element of an array.
func (d *duckdb) element(sql string, array plan.Expr) *plan.Column {
	return d.standIn(sql, array.Spec().Element(), d.sizes.Of(array))
}

// choice prints a form that gives one of its arguments, with result for those that it may give.
func (d *duckdb) choice(form *plan.Form, result func(plan.Expr) string) string {
	if form.Kind != plan.Case && form.Kind != plan.SimpleCase {
		if form.Kind != plan.Coalesce && form.Type.Type == types.JSONB {
			return d.refuse("%s of jsonb values", form.Kind)
		}
		return d.standardForm(form, mapped(form.Args, result))
	}
	isResult := func(i int) bool { return i == len(form.Args)-1 || (len(form.Args)-i)%2 == 0 && i > 0 }
	var tests []plan.Expr
	for i, arg := range form.Args {
		if !isResult(i) {
			tests = append(tests, arg)
		}
	}
	test, args := d.condition, make([]string, len(form.Args))
	if form.Kind == plan.SimpleCase {
		test = d.comparer(tests...)
	}
	for i, arg := range form.Args {
		if isResult(i) {
			args[i] = result(arg)
		} else {
			args[i] = test(arg)
		}
	}
	if form.Kind == plan.SimpleCase && plan.Contains(form.Args[0], plan.IsVolatile) { // DuckDB evaluates it for each WHEN
		return d.letSQL(args[0], func(subject string) string { return caseOf(" "+subject, args[1:]) })
	}
	return d.standardForm(form, args)
}

// rowNullTest asks, as PostgreSQL does, whether all of the fields are NULL, or none is.
func (d *duckdb) rowNullTest(form *plan.Form) string {
	return d.let(form.Args, func(row []plan.Expr) string {
		all := plan.Test(plan.And, plan.NewConst(types.Bool, true))
		for i, field := range row[0].Spec().Fields {
			opaque := d.standIn(d.fieldOf(d.expr(row[0]), &plan.FieldOf{Typed: plan.Typed{Type: field.Type}, Row: row[0], Index: i}), types.Text.Plain(), digits.Size{})
			all.Args = append(all.Args, plan.Test(form.Kind, opaque))
		}
		return d.expr(all)
	})
}

// subscript keeps DuckDB from counting a negative index from the end.
func (d *duckdb) subscript(form *plan.Form) string {
	if len(form.Args) > 3 || form.Kind == plan.Subscript && len(form.Args) > 2 {
		return d.refuse("a subscript of more than one dimension")
	}
	first := 1
	if value.IsVector(form.Args[0].Spec().Type) {
		first = 0
	}
	return d.let(form.Args, func(a []plan.Expr) string {
		index := func(e plan.Expr, floor string) string {
			position := infix(cast(d.expr(e), "BIGINT"), "+", strconv.Itoa(1-first))
			return when(infix(position, "<", floor), floor, position)
		}
		if form.Kind == plan.Subscript {
			return call("list_extract", d.expr(a[0]), index(a[1], "0"))
		}
		return call("list_slice", d.expr(a[0]), index(a[1], "1"), index(a[2], "0"))
	})
}

func (d *duckdb) quantified(q *plan.Quantified) string {
	isIn := q.Operator.Name == "=" && !q.All || q.Operator.Name == "<>" && q.All
	v, _ := d.folder.Value(q.Array)
	if list, _ := v.(value.Array); isIn && len(list) > 0 && q.Left.Spec().Type == q.Array.Spec().Elem {
		in := plan.Test(plan.In, q.Left)
		for element := range list.Elements() {
			in.Args = append(in.Args, plan.NewConst(q.Left.Spec().Type, element))
		}
		if q.All {
			in = plan.Test(plan.Not, in)
		}
		return d.expr(in)
	}
	outcomes := d.let([]plan.Expr{q.Left, q.Array}, func(a []plan.Expr) string {
		name := d.lambdaName()
		test := &plan.Call{Typed: q.Typed, Func: q.Operator.Function, Operator: q.Operator, Args: []plan.Expr{a[0], d.element(name, a[1])}}
		return call("list_transform", d.expr(a[1]), d.lambda(name, func() string { return d.expr(test) }))
	})
	// One outcome decides. Failing that, the answer is its opposite, or NULL if any outcome is.
	decisive, opposite := strconv.FormatBool(!q.All), strconv.FormatBool(q.All)
	return d.letSQL(outcomes, func(list string) string {
		return caseOf("", []string{call("list_contains", list, decisive), decisive, infix(call("list_count", list), "=", call("len", list)), opposite, "NULL"})
	})
}
