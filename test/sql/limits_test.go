package sql_test

import (
	"fmt"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/rewrite/parse"
)

func nest(depth int, before, core, after string) string {
	return strings.Repeat(before, depth) + core + strings.Repeat(after, depth)
}

func list(n int, format, separator string) string {
	terms := make([]string, n)
	for i := range terms {
		terms[i] = fmt.Sprintf(format, i+3)
	}
	return strings.Join(terms, separator)
}

func runAll(t *testing.T, statements map[string]oracle.Case) {
	onEach(t, tables(t), func(t *testing.T, trial oracle.Trial) {
		trial.Protocols = []oracle.Protocol{oracle.Simple}
		for name, c := range statements {
			c.Name = name
			trial.Run(t, []oracle.Case{c})
		}
	})
}

func TestNestingUpToTheLimit(t *testing.T) {
	const n = parse.MaxDepth
	value := func(e string) oracle.Case { return oracle.Case{SQL: "SELECT " + e + " FROM teams"} }
	runAll(t, map[string]oracle.Case{
		"parentheses": value(nest(n, "(", "id", ")")),
		"sum":         value("id" + strings.Repeat("+id", n)),
		"numeric sum": value("budget" + strings.Repeat("+budget", n)),
		"text":        value("name" + strings.Repeat("||'x'", n/2)),
		"calls":       value(nest(n, "abs(", "id", ")")),
		"calls in Go": value(nest(n, "reverse(", "name", ")")),
		"floats":      value(nest(n/10, "(", "id::float8", "+1)")),
		"not":         value(nest(n-1, "NOT ", "id > 2", "")),
		"case":        value(nest(n-1, "CASE WHEN id > 0 THEN ", "id", " END")),
		"coalesce":    value(nest(n, "coalesce(parent, ", "0", ")")),
		"and and or":  value(nest(n/2-1, "(id > 1 AND (id < 3 OR ", "id = 4", "))")),
		"from":        {SQL: nest(n, "SELECT id FROM (", "SELECT id FROM teams", ") t")},
		"union":       {SQL: "SELECT id FROM teams" + strings.Repeat(" UNION ALL SELECT 1", n)},
		"subqueries":  {SQL: nest(n/20, "SELECT id FROM teams WHERE id IN (", "SELECT 2", ")")},
		"scalars":     {SQL: "SELECT " + nest(n/20, "(SELECT ", "id", " FROM teams WHERE id = 1)")},
	})
}

func TestLongFlatLists(t *testing.T) {
	const n = 100_000
	where := func(condition, is string) oracle.Case {
		return oracle.Case{SQL: "SELECT id FROM staff WHERE " + condition, Is: "SELECT id FROM staff WHERE " + is}
	}
	runAll(t, map[string]oracle.Case{
		"and":     where(list(n, "id <> %d", " AND "), "id < 3"),
		"or":      where(list(n, "id = %d", " OR "), "id >= 3"),
		"mixed":   where(list(n/50, "id = %[1]d AND pay < %[1]d", " OR "), "id = 8"),
		"in":      where("id IN ("+list(n, "%d", ",")+")", "id >= 3"),
		"text in": where("id::text NOT IN ("+list(n, "'%d'", ",")+")", "id < 3"),
		"array":   where("id = ANY (ARRAY["+list(n, "%d", ",")+"])", "id >= 3"),
		"rows":    {SQL: "SELECT v.* FROM teams, (VALUES (NULL, NULL, NULL, NULL), " + list(300, "(%[1]d, '%[1]d', 0.%[1]d, %[1]d::float8)", ",") + ") v WHERE id = 1"},
		"values":  where("id IN (VALUES "+list(n, "(%d)", ",")+")", "id >= 3"),
	})
}
