package onboard

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/catalog"
	"portico/config"
	"portico/drivers/drivertest"
	"portico/drivers/duckdb"
	"portico/internal/builtin"
	"portico/internal/pgtest"
	"portico/proxy/drift"
	"portico/proxy/engine"
	"portico/proxy/pgwire"
	"portico/proxy/serve"
)

var update = flag.Bool("update", false, "rewrite the outlines in testdata")

func TestMain(m *testing.M) { pgtest.Main(m) }

func read(t *testing.T, path string) string { return string(drivertest.Must(os.ReadFile(path))(t)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quietly(string, int, int) {}

func duckdbFile(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "My Shop.duckdb")
	w := drivertest.Must(duckdb.Open(duckdb.Options{}))(t)
	defer w.Close()
	must(t, w.Exec(t.Context(), "ATTACH '"+path+"' AS source; USE source;"+script))
	return path
}

func TestFromPostgreSQL(t *testing.T) {
	source := drivertest.Must(url.Parse(pgtest.Database(t, read(t, "testdata/common.sql"), read(t, "testdata/postgres.sql"))))(t)
	source.User = url.UserPassword("onboarder", `p@ss $HOME'"\!`)
	direct := pgtest.Connect(t, source.String()+"&timezone=UTC")
	testProject(t, "postgres", source.String(), func(sql string) string { return query(t, direct, sql) })
}

func TestFromDuckDB(t *testing.T) {
	path := duckdbFile(t, read(t, "testdata/common.sql")+read(t, "testdata/duckdb.sql"))
	twin := pgtest.Connect(t, pgtest.Database(t, "CREATE SCHEMA main; SET search_path = main;"+read(t, "testdata/common.sql"),
		read(t, "testdata/duckdb_twin.sql"))+"&timezone=UTC")
	testProject(t, "duckdb", "duckdb:"+path, func(sql string) string { return query(t, twin, sql) })
}

func query(t *testing.T, conn *pgconn.PgConn, sql string) string {
	t.Helper()
	result := conn.ExecParams(t.Context(), sql, nil, nil, nil, nil).Read()
	if result.Err != nil {
		t.Errorf("%s: %v", sql, result.Err)
	}
	var rows []string
	for _, row := range result.Rows {
		rows = append(rows, fmt.Sprintf("%q", row))
	}
	return strings.Join(slices.Sorted(slices.Values(rows)), "\n")
}

// testProject serves a new project, and compares every dataset, dimension and measure with what PostgreSQL says of the tables.
func testProject(t *testing.T, kind, from string, judge func(sql string) string) {
	p := drivertest.Must(Init(t.Context(), Options{Dir: filepath.Join(t.TempDir(), "new", "shop"), From: from, Workspace: "shop", Progress: quietly}))(t)
	workspace := drivertest.Must(serve.Check(p.Dir))(t)
	checkOutline(t, "testdata/"+kind+".txt", p, workspace)
	checkSecrets(t, p, "p%40ss")

	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	e := engine.New(workspace, log)
	t.Cleanup(e.Close)
	server := drivertest.Must(pgwire.Listen(e, pgwire.Options{Address: "127.0.0.1:0", Log: log}))(t)
	served := make(chan error, 1)
	go func() { served <- server.Serve(t.Context()) }()
	t.Cleanup(func() { must(t, <-served) })
	client := pgtest.Connect(t, fmt.Sprintf("postgres://%s:%s@%s/shop?timezone=UTC", p.User, p.Password, server.Addr()))
	defer client.Close(t.Context())

	if query(t, client, p.SampleQuery) == "" {
		t.Errorf("%s gives no rows", p.SampleQuery)
	}
	for _, node := range workspace.Nodes {
		name, table := builtin.QuoteIdent(node.Name), workspace.Default.Mappings[node.Dataset].TableName()
		var columns, measures, aggregates []string
		for _, field := range node.Fields {
			if m := field.Measure; m == nil {
				columns = append(columns, builtin.QuoteIdent(field.Name))
			} else if m.Kind == config.Count {
				measures, aggregates = append(measures, "MEASURE("+builtin.QuoteIdent(field.Name)+")"), append(aggregates, "count(*)")
			} else {
				measures = append(measures, "MEASURE("+builtin.QuoteIdent(field.Name)+")::float4")
				aggregates = append(aggregates, fmt.Sprintf("%s(%s)::float4", m.Kind, m.SQL.Text))
			}
		}
		list := "SELECT " + strings.Join(columns, ", ") + " FROM "
		for sql, direct := range map[string]string{
			"SELECT * FROM datasets." + name: list + table,
			list + name:                      list + table,
			"SELECT " + strings.Join(measures, ", ") + " FROM " + name: "SELECT " + strings.Join(aggregates, ", ") + " FROM " + table,
		} {
			if got, want := query(t, client, sql), judge(direct); got != want {
				t.Errorf("%s:\ngot  %s\nwant %s", sql, got, want)
			}
		}
	}
	for _, v := range drivertest.Must(drift.Validate(t.Context(), e.Inspect(), workspace.Placements(), drift.Options{Log: log}))(t) {
		if v.Status != catalog.Green || len(v.TypeMismatches) > 0 || slices.ContainsFunc(v.Keys, func(k catalog.KeyTest) bool { return k.Status != catalog.KeyEnforced }) {
			t.Errorf("a new project has drifted: %+v", v)
		}
	}

	var everything []string
	for _, node := range workspace.Nodes {
		everything = append(everything, scalar(node.Name))
	}
	must(t, os.WriteFile(filepath.Join(p.Dir, "all.cml"), []byte("domain: all\nnodes: ["+strings.Join(everything, ", ")+"]\n"), 0o600))
	drivertest.Must(serve.Check(p.Dir))(t)
}

// checkOutline compares what the project means, as it was read back, with a file.
func checkOutline(t *testing.T, path string, p *Project, w *catalog.Workspace) {
	var text strings.Builder
	for _, node := range w.Nodes {
		d := node.Dataset
		fmt.Fprintf(&text, "%s <- %s%s\n", node.Name, w.Default.Mappings[d].TableName(), when(d.Description != "", fmt.Sprintf(" %q", d.Description)))
		for _, c := range d.Columns {
			fmt.Fprintf(&text, "  %s %s%s%s%s\n", c.Name, c.Type, when(c.NotNull, " not null"),
				when(slices.Contains(node.Key, node.Field(c.Name)), " key"), when(c.Description != "", fmt.Sprintf(" %q", c.Description)))
		}
		for _, field := range node.Fields[len(d.Columns):] {
			fmt.Fprintf(&text, "  %s = %s(%s)\n", field.Name, field.Measure.Kind, field.Measure.SQL.Text)
		}
		for _, join := range node.Joins {
			fmt.Fprintf(&text, "  join%s on %s\n", when(join.Name != "", " "+join.Name), join.On.Text)
		}
	}
	fmt.Fprintf(&text, "\nLeft out:\n%s\n", strings.Join(p.Omissions, "\n"))
	if *update {
		must(t, os.WriteFile(path, []byte(text.String()), 0o644))
	}
	if text.String() != read(t, path) {
		t.Errorf("the project differs from %s; run with -update and read the diff:\n%s", path, &text)
	}
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = ""; err == nil && !entry.IsDir() {
			files[name] = read(t, filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func checkSecrets(t *testing.T, p *Project, warehousePassword string) {
	files := contents(t, p.Dir)
	for name, text := range files {
		if name != config.EnvFile && (strings.Contains(text, p.Password) || strings.Contains(text, warehousePassword)) {
			t.Errorf("%s holds a secret", name)
		}
	}
	if mode := drivertest.Must(os.Stat(filepath.Join(p.Dir, config.EnvFile)))(t).Mode(); mode != 0o600 || !strings.Contains("\n"+files[ignoreFile], "\n.env\n") {
		t.Errorf(".env has mode %v, and .gitignore holds %q", mode, files[ignoreFile])
	}
}

func TestAFailureChangesNothing(t *testing.T) {
	file := duckdbFile(t, "CREATE SCHEMA sales; CREATE TABLE sales.t (a int)")
	notDuckDB := filepath.Join(t.TempDir(), "notes.txt")
	must(t, os.WriteFile(notDuckDB, []byte(strings.Repeat("words ", 5000)), 0o600))
	for _, c := range []struct {
		Options
		existing, want string
	}{
		{Options{From: file}, "deep/old.cml", "old.cml exists already"},
		{Options{From: file}, ".env", ".env exists already"},
		{Options{From: file}, "model/notes.txt", "model exists already"},
		{Options{From: file, Schemas: []string{"sales", "slaes"}}, "", `did you mean "sales"?`},
		{Options{From: file, Workspace: "a__b"}, "", "single underscores"},
		{Options{From: file + "x"}, "", "there is no file"},
		{Options{From: notDuckDB}, "", "not a DuckDB database"},
		{Options{From: duckdbFile(t, "SELECT 1")}, "", "no table"},
		{Options{From: "mysql://u:hunter2@127.0.0.1/db"}, "", "--from takes"},
		{Options{From: "postgres://u:hunter2@[/db"}, "", "malformed"},
		{Options{From: strings.Replace(pgtest.Shared(t).URL("postgres"), pgtest.Password, "hunter2", 1)}, "", "name or password"},
		{Options{From: file}, "", context.Canceled.Error()},
	} {
		root := t.TempDir()
		if c.Dir = filepath.Join(root, "a", "b"); c.existing != "" {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(c.Dir, c.existing)), 0o700))
			must(t, os.WriteFile(filepath.Join(c.Dir, c.existing), []byte("mine"), 0o600))
		}
		before := contents(t, root)
		ctx, interrupt := context.WithCancel(t.Context())
		c.Progress = func(_ string, done, _ int) {
			if done == 3 && c.want == context.Canceled.Error() {
				interrupt()
			}
		}
		_, err := Init(ctx, c.Options)
		if interrupt(); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, c.want)
		}
		if after := contents(t, root); !maps.Equal(before, after) {
			t.Errorf("%s: the folder now holds %q", c.want, slices.Collect(maps.Keys(after)))
		}
	}
}

