package dialect_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"portico/catalog"
	"portico/config"
	"portico/internal/physical"
	"portico/internal/value"
	"portico/rewrite"
	"portico/rewrite/bind"
	"portico/rewrite/dialect"
	"portico/rewrite/fold"
	"portico/rewrite/parse"
	"portico/rewrite/secure"
)

// What the printed SQL computes is tested on real warehouses, in test/sql.

const project = `
workspace: shop
connections: [{name: local, type: duckdb}]
deployments: [{name: production}]
datasets:
  - name: orders
    primary_connection: local
    table: stored
    columns: [{name: i, type: integer}, {name: f, type: float}, {name: n, type: "numeric(38,4)"}, {name: t, type: text}, {name: a, type: "integer[]"}]
roles: [{name: all, deployments: "*", read: "*"}]
users: [{name: reader, password: unused, roles: [all]}]
`

// printer gives a statement's SQL in each dialect.
func printer(t *testing.T) func(sql string) []string {
	loaded, err := config.LoadFS(fstest.MapFS{"portico.yaml": {Data: []byte(project)}}, func(string) (string, bool) { return "", false })
	must(t, err)
	workspace, err := catalog.Build(loaded)
	must(t, err)
	view := workspace.View("reader")
	env := bind.Env{View: view, SearchPath: []string{"datasets"}, Values: value.Standard}
	context := secure.Context{Deployment: view.Deployment("production"), Shape: func(*catalog.Mapping) *physical.Shape { return nil }}
	return func(sql string) []string {
		statements, err := parse.Statements(sql)
		must(t, err)
		query, err := rewrite.Compile(rewrite.Statement(statements[0].Node, bind.Options{}), env, context)
		must(t, err)
		postgres, err := dialect.Postgres(query.Plan)
		must(t, err)
		duckdb, err := dialect.DuckDB(query.Plan, &fold.Folder{Env: value.Standard})
		must(t, err)
		return []string{postgres.SQL, duckdb.SQL}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestClientNamesAndCommentsAreNotPrinted(t *testing.T) {
	for _, sql := range printer(t)(`WITH mine_1 (mine_2) AS (SELECT i AS mine_3 /* mine_4 */ FROM orders mine_5)
		SELECT mine_2 AS "mine 6", rank() OVER mine_7 FROM mine_1, unnest(ARRAY[1]) mine_8 (mine_9) WINDOW mine_7 AS (ORDER BY mine_9) -- mine_10`) {
		if strings.Contains(sql, "mine") || !strings.Contains(sql, `"stored"`) {
			t.Error(sql)
		}
	}
}

// A translation that repeats its argument would double the SQL at each level.
func TestSQLGrowsWithTheStatement(t *testing.T) {
	const depth = 12
	print := printer(t)
	for _, c := range [][2]string{
		{"i", "nullif(@, 1)"}, {"i", "(i % @)"}, {"i", "a[@]"}, {"f", "(@ * f)"}, {"t", "upper(@)"}, {"n", "(@ / n)"}, {"n", "round(@ * n, 2)"},
		{"n", "coalesce(@, 0)"}, {"(i > 0)", "(@ AND 1 / i > 0)"}, {"(i > 0)", "(@::int = ANY (a))"}, {"n", "((@ > 0.00001)::int * n)"},
		{"i", "(SELECT @ FROM orders)"}, {"i", "extract(year FROM to_timestamp(@))"},
	} {
		nested := func(levels int) []string {
			e := c[0]
			for range levels {
				e = strings.Replace(c[1], "@", e, 1)
			}
			return print("SELECT " + e + " FROM orders")
		}
		shallow, deep := nested(depth/2), nested(depth)
		for i := range deep {
			if len(deep[i]) > 3*len(shallow[i]) {
				t.Errorf("%s grows from %d bytes to %d", c[1], len(shallow[i]), len(deep[i]))
			}
		}
	}
}
