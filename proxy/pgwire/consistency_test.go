package pgwire_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/proxy/pgwire"
)

func TestIsolationLevelsReadWhatTheyPromise(t *testing.T) {
	l := start(t, pgwire.Options{})
	conn, writer := l.Connect(t, "guest", "library"), pgtest.Connect(t, l.warehouse)
	for begin, want := range map[string]string{
		"BEGIN":                                 "8",
		"BEGIN ISOLATION LEVEL REPEATABLE READ": "7",
		"BEGIN ISOLATION LEVEL SERIALIZABLE":    "7",
	} {
		expect(t, conn, begin+"; SAVEPOINT s; "+countBooks, "7")
		expect(t, conn, "ROLLBACK TO s; DECLARE c CURSOR FOR "+countBooks, "")
		expect(t, writer, "INSERT INTO books (id) VALUES (8)", "")
		expect(t, conn, countBooks, want)
		expect(t, conn, "FETCH c", "7")
		expect(t, conn, "COMMIT; "+countBooks, "8")
		expect(t, writer, "DELETE FROM books WHERE id = 8", "")
	}
}

func TestATransactionNeedsOnlyItsOwnConnection(t *testing.T) {
	onEachWarehouse(t, func(t *testing.T, l library, database string) {
		conn := l.Connect(t, "owner", database)
		expect(t, conn, "SET statement_timeout = '20s'; BEGIN ISOLATION LEVEL REPEATABLE READ; "+countBooks, "7")
		expect(t, conn, "SELECT count(*) > 0 FROM numbers", "t")
	})
}

func TestExecuteKeepsEveryDigitOfItsArguments(t *testing.T) {
	conn := start(t, pgwire.Options{}).Connect(t, "guest", "library")
	expect(t, conn, "SET extra_float_digits = -10; PREPARE p(float8) AS SELECT $1 = 0.123456789; EXECUTE p(0.123456789)", "t")
}

// After any of these changes, the guest must never again see a row of shelf b.
var revocations = map[string]string{
	"a key":         access + "data_keys: [{name: k, dataset: books, filter: shelf <> 'b'}]",
	"a mask":        access + `data_gates: [{name: g, dataset: books, columns: [shelf], mask: "'?'"}]`,
	"a gate":        access + "data_gates: [{name: g, dataset: books, columns: [shelf]}]",
	"no grant":      strings.Replace(access, "datasets.books, ", "", 1),
	"no deployment": strings.Replace(access, "[main]", "[embedded]", 1),
	"no user":       strings.Replace(access, "guest", "other", 1),
}

func TestAPolicyChangeReachesEveryStep(t *testing.T) {
	const query = "SELECT shelf FROM books WHERE id > 1 ORDER BY id"
	l := start(t, pgwire.Options{})
	for _, steps := range [][][]string{
		{{`\parse s - ` + query}, {`\describe S s`}, {`\bind p s - -`}, {`\describe P p`}, {`\execute p 1`}, {`\execute p 0`}},
		{{`\run PREPARE s AS ` + query}, {`\run EXECUTE s`}},
		{{`\run DECLARE c CURSOR FOR ` + query}, {`\run FETCH c`}, {`\run FETCH ALL c`}},
		{{`\run DECLARE c SCROLL CURSOR WITH HOLD FOR ` + query, `\run MOVE ALL c`, `\run COMMIT`}, {`\run FETCH BACKWARD ALL c`}},
		{{`\run DECLARE c CURSOR FOR ` + query, `\parse - - FETCH ALL c`, `\bind p - - -`, `\execute p 1`}, {`\execute p 0`}},
		{{`\run SELECT 1`}, {`\run COPY (` + query + `) TO STDOUT`}},
	} {
		// seesShelf plays the steps, publishing the policies before one of them.
		seesShelf := func(t *testing.T, policies string, before int) bool {
			l.Publish(t, porticotest.Files{accessFile: access})
			p := logIn(t, l.URL("guest", "library"))
			replies := p.play("BEGIN")
			for i := 0; i < len(steps) && !slices.Contains(replies, "closed"); i++ {
				if i == before {
					l.Publish(t, porticotest.Files{accessFile: policies})
				}
				replies = append(replies, p.play(append(steps[i], `\sync`)...)...)
			}
			return slices.Contains(replies, `D "b"`) || slices.Contains(replies, "d b")
		}
		for before := 1; before < len(steps); before++ {
			t.Run(fmt.Sprint(steps[before]), func(t *testing.T) {
				if !seesShelf(t, access+"  - {name: new, password: x, roles: [visitor]}", before) {
					t.Error("a change for another user took rows away")
				}
				for name, policies := range revocations {
					t.Run(name, func(t *testing.T) {
						if seesShelf(t, policies, before) {
							t.Error("hidden rows were sent")
						}
					})
				}
			})
		}
	}
}

func TestARemovedUserIsDisconnected(t *testing.T) {
	l := start(t, pgwire.Options{})
	p := logIn(t, l.URL("guest", "library"))
	l.Publish(t, porticotest.Files{accessFile: revocations["no user"]})
	p.expect("E FATAL 28000, closed", "SHOW role")
}

func TestTheDeploymentSettingMovesPreparedStatements(t *testing.T) {
	l := start(t, pgwire.Options{})
	pgtest.Exec(t, l.warehouse, "DELETE FROM books WHERE id > 1")
	conn := l.Connect(t, "owner", "library")
	expect(t, conn, "PREPARE n AS "+countBooks+"; SHOW portico.deployment", "main")
	expect(t, conn, "BEGIN; SET LOCAL portico.deployment = embedded; EXECUTE n", "7")
	expect(t, conn, "DECLARE c CURSOR WITH HOLD FOR "+countBooks+"; COMMIT; EXECUTE n", "1")
	expect(t, conn, "FETCH c", "7")
	expect(t, conn, "SET ROLE owner; SET SESSION AUTHORIZATION owner; SHOW role", "owner")
}

func TestExplain(t *testing.T) {
	onEachWarehouse(t, func(t *testing.T, l library, database string) {
		conn := l.Connect(t, "owner", database)
		expect(t, conn, "PREPARE q AS SELECT id FROM books WHERE id > $1", "")
		for sql, pattern := range map[string]string{
			"EXPLAIN " + slowQuery:                        `(?s)^[^\n]+  \(cost=0\.00\.\.0\.00 rows=0 width=0\)\n.* on \S*numbers`,
			"EXPLAIN (COSTS off) TABLE books":             `^[^(]+$`,
			"EXPLAIN ANALYZE VERBOSE EXECUTE q(4)":        `(?s)^[^\n]+\(actual time=[\d.]+ rows=3 loops=1\).*\nExecution Time: [\d.]+ ms$`,
			"EXPLAIN ANALYZE SELECT 1/(id-id) FROM books": `^22012$`,
			"EXPLAIN (TIMING) SELECT 1":                   `^22023$`,
			"EXPLAIN (COLOUR) SELECT 1":                   `^42601$`,
		} {
			if got := ask(conn, sql); !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("%s: got %s", sql, got)
			}
		}
		var plans []struct{ Plan map[string]any }
		document := ask(conn, "EXPLAIN (FORMAT JSON, ANALYZE) SELECT shelf, count(*) FROM books GROUP BY 1")
		if err := json.Unmarshal([]byte(document), &plans); err != nil || plans[0].Plan["Actual Rows"] != 4.0 || plans[0].Plan["Plans"] == nil {
			t.Errorf("%v: %s", err, document)
		}
	})
}
