// Package twins makes a project that serves the same tables from PostgreSQL and from DuckDB.
package twins

import (
	"fmt"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
)

// User may read everything. Deployments are named for their warehouses, and the first is the default.
const User = "reader"

// Deployments are the project's.
var Deployments = []string{"postgres", "duckdb"}

// Database is what a client connects to for a deployment.
func Database(deployment string) string { return "twins__" + deployment }

// Warehouses say where the tables are.
type Warehouses struct {
	// Postgres is the URL of a database. Each table and view of its schema public becomes a dataset.
	Postgres string
	// PostgresSchema has the tables that the datasets are mapped to. It is public by default.
	PostgresSchema string
	// DuckDBPath is a database file and DuckDBInit a script. Either may be empty.
	DuckDBPath, DuckDBInit string
}

const declarations = `
SELECT relname, json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v') AND attnum > 0
GROUP BY relname ORDER BY relname`

// Project declares the datasets, with the types that they have in PostgreSQL.
func Project(t testing.TB, w Warehouses) porticotest.Files {
	t.Helper()
	tables := oracle.MustAsk(t, pgtest.Connect(t, w.Postgres), oracle.Simple, declarations)
	if tables.Err != nil {
		t.Fatal(tables.Err)
	}
	files, postgres, duckdb := porticotest.Files{}, fmt.Sprintf("url: %q", w.Postgres), "type: duckdb"
	if w.PostgresSchema != "" {
		postgres += ", schema: " + w.PostgresSchema
	}
	if w.DuckDBPath != "" {
		duckdb += fmt.Sprintf(", path: %q", w.DuckDBPath)
	}
	if w.DuckDBInit != "" {
		duckdb, files["init.sql"] = duckdb+", init: init.sql", w.DuckDBInit
	}
	var datasets, mappings strings.Builder
	for _, table := range tables.Rows {
		fmt.Fprintf(&datasets, "  - {name: %s, columns: %s}\n", table[0], table[1])
		for _, name := range Deployments {
			fmt.Fprintf(&mappings, "  - {deployment: %s, connection: %[1]s, dataset: %s, physical_table: %[2]s}\n", name, table[0])
		}
	}
	files["portico.yaml"] = fmt.Sprintf(`workspace: twins
connections:
  - {name: postgres, type: postgres, %s}
  - {name: duckdb, %s}
deployments: [{name: postgres, default: true}, {name: duckdb}]
roles: [{name: everything, deployments: "*", read: "*"}]
users: [{name: %s, password: "${PASSWORD}", roles: [everything, luminary]}]
datasets:
%smappings:
%s`, postgres, duckdb, User, &datasets, &mappings)
	return files
}
