package pgcatalog_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"portico/internal/porticotest"
	"portico/proxy/pgcatalog"
)

func TestCatalogWorksWhileTheWarehouseIsDown(t *testing.T) {
	conn := porticotest.Start(t, project(t)).Connect(t, "ann", "shop")
	if got := ask(t, conn, "TABLE orders"); got.String() != "08001" {
		t.Fatalf("the warehouse answers: %s", got)
	}
	expect(t, conn, "SELECT count(*) FROM information_schema.columns WHERE table_name = 'orders'", "4")
}

func TestRolesAndDatabasesAreTheUsersOwn(t *testing.T) {
	portico := porticotest.Start(t, project(t))
	conn := portico.Connect(t, "ann", "shop__staging")
	expect(t, conn, "SELECT rolname, rolcanlogin, rolsuper FROM pg_roles", "ann|t|f", "portico|f|f", "sales|f|f")
	expect(t, conn, "SELECT datname, pg_get_userbyid(datdba) FROM pg_database", "shop__staging|portico", "shop|portico")
	expect(t, conn, "SELECT DISTINCT table_catalog FROM information_schema.columns", "shop__staging")
	expect(t, portico.Connect(t, "ann", "shop__production"), "SELECT count(*) FROM pg_database WHERE datname = current_database()", "1")
	portico.Publish(t, porticotest.Files{"more.portico.yaml": `users: [{name: portico, password: "${PASSWORD}", roles: [sales]}]`})
	expect(t, portico.Connect(t, "portico", "shop"), "SELECT tableowner FROM pg_tables WHERE tablename = 'orders'", "portico_")
}

func TestActivityAndSignalsReachOnlyTheUsersConnections(t *testing.T) {
	portico := porticotest.Start(t, project(t))
	conn, peer, stranger := portico.Connect(t, "ann", "shop"), portico.Connect(t, "ann", "shop"), portico.Connect(t, "canary_user", "shop")
	ask(t, peer, "BEGIN; SET application_name = 'peer'")
	expect(t, conn, "SELECT pid = pg_backend_pid(), usename, application_name, state, client_addr FROM pg_stat_activity",
		"f|ann|peer|idle in transaction|127.0.0.1", "t|ann||active|127.0.0.1")
	expect(t, conn, fmt.Sprintf("SELECT pg_cancel_backend(%[1]d), pg_terminate_backend(%[1]d)", stranger.PID()), "f|f")
	expect(t, stranger, "SELECT count(*) FROM pg_stat_activity", "1")

	expect(t, conn, fmt.Sprintf("SELECT pg_terminate_backend(%d) FROM pg_database WHERE datname = 'none'", peer.PID()))
	expect(t, conn, fmt.Sprintf("SELECT pg_cancel_backend(%d)", peer.PID()), "t")
	expect(t, peer, "SELECT 1", "1")
	expect(t, conn, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid()", "t")
	if _, err := peer.Exec(t.Context(), "SELECT 1").ReadAll(); err == nil {
		t.Error("the peer outlived pg_terminate_backend")
	}
}

func TestRelationWithRowsFromGo(t *testing.T) {
	files := project(t)
	files["portico.yaml"] = strings.Replace(files["portico.yaml"], "workspace: shop", "workspace: live", 1)
	conn := porticotest.Start(t, files).Connect(t, "ann", "live")
	expect(t, conn, "SELECT * FROM portico.me ORDER BY id", "ann|1", "NULL|2")
	expect(t, conn, "SELECT count(*) FROM portico.me a, portico.me b", "4")
	expect(t, conn, "SELECT table_type FROM information_schema.tables WHERE table_name = 'me'", "VIEW")
}

func TestStatementsThatNeedAWarehouseTooAreRefused(t *testing.T) {
	conn := porticotest.Start(t, project(t)).Connect(t, "ann", "shop")
	for _, sql := range []string{"SELECT 1 FROM orders, pg_class", "SELECT 1 FROM orders, pg_settings", "SELECT pg_get_functiondef(1242)"} {
		if got := ask(t, conn, sql); got.String() != "0A000" {
			t.Errorf("%s: %s", sql, got)
		}
	}
}

func TestResultIsBounded(t *testing.T) {
	conn := porticotest.Start(t, project(t)).Connect(t, "ann", "shop")
	if got := ask(t, conn, "SELECT repeat('x', 1 << 16) FROM pg_attribute, pg_am"); got.String() != "54000" {
		t.Errorf("got %.100s", got)
	}
}

func TestVersionsAreFollowedAndFreed(t *testing.T) {
	temporary := t.TempDir() // each open DuckDB has a folder here
	t.Setenv("TMPDIR", temporary)
	portico := porticotest.Start(t, project(t))
	conn := portico.Connect(t, "canary_user", "shop")
	var readers sync.WaitGroup
	for range 3 {
		reader := portico.Connect(t, "ann", "shop")
		readers.Go(func() {
			for range 30 {
				expect(t, reader, "SELECT count(*) FROM pg_tables WHERE schemaname = 'datasets'", "4")
			}
		})
	}
	for i := range 5 {
		portico.Publish(t, porticotest.Files{"more.portico.yaml": fmt.Sprintf("datasets: [{name: more%d, columns: [{name: a, type: text}]}]", i)})
		expect(t, conn, "SELECT relname FROM pg_class WHERE relname LIKE 'more%'", fmt.Sprint("more", i))
	}
	readers.Wait()
	if open, err := os.ReadDir(temporary); err != nil || len(open) != 1 {
		t.Errorf("%d databases are open (%v)", len(open), err)
	}

	expect(t, conn, "BEGIN; DECLARE c CURSOR FOR SELECT 1 FROM pg_class; FETCH c", "1")
	portico.Publish(t, nil)
	if got := ask(t, conn, "FETCH c"); got.String() != "42501" {
		t.Errorf("a cursor went on into another version: %s", got)
	}
}

func TestUsersShareRows(t *testing.T) {
	files := project(t)
	few := pgcatalog.New(porticotest.Workspace(t, files)).Appearances()
	roles, users := "roles:\n", "users:\n"
	for i := range 1000 {
		roles += fmt.Sprintf("  - {name: r%d, read: [%s]}\n", i, []string{"orders", "every_type", "orders, every_type"}[i%3])
		users += fmt.Sprintf("  - {name: u%d, password: \"${PASSWORD}\", roles: [r%[1]d]}\n", i)
	}
	files["more.portico.yaml"] = roles + users
	if many := pgcatalog.New(porticotest.Workspace(t, files)).Appearances(); many != few {
		t.Errorf("%d appearances for two users, and %d for a thousand", few, many)
	}
}
