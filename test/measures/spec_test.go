package measures_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"portico/drivers"
	"portico/internal/porticotest"
	"portico/internal/sqlerr"
	"portico/internal/value"
	"portico/proxy/engine"
	"portico/rewrite/parse"
	"portico/rewrite/spec"
)

// session is a connection that specs never ask anything of, beside its database.
type session struct{ engine.Session }

func (session) Database() string { return "lab" }

func caller(t *testing.T, user, deployment string) *engine.Caller {
	env := *value.Standard
	var err error
	if env.Zone, err = time.LoadLocation("Europe/Oslo"); err != nil {
		t.Fatal(err)
	}
	return &engine.Caller{User: user, Deployment: deployment, SearchPath: []string{"public"}, Env: &env, Session: session{}}
}

func prepare(t *testing.T, e *engine.Engine, c *engine.Caller, text string) (*engine.Prepared, error) {
	t.Helper()
	var query spec.Query
	if err := json.Unmarshal([]byte(text), &query); err != nil {
		t.Fatal(err)
	}
	return e.PrepareSpec(c, query)
}

// answer writes a result on one line, with numbers cut to two places.
func answer(t *testing.T, portico *porticotest.Portico, c *engine.Caller, text string) string {
	t.Helper()
	p, err := prepare(t, portico.Engine, c, text)
	var rows drivers.Rows
	if err == nil {
		rows, err = portico.Engine.Run(t.Context(), c, nil, p, nil, nil)
	}
	if failure, ok := errors.AsType[*sqlerr.Error](err); ok {
		return failure.Code + " " + failure.Message
	}
	table, err := drivers.ReadAll(rows)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, row := range table {
		for i, cell := range row {
			if whole, fraction, found := strings.Cut(cell, "."); found {
				row[i] = strings.TrimSuffix(whole+"."+strings.TrimRight(fraction[:min(len(fraction), 2)], "0"), ".")
			}
		}
		lines = append(lines, strings.Join(row, ","))
	}
	return strings.Join(lines, " | ")
}

func TestSpecs(t *testing.T) {
	portico, _ := library(t)
	blocks := strings.Split(strings.TrimSpace(read(t, "specs.txt")), "\n\n")
	for _, block := range blocks {
		lines := strings.Split(block, "\n")
		user, name, _ := strings.Cut(strings.TrimPrefix(lines[0], "# "), ": ")
		for _, deployment := range []string{"pg", "duck"} {
			want := strings.TrimPrefix(lines[len(lines)-1], "= ")
			if got := answer(t, portico, caller(t, user, deployment), strings.Join(lines[1:len(lines)-1], "")); got != want {
				t.Errorf("%s on %s:\n got %s\nwant %s", name, deployment, got, want)
			}
		}
	}
}

func TestASpecHasThePlanOfItsSQL(t *testing.T) {
	portico, _ := library(t)
	e, c := portico.Engine, caller(t, "keeper", "pg")
	warehouseSQL := func(p *engine.Prepared, err error) string {
		var node *engine.PlanNode
		if err == nil {
			node, err = e.Explain(t.Context(), c, p, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		return node.Details[len(node.Details)-1][1]
	}
	statements, err := parse.Statements("SELECT branch, worth, days_lent FROM catalogue WHERE genre = 'poetry' GROUP BY branch ORDER BY branch LIMIT 5")
	if err != nil {
		t.Fatal(err)
	}
	fromSQL := warehouseSQL(e.Prepare(c, statements[0], nil))
	fromSpec := warehouseSQL(prepare(t, e, c, `{"reveal": "catalogue", "dimensions": [{"field": "branch"}], "measures": ["worth", "days_lent"],
		"filters": [{"field": "genre", "operator": "=", "values": ["poetry"]}], "order": [{"column": "branch"}], "limit": 5}`))
	if fromSpec != fromSQL || !strings.Contains(fromSQL, `"loans"`) {
		t.Errorf("the spec gives\n%s\nand the SQL\n%s", fromSpec, fromSQL)
	}
}
