package session

import (
	"portico/drivers"
	"portico/internal/types"
	"portico/internal/value"
	"portico/proxy/engine"
)

// recoder rewrites a cursor's rows for a FETCH that wants other formats, or runs under other settings, than its DECLARE.
type recoder struct {
	fields         []engine.Field
	from, to       []int16
	fromEnv, toEnv *value.Env
	restyled       bool
	cells          [][]byte
	message        []byte
}

// recoder is nil if the rows serve as they are.
func (s *Session) recoder(p *portal, formats []int16) *recoder {
	if p.starter == nil {
		return nil
	}
	restyled := p.starter.Env != s.caller().Env
	if !restyled && sameFormats(p.shape.Formats, formats, len(p.shape.Fields)) {
		return nil
	}
	return &recoder{
		fields: p.shape.Fields, from: p.shape.Formats, to: formats,
		fromEnv: s.engine.Env(p.starter), toEnv: s.engine.Env(s.caller()), restyled: restyled,
	}
}

func (r *recoder) row(message []byte) (_ []byte, err error) {
	r.cells = drivers.Cells(message, r.cells)
	r.message = drivers.StartRow(r.message[:0], len(r.cells))
	for i, cell := range r.cells {
		if cell == nil {
			r.message = drivers.AppendNull(r.message)
			continue
		}
		start := len(r.message)
		if r.message, err = r.appendCell(drivers.StartCell(r.message), i, cell); err != nil {
			return nil, err
		}
		drivers.FinishCell(r.message[start:])
	}
	drivers.FinishRow(r.message)
	return r.message, nil
}

func (r *recoder) appendCell(buf []byte, column int, cell []byte) ([]byte, error) {
	t, wasBinary, binary := r.fields[column].Type.Type, drivers.IsBinary(r.from, column), drivers.IsBinary(r.to, column)
	if wasBinary == binary && (binary || !r.restyled || !followsStyle(t)) {
		return append(buf, cell...), nil
	}
	v, err := readValue(t, cell, wasBinary, r.fromEnv)
	if err != nil {
		return nil, err
	}
	return drivers.AppendValue(buf, t, binary, v, r.toEnv)
}

// followsStyle reports whether the text of a value of t depends on settings.
func followsStyle(t *types.Type) bool {
	for _, field := range t.Fields {
		if followsStyle(field.Type.Type) {
			return true
		}
	}
	return t == types.TimestampTZ || t == types.Interval || t.IsFloat() || t.Elem != nil && followsStyle(t.Elem)
}

func sameFormats(a, b []int16, columns int) bool {
	for i := range columns {
		if drivers.IsBinary(a, i) != drivers.IsBinary(b, i) {
			return false
		}
	}
	return true
}
