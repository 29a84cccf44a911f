package oracle

import (
	"reflect"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

func answerOf(oid uint32, cells ...string) Answer {
	answer := Answer{Columns: []Column{{Name: "c", OID: oid, Mod: -1}}}
	for _, cell := range cells {
		answer.Rows = append(answer.Rows, parseArgs(cell))
	}
	return answer
}

func TestDiff(t *testing.T) {
	text := func(cells ...string) Answer { return answerOf(pgtype.TextOID, cells...) }
	number := func(cells ...string) Answer { return answerOf(pgtype.NumericOID, cells...) }
	array := func(cell string) Answer { return answerOf(pgtype.Float8ArrayOID, cell) }
	failure := func(code string, at int32) Answer { return Answer{Err: &pgconn.PgError{Code: code, Position: at}} }
	loose := Comparison{Approximate: true}
	for name, c := range map[string]struct {
		comparison Comparison
		got, want  Answer
		alike      bool
	}{
		"any order":          {Comparison{}, text("a", "b"), text("b", "a"), true},
		"order":              {Comparison{Ordered: true}, text("a", "b"), text("b", "a"), false},
		"duplicates":         {loose, text("a", "a", "b"), text("a", "b", "b"), false},
		"null and empty":     {loose, text("NULL"), text(""), false},
		"type":               {loose, text("1"), number("1"), false},
		"scale":              {Comparison{}, number("1.0"), number("1"), false},
		"late digits":        {loose, number("2", "0.333333333333333"), number("0.33333333333333333333", "2.0"), true},
		"early digits":       {loose, number("0.3333333333"), number("0.33333333333333333333"), false},
		"infinity":           {loose, number("Infinity"), number("1"), false},
		"digits in text":     {loose, text("1.0"), text("1"), false},
		"array":              {loose, array("{1.0,NULL}"), array("{1,NULL}"), true},
		"null in an array":   {loose, array("{1,0}"), array("{1,NULL}"), false},
		"same error":         {loose, failure("42703", 8), failure("42703", 8), true},
		"position":           {loose, failure("42703", 8), failure("42703", 9), false},
		"error and no error": {loose, failure("42703", 8), text(), false},
	} {
		if diff := c.comparison.Diff(c.got, c.want); (diff == "") != c.alike {
			t.Errorf("%s: the difference is %q", name, diff)
		}
	}
}

func TestSection(t *testing.T) {
	got := parseSection("f/n", "-- why\n-- args: 1 | NULL\nSELECT\n $1;\nSELECT $2;\n-- is\nSELECT 3\n-- fails 22012\n")
	first := Case{Name: "f/n/1", SQL: "SELECT\n $1", Is: "SELECT 3", Args: [][]byte{[]byte("1"), nil}, Fails: true, Code: "22012"}
	second := first
	second.Name, second.SQL = "f/n/2", "SELECT $2"
	if !reflect.DeepEqual(got, []Case{first, second}) {
		t.Errorf("got %+v", got)
	}
}
