// Package measures_test holds the semantic layer to its one rule, on PostgreSQL and DuckDB.
package measures_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// databases are the two deployments that every project here has.
var databases = map[string]string{"postgres": "lab", "duckdb": "lab__duck"}

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// serve loads a script into both warehouses, and maps each of the tables to the dataset of its name.
func serve(t testing.TB, files porticotest.Files, script string, tables []string) (portico *porticotest.Portico, postgresURL string) {
	t.Helper()
	postgresURL = pgtest.Database(t, script)
	project := "workspace: lab\nconnections:\n  - {name: pg, type: postgres, url: '" + postgresURL + "'}\n" +
		"  - {name: duck, type: duckdb, init: [load.sql]}\ndeployments: [{name: pg, default: true}, {name: duck}]\nmappings:\n"
	for _, table := range tables {
		for _, name := range []string{"pg", "duck"} {
			project += "  - {deployment: " + name + ", connection: " + name + ", dataset: " + table + ", physical_table: " + table + "}\n"
		}
	}
	files["portico.yaml"], files["load.sql"] = project, script
	return porticotest.Start(t, files), postgresURL
}

// library serves the fixture in testdata. Its judges hold what each user sees.
func library(t testing.TB) (portico *porticotest.Portico, judges map[string]string) {
	t.Helper()
	script := read(t, "library.sql")
	files := porticotest.Files{"library.portico.yaml": read(t, "library.portico.yaml"), "library.cml": read(t, "library.cml")}
	portico, url := serve(t, files, script, strings.Fields("authors books loans reviews stock"))
	return portico, map[string]string{"keeper": url, "reader": pgtest.Database(t, script, read(t, "seen_by_reader.sql"))}
}

func TestCases(t *testing.T) {
	portico, judges := library(t)
	for user, files := range map[string][]string{"keeper": {"cases/*.sql", "keeper/*.sql"}, "reader": {"cases/*.sql", "reader/*.sql"}} {
		for warehouse, database := range databases {
			t.Run(user+"/"+warehouse, func(t *testing.T) {
				trial := oracle.Trial{Portico: portico.Connect(t, user, database), Judge: pgtest.Connect(t, judges[user]), Approximate: warehouse != "postgres"}
				for _, pattern := range files {
					trial.Run(t, oracle.Load(t, "testdata/"+pattern))
				}
			})
		}
	}
}
