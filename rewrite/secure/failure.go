package secure

import (
	"slices"
	"strings"

	"portico/internal/types"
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
	// fixedDecimals says that the warehouse may overflow when it only brings numerics to one scale.
	fixedDecimals bool
	cautious      bool
	// probe folds with NULL for every parameter, which shows whether Go can compute an expression at all.
	probe       fold.Folder
	assumptions []Assumption
	assumed     map[plan.Expr]bool
}

func newRisk(root *plan.Select, fixedDecimals, cautious bool) *risk {
	return &risk{
		definitions: plan.Define(root), fixedDecimals: fixedDecimals, cautious: cautious, assumed: map[plan.Expr]bool{},
		probe: fold.Folder{Env: value.Standard, Param: func(*plan.Param) any { return nil }},
		sizes: digits.Sizer{Root: root, Constant: func(e plan.Expr) (any, bool) {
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

func (r *risk) isSafeRelation(relation plan.Relation) bool {
	switch relation := relation.(type) {
	case *plan.Select:
		return r.isCount(relation.Limit) && r.isCount(relation.Offset)
	case *plan.SetOp, *plan.Values:
		return !slices.ContainsFunc(relation.Columns(), func(column *plan.Column) bool { return !r.merges(column) })
	}
	return true
}

func (r *risk) isCount(e plan.Expr) bool {
	return e == nil || r.assume(e, func(v any) bool { n, ok := v.(int64); return ok && n >= 0 })
}

// isSafe reports whether e itself cannot fail, whatever its operands are.
func (r *risk) isSafe(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Const, *plan.Param, *plan.FieldOf:
		return true
	case *plan.Column:
		stored, ok := r.definitions.Physical[e]
		return !ok || isSafeCast(stored.Physical.Type, e.Type)
	case *plan.Cast:
		return isSafeCast(e.Arg.Spec(), e.Type) || e.Type.Type == types.Float8 && e.Arg.Spec().Type == types.Numeric && r.sizes.Of(e.Arg).Fits()
	case *plan.Form:
		return r.isSafeForm(e)
	case *plan.Call:
		return r.isSafeCall(e)
	case *plan.Quantified:
		return plan.IsComparison(e.Operator) && r.compares(e.Left, e.Array)
	case *plan.Subquery:
		return r.isSafeSubquery(e)
	case *plan.AggregateCall:
		return r.isSafeAggregate(e)
	}
	return false
}

func isSafeCast(from, to types.Spec) bool {
	switch {
	case from.Type == nil:
		return false
	case from.Type == to.Type && from.Mod == to.Mod:
		return true
	case from.Elem != nil && to.Elem != nil:
		return isSafeCast(from.Element(), to.Element())
	case to.Category == types.StringCategory:
		return isPlain(from.Type)
	case from.Type == types.Numeric && to.Type == types.Numeric:
		before, after := digits.OfType(from), digits.OfType(to)
		return to.Mod < 0 || from.Mod >= 0 && before.Whole <= after.Whole && before.Scale <= after.Scale
	case from.IsInteger():
		return to.IsInteger() && to.Len >= from.Len || to.IsFloat() || to.Type == types.Numeric && to.Mod < 0
	}
	return from.Type == types.Float4 && to.Type == types.Float8 || from.Type == types.Bool && to.Type == types.Int4 ||
		to.Type == types.Date && (from.Type == types.Timestamp || from.Type == types.TimestampTZ) ||
		to.Type == types.OID && from.IsObjectName() || from.Type == types.OID && to.IsObjectName()
}

// isPlain reports whether values of a type can always be compared and written as text.
func isPlain(t *types.Type) bool { return !t.Pseudo && !value.IsOpaque(t) }

func (r *risk) merges(list ...plan.Expr) bool {
	return !r.fixedDecimals || r.sizes.OfAll(list...).Fits()
}

func (r *risk) compares(list ...plan.Expr) bool {
	return !slices.ContainsFunc(list, func(e plan.Expr) bool { return !isPlain(e.Spec().Type) }) && r.merges(list...)
}

func (r *risk) isSafeForm(form *plan.Form) bool {
	switch form.Kind {
	case plan.And, plan.Or, plan.Not, plan.IsNull, plan.IsNotNull, plan.IsTrue, plan.IsFalse,
		plan.Row, plan.Subscript, plan.Slice, plan.Bytewise, plan.Grouping:
		return true
	case plan.Case, plan.Coalesce:
		return r.merges(form.Args...)
	case plan.Array:
		return len(form.Args) == 0 || form.Args[0].Spec().Elem == nil && r.merges(form.Args...)
	case plan.Same, plan.In, plan.SimpleCase, plan.Greatest, plan.Least, plan.NullIf:
		return r.compares(form.Args...)
	}
	return false
}

// totalFunctions have a result for every argument.
var totalFunctions = strings.Fields(`lower(text) upper(text) length(text) char_length(text) btrim(text) ltrim(text) rtrim(text)
	btrim(text,text) ltrim(text,text) rtrim(text,text) left(text,int4) right(text,int4) strpos(text,text) position(text,text)
	starts_with(text,text) md5(text) textcat(text,text) substr(text,int4) substring(text,int4) abs(numeric) numeric_uminus(numeric)`)

var totalUnits = strings.Fields("year quarter month week day")

func (r *risk) isSafeCall(call *plan.Call) bool {
	if plan.IsComparison(call.Operator) { // each dialect compares any two numerics without overflow
		return isPlain(call.Args[0].Spec().Type) && isPlain(call.Args[1].Spec().Type) && call.Args[0].Spec().Elem != types.Numeric
	}
	switch call.Func.Signature {
	case "numeric_add(numeric,numeric)", "numeric_sub(numeric,numeric)", "numeric_mul(numeric,numeric)":
		return r.sizes.Of(call).Fits()
	case "textlike(text,text)", "textnlike(text,text)", "texticlike(text,text)", "texticnlike(text,text)",
		"bpcharlike(bpchar,text)", "bpcharnlike(bpchar,text)", "namelike(name,text)", "namenlike(name,text)":
		return r.assume(call.Args[1], func(v any) bool { return !strings.HasSuffix(v.(string), `\`) })
	case "substr(text,int4,int4)", "substring(text,int4,int4)":
		return r.isCount(call.Args[2])
	case "split_part(text,text,int4)":
		return r.assume(call.Args[2], func(v any) bool { return v != int64(0) })
	case "extract(text,date)", "extract(text,timestamp)", "date_part(text,timestamp)":
		return r.assume(call.Args[0], func(v any) bool { return slices.Contains(totalUnits, strings.ToLower(v.(string))) })
	}
	return slices.Contains(totalFunctions, call.Func.Signature)
}

func (r *risk) isSafeSubquery(subquery *plan.Subquery) bool {
	query := subquery.Query
	switch subquery.Kind {
	case plan.ExistsSubquery:
		return true
	case plan.ArraySubquery:
		return query.Outputs[0].Column.Type.Elem == nil
	case plan.ScalarSubquery:
		aggregate, _ := query.From.(*plan.Aggregate)
		limit, _ := query.Limit.(*plan.Const)
		return limit != nil && limit.Value == int64(1) && !query.WithTies ||
			(query.From == nil || aggregate != nil && aggregate.Keys == nil && aggregate.Sets == nil) && !plan.Contains(query.Outputs[0].Expr, plan.ReturnsSet)
	}
	for i, op := range subquery.Operators {
		if !plan.IsComparison(op) || !r.compares(subquery.Left[i], query.Outputs[i].Column) {
			return false
		}
	}
	return true
}

func (r *risk) isSafeAggregate(call *plan.AggregateCall) bool {
	if over := call.Over; over != nil && over.Frame != nil {
		frame := over.Frame
		if frame.Mode == "RANGE" && (frame.Start.Offset != nil || frame.End.Offset != nil) || !r.isCount(frame.Start.Offset) || !r.isCount(frame.End.Offset) {
			return false
		}
	}
	switch call.Func.Name {
	case "count", "min", "max", "bool_and", "bool_or", "every", "row_number", "first_value", "last_value":
		return true
	case "rank", "dense_rank":
		return call.Over != nil
	case "sum", "avg":
		return call.Args[0].Spec().IsInteger() || call.Type.Type == types.Numeric && r.sizes.Of(call).Fits()
	}
	return false
}
