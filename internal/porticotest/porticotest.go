// Package porticotest runs a Portico on loopback inside a test's process.
package porticotest

import (
	"context"
	"log/slog"
	"maps"
	"net/url"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/catalog"
	"portico/config"
	"portico/internal/pgtest"
	"portico/proxy/engine"
	"portico/proxy/pgwire"
	"portico/rewrite"
)

// Password is what ${PASSWORD} means in a project's files, and what URL logs in with.
const Password = "loopback-only"

// Files is a project: the text of each file, by its path.
type Files map[string]string

// Portico is a running server, which stops with the test.
type Portico struct {
	Engine *engine.Engine
	Server *pgwire.Server
	// Stop drains the server and closes the engine. It may be called twice.
	Stop  func()
	files Files
}

// Start serves a project. Its log goes to the test's.
func Start(t testing.TB, files Files) *Portico {
	t.Helper()
	return StartWith(t, files, pgwire.Options{})
}

// StartWith is Start with options. Their Address is ignored.
func StartWith(t testing.TB, files Files, options pgwire.Options) *Portico {
	t.Helper()
	if options.Address = "127.0.0.1:0"; options.Log == nil {
		options.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	}
	e := engine.New(Workspace(t, files), options.Log)
	server, err := pgwire.Listen(e, options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
		e.Close()
	})
	t.Cleanup(stop)
	return &Portico{Engine: e, Server: server, Stop: stop, files: maps.Clone(files)}
}

// Workspace builds and checks a project. A mistake in it fails the test.
func Workspace(t testing.TB, files Files) *catalog.Workspace {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	project, err := config.LoadFS(folder, func(name string) (string, bool) { return Password, name == "PASSWORD" })
	if err != nil {
		t.Fatal(err)
	}
	workspace, err := catalog.Build(project)
	if err == nil {
		err = rewrite.Check(workspace).Err()
	}
	if err != nil {
		t.Fatal(err)
	}
	return workspace
}

// Publish replaces some files, keeps the others, and serves the result.
func (p *Portico) Publish(t testing.TB, changed Files) {
	t.Helper()
	maps.Copy(p.files, changed)
	p.Engine.Publish(Workspace(t, p.files))
}

// URL logs in without TLS. Further parameters can be appended after an ampersand.
func (p *Portico) URL(user, database string) string {
	login := url.URL{
		Scheme: "postgres", User: url.UserPassword(user, Password), Host: p.Server.Addr().String(),
		Path: database, RawQuery: "sslmode=disable",
	}
	return login.String()
}

// Connect opens a connection that closes with the test.
func (p *Portico) Connect(t testing.TB, user, database string) *pgconn.PgConn {
	t.Helper()
	return pgtest.Connect(t, p.URL(user, database))
}
