package session

import (
	"context"
	"io"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/sqlerr"
	"portico/proxy/engine"
)

// streams keeps a session to one pooled connection of each kind, so that it can never wait for itself.
type streams struct {
	// The cursors that are still reading from a warehouse, and from Portico's own engine.
	warehouse, local *cursor
	spare            *scope
	room             room
}

// start runs a query into a portal's cursor.
func (s *Session) start(p *portal, query *engine.Prepared, args []any) error {
	slot := &s.streams.local
	if query.UsesWarehouse() {
		slot = &s.streams.warehouse
	}
	if err := s.vacate(slot); err != nil {
		return err
	}
	p.opened, p.origin, p.starter, p.scope = true, query, s.caller(), s.openScope()
	rows, err := s.engine.Run(p.scope.ctx, p.starter, s.reading(), query, args, p.shape.Formats)
	if err == nil {
		p.rows, p.slot, *slot = rows, slot, &p.cursor
		return nil
	}
	p.finish(err)
	// PostgreSQL meets a fault in a table's data only when it is asked for rows.
	if code := sqlerr.Code(err); query.UsesWarehouse() && (pgerrcode.IsDataException(code) || code == pgerrcode.CardinalityViolation) {
		return nil
	}
	return err
}

// vacate frees a slot. A failure of the stream in it is for that stream's reader.
func (s *Session) vacate(slot **cursor) error {
	if *slot != nil {
		_ = (*slot).spill()
	}
	return s.interruption()
}

func (s *Session) openScope() *scope {
	next := s.streams.spare
	if s.streams.spare = nil; next == nil {
		next = &scope{}
		next.ctx, next.cancel = context.WithCancelCause(context.Background())
	}
	s.watch(next)
	return next
}

func (s *Session) closeScope(done *scope) {
	if s.watched == done {
		s.watch(nil)
	}
	if done.ctx.Err() == nil {
		s.streams.spare = done
	}
}

// textRows is a small result that Portico makes itself. Text and json read the same in both formats.
type textRows struct {
	rows    [][]string
	message []byte
}

func (r *textRows) Next() ([]byte, error) {
	if len(r.rows) == 0 {
		return nil, io.EOF
	}
	r.message = drivers.StartRow(r.message[:0], len(r.rows[0]))
	for _, text := range r.rows[0] {
		start := len(r.message)
		r.message = append(drivers.StartCell(r.message), text...)
		drivers.FinishCell(r.message[start:])
	}
	drivers.FinishRow(r.message)
	r.rows = r.rows[1:]
	return r.message, nil
}

func (r *textRows) Close() {}
