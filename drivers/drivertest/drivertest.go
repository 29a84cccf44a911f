// Package drivertest is the suite that every driver passes. Its judge is a real PostgreSQL,
// so a package that runs it calls pgtest.Main.
package drivertest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"portico/drivers"
	"portico/internal/types"
	"portico/internal/value"
)

// Subject is a driver under test.
type Subject struct {
	// Open makes an empty warehouse that closes with the test.
	// Exec changes it from outside any snapshot, and may take one of the pool's connections.
	Open func(t testing.TB, poolSize int, poolWait time.Duration) (w drivers.Warehouse, exec func(sql string))
	// Spelling picks the expression to use from a line of testdata/types.txt, counting from 0.
	Spelling int
}

// Run runs the suite.
func Run(t *testing.T, s Subject) {
	t.Run("Types", s.testTypes)
	t.Run("Settings", s.testSettings)
	t.Run("WrongTypes", s.testWrongTypes)
	t.Run("Describe", s.testDescribe)
	t.Run("Inventory", s.testInventory)
	t.Run("Errors", s.testErrors)
	t.Run("EarlyClose", s.testEarlyClose)
	t.Run("Cancel", s.testCancel)
	t.Run("CancelRaces", s.testCancelRaces)
	t.Run("BackPressure", s.testBackPressure)
	t.Run("PoolWait", s.testPoolWait)
	t.Run("SnapshotHoldsStill", s.testSnapshotHoldsStill)
	t.Run("SnapshotOutlivesFailures", s.testSnapshotOutlivesFailures)
}

// single opens a pool of one, so that each request meets whatever the last one left behind.
func (s Subject) single(t testing.TB) drivers.Warehouse {
	w, _ := s.Open(t, 1, 0)
	return w
}

// Request asks for columns of the given types, as text.
func Request(sql string, columns ...*types.Type) *drivers.Request {
	request := &drivers.Request{SQL: sql, Env: value.Standard}
	for _, t := range columns {
		request.Columns = append(request.Columns, t.Plain())
	}
	return request
}

// Want checks a request's cells, row after row. NULL is empty.
func Want(t testing.TB, q drivers.Querier, request *drivers.Request, cells ...string) {
	t.Helper()
	table, err := drivers.Collect(t.Context(), q, request)
	if got := slices.Concat(table...); err != nil || !slices.Equal(got, cells) {
		t.Errorf("%s: got %q, %v; want %q", request.SQL, got, err, cells)
	}
}

// WantError checks that a request fails with a SQLSTATE, and returns the error.
func WantError(t testing.TB, q drivers.Querier, request *drivers.Request, code string) error {
	t.Helper()
	_, err := drivers.Collect(t.Context(), q, request)
	if drivers.Code(err) != code {
		t.Errorf("%s: got %q, %v; want %s", request.SQL, drivers.Code(err), err, code)
	}
	return err
}

// Must fails the test on an error, as in Must(w.Query(ctx, request))(t).
func Must[T any](result T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// Count reads to the end of the rows.
func Count(rows drivers.Rows) (n int, err error) {
	defer rows.Close()
	for ; ; n++ {
		if _, err := rows.Next(); errors.Is(err, io.EOF) {
			return n, nil
		} else if err != nil {
			return n, err
		}
	}
}

func wantWorking(t testing.TB, q drivers.Querier) {
	t.Helper()
	Want(t, q, Request("SELECT 42", types.Int4), "42")
}

// numbers is a relation whose column i counts from 0, and which neither warehouse has to store.
func numbers(thousands int) string {
	return fmt.Sprintf(`(SELECT (a * %d + b) * 1000 + c AS i FROM generate_series(0::int8, %d) a (a),
		generate_series(0::int8, %d) b (b), generate_series(0::int8, 999) c (c)) numbers`,
		min(thousands, 1000), (thousands-1)/1000, min(thousands, 1000)-1)
}

var (
	// endless gives more rows than any test reads, and silent works as long before its only row.
	endless = Request("SELECT i, repeat('x', 100) || i FROM "+numbers(1e7), types.Int8, types.Text)
	silent  = Request("SELECT max(i % 1000003) FROM "+numbers(1e8), types.Int8)
)
