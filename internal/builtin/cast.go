package builtin

import (
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

type conversion func(v any) (any, error)

// Cast prepares an explicit cast, which also applies the modifier of to. It returns nil if the cast is not implemented.
func Cast(from, to types.Spec, env *value.Env) *Call {
	if holdsOpaque(from.Type) || holdsOpaque(to.Type) {
		return nil
	}
	convert := converter(from.Type, to, env)
	if convert == nil {
		return nil
	}
	return &Call{Args: []types.Spec{from}, Result: to, Strict: true, Run: func(a []any) (any, error) {
		v, err := bounded(convert(a[0]))
		if err != nil {
			return nil, err
		}
		return value.Fit(to, v, true)
	}}
}

// bindCastFunction serves the functions that casts use when they are called by name, as in date(x).
func bindCastFunction(fn *types.Function, args []types.Spec, env *value.Env) *Call {
	if len(args) != 1 || len(fn.Args) != 1 {
		return nil
	}
	if cast, _ := types.FindCast(fn.Args[0], fn.Result); cast.Function != fn {
		return nil
	}
	return Cast(args[0], fn.Result.Plain(), env)
}

func isString(t *types.Type) bool { return t.Category == types.StringCategory }

func converter(from *types.Type, to types.Spec, env *value.Env) conversion {
	cast, listed := types.FindCast(from, to.Type)
	switch {
	case from == to.Type:
		return func(v any) (any, error) { return v, nil }
	case from == types.Bool && to.Type == types.Name:
		return func(v any) (any, error) { return value.Text(from, v, env), nil }
	case isString(to.Type):
		return func(v any) (any, error) { return value.Parse(to.Type, castToText(from, v, env), env) }
	case from == types.Unknown:
		return func(v any) (any, error) { return value.ParseSpec(to, v.(string), env) }
	case isString(from), cast.ViaText:
		return func(v any) (any, error) { return value.Parse(to.Type, v.(string), env) }
	case from.Elem != nil && to.Elem != nil && !value.IsVector(to.Type):
		return arrayConverter(converter(from.Elem, to.Element(), env))
	case !listed:
		return nil
	case from == types.JSONB:
		return func(v any) (any, error) { return castJSONB(v.(string), to.Type) }
	case from.Category == types.DateTimeCategory, from == types.Interval:
		return func(v any) (any, error) { return castTemporal(v, from, to.Type, env) }
	}
	return func(v any) (any, error) { return castNumber(v, from, to.Type) }
}

func arrayConverter(convertElement conversion) conversion {
	if convertElement == nil {
		return nil
	}
	return func(v any) (any, error) { return v.(value.Array).Map(convertElement) }
}

// castToText differs from the output function for two types.
func castToText(from *types.Type, v any, env *value.Env) string {
	switch from {
	case types.Bool:
		return strconv.FormatBool(v.(bool))
	case types.BPChar:
		return strings.TrimRight(v.(string), " ")
	}
	return value.Text(from, v, env)
}

func castNumber(v any, from, to *types.Type) (any, error) {
	switch v := v.(type) {
	case bool:
		return choose[int64](v, 1, 0), nil
	case string:
		return int64(int8(value.ByteOf(v))), nil
	case int64:
		return castInteger(v, from, to)
	case float64:
		return castFloat(v, from, to)
	}
	return castNumeric(v.(*apd.Decimal), to)
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func castInteger(n int64, from, to *types.Type) (any, error) {
	switch {
	case to == types.Bool:
		return n != 0, nil
	case to == types.Char:
		_, err := fitInteger(n, to)
		return value.CharOf(byte(n)), err
	case to == types.Float4:
		return float64(float32(n)), nil
	case to == types.Float8:
		return float64(n), nil
	case to == types.Numeric:
		return apd.New(n, 0), nil
	case to == types.Int4 && !from.IsInteger():
		return int64(int32(n)), nil
	case to.IsInteger():
		return fitInteger(n, to)
	case from == types.Int8 && n>>32 != 0:
		return nil, outOfRange("OID out of range")
	}
	return int64(uint32(n)), nil
}

// wrap keeps the bits of n that t has.
func wrap(n int64, t *types.Type) int64 { return n << (64 - 8*t.Len) >> (64 - 8*t.Len) }

func fitInteger(n int64, t *types.Type) (int64, error) {
	if wrap(n, t) != n {
		return 0, outOfRange("%s out of range", t)
	}
	return n, nil
}

func castFloat(f float64, from, to *types.Type) (any, error) {
	switch to {
	case types.Float8:
		return f, nil
	case types.Float4:
		return checkFloat(float64(float32(f)), math.IsInf(f, 0), f == 0)
	case types.Numeric:
		text := strconv.FormatFloat(f, 'g', choose(from == types.Float4, 6, 15), 64)
		return value.Parse(to, text, value.Standard)
	}
	if f = math.RoundToEven(f); !fitsInt64(f) {
		return nil, value.OutOfRange(to)
	}
	return fitInteger(int64(f), to)
}

func fitsInt64(f float64) bool { return f >= math.MinInt64 && f < -math.MinInt64 }

func castNumeric(d *apd.Decimal, to *types.Type) (any, error) {
	switch {
	case to == types.Numeric:
		return d, nil
	case to.IsFloat():
		return value.Parse(to, d.Text('f'), value.Standard)
	case d.Form != apd.Finite:
		return nil, sqlerr.Unsupported("converting %s to %s", d, to)
	}
	n, err := value.Round(d, 0).Int64()
	if err != nil {
		return nil, value.OutOfRange(to)
	}
	return fitInteger(n, to)
}

func castJSONB(text string, to *types.Type) (any, error) {
	j, err := value.ParseJSON(text)
	switch {
	case err != nil:
		return nil, err
	case j.Kind() != choose(to == types.Bool, "boolean", "number"):
		return nil, invalidParameter("cannot cast jsonb %s to type %s", strings.Replace(j.Kind(), "number", "numeric", 1), to)
	case to == types.Bool:
		return text == "true", nil
	}
	d, err := value.Parse(types.Numeric, text, value.Standard)
	if err != nil {
		return nil, err
	}
	return castNumeric(d.(*apd.Decimal), to)
}

func castTemporal(v any, from, to *types.Type, env *value.Env) (any, error) {
	switch v := v.(type) {
	case value.Interval:
		_, clock := value.Timestamp(v.Micros).Split()
		return clock, nil
	case value.TimeTZ:
		return v.Time, nil
	case value.Time:
		if to == types.Interval {
			return value.Interval{Micros: int64(v)}, nil
		}
		local := startOfToday(env) + value.Timestamp(v)
		return value.TimeTZ{Time: v, Offset: int32((local - value.Instant(local, env.Zone)) / value.Second)}, nil
	case value.Date:
		midnight, err := atTime(v, 0)
		if err != nil {
			return nil, err
		}
		return castTimestamp(midnight, types.Timestamp, to, env)
	}
	return castTimestamp(v.(value.Timestamp), from, to, env)
}

func castTimestamp(t value.Timestamp, from, to *types.Type, env *value.Env) (any, error) {
	if to == types.TimestampTZ {
		return checkTimestamp(value.Instant(t, env.Zone))
	}
	local := value.Local(t, zoneOf(from, env))
	day, clock := local.Split()
	switch {
	case to == types.Timestamp:
		return checkTimestamp(local)
	case to == types.Date && !t.IsFinite():
		return choose(t < 0, -value.InfiniteDate, value.InfiniteDate), nil
	case to == types.Date:
		return day, nil
	case !t.IsFinite():
		return nil, nil
	case to == types.Time:
		return clock, nil
	}
	return value.TimeTZ{Time: clock, Offset: value.Offset(t, env.Zone)}, nil
}
