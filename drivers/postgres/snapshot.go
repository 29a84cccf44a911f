package postgres

import (
	"cmp"
	"context"
	"errors"

	"portico/drivers"
	"portico/internal/sqlerr"
)

// snapshot is a transaction with a savepoint at its start, to which it returns after any failure.
type snapshot struct {
	lease drivers.Lease[*conn]
	// last is the latest statement, which may still be open.
	last   *rows
	closed bool
}

func (w *warehouse) Begin(ctx context.Context, level drivers.Isolation) (drivers.Snapshot, error) {
	if level != drivers.RepeatableRead && level != drivers.Serializable {
		return nil, sqlerr.Unsupported("a snapshot at isolation level %s", level)
	}
	for {
		lease, err := w.pool.Acquire(ctx)
		if err != nil {
			return nil, err
		}
		proven := lease.Conn.proven
		// The server takes the snapshot at the first SELECT.
		err = lease.Conn.command(ctx, "BEGIN ISOLATION LEVEL "+string(level)+" READ ONLY; SELECT; SAVEPOINT intact")
		if err == nil && !lease.Conn.broken {
			return &snapshot{lease: lease}, nil
		}
		lease.Release(false)
		if ctx.Err() != nil || !proven || !isLost(err) {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
	}
}

func (s *snapshot) Query(ctx context.Context, request *drivers.Request) (drivers.Rows, error) {
	for {
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case s.closed || s.last != nil && s.last.err == nil:
			return nil, drivers.ErrSnapshotUnavailable
		case s.lease.Conn.broken:
			return nil, s.lease.Conn.fail(errors.New("the snapshot ended with it"))
		}
		s.last = &rows{ctx: ctx, conn: s.lease.Conn, snapshot: s}
		err := s.last.start(request)
		if err == nil {
			return s.last, nil
		}
		if !s.last.retriable {
			return nil, err
		}
	}
}

// resume takes the connection back from a statement.
func (s *snapshot) resume(succeeded bool) {
	if !succeeded {
		s.rollBack("ROLLBACK TO intact")
	}
}

func (s *snapshot) rollBack(sql string) {
	c := s.lease.Conn
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if c.settings = (settings{}); !c.broken && c.command(ctx, sql) != nil {
		c.broken = true
	}
}

func (s *snapshot) Close() {
	if s.closed {
		return
	}
	if s.closed = true; s.last != nil {
		s.last.Close()
	}
	s.rollBack("ROLLBACK")
	s.lease.Release(!s.lease.Conn.broken)
}
