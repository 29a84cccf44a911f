package dialect

import (
	"slices"
	"strconv"
	"strings"

	"portico/internal/builtin"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

// duckdbTemplates are the functions and operators that DuckDB has as they are. Each argument appears once.
var duckdbTemplates = map[string]string{
	"length(text)": "CAST(length($1) AS INTEGER)", "char_length(text)": "CAST(length($1) AS INTEGER)",
	"lower(text)": "lower($1)", "md5(text)": "md5($1)", "||(text,text)": "($1 || $2)",
	"btrim(text)": "trim($1, ' ')", "ltrim(text)": "ltrim($1, ' ')", "rtrim(text)": "rtrim($1, ' ')",
	"left(text,int4)": "left($1, $2)", "right(text,int4)": "right($1, $2)", "starts_with(text,text)": "starts_with($1, $2)",
	"strpos(text,text)": "CAST(strpos($1, $2) AS INTEGER)", "position(text,text)": "CAST(strpos($1, $2) AS INTEGER)",
	"replace(text,text,text)": "replace($1, $2, $3)",

	"+(date,int4)": "($1 + $2)", "+(int4,date)": "($1 + $2)", "-(date,int4)": "($1 - $2)", "-(date,date)": "CAST($1 - $2 AS INTEGER)",
	"+(date,interval)": "($1 + $2)", "-(date,interval)": "($1 - $2)",
	"+(timestamp,interval)": "($1 + $2)", "-(timestamp,interval)": "($1 - $2)", "-(timestamp,timestamp)": "($1 - $2)",
	"-(timestamptz,timestamptz)": "(CAST($1 AS TIMESTAMP) - CAST($2 AS TIMESTAMP))",

	"abs(int2)": "abs($1)", "abs(int4)": "abs($1)", "abs(int8)": "abs($1)", "abs(float8)": "abs($1)", "abs(numeric)": "abs($1)",
	"floor(float8)": "floor($1)", "ceil(float8)": "ceil($1)", "ceiling(float8)": "ceil($1)", "trunc(float8)": "trunc($1)",
	"cardinality(anyarray)": "CAST(len($1) AS INTEGER)",

	"random()": "random()", "gen_random_uuid()": "gen_random_uuid()", "clock_timestamp()": "now()",
}

func expand(template string, args []string) string {
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, "$"+strconv.Itoa(i+1), arg)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

func (d *duckdb) call(c *plan.Call) string {
	signature := c.Func.Signature
	if c.Operator != nil {
		signature = types.Signature(c.Operator.Name, c.Operator.Args...)
	}
	switch {
	case c.Func.ReturnsSet && c.Type.IsRecord() && c.Func.Name != "unnest":
		fields := make([]string, len(c.Type.Fields))
		for i := range fields {
			fields[i] = call("unnest", d.fieldOfSet(c, i))
		}
		return structOf(fields)
	case c.Func.ReturnsSet:
		return call("unnest", d.set(c))
	case duckdbTemplates[signature] != "":
		return expand(duckdbTemplates[signature], d.exprs(c.Args))
	case plan.IsComparison(c.Operator):
		return d.comparison(c)
	}
	for _, translate := range []func(*plan.Call) string{d.arithmetic, d.rounding, d.text, d.calendar} {
		if sql := translate(c); sql != "" {
			return sql
		}
	}
	return d.callback(c)
}

// set is the list of a set-returning function's results.
func (d *duckdb) set(c *plan.Call) string {
	switch {
	case c.Func.Signature == "unnest(anyarray)":
		return d.expr(c.Args[0])
	case isIntegerSeries(c):
		return cast(d.series(c), d.typeOf(c)+"[]")
	}
	return d.callback(c)
}

func (d *duckdb) fieldOfSet(c *plan.Call, index int) string {
	if c.Func.Signature == "unnest(anyarray)" {
		name, field := d.lambdaName(), &plan.FieldOf{Typed: plan.Typed{Type: c.Type.Fields[index].Type}, Row: c, Index: index}
		return call("list_transform", d.expr(c.Args[0]), d.lambda(name, func() string { return d.fieldOf(name, field) }))
	}
	if run := d.inGo(c); run != nil {
		return d.fieldCallback(c, run, index)
	}
	return d.missing(c)
}

func isIntegerSeries(c *plan.Call) bool {
	return c.Func.Name == "generate_series" && c.Type.IsInteger()
}

func (d *duckdb) series(c *plan.Call) string {
	args := d.exprs(c.Args)
	if step, _ := d.folder.Value(c.Args[len(args)-1]); len(args) == 3 && (step == nil || step == int64(0)) {
		args[2] = d.letSQL(args[2], func(step string) string {
			return when(infix(step, "=", "0"), failure("22023", "step size cannot equal zero"), step)
		})
	}
	return call("generate_series", args...)
}

// failure raises an error that the driver hands to the client as it is.
func failure(code, message string) string { return call("error", quoteText(code+": "+message)) }

func (d *duckdb) comparison(c *plan.Call) string {
	left, right, symbol := c.Args[0], c.Args[1], c.Operator.Name
	switch t := left.Spec().Type; {
	case value.IsOpaque(t) || t == types.JSONB && symbol != "=" && symbol != "<>":
		return d.missing(c)
	case d.mixesZones(t, right.Spec().Type):
		zoned := func(e plan.Expr) string { return d.expr(&plan.Cast{Typed: plan.Of(types.TimestampTZ), Arg: e}) }
		return infix(zoned(left), symbol, zoned(right))
	case t != types.Numeric:
		return infix(d.comparand(left), symbol, d.comparand(right))
	}
	both := d.sizes.OfAll(left, right)
	approximately := func(a []plan.Expr) string {
		double := d.standIn("", types.Numeric.Plain(), digits.Size{Inexact: true})
		return infix(d.as(a[0], double), symbol, d.as(a[1], double))
	}
	switch {
	case both.Inexact:
		return approximately(c.Args)
	case both.Fits():
		return infix(d.expr(left), symbol, d.expr(right))
	}
	// A value that overflows the other's scale is so much larger that doubles tell them apart.
	return d.let(c.Args, func(a []plan.Expr) string {
		exactly := func(e plan.Expr) string { return "TRY_" + cast(d.expr(e), duckdbType(types.Numeric, both)) }
		return call("coalesce", infix(exactly(a[0]), symbol, exactly(a[1])), approximately(a))
	})
}

// arithmetic is empty for a call that it does not translate, as are the functions below.
func (d *duckdb) arithmetic(c *plan.Call) string {
	t := c.Type.Type
	if c.Operator == nil || !strings.Contains("+-*/%", c.Operator.Name) || slices.ContainsFunc(c.Args, func(e plan.Expr) bool { return e.Spec().Category != types.NumericCategory }) {
		return ""
	}
	symbol := c.Operator.Name
	switch {
	case len(c.Args) == 1:
		return "(" + symbol + " " + d.expr(c.Args[0]) + ")"
	case t.IsInteger():
		return infix(d.expr(c.Args[0]), strings.Replace(symbol, "/", "//", 1), d.expr(c.Args[1]))
	case t.IsFloat():
		return d.let(c.Args, func(a []plan.Expr) string {
			left, right := d.expr(a[0]), d.expr(a[1])
			result := infix(left, symbol, right)
			return when("isinf"+result+" AND isfinite("+left+") AND isfinite("+right+")", failure("22003", "value out of range: overflow"), result)
		})
	case t != types.Numeric || symbol == "%":
		return ""
	}
	size, left, right := d.sizes.Of(c), d.expr(c.Args[0]), d.expr(c.Args[1])
	if size.Inexact {
		return round15(infix(cast(left, "DOUBLE"), symbol, cast(right, "DOUBLE")))
	}
	// DuckDB keeps a product in 64 bits if both factors are, and overflows.
	if first := d.sizes.Of(c.Args[0]); symbol == "*" && size.Precision() > 18 {
		left = cast(left, duckdbType(t, digits.Size{Whole: digits.Max, Scale: first.Scale}))
	}
	return infix(left, symbol, right)
}

func (d *duckdb) rounding(c *plan.Call) string {
	if c.Type.Type != types.Numeric || !slices.Contains([]string{"round", "trunc", "floor", "ceil", "ceiling"}, c.Func.Name) ||
		d.sizes.Of(c.Args[0]).Inexact || d.sizes.Of(c).Inexact {
		return ""
	}
	if places, ok := d.integer(c.Args, 1, 0); !ok || places < 0 {
		return ""
	}
	wide := d.sizes.Of(c.Args[0]) // rounding up may add a digit
	wide.Whole++
	return d.represented(call(c.Func.Name, append([]string{cast(d.expr(c.Args[0]), duckdbType(types.Numeric, wide))}, d.exprs(c.Args[1:])...)...), c)
}

// integer is the value of an argument that is a constant, or absent.
func (d *duckdb) integer(args []plan.Expr, i int, absent int64) (int64, bool) {
	if i >= len(args) {
		return absent, true
	}
	v, _ := d.folder.Value(args[i])
	n, ok := v.(int64)
	return n, ok
}

func (d *duckdb) constantText(e plan.Expr) (string, bool) {
	v, _ := d.folder.Value(e)
	text, ok := v.(string)
	return text, ok
}

var likeKeywords = map[string]string{"~~": "LIKE", "!~~": "NOT LIKE", "~~*": "ILIKE", "!~~*": "NOT ILIKE"}

func (d *duckdb) text(c *plan.Call) string {
	switch c.Func.Signature {
	case "upper(text)": // DuckDB's differs on letters such as ß
		return d.let(c.Args, func(a []plan.Expr) string {
			text := d.expr(a[0])
			return when(infix(call("strlen", text), "=", call("length", text)), call("upper", text), d.callback(withArgs(c, a)))
		})
	case "substr(text,int4)", "substring(text,int4)", "substr(text,int4,int4)", "substring(text,int4,int4)":
		from, fromKnown := d.integer(c.Args, 1, 0)
		if count, countKnown := d.integer(c.Args, 2, 0); fromKnown && countKnown && from >= 1 && count >= 0 {
			return call("substring", d.exprs(c.Args)...)
		}
	}
	if c.Operator == nil || len(c.Args) != 2 || c.Args[0].Spec().Category != types.StringCategory {
		return ""
	}
	pattern, known := d.constantText(c.Args[1])
	switch symbol := c.Operator.Name; {
	case !known:
	case likeKeywords[symbol] != "" && !strings.Contains(pattern, `\`): // with ESCAPE, DuckDB may raise errors on hidden rows
		return infix(d.expr(c.Args[0]), likeKeywords[symbol], quoteText(pattern))
	case symbol == "~" || symbol == "!~":
		if translated, err := builtin.TranslateRegexp(pattern, ""); err == nil {
			return infix(call("regexp_matches", d.expr(c.Args[0]), quoteText(translated)), "=", strconv.FormatBool(symbol == "~"))
		}
	}
	return ""
}

func withArgs(c *plan.Call, args []plan.Expr) *plan.Call {
	changed := *c
	changed.Args = args
	return &changed
}

var (
	duckdbDateFields = map[string]string{
		"year": "year", "quarter": "quarter", "month": "month", "week": "week", "day": "day", "dow": "dayofweek", "isodow": "isodow", "doy": "dayofyear",
	}
	duckdbClockFields = map[string]string{"hour": "hour", "minute": "minute"}
	duckdbTruncations = []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}
)

func (d *duckdb) calendar(c *plan.Call) string {
	if len(c.Args) != 2 || !isMoment(c.Args[1].Spec().Type) || c.Args[1].Spec().Type == types.TimestampTZ && !d.inUTC() {
		return ""
	}
	unit, _ := d.constantText(c.Args[0])
	unit = strings.ToLower(unit)
	moment := func(e plan.Expr) string {
		if e.Spec().Type == types.TimestampTZ {
			return cast(d.expr(e), "TIMESTAMP")
		}
		return d.expr(e)
	}
	field := duckdbDateFields[unit]
	if field == "" && c.Args[1].Spec().Type != types.Date {
		field = duckdbClockFields[unit]
	}
	switch isField := c.Func.Name == "extract" || c.Func.Name == "date_part"; {
	case c.Func.Name == "date_trunc" && slices.Contains(duckdbTruncations, unit):
		return cast(call("date_trunc", quoteText(unit), moment(c.Args[1])), d.typeOf(c))
	case isField && field == "year": // DuckDB has a year 0, and no infinite one
		return d.let(c.Args, func(a []plan.Expr) string {
			year := call(field, moment(a[1]))
			return when(infix(year, ">", "0"), cast(year, "DOUBLE"), d.callback(withArgs(c, a)))
		})
	case isField && field != "":
		return cast(call(field, moment(c.Args[1])), d.typeOf(c))
	}
	return ""
}
