package security

import (
	"strings"
	"testing"

	"portico/catalog"
	"portico/drivers/drivertest"
	"portico/internal/pgtest"
	"portico/internal/physical"
	"portico/internal/porticotest"
	"portico/internal/value"
	"portico/rewrite"
	"portico/rewrite/bind"
	"portico/rewrite/dialect"
	"portico/rewrite/parse"
	"portico/rewrite/plan"
	"portico/rewrite/secure"
)

// compile takes the tables to be as declared.
func compile(p *porticotest.Portico, user, deployment, sql string) (*secure.Plan, error) {
	statements, err := parse.Statements(sql)
	if err != nil {
		return nil, err
	}
	view := p.Engine.Workspace().View(user)
	query, err := rewrite.Compile(rewrite.Statement(statements[0].Node, bind.Options{}),
		bind.Env{View: view, SearchPath: []string{catalog.DatasetSchema}, Values: value.Standard},
		secure.Context{Deployment: view.Deployment(deployment), Shape: func(*catalog.Mapping) *physical.Shape { return nil }})
	if err != nil {
		return nil, err
	}
	return query.Plan, nil
}

func isFenced(secured *secure.Plan) (fenced bool) {
	plan.Visitor{Relation: func(r plan.Relation) {
		query, _ := r.(*plan.Select)
		fenced = fenced || query != nil && query.Fence
	}}.Walk(secured.Root())
	return fenced
}

func TestFencesCostLittle(t *testing.T) {
	t.Parallel()
	f := startFirm(t, true)
	warehouse := pgtest.Connect(t, f.url+"&plan_cache_mode=force_generic_plan")
	explain := func(secured *secure.Plan) string {
		statement := drivertest.Must(dialect.Postgres(secured))(t)
		types, args := "", ""
		for _, param := range statement.Params {
			types, args = types+param.Type.String()+", ", args+"NULL, "
		}
		return summary(ask(t, warehouse,
			"DEALLOCATE ALL; PREPARE p ("+types+"int) AS "+statement.SQL+"; EXPLAIN (COSTS off) EXECUTE p ("+args+"0)"))
	}
	for _, line := range lines(t, "plans.txt") {
		kind, sql, _ := strings.Cut(line, " ")
		for _, user := range restricted {
			secured := drivertest.Must(compile(f.Portico, user.user, "postgres", sql))(t)
			keyCanFail := user.user == "scalar"
			if want := kind == "index" || keyCanFail || kind == "late" && strings.Contains(user.filter, "SELECT"); isFenced(secured) != want {
				t.Errorf("%s\nfor %s, fenced is %t", sql, user.user, !want)
			}
			if steps := explain(secured); kind == "index" && (strings.Contains(steps, "Seq Scan on canary_accounts") || !strings.Contains(steps, "Index Cond")) {
				t.Errorf("%s\nfor %s, uses no index: %s", sql, user.user, steps)
			}
		}
	}
}

// PostgreSQL may leave an expression until a row needs it, and may fail on one that Go computed without failing.
func TestPostgreSQLComputesWhatWasAssumedBeforeAnyRow(t *testing.T) {
	t.Parallel()
	f := startFirm(t, false)
	secured := drivertest.Must(compile(f.Portico, "listed", "postgres", "SELECT id FROM entries WHERE CASE WHEN code = 'none' THEN qty > 1 / $1::numeric END"))(t)
	warehouse := pgtest.Connect(t, f.url+"&plan_cache_mode=force_generic_plan")
	sql := "PREPARE p (numeric) AS " + drivertest.Must(dialect.Postgres(secured))(t).SQL + "; EXECUTE p (0)"
	if got := ask(t, warehouse, sql); got.Code() != "22012" {
		t.Errorf("%s gives %s", sql, got)
	}
}
