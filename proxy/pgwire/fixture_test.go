package pgwire_test

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/proxy/pgwire"
	"portico/proxy/session"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

//go:embed testdata/warehouse.sql
var warehouseSQL string

// Each pool has one connection, so a session that kept or wanted two would hang.
const project = `
workspace: library
connections:
  - {name: server, type: postgres, url: "%s", schema: public, pool_size: 1}
  - {name: duck, type: duckdb, init: [warehouse.sql], schema: main, pool_size: 1}
deployments:
  - {name: main, default: true}
  - {name: embedded}
datasets:
  - name: books
    columns:
      - {name: id, type: integer}
      - {name: title, type: text}
      - {name: shelf, type: text}
      - {name: price, type: "numeric(8,2)"}
      - {name: weight, type: double precision}
      - {name: added, type: timestamptz}
      - {name: lent, type: boolean}
  - name: numbers
    columns: [{name: n, type: integer}, {name: filler, type: text}]
mappings:
  - {deployment: main, dataset: books, connection: server, physical_table: books}
  - {deployment: main, dataset: numbers, connection: server, physical_table: numbers}
  - {deployment: embedded, dataset: books, connection: duck, physical_table: books}
  - {deployment: embedded, dataset: numbers, connection: duck, physical_table: numbers}
`

const (
	accessFile = "access.portico.yaml"
	access     = `
roles:
  - {name: everywhere, deployments: ["*"], read: ["*"]}
  - {name: visitor, deployments: [main], read: [datasets.books, datasets.numbers]}
users:
  - {name: owner, password: "${PASSWORD}", roles: [everywhere]}
  - {name: guest, password: "${PASSWORD}", roles: [visitor]}
`
	// slowQuery returns nothing for hours, and hugeQuery returns rows for as long.
	slowQuery = "SELECT max(a.n + b.n + c.n + d.n) FROM numbers a, numbers b, numbers c, numbers d"
	hugeQuery = "SELECT a.n, b.filler FROM numbers a, numbers b, numbers c"
	patience  = 20 * time.Second
)

var databases = []string{"library", "library__embedded"}

// library is a Portico, and the URL of the PostgreSQL database behind it.
type library struct {
	*porticotest.Portico
	warehouse string
}

func start(t testing.TB, options pgwire.Options) library {
	t.Helper()
	url := pgtest.Database(t, warehouseSQL)
	files := porticotest.Files{"portico.yaml": fmt.Sprintf(project, url), accessFile: access, "warehouse.sql": warehouseSQL}
	return library{porticotest.StartWith(t, files, options), url}
}

// onEachWarehouse gives each subtest a Portico of its own.
func onEachWarehouse(t *testing.T, test func(t *testing.T, l library, database string)) {
	for _, database := range databases {
		t.Run(database, func(t *testing.T) { test(t, start(t, pgwire.Options{}), database) })
	}
}

// ask returns the last result as text, or else the SQLSTATE.
func ask(conn *pgconn.PgConn, sql string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	results, err := conn.Exec(ctx, sql).ReadAll()
	if err != nil {
		return code(err)
	}
	var rows []string
	for _, row := range results[len(results)-1].Rows {
		rows = append(rows, string(bytes.Join(row, []byte("|"))))
	}
	return strings.Join(rows, "\n")
}

func code(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return fmt.Sprint(err)
}

func expect(t *testing.T, conn *pgconn.PgConn, sql, want string) {
	t.Helper()
	if got := ask(conn, sql); got != want {
		t.Errorf("%s: got %q, want %q", sql, got, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func (l library) awaitRunning(t *testing.T, sql string) {
	t.Helper()
	eventually(t, "the query runs", func() bool {
		return slices.ContainsFunc(l.Server.Sessions().Activities(), func(a session.Activity) bool {
			return a.State == "active" && a.Query == sql
		})
	})
}

func (l library) awaitNoSessions(t *testing.T) {
	t.Helper()
	eventually(t, "every session has ended", func() bool { return len(l.Server.Sessions().Activities()) == 0 })
}
