package drivers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/puddle/v2"

	"portico/internal/sqlerr"
)

// What a pool's size and wait are when they are zero.
const (
	DefaultPoolSize = 16
	DefaultPoolWait = 30 * time.Second
)

// Pool lends connections, and makes them as they are needed.
type Pool[C any] struct {
	conns *puddle.Pool[C]
	size  int
	wait  time.Duration
	// demand counts those who hold a connection or want one. Within size nobody queues, so no timer is set.
	demand atomic.Int64
}

// NewPool makes an empty pool. Connect must end by itself: it outlives a caller that gives up.
func NewPool[C any](size int, wait time.Duration, connect func(context.Context) (C, error), disconnect func(C)) (*Pool[C], error) {
	if size < 0 || size > math.MaxInt32 || wait < 0 {
		return nil, fmt.Errorf("a pool cannot have size %d and wait %s", size, wait)
	}
	size, wait = cmp.Or(size, DefaultPoolSize), cmp.Or(wait, DefaultPoolWait)
	conns, err := puddle.NewPool(&puddle.Config[C]{Constructor: connect, Destructor: disconnect, MaxSize: int32(size)})
	if err != nil {
		return nil, err
	}
	return &Pool[C]{conns: conns, size: size, wait: wait}, nil
}

var errQueuedTooLong = errors.New("queued too long")

// Acquire waits for a connection. Past the pool's limit the error is 53300.
func (p *Pool[C]) Acquire(ctx context.Context) (Lease[C], error) {
	if p.demand.Add(1) > int64(p.size) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.wait, errQueuedTooLong)
		defer cancel()
	}
	resource, err := p.conns.Acquire(ctx)
	if err == nil {
		return Lease[C]{Conn: resource.Value(), pool: p, resource: resource}, nil
	}
	p.demand.Add(-1)
	switch err = cmp.Or(context.Cause(ctx), err); {
	case errors.Is(err, errQueuedTooLong):
		err = sqlerr.New(pgerrcode.TooManyConnections, "all %d connections to the warehouse stayed busy for %s", p.size, p.wait)
	case errors.Is(err, puddle.ErrClosedPool):
		err = &Error{Code: pgerrcode.ConnectionFailure, Err: err}
	}
	return Lease[C]{}, err
}

// Close waits for every lease to end, and disconnects.
func (p *Pool[C]) Close() { p.conns.Close() }

// Lease is the sole use of a connection, until one call of Release.
type Lease[C any] struct {
	Conn     C
	pool     *Pool[C]
	resource *puddle.Resource[C]
}

// Release returns the connection to the pool if it is reusable, and disconnects it if not.
func (l Lease[C]) Release(reusable bool) {
	if reusable {
		l.resource.Release()
	} else {
		l.resource.Destroy()
	}
	l.pool.demand.Add(-1)
}
