package parse

import (
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

// nestings each add a level to the tree for every repeat of their first and last parts.
var nestings = [][4]string{
	{"SELECT ", "", "1", "+1"}, {"SELECT ", "", "1", "*-1"}, {"SELECT ", "", "a", "||'x'"}, {"SELECT ", "", "a", "::int"},
	{"SELECT ", "- ", "a", ""}, {"SELECT ", "+-", "a", ""}, {"SELECT ", "~ ", "a", ""}, {"SELECT ", "NOT ", "a", ""},
	{"SELECT ", "", "a", " IS NULL"}, {"SELECT ", "", "a", " ISNULL"}, {"SELECT ", "", "a", " NOTNULL"}, {"SELECT ", "", "a", " IN (1)"},
	{"SELECT ", "", "a", " AT TIME ZONE b"}, {"SELECT ", "", "a", " AT LOCAL"}, {"SELECT ", "", "a", ` COLLATE "C"`},
	{"SELECT ", "", "a", " OPERATOR(pg_catalog.+) 1"}, {"SELECT ", "", "a", " = ANY (b)"}, {"SELECT ", "", "a", " LIKE ANY (b)"},
	{"SELECT ", "", "a", " BETWEEN 1 AND 2 IS NULL"}, {"SELECT ", "", "a", " + CASE WHEN b THEN 1 END"},
	{"SELECT ", "", "a", " + b.or"}, {"SELECT ", "", "a", "/* , */+1 -- ,\n"}, {"SELECT ", "", "a", `||E'\\\',' ||$x$,$x$||","`},
	{"SELECT ", "f(", "1", ")"}, {"SELECT ", "ARRAY[", "1", "]"}, {"SELECT ", "a[", "1", "]"}, {"SELECT ", "(1, ", "1", ")"},
	{"SELECT ", "CASE WHEN a THEN ", "1", " END"}, {"SELECT ", "CASE WHEN a THEN 1 ELSE ", "1", " END"},
	{"SELECT ", "(a OR b AND ", "c", ")"}, {"SELECT ", "(SELECT ", "1", ")"}, {"SELECT ", "(SELECT 1 AS end, ", "1", ")"},
	{"", "SELECT * FROM (", "SELECT 1", ") t"}, {"", "WITH w AS (", "SELECT 1", ") TABLE w"},
	{"", "", "SELECT 1", " UNION SELECT 1, 2"}, {"", "", "SELECT 1", " EXCEPT VALUES (1)"}, {"", "", "SELECT 1", " INTERSECT TABLE t"},
	{"SELECT FROM ", "", "t", " JOIN t ON a AND b"}, {"SELECT FROM ", "", "t", " CROSS JOIN t"}, {"SELECT FROM ", "t JOIN ", "t", " ON a"},
	{"SELECT FROM t GROUP BY ", "GROUPING SETS (", "a", ")"},
}

func nested(parts [4]string, depth int) string {
	return parts[0] + strings.Repeat(parts[1], depth) + parts[2] + strings.Repeat(parts[3], depth)
}

func TestDeepNestingIsRefusedBeforeParsing(t *testing.T) {
	for _, parts := range nestings {
		if _, err := Statements(nested(parts, MaxDepth/5)); err != nil {
			t.Errorf("%q below the limit: %v", parts, err)
		}
		if !exceedsDepth(nested(parts, MaxDepth+1)) {
			t.Errorf("%q passes the guard", parts)
		} else if _, err := Statements(nested(parts, 30_000)); sqlerr.Code(err) != pgerrcode.StatementTooComplex {
			t.Errorf("%q gives %v", parts, err)
		}
	}
}

func TestFlatListsHaveNoDepth(t *testing.T) {
	for _, parts := range [][4]string{
		{"SELECT ", "", "a", " AND b = 1"}, {"SELECT ", "", "a", " OR NOT b BETWEEN 1 AND 2"}, {"SELECT ", "", "1", ", -1"},
		{"VALUES ", "", "(1)", ", (1 + 1)"}, {"SELECT CASE ", "WHEN a = 1 THEN b + 1 ", "END", ""}, {"", "", "SELECT 1 + 1", "; SELECT 1 UNION SELECT 2"},
		{"SELECT '", "(+", "'", ""}, {"SELECT /*", "(+ ", "*/", ""}, {"SELECT $$", "(+", "$$", ""}, {`SELECT "`, "(+", `"`, ""},
	} {
		if exceedsDepth(nested(parts, 20_000)) {
			t.Errorf("%q is called deep", parts)
		}
	}
}

// FuzzDepth repeats any text. If the guard misses a way to nest, the parser crashes or the decoder reports it.
func FuzzDepth(f *testing.F) {
	for _, parts := range nestings {
		f.Add(parts[0], parts[1], parts[2], parts[3])
	}
	f.Fuzz(func(t *testing.T, start, opening, core, closing string) {
		text := nested([4]string{start, opening, core, closing}, 12_000)
		if _, err := Statements(text); sqlerr.Code(err) == pgerrcode.StatementTooComplex && !exceedsDepth(text) {
			t.Error("the guard let a deep tree through")
		}
	})
}
