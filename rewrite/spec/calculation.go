package spec

import (
	"cmp"
	"fmt"
	"slices"
)

// periodNumbers number the periods of each grain, so that a window can tell a missing period from the one before.
var periodNumbers = map[string]string{
	"minute":  "floor(extract(epoch FROM %s) / 60)::bigint",
	"hour":    "floor(extract(epoch FROM %s) / 3600)::bigint",
	"day":     "(%s::date - date '2001-01-01')",
	"week":    "((%s::date - date '2001-01-01') / 7)", // from a Monday, so it divides evenly
	"month":   "(extract(year FROM %s) * 12 + extract(month FROM %[1]s))::integer",
	"quarter": "(extract(year FROM %s) * 4 + extract(quarter FROM %[1]s))::integer",
	"year":    "extract(year FROM %s)::integer",
}

func (w *writer) calculation(c Calculation) string {
	measure := w.measure(c.Measure)
	if c.Name == "" {
		return w.fail("a calculation needs a name")
	}
	if c.Kind == "rank" || c.Kind == "percent_of_total" {
		partition := ""
		if c.Along != "" {
			_, partition = w.along(c)
		}
		if c.Kind == "rank" {
			return fmt.Sprintf("rank() OVER (%s ORDER BY %s DESC NULLS LAST)", partition, measure)
		}
		return fmt.Sprintf("100.0 * %s / nullif(sum(%[1]s) OVER (%s), 0)", measure, partition)
	}

	along, partition := w.along(c)
	position, mode := w.values[along.Field], "ROWS"
	if along.Grain != "" {
		position, mode = fmt.Sprintf(periodNumbers[along.Grain], position), "RANGE"
	}
	over := func(aggregate, frame string) string {
		sql := fmt.Sprintf("%s(%s) OVER (%s ORDER BY %s %s %s)", aggregate, measure, partition, position, mode, frame)
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s END", w.values[along.Field], sql) // NULL is no period
	}
	previous := over("max", fmt.Sprintf("BETWEEN %d PRECEDING AND %[1]d PRECEDING", cmp.Or(c.Periods, 1)))
	switch c.Kind {
	case "running_total":
		return over("sum", "UNBOUNDED PRECEDING")
	case "moving_average":
		if c.Periods == 0 {
			return w.fail("moving average %q needs periods", c.Name)
		}
		return over("avg", fmt.Sprintf("%d PRECEDING", c.Periods-1))
	case "change":
		return measure + " - " + previous
	case "percent_change":
		return fmt.Sprintf("100.0 * (%s - %s) / nullif(abs(%[2]s), 0)", measure, previous)
	}
	return w.fail("unknown kind of calculation %q; expected one of: running_total, rank, percent_of_total, moving_average, change, percent_change", c.Kind)
}

// along gives the dimension that a calculation runs along, and a PARTITION BY clause of the others.
func (w *writer) along(c Calculation) (Dimension, string) {
	i := slices.IndexFunc(w.Dimensions, func(d Dimension) bool { return d.Field == c.Along || c.Along == "" && d.Grain != "" })
	if i < 0 && c.Along == "" {
		i = len(w.Dimensions) - 1
	}
	if i < 0 {
		return Dimension{}, w.fail("calculation %q must run along one of the query's dimensions", c.Name)
	}
	var others []string
	for _, d := range slices.Delete(slices.Clone(w.Dimensions), i, i+1) {
		others = append(others, w.values[d.Field])
	}
	return w.Dimensions[i], clause("PARTITION BY", ", ", others)
}
