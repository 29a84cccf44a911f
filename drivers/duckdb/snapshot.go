package duckdb

import (
	"context"
	"errors"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/sqlerr"
)

const begin = "BEGIN TRANSACTION READ ONLY"

// snapshot is a transaction. DuckDB has no savepoints, so after a failure it starts another,
// which sees the same rows as long as nothing has been written.
type snapshot struct {
	warehouse *Warehouse
	lease     drivers.Lease[*conn]
	// writes is how many had ended when the snapshot began.
	writes int64
	// last is the latest statement, which may still be open.
	last         *rows
	lost, closed bool
}

// Begin implements drivers.Warehouse, for RepeatableRead.
func (w *Warehouse) Begin(ctx context.Context, level drivers.Isolation) (drivers.Snapshot, error) {
	if level != drivers.RepeatableRead {
		return nil, sqlerr.Unsupported("isolation level %s on DuckDB", level)
	}
	lease, err := w.acquire(ctx)
	if err != nil {
		return nil, err
	}
	s := &snapshot{warehouse: w, lease: lease, writes: w.writesEnded.Load()}
	if err := lease.Conn.run(begin); err != nil {
		lease.Release(false)
		return nil, err
	}
	return s, nil
}

func (s *snapshot) Query(ctx context.Context, request *drivers.Request) (drivers.Rows, error) {
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case s.closed || s.last != nil && s.last.err == nil:
		return nil, drivers.ErrSnapshotUnavailable
	case s.lost:
		return nil, &drivers.Error{Code: pgerrcode.SerializationFailure, Err: errors.New("a failed statement ended the snapshot, and the database has changed")}
	}
	s.last = &rows{ctx: ctx, conn: s.lease.Conn, release: s.resume}
	return s.last.start(request)
}

// resume takes the connection back from a statement.
func (s *snapshot) resume(usable bool) {
	if !usable {
		s.lost = s.lease.Conn.run("ROLLBACK;"+begin) != nil || s.warehouse.writesBegun.Load() != s.writes
	}
}

func (s *snapshot) Close() {
	if s.closed {
		return
	}
	if s.closed = true; s.last != nil {
		s.last.Close()
	}
	s.lease.Release(s.lease.Conn.run("ROLLBACK") == nil)
}
