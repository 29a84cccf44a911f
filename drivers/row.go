package drivers

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"portico/internal/types"
	"portico/internal/value"
)

// A DataRow is the byte D, its length, a count of cells, then each cell's length and bytes.
const (
	rowHeader  = 7
	cellHeader = 4
)

// IsBinary reports whether formats, as in a Request, asks for a column in binary.
func IsBinary(formats []int16, column int) bool { return len(formats) > 0 && formats[column] == 1 }

// AppendRow appends one DataRow message. On an error it returns buf as it was.
func AppendRow(buf []byte, columns []types.Spec, formats []int16, values []any, env *value.Env) ([]byte, error) {
	start := len(buf)
	buf = StartRow(buf, len(columns))
	for i, column := range columns {
		if values[i] == nil {
			buf = AppendNull(buf)
			continue
		}
		cell := len(buf)
		next, err := AppendValue(StartCell(buf), column.Type, IsBinary(formats, i), values[i], env)
		if err != nil {
			return buf[:start], err
		}
		buf = next
		FinishCell(buf[cell:])
	}
	FinishRow(buf[start:])
	return buf, nil
}

// AppendValue appends the bytes of a value that is not NULL.
func AppendValue(buf []byte, t *types.Type, inBinary bool, v any, env *value.Env) ([]byte, error) {
	if inBinary {
		return value.AppendBinary(buf, t, v, env)
	}
	return value.AppendText(buf, t, v, env), nil
}

// StartRow appends a DataRow's header, which FinishRow completes.
func StartRow(buf []byte, cells int) []byte {
	return append(buf, 'D', 0, 0, 0, 0, byte(cells>>8), byte(cells))
}

// FinishRow fills in the length of a whole message.
func FinishRow(message []byte) { binary.BigEndian.PutUint32(message[1:], uint32(len(message)-1)) }

// StartCell appends a cell's header, which FinishCell completes.
func StartCell(buf []byte) []byte { return append(buf, 0, 0, 0, 0) }

// FinishCell fills in the length of a whole cell.
func FinishCell(cell []byte) { binary.BigEndian.PutUint32(cell, uint32(len(cell)-cellHeader)) }

// AppendNull appends a NULL cell.
func AppendNull(buf []byte) []byte { return append(buf, 0xff, 0xff, 0xff, 0xff) }

// Cells splits a DataRow message, reusing the storage of into. The cells point into the message, and NULL is nil.
// A malformed message gives only the cells that are whole.
func Cells(message []byte, into [][]byte) [][]byte {
	into = into[:0]
	for rest := message[min(rowHeader, len(message)):]; len(rest) >= cellHeader; {
		size := int(int32(binary.BigEndian.Uint32(rest)))
		rest = rest[cellHeader:]
		switch {
		case size < 0:
			into = append(into, nil)
		case size > len(rest):
			return into
		default:
			into, rest = append(into, rest[:size:size]), rest[size:]
		}
	}
	return into
}

// TextRequest asks for a number of columns, all of type text.
func TextRequest(columns int, sql string) *Request {
	return &Request{SQL: sql, Columns: slices.Repeat([]types.Spec{types.Text.Plain()}, columns), Env: value.Standard}
}

// Collect runs a statement whose result is small, and returns its cells. NULL is empty.
func Collect(ctx context.Context, querier Querier, request *Request) ([][]string, error) {
	rows, err := querier.Query(ctx, request)
	if err != nil {
		return nil, err
	}
	return ReadAll(rows)
}

// ReadAll is Collect for a statement that has started. It closes the rows.
func ReadAll(rows Rows) ([][]string, error) {
	defer rows.Close()
	var table [][]string
	for {
		message, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return table, nil
		}
		if err != nil {
			return nil, err
		}
		var row []string
		for _, cell := range Cells(message, nil) {
			row = append(row, string(cell))
		}
		table = append(table, row)
	}
}
