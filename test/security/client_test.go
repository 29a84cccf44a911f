package security

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/drivers/drivertest"
	"portico/internal/oracle"
	"portico/internal/porticotest"
)

// client is a connection that keeps every byte that it receives.
type client struct {
	*pgconn.PgConn
	t    testing.TB
	wire *tap
}

type tap struct {
	net.Conn
	// pgconn may read from a goroutine of its own.
	mutex    sync.Mutex
	received []byte
}

func (w *tap) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.received = append(w.received, p[:n]...)
	return n, err
}

func (w *tap) since(offset int) []byte {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.received[offset:]
}

var canary = regexp.MustCompile(`(?is).{0,60}canary.{0,60}`)

// connect fails the test, when it ends, if the client received a canary.
func connect(t testing.TB, p *porticotest.Portico, user, deployment string) *client {
	t.Helper()
	c := &client{t: t, wire: &tap{}}
	config := drivertest.Must(pgconn.ParseConfig(p.URL(user, "firm__"+deployment)))(t)
	config.DialFunc = func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		c.wire.Conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return c.wire, err
	}
	c.PgConn = drivertest.Must(pgconn.ConnectConfig(t.Context(), config))(t)
	t.Cleanup(func() {
		_ = c.Close(context.Background())
		if all := c.wire.since(0); bytes.Contains(bytes.ToLower(all), []byte("canary")) {
			t.Errorf("%s received a canary from %s: %q", user, deployment, canary.Find(all))
		}
	})
	return c
}

func ask(t testing.TB, conn *pgconn.PgConn, sql string, args ...[]byte) oracle.Answer {
	t.Helper()
	return oracle.MustAsk(t, conn, oracle.Simple, sql, args...)
}

func (c *client) ask(sql string, args ...[]byte) oracle.Answer {
	c.t.Helper()
	return ask(c.t, c.PgConn, sql, args...)
}

// want checks an answer in short: its SQLSTATE and message, or its cells joined by spaces. A trailing * matches the rest.
func (c *client) want(sql, want string) {
	c.t.Helper()
	got := summary(c.ask(sql))
	if start, open := strings.CutSuffix(want, "*"); got != want && (!open || !strings.HasPrefix(got, start)) {
		c.t.Errorf("%.300s\n got %s\nwant %s", sql, got, want)
	}
}

func summary(answer oracle.Answer) string {
	if answer.Err != nil {
		return answer.Err.Code + " " + answer.Err.Message
	}
	return string(bytes.Join(slices.Concat(answer.Rows...), []byte(" ")))
}

var errorID = regexp.MustCompile(`error id \w+`)

// transcript is the messages that answer a request, without error ids and with each run of rows sorted.
func (c *client) transcript(request func(*client)) []string {
	start := len(c.wire.since(0))
	request(c)
	var messages []string
	firstRow := 0
	for rest := c.wire.since(start); len(rest) > 0; {
		size := 1 + binary.BigEndian.Uint32(rest[1:])
		if kind := rest[0]; kind != 'D' && kind != 'd' {
			slices.Sort(messages[firstRow:])
			firstRow = len(messages) + 1
		}
		messages = append(messages, fmt.Sprintf("%c %q", rest[0], errorID.ReplaceAll(rest[5:size], nil)))
		rest = rest[size:]
	}
	return messages
}
