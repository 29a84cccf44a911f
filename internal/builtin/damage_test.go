package builtin

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// damage swaps a sample for a neighbour of it, or for an extreme of its type.
func damage(t *types.Type, v any, r *rand.Rand) any {
	switch v := v.(type) {
	case string:
		const marks = `\"%-+*.,:$(){}[]^ 019SDVMYé`
		text, i := []rune(v+" "), r.IntN(len([]rune(v))+1)
		text[i] = []rune(marks)[r.IntN(len(marks)-1)]
		return choose(t == types.Text, string(text[:len(text)-r.IntN(min(len(text), 4))]), v)
	case int64:
		return wrap(int64(1)<<(8*t.Len-1)-r.Int64N(2), t)
	case *apd.Decimal:
		return value.Round(apd.New(r.Int64N(19)-9, r.Int32N(400)-200), r.IntN(250))
	case value.Interval:
		return value.Interval{Months: int32(r.Uint32()) >> r.IntN(32), Days: int32(r.Uint32()) >> r.IntN(32), Micros: math.MinInt64 >> r.IntN(64)}
	case value.Timestamp:
		return []value.Timestamp{-value.JulianEpoch * value.Day, 106751982*value.Day - 1, value.InfiniteTimestamp}[r.IntN(3)]
	}
	return v
}

// A panic inside a warehouse's callback would end the process, so no argument may cause one.
func TestOddArgumentsGiveAValueOrASQLError(t *testing.T) {
	pools, calls, r := readPools(t), readCalls(t), rand.New(rand.NewPCG(5, 6))
	for _, signature := range registered(t) {
		name, _, _ := strings.Cut(signature, "(")
		c := signatureTest{name, resolve(signature)}
		if strings.HasPrefix(signature, "generate_series(timestamp") {
			continue // extreme bounds give millions of rows
		}
		t.Run(signature, func(t *testing.T) {
			for _, chosen := range c.cases(calls[name], pools) {
				specs := specsOf(chosen)
				call := Bind(c.fn, specs, c.fn.Result.Plain(), value.Standard)
				for _, a := range combinations(chosen, r) {
					if len(a) == 0 || call.Strict && countNulls(a) > 0 {
						continue
					}
					i := r.IntN(len(a))
					a[i] = damage(specs[i].Type, a[i], r)
					before := describe(specs, a)
					if _, err := call.Run(a); sqlerr.Code(err) == "XX000" || describe(specs, a) != before {
						t.Errorf("%s: %v, leaving %s", before, err, describe(specs, a))
					}
				}
			}
		})
	}
}
