package security

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/internal/value"
	"portico/rewrite/dialect"
	"portico/rewrite/fold"
	"portico/rewrite/plan"
	"portico/rewrite/secure"
)

func lines(t testing.TB, name string) []string {
	t.Helper()
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(read(t, name)), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

// edgeColumn is a line of testdata/edges.txt.
type edgeColumn struct {
	name, typ string
	values    []string
}

// literals are the column's values in SQL, for the warehouse that the mark names.
func (c edgeColumn) literals(mark string) (list []string) {
	for _, text := range c.values {
		if text = strings.TrimPrefix(text, mark); !strings.HasPrefix(text, "pg:") && !strings.HasPrefix(text, "duck:") {
			list = append(list, fmt.Sprintf("CAST('%s' AS %s)", text, c.typ))
		}
	}
	return append(list, "CAST(NULL AS "+c.typ+")")
}

// edgeTables makes edges, whose row 0 alone is ordinary; plain, which is that row; and samples, which repeats
// the rows so that DuckDB keeps dictionaries.
func edgeTables(columns []edgeColumn, mark string) string {
	var rows []string
	for id := range 11 {
		row := fmt.Sprintf("SELECT %d AS id", id)
		for _, c := range columns {
			literals := c.literals(mark)
			row += fmt.Sprintf(", %s AS %s", literals[min(id, len(literals)-1)], c.name)
		}
		rows = append(rows, row)
	}
	return "CREATE SCHEMA canary_schema; CREATE TABLE canary_schema.canary_edges AS " + strings.Join(rows, " UNION ALL ") + `;
		CREATE TABLE canary_schema.canary_plain AS SELECT * FROM canary_schema.canary_edges WHERE id = 0;
		CREATE TABLE canary_schema.canary_samples AS SELECT e.* FROM canary_schema.canary_edges e, generate_series(1, 2100) s (i)
		WHERE id = 0 OR i % 100 = 0 ORDER BY i`
}

func startEdges(t *testing.T) (*porticotest.Portico, warehouses, []edgeColumn) {
	var columns []edgeColumn
	declared := "[{name: id, type: integer}"
	for _, line := range lines(t, "edges.txt") {
		parts := strings.Split(line, " | ")
		columns = append(columns, edgeColumn{parts[0], parts[1], parts[2:]})
		declared += fmt.Sprintf(", {name: %s, type: %q}", parts[0], parts[1])
	}
	w := load(t, edgeTables(columns, "pg:"), edgeTables(columns, "duck:"), "edges", "plain", "samples")
	files := w.files(w.datasets...)
	files["portico.yaml"] = fmt.Sprintf("workspace: firm\ndatasets: [{name: edges, columns: %s]}, {name: plain, columns: %[1]s]}, {name: samples, columns: %[1]s]}]\n", declared)
	files["access.portico.yaml"] = access([]keyed{{user: "ordinary", filter: "id = 0"}}, "edges", "samples")
	return porticotest.Start(t, files), w, columns
}

// calls lists, as templates, PostgreSQL's functions and operators on the types of the columns, with their arguments' types.
const calls = `
SELECT CASE WHEN oprname IS NULL THEN format('pg_catalog.%s(%s)', proname, array_to_string((ARRAY['$a', '$b', '$c'])[:pronargs], ', '))
	WHEN pronargs = 1 THEN format('%s $a', oprname) ELSE format('$a %s $b', oprname) END, array_to_string(proargtypes::regtype[], ',')
FROM pg_proc p LEFT JOIN pg_operator ON oprcode = p.oid
WHERE prokind = 'f' AND provolatile <> 'v' AND pronargs BETWEEN 1 AND 3 AND NOT proretset AND proname NOT LIKE 'pg\_%'
	AND coalesce(oprname NOT IN ('<>', '<=', '>', '>='), true) AND NOT EXISTS (SELECT FROM pg_amproc WHERE amproc = p.oid)
ORDER BY p.oid, oprname`

// candidates are expressions on the tables a and b. In each, at most one argument is a constant.
func candidates(t *testing.T, url string, columns []edgeColumn) (list []string) {
	judge, byType := pgtest.Connect(t, url), map[string][]edgeColumn{}
	for _, c := range columns {
		name := summary(ask(t, judge, "SELECT '"+c.typ+"'::regtype"))
		if byType[name] = append(byType[name], c); strings.HasSuffix(name, "[]") {
			byType["anyarray"] = append(byType["anyarray"], c)
		}
	}
	var fill func(template string, choices [][]edgeColumn, hasConstant bool)
	fill = func(template string, choices [][]edgeColumn, hasConstant bool) {
		if len(choices) == 0 {
			if strings.Contains(template, "a.") || strings.Contains(template, "b.") {
				list = append(list, template)
			}
			return
		}
		last := len(choices) - 1
		place, table := "$"+"abc"[last:last+1], "aba"[last:last+1]
		for _, c := range choices[last] {
			fill(strings.ReplaceAll(template, place, table+"."+c.name), choices[:last], hasConstant)
			for _, literal := range c.literals("pg:") {
				if !hasConstant {
					fill(strings.ReplaceAll(template, place, literal), choices[:last], true)
				}
			}
		}
	}
	for _, row := range ask(t, judge, calls).Rows {
		var choices [][]edgeColumn
		for name := range strings.SplitSeq(string(row[1]), ",") {
			choices = append(choices, byType[name])
		}
		fill(string(row[0]), choices, false)
	}
	for _, c := range columns {
		for _, to := range append([]edgeColumn{{typ: "varchar(2)"}, {typ: "name"}, {typ: "text[]"}, {typ: "numeric[]"}, {typ: "float8[]"}, {typ: "numeric(60,10)"}}, columns...) {
			list = append(list, fmt.Sprintf("CAST(a.%s AS %s)", c.name, to.typ))
		}
	}
	for _, form := range lines(t, "forms.txt") {
		if !strings.Contains(form, "$b") {
			fill(form, [][]edgeColumn{columns}, true)
			continue
		}
		fill(form, [][]edgeColumn{columns, columns}, true)
		for _, c := range columns {
			others := []edgeColumn{c}
			if strings.HasSuffix(c.typ, "[]") {
				others = byType["integer"]
			}
			for _, literal := range others[0].literals("pg:") {
				fill(strings.ReplaceAll(form, "$b", literal), [][]edgeColumn{{c}}, true)
			}
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// failing finds the expressions that fail over a FROM clause, trying many at once.
func failing(c *client, expressions []string, from string) (found []string) {
	const batch = 20
	if len(expressions) > batch {
		for chunk := range slices.Chunk(expressions, batch) {
			found = append(found, failing(c, chunk, from)...)
		}
		return found
	}
	if len(expressions) == 0 || c.ask("SELECT count("+strings.Join(expressions, "), count(")+") FROM "+from).Err == nil {
		return nil
	}
	if half := len(expressions) / 2; half > 0 {
		return append(failing(c, expressions[:half], from), failing(c, expressions[half:], from)...)
	}
	return expressions
}

// TestEdgeValues tries every call, cast and form that compiles without a fence on values at the edges of its types.
func TestEdgeValues(t *testing.T) {
	t.Parallel()
	p, w, columns := startEdges(t)
	all := candidates(t, w.url, columns)
	for _, deployment := range []string{"postgres", "duckdb"} {
		t.Run(deployment, func(t *testing.T) {
			t.Parallel()
			var safe, native []string
			for _, expression := range all {
				switch secured, err := compile(p, "ordinary", deployment, "SELECT 1 FROM edges a, edges b WHERE ("+expression+") IS NULL"); {
				case err != nil:
				case !isFenced(secured):
					safe = append(safe, expression)
				case deployment == "duckdb" && !beyondOneColumn.MatchString(expression) && isNative(secured):
					native = append(native, strings.ReplaceAll(expression, "b.", "a."))
				}
			}
			if len(safe) < 1000 {
				t.Fatalf("only %d expressions need no fence", len(safe))
			}
			wantNoFailure(connect(t, p, "unbound", deployment), safe)
			if deployment == "duckdb" {
				wantNoDictionaryRead(t, p, native)
			}
		})
	}
}

func wantNoFailure(c *client, safe []string) {
	for _, zone := range []string{"UTC", "Pacific/Kiritimati", "America/Anchorage"} {
		c.want("SET TimeZone = '"+zone+"'", "")
		for _, expression := range failing(c, safe, "edges a, edges b") {
			if len(failing(c, []string{expression}, "edges a, edges b WHERE a.id + b.id < 0")) == 0 { // a refusal needs no row
				c.t.Errorf("%s has no fence, but in %s gives %s", expression, zone, summary(c.ask("SELECT count("+expression+") FROM edges a, edges b")))
			}
		}
		safe = slices.DeleteFunc(safe, func(e string) bool { return !strings.Contains(e, "instant") && !strings.Contains(e, "timestamptz") })
	}
}

// beyondOneColumn matches a second column, and the constants that would fail on the ordinary row too.
var beyondOneColumn = regexp.MustCompile(`\b[ab]\..*\b[ab]\.|SELECT|'(0|-|[0-9.]{5,}[-' ]|[0-9.]+e|(?i:inf|nan))`)

// isNative reports whether DuckDB computes a plan with its own functions alone.
func isNative(secured *secure.Plan) bool {
	statement, err := dialect.DuckDB(secured, &fold.Folder{Env: value.Standard, Param: func(*plan.Param) any { return nil }})
	return err == nil && len(statement.Calls) == 0
}

// DuckDB runs a function that it believes cannot fail on a column's whole dictionary, whatever filter comes first.
func wantNoDictionaryRead(t *testing.T, p *porticotest.Portico, expressions []string) {
	if len(expressions) < 100 {
		t.Fatalf("only %d expressions are DuckDB's own", len(expressions))
	}
	for _, deployment := range []string{"duckdb", "parquet"} {
		c := connect(t, p, "ordinary", deployment)
		for _, expression := range failing(c, expressions, "samples a") {
			if c.ask("SELECT count("+expression+") FROM plain a").Err == nil {
				t.Errorf("%s fails on a hidden row in %s", expression, deployment)
			}
		}
	}
}
