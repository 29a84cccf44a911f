package postgres

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"portico/drivers"
)

const (
	// Reading this much of an unwanted result, or waiting this long for it, costs less than a cancel.
	drainBytes = 256 << 10
	drainTime  = 5 * time.Millisecond
	// The server ignores a cancel that arrives between two messages of a request, so it is repeated.
	cancelInterval = 100 * time.Millisecond
)

// rows is one request, from its sending to the server's ReadyForQuery.
type rows struct {
	ctx  context.Context
	conn *conn
	// The connection goes back to the snapshot if there is one, and otherwise ends its lease.
	snapshot *snapshot
	lease    drivers.Lease[*conn]

	exchange
	sent time.Time
	// first is the row that start read ahead.
	first []byte
	// err is set when the request is over and the connection is no longer ours.
	err error
	// bound says that the server has begun to run the statement, and ready that it has finished the request.
	bound, ready bool
	// retriable says that the request failed before it ran, for a reason that is now gone.
	retriable bool

	// interrupt runs on a goroutine of its own when ctx ends. unwatch waits for it.
	stopWatching func() bool
	interrupting sync.WaitGroup
	interrupted  atomic.Bool
	cancelFailed bool
}

// start sends the request and reads as far as its first row.
func (r *rows) start(request *drivers.Request) error {
	r.interrupting.Add(1)
	r.stopWatching = context.AfterFunc(r.ctx, r.interrupt)
	if err := checkArguments(request); err != nil {
		r.ready = true
		return r.finish(err)
	}
	proven := r.conn.proven
	var err error
	r.sent = time.Now()
	if r.exchange, err = r.conn.send(request); err == nil {
		r.first, err = r.read(request)
	}
	if err == nil {
		return nil
	}
	diedIdle := proven && isLost(err) && r.snapshot == nil
	r.retriable = !r.bound && (diedIdle || r.reused && isStalePlan(err)) && r.ctx.Err() == nil
	if err = r.finish(err); errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func isLost(err error) bool {
	e, ok := errors.AsType[*drivers.Error](err)
	return ok && e.Code == pgerrcode.ConnectionFailure
}

// isStalePlan recognises "cached plan must not change result type", in any language.
func isStalePlan(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && e.Code == pgerrcode.FeatureNotSupported && e.Routine == "RevalidateCachedQuery"
}

func (r *rows) Next() ([]byte, error) {
	if r.err != nil {
		return nil, r.err
	}
	if r.interrupted.Load() {
		return nil, r.finish(context.Cause(r.ctx))
	}
	if first := r.first; first != nil {
		r.first = nil
		return first, nil
	}
	row, err := r.read(nil)
	if err != nil {
		return nil, r.finish(err)
	}
	return row, nil
}

// read returns the next row, io.EOF or a failure. The request is needed only before the first row.
func (r *rows) read(request *drivers.Request) ([]byte, error) {
	for {
		message, err := r.conn.receive()
		if err != nil {
			if r.interrupted.Load() && errors.Is(err, os.ErrDeadlineExceeded) {
				return nil, err
			}
			return nil, r.conn.fail(err)
		}
		switch kind := message[0]; {
		case kind == 'D' && !r.preamble:
			return message, nil
		case kind == '2':
			r.bound = !r.preamble
		case kind == 'C':
			r.preamble = false
		case kind == 'T' && request != nil:
			if err := r.statement.describe(message, request.Columns); err != nil {
				return nil, err
			}
		case kind == 'E':
			return nil, r.conn.serverError(message)
		case kind == 'Z':
			r.ready = true
			return nil, io.EOF
		}
	}
}

func (r *rows) Close() {
	if r.err == nil {
		_ = r.finish(drivers.ErrRowsClosed)
	}
}

func (r *rows) interrupt() {
	defer r.interrupting.Done()
	r.interrupted.Store(true)
	r.cancelFailed = !r.conn.cancel()
	_ = r.conn.socket.SetDeadline(time.Now()) // wakes the reader
}

// unwatch ensures that no cancel is on its way to the server, and that none will be.
func (r *rows) unwatch() {
	if r.stopWatching() {
		return
	}
	r.interrupting.Wait()
	r.conn.broken = r.conn.socket.SetDeadline(time.Time{}) != nil || r.cancelFailed || r.conn.broken
}

// finish ends the request for the given reason, gives the connection back, and returns what Next reports from now on.
func (r *rows) finish(reason error) error {
	c := r.conn
	r.unwatch()
	succeeded := errors.Is(reason, io.EOF)
	if !succeeded {
		reason = cmp.Or(context.Cause(r.ctx), reason)
		r.abandon()
		c.settings = settings{} // a rollback may have undone them
	}
	if !succeeded || len(r.key.sql) > maxStatementSize || time.Since(r.sent) > slowStatement {
		c.statements.Remove(r.key)
	}
	c.rest()
	if r.err = reason; r.snapshot != nil {
		r.snapshot.resume(succeeded)
	} else {
		r.lease.Release(!c.broken)
	}
	return reason
}

// abandon brings the connection to ReadyForQuery, or marks it broken.
func (r *rows) abandon() {
	c := r.conn
	r.drain(drainTime, drainBytes)
	for limit := time.Now().Add(grace); !r.ready && !c.broken; {
		c.broken = time.Now().After(limit) || !c.cancel()
		r.drain(cancelInterval, maxMessage)
	}
	c.broken = c.socket.SetReadDeadline(time.Time{}) != nil || c.broken
}

// drain skips messages until the request is over or either budget is spent.
func (r *rows) drain(wait time.Duration, size int) {
	c := r.conn
	c.broken = c.socket.SetReadDeadline(time.Now().Add(wait)) != nil || c.broken
	for size > 0 && !r.ready && !c.broken {
		message, err := c.receive()
		if err != nil {
			c.broken = !errors.Is(err, os.ErrDeadlineExceeded)
			return
		}
		size -= len(message)
		r.ready = message[0] == 'Z'
	}
}
