package secure

import (
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/fold"
	"portico/rewrite/plan"
)

// Assumption says that an expression which reads no row does not fail, and has a harmless value.
// Checking that before each run lets `created_at > now() - $1` go without a fence.
type Assumption struct {
	expr plan.Expr
	// accepts may be nil.
	accepts func(any) bool
}

// Holds checks the assumption for one run.
func (a Assumption) Holds(f *fold.Folder) bool {
	v, ok := f.Value(a.expr)
	return ok && (v == nil || a.accepts == nil || a.accepts(v))
}

// risk decides which expressions can fail, for some row, on the plan's warehouse. In doubt, one can.
type risk struct {
	definitions *plan.Definitions
	sizes       digits.Sizer
	// isPostgres is false for a warehouse whose numerics, dates and timestamps have other ranges, and so may not convert.
	isPostgres bool
	cautious   bool
	// probe folds with NULL for every parameter, which shows whether Go can compute an expression at all.
	probe       fold.Folder
	assumptions []Assumption
	assumed     map[plan.Expr]bool
}

func newRisk(root *plan.Select, definitions *plan.Definitions, isPostgres, cautious bool) *risk {
	return &risk{
		definitions: definitions, isPostgres: isPostgres, cautious: cautious, assumed: map[plan.Expr]bool{},
		probe: fold.Folder{Env: value.Standard, Param: func(*plan.Param) any { return nil }},
		sizes: digits.Sizer{Root: root, Definitions: definitions, Constant: func(e plan.Expr) (any, bool) {
			literal, ok := e.(*plan.Const)
			if !ok {
				return nil, false
			}
			return literal.Value, true
		}},
	}
}

// assume reports whether e reads no row and can be relied on to pass a test.
func (r *risk) assume(e plan.Expr, accepts func(any) bool) bool {
	assumption := Assumption{e, accepts}
	if _, isConst := e.(*plan.Const); isConst {
		return assumption.Holds(&r.probe)
	}
	if r.cautious || !assumption.Holds(&r.probe) {
		return false
	}
	if !r.assumed[e] || accepts != nil {
		r.assumed[e], r.assumptions = true, append(r.assumptions, assumption)
	}
	return true
}

// failures calls found for each part of e that can fail, in its subqueries too, and with nil for a relation that can.
func (r *risk) failures(found func(*plan.Expr)) plan.Visitor {
	return plan.Visitor{
		Relation: func(relation plan.Relation) {
			if !r.isSafeRelation(relation) {
				found(nil)
			}
		},
		Expr: func(place *plan.Expr) bool {
			if r.isSafe(*place) {
				return true
			}
			if r.assume(*place, nil) {
				return false
			}
			found(place)
			return true
		},
	}
}

func (r *risk) canFail(e plan.Expr) (can bool) {
	r.failures(func(*plan.Expr) { can = true }).WalkExpr(&e)
	return can
}

// evaluated is a true condition that PostgreSQL computes once, before it reads a row. If e, which reads no row,
// is going to fail, it then fails whatever rows there are.
func evaluated(e plan.Expr) plan.Expr {
	return plan.Test(plan.IsNotNull, plan.Test(plan.IsNull, plan.Clone(e)))
}

// isStored reports whether a column is a table's, passed on unchanged.
func (r *risk) isStored(column *plan.Column) bool {
	for {
		sources := r.definitions.Exprs[column]
		if len(sources) != 1 {
			_, stored := r.definitions.Physical[column]
			return stored && r.isSafe(column)
		}
		var isColumn bool
		if column, isColumn = sources[0].(*plan.Column); !isColumn {
			return false
		}
	}
}
