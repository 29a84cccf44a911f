package dialect

import (
	"cmp"
	"slices"
	"strings"

	"portico/internal/builtin"
	"portico/internal/quote"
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
	c, name := d.loweredCall(*original), original.Func.Name
	switch {
	case c.Func.Kind == types.OrderedSet || c.Func.Kind == types.Hypothetical:
		return d.orderedSet(&c, original)
	case c.Distinct && sortsByKey(c.Args[0]) && strings.HasSuffix(name, "_agg"):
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
			return d.aggregateCall(&c, name, d.expr(c.Args[0]), quote.Text(separator))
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

// loweredCall makes a call's arguments and clauses safe for DuckDB.
func (d *duckdb) loweredCall(c plan.AggregateCall) plan.AggregateCall {
	c.Args, c.OrderBy = slices.Clone(c.Args), keyedOrder(c.OrderBy)
	isOrderedSet := c.Func.Kind == types.OrderedSet || c.Func.Kind == types.Hypothetical
	for i, arg := range c.Args {
		if c.Distinct && c.Func.Name == "count" {
			c.Args[i] = keyOf(arg)
		}
		if c.Filter != nil && !isOrderedSet && d.mayFail(arg) { // DuckDB computes arguments before it filters
			c.Args[i] = &plan.Form{Typed: plan.Typed{Type: c.Args[i].Spec()}, Kind: plan.Case, Args: []plan.Expr{
				c.Filter, c.Args[i], &plan.Const{Typed: plan.Typed{Type: c.Args[i].Spec()}},
			}}
		}
	}
	if c.Distinct && strings.HasSuffix(c.Func.Name, "_agg") { // PostgreSQL finds duplicates by sorting, and it shows
		c.OrderBy = append(c.OrderBy, plan.SortKey{})[:1]
		c.OrderBy[0].Expr = c.Args[0]
	} else if c.Distinct {
		c.OrderBy = nil
	}
	if c.Func.Name == "nth_value" {
		c.Args[1] = d.checked(c.Args[1], nthValueRule)
	}
	if c.Over != nil {
		c.Over = d.loweredWindow(c.Over)
	}
	return c
}

func (d *duckdb) loweredWindow(w *plan.Window) *plan.Window {
	lowered := &plan.Window{Partition: mapped(w.Partition, keyOf), OrderBy: keyedOrder(w.OrderBy)}
	if w.Frame == nil {
		return lowered
	}
	frame := *w.Frame
	for _, bound := range []*plan.Bound{&frame.Start, &frame.End} {
		if bound.Offset != nil && frame.Mode == "RANGE" && w.OrderBy[0].Expr.Spec().Type == types.TimestampTZ && !d.inUTC() {
			offset, _ := d.folder.Value(bound.Offset)
			if span, known := offset.(value.Interval); !known || span.Months != 0 || span.Days != 0 {
				d.refuse("a RANGE of days or months over timestamptz, in a time zone other than UTC,")
			}
		}
		bound.Offset = d.checked(bound.Offset, frameRule)
	}
	lowered.Frame = &frame
	return lowered
}

// exactMean is avg as PostgreSQL computes it, a sum divided by a count, so that Go can give it PostgreSQL's digits.
// place gives an expression for each of the two calls. It is nil for any other e.
func (d *duckdb) exactMean(e plan.Expr, place func(plan.Expr) plan.Expr) plan.Expr {
	mean, ok := e.(*plan.AggregateCall)
	if !ok || mean.Func.Name != "avg" || mean.Type.Type != types.Numeric || plan.Contains(mean, plan.IsVolatile) {
		return nil
	}
	sum, count := *mean, *mean
	sum.Func = types.FunctionBySignature("sum(numeric)")
	count.Func, count.Typed = types.FunctionBySignature("count(any)"), plan.Of(types.Int8)
	if d.sizes.Of(&sum).Inexact {
		return nil
	}
	divide := types.FunctionBySignature("numeric_div(numeric,numeric)")
	return &plan.Call{
		Typed: mean.Typed, Func: divide, Operator: &types.Operator{Name: "/", Args: divide.Args, Function: divide},
		Args: []plan.Expr{place(&sum), &plan.Cast{Typed: mean.Typed, Arg: place(&count)}},
	}
}

// resolved is what is printed in e's place.
func (d *duckdb) resolved(e plan.Expr) plan.Expr {
	if column, ok := e.(*plan.Column); ok {
		return cmp.Or(d.names[column].expr, e)
	}
	if plan.IsWindow(e) {
		return cmp.Or(d.exactMean(e, func(part plan.Expr) plan.Expr { return part }), e)
	}
	return e
}

func (d *duckdb) orderedSet(lowered, c *plan.AggregateCall) string {
	if c.Func.Kind == types.OrderedSet && len(c.Args) == 1 && c.Type.Type != types.Interval && !c.OrderBy[0].Descending {
		v, _ := d.folder.Value(c.Args[0])
		if fraction, ok := v.(float64); ok && fraction >= 0 && fraction <= 1 && c.Func.Name == "percentile_cont" {
			return d.aggregateCall(c, c.Func.Name, d.expr(c.Args[0]))
		}
	}
	gather := *lowered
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
	name := c.Func.Name + sortKeys(c.OrderBy, func(plan.Expr) string { return "" })
	if gather.Distinct && sortsByKey(values[0]) { // DuckDB cannot drop duplicates by their keys
		aggregate.Distinct, aggregate.Order, name = true, append(aggregate.Order, builtin.Direction{})[:1], name+" DISTINCT"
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
	return d.fromText(d.invokeSQL(name, run, append(d.exprs(direct), list)), c)
}
