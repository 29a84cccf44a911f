package drift

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
)

// answer is the rows as psql -At prints them, or the error.
func answer(t *testing.T, conn *pgconn.PgConn, sql string) string {
	result := conn.ExecParams(t.Context(), sql, nil, nil, nil, nil).Read()
	if result.Err != nil {
		return result.Err.Error()
	}
	var lines []string
	for _, row := range result.Rows {
		lines = append(lines, string(bytes.Join(row, []byte("|"))))
	}
	return strings.Join(lines, "\n")
}

func TestResultsInSQL(t *testing.T) {
	p := porticotest.Start(t, project(postgres(pgtest.Database(t, tables))))
	want := func(user, sql, rows string) {
		t.Helper()
		if got := answer(t, p.Connect(t, user, "w"), sql); got != rows {
			t.Errorf("%s, as %s:\ngot  %s\nwant %s", sql, user, got, rows)
		}
	}
	want("lumi", "SELECT * FROM portico.mappings WHERE fallback", "unmapped|d|c|whole|t|||||||||")
	validate(t, p.Engine, Options{})
	const few = `SELECT compatibility_pct, status, missing_columns, extra_columns, type_mismatches[1], last_validated_at > now() - interval '1 hour', broken_keys
		FROM portico.mappings WHERE deployment = 'few'`
	want("lumi", few, "60|red|{d,e}|{}|a is text, not integer|t|{by_a}")
	want("wendy", few, "60|red|{d,e}|{}|a is text, not integer|t|{}")
	want("wendy", "SELECT count(*) FROM portico.mappings WHERE broken_keys <> '{}'", "0")
	want("wendy", "SELECT database, is_default, mapped_datasets FROM portico.deployments WHERE drifted_datasets = 0 ORDER BY 1", "w|t|1\nw__seen|f|1\nw__unmapped|f|1")

	const listed = "SELECT count(*) FROM information_schema.tables WHERE table_name IN ('mappings', 'deployments')"
	want("wendy", listed, "2")
	want("plain", listed, "0")
	for _, name := range []string{"mappings", "deployments"} {
		want("plain", "TABLE portico."+name, strings.ReplaceAll(answer(t, p.Connect(t, "plain", "w"), "TABLE portico.absent"), "absent", name))
	}

	down, hangUp := silentWarehouse(t)
	hangUp()
	p.Publish(t, project(down))
	validate(t, p.Engine, Options{})
	want("wendy", "SELECT DISTINCT problem, m::text LIKE '%secret%' FROM portico.mappings m", "unreachable|f")
	want("wendy", "SELECT sum(drifted_datasets), sum(unreachable_datasets) FROM portico.deployments", "0|6")
}
