package value_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/pgtest"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// session is a connection to a real server, and the Env that matches its settings.
type session struct {
	*testing.T
	conn *pgconn.PgConn
	env  *value.Env
}

func connect(t *testing.T, zone, order, style string, floatDigits int) session {
	env := *value.Standard
	env.DateOrder, env.IntervalStyle, env.ExtraFloatDigits = order, style, floatDigits
	var err error
	if env.Zone, err = value.LoadZone(zone); err != nil {
		t.Fatal(err)
	}
	settings := fmt.Sprintf("&timezone=%s&datestyle=ISO,%s&intervalstyle=%s&extra_float_digits=%d", zone, order, style, floatDigits)
	return session{t, pgtest.Connect(t, pgtest.Shared(t).URL("postgres")+settings), &env}
}

func sessions(t *testing.T) []session {
	return []session{
		connect(t, "UTC", "MDY", "postgres", 1),
		connect(t, "America/New_York", "DMY", "iso_8601", 3),
		connect(t, "Asia/Kolkata", "YMD", "postgres", 0),
	}
}

// echo sends a parameter and gets it back in text and in binary, or gets a SQLSTATE.
func (s session) echo(t *types.Type, param []byte, format int16) (text string, binary []byte, code string) {
	result := s.conn.ExecParams(s.Context(), "SELECT $1, $1", [][]byte{param}, []uint32{t.OID}, []int16{format}, []int16{0, 1}).Read()
	if result.Err != nil {
		return "", nil, s.code(result.Err)
	}
	return string(result.Rows[0][0]), result.Rows[0][1], ""
}

func (s session) code(err error) string {
	e, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		s.Fatal(err)
	}
	return e.Code
}

// answer is the text of a script's last value, or its SQLSTATE.
func (s session) answer(script string) string {
	results, err := s.conn.Exec(s.Context(), script).ReadAll()
	if err != nil {
		return s.code(err)
	}
	return string(results[len(results)-1].Rows[0][0])
}

// check reads an input both ways, then compares both output forms and reads the binary one back.
func (s session) check(t *types.Type, input string) {
	text, binary, code := s.echo(t, append([]byte{}, input...), 0)
	v, err := value.Parse(t, input, s.env)
	if sqlerr.Code(err) != code || err == nil && value.Text(t, v, s.env) != text {
		s.Errorf("%s %q under %s: got %q %s, want %q %s", t, input, s.env.DateOrder, value.Text(t, v, s.env), sqlerr.Code(err), text, code)
		return
	}
	if err != nil {
		return
	}
	if got, err := value.AppendBinary(nil, t, v, s.env); err != nil || !bytes.Equal(got, binary) {
		s.Errorf("%s %q: sent %x %v, want %x", t, input, got, err, binary)
	}
	if back, err := value.ParseBinary(t, binary, s.env); err != nil || value.Text(t, back, s.env) != text || value.Compare(t, v, back) != 0 {
		s.Errorf("%s %q: received %v %v", t, input, back, err)
	}
}

func eachInput(t *testing.T, visit func(*types.Type, string)) {
	data, err := os.ReadFile("testdata/inputs.txt")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for line := range strings.SplitSeq(string(data), "\n") {
		inputs, indented := strings.CutPrefix(line, "\t")
		if !indented {
			names = strings.Fields(line)
			continue
		}
		for input := range strings.SplitSeq(inputs, " ¦ ") {
			for _, name := range names {
				visit(types.Named(name), strings.NewReplacer("∅", "", "¶", "\n").Replace(input))
			}
		}
	}
}

func TestInputsAreReadAndWrittenAsPostgreSQLDoes(t *testing.T) {
	for _, s := range sessions(t) {
		eachInput(t, s.check)
		s.check(types.Text, "a\xffb")
		s.check(types.Text, "a\x00b")
	}
}

