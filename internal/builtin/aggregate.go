package builtin

import (
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// Aggregate is an aggregate that Go finishes from a list of a group's rows, already filtered and sorted.
type Aggregate struct {
	Func *types.Function
	// Direct are the arguments before WITHIN GROUP, and Values those that each row gives.
	Direct, Values []types.Spec
	Order          []Direction
	Result         types.Spec
	// Distinct asks Go to sort the rows and drop the duplicates. There is then one value in each.
	Distinct bool
}

// Direction is how one sort key is ordered.
type Direction struct {
	Descending, NullsFirst bool
}

// Bind makes a call that takes the direct arguments and then the list, whose elements are rows if there are
// several Values. It returns nil if the aggregate is not implemented.
func (g Aggregate) Bind(env *value.Env) *Call {
	finish, row := g.finisher(env), g.Values[0]
	if finish == nil || slices.ContainsFunc(g.Values, func(s types.Spec) bool { return holdsOpaque(s.Type) }) {
		return nil
	}
	if len(g.Values) > 1 {
		fields := make([]types.Field, len(g.Values))
		for i, spec := range g.Values {
			fields[i].Type = spec
		}
		row = types.RecordOf(fields).Plain()
	}
	list := types.Type{Name: "_" + row.Name, SQLName: row.SQLName + "[]", Category: types.ArrayCategory, Len: -1, Elem: row.Type}
	return &Call{Args: append(slices.Clone(g.Direct), list.Plain()), Result: g.Result, Run: func(a []any) (any, error) {
		direct, rows := args(a[:len(a)-1]), args(a).array(len(a)-1)
		if len(rows) == 0 && g.Func.Kind != types.Hypothetical {
			return nil, nil
		}
		if g.Distinct {
			rows = g.distinct(rows)
		}
		return bounded(finish(direct, rows))
	}}
}

func (g Aggregate) distinct(rows value.Array) value.Array {
	compare := func(a, b any) int { return g.compare([]any{a}, []any{b}) }
	return slices.CompactFunc(slices.SortedStableFunc(slices.Values(rows), compare), func(a, b any) bool { return compare(a, b) == 0 })
}

type finisher func(direct args, rows value.Array) (any, error)

func (g Aggregate) finisher(env *value.Env) finisher {
	run := func(signature string, result types.Spec, given ...types.Spec) func(...any) (any, error) {
		call := Bind(resolve(signature), given, result, env)
		return func(a ...any) (any, error) { return call.Run(a) }
	}
	interval, first := types.Interval.Plain(), g.Values[0]
	switch name := g.Func.Name; {
	case g.Func.Kind == types.Hypothetical:
		return g.rank
	case name == "array_agg":
		return func(_ args, rows value.Array) (any, error) { return rows, nil }
	case name == "mode":
		return withoutNulls(g.mode)
	case name == "percentile_disc":
		return percentiles(func(rows value.Array, fraction float64) (any, error) {
			return rows[max(int(math.Ceil(fraction*float64(len(rows)))), 1)-1], nil
		})
	case name == "percentile_cont":
		return percentiles(interpolated(first.Type == types.Interval, env))
	case (name == "sum" || name == "avg") && first.Type == types.Interval:
		add, divide := run("+(interval,interval)", interval, interval, interval), run("/(interval,float8)", interval, interval, types.Float8.Plain())
		return withoutNulls(func(_ args, rows value.Array) (sum any, err error) {
			sum = rows[0]
			for i := 1; i < len(rows) && err == nil; i++ {
				sum, err = add(sum, rows[i])
			}
			if name == "sum" || err != nil {
				return sum, err
			}
			return divide(sum, float64(len(rows)))
		})
	case name == "string_agg" && first.Type == types.Text:
		return joinWithOwnSeparators[string]
	case name == "string_agg":
		return joinWithOwnSeparators[[]byte]
	case strings.HasPrefix(name, "json") && !holdsOpaque(g.Values[len(g.Values)-1].Type):
		return g.json(run("to_json(anyelement)", types.JSON.Plain(), g.Values[len(g.Values)-1]), env)
	}
	return nil
}

func withoutNulls(finish finisher) finisher {
	return func(direct args, rows value.Array) (any, error) {
		if rows = slices.DeleteFunc(slices.Clone(rows), func(v any) bool { return v == nil }); len(rows) == 0 {
			return nil, nil
		}
		return finish(direct, rows)
	}
}

// mode takes the first of the longest runs.
func (g Aggregate) mode(_ args, rows value.Array) (mode any, _ error) {
	longest, start := 0, 0
	for i, v := range rows {
		if value.Compare(g.Values[0].Type, v, rows[start]) != 0 {
			start = i
		}
		if length := i - start + 1; length > longest {
			longest, mode = length, v
		}
	}
	return mode, nil
}

func percentiles(at func(rows value.Array, fraction float64) (any, error)) finisher {
	return withoutNulls(func(direct args, rows value.Array) (any, error) {
		one := func(v any) (any, error) {
			if fraction := v.(float64); !(fraction >= 0 && fraction <= 1) {
				return nil, sqlerr.New(pgerrcode.NumericValueOutOfRange, "percentile value %g is not between 0 and 1", fraction)
			}
			return at(rows, v.(float64))
		}
		switch fractions := direct[0].(type) {
		case nil:
			return nil, nil
		case value.Array:
			return fractions.Map(one)
		}
		return one(direct[0])
	})
}

func interpolated(intervals bool, env *value.Env) func(value.Array, float64) (any, error) {
	return func(rows value.Array, fraction float64) (any, error) {
		whole, part := math.Modf(fraction * float64(len(rows)-1))
		low := rows[int(whole)]
		if part == 0 {
			return low, nil
		}
		high := rows[int(whole)+1]
		if !intervals {
			return low.(float64) + float64(part*(high.(float64)-low.(float64))), nil
		}
		result, err := high, error(nil)
		for _, step := range []struct {
			operator string
			operand  any
		}{{"-(interval,interval)", low}, {"*(interval,float8)", part}, {"+(interval,interval)", low}} {
			if fn := resolve(step.operator); err == nil {
				result, err = Bind(fn, []types.Spec{fn.Args[0].Plain(), fn.Args[1].Plain()}, fn.Result.Plain(), env).Run([]any{result, step.operand})
			}
		}
		return result, err
	}
}

// rank places the direct arguments among the rows.
func (g Aggregate) rank(direct args, rows value.Array) (any, error) {
	keys := func(row any) []any {
		if len(g.Values) > 1 {
			return row.(value.Record)
		}
		return []any{row}
	}
	var before, peers, distinct int64
	for i, row := range rows {
		switch order := g.compare(keys(row), direct); {
		case order == 0:
			peers++
		case order < 0:
			if before++; i == 0 || g.compare(keys(rows[i-1]), keys(row)) != 0 {
				distinct++
			}
		}
	}
	switch g.Func.Name {
	case "rank":
		return before + 1, nil
	case "dense_rank":
		return distinct + 1, nil
	case "percent_rank":
		return float64(before) / float64(max(len(rows), 1)), nil
	}
	return float64(before+peers+1) / float64(len(rows)+1), nil
}

func (g Aggregate) compare(a, b []any) int {
	for i, direction := range g.Order {
		order := 0
		switch {
		case a[i] == nil && b[i] == nil:
		case a[i] == nil || b[i] == nil:
			if order = 1; (a[i] == nil) == direction.NullsFirst {
				order = -1
			}
		case direction.Descending:
			order = value.Compare(g.Values[i].Type, b[i], a[i])
		default:
			order = value.Compare(g.Values[i].Type, a[i], b[i])
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func joinWithOwnSeparators[T string | []byte](_ args, rows value.Array) (any, error) {
	var joined []byte
	for _, row := range rows {
		if pair := args(row.(value.Record)); pair[0] != nil && joined == nil {
			joined = append([]byte{}, pair[0].(T)...)
		} else if pair[0] != nil {
			joined = append(append(joined, optional(pair, 1, T(""))...), pair[0].(T)...)
		}
	}
	if joined == nil {
		return nil, nil
	}
	return T(joined), nil
}

// json writes json_agg and json_object_agg with PostgreSQL's spacing, and their jsonb twins.
func (g Aggregate) json(toJSON func(...any) (any, error), env *value.Env) finisher {
	opening, separator, closing := "[", ", ", "]"
	if t := g.Values[0]; len(g.Values) == 2 {
		opening, closing = "{ ", " }"
	} else if t.Elem != nil || t.IsRecord() {
		separator = ", \n "
	}
	return func(_ args, rows value.Array) (any, error) {
		members := make([]string, len(rows))
		for i, v := range rows {
			if len(g.Values) == 2 {
				pair := v.(value.Record)
				if v = pair[1]; pair[0] == nil {
					return nil, sqlerr.New(pgerrcode.InvalidParameterValue, "field name must not be null")
				}
				members[i] = string(value.AppendJSONString(nil, value.Text(g.Values[0].Type, pair[0], env))) + " : "
			}
			text, err := any("null"), error(nil)
			if v != nil {
				text, err = toJSON(v)
			}
			if err != nil {
				return nil, err
			}
			members[i] += text.(string)
		}
		return value.Parse(g.Result.Type, opening+strings.Join(members, separator)+closing, env)
	}
}
