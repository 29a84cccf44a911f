// Package tpc loads the TPC-H and TPC-DS data into both warehouses. DuckDB's extensions generate the data and the queries.
package tpc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"portico/drivers"
	"portico/drivers/duckdb"
	"portico/internal/pgtest"
	"portico/internal/types"
	"portico/internal/value"
	"portico/test/twins"
)

// Suite is one of the benchmarks.
type Suite struct {
	// Name is also that of DuckDB's extension.
	Name      string
	generator string
	// indexes serve the correlated subqueries, which PostgreSQL runs once for each row.
	indexes []string
}

// The suites.
var (
	H = Suite{"tpch", "dbgen", []string{"lineitem (l_partkey, l_suppkey)", "lineitem (l_orderkey)", "partsupp (ps_partkey)", "orders (o_custkey)"}}

	DS = Suite{"tpcds", "dsdgen", []string{
		"date_dim (d_date_sk)", "item (i_category)", "item (i_manufact)", "customer_demographics (cd_demo_sk)",
		"catalog_sales (cs_item_sk)", "web_sales (ws_item_sk)", "catalog_sales (cs_order_number)", "web_sales (ws_order_number)",
		"store_sales (ss_customer_sk)", "catalog_sales (cs_ship_customer_sk)", "web_sales (ws_bill_customer_sk)",
	}}
)

// Fixture is a suite's data, which lasts until the test ends.
type Fixture struct {
	twins.Warehouses
	// Queries are in the suite's order.
	Queries []string
}

// Load generates the data. At scale 1 there is about a gigabyte. The package's TestMain must call pgtest.Main.
func (s Suite) Load(t testing.TB, scale float64) Fixture {
	t.Helper()
	g := generator{t: t, dir: t.TempDir()}
	var err error
	if g.duck, err = duckdb.Open(duckdb.Options{}); err != nil {
		t.Fatal(err)
	}
	defer g.duck.Close()
	fixture := Fixture{Warehouses: twins.Warehouses{Postgres: pgtest.Database(t), DuckDBPath: filepath.Join(g.dir, s.Name+".duckdb")}}
	g.exec("ATTACH '%s' AS generated; CALL %s(sf = %g, catalog = 'generated')", fixture.DuckDBPath, s.generator, scale)
	for _, table := range g.query(2, `SELECT table_name, string_agg(column_name || ' ' || data_type, ', ' ORDER BY column_index)
		FROM duckdb_columns() WHERE database_name = 'generated' GROUP BY table_name`) {
		g.copyTable(fixture.Postgres, table[0], table[1])
	}
	for _, index := range s.indexes {
		pgtest.Exec(t, fixture.Postgres, "CREATE INDEX ON "+index)
	}
	pgtest.Exec(t, fixture.Postgres, "ANALYZE")
	fixture.Queries = slices.Concat(g.query(1, "SELECT query FROM "+s.Name+"_queries() ORDER BY query_nr")...)
	return fixture
}

type generator struct {
	t    testing.TB
	dir  string
	duck *duckdb.Warehouse
}

func (g generator) exec(format string, args ...any) {
	g.t.Helper()
	if err := g.duck.Exec(g.t.Context(), fmt.Sprintf(format, args...)); err != nil {
		g.t.Fatal(err)
	}
}

func (g generator) query(columns int, sql string) [][]string {
	g.t.Helper()
	request := &drivers.Request{SQL: sql, Columns: slices.Repeat([]types.Spec{types.Text.Plain()}, columns), Env: value.Standard}
	rows, err := drivers.Collect(g.t.Context(), g.duck, request)
	if err != nil {
		g.t.Fatal(err)
	}
	return rows
}

func (g generator) copyTable(url, name, columns string) {
	g.t.Helper()
	path := filepath.Join(g.dir, "table.csv")
	g.exec("COPY generated.%s TO '%s' (HEADER false)", name, path)
	file, err := os.Open(path)
	if err != nil {
		g.t.Fatal(err)
	}
	defer file.Close()
	conn := pgtest.Connect(g.t, url)
	defer conn.Close(g.t.Context())
	if _, err := conn.CopyFrom(g.t.Context(), file, fmt.Sprintf("CREATE TABLE %s (%s); COPY %[1]s FROM STDIN (FORMAT csv, FREEZE)", name, columns)); err != nil {
		g.t.Fatal(err)
	}
}
