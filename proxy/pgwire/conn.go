package pgwire

import (
	"errors"
	"net"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/internal/socket"
	"portico/internal/sqlerr"
	"portico/proxy/session"
	"portico/proxy/settings"
)

// farewell is how long a connection that is being ended may take to send why.
const farewell = time.Second

var (
	errIdle              = sqlerr.New(pgerrcode.IdleSessionTimeout, "terminating connection due to idle-session timeout")
	errIdleInTransaction = sqlerr.New(pgerrcode.IdleInTransactionSessionTimeout, "terminating connection due to idle-in-transaction timeout")
	errInternal          = sqlerr.New(pgerrcode.InternalError, "internal error; the server's log has the details")
)

// conn is one client. It ends when the client leaves or breaks the framing, when a timeout passes,
// or when another goroutine calls stopReading or terminate.
type conn struct {
	stream
	server  *Server
	session *session.Session
	// pid is zero until the login has succeeded.
	pid  atomic.Int32
	seen sighting

	// skipping is set from an error in an extended message until the next Sync.
	skipping bool
	// idleCause is set while a read deadline stands for one of the idle timeouts.
	idleCause *sqlerr.Error
	reported  *settings.Values
}

func newConn(server *Server, accepted net.Conn) *conn {
	direct := socket.Direct(accepted)
	_ = direct.SetDeadline(time.Now().Add(server.options.LoginTimeout))
	return &conn{stream: stream{socket: direct, link: direct}, server: server}
}

func (c *conn) serve() {
	defer c.close()
	if cause, ok := errors.AsType[*sqlerr.Error](c.guarded(c.converse)); ok {
		c.fatal(cause)
	}
}

func (c *conn) close() { _ = c.link.Close() }

// guarded turns a panic into an error.
func (c *conn) guarded(step func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			c.server.options.Log.Error("panic", "pid", c.pid.Load(), "fault", fault, "stack", string(debug.Stack()))
			err = errInternal
		}
	}()
	return step()
}

func (c *conn) converse() (err error) {
	if c.session, err = c.logIn(); c.session == nil {
		return err
	}
	defer c.session.Close()
	_ = c.socket.SetDeadline(time.Time{})
	c.pid.Store(c.session.ProcessID())
	if cause := c.stopped.Load(); cause != nil { // it came before there was a session to terminate
		return cause
	}
	c.send(&pgproto3.BackendKeyData{ProcessID: uint32(c.session.ProcessID()), SecretKey: c.session.Secret()})
	c.ready()
	for c.broken == nil {
		kind, body, err := c.next()
		if err != nil || kind == 'X' {
			return err
		}
		if err := c.serveMessage(kind, body); err != nil {
			return err
		}
	}
	return c.broken
}

func (c *conn) next() (kind byte, body []byte, err error) {
	kind, body, err = c.receive(maxMessage)
	if c.idleCause != nil {
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return 0, nil, c.idleCause
		}
		c.idleCause = nil
		_ = c.socket.SetReadDeadline(time.Time{})
	}
	return kind, body, err
}

// serveMessage returns only the errors that end the connection.
func (c *conn) serveMessage(kind byte, body []byte) error {
	switch kind {
	case 'S':
		c.skipping = false
	case 'Q', 'F', 'P', 'B', 'D', 'E', 'C', 'H':
	case 'd', 'c', 'f': // a client may still be sending for a COPY that was refused
		return nil
	default:
		return violation("invalid frontend message type %d", kind)
	}
	if c.skipping {
		return nil
	}
	err := c.guarded(func() error { return c.dispatch(kind, body) })
	if cause := c.session.Terminated(); cause != nil {
		return cause
	}
	if c.broken != nil {
		return c.broken
	}
	endsCycle := kind == 'S' || kind == 'Q' || kind == 'F'
	if err != nil {
		c.report("ERROR", c.clientError(err))
		c.session.Abort()
		c.skipping = !endsCycle
	}
	if endsCycle {
		c.ready()
	}
	return nil
}

func (c *conn) clientError(err error) *sqlerr.Error {
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		return e
	}
	c.server.options.Log.Error("internal error", "pid", c.pid.Load(), "error", err)
	return errInternal
}

// ready ends a cycle of the protocol.
func (c *conn) ready() {
	status, values := c.session.Ready(), c.session.Settings()
	if values != c.reported {
		c.reportSettings(values)
	}
	c.out = append(c.buffer(), 'Z', 0, 0, 0, 5, byte(status))
	_ = c.flush() // converse sees a failure
	timeout, cause := values.IdleInTransactionTimeout, errIdleInTransaction
	if status == session.Idle {
		timeout, cause = values.IdleTimeout, errIdle
	}
	if timeout > 0 {
		c.idleCause = cause
		_ = c.socket.SetReadDeadline(time.Now().Add(timeout))
	}
}

func (c *conn) reportSettings(values *settings.Values) {
	for _, d := range settings.All() {
		if d.Reported && (c.reported == nil || values.Text(d.Name) != c.reported.Text(d.Name)) {
			c.send(&pgproto3.ParameterStatus{Name: d.Name, Value: values.Text(d.Name)})
		}
	}
	c.reported = values
}

func (c *conn) fatal(cause *sqlerr.Error) {
	c.server.options.Log.Info("connection ended", "client", c.socket.RemoteAddr(), "code", cause.Code, "reason", cause.Message)
	_ = c.socket.SetWriteDeadline(time.Now().Add(farewell))
	c.report("FATAL", cause)
	_ = c.flush()
}

// Disconnect serves session.Client.
func (c *conn) Disconnect(cause *sqlerr.Error) {
	c.stopReading(cause)
	_ = c.socket.SetWriteDeadline(time.Now().Add(farewell))
}

// terminate ends the connection, and the statement that it is running. Any goroutine may call it.
func (c *conn) terminate(cause *sqlerr.Error) {
	pid := c.pid.Load()
	if sessions := c.server.pids.Owner(pid); sessions == nil || !sessions.Terminate(pid, cause) {
		c.Disconnect(cause)
	}
}
