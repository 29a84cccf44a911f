package duckdb

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/drivers/drivertest"
	"portico/internal/builtin"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// calling is a request of one column, in which the key f names run.
func calling(sql string, result *types.Type, run func([]any) (any, error), args ...*types.Type) *drivers.Request {
	request := drivertest.Request(sql, result)
	request.Calls = map[string]*builtin.Call{"f": {Args: drivertest.Request("", args...).Columns, Result: result.Plain(), Run: run}}
	return request
}

func identity(args []any) (any, error) { return args[0], nil }

// samples has a value's text for each of scalars.
var samples = []string{
	"t", "-32768", "2147483647", "-9223372036854775808", "0.1", "1e+100", "longer than twelve bytes", `\x00ff`, "2024-02-29", "01:02:03.5",
	"01:02:03-05:30", "-infinity", "2024-01-01 00:00:00+00", "1 mon -2 days +03:00:00", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
}

func TestEveryTypePassesThroughAppendAndAFunction(t *testing.T) {
	w := open(t, Options{Sealed: true})
	for i, s := range scalars {
		x := drivertest.Must(value.Parse(s.sql, samples[i], value.Standard))(t)
		long := value.Array(slices.Repeat([]any{nil, x}, 3000))
		for depth, values := range [][]any{
			slices.Repeat([]any{x, nil, x}, 1000),
			{value.Array{x, nil}, nil, value.Array{}, long, long},
			{value.Array{value.Array{x}, value.Array{nil}}, nil, value.Array{}, value.Array{long, long}, slices.Repeat(value.Array{value.Array{x}}, 5000)},
		} {
			execute(t, w, "CREATE OR REPLACE TABLE t (c "+s.native+strings.Repeat("[]", depth)+")")
			if err := w.Append(t.Context(), physical.Table{Name: "t"}, slices.Chunk(values, 1)); err != nil {
				t.Fatal(err)
			}
			kind := []*types.Type{s.sql, s.sql.Array}[min(depth, 1)]
			var want []string
			for _, v := range values {
				want = append(want, value.Text(kind, v, value.Standard))
			}
			drivertest.Want(t, w, calling("SELECT portico_"+s.function+strings.Repeat("_list", depth)+"('f', c) FROM t", kind, identity, kind), want...)
		}
	}
}

func TestAppendTakesNumericsAndRowsAndIsAtomic(t *testing.T) {
	w := open(t, Options{})
	execute(t, w, "CREATE TABLE t (small decimal(4,2), wide decimal(38,2), pair struct(a int2, b text))")
	number := func(text string) any { return drivertest.Must(value.Parse(types.Numeric, text, value.Standard))(t) }
	add := func(rows ...[]any) error {
		return w.Append(t.Context(), physical.Table{Name: "t"}, slices.Values(rows))
	}
	good := []any{number("-1.005"), number("-123456789012345678901234567890.5"), value.Record{int64(1), nil}}
	for _, bad := range [][]any{{number("100"), nil, nil}, {number("NaN"), nil, nil}, {"1", nil, nil}, {nil, nil, value.Record{int64(40000), nil}}, {nil}} {
		if err := add(append(slices.Repeat([][]any{good}, 3000), bad)...); err == nil {
			t.Errorf("%v was appended", bad)
		}
	}
	if err := add(good, []any{number("0"), nil, nil}); err != nil {
		t.Fatal(err)
	}
	drivertest.Want(t, w, drivertest.Request("SELECT small, wide, pair::text FROM t", types.Numeric, types.Numeric, types.Text),
		"-1.01", "-123456789012345678901234567890.50", "{'a': 1, 'b': NULL}", "0.00", "", "")
	if err := w.Append(t.Context(), physical.Table{Name: "absent"}, slices.Values([][]any{})); err == nil {
		t.Error("a missing table was appended to")
	}
}

func TestNumericArgumentsAndResults(t *testing.T) {
	w := open(t, Options{})
	for sql, want := range map[string]string{
		"portico_varchar('f', 1.50)": "1.50", "portico_varchar('f', 2 / 3)": "0.666666666666667", "portico_varchar('f', '1.0')": "1.0",
		"portico_double('f', 0.25)": "0.25", "portico_varchar('f', NULL)": "",
	} {
		drivertest.Want(t, w, calling("SELECT "+sql, types.Numeric, identity, types.Numeric), want)
	}
}

