package dialect

import (
	"slices"
	"strings"

	"portico/internal/quote"
	"portico/internal/types"
	"portico/rewrite/plan"
)

var (
	duckdbDateFields = map[string]string{
		"year": "year", "quarter": "quarter", "month": "month", "week": "week", "day": "day", "dow": "dayofweek", "isodow": "isodow", "doy": "dayofyear",
	}
	duckdbClockFields = map[string]string{"hour": "hour", "minute": "minute"}
	duckdbTruncations = []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}
)

func (d *duckdb) calendar(c *plan.Call) string {
	if len(c.Args) != 2 || !isMoment(c.Args[1].Spec().Type) {
		return ""
	}
	if c.Operator != nil && c.Operator.Name == "-" && isMoment(c.Args[0].Spec().Type) {
		return d.unless(c, func(a []plan.Expr) (exception, usual string) {
			exception = call("isinf", d.expr(a[0])) + " OR " + call("isinf", d.expr(a[1]))
			return exception, cast(infix(d.asUTC(a[0]), "-", d.asUTC(a[1])), d.typeOf(c))
		})
	}
	switch unit, field := d.unit(c), d.timeField(c); {
	case c.Func.Name == "date_trunc" && slices.Contains(duckdbTruncations, unit):
		return cast(call("date_trunc", quote.Text(unit), d.asUTC(c.Args[1])), d.typeOf(c))
	case field == "year": // DuckDB has a year 0, and no infinite one
		return d.unless(c, func(a []plan.Expr) (exception, usual string) {
			year := call(field, d.asUTC(a[1]))
			return infix(year, "<=", "0") + " OR " + call("isinf", d.expr(a[1])), cast(year, "DOUBLE")
		})
	case field != "":
		return cast(call(field, d.asUTC(c.Args[1])), d.typeOf(c))
	}
	return ""
}

func (d *duckdb) asUTC(moment plan.Expr) string {
	if moment.Spec().Type == types.TimestampTZ {
		return cast(d.expr(moment), "TIMESTAMP")
	}
	return d.expr(moment)
}

// unit is that of a call on a unit and a moment. It is empty unless DuckDB's calendar is the session's.
func (d *duckdb) unit(c *plan.Call) string {
	if t := c.Args[1].Spec().Type; !isMoment(t) || t == types.TimestampTZ && !d.inUTC() {
		return ""
	}
	unit, _ := d.constantText(c.Args[0])
	return strings.ToLower(unit)
}

// timeField is DuckDB's function for a call of extract, or empty.
func (d *duckdb) timeField(c *plan.Call) string {
	if c.Func.Name != "extract" && c.Func.Name != "date_part" {
		return ""
	}
	if field := duckdbDateFields[d.unit(c)]; field != "" || c.Args[1].Spec().Type == types.Date {
		return field
	}
	return duckdbClockFields[d.unit(c)]
}
