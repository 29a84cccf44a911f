package spec

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"portico/internal/quote"
	"portico/internal/types"
	"portico/rewrite/bind"
)

// writer writes a query's SQL, and keeps the first error.
type writer struct {
	*Query
	source *source
	err    error
	// values has the SQL, in the outermost query, of each dimension and measure.
	values map[string]string
}

func (w *writer) fail(format string, args ...any) string {
	if w.err == nil {
		w.err = invalid(format, args...)
	}
	return "NULL"
}

func clause(keyword, separator string, parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return " " + keyword + " " + strings.Join(parts, separator)
}

func (w *writer) isMeasure(name string) bool { return w.source.fields[name].Field.Measure != nil }

func (w *writer) column(name string) string { return quote.Name(w.source.fields[name].Name) }

func (w *writer) statement() (string, error) {
	w.values = map[string]string{}
	for _, d := range w.Dimensions {
		w.values[d.Field] = w.dimension(d)
	}
	for _, name := range w.names() {
		if w.isMeasure(name) {
			w.values[name] = "MEASURE(" + w.column(name) + ")"
		}
	}
	from, keyword := w.grouped(w.source.relations[0]), "HAVING"
	if len(w.source.relations) > 1 {
		from, keyword = w.merged(), "WHERE"
	}
	var names, outputs []string
	add := func(name, sql string) {
		if slices.Contains(names, name) {
			w.fail("the result has two columns named %q", name)
		}
		names, outputs = append(names, name), append(outputs, sql+" AS "+quote.Name(name))
	}
	for _, d := range w.Dimensions {
		add(d.Field, w.values[d.Field])
	}
	for _, name := range w.Measures {
		add(name, w.measure(name))
	}
	for _, c := range w.Calculations {
		add(c.Name, w.calculation(c))
	}
	sql := "SELECT " + strings.Join(outputs, ", ") + from + clause(keyword, " AND ", w.conditions(true)) + clause("ORDER BY", ", ", w.order(names))
	if w.Limit != nil {
		sql += fmt.Sprint(" LIMIT ", *w.Limit)
	}
	return sql, w.err
}

func (w *writer) dimension(d Dimension) string {
	t, column := w.source.fields[d.Field].Type.Type, w.column(d.Field)
	switch {
	case w.isMeasure(d.Field):
		return w.fail("%q is a measure, not a dimension", d.Field)
	case d.Grain == "":
		return column
	case periodNumbers[d.Grain] == "":
		return w.fail("unknown grain %q; expected one of: %s", d.Grain, strings.Join(slices.Sorted(maps.Keys(periodNumbers)), ", "))
	case t == types.Date:
		return fmt.Sprintf("date_trunc('%s', %s::timestamp)::date", d.Grain, column)
	case t != types.Timestamp && t != types.TimestampTZ:
		return w.fail("%q is of type %s, so it has no time grain", d.Field, t)
	}
	return fmt.Sprintf("date_trunc('%s', %s)", d.Grain, column)
}

func (w *writer) measure(name string) string {
	if !w.isMeasure(name) {
		return w.fail("%q is a dimension, not a measure", name)
	}
	return w.values[name]
}

// positions are those of the dimensions, which lead every select list.
func (w *writer) positions() []string {
	positions := make([]string, len(w.Dimensions))
	for i := range positions {
		positions[i] = strconv.Itoa(i + 1)
	}
	return positions
}

func (w *writer) grouped(relation *bind.ModelRelation) string {
	return " FROM public." + quote.Name(relation.Name) + clause("WHERE", " AND ", w.conditions(false)) + clause("GROUP BY", ", ", w.positions())
}

// merged groups each relation apart, and matches their groups. It changes values to read the result.
// In a group that a measure's relation lacks, the measure has its value over no rows.
func (w *writer) merged() string {
	var keys, stacked, picked []string
	for _, d := range w.Dimensions {
		keys, picked = append(keys, w.values[d.Field]+" AS "+w.column(d.Field)), append(picked, w.column(d.Field))
		w.values[d.Field] = w.column(d.Field)
	}
	for i, relation := range w.source.relations {
		outputs := append(slices.Clone(keys), fmt.Sprint(i, " AS part"))
		for _, name := range slices.DeleteFunc(w.names(), func(name string) bool { return !w.isMeasure(name) }) {
			column := w.column(name)
			if !has(relation, w.source.fields[name].Name) {
				outputs = append(outputs, fmt.Sprintf("NULL::%s AS %s", w.source.fields[name].Type, column))
				continue
			}
			outputs, w.values[name] = append(outputs, fmt.Sprintf("MEASURE(%s) AS %[1]s", column)), column
			picked = append(picked, fmt.Sprintf("CASE WHEN bool_or(part = %d) THEN (array_agg(%s) FILTER (WHERE part = %[1]d))[1] "+
				"ELSE (SELECT MEASURE(%[2]s) FROM public.%s WHERE false) END AS %[2]s", i, column, relation.Name))
		}
		stacked = append(stacked, "SELECT "+strings.Join(outputs, ", ")+w.grouped(relation))
	}
	return fmt.Sprintf(" FROM (SELECT %s FROM (%s) parts%s) merged", strings.Join(picked, ", "), strings.Join(stacked, " UNION ALL "), clause("GROUP BY", ", ", w.positions()))
}

// operators have the field as argument 1 and the values after it. A negative count takes a list of any length.
var operators = map[string]struct {
	values int
	sql    string
}{
	"=": {1, "%s = %s"}, "!=": {1, "%s IS DISTINCT FROM %s"}, "<": {1, "%s < %s"}, "<=": {1, "%s <= %s"}, ">": {1, "%s > %s"}, ">=": {1, "%s >= %s"},
	"between": {2, "%s BETWEEN %s AND %s"}, "in": {-1, "%s = ANY (%s)"}, "not_in": {-1, "(%s = ANY (%s)) IS NOT TRUE"},
	"contains": {1, "strpos(%s, %s) > 0"}, "starts_with": {1, "starts_with(%s, %s)"},
	"is_null": {0, "%s IS NULL"}, "is_not_null": {0, "%s IS NOT NULL"},
}

func (w *writer) conditions(onMeasures bool) []string {
	var conditions []string
	for _, f := range w.Filters {
		if w.isMeasure(f.Field) != onMeasures {
			continue
		}
		operator, known := operators[f.Operator]
		args := []any{w.column(f.Field)}
		if onMeasures {
			args[0] = w.values[f.Field]
		}
		var values []string
		for _, v := range f.Values {
			values, args = append(values, quote.Text(v)), append(args, quote.Text(v))
		}
		switch {
		case !known:
			w.fail("unknown operator %q; expected one of: %s", f.Operator, strings.Join(slices.Sorted(maps.Keys(operators)), " "))
		case operator.values < 0:
			args = []any{args[0], fmt.Sprintf("ARRAY[%s]::%s[]", strings.Join(values, ", "), w.source.fields[f.Field].Type.Plain())}
		case operator.values != len(values):
			w.fail("operator %q takes %d values, and the filter on %q has %d", f.Operator, operator.values, f.Field, len(values))
		}
		conditions = append(conditions, fmt.Sprintf(operator.sql, args...))
	}
	return conditions
}

func (w *writer) order(columns []string) []string {
	var terms []string
	for _, o := range w.Order {
		term := strconv.Itoa(slices.Index(columns, o.Column) + 1)
		if term == "0" {
			w.fail("cannot order by %q, which is not a column of the result", o.Column)
		}
		if o.Descending {
			term += " DESC NULLS LAST"
		}
		terms = append(terms, term)
	}
	return terms
}
