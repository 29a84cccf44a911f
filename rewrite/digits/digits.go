// Package digits bounds the size of a plan's numeric values. PostgreSQL's numeric grows as it must;
// other warehouses need a fixed precision and scale, and the secure pass must know what can overflow.
package digits

import (
	"cmp"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

const (
	// Max is the precision of the widest decimal in most warehouses.
	Max = 38
	// maxScale leaves room for ten whole digits. A value that may need more of both is approximated.
	maxScale  = 28
	unbounded = 1 << 20
	// RowDigits is how much a sum can grow: no table has a trillion rows.
	RowDigits = 12
)

// Size bounds a numeric, or the elements of an array of them.
type Size struct {
	Whole, Scale int
	// Inexact marks a value with no fixed scale, such as a quotient. Its Scale is 0.
	Inexact bool
}

var anySize = Size{Whole: unbounded, Inexact: true}

// Fits reports whether every value of this size has room in Max digits.
func (s Size) Fits() bool { return s.Whole+s.Scale <= Max }

// Precision is that of the narrowest decimal that holds the size, or else of the widest.
func (s Size) Precision() int { return min(max(s.Whole+s.Scale, 1), Max) }

// Merge is the size that holds both.
func (s Size) Merge(other Size) Size {
	return sized(max(s.Whole, other.Whole), max(s.Scale, other.Scale), s.Inexact || other.Inexact)
}

func sized(whole, scale int, inexact bool) Size {
	size := Size{Whole: min(whole, unbounded), Scale: scale}
	if inexact || !size.Fits() && scale > maxScale {
		return Size{Whole: size.Whole, Inexact: true}
	}
	return size
}

// IsNumeric reports whether values of a type have a Size.
func IsNumeric(t *types.Type) bool { return t == types.Numeric || t.Elem == types.Numeric }

// Sizer finds the sizes in one plan.
type Sizer struct {
	Root plan.Relation
	// Definitions are Root's. They are found when they are first needed, if they are nil.
	Definitions *plan.Definitions
	// Constant gives the value of an expression, if it is known already, and otherwise nil.
	Constant func(plan.Expr) (any, bool)

	known   map[plan.Expr]Size
	assumed map[*plan.Column]Size
}

// Assume gives a size to a column that the plan does not define.
func (z *Sizer) Assume(column *plan.Column, size Size) {
	if z.assumed == nil {
		z.assumed = map[*plan.Column]Size{}
	}
	z.assumed[column] = size
}

// Of is the size of an expression. That of a type without digits is zero.
func (z *Sizer) Of(e plan.Expr) Size {
	if spec := e.Spec(); !IsNumeric(spec.Type) {
		return OfType(spec)
	}
	if column, ok := e.(*plan.Column); ok {
		if size, ok := z.assumed[column]; ok {
			return size
		}
	}
	size, ok := z.known[e]
	if !ok {
		if size = z.compute(e); z.known == nil {
			z.known = map[plan.Expr]Size{}
		}
		z.known[e] = size
	}
	return size
}

// OfAll is the size that holds all of the numerics among the expressions.
func (z *Sizer) OfAll(list ...plan.Expr) (size Size) {
	for _, e := range list {
		if IsNumeric(e.Spec().Type) {
			size = size.Merge(z.Of(e))
		}
	}
	return size
}

// OfType is the size of the values of a type.
func OfType(spec types.Spec) Size {
	if spec.Elem != nil {
		spec = spec.Element()
	}
	if precision, scale, ok := spec.Digits(); ok {
		return sized(max(precision-scale, 0), max(scale, 0), false)
	}
	if whole, ok := map[*types.Type]int{types.Int2: 5, types.Int4: 10, types.Int8: 19}[spec.Type]; ok {
		return Size{Whole: whole}
	}
	return anySize
}

func ofValue(v any) (size Size) {
	switch v := v.(type) {
	case *apd.Decimal:
		if v.Form != apd.Finite {
			return anySize
		}
		size = Size{Whole: max(value.WholeDigits(v), 0), Scale: max(-int(v.Exponent), 0)}
		return sized(size.Whole, size.Scale, !size.Fits())
	case value.Array:
		for _, element := range v {
			size = size.Merge(ofValue(element))
		}
	}
	return size
}

func (z *Sizer) compute(e plan.Expr) Size {
	if v, ok := z.Constant(e); ok {
		return ofValue(v)
	}
	switch e := e.(type) {
	case *plan.Column:
		return z.column(e)
	case *plan.Cast:
		if from := e.Arg.Spec(); e.Type.Mod < 0 && IsNumeric(from.Type) {
			return z.Of(e.Arg)
		} else if e.Type.Mod < 0 {
			return OfType(from)
		}
		return OfType(e.Type)
	case *plan.Form:
		return z.OfAll(Results(e)...)
	case *plan.FieldOf:
		return OfType(e.Type)
	case *plan.Subquery:
		return z.Of(e.Query.Outputs[0].Column)
	case *plan.Call:
		return z.call(e)
	case *plan.AggregateCall:
		return z.aggregate(e)
	}
	return anySize
}

// Results are the arguments that a form may give as its result, or as an element of it.
func Results(form *plan.Form) []plan.Expr {
	args := form.Args
	switch form.Kind {
	case plan.NullIf, plan.Subscript, plan.Slice:
		return args[:1]
	case plan.Case, plan.SimpleCase:
		results := []plan.Expr{args[len(args)-1]}
		for i := len(args) - 2; i > 0; i -= 2 {
			results = append(results, args[i])
		}
		return results
	}
	return args
}

// Defined gives Definitions, finding them first if it must.
func (z *Sizer) Defined() *plan.Definitions {
	if z.Definitions == nil {
		z.Definitions = plan.Define(z.Root)
	}
	return z.Definitions
}

func (z *Sizer) column(column *plan.Column) Size {
	if stored, ok := z.Defined().Physical[column]; ok {
		switch physical := stored.Physical; {
		case column.Type.Mod >= 0:
			return OfType(column.Type)
		case physical.Type.Type != nil:
			return OfType(physical.Type)
		case strings.HasSuffix(physical.NativeType, "INT"): // wider than bigint, or unsigned
			return Size{Whole: Max}
		}
		return anySize
	}
	sources := z.Definitions.Exprs[column]
	if !z.Definitions.Recursive[column] {
		return z.OfAll(sources...)
	}
	// The rows may grow at each step. They stay exact if one step adds nothing to their scale.
	seed, before := z.Of(sources[0]), z.known
	size := sized(unbounded, seed.Scale, seed.Inexact)
	z.known = nil
	z.Assume(column, size)
	if z.Of(sources[1]).Merge(size) != size {
		size = anySize
	}
	z.known = before
	z.Assume(column, size)
	return size
}

func (z *Sizer) call(call *plan.Call) Size {
	if call.Func.Result.Pseudo { // it passes on values that it was given
		return z.OfAll(call.Args...)
	}
	if len(call.Args) == 0 {
		return anySize
	}
	first, all := z.Of(call.Args[0]), z.OfAll(call.Args...)
	switch call.Func.Name {
	case "numeric_add", "numeric_sub":
		return sized(all.Whole+1, all.Scale, all.Inexact)
	case "numeric_mul":
		second := z.Of(call.Args[1])
		return sized(first.Whole+second.Whole, first.Scale+second.Scale, all.Inexact)
	case "numeric_mod", "mod", "numeric_uminus", "numeric_uplus", "numeric_abs", "abs", "gcd", "generate_series":
		return all
	case "ceil", "ceiling", "floor", "sign":
		return sized(first.Whole+1, 0, false)
	case "div", "numeric_div_trunc", "factorial":
		return Size{Whole: unbounded}
	case "round", "trunc":
		if len(call.Args) == 1 {
			return sized(first.Whole+1, 0, false)
		}
		if places, ok := z.constant(call.Args[1]).(int64); ok {
			return sized(first.Whole+1, max(int(places), 0), false)
		}
	case "extract":
		unit, _ := z.constant(call.Args[0]).(string)
		return ofTimeField(strings.ToLower(unit), call.Args[1].Spec().Type)
	}
	return anySize
}

func (z *Sizer) constant(e plan.Expr) any {
	v, _ := z.Constant(e)
	return v
}

func ofTimeField(unit string, of *types.Type) Size {
	switch cmp.Or(value.UnitName(unit), unit) {
	case "month", "day", "hour", "minute", "quarter", "week", "dow", "isodow", "doy", "microsecond":
		return Size{Whole: 10}
	case "second":
		return Size{Whole: 2, Scale: 6}
	case "millisecond":
		return Size{Whole: 5, Scale: 3}
	case "epoch":
		if of == types.Date {
			return Size{Whole: 17}
		}
		return Size{Whole: 17, Scale: 6}
	}
	return Size{Whole: 10, Inexact: true} // a year may be infinite
}

func (z *Sizer) aggregate(call *plan.AggregateCall) Size {
	values := call.Args
	if call.Func.Kind == types.OrderedSet {
		values = []plan.Expr{call.OrderBy[0].Expr}
	}
	switch first := z.Of(values[0]); call.Func.Name {
	case "sum":
		return sized(first.Whole+RowDigits, first.Scale, first.Inexact)
	case "avg":
		return sized(first.Whole, 0, true)
	case "min", "max":
		return first
	}
	if call.Func.Result.Pseudo {
		return z.OfAll(values...)
	}
	return anySize
}