func TestIntoARepository(t *testing.T) {
	file := duckdbFile(t, "CREATE SCHEMA sales; CREATE TABLE sales.t (a int); CREATE TABLE other (a int)")
	dir := filepath.Dir(file)
	must(t, os.WriteFile(filepath.Join(dir, ignoreFile), []byte("# .env\n*.duckdb"), 0o600))
	t.Setenv("MY_SHOP_ADMIN_PASSWORD", "somebody else's")
	p := drivertest.Must(Init(t.Context(), Options{Dir: dir, From: file, Schemas: []string{"sales"}, Progress: quietly}))(t)
	w := drivertest.Must(serve.Check(dir))(t)
	if w.Name != "my_shop" || len(w.Datasets) != 1 || w.Users[0].Password != p.Password {
		t.Errorf("workspace %s has %d datasets and password %q", w.Name, len(w.Datasets), w.Users[0].Password)
	}
	if files := contents(t, dir); files[ignoreFile] != "# .env\n*.duckdb\n.env\n.portico/\n" || !strings.Contains(files[config.MainFile], "path: My Shop.duckdb\n") {
		t.Errorf("got\n%s\n%s", files[ignoreFile], files[config.MainFile])
	}
}

// BenchmarkTwoThousandTables makes each table refer to the one before it.
func BenchmarkTwoThousandTables(b *testing.B) {
	from := pgtest.Database(b, "CREATE TABLE t0 (id int PRIMARY KEY)")
	for first := 1; first < 2000; first += 100 {
		pgtest.Exec(b, from, fmt.Sprintf(`DO $$ BEGIN FOR i IN %d..%d LOOP EXECUTE format('CREATE TABLE t%%s (id int PRIMARY KEY, parent int REFERENCES t%%s,
			name varchar(20), code char(3), amount numeric(10,2), quantity int, made date, seen timestamptz, active bool, token uuid)', i, i - 1); END LOOP; END $$`,
			first, min(first+99, 1999)))
	}
	b.Run("init", func(b *testing.B) {
		for b.Loop() {
			drivertest.Must(Init(b.Context(), Options{Dir: b.TempDir(), From: from, Progress: quietly}))(b)
		}
	})
	p := drivertest.Must(Init(b.Context(), Options{Dir: b.TempDir(), From: from, Progress: quietly}))(b)
	e := engine.New(drivertest.Must(serve.Check(p.Dir))(b), slog.Default())
	defer e.Close()
	b.Run("validate", func(b *testing.B) {
		for b.Loop() {
			if !drift.Passed(drivertest.Must(drift.Validate(b.Context(), e.Inspect(), e.Workspace().Placements(), drift.Options{Log: slog.Default()}))(b)) {
				b.Error("a new project has drifted")
			}
		}
	})
}
