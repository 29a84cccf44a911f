// Package drivers is the contract between Portico and a warehouse. Each warehouse has a package
// below it, and package drivertest holds the suite that they all pass.
package drivers

import (
	"context"
	"errors"

	"portico/internal/builtin"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// Querier runs statements that only read.
type Querier interface {
	// Query starts a statement. The context governs it until the rows are closed:
	// when it ends, the warehouse's work stops and the error is the context's cause.
	Query(ctx context.Context, request *Request) (Rows, error)
}

// Reader also knows what tables hold.
type Reader interface {
	Querier
	// Describe reads a table's columns. A table that does not exist is 42P01.
	Describe(ctx context.Context, table physical.Table) (*physical.Shape, error)
}

// Warehouse is a pool of connections that keep no client's state. It is safe for concurrent use.
// Opening one contacts nothing, so an unreachable warehouse fails only the calls that need it.
type Warehouse interface {
	Reader
	// Begin pins a connection, or fails with 0A000 if the warehouse cannot give the level.
	Begin(ctx context.Context, level Isolation) (Snapshot, error)
	// Inventory lists the tables of the given schemas, or of all but the system's, in a few statements however many there are.
	Inventory(ctx context.Context, schemas []string) (*physical.Inventory, error)
	// Close waits for open rows and snapshots to be closed.
	Close()
}

// Snapshot reads one state of the warehouse. It runs one statement at a time,
// and outlives a statement that fails, is cancelled or is closed early.
type Snapshot interface {
	Reader
	Close()
}

// Isolation is a level at which a whole transaction reads one snapshot.
type Isolation string

// The levels, as PostgreSQL spells them.
const (
	RepeatableRead Isolation = "repeatable read"
	Serializable   Isolation = "serializable"
)

// Request is one statement in the warehouse's dialect. Drivers do not change it.
type Request struct {
	SQL string
	// Args are the values of $1, $2 and so on, and ArgTypes their types.
	Args     []any
	ArgTypes []*types.Type
	// Calls are the Go functions that SQL names, for a warehouse that runs in this process.
	Calls map[string]*builtin.Call
	// Columns are the types that the client was promised.
	Columns []types.Spec
	// Formats has a code for each column, 0 for text and 1 for binary. Nil means all text.
	Formats []int16
	// Env governs the text of values, and the time zone in which the statement runs.
	Env *value.Env
}

// Rows streams a result. The warehouse runs ahead of the reader only by a bounded amount.
type Rows interface {
	// Next returns one whole DataRow message, valid until the next call.
	// It returns io.EOF only after the last row of a statement that succeeded.
	Next() ([]byte, error)
	// Close stops the statement if it is still running, and frees its connection. It may be called twice.
	Close()
}

// The errors of a caller that breaks the contract.
var (
	ErrRowsClosed          = errors.New("the rows are closed")
	ErrSnapshotUnavailable = errors.New("the snapshot is closed, or is still running a statement")
)

// Error is a failure that the warehouse reported, or a failure to reach it. Its text may hold
// physical names and hidden values, so it goes to the log and the client gets only the code.
type Error struct {
	// Code is the SQLSTATE that PostgreSQL would give.
	Code string
	Err  error
}

// Code is the SQLSTATE of a warehouse's error, or of one of Portico's own.
func Code(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return sqlerr.Code(err)
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }
