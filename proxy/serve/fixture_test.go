package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/catalog/store"
	"portico/internal/pgtest"
	"portico/proxy/pgwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	patience = time.Minute
	// Every password starts with canary.
	canary = "canary"
	// slowQuery returns nothing for hours.
	slowQuery = "SELECT max(a.n + b.n + c.n + d.n) FROM numbers a, numbers b, numbers c, numbers d"
)

var storeKey = store.GenerateKey()

// warehouse has the tables old and new, whose label is their name after a prefix.
func warehouse(t testing.TB, prefix string) string {
	return pgtest.Database(t, fmt.Sprintf(`CREATE TABLE old AS SELECT '%[1]sold' AS label; CREATE TABLE new AS SELECT '%[1]snew' AS label;
		CREATE TABLE numbers AS SELECT generate_series(1, 1000) AS n`, prefix))
}

// shop is a project whose datasets a and b are both on one table.
func shop(workspace, warehouse, table string) map[string]string {
	return map[string]string{"portico.yaml": fmt.Sprintf(`workspace: %[1]s
connections: [{name: c, type: postgres, url: "%[2]s", pool_size: 2}]
deployments: [{name: live}]
datasets:
  - {name: a, columns: [{name: label, type: text}]}
  - {name: b, columns: [{name: label, type: text}]}
  - {name: numbers, primary_connection: c, table: public.numbers, columns: [{name: n, type: integer}]}
mappings:
  - {deployment: live, dataset: a, connection: c, physical_table: public.%[3]s}
  - {deployment: live, dataset: b, connection: c, physical_table: public.%[3]s}
roles: [{name: r, deployments: [live], read: ["*"]}]
users: [{name: clerk, password: canary-%[1]s, roles: [r, luminary]}]
`, workspace, warehouse, table), "tally.cml": `node: tally
dataset: numbers
dimensions: [{name: id, sql: n, primary_key: true}]
measures: [{name: total, type: sum, sql: n, owner: clerk}]
`}
}

// site is a store, and what an operator does to it.
type site struct {
	testing.TB
	*store.Store
	location, dir string
}

func onBothStores(t *testing.T, test func(s site)) {
	t.Run("SQLite", func(t *testing.T) { test(openSite(t, t.TempDir(), storeKey)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(openSite(t, pgtest.Database(t), storeKey)) })
}

func openSite(t testing.TB, location, key string) site {
	opened, err := store.Open(t.Context(), location, store.Options{Create: true, Keys: key, Check: Fit})
	s := site{t, opened, location, t.TempDir()}
	s.must(err)
	t.Cleanup(opened.Close)
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) write(project map[string]string) {
	for name, text := range project {
		s.must(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644))
	}
}

func (s site) apply(project map[string]string) {
	s.Helper()
	s.write(project)
	source, err := store.OpenFolder(s.Context(), s.dir)
	s.must(err)
	defer source.Close()
	_, err = s.Apply(s.Context(), source, store.ApplyOptions{})
	s.must(err)
}

func (s site) edit(workspace string, e store.Edit) {
	s.Helper()
	_, err := s.Edit(s.Context(), workspace, e, store.Note{})
	s.must(err)
}

func repoint(dataset, table string) store.Edit {
	return store.SetMapping(store.Mapping{Deployment: "live", Dataset: dataset, PhysicalTable: "public." + table})
}

func (s site) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("never true: %s", what)
		}
	}
}

// server is a running Portico. When the test ends, its log must hold no secret.
type server struct {
	site
	address string
	stop    func()

	mu  sync.Mutex
	log strings.Builder
}

func (s *server) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func (s *server) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *server) awaitLog(text string) {
	s.Helper()
	s.eventually("the log has "+text, func() bool { return strings.Contains(s.logged(), text) })
}

// serve starts a server that has a connection of its own to the store.
func (s site) serve(maxStale time.Duration) *server {
	own := openSite(s.TB, s.location, storeKey)
	return s.start(func(ctx context.Context, options Options) error {
		options.MaxStale = maxStale
		return Store(ctx, own.Store, options)
	})
}

var listening = regexp.MustCompile(`msg=serving .*address=(\S+)`)

func (s site) start(run func(context.Context, Options) error) *server {
	running := &server{site: s}
	running.stop = background(func(ctx context.Context) {
		if err := run(ctx, Options{Options: pgwire.Options{Address: "127.0.0.1:0", Log: slog.New(slog.NewTextHandler(running, nil))}}); err != nil {
			s.Error(err)
		}
	})
	s.Cleanup(func() {
		running.stop()
		log := running.logged()
		if s.Failed() || strings.Contains(log, canary) || strings.Contains(log, pgtest.Password) || strings.Contains(log, storeKey) {
			s.Errorf("the test failed, or the log holds a secret:\n%s", log)
		}
	})
	running.awaitLog("msg=serving")
	running.address = listening.FindStringSubmatch(running.logged())[1]
	return running
}

func (s *server) url(user, password, database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", user, password, s.address, database)
}

func (s *server) connect(workspace string) *pgconn.PgConn {
	s.Helper()
	return pgtest.Connect(s.TB, s.url("clerk", "canary-"+workspace, workspace))
}

// logIn gives the refusal, if any.
func (s *server) logIn(password, database string) string {
	conn, err := pgconn.Connect(s.Context(), s.url("clerk", password, database))
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fmt.Sprintf("%s %+v", failure.Code, *failure)
	}
	s.must(err)
	_ = conn.Close(s.Context())
	return ""
}

// ask gives the cells of the last result, or the error's code.
func ask(conn *pgconn.PgConn, sql string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	results, err := conn.Exec(ctx, sql).ReadAll()
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	} else if err != nil {
		return err.Error()
	}
	return strings.Trim(fmt.Sprintf("%s", results[len(results)-1].Rows), "[]")
}

func (s site) expect(conn *pgconn.PgConn, sql, want string) {
	s.Helper()
	if got := ask(conn, sql); got != want {
		s.Fatalf("%s: got %s, want %s", sql, got, want)
	}
}

func (s site) await(conn *pgconn.PgConn, sql, want string) {
	s.Helper()
	s.eventually(sql+" gives "+want, func() bool { return ask(conn, sql) == want })
}

// relay stands before a PostgreSQL store. While its gate is locked nothing passes, as when a network drops packets.
type relay struct {
	location string
	gate     sync.RWMutex
	mu       sync.Mutex
	sockets  []net.Conn
	refusing bool
}

func (s site) relay() *relay {
	target, err := url.Parse(s.location)
	s.must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	r := &relay{location: strings.Replace(s.location, target.Host, listener.Addr().String(), 1)}
	var running sync.WaitGroup
	running.Go(func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", target.Host)
			if err != nil || !r.admit(near, far) {
				near.Close()
				continue
			}
			running.Go(func() { r.pass(near, far) })
			running.Go(func() { r.pass(far, near) })
		}
	})
	s.Cleanup(func() { listener.Close(); r.refuse(true); running.Wait() })
	return r
}

func (r *relay) admit(near, far net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sockets = append(r.sockets, near, far); r.refusing {
		far.Close()
	}
	return !r.refusing
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (r *relay) pass(from, to net.Conn) {
	defer to.Close()
	_, _ = io.Copy(writerFunc(func(data []byte) (int, error) {
		r.gate.RLock()
		defer r.gate.RUnlock()
		return to.Write(data)
	}), from)
}

// refuse cuts every connection, and says whether new ones are cut too.
func (r *relay) refuse(refusing bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, socket := range r.sockets {
		socket.Close()
	}
	r.sockets, r.refusing = nil, refusing
}
