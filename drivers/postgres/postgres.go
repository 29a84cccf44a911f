// Package postgres is the driver for PostgreSQL. It logs in with pgconn, then speaks the protocol
// itself, so that rows pass through as the bytes that the server sent.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/drivers"
	"portico/internal/socket"
)

// Options say where the server is. A zero PoolSize or PoolWait is the default of package drivers.
type Options struct {
	// URL is a connection string in either of libpq's forms.
	URL      string
	PoolSize int
	PoolWait time.Duration
}

const defaultConnectTimeout = 10 * time.Second

// pinned are the settings that the printed SQL and the relayed rows depend on. They override the URL's.
var pinned = map[string]string{
	"application_name":              "portico",
	"bytea_output":                  "hex",
	"client_encoding":               "UTF8",
	"datestyle":                     "ISO",
	"default_transaction_read_only": "on",
	"search_path":                   "pg_catalog",
	"standard_conforming_strings":   "on",
}

type warehouse struct {
	pool *drivers.Pool[*conn]
}

// Open checks the options, and contacts nothing.
func Open(options Options) (drivers.Warehouse, error) {
	config, err := pgconn.ParseConfig(options.URL)
	if err != nil {
		// pgconn's error quotes the string, and cannot always find the password in a malformed one.
		return nil, errors.New("the PostgreSQL URL is malformed, or names a certificate that cannot be read; " +
			"its form is postgres://user:password@host:port/database, with special characters percent-encoded")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, defaultConnectTimeout)
	maps.DeleteFunc(config.RuntimeParams, func(name, _ string) bool { return pinned[strings.ToLower(name)] != "" })
	maps.Copy(config.RuntimeParams, pinned)
	config.DialFunc = batching(config.DialFunc)
	dial := func(ctx context.Context) (*conn, error) { return connect(ctx, config) }
	pool, err := drivers.NewPool(options.PoolSize, options.PoolWait, dial, (*conn).close)
	if err != nil {
		return nil, err
	}
	return &warehouse{pool}, nil
}

func batching(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return socket.Batching(conn), nil
	}
}

func (w *warehouse) Query(ctx context.Context, request *drivers.Request) (drivers.Rows, error) {
	for {
		lease, err := w.pool.Acquire(ctx)
		if err != nil {
			return nil, err
		}
		r := &rows{ctx: ctx, conn: lease.Conn, lease: lease}
		if err = r.start(request); err == nil {
			return r, nil
		}
		if !r.retriable {
			return nil, err
		}
	}
}

func (w *warehouse) Close() { w.pool.Close() }
