package dialect

import (
	"slices"
	"strconv"

	"portico/rewrite/plan"
)

const (
	// maxTerms is the longest AND or OR that is printed as it is. DuckDB's time grows with the square of the length.
	maxTerms = 256
	// maxGuards is the most terms of an AND or OR that are made to wait for those before them.
	maxGuards = 8
)

// condition relies on DuckDB to stop at the first term of an AND or OR that decides it, as it does when it filters.
func (d *duckdb) condition(e plan.Expr) string {
	if form, ok := e.(*plan.Form); ok && (form.Kind == plan.And || form.Kind == plan.Or) {
		return nested(d, func(form *plan.Form) string { return d.joined(form, d.condition) }, form)
	}
	return d.expr(e)
}

// logic prints an AND or OR whose value is needed. DuckDB would then evaluate every term on every row,
// so that b <> 0 AND a / b > 1 would fail.
func (d *duckdb) logic(form *plan.Form) string {
	risky := 1 + slices.IndexFunc(form.Args[1:], d.mayFail)
	if risky == 0 || len(form.Args)-risky > maxGuards || slices.ContainsFunc(form.Args[risky:], needsOwnPlace) {
		return d.joined(form, d.expr)
	}
	decisive := strconv.FormatBool(form.Kind == plan.Or)
	return d.letSQL(d.logic(plan.Test(form.Kind, form.Args[:risky]...)), func(first string) string {
		rest := d.logic(plan.Test(form.Kind, form.Args[risky:]...))
		return when(infix(first, "=", decisive), decisive, infix(first, string(form.Kind), rest))
	})
}

// joined breaks a long list into groups, with casts that keep DuckDB from flattening them again.
func (d *duckdb) joined(form *plan.Form, term func(plan.Expr) string) string {
	args := form.Args
	if len(args) > maxTerms {
		args = d.gathered(form)
	}
	terms := mapped(args, term)
	for len(terms) > maxTerms {
		terms = mapped(slices.Collect(slices.Chunk(terms, maxTerms/4)), func(group []string) string {
			return cast(cast(d.standardForm(form, group), "TINYINT"), "BOOLEAN")
		})
	}
	return d.standardForm(form, terms)
}

// gathered turns each run of a = 1 OR a = 2 into an IN, and of a <> 1 AND a <> 2 into a NOT IN.
func (d *duckdb) gathered(form *plan.Form) (terms []plan.Expr) {
	symbol, wrap := "=", func(in plan.Expr) plan.Expr { return in }
	if form.Kind == plan.And {
		symbol, wrap = "<>", func(in plan.Expr) plan.Expr { return plan.Test(plan.Not, in) }
	}
	var run *plan.Form
	for _, term := range form.Args {
		c, _ := term.(*plan.Call)
		switch {
		case c == nil || c.Operator == nil || c.Operator.Name != symbol || !d.isConstant(c.Args[1]) || plan.Contains(c, plan.IsVolatile):
			run, terms = nil, append(terms, term)
		case run != nil && plan.Equal(run.Args[0], c.Args[0]):
			run.Args = append(run.Args, c.Args[1])
		default:
			run = plan.Test(plan.In, c.Args[0], c.Args[1])
			terms = append(terms, wrap(run))
		}
	}
	return terms
}

// mayFail errs towards true, for the sake of evaluating e only where PostgreSQL would.
func (d *duckdb) mayFail(e plan.Expr) bool {
	return plan.Contains(e, func(part plan.Expr) bool {
		c, isCall := part.(*plan.Call)
		_, isCast := part.(*plan.Cast)
		return (isCast || isCall && !plan.IsComparison(c.Operator)) && !d.isConstant(part)
	})
}

// needsOwnPlace reports whether e holds something that cannot stand inside a lambda.
func needsOwnPlace(e plan.Expr) bool {
	return plan.Contains(e, func(part plan.Expr) bool {
		_, isSubquery := part.(*plan.Subquery)
		return isSubquery || plan.IsWindow(part) || plan.ReturnsSet(part)
	})
}
