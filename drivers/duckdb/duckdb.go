// Package duckdb is the driver for DuckDB, which runs in this process. It uses DuckDB's C API,
// so that rows are encoded straight from vectors and a result is never held whole.
//
// DuckDB holds each SQL type as follows. Integers of any width are read, and so is a NULL of any type.
//
//	boolean                          BOOLEAN
//	smallint, integer, bigint        SMALLINT, INTEGER, BIGINT
//	oid, xid, reg*                   BIGINT
//	real, double precision           FLOAT, DOUBLE
//	numeric                          DECIMAL, an integer, VARCHAR, or a DOUBLE that counts for 15 digits
//	bytea                            BLOB
//	dates, times, interval, uuid     the type of the same name
//	arrays, int2vector, oidvector    LIST
//	rows                             STRUCT, by position
//	text, json and every other type  VARCHAR
package duckdb

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
)

// Options say what the database holds. A zero PoolSize or PoolWait is the default of package drivers.
type Options struct {
	// Path is a database file, which is only ever read. Without one the database starts empty, in memory.
	Path string
	// Init runs each time the database opens. What it creates lives in memory, beside the file's tables.
	Init []Script
	// Dir is where a relative Path, and the files that Init reads, are found.
	Dir      string
	PoolSize int
	PoolWait time.Duration
	// MemoryLimit is in DuckDB's notation, such as 2GB.
	MemoryLimit string
	// Sealed cuts the database off from files and the network once Init has run.
	Sealed bool
	// SkippedOptimizers names passes that would cost these statements more time than they save.
	SkippedOptimizers []string
}

// Script is SQL statements, with a name for errors.
type Script struct {
	Name, SQL string
}

// Warehouse is one database and a pool of connections to it.
type Warehouse struct {
	options Options
	pool    *drivers.Pool[*conn]
	// writesBegun and writesEnded count calls of Exec and Append, which alone change the database.
	writesBegun, writesEnded atomic.Int64

	mu sync.Mutex
	// current is nil until the database has opened.
	current *database
}

var _ drivers.Warehouse = (*Warehouse)(nil)

// Open checks the options. The database opens when it is first needed, and again after a failure
// to open or a fatal error. It then lacks whatever Exec and Append had added.
func Open(options Options) (*Warehouse, error) {
	w := &Warehouse{options: options}
	var err error
	if w.pool, err = drivers.NewPool(options.PoolSize, options.PoolWait, w.connect, (*conn).close); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *Warehouse) connect(ctx context.Context) (c *conn, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current != nil && w.current.invalid.Load() {
		w.current.release()
		w.current = nil
	}
	if w.current == nil {
		w.current, err = openDatabase(ctx, w.options)
	}
	if err == nil {
		c, err = w.current.connect()
	}
	if err != nil {
		return nil, &drivers.Error{Code: pgerrcode.SQLClientUnableToEstablishSQLConnection, Err: err}
	}
	return c, nil
}

// acquire passes over the connections to a database that a fatal error has invalidated.
func (w *Warehouse) acquire(ctx context.Context) (drivers.Lease[*conn], error) {
	for {
		lease, err := w.pool.Acquire(ctx)
		if err != nil || !lease.Conn.db.invalid.Load() {
			return lease, err
		}
		lease.Release(false)
	}
}

// Query implements drivers.Querier. A request has no Args: its values are in its SQL.
func (w *Warehouse) Query(ctx context.Context, request *drivers.Request) (drivers.Rows, error) {
	lease, err := w.acquire(ctx)
	if err != nil {
		return nil, err
	}
	return (&rows{ctx: ctx, conn: lease.Conn, release: lease.Release}).start(request)
}

// Close implements drivers.Warehouse.
func (w *Warehouse) Close() {
	w.pool.Close()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current != nil {
		w.current.release()
		w.current = nil
	}
}
