package dialect

import (
	"slices"
	"strconv"
	"strings"

	"portico/internal/builtin"
	"portico/internal/quote"
	"portico/internal/types"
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

	"+(date,int4)": "($1 + $2)", "+(int4,date)": "($1 + $2)", "-(date,int4)": "($1 - $2)",
	"+(date,interval)": "($1 + $2)", "-(date,interval)": "($1 - $2)",
	"+(timestamp,interval)": "($1 + $2)", "-(timestamp,interval)": "($1 - $2)",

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
	case c.Func.Name == "array_append" && !digits.IsNumeric(c.Type.Type):
		return call("list_append", d.exprs(c.Args)...)
	}
	for _, translate := range []func(*plan.Call) string{d.arithmetic, d.rounding, d.text, d.calendar} {
		if sql := translate(c); sql != "" {
			return sql
		}
	}
	return d.callback(c)
}

// unless calls Go for the rows on which DuckDB's own SQL would be wrong.
func (d *duckdb) unless(c *plan.Call, translate func(args []plan.Expr) (exception, usual string)) string {
	return d.let(c.Args, func(args []plan.Expr) string {
		inGo := *c
		inGo.Args = args
		exception, usual := translate(args)
		return when(exception, d.callback(&inGo), usual)
	})
}

// arithmetic is empty for a call that it does not translate, as are the functions below.
func (d *duckdb) arithmetic(c *plan.Call) string {
	t := c.Type.Type
	if c.Operator == nil || !slices.Contains([]string{"+", "-", "*", "/", "%"}, c.Operator.Name) ||
		slices.ContainsFunc(c.Args, func(e plan.Expr) bool { return e.Spec().Category != types.NumericCategory }) {
		return ""
	}
	symbol := c.Operator.Name
	switch {
	case len(c.Args) == 1:
		return "(" + symbol + " " + d.expr(c.Args[0]) + ")"
	case t.IsInteger() && symbol == "%":
		if divisor, known := d.integer(c.Args, 1); known && divisor != -1 {
			return infix(d.expr(c.Args[0]), symbol, d.expr(c.Args[1]))
		}
		return d.unless(c, func(a []plan.Expr) (exception, usual string) { // DuckDB can overflow
			return infix(d.expr(a[1]), "=", "-1"), infix(d.expr(a[0]), symbol, d.expr(a[1]))
		})
	case t.IsInteger():
		return infix(d.expr(c.Args[0]), strings.Replace(symbol, "/", "//", 1), d.expr(c.Args[1]))
	case t.IsFloat():
		return d.unless(c, func(a []plan.Expr) (exception, usual string) { // DuckDB reports no overflow or underflow
			left, right := d.expr(a[0]), d.expr(a[1])
			usual = infix(left, symbol, right)
			if exception = "isinf" + usual; symbol == "*" || symbol == "/" {
				exception += " OR " + usual + " = 0 AND " + left + " <> 0 AND " + right + " <> 0"
			}
			return exception, usual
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
	if places, ok := d.integer(c.Args, 1); !ok || places < 0 {
		return ""
	}
	wide := d.sizes.Of(c.Args[0]) // rounding up may add a digit
	wide.Whole++
	return d.represented(call(c.Func.Name, append([]string{cast(d.expr(c.Args[0]), duckdbType(types.Numeric, wide))}, d.exprs(c.Args[1:])...)...), c)
}

// integer is the value of an argument that is a constant. An absent one is 0.
func (d *duckdb) integer(args []plan.Expr, i int) (int64, bool) {
	if i >= len(args) {
		return 0, true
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
		return d.unless(c, func(a []plan.Expr) (exception, usual string) {
			text := d.expr(a[0])
			return infix(call("strlen", text), "<>", call("length", text)), call("upper", text)
		})
	case "substr(text,int4)", "substring(text,int4)", "substr(text,int4,int4)", "substring(text,int4,int4)":
		from, fromKnown := d.integer(c.Args, 1)
		if count, countKnown := d.integer(c.Args, 2); fromKnown && countKnown && from >= 1 && count >= 0 {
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
		return infix(d.expr(c.Args[0]), likeKeywords[symbol], quote.Text(pattern))
	case symbol == "~" || symbol == "!~":
		if translated, err := builtin.TranslateRegexp(pattern, ""); err == nil {
			return infix(call("regexp_matches", d.expr(c.Args[0]), quote.Text(translated)), "=", strconv.FormatBool(symbol == "~"))
		}
	}
	return ""
}
