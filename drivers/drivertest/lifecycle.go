package drivertest

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/types"
)

// lateFailure fails soon, but only once it is running.
var lateFailure = Request("SELECT 1 % (i - 500) FROM "+numbers(1), types.Int8)

var errImpatient = errors.New("the client gave up")

// promptly is far less than endless and silent take, and far more than stopping them should.
const promptly = 2500 * time.Millisecond

func within(t *testing.T, what string, step func()) {
	t.Helper()
	start := time.Now()
	if step(); time.Since(start) > promptly {
		t.Errorf("%s took %s", what, time.Since(start))
	}
}

func (s Subject) testErrors(t *testing.T) {
	w := s.single(t)
	for sql, code := range map[string]string{
		"SELECT i FROM absent":                                  pgerrcode.UndefinedTable,
		"SELECT absent FROM " + numbers(1):                      pgerrcode.UndefinedColumn,
		"SELECT i + 9223372036854775000 FROM " + numbers(1):     pgerrcode.NumericValueOutOfRange,
		"SELECT ('x' || i)::int8 FROM " + numbers(1):            pgerrcode.InvalidTextRepresentation,
		"SELECT (SELECT i FROM " + numbers(1) + ") AS only_one": pgerrcode.CardinalityViolation,
		"CREATE TABLE made (i int8)":                            pgerrcode.ReadOnlySQLTransaction,
	} {
		_ = WantError(t, w, Request(sql, types.Int8), code)
		wantWorking(t, w)
	}
	Want(t, w, Request("SELECT 1 WHERE false", types.Int4))

	rows := Must(w.Query(t.Context(), Request("SELECT 1 % (i - 2999999), repeat('x', 20) FROM "+numbers(3000), types.Int8, types.Text)))(t)
	if n, err := Count(rows); n == 0 || drivers.Code(err) != pgerrcode.DivisionByZero {
		t.Errorf("got %d rows and %v; want some rows and a division by zero", n, err)
	}
	if _, err := rows.Next(); drivers.Code(err) != pgerrcode.DivisionByZero {
		t.Errorf("after the failure, Next gives %v", err)
	}
	wantWorking(t, w)
}

func closeEarly(t *testing.T, q drivers.Querier) {
	for _, request := range []*drivers.Request{endless, Request("SELECT i FROM "+numbers(1), types.Int8)} {
		rows := Must(q.Query(t.Context(), request))(t)
		Must(rows.Next())(t)
		within(t, "Close", rows.Close)
		wantWorking(t, q)
		rows.Close()
		if _, err := rows.Next(); !errors.Is(err, drivers.ErrRowsClosed) {
			t.Errorf("after Close, Next gives %v", err)
		}
	}
}

func (s Subject) testEarlyClose(t *testing.T) { closeEarly(t, s.single(t)) }

// runFor gives a request a time limit, and returns how it ended.
func runFor(t *testing.T, q drivers.Querier, request *drivers.Request, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(t.Context(), limit, errImpatient)
	defer cancel()
	rows, err := q.Query(ctx, request)
	if err == nil {
		_, err = Count(rows)
	}
	return err
}

func cancelEach(t *testing.T, q drivers.Querier) {
	for _, request := range []*drivers.Request{silent, endless} {
		for _, limit := range []time.Duration{0, 200 * time.Microsecond, 50 * time.Millisecond} {
			within(t, "a cancel", func() {
				if err := runFor(t, q, request, limit); !errors.Is(err, errImpatient) {
					t.Errorf("after %s: got %v, want the context's cause", limit, err)
				}
			})
			wantWorking(t, q)
		}
	}
}

func (s Subject) testCancel(t *testing.T) {
	w := s.single(t)
	wantWorking(t, w)
	cancelEach(t, w)
}

func (s Subject) testCancelRaces(t *testing.T) {
	w := s.single(t)
	brief := Request("SELECT count(*) FROM "+numbers(5)+" WHERE i % 2 = 0", types.Int8)
	start := time.Now()
	for range 10 {
		Want(t, w, brief, "2500")
	}
	usual := time.Since(start) / 10
	var clients sync.WaitGroup
	for seed := range uint64(2) {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 100 {
				if err := runFor(t, w, brief, time.Duration(random.Int64N(int64(3*usual)))); err != nil && !errors.Is(err, errImpatient) {
					t.Errorf("a cancelled request gave %v", err)
				}
				Want(t, w, brief, "2500")
			}
		})
	}
	clients.Wait()
}

