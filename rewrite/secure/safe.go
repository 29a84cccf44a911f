package secure

import (
	"math"
	"slices"
	"strings"

	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

// These are the forms that cannot fail. test/security runs each of them over the edge values of every type.

func (r *risk) isSafeRelation(relation plan.Relation) bool {
	switch relation := relation.(type) {
	case *plan.Select:
		return r.isCount(relation.Limit) && r.isCount(relation.Offset)
	case *plan.SetOp, *plan.Values:
		return !slices.ContainsFunc(relation.Columns(), func(column *plan.Column) bool { return !r.merges(column) })
	}
	return true
}

func (r *risk) isCount(e plan.Expr) bool { return e == nil || r.assume(e, isSmallCount) }

func isSmallCount(v any) bool {
	n, ok := v.(int64)
	return ok && n >= 0 && n <= math.MaxInt32
}

// isSafe reports whether e itself cannot fail, whatever its operands are.
func (r *risk) isSafe(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Const, *plan.Param, *plan.FieldOf:
		return true
	case *plan.Column:
		stored, ok := r.definitions.Physical[e]
		return !ok || r.isSafeCast(stored.Physical.Type, e.Type) && !stored.Physical.RivalCollation
	case *plan.Cast:
		if e.Type.Type == types.Float8 && e.Arg.Spec().Type == types.Numeric {
			size := r.sizes.Of(e.Arg)
			return size.Fits() && !size.Inexact // an inexact one may underflow
		}
		return r.isSafeCast(e.Arg.Spec(), e.Type)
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

func (r *risk) isSafeCast(from, to types.Spec) bool {
	switch {
	case from.Type == nil: // such as an enum
		return to == types.Text.Plain()
	case from == to:
		return true
	case from.Elem != nil && to.Elem != nil:
		return r.isSafeCast(from.Element(), to.Element())
	case to.Category == types.StringCategory:
		return isPlain(from.Type) && (r.isPostgres || !isMoment(elementOf(from.Type)))
	case from.Type == types.Numeric && to.Type == types.Numeric:
		precision, scale, known := from.Digits()
		toPrecision, toScale, limited := to.Digits()
		return !limited || known && precision-scale <= toPrecision-toScale && scale <= toScale && toPrecision <= digits.Max
	case from.IsInteger():
		return to.IsInteger() && to.Len >= from.Len || to.IsFloat() || to.Type == types.Numeric && to.Mod < 0
	case to.Type == types.Date:
		return from.Type == types.Timestamp || from.Type == types.TimestampTZ && r.isPostgres
	}
	return from.Type == types.Float4 && to.Type == types.Float8 || from.Type == types.Bool && to.Type == types.Int4 ||
		to.Type == types.OID && from.IsObjectName() || from.Type == types.OID && to.IsObjectName()
}

func elementOf(t *types.Type) *types.Type {
	if t.Elem != nil {
		return t.Elem
	}
	return t
}

func isMoment(t *types.Type) bool {
	return t == types.Date || t == types.Timestamp || t == types.TimestampTZ
}

// isPlain reports whether values of a type can always be written as text and, but for json, compared.
func isPlain(t *types.Type) bool { return !t.Pseudo && !value.IsOpaque(t) }

func isOrdered(e plan.Expr) bool {
	return isPlain(e.Spec().Type) && e.Spec().Elem != types.JSON
}

// merges reports whether the numerics among the expressions can be brought to one scale.
func (r *risk) merges(list ...plan.Expr) bool { return r.isPostgres || r.sizes.OfAll(list...).Fits() }

func (r *risk) compares(list ...plan.Expr) bool { return r.merges(list...) && r.orders(list...) }

// orders is compares, for a comparison that needs no common scale.
func (r *risk) orders(list ...plan.Expr) bool {
	widest := types.Date
	for _, e := range list {
		if t := elementOf(e.Spec().Type); t == types.TimestampTZ || t == types.Timestamp && widest == types.Date {
			widest = t
		}
	}
	return !slices.ContainsFunc(list, func(e plan.Expr) bool {
		t := elementOf(e.Spec().Type)
		return !isOrdered(e) || !r.isPostgres && isMoment(t) && t != widest && !r.assume(e, isNearMoment)
	})
}

// isNearMoment reports whether a date or timestamp is within about 2,700 years of 1970, where it converts in any zone.
func isNearMoment(v any) bool {
	day, ok := v.(value.Date)
	if moment, isTimestamp := v.(value.Timestamp); isTimestamp && moment.IsFinite() {
		day, _ = moment.Split()
		ok = true
	}
	return ok && -1e6 < day && day < 1e6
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

// maxPattern keeps PostgreSQL, whose LIKE recurses at each %, far from the end of its stack.
const maxPattern = 1000

func (r *risk) isSafeCall(call *plan.Call) bool {
	if plan.IsComparison(call.Operator) { // each dialect compares any two numerics without overflow
		return r.orders(call.Args...) && (call.Args[0].Spec().Elem != types.Numeric || r.isPostgres)
	}
	switch call.Func.Signature {
	case "numeric_add(numeric,numeric)", "numeric_sub(numeric,numeric)", "numeric_mul(numeric,numeric)":
		return r.sizes.Of(call).Fits()
	case "textlike(text,text)", "textnlike(text,text)", "texticlike(text,text)", "texticnlike(text,text)",
		"bpcharlike(bpchar,text)", "bpcharnlike(bpchar,text)", "namelike(name,text)", "namenlike(name,text)":
		return r.assume(call.Args[1], func(v any) bool { return len(v.(string)) <= maxPattern && !strings.HasSuffix(v.(string), `\`) })
	case "substr(text,int4,int4)", "substring(text,int4,int4)":
		return r.isCount(call.Args[2])
	case "split_part(text,text,int4)":
		return r.assume(call.Args[2], func(v any) bool { return v != int64(0) })
	case "extract(text,date)", "extract(text,timestamp)", "date_part(text,timestamp)":
		return r.isPostgres && r.assume(call.Args[0], func(v any) bool { return slices.Contains(totalUnits, strings.ToLower(v.(string))) })
	case "timezone(text,timestamp)", "timezone(text,timestamptz)":
		return r.isPostgres && r.assume(call.Args[0], func(v any) bool { return v == "UTC" })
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
		return query.HasOneRowAtMost()
	}
	for i, op := range subquery.Operators {
		if !plan.IsComparison(op) || !r.compares(subquery.Left[i], query.Outputs[i].Column) {
			return false
		}
	}
	return true
}

func (r *risk) isSafeAggregate(call *plan.AggregateCall) bool {
	if call.Over != nil && call.Over.Frame != nil && !isSafeFrame(call.Over.Frame) {
		return false
	}
	switch call.Func.Name {
	case "count", "bool_and", "bool_or", "every", "row_number", "first_value", "last_value":
		return true
	case "min", "max":
		return isOrdered(call.Args[0])
	case "rank", "dense_rank":
		return call.Over != nil
	case "sum", "avg":
		// PostgreSQL's sum overflows only past 131,072 digits. A client could make such values, but cannot store them.
		if column, ok := call.Args[0].(*plan.Column); ok && r.isPostgres && call.Type.Type == types.Numeric && r.isStored(column) {
			return true
		}
		size := r.sizes.Of(call.Args[0])
		return call.Args[0].Spec().IsInteger() || call.Type.Type == types.Numeric && size.Whole+size.Scale+digits.RowDigits <= digits.Max
	}
	return false
}

// isSafeFrame takes only constants, since an offset fails if it is NULL.
func isSafeFrame(frame *plan.Frame) bool {
	return !slices.ContainsFunc([]plan.Expr{frame.Start.Offset, frame.End.Offset}, func(offset plan.Expr) bool {
		count, _ := offset.(*plan.Const)
		return offset != nil && (frame.Mode == "RANGE" || count == nil || !isSmallCount(count.Value))
	})
}
