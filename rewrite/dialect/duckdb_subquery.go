package dialect

import (
	"slices"
	"strings"

	"portico/internal/quote"
	"portico/internal/types"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

func (d *duckdb) subquery(s *plan.Subquery) string {
	switch {
	case s.Kind == plan.ArraySubquery && s.Type.Type == s.Query.Outputs[0].Column.Type.Type:
		return d.refuse("an array of more than one dimension")
	case s.Kind == plan.ScalarSubquery && !s.Query.HasOneRowAtMost():
		return d.scalarSubquery(s)
	case s.Kind == plan.AnySubquery || s.Kind == plan.AllSubquery:
		return d.quantifiedSubquery(s)
	}
	return d.standardSubquery(s)
}

// over is a subquery on the rows of q, whose select list may read q's columns.
func (d *duckdb) over(q *plan.Select, list func() string) string {
	defer d.open()()
	from := d.relation(q)
	return "(SELECT " + list() + " FROM " + from + ")"
}

// scalarSubquery complains of several rows only where the value is read. DuckDB runs a subquery for every row
// around it, even in a branch of CASE that is not taken.
func (d *duckdb) scalarSubquery(s *plan.Subquery) string {
	counted := d.over(s.Query, func() string { return structOf([]string{"count(*)", call("first", d.expr(s.Query.Outputs[0].Column))}) })
	return d.letSQL(counted, func(pair string) string {
		count := d.standIn(call("struct_extract", pair, quote.Text(fieldName(0))), types.Int8.Plain(), digits.Size{})
		broken := when(infix(d.expr(count), ">", "1"), infix(d.expr(d.checked(count, singleRowRule)), ">", "1"), "false")
		return when(broken, "NULL", call("struct_extract", pair, quote.Text(fieldName(1))))
	})
}

func (d *duckdb) quantifiedSubquery(s *plan.Subquery) string {
	all, symbol, right := s.Kind == plan.AllSubquery, s.Operators[0].Name, s.Query.Columns()
	isIn := symbol == "=" && !all || symbol == "<>" && all
	if slices.ContainsFunc(s.Operators, func(op *types.Operator) bool { return !plan.IsComparison(op) }) ||
		len(right) > 1 && (!isIn || isCorrelated(s.Query)) {
		return d.rowByRow(s)
	}
	comparers, left := make([]func(plan.Expr) string, len(right)), make([]string, len(right))
	for i, column := range right {
		comparers[i] = d.comparer(s.Left[i], column)
		left[i] = comparers[i](s.Left[i])
	}
	query := d.over(s.Query, func() string {
		outputs := make([]string, len(right))
		for i, column := range right {
			outputs[i] = comparers[i](column)
		}
		return commas(outputs)
	})
	if isIn && all {
		return infix("("+commas(left)+")", "NOT IN", query)
	}
	return infix("("+commas(left)+")", quantifier(s.Operators[0], all), query)
}

// rowByRow tests each of the subquery's rows. With NULL ranked between false and true, ANY is the greatest outcome and ALL the least.
func (d *duckdb) rowByRow(s *plan.Subquery) string {
	if slices.ContainsFunc(s.Left, func(e plan.Expr) bool { return plan.Contains(e, plan.IsWindow) || plan.Contains(e, plan.ReturnsSet) }) {
		return d.refuse("this comparison of a window or set-returning function with a subquery")
	}
	extreme, ofNone := "max", "0"
	if s.Kind == plan.AllSubquery {
		extreme, ofNone = "min", "2"
	}
	outcome := d.over(s.Query, func() string {
		return call(extreme, call("coalesce", cast(d.rowTest(s), "INTEGER")+" * 2", "1"))
	})
	return infix(call("nullif", call("coalesce", outcome, ofNone), "1"), "=", "2")
}

// rowTest compares the left side with one of the subquery's rows.
func (d *duckdb) rowTest(s *plan.Subquery) (sql string) {
	right, symbol := s.Query.Columns(), s.Operators[0].Name
	for i, op := range slices.Backward(s.Operators) {
		test := func(name string) string {
			changed := *op
			changed.Name = name
			return d.expr(&plan.Call{Typed: s.Typed, Func: op.Function, Operator: &changed, Args: []plan.Expr{s.Left[i], right[i]}})
		}
		switch {
		case sql == "":
			sql = test(symbol)
		case !plan.IsComparison(op):
			return d.refuse("comparing rows with %s", symbol)
		case symbol == "=":
			sql = infix(test(symbol), "AND", sql)
		case symbol == "<>":
			sql = infix(test(symbol), "OR", sql)
		default: // the first pair that differs decides
			sql = caseOf(" "+test("="), []string{"true", sql, "false", test(strings.TrimSuffix(symbol, "=")), "NULL"})
		}
	}
	return sql
}

// isCorrelated reports whether r reads a column from outside itself.
func isCorrelated(r plan.Relation) (correlated bool) {
	own := map[plan.Expr]bool{}
	plan.Visitor{
		Relation: func(inner plan.Relation) {
			if _, isJoin := inner.(*plan.Join); !isJoin {
				for _, column := range inner.Columns() {
					own[column] = true
				}
			}
		},
		Expr: func(place *plan.Expr) bool {
			_, isColumn := (*place).(*plan.Column)
			correlated = correlated || isColumn && !own[*place]
			return true
		},
	}.Walk(r)
	return correlated
}
