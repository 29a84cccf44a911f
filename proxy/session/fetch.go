package session

import (
	"errors"
	"io"
	"math"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
)

// The bits of DeclareCursorStmt.Options.
const (
	optionBinary = 1 << iota
	optionScroll
	optionNoScroll
	optionInsensitive
	optionAsensitive
	optionHold
)

// declare starts the query at once, so that the cursor reads the data as of its DECLARE.
func (s *Session) declare(p *portal, stmt *pg.DeclareCursorStmt) error {
	has := func(options int32) bool { return stmt.Options&options == options }
	switch {
	case has(optionScroll | optionNoScroll):
		return sqlerr.New(pgerrcode.InvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL")
	case has(optionInsensitive | optionAsensitive):
		return sqlerr.New(pgerrcode.InvalidCursorDefinition, "cannot specify both ASENSITIVE and INSENSITIVE")
	case !has(optionHold) && !s.inBlock():
		return needsBlock("DECLARE CURSOR")
	}
	declared := &portal{
		statement: statement{request: p.request, query: p.query},
		shape:     Shape{HasRows: true, Fields: p.query.Fields},
		hold:      has(optionHold), binary: has(optionBinary),
	}
	if has(optionScroll) {
		declared.scroll = fullScroll
	} else if !has(optionNoScroll) {
		declared.scroll = shortScroll
	}
	if declared.binary {
		declared.shape.Formats = allBinary(len(p.query.Fields))
	}
	if err := s.addPortal(stmt.Portalname, declared); err != nil {
		return err
	}
	return s.start(declared, p.query, p.args)
}

func (s *Session) closeCursor(name string) (Tag, error) {
	if name == "" {
		s.dropPortals(func(*portal) bool { return true })
		return plain("CLOSE CURSOR ALL"), nil
	}
	_, err := s.findPortal("cursor", name)
	s.ClosePortal(name)
	return plain("CLOSE CURSOR"), err
}

// walk is the rows of one FETCH.
type walk struct {
	target *portal
	// left is negative for a walk backward.
	left   int64
	recode *recoder
}

func (w *walk) Next() (row []byte, err error) {
	switch {
	case w.left > 0:
		w.left--
		row, err = w.target.forward()
	case w.left < 0:
		w.left++
		row, err = w.target.backward()
	default:
		return nil, io.EOF
	}
	if err == nil && w.recode != nil {
		row, err = w.recode.row(row)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		w.target.fail()
	}
	return row, err
}

func (w *walk) Close() {}

// skip walks to the end and counts the rows.
func (w *walk) skip() (count int64, err error) {
	for ; ; count++ {
		if _, err := w.Next(); errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, err
		}
	}
}

func (s *Session) fetch(p *portal, stmt *pg.FetchStmt) error {
	target, err := s.target(stmt.Portalname)
	if err != nil {
		return err
	}
	if err := checkSameColumns(p.shape.Fields, target.shape.Fields); err != nil {
		return err
	}
	w, err := target.approach(stmt)
	if err != nil {
		return err
	}
	w.recode = s.recoder(target, p.shape.Formats)
	p.rows, p.origin, p.starter = w, target.origin, target.starter
	return nil
}

func (s *Session) move(stmt *pg.FetchStmt) (Tag, error) {
	target, err := s.target(stmt.Portalname)
	switch {
	case err != nil:
		return Tag{}, err
	case !stmt.Ismove: // the cursor did not exist when this FETCH was bound
		return Tag{}, errChangedResult
	case stmt.HowMany == 0 && stmt.Direction != pg.FetchDirection_FETCH_ABSOLUTE && target.onRow():
		return Tag{"MOVE", 1}, nil
	}
	w, err := target.approach(stmt)
	if err != nil {
		return Tag{}, err
	}
	count, err := w.skip()
	return Tag{"MOVE", count}, err
}

// target finds a cursor and readies it to be read.
func (s *Session) target(name string) (*portal, error) {
	p, err := s.findPortal("cursor", name)
	if err != nil {
		return nil, err
	}
	if !p.shape.HasRows || p.source.Node.GetFetchStmt() != nil {
		return nil, sqlerr.Unsupported("FETCH from a portal that is not a query")
	}
	if err := p.checkRunnable(name); err != nil {
		return nil, err
	}
	if err := s.revalidate(p); err != nil || p.opened {
		return p, err
	}
	if err = s.open(p); err != nil {
		p.fail()
	}
	return p, err
}

// approach moves the cursor to just before the rows that a FETCH wants, and returns the walk over them.
func (p *portal) approach(stmt *pg.FetchStmt) (w *walk, err error) {
	n := stmt.HowMany
	w = &walk{target: p}
	switch {
	case stmt.Direction == pg.FetchDirection_FETCH_ABSOLUTE:
		w.left, err = sign(n), p.seek(n)
	case n == 0 && p.onRow(): // the current row again
		w.left, err = 1, p.pass(-1)
	case stmt.Direction == pg.FetchDirection_FETCH_RELATIVE:
		w.left, err = sign(n), p.pass(n-sign(n))
	case stmt.Direction == pg.FetchDirection_FETCH_BACKWARD:
		w.left = -n
	default:
		w.left = n
	}
	if err != nil {
		p.fail()
	}
	return w, err
}

// seek stops one step short of row n, which counts from the end if it is negative.
func (p *portal) seek(n int64) error {
	if n < 0 {
		if err := p.pass(math.MaxInt64); err != nil {
			return err
		}
		return p.pass(n + 1)
	}
	if n <= p.passed/2 || n == 1 {
		if err := p.rewind(); err != nil || n == 0 {
			return err
		}
	}
	if p.beyond {
		return p.pass(n - 2 - p.passed)
	}
	return p.pass(n - 1 - p.passed)
}

func (p *portal) pass(rows int64) error {
	_, err := (&walk{target: p, left: rows}).skip()
	return err
}

func sign(n int64) int64 { return max(-1, min(n, 1)) }
