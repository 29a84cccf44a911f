package session

import (
	"slices"

	"portico/drivers"
	"portico/proxy/engine"
)

const (
	binaryCopyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	binaryCopyTrailer = "\xff\xff"
)

// copyWriter sends each row in a message of its own, which clients that parse COPY's output rely on.
type copyWriter struct {
	*copyFormat
	client Client
	fields []engine.Field
	forced []bool
	// special is not zero for the bytes that need care. In text format it is the byte to write after a backslash.
	special [256]byte
	cells   [][]byte
	line    []byte
}

func newCopyWriter(format *copyFormat, fields []engine.Field, client Client) (*copyWriter, error) {
	forced, err := chooseColumns(fields, format.quoted)
	w := &copyWriter{copyFormat: format, client: client, fields: fields, forced: forced}
	w.special[w.delimiter[0]] = w.delimiter[0]
	w.special['\n'], w.special['\r'] = 'n', 'r'
	if w.csv {
		w.special[w.quote[0]] = w.quote[0]
	} else {
		w.special['\b'], w.special['\f'], w.special['\t'], w.special['\v'], w.special['\\'] = 'b', 'f', 't', 'v', '\\'
	}
	return w, err
}

func (w *copyWriter) begin() error {
	w.client.CopyStart(len(w.fields), w.binary)
	if w.binary {
		w.line = append(w.line, binaryCopyHeader...) // it travels with the first row
	}
	if !w.header {
		return nil
	}
	for _, field := range w.fields {
		w.cells = append(w.cells, append([]byte{}, field.Name...))
	}
	return w.sendCells(false)
}

func (w *copyWriter) row(message []byte) error {
	if w.binary {
		return w.send(append(w.line, message[rowHeader:]...))
	}
	w.cells = drivers.Cells(message, w.cells)
	return w.sendCells(true)
}

func (w *copyWriter) end() error {
	if w.binary {
		if err := w.send(append(w.line, binaryCopyTrailer...)); err != nil {
			return err
		}
	}
	w.client.CopyDone()
	return nil
}

func (w *copyWriter) send(line []byte) error {
	w.line = line[:0]
	return w.client.CopyData(line)
}

func (w *copyWriter) sendCells(isData bool) error {
	line := w.line
	for i, cell := range w.cells {
		if i > 0 {
			line = append(line, w.delimiter[0])
		}
		switch {
		case cell == nil:
			line = append(line, w.null...)
		case !w.csv:
			line = w.appendEscaped(line, cell)
		case isData && (w.quoteAll || w.forced[i]) || w.needsQuotes(cell):
			line = w.appendQuoted(line, cell)
		default:
			line = append(line, cell...)
		}
	}
	return w.send(append(line, '\n'))
}

func (w *copyWriter) appendEscaped(line, cell []byte) []byte {
	start := 0
	for i, c := range cell {
		if escaped := w.special[c]; escaped != 0 {
			line, start = append(append(line, cell[start:i]...), '\\', escaped), i+1
		}
	}
	return append(line, cell[start:]...)
}

// needsQuotes also holds for text that would read as NULL, or as the end of the data.
func (w *copyWriter) needsQuotes(cell []byte) bool {
	return string(cell) == w.null || len(w.cells) == 1 && string(cell) == `\.` ||
		slices.ContainsFunc(cell, func(c byte) bool { return w.special[c] != 0 })
}

func (w *copyWriter) appendQuoted(line, cell []byte) []byte {
	quote, escape := w.quote[0], w.escape[0]
	line = append(line, quote)
	for _, c := range cell {
		if c == quote || c == escape {
			line = append(line, escape)
		}
		line = append(line, c)
	}
	return append(line, quote)
}
