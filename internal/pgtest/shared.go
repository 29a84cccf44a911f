package pgtest

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

var (
	running   atomic.Pointer[Server]
	databases atomic.Int64
	shared    = sync.OnceValues(func() (*Server, error) {
		server, err := Start()
		running.Store(server)
		return server, err
	})
)

// Main runs a package's tests, then stops the server that they shared. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if server := running.Load(); server != nil {
		server.Stop()
	}
}

// Shared is the package's one server, started on first use.
func Shared(t testing.TB) *Server {
	t.Helper()
	server, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// Database creates a database on the shared server, runs the scripts in it and returns its URL.
func Database(t testing.TB, scripts ...string) string {
	t.Helper()
	name := fmt.Sprintf("test_%d", databases.Add(1))
	Exec(t, Shared(t).URL("postgres"), "CREATE DATABASE "+name)
	url := Shared(t).URL(name)
	for _, script := range scripts {
		Exec(t, url, script)
	}
	return url
}

// Exec runs a script on a connection of its own.
func Exec(t testing.TB, url, script string) {
	t.Helper()
	conn := Connect(t, url)
	if _, err := conn.Exec(t.Context(), script).ReadAll(); err != nil {
		t.Fatalf("%.200s: %v", script, err)
	}
	_ = conn.Close(t.Context())
}

// Connect opens a connection that closes with the test.
func Connect(t testing.TB, url string) *pgconn.PgConn {
	t.Helper()
	conn, err := pgconn.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}
