package tpc

import (
	"flag"
	"fmt"
	"regexp"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/test/twins"
)

var scale = flag.Float64("scale", 0.05, "the scale factor of the data")

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestH(t *testing.T) { run(t, H, 22, 21) }

func TestDS(t *testing.T) { run(t, DS, 99, 70) }

// run needs some queries to return rows, since two empty results agree too easily.
func run(t *testing.T, suite Suite, queries, leastWithRows int) {
	t.Parallel()
	fixture := suite.Load(t, *scale)
	portico, judge := porticotest.Start(t, twins.Project(t, fixture.Warehouses)), pgtest.Connect(t, fixture.Postgres)
	conns := map[string]*pgconn.PgConn{}
	for _, deployment := range twins.Deployments {
		conns[deployment] = portico.Connect(t, twins.User, twins.Database(deployment))
	}
	ran, withRows := 0, 0
	for i, query := range fixture.Queries {
		t.Run(fmt.Sprintf("q%02d", i+1), func(t *testing.T) {
			want := oracle.MustAsk(t, judge, oracle.Simple, query)
			if ran++; want.Err != nil {
				t.Fatalf("the judge gives %s", want)
			} else if len(want.Rows) > 0 {
				withRows++
			}
			for deployment, conn := range conns {
				comparison := oracle.Comparison{Ordered: true, Approximate: deployment != "postgres"}
				got := oracle.MustAsk(t, conn, oracle.Simple, query)
				diff := comparison.Diff(got, want)
				if diff != "" && got.Err == nil {
					total := withoutTies(query, len(want.Columns))
					diff = comparison.Diff(oracle.MustAsk(t, conn, oracle.Simple, total), mustSucceed(t, judge, total))
				}
				if diff != "" {
					t.Errorf("%s: %s", deployment, diff)
				}
			}
		})
	}
	t.Logf("%d of %d queries return rows", withRows, ran)
	if len(fixture.Queries) != queries || ran-withRows > queries-leastWithRows {
		t.Errorf("want %d queries, at least %d of them with rows", queries, leastWithRows)
	}
}

func mustSucceed(t *testing.T, conn *pgconn.PgConn, query string) oracle.Answer {
	t.Helper()
	answer := oracle.MustAsk(t, conn, oracle.Simple, query)
	if answer.Err != nil {
		t.Fatalf("%s\n%s", query, answer)
	}
	return answer
}

var ending = regexp.MustCompile(`(?i)(\s+LIMIT\s+\d+)?[\s;]*$`)

// withoutTies adds every column to the ORDER BY with which a query ends.
func withoutTies(query string, columns int) string {
	at, terms := ending.FindStringIndex(query)[0], ""
	for i := range columns {
		terms += fmt.Sprint(", ", i+1)
	}
	return query[:at] + terms + query[at:]
}
