package dialect

import (
	"slices"
	"strings"

	"portico/internal/types"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

// result prints a value that only Go will read. A numeric can then travel as text, with PostgreSQL's own digits.
func (d *duckdb) result(e plan.Expr) string {
	if t := e.Spec().Type; digits.IsNumeric(t) {
		if v, ok := d.folder.Value(e); ok {
			return cast(d.literal(t, v), strings.Replace(duckdbType(t, digits.Size{Inexact: true}), "DOUBLE", "VARCHAR", 1))
		}
		if t == types.Numeric && d.gainsAsText(e) {
			return nested(d, d.spelled, d.resolved(e))
		}
	}
	return d.expr(e)
}

// gainsAsText reports whether DuckDB's own arithmetic would lose digits, or change a scale, that Go can keep.
func (d *duckdb) gainsAsText(e plan.Expr) bool {
	switch e := d.resolved(e).(type) {
	case *plan.Form:
		size := d.sizes.Of(e)
		return (e.Kind == plan.Case || e.Kind == plan.SimpleCase || e.Kind == plan.Coalesce) && slices.ContainsFunc(digits.Results(e), func(r plan.Expr) bool {
			v, constant := d.folder.Value(r)
			return (!constant || v != nil) && (d.sizes.Of(r).Scale != size.Scale || d.sizes.Of(r).Inexact != size.Inexact || d.gainsAsText(r))
		})
	case *plan.Call:
		if e.Func.Name == "extract" { // it may be infinite
			return d.timeField(e) == "" && d.folder.InGo(e) != nil
		}
		return d.outgrowsDecimal(e) && d.computesExactly(e)
	case *plan.Cast:
		return d.outgrowsDecimal(e) && d.computesExactly(e)
	}
	return false
}

func (d *duckdb) outgrowsDecimal(e plan.Expr) bool {
	size := d.sizes.Of(e)
	return size.Inexact || !size.Fits()
}

// computesExactly reports whether Go has a version of a call or a cast, and would get all of its arguments' digits.
func (d *duckdb) computesExactly(e plan.Expr) bool {
	_, args := describe(e)
	return !plan.ReturnsSet(e) && d.folder.InGo(e) != nil && !slices.ContainsFunc(args, func(arg plan.Expr) bool {
		if d.isConstant(arg) || arg.Spec().Type != types.Numeric || !d.sizes.Of(arg).Inexact {
			return false
		}
		switch arg := d.resolved(arg).(type) {
		case *plan.Call, *plan.Cast:
			return !d.computesExactly(arg)
		}
		return !d.gainsAsText(arg)
	})
}

func (d *duckdb) spelled(e plan.Expr) string {
	if form, ok := e.(*plan.Form); ok {
		return d.choice(form, func(branch plan.Expr) string {
			if d.isConstant(branch) || d.gainsAsText(branch) {
				return d.result(branch)
			}
			if !d.sizes.Of(branch).Inexact {
				return cast(d.expr(branch), "VARCHAR")
			}
			return d.callback(&plan.Cast{Typed: plan.Of(types.Text), Arg: branch})
		})
	}
	name, args := describe(e)
	return d.invoke(name, d.folder.InGo(e), args)
}
