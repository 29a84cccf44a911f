package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/drivers"
)

const (
	bufferSize = 64 << 10
	// maxMessage is the largest allocation that the server can make.
	maxMessage    = 1 << 30
	messageHeader = 5
	// grace bounds each step of tidying up. A connection that overruns it is discarded.
	grace = 3 * time.Second
)

// conn is one session on the server. Only the holder of its lease uses it, except for cancel.
type conn struct {
	session *pgconn.PgConn
	socket  net.Conn

	// in is the part of buffer that has been read from the socket and not yet received.
	in, buffer []byte
	out        []byte
	// scratch holds the arguments of most requests while they are encoded.
	scratch struct {
		texts [8][]byte
		bytes [256]byte
	}
	// encodeErr is the first failure to add a message to out.
	encodeErr error

	statements *simplelru.LRU[statementKey, *statement]
	// evicted are the statements that the next request closes.
	evicted []string
	// prepared counts statements, to name them.
	prepared int
	// settings are those in force, or zero when they are not known.
	settings settings

	// proven says that the connection has answered before, so silence now means that it died while idle.
	proven bool
	// broken says that the connection's state is uncertain. It is never used again.
	broken bool
}

func connect(ctx context.Context, config *pgconn.Config) (*conn, error) {
	session, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		// The server's own code would read as a fault in the client's login.
		return nil, &drivers.Error{Code: pgerrcode.SQLClientUnableToEstablishSQLConnection, Err: err}
	}
	c := &conn{session: session, socket: session.Conn(), buffer: make([]byte, bufferSize)}
	c.statements, err = simplelru.NewLRU(maxStatements, func(_ statementKey, s *statement) { c.evicted = append(c.evicted, s.name) })
	ctx, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	if err = cmp.Or(err, session.SyncConn(ctx)); err != nil {
		c.close()
		return nil, c.fail(err)
	}
	return c, nil
}

func (c *conn) close() {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	_ = c.session.Close(ctx)
}

// fail gives the connection up.
func (c *conn) fail(err error) error {
	c.broken = true
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF // or it would pass for the end of a result
	}
	return &drivers.Error{Code: pgerrcode.ConnectionFailure, Err: fmt.Errorf("lost the connection to PostgreSQL: %w", err)}
}

// queue keeps the result of a message's Encode(c.out), for flush to send.
func (c *conn) queue(out []byte, err error) {
	if err != nil {
		c.encodeErr = cmp.Or(c.encodeErr, err)
		return
	}
	c.out = out
}

func (c *conn) flush() error {
	out := c.out
	if c.out = out[:0]; cap(out) > bufferSize {
		c.out = nil
	}
	if c.encodeErr != nil {
		c.broken = true
		return &drivers.Error{Code: pgerrcode.ProgramLimitExceeded, Err: c.encodeErr}
	}
	if _, err := c.socket.Write(out); err != nil {
		return c.fail(err)
	}
	return nil
}

// receive returns the next message whole, valid until the next call. After a timeout it can be called again.
func (c *conn) receive() ([]byte, error) {
	for {
		size := messageHeader
		if len(c.in) >= messageHeader {
			size = 1 + int(binary.BigEndian.Uint32(c.in[1:]))
			if size < messageHeader || size > maxMessage {
				return nil, fmt.Errorf("a message claims a length of %d", size)
			}
		}
		if len(c.in) >= size {
			message := c.in[:size:size]
			c.in = c.in[size:]
			return message, nil
		}
		if err := c.fill(size); err != nil {
			return nil, err
		}
	}
}

// fill reads more of a message of the given size.
func (c *conn) fill(size int) error {
	if size > len(c.buffer) {
		c.buffer = make([]byte, size+size/4)
	}
	if len(c.in) == 0 || size > cap(c.in) {
		c.in = c.buffer[:copy(c.buffer, c.in)]
	}
	n, err := c.socket.Read(c.in[len(c.in):cap(c.in)])
	if c.in = c.in[:len(c.in)+n]; n > 0 {
		return nil
	}
	return err
}

// rest readies the connection for its next request, after the server's ReadyForQuery.
func (c *conn) rest() {
	c.proven = true
	if len(c.buffer) > bufferSize && len(c.in) == 0 {
		c.in, c.buffer = nil, make([]byte, bufferSize)
	}
}

// serverError reads an ErrorResponse. One that ends the session is a lost connection, whatever its code.
func (c *conn) serverError(message []byte) error {
	var response pgproto3.ErrorResponse
	if err := response.Decode(message[messageHeader:]); err != nil {
		return c.fail(err)
	}
	err := pgconn.ErrorResponseToPgError(&response)
	if cmp.Or(err.SeverityUnlocalized, err.Severity) != "ERROR" {
		return c.fail(err)
	}
	return &drivers.Error{Code: cmp.Or(err.Code, pgerrcode.InternalError), Err: err}
}

// command runs transaction control, which is quick and whose rows do not matter.
func (c *conn) command(ctx context.Context, sql string) error {
	stop := context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	defer func() { c.broken = !stop() || c.broken }()
	c.queue((&pgproto3.Query{String: sql}).Encode(c.out))
	failure := c.flush()
	for !c.broken {
		switch message, err := c.receive(); {
		case err != nil:
			failure = c.fail(err)
		case message[0] == 'E':
			failure = c.serverError(message)
		case message[0] == 'Z':
			c.rest()
			return failure
		}
	}
	return failure
}

// cancel asks the server to stop the running statement, and reports whether the server took the request.
// Once it has, the signal is delivered, so it cannot hit a statement that is sent later.
func (c *conn) cancel() bool {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	return c.session.CancelRequest(ctx) == nil && ctx.Err() == nil
}
