package session

import (
	"errors"
	"io"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/sqlerr"
)

// scrolling says whether a cursor keeps the rows that it has passed.
type scrolling int

const (
	noScroll scrolling = iota
	// shortScroll is for a cursor that says neither SCROLL nor NO SCROLL. Most only stream,
	// so it keeps rows until they pass shortScrollBytes, and is noScroll from then on.
	shortScroll
	fullScroll

	shortScrollBytes = 8 << 20
)

var (
	errForwardOnly = sqlerr.New(pgerrcode.ObjectNotInPrerequisiteState, "cursor can only scan forward").
			WithHint("Declare it with SCROLL option to enable backward scan.")
	errClosed = sqlerr.New(pgerrcode.InvalidCursorState, "cursor is closed")
)

// cursor is a place in a result, which is the rows in the spool followed by those still to come from the stream.
// A row that it returns is valid until its next call.
type cursor struct {
	session *Session
	// rows is nil once the stream is over; outcome is then io.EOF or its failure.
	rows    drivers.Rows
	outcome error
	scope   *scope
	slot    **cursor

	scroll scrolling
	spool  spool
	// passed counts the rows up to and including the current one, and offset is where they end in the spool.
	passed, offset int64
	// beyond is set past the last row, where no row is current.
	beyond bool
}

func (c *cursor) onRow() bool { return c.passed > 0 && !c.beyond }

// forward returns the next row, or io.EOF.
func (c *cursor) forward() (row []byte, err error) {
	if err := c.session.interruption(); err != nil {
		return nil, err
	}
	if c.offset < c.spool.size() {
		row, c.offset, err = c.spool.after(c.offset)
	} else if row, err = c.pull(); err == nil && c.scroll != noScroll {
		err = c.keep(row)
	}
	if err != nil {
		c.beyond = errors.Is(err, io.EOF)
		return nil, err
	}
	c.passed, c.beyond = c.passed+1, false
	return row, nil
}

func (c *cursor) keep(row []byte) (err error) {
	if c.scroll == shortScroll && c.offset > shortScrollBytes {
		c.scroll = noScroll
		c.spool.close()
	} else {
		err = c.spool.add(row, &c.session.streams.room)
	}
	c.offset = c.spool.size()
	return err
}

// backward returns the previous row, or io.EOF.
func (c *cursor) backward() (row []byte, err error) {
	if c.scroll == noScroll {
		return nil, errForwardOnly
	}
	if err := c.session.interruption(); err != nil {
		return nil, err
	}
	if c.onRow() {
		if _, c.offset, err = c.spool.before(c.offset); err != nil {
			return nil, err
		}
		c.passed--
	}
	if c.beyond = false; c.passed == 0 {
		return nil, io.EOF
	}
	row, _, err = c.spool.before(c.offset)
	return row, err
}

func (c *cursor) rewind() error {
	if c.scroll == noScroll && (c.passed > 0 || c.beyond) {
		return errForwardOnly
	}
	c.passed, c.offset, c.beyond = 0, 0, false
	return nil
}

func (c *cursor) pull() ([]byte, error) {
	if c.rows == nil {
		return nil, c.outcome
	}
	if c.scope != nil {
		c.session.watch(c.scope)
	}
	row, err := c.rows.Next()
	if err != nil {
		c.finish(err)
	}
	return row, err
}

// spill moves the rest of the stream to the spool, which frees its connection.
// The failure that it returns is also what the reader finds after the rows before it.
func (c *cursor) spill() error {
	for c.rows != nil {
		row, err := c.pull()
		if err == nil {
			err = c.spool.add(row, &c.session.streams.room)
		}
		if err != nil {
			c.finish(err)
		}
	}
	if errors.Is(c.outcome, io.EOF) {
		return nil
	}
	return c.outcome
}

// finish ends the stream. It lets go of everything first, so that a driver's panic is not met twice.
func (c *cursor) finish(outcome error) {
	rows, scope := c.rows, c.scope
	if c.slot != nil {
		*c.slot = nil
	}
	c.rows, c.scope, c.slot, c.outcome = nil, nil, nil, outcome
	if rows != nil {
		rows.Close()
	}
	if scope != nil {
		c.session.closeScope(scope)
	}
}

func (c *cursor) release() {
	c.spool.close()
	c.finish(errClosed)
}
