package session

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

const (
	spoolBuffer = 64 << 10
	rowHeader   = 5 // a DataRow's type and length
	rowTrailer  = 4
)

// room is the space that one session's spools share.
type room struct{ used, limit int64 }

// spool holds DataRow messages, each followed by its length so that it can be read in both directions.
// The newest are in memory, and the rest in a file that has no name. No message is split between the two.
type spool struct {
	room    *room
	file    *os.File
	written int64
	tail    []byte
	// window is the part of the file that was read last.
	window      []byte
	windowStart int64
}

func (s *spool) size() int64 { return s.written + int64(len(s.tail)) }

func (s *spool) add(row []byte, from *room) error {
	size := int64(len(row) + rowTrailer)
	if from.used+size > from.limit {
		return sqlerr.New(pgerrcode.ConfigurationLimitExceeded, "the rows held for this session's cursors exceed %d bytes", from.limit).
			WithHint("Read a large result to its end before running another statement, and without SCROLL or WITH HOLD.")
	}
	s.room, from.used = from, from.used+size
	s.tail = binary.BigEndian.AppendUint32(append(s.tail, row...), uint32(len(row)))
	if len(s.tail) < spoolBuffer {
		return nil
	}
	return spoolFailure(s.flush())
}

func (s *spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "portico-spool-"); err != nil {
			return err
		}
		if err := os.Remove(s.file.Name()); err != nil {
			return err
		}
	}
	if _, err := s.file.WriteAt(s.tail, s.written); err != nil {
		return err
	}
	s.written, s.tail = s.size(), s.tail[:0]
	return nil
}

// after returns the row that starts at an offset, and where it ends.
func (s *spool) after(offset int64) (row []byte, end int64, err error) {
	header, err := s.read(offset, rowHeader)
	if err != nil {
		return nil, offset, err
	}
	size := 1 + int64(binary.BigEndian.Uint32(header[1:]))
	row, err = s.read(offset, size)
	return row, offset + size + rowTrailer, err
}

// before returns the row that ends at an offset, and where it starts.
func (s *spool) before(offset int64) (row []byte, start int64, err error) {
	trailer, err := s.read(offset-rowTrailer, rowTrailer)
	if err != nil {
		return nil, offset, err
	}
	size := int64(binary.BigEndian.Uint32(trailer))
	start = offset - rowTrailer - size
	row, err = s.read(start, size)
	return row, start, err
}

func (s *spool) read(offset, size int64) ([]byte, error) {
	if offset >= s.written {
		return s.tail[offset-s.written:][:size], nil
	}
	if offset < s.windowStart || offset+size > s.windowStart+int64(len(s.window)) {
		start, end := offset, min(offset+size+spoolBuffer, s.written)
		if offset < s.windowStart { // the reader is going backward
			start, end = max(offset-spoolBuffer, 0), min(offset+size+rowTrailer, s.written)
		}
		window := slices.Grow(s.window[:0], int(end-start))[:end-start]
		s.window = nil
		if _, err := s.file.ReadAt(window, start); err != nil {
			return nil, spoolFailure(err)
		}
		s.window, s.windowStart = window, start
	}
	return s.window[offset-s.windowStart:][:size], nil
}

func (s *spool) close() {
	if s.room == nil {
		return
	}
	s.room.used -= s.size()
	if s.file != nil {
		_ = s.file.Close()
	}
	*s = spool{}
}

// spoolFailure leaves the server's paths out of the message.
func spoolFailure(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		err = failure.Err
	}
	return sqlerr.New(pgerrcode.IOError, "could not use a temporary file for a cursor: %v", err)
}
