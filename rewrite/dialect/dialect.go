// Package dialect prints a secured plan as a warehouse's SQL. No text of the client's is in it:
// names are generated, and values go through one quoting routine.
package dialect

import (
	"slices"
	"strings"

	"portico/internal/builtin"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/rewrite/plan"
)

// Statement is what a driver runs.
type Statement struct {
	SQL string
	// Params are the values that SQL reads as $1, $2 and so on.
	Params []*plan.Param
	// Calls are the Go functions that SQL names.
	Calls map[string]*builtin.Call
}

// style is what differs between warehouses. A dialect embeds the printer, and falls back on its standard forms.
type style interface {
	table(physical.Table) string
	// stored reads a physical column, whose SQL is given, as its declared type.
	stored(sql string, column plan.TableColumn) string
	// lowered is a relation with the same rows, in forms that the warehouse has. It does not change the one given.
	lowered(plan.Relation) plan.Relation
	expr(plan.Expr) string
	// condition is an expression of which only truth matters, as in WHERE.
	condition(plan.Expr) string
	// result is an expression of the outermost select list that nothing sorts or compares.
	result(plan.Expr) string
	// widened converts SQL that computes from to the representation of to, which has the same SQL type.
	widened(sql string, from, to plan.Expr) string
	values(relation *plan.Values, alias string) string
	functions(relation *plan.Functions, alias string) string
	// limit follows the query's HAVING clause, and includes its ORDER BY, which is given.
	limit(query *plan.Select, orderBy string) string
}

// isFlag reports whether a boolean is stored in an integer that has no cast to it. It is then read by way of its text.
func isFlag(c plan.TableColumn) bool {
	return c.Column.Type.Type == types.Bool && (c.Physical.Type.Type == types.Int2 || c.Physical.Type.Type == types.Int8)
}

func cast(sql, typeName string) string { return "CAST(" + sql + " AS " + typeName + ")" }

func call(name string, args ...string) string { return name + "(" + commas(args) + ")" }

func infix(left, operator, right string) string {
	return "(" + left + " " + operator + " " + right + ")"
}

func commas(parts []string) string { return strings.Join(parts, ", ") }

// mapped keeps a nil list nil.
func mapped[T, R any](list []T, convert func(T) R) []R {
	converted := slices.Grow([]R(nil), len(list))
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

// clause is empty if its body is.
func clause(keyword, body string) string {
	if body == "" {
		return ""
	}
	return " " + keyword + " " + body
}
