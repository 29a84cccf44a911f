package pgwire

import (
	"encoding/binary"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

const (
	// An idle connection holds only the input buffer. The output buffer is borrowed while there are replies.
	inputBuffer  = 4 << 10
	outputBuffer = 128 << 10

	maxLoginMessage = 10_000
	maxMessage      = 64 << 20
	// maxReadAhead bounds what a client may send while it is not reading.
	maxReadAhead = 64 << 20
)

var outputBuffers = sync.Pool{New: func() any { return new([outputBuffer]byte) }}

// stream frames and buffers a connection's bytes. Replies go out when flushed, when the buffer is full,
// and before any wait for the client.
type stream struct {
	socket net.Conn
	// link is the socket, or TLS over it.
	link net.Conn

	// in[unread:] has been received and not yet consumed.
	in     []byte
	unread int
	out    []byte
	lent   *[outputBuffer]byte
	// broken is the first failure to write. Nothing is sent after it.
	broken error

	// reads and writes are odd while one is under way, which the patrol sees.
	reads, writes atomic.Uint64
	// stopped is why no more is to be read.
	stopped atomic.Pointer[sqlerr.Error]

	aheadMu sync.Mutex
	ahead   chan []byte
}

// peek waits for the next n bytes. They are valid until the next peek.
func (s *stream) peek(n int) ([]byte, error) {
	for len(s.in)-s.unread < n {
		if err := s.fill(n); err != nil {
			return nil, err
		}
	}
	return s.in[s.unread:][:n], nil
}

func (s *stream) fill(wanted int) error {
	if s.lent != nil || s.broken != nil {
		return s.flush() // which may read ahead, so the caller looks again
	}
	s.makeRoom(wanted)
	if cause := s.stopped.Load(); cause != nil {
		return cause
	}
	s.reads.Add(1)
	n, err := s.link.Read(s.in[len(s.in):cap(s.in)])
	s.reads.Add(1)
	if s.in = s.in[:len(s.in)+n]; n > 0 {
		return nil
	}
	if cause := s.stopped.Load(); cause != nil {
		return cause
	}
	return err
}

// makeRoom grows the buffer with the bytes that have arrived, not with the length that a message claims.
func (s *stream) makeRoom(wanted int) {
	rest := s.in[s.unread:]
	switch {
	case cap(s.in) != inputBuffer && wanted <= inputBuffer:
		s.in = append(make([]byte, 0, inputBuffer), rest...)
	case s.unread > 0:
		s.in = append(s.in[:0], rest...)
	}
	if s.unread = 0; len(s.in) == cap(s.in) {
		s.in = slices.Grow(s.in, min(len(s.in), wanted-len(s.in)))
	}
}

// frame reads a message whose length comes after a prefix of 0 or 1 bytes, and returns all of it.
func (s *stream) frame(prefix, limit int) ([]byte, error) {
	header, err := s.peek(prefix + 4)
	if err != nil {
		return nil, err
	}
	size := int(int32(binary.BigEndian.Uint32(header[prefix:])))
	if size < 4 {
		return nil, violation("invalid message length")
	}
	if size > limit {
		return nil, sqlerr.New(pgerrcode.ProtocolViolation, "message of %d bytes exceeds the limit of %d", size, limit)
	}
	message, err := s.peek(prefix + size)
	s.unread += len(message)
	return message, err
}

// receive returns the next message's type and body, which is valid until the next call.
func (s *stream) receive(limit int) (kind byte, body []byte, err error) {
	message, err := s.frame(1, limit)
	if err != nil {
		return 0, nil, err
	}
	return message[0], message[5:], nil
}

func violation(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(pgerrcode.ProtocolViolation, format, args...)
}

// stopReading wakes a wait for the client and fails any later one. Any goroutine may call it.
func (s *stream) stopReading(cause *sqlerr.Error) {
	s.stopped.CompareAndSwap(nil, cause)
	_ = s.socket.SetReadDeadline(time.Now())
}

// buffer is the pending replies, to be appended to and stored back in out.
func (s *stream) buffer() []byte {
	if len(s.out) > outputBuffer/2 {
		_ = s.flush() // the next Row or wait for the client reports it
	}
	if s.lent == nil {
		s.lent = outputBuffers.Get().(*[outputBuffer]byte)
		s.out = s.lent[:0]
	}
	return s.out
}

// put sends bytes as they are.
func (s *stream) put(data []byte) error {
	if len(data) <= outputBuffer/2 {
		s.out = append(s.buffer(), data...)
	} else if s.flush() == nil {
		s.write(data)
	}
	return s.broken
}

func (s *stream) flush() error {
	if s.lent != nil {
		s.write(s.out)
		outputBuffers.Put(s.lent)
		s.lent, s.out = nil, nil
	}
	return s.broken
}

// write goes in pieces, so that the patrol sees a slow client's progress.
func (s *stream) write(data []byte) {
	for len(data) > 0 && s.broken == nil {
		var n int
		s.writes.Add(1)
		n, s.broken = s.link.Write(data[:min(len(data), outputBuffer)])
		s.writes.Add(1)
		data = data[n:]
		s.finishReadingAhead()
	}
}

// startReadingAhead frees a client that will not read before it has written its whole pipeline.
// The goroutine lasts no longer than the stalled write, which the count of writes identifies.
func (s *stream) startReadingAhead(write uint64) {
	s.aheadMu.Lock()
	defer s.aheadMu.Unlock()
	if s.ahead != nil || s.writes.Load() != write {
		return
	}
	ahead, limited := make(chan []byte, 1), io.LimitReader(s.link, int64(maxReadAhead-len(s.in)+s.unread))
	s.ahead = ahead
	go func() {
		data, _ := io.ReadAll(limited) // a failure that is not the deadline recurs at the next read
		ahead <- data
	}()
}

func (s *stream) finishReadingAhead() {
	s.aheadMu.Lock()
	ahead := s.ahead
	s.ahead = nil
	s.aheadMu.Unlock()
	if ahead == nil {
		return
	}
	_ = s.socket.SetReadDeadline(time.Now())
	// Appending leaves alone the message that is being served.
	s.in, s.unread = append(s.in[s.unread:], <-ahead...), 0
	_ = s.socket.SetReadDeadline(time.Time{})
}
