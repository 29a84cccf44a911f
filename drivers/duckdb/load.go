package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	duck "github.com/duckdb/duckdb-go-bindings"

	"portico/internal/physical"
)

// Exec runs statements that may change a database in memory.
func (w *Warehouse) Exec(ctx context.Context, sql string) error {
	return w.change(ctx, func(c *conn) error { return c.exec(ctx, sql) })
}

// Append adds rows of package value's values to a table in memory: all of them, or none.
// It keeps no row after it has asked for the next.
func (w *Warehouse) Append(ctx context.Context, table physical.Table, rows iter.Seq[[]any]) error {
	return w.change(ctx, func(c *conn) error {
		if err := c.run("BEGIN"); err != nil {
			return err
		}
		if err := c.append(ctx, table, rows); err != nil {
			return fmt.Errorf("append to %s: %w", quoteTable(table), err)
		}
		return c.run("COMMIT")
	})
}

// change discards its connection afterwards, and with it any unfinished transaction or other state.
func (w *Warehouse) change(ctx context.Context, write func(*conn) error) error {
	lease, err := w.acquire(ctx)
	if err != nil {
		return err
	}
	defer lease.Release(false)
	w.writesBegun.Add(1)
	defer w.writesEnded.Add(1)
	return write(lease.Conn)
}

func (c *conn) append(ctx context.Context, table physical.Table, rows iter.Seq[[]any]) error {
	var appender duck.Appender
	defer duck.AppenderDestroy(&appender)
	check := func(state duck.State) error {
		if state == duck.StateError {
			return c.failure(duck.AppenderError(appender))
		}
		return context.Cause(ctx)
	}
	if err := check(duck.AppenderCreateExt(c.handle, table.Database, cmp.Or(table.Schema, "main"), table.Name, &appender)); err != nil {
		return err
	}
	b := newBatch(appender)
	defer duck.DestroyDataChunk(&b.chunk)
	for row := range rows {
		err := b.add(row)
		if err == nil && b.size == b.capacity {
			err = check(b.flush(appender))
		}
		if err != nil {
			return err
		}
	}
	if err := check(b.flush(appender)); err != nil {
		return err
	}
	return check(duck.AppenderFlush(appender))
}

// batch is a chunk that is being filled.
type batch struct {
	chunk          duck.DataChunk
	columns        []*vector
	size, capacity int
}

func newBatch(appender duck.Appender) *batch {
	columnTypes := make([]duck.LogicalType, duck.AppenderColumnCount(appender))
	for i := range columnTypes {
		columnTypes[i] = duck.AppenderColumnType(appender, duck.IdxT(i))
	}
	b := &batch{chunk: duck.CreateDataChunk(columnTypes), capacity: int(duck.VectorSize())}
	for _, t := range columnTypes {
		b.columns = append(b.columns, newVector(t))
	}
	b.load()
	return b
}

func (b *batch) load() {
	for i, v := range b.columns {
		v.load(duck.DataChunkGetVector(b.chunk, duck.IdxT(i)))
	}
}

func (b *batch) add(row []any) error {
	if len(row) != len(b.columns) {
		return fmt.Errorf("a row has %d values for %d columns", len(row), len(b.columns))
	}
	for i, v := range b.columns {
		if err := v.write(b.size, row[i]); err != nil {
			return fmt.Errorf("column %d: %w", i+1, err)
		}
	}
	b.size++
	return nil
}

func (b *batch) flush(appender duck.Appender) duck.State {
	duck.DataChunkSetSize(b.chunk, duck.IdxT(b.size))
	state := duck.AppendDataChunk(appender, b.chunk)
	duck.DataChunkReset(b.chunk)
	b.size = 0
	b.load()
	return state
}
