package drivertest

import (
	"bytes"
	_ "embed"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/pgtest"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/internal/value"
)

//go:embed testdata/types.txt
var typeCases string

// pair is the row type of the cases.
var pair = types.RecordOf([]types.Field{{Name: "f1", Type: types.Int4.Plain()}, {Name: "f2", Type: types.Text.Plain()}})

func caseType(name string) *types.Type {
	switch name {
	case "record":
		return pair
	case "_record":
		return pair.Array
	}
	return types.Named(name)
}

// Tokyo differs from value.Standard in every setting.
func Tokyo(t testing.TB) *value.Env {
	return &value.Env{Zone: Must(value.LoadZone("Asia/Tokyo"))(t), DateOrder: "DMY", IntervalStyle: "iso_8601", Now: time.Now}
}

func (s Subject) testTypes(t *testing.T) {
	w, judge := s.single(t), pgtest.Connect(t, pgtest.Shared(t).URL("postgres"))
	for _, env := range []*value.Env{value.Standard, Tokyo(t)} {
		Must(judge.Exec(t.Context(), fmt.Sprintf("SET TimeZone = '%s'; SET IntervalStyle = %s; SET extra_float_digits = %d",
			env.Zone, env.IntervalStyle, env.ExtraFloatDigits)).ReadAll())(t)
		for line := range strings.Lines(typeCases) {
			if line[0] == '#' {
				continue
			}
			fields := strings.Split(strings.TrimSpace(line), " | ")
			kind, spellings, formats := caseType(fields[0]), fields[1:], []int16{0, 1}
			want := judge.ExecParams(t.Context(), twice(spellings[0]), nil, nil, nil, formats).Read()
			request := Request(twice(spellings[min(s.Spelling, len(spellings)-1)]), kind, kind)
			request.Formats, request.Env = formats, env
			got, err := firstRow(t, w, request)
			if err != nil || want.Err != nil || !reflect.DeepEqual(got, want.Rows[0]) {
				t.Errorf("%sgot %.80q, %v; PostgreSQL gives %.80q, %v", line, got, err, want.Rows, want.Err)
			}
		}
	}
}

func twice(expression string) string { return "SELECT " + expression + ", " + expression }

// firstRow also checks the message's header.
func firstRow(t *testing.T, q drivers.Querier, request *drivers.Request) ([][]byte, error) {
	rows, err := q.Query(t.Context(), request)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	message, err := rows.Next()
	if err != nil {
		return nil, err
	}
	size := len(message) - 1
	if header := []byte{'D', byte(size >> 24), byte(size >> 16), byte(size >> 8), byte(size), 0, byte(len(request.Columns))}; !bytes.HasPrefix(message, header) {
		return nil, fmt.Errorf("a message of %d bytes starts with %q", len(message), message[:len(header)])
	}
	return drivers.Cells(bytes.Clone(message), nil), nil
}

func (s Subject) testSettings(t *testing.T) {
	w := s.single(t)
	standard := Request("SELECT '2024-01-01 00:00:00+00'::timestamptz, '1 day'::interval, 1::float8 / 3", types.TimestampTZ, types.Interval, types.Float8)
	tokyo, failing := *standard, *lateFailure
	tokyo.Env = Tokyo(t)
	failing.Env = tokyo.Env
	inStandard := func(q drivers.Querier) { Want(t, q, standard, "2024-01-01 00:00:00+00", "1 day", "0.3333333333333333") }
	inTokyo := func(q drivers.Querier) { Want(t, q, &tokyo, "2024-01-01 09:00:00+09", "P1D", "0.333333333333333") }
	fail := func(q drivers.Querier) { _ = WantError(t, q, &failing, pgerrcode.DivisionByZero) }
	steps := []func(drivers.Querier){inStandard, inTokyo, inTokyo, inStandard, fail, inTokyo, fail, inStandard, fail, inStandard, inTokyo}
	for _, step := range steps {
		step(w)
	}
	inStandard(w)
	snapshot := Must(w.Begin(t.Context(), drivers.RepeatableRead))(t)
	for _, step := range steps {
		step(snapshot)
	}
	snapshot.Close()
	inTokyo(w)
	inStandard(w)
}

func (s Subject) testWrongTypes(t *testing.T) {
	w := s.single(t)
	Want(t, w, Request("SELECT 1", types.Int4), "1")
	for _, request := range []*drivers.Request{
		Request("SELECT 1", types.Text),
		Request("SELECT 1", types.Int4, types.Int4),
		Request("SELECT 1, 2", types.Int4),
		Request("SELECT 1.5", types.Int4),
		Request("SELECT 1::float4", types.Float8),
		Request("SELECT '2024-01-01'::timestamp", types.TimestampTZ),
		Request("SELECT ARRAY['a']", types.Int4.Array),
		Request("SELECT 'a'::text", types.Text.Array),
	} {
		_ = WantError(t, w, request, pgerrcode.DatatypeMismatch)
	}
	wantWorking(t, w)
}

func (s Subject) testDescribe(t *testing.T) {
	w, exec := s.Open(t, 1, 0)
	exec(`CREATE SCHEMA "it's"; CREATE TYPE mood AS ENUM ('calm');
		CREATE TABLE "it's"."A ""b""" (id int8, "Price" numeric(10,2), name text, seen timestamptz, tags int4[], mood mood);
		CREATE VIEW plain AS SELECT * FROM "it's"."A ""b"""`)
	want := []physical.Column{
		{Name: "id", Type: types.Int8.Plain()}, {Name: "Price", Type: types.Decimal(10, 2)}, {Name: "name", Type: types.Text.Plain()},
		{Name: "seen", Type: types.TimestampTZ.Plain()}, {Name: "tags", Type: types.Int4.Array.Plain()}, {Name: "mood", Type: types.Spec{Mod: -1}},
	}
	for _, table := range []physical.Table{{Schema: "it's", Name: `A "b"`}, {Name: "plain"}} {
		shape := Must(w.Describe(t.Context(), table))(t)
		if shape.Unversioned || len(shape.Columns) != len(want) {
			t.Fatalf("%v: %#v", table, shape)
		}
		for i, got := range shape.Columns {
			if got.Name != want[i].Name || got.Type != want[i].Type || got.NativeType == "" || got.LooseEquality {
				t.Errorf("%v: got %#v, want %#v", table, got, want[i])
			}
		}
	}
	for _, table := range []physical.Table{{Name: "absent"}, {Schema: "absent", Name: "plain"}, {Database: "absent", Name: "plain"}} {
		if _, err := w.Describe(t.Context(), table); drivers.Code(err) != pgerrcode.UndefinedTable {
			t.Errorf("%v: got %q, %v", table, drivers.Code(err), err)
		}
	}
}
