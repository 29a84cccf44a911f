package sql_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"portico/drivers/duckdb"
	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/test/twins"
)

// The judge reads views that cast to the declared types, and Portico reads the tables beneath them.
func TestStoredTypesDifferFromDeclaredOnes(t *testing.T) {
	dir, postgres := t.TempDir(), pgtest.Database(t, script(t, "stored.postgres"))
	file := filepath.Join(dir, "stored.duckdb")
	maker, err := duckdb.Open(duckdb.Options{})
	if err == nil {
		err = maker.Exec(t.Context(), fmt.Sprintf(`ATTACH '%s' AS f; USE f; %s; COPY things TO '%s/things.parquet'; COPY things TO '%[3]s/things.csv'`,
			file, script(t, "stored.duckdb"), dir))
		maker.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	inFile := func(name string) string {
		return fmt.Sprintf("%s; DROP TABLE things; CREATE VIEW things AS FROM '%s'", script(t, "stored.duckdb"), filepath.Join(dir, name))
	}
	cases := oracle.Load(t, "testdata/stored.sql")
	for name, w := range map[string]twins.Warehouses{
		"file": {DuckDBPath: file}, "parquet": {DuckDBInit: inFile("things.parquet")}, "csv": {DuckDBInit: inFile("things.csv")},
	} {
		w.Postgres, w.PostgresSchema = postgres, "stored"
		t.Run(name, func(t *testing.T) {
			onEach(t, w, func(t *testing.T, trial oracle.Trial) { trial.Run(t, cases) })
		})
	}
}
