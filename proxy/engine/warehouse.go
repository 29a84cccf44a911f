package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/config"
	"portico/drivers"
	"portico/drivers/duckdb"
	"portico/drivers/postgres"
	"portico/internal/physical"
)

// shapeLifetime is how long a table's columns are trusted. A statement that fails reads them again at once.
const shapeLifetime = 10 * time.Second

// warehouse is a connection's driver, and what is known of its tables.
type warehouse struct {
	name     string
	settings config.Connection
	// driver is nil if the settings are wrong, and failure says why.
	driver  drivers.Warehouse
	failure error
	shapes  sync.Map // physical.Table to *knownShape
	// retired is set once a version without it is current, before its driver is closed.
	retired atomic.Bool
}

type knownShape struct {
	// reading lets one statement at a time read the table's columns.
	reading chan struct{}
	// shape keeps its address for as long as the columns stay the same.
	shape  atomic.Pointer[physical.Shape]
	readAt atomic.Pointer[time.Time]
}

func newWarehouse(connection *catalog.Connection) *warehouse {
	w := &warehouse{name: connection.Name, settings: connection.Settings}
	if driver, err := OpenWarehouse(connection.Settings); err == nil {
		w.driver = driver
	} else {
		w.failure = &drivers.Error{Code: pgerrcode.SQLClientUnableToEstablishSQLConnection, Err: err}
	}
	return w
}

// OpenWarehouse gives a pool of the caller's own.
func OpenWarehouse(settings config.Connection) (drivers.Warehouse, error) {
	switch settings.Type {
	case config.Postgres:
		return postgres.Open(postgres.Options{URL: settings.URL, PoolSize: settings.PoolSize})
	case config.DuckDB:
		options := duckdb.Options{Path: settings.Path, Dir: settings.Dir, PoolSize: settings.PoolSize, MemoryLimit: settings.MemoryLimit}
		for _, script := range settings.Init {
			options.Init = append(options.Init, duckdb.Script{Name: script.Name, SQL: script.Text})
		}
		return duckdb.Open(options)
	}
	return nil, fmt.Errorf("no driver for %q", settings.Type)
}

func (w *warehouse) close() {
	if w.driver != nil {
		w.driver.Close()
	}
}

func (w *warehouse) known(table physical.Table) *knownShape {
	known, ok := w.shapes.Load(table)
	if !ok {
		known, _ = w.shapes.LoadOrStore(table, &knownShape{reading: make(chan struct{}, 1)})
	}
	return known.(*knownShape)
}

func (k *knownShape) readSince(moment time.Time) bool {
	readAt := k.readAt.Load()
	return readAt != nil && readAt.After(moment)
}

// shape reads a table's columns, unless they were read after the given moment. A missing table has none.
func (w *warehouse) shape(ctx context.Context, table physical.Table, since time.Time) (*physical.Shape, error) {
	known := w.known(table)
	if known.readSince(since) {
		return known.shape.Load(), nil
	}
	select {
	case known.reading <- struct{}{}:
		defer func() { <-known.reading }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if known.readSince(since) {
		return known.shape.Load(), nil
	}
	started := time.Now()
	shape, err := known.read(ctx, w.driver, table)
	if err == nil {
		known.readAt.Store(&started)
	}
	return shape, err
}

// shapeIn is for a transaction, which has a connection and must not wait for a second one.
// What it reads may be old, so the next statement outside it reads the table again.
func (w *warehouse) shapeIn(ctx context.Context, snapshot drivers.Snapshot, table physical.Table, since time.Time) (*physical.Shape, error) {
	known := w.known(table)
	if known.readSince(since) {
		return known.shape.Load(), nil
	}
	defer known.readAt.Store(nil)
	return known.read(ctx, snapshot, table)
}

func (k *knownShape) read(ctx context.Context, reader drivers.Reader, table physical.Table) (*physical.Shape, error) {
	shape, err := reader.Describe(ctx, table)
	if failure, ok := errors.AsType[*drivers.Error](err); ok && failure.Code == pgerrcode.UndefinedTable {
		shape, err = &physical.Shape{}, nil
	}
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(shape, k.shape.Load()) {
		k.shape.Store(shape)
	}
	return k.shape.Load(), nil
}
