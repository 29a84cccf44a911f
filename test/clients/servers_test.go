package clients

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
)

// Every server has this database and this user.
const (
	database = "shop"
	user     = "reporting"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func fixture(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parseURL(t *testing.T, text string) *url.URL {
	t.Helper()
	login, err := url.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return login
}

// startReference starts a PostgreSQL that holds just what the user may see through Portico.
// It is not the warehouse's server, since roles and databases belong to a whole server.
func startReference(t *testing.T) *url.URL {
	server, err := pgtest.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	pgtest.Exec(t, server.URL("postgres"), "CREATE DATABASE "+database)
	for _, script := range []string{
		fmt.Sprintf("CREATE USER %s PASSWORD '%s'", user, porticotest.Password),
		"ALTER SYSTEM SET search_path = public, datasets", "ALTER SYSTEM SET autovacuum = off", "SELECT pg_reload_conf()",
		"UPDATE pg_database SET datistemplate = false",
		"DROP DATABASE postgres WITH (FORCE)", "DROP DATABASE template0", "DROP DATABASE template1",
		fixture(t, "warehouse.sql"), fixture(t, "reference.sql"),
	} {
		pgtest.Exec(t, server.URL(database), script)
	}
	login := parseURL(t, server.URL(database))
	login.User = url.UserPassword(user, porticotest.Password)
	return login
}

func startPortico(t *testing.T, connection string) *url.URL {
	portico := porticotest.Start(t, porticotest.Files{
		"portico.yaml":           fixture(t, "portico.yaml"),
		"warehouse.portico.yaml": "connections: [{name: canary_connection, " + connection + "}]\n",
		"model.cml":              fixture(t, "model.cml"),
		"duckdb.sql":             fixture(t, "duckdb.sql"),
		"warehouse.sql":          fixture(t, "warehouse.sql"),
	})
	return parseURL(t, portico.URL(user, database))
}

// startPorticos serves the one project from each kind of warehouse.
func startPorticos(t *testing.T) map[string]*url.URL {
	return map[string]*url.URL{
		"postgres": startPortico(t, fmt.Sprintf("type: postgres, url: %q", pgtest.Database(t, fixture(t, "warehouse.sql")))),
		"duckdb":   startPortico(t, "type: duckdb, init: [duckdb.sql, warehouse.sql]"),
	}
}
