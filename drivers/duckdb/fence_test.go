package duckdb

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"portico/drivers"
	"portico/drivers/drivertest"
	"portico/internal/quote"
	"portico/internal/sqlerr"
	"portico/internal/types"
)

// Tenant 7 is hidden, and its values fail every expression of TestNoExpressionSeesAHiddenRow.
// Few distinct codes make DuckDB store them in a dictionary, and evaluate functions on the dictionary.
const fenceFixture = `
CREATE TABLE facts AS SELECT i AS id, i % 8 AS tenant, i % 50 AS kind,
	CASE WHEN i % 8 = 7 THEN 'SECRET\' ELSE (1 + i % 5)::text END AS code,
	CASE WHEN i % 8 = 7 THEN 9223372036854775807 ELSE 1 + i % 5 END AS amount,
	CASE WHEN i % 8 = 7 THEN date '5000000-01-01' ELSE date '2024-01-01' END AS day
FROM range(5000) t (i);
CREATE TABLE grants AS SELECT i AS tenant FROM range(9) t (i) WHERE i <> 7;
CREATE TABLE members AS SELECT tenant, 10 * tenant + i AS member FROM grants, range(10) t (i);
CREATE TABLE kinds AS SELECT i % 50 AS kind, i AS n FROM range(200) t (i);`

// fenceSources gives a warehouse for each way in which facts can be stored.
func fenceSources(t *testing.T) map[string]*Warehouse {
	dir, memory := t.TempDir(), open(t, Options{})
	file := func(name string) string { return quote.Text(filepath.Join(dir, name)) }
	execute(t, memory, fenceFixture+fmt.Sprintf(`ATTACH %s; COPY FROM DATABASE memory TO stored; DETACH stored;
		COPY facts TO %s; COPY facts TO %s`,
		file("stored.duckdb"), file("facts.parquet"), file("facts.csv")))
	sources := map[string]*Warehouse{"memory": memory, "file": open(t, Options{Dir: dir, Path: "stored.duckdb"})}
	for name, files := range map[string]string{
		"parquet": "'facts.parquet'",
		"csv":     "read_csv('facts.csv', auto_detect = false, header = true, columns = {id: 'int8', tenant: 'int8', kind: 'int8', code: 'text', amount: 'int8', day: 'date'})",
	} {
		sources[name] = open(t, Options{Dir: dir, Path: "stored.duckdb", Init: []Script{{name, "CREATE OR REPLACE VIEW facts AS FROM " + files}}})
	}
	return sources
}

func TestNoExpressionSeesAHiddenRow(t *testing.T) {
	policies := []string{
		"WHERE tenant IN (0, 1, 2, 3, 4, 5, 6, 8)",
		"WHERE tenant IN (SELECT tenant FROM grants)",
		"JOIN grants USING (tenant)",
	}
	expressions := []string{
		"code::int", "amount + 1", "epoch_us(day)", "portico_bigint('f', code)",
		`('SECRETS' LIKE CASE WHEN suffix(code, '\') THEN error('22025: bad pattern') ELSE code END ESCAPE '\')::int`,
	}
	parse := func(args []any) (any, error) {
		if args[0] == `SECRET\` {
			return nil, sqlerr.New("22P02", "a function saw a hidden row")
		}
		return int64(1), nil
	}
	shapes := strings.Split(strings.TrimSpace(string(drivertest.Must(os.ReadFile("testdata/fences.txt"))(t))), "\n")[1:]
	for name, w := range fenceSources(t) {
		for _, expression := range expressions {
			if _, err := drivers.Collect(t.Context(), w, calling("SELECT max("+expression+") FROM facts", types.Numeric, parse, types.Text)); err == nil {
				t.Fatalf("%s does not fail on a hidden row", expression)
			}
			for _, policy := range policies {
				fill := strings.NewReplacer("$e", "("+expression+")", "$visible", "facts "+policy,
					"$fenced", "(SELECT id, kind, code, amount, day FROM facts "+policy+" OFFSET 0)")
				for _, shape := range shapes {
					request := calling(fill.Replace(shape), types.Numeric, parse, types.Text)
					rows, err := w.Query(t.Context(), request)
					if err == nil {
						_, err = drivertest.Count(rows)
					}
					if err != nil {
						t.Errorf("%s: %s: %.70v", name, request.SQL, err)
					}
				}
			}
		}
	}
}
