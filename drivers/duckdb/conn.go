package duckdb

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	duck "github.com/duckdb/duckdb-go-bindings"

	"portico/drivers"
)

// DuckDB forgets an interrupt when it starts a statement, so until then the interrupt is repeated.
const interruptInterval = 2 * time.Millisecond

// smallBuffer keeps a stream's chunks in the CPU's cache until they are encoded. It cannot be set globally.
const smallBuffer = "SET streaming_buffer_size = '256KB';"

// conn is one connection. Only its holder uses it, except for interrupts and the callbacks of functions.
type conn struct {
	db     *database
	handle duck.Connection
	id     duck.IdxT
	self   reference
	// calls belong to the running statement.
	calls atomic.Pointer[calls]
}

func (db *database) connect() (*conn, error) {
	c := &conn{db: db}
	if duck.Connect(db.handle, &c.handle) == duck.StateError {
		return nil, errors.New("DuckDB refused a connection")
	}
	db.holders.Add(1)
	c.self = newReference(c)
	var client duck.ClientContext
	duck.ConnectionGetClientContext(c.handle, &client)
	c.id = connectionID(client)
	db.conns.Store(c.id, c)
	if err := c.run(smallBuffer + db.greeting); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// connectionID consumes the client context.
func connectionID(client duck.ClientContext) duck.IdxT {
	defer duck.DestroyClientContext(&client)
	return duck.ClientContextGetConnectionId(client)
}

func (c *conn) close() {
	duck.Disconnect(&c.handle)
	c.db.conns.Delete(c.id)
	c.self.free()
	c.db.release()
}

// Query runs a statement on a connection that the caller keeps.
func (c *conn) Query(ctx context.Context, request *drivers.Request) (drivers.Rows, error) {
	return (&rows{ctx: ctx, conn: c, release: func(bool) {}}).start(request)
}

// run executes statements and drops their results.
func (c *conn) run(sql string) error {
	var result duck.Result
	defer duck.DestroyResult(&result)
	if duck.Query(c.handle, sql, &result) == duck.StateError {
		return c.failure(duck.ResultError(&result))
	}
	return nil
}

// exec is run for statements that may take long.
func (c *conn) exec(ctx context.Context, sql string) error {
	defer c.watch(ctx).stop()
	if err := c.run(sql); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// watcher interrupts a connection when a context ends.
type watcher struct {
	// started says that the statement is under way, so one interrupt is enough.
	started atomic.Bool
	fired   atomic.Bool
	cancel  func() bool
	running sync.WaitGroup
}

func (c *conn) watch(ctx context.Context) *watcher {
	w := &watcher{}
	w.running.Add(1)
	w.cancel = context.AfterFunc(ctx, func() {
		defer w.running.Done()
		w.fired.Store(true)
		for !w.started.Load() {
			duck.Interrupt(c.handle)
			time.Sleep(interruptInterval)
		}
		duck.Interrupt(c.handle)
	})
	return w
}

// stop returns once no interrupt can follow. It is called once.
func (w *watcher) stop() {
	if w.started.Store(true); !w.cancel() {
		w.running.Wait()
	}
}
