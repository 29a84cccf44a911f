package builtin

import (
	"fmt"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
	"portico/internal/value"
)

var integerFunctions = library{
	"+(int2|int4|int8,int2|int4|int8)": viaNumeric(checked(addNumerics)),
	"-(int2|int4|int8,int2|int4|int8)": viaNumeric(checked(subtractNumerics)),
	"*(int2|int4|int8,int2|int4|int8)": viaNumeric(checked(multiplyNumerics)),
	"/(int2|int4|int8,int2|int4|int8)": divideIntegers,

	"&(int2,int2) &(int4,int4) &(int8,int8)": binary(func(a, b int64) int64 { return a & b }),
	"|(int2,int2) |(int4,int4) |(int8,int8)": binary(func(a, b int64) int64 { return a | b }),
	"#(int2,int2) #(int4,int4) #(int8,int8)": binary(func(a, b int64) int64 { return a ^ b }),
	"~(int2|int4|int8)":                      unary(func(n int64) int64 { return ^n }),
	"<<(int2|int4|int8,int4)":                func(s *site, a args) (any, error) { return wrap(a.integer(0)<<shiftCount(s, a), s.typeOf(0)), nil },
	">>(int2|int4|int8,int4)":                func(s *site, a args) (any, error) { return a.integer(0) >> shiftCount(s, a), nil },
	"-(int2|int4|int8)":                      viaNumeric(unary(negate)),
	"@(int2|int4|int8) abs(int2|int4|int8)":  viaNumeric(unary(absNumeric)),
	"gcd(int4,int4) gcd(int8,int8)":          viaNumeric(binary(gcdNumerics)),
	"lcm(int4,int4) lcm(int8,int8)":          viaNumeric(checked(lcmNumerics)),

	"mod(int2,int2) mod(int4,int4) mod(int8,int8) %(int2,int2) %(int4,int4) %(int8,int8)": viaNumeric(checked(remainder)),

	"to_hex(int4|int8)": func(s *site, a args) (any, error) {
		return strconv.FormatUint(uint64(a.integer(0))&(math.MaxUint64>>(64-8*s.typeOf(0).Len)), 16), nil
	},
	"pg_size_pretty(int8)":    unary(func(n int64) string { return prettySize(apd.New(n, 0)) }),
	"pg_size_pretty(numeric)": unary(prettySize),
	"num_nulls(any)":          func(_ *site, a args) (any, error) { return countNulls(a), nil },
	"num_nonnulls(any)":       func(_ *site, a args) (any, error) { return int64(len(a)) - countNulls(a), nil },
}

// shiftCount wraps around, as the processor's does.
func shiftCount(s *site, a args) int64 {
	return a.integer(1) & choose[int64](s.typeOf(0) == types.Int8, 63, 31)
}

// viaNumeric computes on integers where nothing overflows, and checks the result.
func viaNumeric(f function) function {
	return func(s *site, a args) (any, error) {
		numerics := make(args, len(a))
		for i := range a {
			numerics[i] = apd.New(a.integer(i), 0)
		}
		d, err := f(s, numerics)
		if err != nil {
			return nil, err
		}
		return castNumeric(d.(*apd.Decimal), s.result.Type)
	}
}

func divideIntegers(s *site, a args) (any, error) {
	switch a.integer(1) {
	case 0:
		return nil, divisionByZero()
	case -1: // the one quotient that can overflow
		return castNumeric(negate(apd.New(a.integer(0), 0)), s.result.Type)
	}
	return a.integer(0) / a.integer(1), nil
}

func countNulls(a args) (count int64) {
	for _, v := range a {
		if v == nil {
			count++
		}
	}
	return count
}

// prettySize uses the smallest unit in which the rounded size is below 10240.
func prettySize(size *apd.Decimal) string {
	shown, name := size, "bytes"
	for i, larger := range []string{"kB", "MB", "GB", "TB", "PB"} {
		if math.Abs(approximate(shown)) < 10240 {
			break
		}
		tenths, _ := quotient(size, apd.New(1024<<(10*i), 0), 1)
		shown, name = value.Round(tenths, 0), larger
	}
	return fmt.Sprintf("%s %s", shown.Text('f'), name)
}
