package dialect

import (
	"slices"
	"strings"

	"portico/internal/builtin"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/fold"
	"portico/rewrite/plan"
)

// duckdbAggregates take the same arguments in DuckDB. Only their result's type may differ.
var duckdbAggregates = strings.Fields(`count sum avg min max bool_and bool_or bit_and bit_or bit_xor array_agg
	stddev stddev_samp stddev_pop variance var_samp var_pop covar_pop covar_samp
	regr_count regr_avgx regr_avgy regr_sxx regr_syy regr_sxy
	row_number rank dense_rank percent_rank cume_dist ntile first_value last_value nth_value`)

// duckdbRatios are NaN in DuckDB where they are NULL in PostgreSQL.
var duckdbRatios = strings.Fields("corr regr_slope regr_intercept regr_r2")

func (d *duckdb) aggregateValue(original *plan.AggregateCall) string {
	c := *original
	name := c.Func.Name
	if c.Distinct && c.OrderBy == nil && strings.HasSuffix(name, "_agg") { // PostgreSQL finds duplicates by sorting, and it shows
		c.OrderBy = []plan.SortKey{{Expr: c.Args[0]}}
	}
	switch {
	case c.Func.Kind == types.OrderedSet || c.Func.Kind == types.Hypothetical:
		return d.orderedSet(original)
	case slices.ContainsFunc(c.Args, func(e plan.Expr) bool { return value.IsOpaque(e.Spec().Type) && name != "count" && name != "array_agg" }):
	case name == "array_agg" && c.Args[0].Spec().Type == c.Type.Type:
		return d.refuse("an array of more than one dimension")
	case (name == "sum" || name == "avg") && c.Type.Type == types.Interval:
	case name == "every":
		return d.aggregateCall(&c, "bool_and", d.exprs(c.Args)...)
	case name == "lag" || name == "lead":
		args := d.exprs(c.Args)
		for i := 0; i < len(args); i += 2 { // the value and its default
			args[i] = d.widened(args[i], c.Args[i], original)
		}
		return d.aggregateCall(&c, name, args...)
	case name == "string_agg":
		if separator, ok := d.constantText(c.Args[1]); ok {
			return d.aggregateCall(&c, name, d.expr(c.Args[0]), quoteText(separator))
		}
	case name == "sum" && d.typeOf(original) == "DOUBLE" && c.Type.Type == types.Numeric:
		return d.represented(d.aggregateCall(&c, "fsum", d.exprs(c.Args)...), original)
	case slices.Contains(duckdbRatios, name):
		return call("nullif", d.aggregateCall(&c, name, d.exprs(c.Args)...), "CAST('NaN' AS DOUBLE)")
	case slices.Contains(duckdbAggregates, name):
		sql := d.aggregateCall(&c, name, d.exprs(c.Args)...)
		if c.Type.Category != types.NumericCategory || name == "count" {
			return sql
		}
		return d.represented(sql, original)
	}
	return d.finishedInGo(&c, original, nil, c.Args)
}

func (d *duckdb) orderedSet(c *plan.AggregateCall) string {
	if c.Func.Kind == types.OrderedSet && len(c.Args) == 1 && c.Type.Type != types.Interval && !c.OrderBy[0].Descending {
		v, _ := d.folder.Value(c.Args[0])
		if fraction, ok := v.(float64); ok && fraction >= 0 && fraction <= 1 && c.Func.Name == "percentile_cont" {
			return d.aggregateCall(c, c.Func.Name, d.expr(c.Args[0]))
		}
	}
	gather := *c
	gather.Func = types.FunctionBySignature("array_agg(anynonarray)")
	var sorted []plan.Expr
	for _, key := range c.OrderBy {
		sorted = append(sorted, key.Expr)
	}
	return d.finishedInGo(&gather, c, c.Args, sorted)
}

// finishedInGo gathers the rows of an aggregate that DuckDB lacks into a list, and hands that to Go.
func (d *duckdb) finishedInGo(gather, c *plan.AggregateCall, direct, values []plan.Expr) string {
	aggregate := builtin.Aggregate{Func: c.Func, Direct: fold.Specs(direct), Values: fold.Specs(values), Result: c.Type}
	for _, key := range c.OrderBy {
		aggregate.Order = append(aggregate.Order, builtin.Direction{Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	run := aggregate.Bind(d.folder.Env)
	if run == nil || gather.Distinct && len(values) > 1 {
		return d.refuse("aggregate %s", c.Func.Signature)
	}
	list := ""
	if len(values) == 1 {
		list = d.aggregateCall(gather, "list", d.expr(values[0]))
	} else {
		list = d.aggregateCall(gather, "list", structOf(d.exprs(values)))
	}
	name := c.Func.Name + sortKeys(c.OrderBy, func(plan.Expr) string { return "" })
	return d.fromText(d.invokeSQL(name, run, append(d.exprs(direct), list)), c)
}
