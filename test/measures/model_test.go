package measures_test

import (
	"fmt"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/proxy/engine"
)

func TestOnlyWhatIsNeededIsRead(t *testing.T) {
	portico, _ := library(t)
	for sql, want := range map[string]string{
		"SELECT genre, worth, mean_price, worth_each FROM books GROUP BY 1":                    "books",
		"SELECT genre, worth FROM (SELECT * FROM catalogue) t GROUP BY 1":                      "books",
		"SELECT country, worth FROM catalogue GROUP BY 1":                                      "books authors",
		"SELECT genre, days_lent FROM catalogue GROUP BY 1":                                    "books loans",
		"SELECT branch, worth, days_lent, count(*) FROM catalogue GROUP BY 1":                  "books loans",
		"SELECT genre, days_lent FROM books b JOIN loans l ON l.book_id = b.id GROUP BY genre": "books loans",
	} {
		printed, err := engine.WarehouseSQL(portico.Engine.Workspace(), "keeper", "", sql)
		var tables []string
		for _, part := range strings.Split(printed, `"public"."`)[1:] {
			tables = append(tables, part[:strings.IndexByte(part, '"')])
		}
		if got := strings.Join(tables, " "); got != want || err != nil {
			t.Errorf("%s reads %q, not %q: %v", sql, got, want, err)
		}
	}
}

const branches = `node: branches
table: branches
connection: %s
dimensions: [{name: name, role: primary_key}, {name: floor, sql: '"Floor"'}]
measures: [{name: total_rent, type: sum, sql: rent}]
`

func TestANodeOnATableTakesItsColumnsAndPolicies(t *testing.T) {
	portico, judges := library(t)
	for _, connection := range []string{"pg", "duck"} {
		portico.Publish(t, porticotest.Files{
			"branches.cml":          fmt.Sprintf(branches, connection),
			"branches.portico.yaml": `data_keys: [{name: ground, dataset: branches, filter: '"Floor" = 1'}]`,
		})
		trial := oracle.Trial{Portico: portico.Connect(t, "keeper", "lab"), Judge: pgtest.Connect(t, judges["keeper"])}
		trial.Check(t, oracle.Case{
			SQL: "SELECT floor, MEASURE(total_rent) AS rent FROM branches GROUP BY 1",
			Is:  `SELECT "Floor" AS floor, sum(rent) AS rent FROM branches WHERE "Floor" = 1 GROUP BY 1`,
		})
		trial.Check(t, oracle.Case{SQL: "SELECT * FROM datasets.branches", Fails: true, Code: "42P01"})
	}
}

func TestMistakesInANodeOnATableFailClosed(t *testing.T) {
	portico, _ := library(t)
	portico.Publish(t, porticotest.Files{"branches.cml": strings.Replace(fmt.Sprintf(branches, "pg"), "{name: floor,", "{name: wing, role: primary_key}, {name: floor,", 1)})
	expect(t, portico, "keeper", "SELECT MEASURE(total_rent) FROM branches", "180.5")
	expect(t, portico, "keeper", "SELECT MEASURE(total_rent) FROM branches, books", "0A000")
	for policy, want := range map[string]string{
		"data_keys: [{name: k, dataset: branches, filter: flor = 1}]":                 "42501",
		"data_gates: [{name: g, dataset: branches, columns: [rent], mask: rnet * 0}]": "42501",
		"data_gates: [{name: g, dataset: branches, columns: [rnet]}]":                 "55000",
	} {
		portico.Publish(t, porticotest.Files{"branches.portico.yaml": policy})
		expect(t, portico, "keeper", "SELECT MEASURE(total_rent) FROM branches", want)
	}
}

func TestANodeWaitsForItsTable(t *testing.T) {
	portico, judges := library(t)
	portico.Publish(t, porticotest.Files{"later.cml": "{node: later, table: later, connection: pg, dimensions: [{name: n}]}"})
	conn := portico.Connect(t, "keeper", "lab")
	if answer := oracle.MustAsk(t, conn, oracle.Simple, "SELECT n FROM later"); answer.Code() != "55000" {
		t.Errorf("before the table exists: %s", answer)
	}
	superseded := portico.Engine.Inspect().Superseded
	pgtest.Exec(t, judges["keeper"], "CREATE TABLE later AS SELECT 7 AS n")
	<-superseded
	if answer := oracle.MustAsk(t, conn, oracle.Simple, "SELECT n FROM later"); len(answer.Rows) != 1 {
		t.Errorf("once the table exists: %s", answer)
	}
}

func TestAJoinOnAMaskedColumnIsHidden(t *testing.T) {
	portico, _ := library(t)
	portico.Publish(t, porticotest.Files{"more.portico.yaml": "data_gates: [{name: g, dataset: books, columns: [author_id], mask: '0', except: [staff]}]"})
	for user, want := range map[string]string{"keeper": "", "reader": "42703"} {
		for _, sql := range []string{"SELECT country FROM catalogue", "SELECT author_count FROM catalogue", "SELECT books_each FROM authors"} {
			if answer := oracle.MustAsk(t, portico.Connect(t, user, "lab"), oracle.Simple, sql); answer.Code() != want {
				t.Errorf("%s as %s: %s", sql, user, answer)
			}
		}
	}
}

func TestPlansCannotGrowWithoutEnd(t *testing.T) {
	portico, _ := library(t)
	sql := "WITH c0 AS (SELECT id, worth FROM books)"
	for i := range 40 {
		sql += fmt.Sprintf(", c%d AS (SELECT a.id, b.worth FROM c%d a JOIN c%[2]d b ON a.id = b.id AND a.worth IS NULL)", i+1, i)
	}
	if answer := oracle.MustAsk(t, portico.Connect(t, "keeper", "lab"), oracle.Simple, sql+" SELECT MEASURE(worth) FROM c40"); answer.Code() != "54001" {
		t.Error(answer)
	}
}

// A fence would keep PostgreSQL from scanning in parallel.
func TestSumsOfPlainNumericsNeedNoFence(t *testing.T) {
	portico, _ := library(t)
	portico.Publish(t, porticotest.Files{"library.portico.yaml": strings.ReplaceAll(read(t, "library.portico.yaml"), `"numeric(6,2)"`, "numeric")})
	printed, err := engine.WarehouseSQL(portico.Engine.Workspace(), "reader", "", "SELECT genre, worth, days_lent FROM catalogue GROUP BY 1")
	if err != nil || strings.Contains(printed, "OFFSET 0") || !strings.Contains(printed, "'open'") {
		t.Errorf("%s: %v", printed, err)
	}
}
