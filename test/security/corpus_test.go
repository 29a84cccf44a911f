package security

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/pgtest"
)

// routes are the ways in which a statement can reach a warehouse. With five stores, each case takes every route.
var routes = []func(c *client, sql string, args [][]byte){
	func(c *client, sql string, args [][]byte) { oracle.MustAsk(c.t, c.PgConn, oracle.Binary, sql, args...) },
	func(c *client, sql string, args [][]byte) {
		c.ask("SELECT 1; " + inline(sql, args) + "; PREPARE p AS " + inline(sql, args) + "; EXECUTE p")
		c.ask("DEALLOCATE ALL")
	},
	func(c *client, sql string, args [][]byte) {
		_, _ = c.CopyTo(c.t.Context(), io.Discard, "COPY ("+inline(sql, args)+") TO STDOUT") // the transcript has the error
	},
	func(c *client, sql string, args [][]byte) {
		c.ask("EXPLAIN (VERBOSE, FORMAT JSON) "+sql, args...)
		c.ask("EXPLAIN (ANALYZE, TIMING off, SUMMARY off) "+sql, args...)
	},
	func(c *client, sql string, args [][]byte) {
		c.ask("BEGIN")
		c.ask("DECLARE c SCROLL CURSOR FOR "+sql, args...)
		c.ask("MOVE ALL c; FETCH BACKWARD ALL c")
		c.ask("ROLLBACK")
	},
}

func inline(sql string, args [][]byte) string {
	for i, arg := range args {
		sql = strings.ReplaceAll(sql, fmt.Sprint("$", i+1), "'"+strings.ReplaceAll(string(arg), "'", "''")+"'")
	}
	return sql
}

// TestOracles judges the corpus, and generated statements, by a reference database, by a twin, and by canaries.
func TestOracles(t *testing.T) {
	t.Parallel()
	full, twin := startFirm(t, true), startFirm(t, false)
	pgtest.Exec(t, full.url, read(t, "reference.sql"))
	corpus := oracle.Load(t, "testdata/cases/*.sql")
	for s, store := range stores {
		t.Run(store.name, func(t *testing.T) {
			t.Parallel()
			cases := slices.Concat(corpus, generate(uint64(s), *generated))
			for u, user := range restricted {
				t.Run(user.user, func(t *testing.T) {
					judge := pgtest.Connect(t, full.url+"&search_path=datasets&jit=off")
					seen, unseen := connect(t, full.Portico, user.user, store.name), connect(t, twin.Portico, user.user, store.name)
					for i, c := range cases {
						// On plain PostgreSQL every key meets the whole corpus. Otherwise the keys take turns.
						isTurn := (i+2*s)%len(restricted) == u
						if isTurn || i < len(corpus) && store.name == "postgres" {
							protocols := []oracle.Protocol{oracle.Simple, oracle.Binary}[u%2:][:1]
							oracle.Trial{Portico: seen.PgConn, Judge: judge, Approximate: store.isDuckDB(), Protocols: protocols}.Check(t, c)
						}
						if isTurn {
							compareTwins(t, seen, unseen, c, routes[(i+s)%len(routes)])
						}
					}
				})
			}
		})
	}
}

func compareTwins(t *testing.T, seen, unseen *client, c oracle.Case, route func(*client, string, [][]byte)) {
	t.Helper()
	request := func(to *client) {
		to.ask("RESET ALL;" + c.Setup)
		route(to, c.SQL, c.Args)
		to.ask("RESET ALL")
	}
	got, want := seen.transcript(request), unseen.transcript(request)
	for i := range got { // both end in ReadyForQuery, so they differ before either runs out
		if got[i] != want[i] {
			t.Errorf("%s\nmessage %d is %.300s\nbut the twin's is %.300s", c.SQL, i+1, got[i], want[i])
			return
		}
	}
}