func (s Subject) testBackPressure(t *testing.T) {
	w, _ := s.Open(t, 2, 0)
	stalled := Must(w.Query(t.Context(), endless))(t)
	defer stalled.Close()
	read := func(n int) {
		for range n {
			if _, err := stalled.Next(); err != nil {
				t.Fatal(err)
			}
		}
	}
	read(100_000)
	var before, after runtime.MemStats
	resident := residentBytes(t)
	Want(t, w, Request("SELECT max(i) FROM "+numbers(1000), types.Int8), "999999")
	runtime.ReadMemStats(&before)
	read(1_500_000) // 190 MB
	runtime.ReadMemStats(&after)
	if grown := residentBytes(t) - resident; grown > 64<<20 {
		t.Errorf("the process grew by %d MB", grown>>20)
	}
	if allocations := after.Mallocs - before.Mallocs; allocations > 15_000 {
		t.Errorf("the rows took %d allocations", allocations)
	}
}

func (s Subject) testPoolWait(t *testing.T) {
	w, _ := s.Open(t, 1, 100*time.Millisecond)
	held := Must(w.Query(t.Context(), endless))(t)
	_ = WantError(t, w, Request("SELECT 1", types.Int4), pgerrcode.TooManyConnections)
	if _, err := w.Begin(t.Context(), drivers.RepeatableRead); drivers.Code(err) != pgerrcode.TooManyConnections {
		t.Errorf("Begin gives %v", err)
	}
	if err := runFor(t, w, silent, time.Millisecond); !errors.Is(err, errImpatient) {
		t.Errorf("a cancel in the queue gives %v", err)
	}
	held.Close()
	wantWorking(t, w)
}

const oneRow = "CREATE SCHEMA shop; CREATE TABLE shop.t (i int4); INSERT INTO shop.t VALUES (1)"

var total = Request("SELECT count(*) FROM shop.t", types.Int8)

func (s Subject) testSnapshotHoldsStill(t *testing.T) {
	w, exec := s.Open(t, 2, 0)
	exec(oneRow)
	snapshot := Must(w.Begin(t.Context(), drivers.RepeatableRead))(t)
	defer snapshot.Close()
	exec("INSERT INTO shop.t VALUES (2)")
	Want(t, snapshot, total, "1")
	Want(t, w, total, "2")
	// A warehouse without savepoints may have to give the snapshot up here, but must not move it.
	_ = WantError(t, snapshot, lateFailure, pgerrcode.DivisionByZero)
	if got, err := drivers.Collect(t.Context(), snapshot, total); drivers.Code(err) != pgerrcode.SerializationFailure && (err != nil || got[0][0] != "1") {
		t.Errorf("after a failure the snapshot gives %v, %v", got, err)
	}
}

func (s Subject) testSnapshotOutlivesFailures(t *testing.T) {
	w, exec := s.Open(t, 1, 0)
	exec(oneRow)
	snapshot := Must(w.Begin(t.Context(), drivers.RepeatableRead))(t)
	_ = WantError(t, snapshot, Request("SELECT i FROM absent", types.Int8), pgerrcode.UndefinedTable)
	_ = WantError(t, snapshot, lateFailure, pgerrcode.DivisionByZero)
	closeEarly(t, snapshot)
	cancelEach(t, snapshot)
	Want(t, snapshot, total, "1")

	Must(snapshot.Query(t.Context(), endless))(t)
	if _, err := snapshot.Query(t.Context(), total); !errors.Is(err, drivers.ErrSnapshotUnavailable) {
		t.Errorf("a second statement at once gives %v", err)
	}
	within(t, "closing a busy snapshot", snapshot.Close)
	snapshot.Close()
	exec("INSERT INTO shop.t VALUES (2)")
	Want(t, w, total, "2")
}
