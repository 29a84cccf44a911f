// Package oracle judges Portico's answer to a statement by real PostgreSQL's.
package oracle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// Protocol is a way to send a statement.
type Protocol string

// The protocols. A statement with arguments always takes the extended one.
const (
	Simple   Protocol = "simple"
	Extended Protocol = "extended"
	// Binary is the extended protocol, with results in the binary format.
	Binary Protocol = "binary"
)

// Answer is what a client sees of one statement.
type Answer struct {
	Columns []Column
	// Rows hold nil for NULL.
	Rows [][][]byte
	// Params are the types that the server inferred, in the extended protocol.
	Params []uint32
	// Err is the server's error. The rest is then empty.
	Err *pgconn.PgError
}

// Column describes one column of a result.
type Column struct {
	Name   string
	OID    uint32
	Mod    int32
	Format int16
}

// Ask runs a statement, with arguments in text. Its error is that of the connection, never the server's.
func Ask(ctx context.Context, conn *pgconn.PgConn, protocol Protocol, sql string, args ...[]byte) (Answer, error) {
	var answer Answer
	var err error
	if protocol == Simple && len(args) == 0 {
		results := conn.Exec(ctx, sql)
		for results.NextResult() {
			_ = answer.read(results.ResultReader()) // Close repeats the error
		}
		err = results.Close()
	} else {
		err = answer.prepareAndRun(ctx, conn, protocol, sql, args)
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return Answer{Err: failure}, nil
	}
	return answer, err
}

func (a *Answer) prepareAndRun(ctx context.Context, conn *pgconn.PgConn, protocol Protocol, sql string, args [][]byte) error {
	prepared, err := conn.Prepare(ctx, "", sql, nil)
	if err != nil {
		return err
	}
	var formats []int16
	if a.Params = prepared.ParamOIDs; protocol == Binary {
		formats = []int16{1}
	}
	return a.read(conn.ExecPrepared(ctx, "", args, nil, formats))
}

func (a *Answer) read(result *pgconn.ResultReader) error {
	a.Columns = nil
	for _, field := range result.FieldDescriptions() {
		a.Columns = append(a.Columns, Column{field.Name, field.DataTypeOID, field.TypeModifier, field.Format})
	}
	whole := result.Read()
	a.Rows = whole.Rows
	return whole.Err
}

// Code is the SQLSTATE, which is empty after a success.
func (a Answer) Code() string {
	if a.Err == nil {
		return ""
	}
	return a.Err.Code
}

// String sums an answer up for a test's log.
func (a Answer) String() string {
	switch {
	case a.Err != nil:
		return fmt.Sprintf("%s at %d: %s", a.Err.Code, a.Err.Position, a.Err.Message)
	case len(a.Rows) == 0:
		return "no rows"
	}
	return fmt.Sprintf("%d rows, first %s", len(a.Rows), a.describe(a.Rows[0]))
}

func (a Answer) describe(row [][]byte) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = a.Columns[i].describe(cell)
	}
	return "(" + strings.Join(cells, ", ") + ")"
}

func (c Column) describe(cell []byte) string {
	if cell == nil {
		return "NULL"
	}
	return fmt.Sprintf("%.200q", c.text(cell))
}
