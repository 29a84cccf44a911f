package pgwire_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"portico/internal/pgtest"
	"portico/internal/sqlerr"
	"portico/proxy/pgwire"
	"portico/proxy/session"
)

const countBooks = "SELECT count(*) FROM books"

func TestCancelNeedsTheSecretAndStopsOneStatement(t *testing.T) {
	onEachWarehouse(t, func(t *testing.T, l library, database string) {
		conn := l.Connect(t, "owner", database)
		if err := conn.CancelRequest(t.Context()); err != nil { // dropped, since nothing runs
			t.Fatal(err)
		}
		expect(t, conn, "BEGIN; DECLARE c CURSOR FOR SELECT id FROM books ORDER BY 1; FETCH c; SAVEPOINT s", "")
		result := make(chan string)
		go func() { result <- ask(conn, slowQuery) }()
		l.awaitRunning(t, slowQuery)

		guess := l.dial(t)
		guess.add(&pgproto3.CancelRequest{ProcessID: conn.PID(), SecretKey: append([]byte{^conn.SecretKey()[0]}, conn.SecretKey()[1:]...)})
		guess.expect("closed", `\until Z`)
		select {
		case got := <-result:
			t.Fatalf("a wrong secret ended the query with %s", got)
		case <-time.After(100 * time.Millisecond):
		}
		if err := conn.CancelRequest(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got := <-result; got != "57014" {
			t.Errorf("got %s", got)
		}
		expect(t, conn, "ROLLBACK TO s; FETCH c", "2")
		expect(t, conn, countBooks, "7")
	})
}

func TestStatementTimeoutAppliesToEachExecute(t *testing.T) {
	onEachWarehouse(t, func(t *testing.T, l library, database string) {
		conn := l.Connect(t, "owner", database)
		expect(t, conn, countBooks, "7") // opens the warehouse
		expect(t, conn, "SET statement_timeout = 200", "")
		expect(t, conn, slowQuery, "57014")
		expect(t, conn, "BEGIN; DECLARE c NO SCROLL CURSOR FOR "+hugeQuery+"; MOVE c", "")
		time.Sleep(300 * time.Millisecond) // an open cursor may outlast the timeout
		expect(t, conn, "MOVE 50000 c", "")
		expect(t, conn, "MOVE ALL c", "57014")
		expect(t, conn, "ROLLBACK; "+countBooks, "7")
	})
}

func TestIdleTimeouts(t *testing.T) {
	l := start(t, pgwire.Options{})
	p := logIn(t, l.URL("guest", "library"))
	p.play("SET idle_in_transaction_session_timeout = 50; BEGIN; DECLARE c CURSOR FOR " + hugeQuery)
	p.expect("E FATAL 25P03, closed", `\until Z`)
	p = logIn(t, l.URL("guest", "library"))
	p.play("SET idle_session_timeout = 50; " + countBooks)
	p.expect("E FATAL 57P05, closed", `\until Z`)
}

func TestVanishingClientsLeaveNothingBehind(t *testing.T) {
	onEachWarehouse(t, func(t *testing.T, l library, database string) {
		witness := func() {
			conn := l.Connect(t, "owner", database)
			expect(t, conn, "SELECT added FROM books WHERE id = 1", "2024-01-01 10:00:00+00")
			_ = conn.Close(t.Context())
			l.awaitNoSessions(t)
		}
		witness()
		baseline := runtime.NumGoroutine()
		for _, lines := range [][]string{
			{`\query ` + slowQuery},
			{`\query ` + slowQuery, `\raw X`},
			{`\query ` + hugeQuery, `\until D`},
			{`\query COPY (` + hugeQuery + `) TO STDOUT`, `\until d`},
			{"BEGIN", `\parse - - ` + hugeQuery, `\bind p - - -`, `\execute p 1`, `\sync`},
			{"BEGIN ISOLATION LEVEL REPEATABLE READ", countBooks, "SAVEPOINT s", "SELECT 1 / (id - id) FROM books"},
		} {
			p := logIn(t, l.URL("owner", database))
			p.play("SET TIME ZONE 'Asia/Tokyo'")
			p.play(lines...)
			p.write()
			_ = p.socket.Close()
			l.awaitNoSessions(t)
			witness()
		}
		eventually(t, "the goroutines are gone", func() bool { return runtime.NumGoroutine() <= baseline })
	})
}

func heapInUse() int64 {
	runtime.GC()
	runtime.GC() // the second empties the pools and shrinks stacks further
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

func TestAClientThatStopsReadingIsCutOff(t *testing.T) {
	l := start(t, pgwire.Options{WriteTimeout: 500 * time.Millisecond})
	p := logIn(t, l.URL("guest", "library"))
	p.play(countBooks)
	before := heapInUse()
	p.play(`\query `+hugeQuery, `\until D`)
	eventually(t, "the session ends", func() bool {
		if grown := heapInUse() - before; grown > 8<<20 {
			t.Fatalf("memory grew by %d bytes", grown)
		}
		time.Sleep(50 * time.Millisecond)
		return len(l.Server.Sessions().Activities()) == 0
	})
	if replies := p.until('C'); replies[len(replies)-1] != "closed" {
		t.Error("a cut result was reported complete")
	}
	expect(t, l.Connect(t, "guest", "library"), countBooks, "7")
}

func TestAResultCutByTheWarehouseIsAnError(t *testing.T) {
	l := start(t, pgwire.Options{})
	p := logIn(t, l.URL("guest", "library"))
	p.play("BEGIN; DECLARE c NO SCROLL CURSOR FOR " + hugeQuery)
	pgtest.Exec(t, l.warehouse, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")
	if replies := p.play("MOVE ALL c"); len(replies) != 2 || !strings.HasPrefix(replies[0], "E ERROR") {
		t.Errorf("got %q", replies)
	}
	p.expect(`C ROLLBACK·, T count:20:8:-1:0, D "7", C SELECT 1·, Z I`, "ROLLBACK; "+countBooks)
}

// Both directions hold far more than the sockets' buffers, and the client writes it all before it reads.
func TestALongPipelineDoesNotDeadlock(t *testing.T) {
	l := start(t, pgwire.Options{})
	for _, mode := range []string{"disable", "require"} {
		p := logIn(t, strings.Replace(l.URL("guest", "library"), "disable", mode, 1))
		p.play("SET app.text = '"+strings.Repeat("x", 10_000)+"'", `\parse s 25 SHOW app.text`, `\sync`)
		const count = 2000
		for range count {
			p.add(&pgproto3.Bind{PreparedStatement: "s", Parameters: [][]byte{bytes.Repeat([]byte{'y'}, 10_000)}}, &pgproto3.Execute{})
		}
		if replies := p.play(`\sync`); len(replies) != 3*count+1 {
			t.Errorf("sslmode=%s: got %d replies", mode, len(replies))
		}
	}
}

func TestShutdownAndTerminationSayWhy(t *testing.T) {
	l := start(t, pgwire.Options{DrainTimeout: 50 * time.Millisecond})
	victim := logIn(t, l.URL("guest", "library")+"&application_name=victim")
	victim.play("BEGIN")
	a := l.Server.Sessions().Activities()[0]
	got := strings.Join([]string{a.User, a.Database, a.ApplicationName, a.State, a.Query}, ", ")
	if got != "guest, library, victim, idle in transaction, BEGIN" || a.TransactionStart.IsZero() {
		t.Errorf("got %+v", a)
	}
	l.Server.Sessions().Terminate(a.PID, session.ErrTerminated)
	victim.expect("E FATAL 57P01, closed", `\until Z`)

	idle, busy, stranger := logIn(t, l.URL("guest", "library")), logIn(t, l.URL("guest", "library")), l.dial(t)
	stranger.add(startupOf("guest"))
	stranger.until('R')
	busy.play(`\query ` + slowQuery)
	busy.write()
	l.awaitRunning(t, slowQuery)
	l.Stop()
	for _, p := range []*player{idle, busy, stranger} {
		p.expect("E FATAL 57P01, closed", `\until Z`)
	}
}

func TestLimits(t *testing.T) {
	l := start(t, pgwire.Options{Limits: session.Limits{Sessions: 1, Statements: 2, Portals: 2, Savepoints: 2, SpoolBytes: 100_000}})
	conn := l.Connect(t, "guest", "library")
	if got := outcome(t, l.URL("guest", "library")); got != "53300" {
		t.Errorf("a second session got %s", got)
	}
	for _, form := range []string{"PREPARE %s AS SELECT 1;", "DECLARE %s CURSOR FOR SELECT 1;", "SAVEPOINT %s;"} {
		expect(t, conn, "ROLLBACK; BEGIN;"+fmt.Sprintf(form, "a")+fmt.Sprintf(form, "b"), "")
		expect(t, conn, fmt.Sprintf(form, "c"), "54000")
	}
	expect(t, conn, "ROLLBACK; BEGIN; DECLARE c NO SCROLL CURSOR FOR "+hugeQuery+"; "+countBooks, "7")
	expect(t, conn, "MOVE 10 c", "")
	expect(t, conn, "MOVE ALL c", "53400")
	expect(t, conn, "ROLLBACK; DECLARE small CURSOR WITH HOLD FOR SELECT n FROM numbers ORDER BY 1", "")
	expect(t, conn, "FETCH small", "1")
	expect(t, conn, "SELECT '"+strings.Repeat("x", 17<<20)+"'", "54000")
}

func TestACursorWithoutSCROLLKeepsOnlyShortResults(t *testing.T) {
	conn := start(t, pgwire.Options{}).Connect(t, "guest", "library")
	expect(t, conn, "BEGIN; DECLARE c CURSOR FOR "+hugeQuery+"; MOVE 1000 c; MOVE FIRST c; MOVE 600000 c", "")
	expect(t, conn, "MOVE PRIOR c", "55000")
}

func TestIdleConnectionsAreSmall(t *testing.T) {
	l := start(t, pgwire.Options{})
	const count = 200
	logIn(t, l.URL("guest", "library")).play(countBooks)
	before := heapInUse()
	for range count {
		p := logIn(t, l.URL("guest", "library"))
		p.play(countBooks + " -- " + strings.Repeat("x", 50_000))
		p.frontend = nil
	}
	each := (heapInUse() - before) / count
	if t.Logf("%d bytes each, the client's share included", each); each > 40<<10 {
		t.Fail()
	}
}

func TestDamagedMessagesEndAtMostTheirOwnSession(t *testing.T) {
	var log strings.Builder
	l := start(t, pgwire.Options{Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelError}))})
	bystander, random := l.Connect(t, "guest", "library"), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		p := logIn(t, l.URL("guest", "library"))
		for _, line := range []string{
			"BEGIN", `\parse s 23 SELECT * FROM books WHERE id > $1`, `\bind p s 1 1 \x00000001`, `\describe P p`,
			`\execute p 2`, `\run FETCH 1 p`, `\close S s`, `\sync`, "COPY books TO STDOUT (FORMAT csv)",
		} {
			p.queue(line)
		}
		for range 2 {
			p.pending[random.IntN(len(p.pending))] = byte(random.Uint32())
		}
		p.write()
		_ = p.socket.(*net.TCPConn).CloseWrite()
		p.until(0)
	}
	expect(t, bystander, countBooks, "7")
	if l.Stop(); log.Len() > 0 {
		t.Error(log.String())
	}
}

func TestAPanicIsLoggedAndNotShown(t *testing.T) {
	var log strings.Builder
	err := pgwire.Guarded(slog.New(slog.NewTextHandler(&log, nil)), func() error { panic("canary") })
	if sqlerr.Code(err) != "XX000" || strings.Contains(err.Error(), "canary") || !strings.Contains(log.String(), "canary") {
		t.Errorf("got %v, and logged %s", err, &log)
	}
}
