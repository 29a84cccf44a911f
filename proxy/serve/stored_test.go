package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/catalog/store"
	"portico/config"
	"portico/internal/pgtest"
	"portico/proxy/pgwire"
)

func TestChangesUnderLoadFailNoQueryAndComeWhole(t *testing.T) {
	onBothStores(t, func(s site) {
		urls := map[string]string{"x": warehouse(t, "x"), "y": warehouse(t, "y")}
		s.apply(shop("shop", urls["x"], "old"))
		running := s.serve(0)
		const query = "SELECT a.label, b.label FROM a, b"
		var answers atomic.Int64
		var clients []func(context.Context)
		for i := range 8 { // more than the pool holds, so that some are always queued for it
			conn := running.connect("shop")
			s.expect(conn, "PREPARE p AS "+query, "")
			sql := []string{query, "EXECUTE p"}[i%2]
			clients = append(clients, func(ctx context.Context) {
				for ; ctx.Err() == nil; answers.Add(1) {
					if got := strings.Fields(ask(conn, sql)); len(got) != 2 || got[0] != got[1] {
						s.Errorf("%s gave %v", sql, got)
						return
					}
				}
			})
		}
		observer, reader := running.connect("shop"), running.connect("shop")
		s.expect(reader, "BEGIN; DECLARE c CURSOR FOR SELECT label FROM a, numbers; FETCH c", "xold")
		stop := background(clients...)
		defer stop()
		for i := range 16 {
			place, table := []string{"x", "y", "y", "x"}[i%4], []string{"new", "new", "old", "old"}[i%4]
			s.apply(shop("shop", urls[place], table))
			s.await(observer, "TABLE a", place+table)
		}
		stop()
		s.edit("shop", repoint("a", "new"))
		s.await(observer, "TABLE a", "xnew")
		s.expect(reader, "FETCH c", "xold")
		s.Logf("%d answers", answers.Load())
	})
}

func TestWorkspacesNeverSeeEachOther(t *testing.T) {
	onBothStores(t, func(s site) {
		s.apply(shop("north", warehouse(t, "north "), "old"))
		s.apply(shop("south", warehouse(t, "south "), "old"))
		s.edit("south", store.AddUser(store.UserChange{Name: "southerner", Password: canary}))
		running := s.serve(0)
		conns := map[string]*pgconn.PgConn{"north": running.connect("north"), "south": running.connect("south")}
		for range 3 {
			for name, conn := range conns {
				s.expect(conn, "SELECT label FROM a WHERE label <> 'x'", name+" old")
				s.expect(conn, "SELECT datname FROM pg_database", name)
				s.expect(conn, "SELECT datname, count(*) FROM pg_stat_activity GROUP BY 1", name+" 1")
			}
		}
		north, south := conns["north"], conns["south"]
		s.expect(north, fmt.Sprint("SELECT pg_terminate_backend(", south.PID(), ")"), "f")
		s.expect(north, "SELECT count(*) FROM pg_roles WHERE rolname = 'southerner'", "0")

		wrong := running.logIn("canary-south", "north")
		for _, database := range []string{"west", "west__live", "north__live", "__", "North"} {
			if got := running.logIn("canary-south", database); got != wrong || !strings.HasPrefix(got, "28P01") {
				s.Errorf("%s: got %s, want %s", database, got, wrong)
			}
		}
		if got := running.logIn("canary-north", "north__live") + running.logIn("canary-north", "north__dead"); !strings.HasPrefix(got, "3D000") {
			s.Errorf("got %s", got)
		}

		answer := running.startSlowQuery(south)
		running.cancel(south.PID(), north.SecretKey())
		running.cancel(north.PID(), south.SecretKey())
		s.edit("north", repoint("a", "new"))
		s.await(north, "TABLE a", "north new")
		if len(answer) > 0 {
			s.Fatalf("another workspace's key ended the query with %s", <-answer)
		}
		running.cancel(south.PID(), south.SecretKey())
		s.expectCancelled(answer)
		s.expect(south, "TABLE a", "south old")
	})
}

func (s *server) startSlowQuery(conn *pgconn.PgConn) chan string {
	answer, watcher := make(chan string, 1), pgtest.Connect(s.TB, pgtest.Shared(s.TB).URL("postgres"))
	go func() { answer <- ask(conn, slowQuery) }()
	s.await(watcher, "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'portico' AND state = 'active' AND query LIKE '%max%numbers%'", "1")
	return answer
}

func (s site) expectCancelled(answer chan string) {
	s.Helper()
	if got := <-answer; got != "57014" {
		s.Fatalf("got %s", got)
	}
}

// exchange sends messages on a new connection, and gives the server's reply to the last.
func (s *server) exchange(messages ...pgproto3.FrontendMessage) (reply pgproto3.BackendMessage) {
	socket, err := net.DialTimeout("tcp", s.address, patience)
	s.must(err)
	defer socket.Close()
	client := pgproto3.NewFrontend(socket, socket)
	for _, message := range messages {
		client.Send(message)
		s.must(client.Flush())
		reply, _ = client.Receive() // a request to cancel gets none
	}
	return reply
}

func (s *server) cancel(pid uint32, secret []byte) {
	s.exchange(&pgproto3.CancelRequest{ProcessID: pid, SecretKey: secret})
}

