package duckdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	duck "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"portico/drivers"
)

// rows streams a result chunk by chunk, and encodes each row when it is asked for.
type rows struct {
	ctx  context.Context
	conn *conn
	// release gives the connection back, and says whether it can run another statement.
	release func(usable bool)
	watcher *watcher

	statement duck.PreparedStatement
	// result is passed to C, so it cannot share an allocation with Go pointers.
	result  *duck.Result
	chunk   duck.DataChunk
	columns []column
	// row is the next of the chunk's size rows.
	row, size int
	message   []byte
	// err is set when the statement is over and the connection is no longer ours.
	err error
}

type column struct {
	*vector
	encode encoder
}

// start runs the statement as far as its first chunk.
func (r *rows) start(request *drivers.Request) (drivers.Rows, error) {
	r.watcher = r.conn.watch(r.ctx)
	r.conn.calls.Store(&calls{ctx: r.ctx, byKey: request.Calls})
	if err := r.execute(request); err != nil {
		return nil, r.finish(err)
	}
	r.watcher.started.Store(true)
	for i, spec := range request.Columns {
		v := newVector(duck.ColumnLogicalType(r.result, duck.IdxT(i)))
		r.columns = append(r.columns, column{v, newEncoder(v, spec.Type, drivers.IsBinary(request.Formats, i), request.Env)})
	}
	if err := r.fetch(); err != nil {
		if err = r.finish(err); !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return r, nil
}

func (r *rows) execute(request *drivers.Request) error {
	if duck.Prepare(r.conn.handle, request.SQL, &r.statement) == duck.StateError {
		return r.conn.failure(duck.PrepareError(r.statement))
	}
	if kind := duck.PreparedStatementType(r.statement); kind != duck.StatementTypeSelect && kind != duck.StatementTypeExplain {
		return &drivers.Error{Code: pgerrcode.ReadOnlySQLTransaction, Err: errors.New("the statement is not a query")}
	}
	r.result = new(duck.Result)
	if duck.ExecutePreparedStreaming(r.statement, r.result) == duck.StateError {
		return r.conn.failure(duck.ResultError(r.result))
	}
	// A result has at least one column, so a statement that promises none selects one to be ignored.
	if n := int(duck.ColumnCount(r.result)); n != max(len(request.Columns), 1) {
		return &drivers.Error{Code: pgerrcode.DatatypeMismatch, Err: fmt.Errorf("the result has %d columns, not %d", n, len(request.Columns))}
	}
	return nil
}

// fetch moves to the next chunk that has rows, or returns io.EOF or a failure.
func (r *rows) fetch() error {
	for r.row, r.size = 0, 0; r.size == 0; r.size = int(duck.DataChunkGetSize(r.chunk)) {
		duck.DestroyDataChunk(&r.chunk)
		if r.chunk = duck.FetchChunk(*r.result); r.chunk.Ptr == nil {
			if message := duck.ResultError(r.result); message != "" {
				return r.conn.failure(message)
			}
			return cmp.Or(context.Cause(r.ctx), io.EOF)
		}
	}
	for i, c := range r.columns {
		c.load(duck.DataChunkGetVector(r.chunk, duck.IdxT(i)))
	}
	return nil
}

func (r *rows) Next() ([]byte, error) {
	if r.err != nil {
		return nil, r.err
	}
	if r.watcher.fired.Load() {
		return nil, r.finish(context.Cause(r.ctx))
	}
	if r.row == r.size {
		if err := r.fetch(); err != nil {
			return nil, r.finish(err)
		}
	}
	buf := drivers.StartRow(r.message[:0], len(r.columns))
	for _, c := range r.columns {
		if c.isNull(r.row) {
			buf = drivers.AppendNull(buf)
			continue
		}
		cell := len(buf)
		var err error
		if buf, err = c.encode(drivers.StartCell(buf), r.row); err != nil {
			return nil, r.finish(err)
		}
		drivers.FinishCell(buf[cell:])
	}
	drivers.FinishRow(buf)
	r.row++
	r.message = buf
	return buf, nil
}

func (r *rows) Close() {
	if r.err == nil {
		_ = r.finish(drivers.ErrRowsClosed)
	}
}

// finish ends the statement for the given reason, gives the connection back, and returns what Next reports from now on.
func (r *rows) finish(reason error) error {
	r.watcher.stop()
	succeeded := errors.Is(reason, io.EOF)
	if !succeeded {
		reason = cmp.Or(context.Cause(r.ctx), reason)
		duck.Interrupt(r.conn.handle)
	}
	duck.DestroyDataChunk(&r.chunk)
	duck.DestroyResult(r.result)
	duck.DestroyPrepare(&r.statement)
	// Another statement waits for the threads of this one, and shows whether a transaction survived it.
	usable := succeeded || r.conn.run("SELECT 1") == nil
	r.conn.calls.Store(nil)
	r.err = reason
	r.release(usable)
	return reason
}
