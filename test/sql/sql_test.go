// Package sql_test holds Portico to PostgreSQL's answers, on both warehouses.
package sql_test

import (
	"os"
	"path/filepath"
	"testing"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/test/twins"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func script(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".sql"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func tables(t *testing.T) twins.Warehouses {
	t.Helper()
	return twins.Warehouses{
		Postgres:   pgtest.Database(t, script(t, "prelude.postgres"), script(t, "tables")),
		DuckDBInit: script(t, "prelude.duckdb") + script(t, "tables"),
	}
}

// onEach runs a test on each deployment, with the judge reading the tables that declare the datasets.
func onEach(t *testing.T, warehouses twins.Warehouses, test func(*testing.T, oracle.Trial)) {
	portico := porticotest.Start(t, twins.Project(t, warehouses))
	for _, deployment := range twins.Deployments {
		t.Run(deployment, func(t *testing.T) {
			t.Parallel()
			test(t, oracle.Trial{
				Portico: portico.Connect(t, twins.User, twins.Database(deployment)), Judge: pgtest.Connect(t, warehouses.Postgres),
				Approximate: deployment != "postgres", Refusals: oracle.LoadRefusals(t, "testdata/refusals."+deployment+".txt"),
			})
		})
	}
}

func TestCases(t *testing.T) {
	cases := oracle.Load(t, "testdata/cases/*.sql")
	onEach(t, tables(t), func(t *testing.T, trial oracle.Trial) { trial.Run(t, cases) })
}