func (s *server) salt(user, database string) string {
	reply := s.exchange(
		&pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: map[string]string{"user": user, "database": database}},
		&pgproto3.SASLInitialResponse{AuthMechanism: "SCRAM-SHA-256", Data: []byte("n,,n=,r=nonce")})
	_, salt, _ := strings.Cut(string(reply.(*pgproto3.AuthenticationSASLContinue).Data), ",s=")
	return salt
}

func TestSaltsDoNotShowWhatExists(t *testing.T) {
	s := openSite(t, t.TempDir(), storeKey)
	s.apply(shop("shop", warehouse(t, ""), "old"))
	a, b := s.serve(0), s.serve(0)
	var salts []string
	for _, login := range [][2]string{{"clerk", "shop"}, {"nobody", "shop"}, {"clerk", "nowhere"}, {"nobody", "nowhere"}} {
		salt := a.salt(login[0], login[1])
		if other := b.salt(login[0], login[1]+"__any"); other != salt || slices.Contains(salts, salt) || len(salts) > 0 && len(salt) != len(salts[0]) {
			t.Errorf("%v: got %s and %s after %v", login, salt, other, salts)
		}
		salts = append(salts, salt)
	}
}

func TestWorkspacesComeAndGo(t *testing.T) {
	onBothStores(t, func(s site) {
		running, url := s.serve(0), warehouse(t, "")
		appears := func(name, table string) *pgconn.PgConn {
			s.apply(shop(name, url, table))
			s.eventually(name+" is served", func() bool { return running.logIn("canary-"+name, name) == "" })
			return running.connect(name)
		}
		stays, goes := appears("stays", "old"), appears("goes", "old")
		answer := running.startSlowQuery(goes)
		s.must(s.DeleteWorkspace(s.Context(), "goes"))
		if got := <-answer + " " + running.logIn("canary-goes", "goes"); !strings.HasPrefix(got, "57P04 28P01") {
			s.Errorf("got %s", got)
		}
		s.expect(appears("goes", "new"), "TABLE a", "new")
		s.edit("stays", store.DeleteUser("clerk"))
		s.await(stays, "TABLE a", "28000")
	})
}

func TestAWorkspaceThatFailsToLoadLeavesTheOthers(t *testing.T) {
	s, url := openSite(t, t.TempDir(), storeKey), warehouse(t, "")
	careless, err := store.Open(t.Context(), s.location, store.Options{Keys: storeKey, Check: func(*config.Project) error { return nil }})
	s.must(err)
	defer careless.Close()
	spoil := func(workspace string) {
		_, err := careless.Edit(t.Context(), workspace, store.SetMapping(store.Mapping{Deployment: "live", Dataset: "absent"}), store.Note{})
		s.must(err)
	}
	for _, name := range []string{"good", "early", "late"} {
		s.apply(shop(name, url, "old"))
	}
	spoil("early")
	running := s.serve(2 * time.Second)
	running.awaitLog(`workspace=early version=2 for=2s error="mapping live/absent: `)
	good, late := running.connect("good"), running.connect("late")
	spoil("late")
	running.awaitLog(`workspace=late version=2`)
	s.expect(late, "TABLE a", "old")
	s.await(late, "TABLE a", "57P03")
	s.await(good, "TABLE a", "old")
	_, err = s.Rollback(t.Context(), "late", store.Newest, store.Note{})
	s.must(err)
	s.await(late, "TABLE a", "old")
}

func TestServersAndKeys(t *testing.T) {
	onBothStores(t, func(s site) {
		s.apply(shop("shop", warehouse(t, "x"), "old"))
		conn, next := s.serve(0).connect("shop"), store.GenerateKey()
		_, err := s.RotateKey(s.Context(), next, false)
		s.must(err)
		rotated := openSite(t, s.location, next)
		rotated.dir = s.dir
		rotated.apply(shop("shop", warehouse(t, "y"), "old"))
		s.await(conn, "TABLE a", "yold")
		for key, want := range map[string]error{"": store.ErrNoKey, storeKey: store.ErrWrongKey} {
			options := Options{Options: pgwire.Options{Address: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler)}}
			if err := Store(s.Context(), openSite(t, s.location, key).Store, options); !errors.Is(err, want) {
				s.Errorf("got %v, want %v", err, want)
			}
		}
	})
}

func TestDuckDBFindsItsFilesFromTheStore(t *testing.T) {
	s := openSite(t, t.TempDir(), "")
	s.apply(map[string]string{
		"portico.yaml": `workspace: local
connections: [{name: c, type: duckdb, init: [seed.sql]}]
deployments: [{name: live}]
datasets: [{name: a, primary_connection: c, table: t, columns: [{name: label, type: text}]}]
roles: [{name: r, deployments: [live], read: ["*"]}]
users: [{name: clerk, password: canary-local, roles: [r]}]
`,
		"seed.sql": "CREATE TABLE t AS FROM read_csv('labels.csv', header = true);\n", "labels.csv": "label\nfrom a file\n",
	})
	s.write(map[string]string{"seed.sql": "not what was applied"})
	s.expect(s.serve(0).connect("local"), "TABLE a", "from a file")
}
