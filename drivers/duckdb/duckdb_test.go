package duckdb

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/drivers/drivertest"
	"portico/internal/pgtest"
	"portico/internal/physical"
	"portico/internal/quote"
	"portico/internal/types"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func open(t testing.TB, options Options) *Warehouse {
	w := drivertest.Must(Open(options))(t)
	t.Cleanup(w.Close)
	return w
}

func execute(t testing.TB, w *Warehouse, sql string) {
	t.Helper()
	if err := w.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}

var subject = drivertest.Subject{Spelling: 1, Open: func(t testing.TB, size int, wait time.Duration) (drivers.Warehouse, func(string)) {
	w := open(t, Options{PoolSize: size, PoolWait: wait})
	execute(t, w, "SELECT 1") // so that opening the database is no part of a wait
	return w, func(sql string) { execute(t, w, sql) }
}}

func TestSuite(t *testing.T) { drivertest.Run(t, subject) }

func BenchmarkSuite(b *testing.B) { drivertest.Benchmark(b, subject) }

// shop writes shop.duckdb and extra.parquet to a new folder.
func shop(t *testing.T) (dir string) {
	dir = t.TempDir()
	execute(t, open(t, Options{}), fmt.Sprintf(`ATTACH %s; COPY (SELECT 3 AS i, 'x' AS s) TO %s; USE shop;
		CREATE TABLE t AS SELECT 1 AS i; CREATE SCHEMA sales; CREATE TABLE sales.u AS SELECT 2 AS i; CREATE SCHEMA vacant;
		CREATE MACRO twice(x) AS 2 * x; CREATE VIEW v AS SELECT twice(i) AS i FROM sales.u;
		CREATE TABLE doomed (i int); CREATE VIEW broken AS FROM doomed; DROP TABLE doomed;
		USE memory; DETACH shop`, quote.Text(filepath.Join(dir, "shop.duckdb")), quote.Text(filepath.Join(dir, "extra.parquet"))))
	return dir
}

func TestNamesResolveAsInTheFileWhichNeverChanges(t *testing.T) {
	dir := shop(t)
	before := drivertest.Must(os.ReadFile(filepath.Join(dir, "shop.duckdb")))(t)
	tables := map[physical.Table]string{
		{Name: "t"}: "1", {Database: "shop", Name: "t"}: "1", {Schema: "main", Name: "t"}: "1", {Name: "v"}: "4",
		{Schema: "sales", Name: "u"}: "2", {Database: "shop", Schema: "sales", Name: "u"}: "2",
	}
	check := func(w *Warehouse) {
		for table, want := range tables {
			drivertest.Want(t, w, drivertest.Request("SELECT i FROM "+quoteTable(table), types.Int4), want)
			if shape := drivertest.Must(w.Describe(t.Context(), table))(t); shape.Unversioned != (table.Name == "extra") {
				t.Errorf("%v: %+v", table, shape)
			}
		}
		for _, name := range []string{"u", "extra.parquet"} {
			if _, err := w.Describe(t.Context(), physical.Table{Name: name}); drivers.Code(err) != pgerrcode.UndefinedTable {
				t.Errorf("%s: %v", name, err)
			}
		}
		if err := w.Exec(t.Context(), "INSERT INTO t VALUES (9)"); err == nil {
			t.Error("the file's table was written")
		}
	}
	check(open(t, Options{Path: "shop.duckdb", Dir: dir}))
	tables[physical.Table{Database: "shop", Schema: "vacant", Name: "extra"}] = "3"
	tables[physical.Table{Name: "w"}] = "6"
	check(open(t, Options{Path: "shop.duckdb", Dir: dir, Init: []Script{
		{"views.sql", "CREATE VIEW vacant.extra AS FROM 'extra.parquet'; CREATE VIEW w AS SELECT twice(t.i + u.i) AS i FROM t, sales.u"},
		{"empty.sql", "-- nothing yet"},
	}}))
	if after := drivertest.Must(os.ReadFile(filepath.Join(dir, "shop.duckdb")))(t); !bytes.Equal(before, after) || len(drivertest.Must(os.ReadDir(dir))(t)) != 2 {
		t.Error("the folder changed")
	}
}

