package dialect

import (
	"slices"

	"portico/internal/builtin"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

// keyOf is an expression that DuckDB compares as PostgreSQL compares e. For most types it is e.
func keyOf(e plan.Expr) plan.Expr {
	switch e.Spec().Type {
	case types.BPChar:
		return &plan.Cast{Typed: plan.Of(types.Text), Arg: e}
	case types.JSONB:
		return &plan.Call{Typed: plan.Of(types.Bytea), Func: builtin.JSONBKey, Args: []plan.Expr{e}}
	}
	return e
}

func sortsByKey(e plan.Expr) bool {
	return e.Spec().Type == types.BPChar || e.Spec().Type == types.JSONB
}

// groupsByKey reports whether equal values of e may be spelled differently. Those of one char(n) are padded alike.
func groupsByKey[E plan.Expr](e E) bool { return sortsByKey(e) && e.Spec().Mod < 0 }

func keyedOrder(order []plan.SortKey) []plan.SortKey {
	return mapped(order, func(key plan.SortKey) plan.SortKey {
		key.Expr = keyOf(key.Expr)
		return key
	})
}

// comparer prints any of the expressions so that DuckDB compares it with the others as PostgreSQL does.
func (d *duckdb) comparer(list ...plan.Expr) func(plan.Expr) string {
	zoned := func(e plan.Expr) bool { return e.Spec().Type == types.TimestampTZ }
	switch t := list[0].Spec().Type; {
	case digits.IsNumeric(t): // left to itself, DuckDB may drop digits after the point
		common := d.standIn("", t.Plain(), d.sizes.OfAll(list...))
		return func(e plan.Expr) string { return d.as(e, common) }
	case isMoment(t) && !d.inUTC() && slices.ContainsFunc(list, zoned):
		return func(e plan.Expr) string { return d.expr(&plan.Cast{Typed: plan.Of(types.TimestampTZ), Arg: e}) }
	case t.IsInteger(): // a bare literal is widened as needed, and a long list of them is read faster
		return func(e plan.Expr) string {
			if v, _ := d.folder.Value(e); v != nil {
				return d.literal(t, v)
			}
			return d.expr(e)
		}
	case value.IsOpaque(t):
		d.refuse("comparing values of type %s", t)
	}
	return func(e plan.Expr) string { return d.expr(keyOf(e)) }
}

func (d *duckdb) comparands(list ...plan.Expr) []string { return mapped(list, d.comparer(list...)) }

func (d *duckdb) comparison(c *plan.Call) string {
	compare := func(sides []string) string { return infix(sides[0], c.Operator.Name, sides[1]) }
	both := d.sizes.OfAll(c.Args...)
	switch {
	case c.Args[0].Spec().Type != types.Numeric || both.Inexact:
		return compare(d.comparands(c.Args...))
	case both.Fits():
		return compare(d.exprs(c.Args))
	}
	// A value that overflows the other's scale is so much larger that doubles tell them apart.
	return d.let(c.Args, func(a []plan.Expr) string {
		exactly := func(e plan.Expr) string { return "TRY_" + cast(d.expr(e), duckdbType(types.Numeric, both)) }
		nearly := func(e plan.Expr) string { return cast(d.expr(e), "DOUBLE") }
		return call("coalesce", compare(mapped(a, exactly)), compare(mapped(a, nearly)))
	})
}