func TestRandomValuesAgreeWithPostgreSQL(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	spread := func() int64 { return int64(r.Uint64()) >> r.IntN(64) }
	for _, s := range sessions(t) {
		for range 300 {
			instant := value.Timestamp(spread() % (6000 * 365 * value.Day))
			for kind, v := range map[*types.Type]any{
				types.Int8: spread(), types.Numeric: apd.New(spread(), -r.Int32N(30)), types.Date: value.Date(spread() % 2e6),
				types.Float8:       math.Float64frombits(r.Uint64() &^ (1 << 61)),
				types.Float8.Array: value.Array{float64(spread()), float64(spread()) / 1000, nil},
				types.Float4.Array: value.Array{float64(float32(spread())), float64(float32(r.NormFloat64()))},
				types.Timestamp:    instant, types.TimestampTZ: instant,
				types.TimeTZ:   value.TimeTZ{Time: value.Time(r.Int64N(value.Day)), Offset: r.Int32N(100000) - 50000},
				types.Interval: value.Interval{Months: int32(spread()), Days: int32(spread()), Micros: spread()},
			} {
				s.check(kind, value.Text(kind, v, value.Standard))
			}
		}
	}
}

func TestDamagedInputIsAnErrorOrAValue(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	damage := func(data []byte) []byte {
		data = append(bytes.Clone(data), ' ')
		data[r.IntN(len(data))] = "\x00\xff\x7f-+.:/ 09Tt{}\"\\"[r.IntN(17)]
		return data[:len(data)-r.IntN(min(len(data), 4))]
	}
	eachInput(t, func(kind *types.Type, input string) {
		v, _ := value.Parse(kind, input, value.Standard)
		binary, _ := value.AppendBinary(nil, kind, v, value.Standard)
		for range 20 {
			_, textErr := value.Parse(kind, string(damage([]byte(input))), value.Standard)
			_, binaryErr := value.ParseBinary(kind, damage(binary), value.Standard)
			if sqlerr.Code(textErr) == "XX000" || sqlerr.Code(binaryErr) == "XX000" {
				t.Errorf("%s near %q: %v, %v", kind, input, textErr, binaryErr)
			}
		}
	})
	if _, err := value.Parse(types.JSON, strings.Repeat("[", 1e6), value.Standard); sqlerr.Code(err) != "54001" {
		t.Errorf("deep JSON gives %v", err)
	}
}

func TestModifiersApplyAsOnAssignment(t *testing.T) {
	s := connect(t, "UTC", "MDY", "postgres", 1)
	for _, c := range []struct {
		t       *types.Type
		numbers []int32
		inputs  string
	}{
		{types.Numeric, []int32{4, 2}, "1|99.994|99.995|-0.001|NaN|Infinity"}, {types.Numeric, []int32{2, -2}, "149|9950"},
		{types.Numeric, []int32{2, 4}, "0|0.00994|0.01"}, {types.Varchar, []int32{2}, "é|éèa|ab  "}, {types.BPChar, []int32{3}, "é|abcd|abc "},
		{types.Varchar.Array, []int32{1}, "{a,NULL}|{ab}"}, {types.Time, []int32{0}, "23:59:59.5"},
		{types.Timestamp, []int32{1}, "1999-01-01 00:00:00.25|2001-01-01 00:00:00.25|infinity"},
		{types.Interval, []int32{2}, "3|1 year 2 days"}, {types.Interval, []int32{4}, "3|23 mons"}, {types.Interval, []int32{8}, "90|1.5"},
		{types.Interval, []int32{1032}, "1 2|1 02:03"}, {types.Interval, []int32{6144, 1}, "1:02|-1.25"}, {types.Interval, []int32{6}, "1-2|5"},
	} {
		spec, _ := c.t.With(c.numbers...)
		for input := range strings.SplitSeq(c.inputs, "|") {
			v, err := value.ParseSpec(spec, input, s.env)
			if err == nil {
				v, err = value.Fit(spec, v, false)
			}
			want := s.answer(fmt.Sprintf("CREATE TEMP TABLE t (c %s) ON COMMIT DROP; INSERT INTO t VALUES ('%s') RETURNING c", spec, input))
			if got := value.Text(c.t, v, s.env) + sqlerr.Code(err); got != want {
				t.Errorf("%s %q: got %q, want %q", spec, input, got, want)
			}
		}
	}
}