func TestAFailedOpenIsReportedAndTriedAgain(t *testing.T) {
	dir, one := t.TempDir(), drivertest.Request("SELECT i FROM t", types.Int8)
	w := open(t, Options{Dir: dir, Init: []Script{{"load.sql", "CREATE TABLE t AS FROM 'late.csv'"}}})
	for cause, failing := range map[string]*Warehouse{
		"load.sql":      w,
		"absent.duckdb": open(t, Options{Dir: dir, Path: "absent.duckdb"}),
		"memory_limit":  open(t, Options{MemoryLimit: "plenty"}),
	} {
		if err := drivertest.WantError(t, failing, one, pgerrcode.SQLClientUnableToEstablishSQLConnection); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%v does not name %s", err, cause)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "late.csv"), []byte("i\n5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	drivertest.Want(t, w, one, "5")
}

func TestAnInvalidatedDatabaseIsOpenedAgain(t *testing.T) {
	w := open(t, Options{Init: []Script{{"t.sql", "CREATE TABLE t AS SELECT 1 AS i"}}})
	execute(t, w, "INSERT INTO t VALUES (2)")
	drivertest.Want(t, w, drivertest.Request("FROM t", types.Int4), "1", "2")
	old := w.current
	lease := drivertest.Must(w.acquire(t.Context()))(t)
	_ = lease.Conn.failure("FATAL Error: Failed: database has been invalidated because of a previous fatal error.")
	lease.Release(true)
	drivertest.Want(t, w, drivertest.Request("FROM t", types.Int4), "1")
	w.Close()
	if _, err := os.Stat(old.spill); !os.IsNotExist(err) {
		t.Errorf("the old database's folder: %v", err)
	}
}

func TestSettingsArePinnedAndLocked(t *testing.T) {
	w := open(t, Options{Init: []Script{{"meddle.sql", `SET GLOBAL TimeZone = 'Asia/Tokyo'; SET GLOBAL default_collation = 'nocase';
		SET GLOBAL ieee_floating_point_ops = true`}}})
	drivertest.Want(t, w, drivertest.Request(`SELECT '2024-01-01 00:00:00+00'::timestamptz::text, 'a' = 'A',
		current_setting('autoload_known_extensions') OR current_setting('autoinstall_known_extensions')`, types.Text, types.Bool, types.Bool),
		"2024-01-01 00:00:00+00", "f", "f")
	_ = drivertest.WantError(t, w, drivertest.Request("SELECT 1::double / 0", types.Float8), pgerrcode.DivisionByZero)
	if err := w.Exec(t.Context(), "SET TimeZone = 'Asia/Tokyo'"); err == nil {
		t.Error("the configuration is not locked")
	}
	if _, err := w.Begin(t.Context(), drivers.Serializable); drivers.Code(err) != pgerrcode.FeatureNotSupported {
		t.Errorf("a serializable snapshot gives %v", err)
	}
}

func TestASealedDatabaseReadsNoFile(t *testing.T) {
	dir, read := shop(t), drivertest.Request("SELECT i FROM read_parquet('extra.parquet')", types.Int4)
	drivertest.Want(t, open(t, Options{Dir: dir}), read, "3")
	_ = drivertest.WantError(t, open(t, Options{Dir: dir, Sealed: true}), read, pgerrcode.InsufficientPrivilege)
}

func TestErrorsHavePostgreSQLsCodes(t *testing.T) {
	w := open(t, Options{MemoryLimit: "50MB"})
	for line := range strings.Lines(string(drivertest.Must(os.ReadFile("testdata/errors.txt"))(t))) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 3); line[0] != '#' {
			_ = drivertest.WantError(t, w, drivertest.Request(fields[2], types.Named(fields[1])), fields[0])
		}
	}
	_ = drivertest.WantError(t, w, drivertest.Request("SELECT 1"+strings.Repeat(" + 1", 3000), types.Int4), pgerrcode.StatementTooComplex)
	if err := drivertest.WantError(t, w, drivertest.Request("SELECT error('2201B: a: b')", types.Text), "2201B"); fmt.Sprintf("%T %[1]v", err) != "*sqlerr.Error a: b" {
		t.Errorf("got %#v", err)
	}
}

func TestDescribeFindsCollationsAndForeignTypes(t *testing.T) {
	w := open(t, Options{Dir: shop(t)})
	execute(t, w, `CREATE TABLE t (exact text, folded text COLLATE nocase, local text COLLATE de, small utinyint, document json,
			grid int[][], fixed decimal(4,1)[2], prices decimal(4,1)[], brief timestamp_s);
		CREATE VIEW v AS FROM t;
		CREATE VIEW p AS SELECT s AS exact, s COLLATE noaccent AS folded, s COLLATE de AS local FROM 'extra.parquet'`)
	want := []string{"text false", "text true", "text true", "UTINYINT", "JSON", "INTEGER[][]", "DECIMAL(4,1)[2]", "numeric(4,1)[] false", "TIMESTAMP_S"}
	for name, columns := range map[string]int{"t": len(want), "v": len(want), "p": 3} {
		var got []string
		for _, c := range drivertest.Must(w.Describe(t.Context(), physical.Table{Name: name}))(t).Columns {
			if c.Type.Type == nil {
				got = append(got, c.NativeType)
			} else {
				got = append(got, fmt.Sprint(c.Type, " ", c.LooseEquality))
			}
		}
		if !slices.Equal(got, want[:columns]) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
