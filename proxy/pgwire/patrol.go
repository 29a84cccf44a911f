package pgwire

import (
	"syscall"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

const patrolInterval = 200 * time.Millisecond

var (
	errClientGone    = sqlerr.New(pgerrcode.ConnectionFailure, "connection to client lost")
	errClientStalled = sqlerr.New(pgerrcode.ConnectionFailure, "terminating connection because the client stopped reading")
)

// sighting is the patrol's memory of a connection.
type sighting struct {
	reads, writes uint64
	writeSeen     time.Time
}

// patrol spares each query a goroutine to watch its socket, and each write a deadline.
func (s *Server) patrol(stop <-chan struct{}) {
	ticker := time.NewTicker(patrolInterval)
	defer ticker.Stop()
	var conns []*conn
	for {
		select {
		case <-stop:
			return
		case now := <-ticker.C:
			conns = s.connections(conns)
			for _, c := range conns {
				c.inspect(now)
			}
			clear(conns)
		}
	}
}

func (c *conn) inspect(now time.Time) {
	reads, writes := c.reads.Load(), c.writes.Load()
	switch {
	case writes != c.seen.writes || writes%2 == 0:
		c.seen.writeSeen = now
	case now.Sub(c.seen.writeSeen) > c.server.options.WriteTimeout:
		c.terminate(errClientStalled)
		_ = c.socket.Close()
	default:
		c.startReadingAhead(writes)
	}
	if reads == c.seen.reads && reads%2 == 0 && c.pid.Load() != 0 && c.hungUp() {
		c.terminate(errClientGone)
	}
	c.seen.reads, c.seen.writes = reads, writes
}

// hungUp reports whether the client has closed its end, without reading what it sent before.
func (c *conn) hungUp() (closed bool) {
	if socket, ok := c.socket.(syscall.Conn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { closed = peerClosed(int(fd)) })
		}
	}
	return closed
}
