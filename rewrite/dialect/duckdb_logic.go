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
	if d.mayFailAcrossJoin(e) {
		return when(d.expr(e), "true", "false")
	}
	return d.expr(e)
}

// mayFailAcrossJoin reports whether a condition that may fail is on one column, which some comparison ties to another. DuckDB would
// copy it to that other column and try it on rows that the join removes, unless it is inside a CASE.
func (d *duckdb) mayFailAcrossJoin(e plan.Expr) bool {
	if d.equated == nil {
		d.equated = map[*plan.Column]bool{}
		plan.Holds(d.root, func(e plan.Expr) bool {
			if c, ok := e.(*plan.Call); ok && plan.IsComparison(c.Operator) && onlyColumn(c.Args[0]) != nil && onlyColumn(c.Args[1]) != nil {
				d.equated[onlyColumn(c.Args[0])], d.equated[onlyColumn(c.Args[1])] = true, true
			}
			return false
		})
	}
	for fails := false; len(d.equated) > 0; { // the condition moves down through the queries that compute its column
		column := onlyColumn(e)
		if fails = fails || d.mayFail(e); fails && d.equated[column] {
			return true
		}
		sources := d.sizes.Defined().Exprs[column]
		if len(sources) != 1 {
			break
		}
		e = sources[0]
	}
	return false
}

// onlyColumn is the one column that e reads, or nil.
func onlyColumn(e plan.Expr) (only *plan.Column) {
	several := needsOwnPlace(e)
	if !several {
		plan.Reads(e, func(column *plan.Column) { only, several = column, several || only != nil && only != column })
	}
	if several {
		return nil
	}
	return only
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
		return plan.IsSubquery(part) || plan.IsWindow(part) || plan.ReturnsSet(part)
	})
}