func TestStrictCallsAndSets(t *testing.T) {
	w := open(t, Options{})
	pair := func(args []any) (any, error) { return value.Array{args[0], args[0]}, nil }
	request := calling("SELECT portico_integer_list('f', i) FROM (VALUES (1), (NULL)) t (i)", types.Int4.Array, pair, types.Int4)
	drivertest.Want(t, w, request, "{1,1}", "{NULL,NULL}")
	request.Calls["f"].Strict = true
	drivertest.Want(t, w, request, "{1,1}", "")
	request.Calls["f"].ReturnsSet = true
	drivertest.Want(t, w, request, "{1,1}", "{}")
	for _, sql := range []string{"SELECT portico_integer_list('f', [[1]])", "SELECT portico_integer_list_list('f', [1])"} {
		_ = drivertest.WantError(t, w, calling(sql, types.Int4.Array, identity, types.Int4.Array), pgerrcode.FeatureNotSupported)
	}
}

func TestAFunctionsErrorComesOutAsItself(t *testing.T) {
	w := open(t, Options{PoolSize: 1})
	swallowed, failure := sqlerr.New("22000", "swallowed"), sqlerr.New("22023", "too large").WithHint("Try less.")
	run := func(args []any) (any, error) {
		switch n := args[0].(int64); {
		case n < 0:
			return nil, swallowed
		case n > 500_000:
			return nil, failure
		}
		return args[0], nil
	}
	for _, sql := range []string{
		"SELECT portico_bigint('f', 500001)",
		"SELECT CASE WHEN i < 0 THEN portico_bigint('f', -1) ELSE portico_bigint('f', i) END FROM range(499000, 600000) t (i)",
		"SELECT i FROM range(portico_bigint('f', 500001)) t (i)",
		"SELECT 1 LIMIT portico_bigint('f', 500001)",
	} {
		if err := drivertest.WantError(t, w, calling(sql, types.Int8, run, types.Int8), "22023"); !errors.Is(err, failure) || errors.Unwrap(err) != nil {
			t.Errorf("%s: got %#v", sql, err)
		}
	}
	_ = drivertest.WantError(t, w, calling("SELECT portico_bigint('f', 'text')", types.Int8, run, types.Text), pgerrcode.InternalError) // run panics
	_ = drivertest.WantError(t, w, calling("SELECT portico_varchar('f', 1)", types.Text, run, types.Int8), pgerrcode.DatatypeMismatch)
}

func TestConcurrentRequestsKeepTheirOwnCalls(t *testing.T) {
	w := open(t, Options{})
	execute(t, w, "CREATE TABLE t AS FROM range(130000) t (i)")
	var clients sync.WaitGroup
	for client := range int64(4) {
		clients.Go(func() {
			own := func([]any) (any, error) { return client, nil }
			for range 3 {
				drivertest.Want(t, w, calling(`WITH c AS NOT MATERIALIZED (SELECT sum(portico_bigint('f', i)) AS n FROM t)
					SELECT a.n + b.n + portico_bigint('f', 0) FROM c a, c b`, types.Int8, own, types.Int8), fmt.Sprint(260001*client))
			}
		})
	}
	clients.Wait()
}

func TestRound15AgreesWithDecimalRounding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	check := func(x float64) {
		want, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
		if got := round15(x); err == nil && got != want && !math.IsNaN(x) {
			t.Fatalf("round15(%v) = %v, want %v", x, got, want)
		}
	}
	for range 100_000 {
		power := math.Pow10(random.IntN(30) - 12)
		half := (float64(random.Int64N(9e14)+1e14) + 0.5) / 1e14 * power
		for _, x := range []float64{random.NormFloat64() * power, half, -math.Nextafter(half, 0), power * (1 + float64(random.IntN(99)-49)*1e-16), math.Float64frombits(random.Uint64())} {
			check(x)
		}
	}
	drivertest.Want(t, open(t, Options{}), drivertest.Request("SELECT portico_round15(x) FROM (VALUES (0.1::double + 0.2), (NULL), ('inf')) t (x)", types.Float8), "0.3", "", "Infinity")
}