func TestZonesAreNamedAndKeptAsPostgreSQLDoes(t *testing.T) {
	s := connect(t, "UTC", "MDY", "postgres", 1)
	for name := range strings.FieldsSeq(`utc europe/LONDON Etc/GMT+5 UTC+3 gmt+01:00 +02:00 -7 5.5 0 <+02>-02 EST5EDT AAA3BBB
		CET-1CEST,M3.5.0,M10.5.0/3 Mars/Olympus PST ../etc/passwd 200 UTC+200`) {
		want := s.answer("SET TIME ZONE '" + name + "'; SELECT current_setting('TimeZone') || timestamptz '2024-07-01 12:00'")
		env := *value.Standard
		var err error
		env.Zone, err = value.LoadZone(name)
		got := sqlerr.Code(err)
		if err == nil {
			v, _ := value.Parse(types.TimestampTZ, "2024-07-01 12:00", &env)
			got = env.Zone.String() + value.Text(types.TimestampTZ, v, &env)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for _, name := range value.ZoneNames() {
		if zone, err := value.LoadZone(strings.ToUpper(name)); err != nil || zone.String() != name {
			t.Errorf("%s loads as %v, %v", name, zone, err)
		}
	}
}

func TestRecordsAreWrittenAsPostgreSQLDoes(t *testing.T) {
	s := connect(t, "UTC", "MDY", "postgres", 1)
	text := types.Field{Type: types.Text.Plain()}
	kind := types.RecordOf([]types.Field{text, text, text, {Type: types.Int4.Array.Plain()}}).Array
	v := value.Array{value.Record{`a "b" \`, "", nil, value.Array{int64(1), int64(2)}}}
	const row = `ARRAY[ROW('a "b" \'::text, ''::text, NULL::text, ARRAY[1, 2])]`
	binary, err := value.AppendBinary(nil, kind, v, s.env)
	got := value.Text(kind, v, s.env) + value.Text(types.Bytea, binary, s.env)
	if want := s.answer("SELECT concat(" + row + ", array_send(" + row + "))"); err != nil || got != want {
		t.Errorf("got %s %v, want %s", got, err, want)
	}
}

func TestCellsAreWrittenWithoutAllocating(t *testing.T) {
	env, buf := *value.Standard, make([]byte, 0, 1024)
	env.Zone, _ = value.LoadZone("Europe/Paris")
	if count := testing.AllocsPerRun(10, func() {
		out := value.AppendFloat(value.AppendFloat(buf, 3e10, 32, &env), 0.1, 64, &env)
		out = value.AppendTimestampTZ(value.AppendTimestamp(value.AppendDate(out, 19000), 1e15), 1e15, &env)
		out = value.AppendUUID(value.AppendInterval(out, value.Interval{Months: 14, Micros: 5}, &env), value.UUID{})
		value.AppendBinaryDecimal(value.AppendDecimal(out, -12345, 2), -12345, 2)
	}); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func TestFloatsWithFewDecimalsAreShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		short := float64(random.Int64N(2e15)-1e15) / math.Pow10(random.IntN(16))
		short = math.Round(short*1e4) / math.Pow10(4+random.IntN(2))
		for _, f := range []float64{short, math.Nextafter(short, 0)} {
			if size := math.Abs(f); size < 1e-4 || size >= 1e15 {
				continue
			}
			if got, want := string(value.AppendFloat(nil, f, 64, value.Standard)), strconv.FormatFloat(f, 'f', -1, 64); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func TestIntegersAreWrittenAsStrconvWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range int64(100_000) {
		power := int64(math.Pow10(int(i % 19)))
		for _, n := range []int64{i, i * 10_001, power, power - 1, math.MinInt64 + i, int64(random.Uint64()) >> (i % 64)} {
			if got, want := string(value.AppendInt([]byte("x"), n)), "x"+strconv.FormatInt(n, 10); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func TestBinaryDecimalsAreWrittenAsNumericsAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 100_000 {
		unscaled, scale := int64(random.Uint64())>>(20+i%44)*int64(math.Pow10(random.IntN(6))), random.IntN(7)
		want, err := value.AppendBinary(nil, types.Numeric, apd.New(unscaled, int32(-scale)), value.Standard)
		if got := value.AppendBinaryDecimal(nil, unscaled, scale); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%d with scale %d gives %x, want %x, %v", unscaled, scale, got, want, err)
		}
	}
}
