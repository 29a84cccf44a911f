package parse

import (
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
)

// FuzzLiterals checks that each literal taken out of a text is exactly one that PostgreSQL's scanner finds.
func FuzzLiterals(f *testing.F) {
	for _, text := range []string{
		`1, 2.5, .5, 3., 1e5, 1e+5, 0x1F, 1_000, a1, $1, t.c1`, `'a', 'it''s', '', '\', E'\'', 'b', e'\\', 'c'`,
		"'a'\n'b', 'c' -- 'd'\n 'e', E'f'\n'\\'', 4", `$$'$$, 1, $a$ $$ ' $a$, 2, a$b$, '$b$'`, `"a""'", 1, U&'\0061', N'x', b'01', x'1f', date'2024-01-01'`,
		"/* ' /* 1 */ 2 */ 3, 4--5\n, 6+/*7*/8, 9*-1", "1 -- a\r, 2", `a[1:2], 1::int, é1, 'é'`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = "SELECT " + text
		shape, ok := ShapeOf(text)
		if _, err := Statements(text); !ok || err != nil {
			return
		}
		scanned, err := pg.Scan(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, literal := range shape.Literals {
			spellings := []string{literal.Text, "'" + strings.ReplaceAll(literal.Text, "'", "''") + "'"}
			if !slices.ContainsFunc(scanned.Tokens, func(token *pg.ScanToken) bool {
				return token.Start == literal.Offset && strings.HasSuffix(token.Token.String(), "CONST") && slices.Contains(spellings, text[token.Start:token.End])
			}) {
				t.Errorf("%+v is not a token of %q", literal, text)
			}
		}
	})
}

func TestShapes(t *testing.T) {
	key := func(text string) string {
		shape, _ := ShapeOf("SELECT " + text)
		return shape.Key
	}
	for _, pair := range [][2]string{{"1, 'a'", "2147483647, 'it''s'"}, {"1.5", "9223372036854775808"}, {"2147483648", "3000000000"}} {
		if key(pair[0]) != key(pair[1]) || key(pair[0]) == "" {
			t.Errorf("%q differ in shape", pair)
		}
	}
	for _, pair := range [][2]string{{"1", "2147483648"}, {"1", "1.0"}, {"1", "'1'"}, {"E'a'", "E'b'"}, {`"1"`, `"2"`}, {"a1", "a2"}, {"$1", "$2"}} {
		if key(pair[0]) == key(pair[1]) {
			t.Errorf("%q have one shape", pair)
		}
	}
	for _, text := range []string{"SET a = 1", "SELECT 1; SELECT 2", "SELECT '\x00'", ""} {
		if _, ok := ShapeOf(text); ok {
			t.Errorf("%q has a shape", text)
		}
	}
}

func TestBadText(t *testing.T) {
	for text, code := range map[string]string{
		"SELECT '\xff'": pgerrcode.CharacterNotInRepertoire, "SELECT 1\x00": pgerrcode.CharacterNotInRepertoire,
		"SELECT 'a": pgerrcode.SyntaxError, strings.Repeat(" ", MaxBytes+1): pgerrcode.ProgramLimitExceeded,
	} {
		if _, err := Statements(text); sqlerr.Code(err) != code {
			t.Errorf("%.20q gives %v", text, err)
		}
	}
}
