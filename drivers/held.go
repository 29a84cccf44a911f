package drivers

import "io"

// Held is a result that is in memory. Its zero value has no rows.
type Held struct {
	rows [][]byte
	// block is where the latest rows are. A full one is left to them, so nothing is copied twice.
	block []byte
}

const maxHeldBlock = 1 << 20

// Add copies a DataRow message.
func (h *Held) Add(row []byte) {
	if len(row) > cap(h.block)-len(h.block) {
		h.block = make([]byte, 0, max(len(row), min(2*cap(h.block), maxHeldBlock)))
	}
	start := len(h.block)
	h.block = append(h.block, row...)
	h.rows = append(h.rows, h.block[start:])
}

// Next implements Rows.
func (h *Held) Next() ([]byte, error) {
	if len(h.rows) == 0 {
		return nil, io.EOF
	}
	row := h.rows[0]
	h.rows = h.rows[1:]
	return row, nil
}

// Close implements Rows.
func (h *Held) Close() { *h = Held{} }
