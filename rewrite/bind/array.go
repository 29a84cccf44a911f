package bind

import (
	"math"
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// array binds ARRAY[...]. target is the array type of a cast around it, or nil.
func (b *binder) array(s *scope, node *pg.A_ArrayExpr, target *types.Spec) plan.Expr {
	form, nested := &plan.Form{Kind: plan.Array, Args: make([]plan.Expr, len(node.Elements))}, false
	for i, element := range node.Elements {
		if inner := element.GetAArrayExpr(); inner != nil {
			form.Args[i] = b.array(s, inner, target)
		} else {
			form.Args[i] = b.expr(s, element)
		}
		nested = nested || isArray(form.Args[i].Spec().Type)
	}
	switch {
	case target != nil:
		element := target.Element()
		if form.Type = *target; nested {
			element = *target
		}
		for i, arg := range form.Args {
			form.Args[i] = b.cast(arg, element, start(node.Elements[i]))
		}
	case len(form.Args) == 0:
		return b.fail(node.Location, pgerrcode.IndeterminateDatatype, "cannot determine type of empty array")
	default:
		if form.Type = b.unify(form.Args, "ARRAY", node.Elements); !nested {
			form.Type.Type = b.arrayOf(form.Type.Type, node.Location)
		}
	}
	return form
}

// isArray leaves out int2vector and oidvector, which only act like arrays.
func isArray(t *types.Type) bool { return t.Elem != nil && t.Elem.Array == t }

func (b *binder) arrayOf(t *types.Type, at int32) *types.Type {
	if t.Array == nil {
		b.fail(at, pgerrcode.UndefinedObject, "could not find array type for data type %s", t)
		return types.Text.Array
	}
	return t.Array
}

// indirection applies subscripts and field selections.
func (b *binder) indirection(s *scope, arg *pg.Node, steps []*pg.Node) plan.Expr {
	e, at := b.expr(s, arg), start(arg)
	for len(steps) > 0 && b.spend(1) {
		var indexes []*pg.A_Indices
		for ; len(steps) > 0 && steps[0].GetAIndices() != nil; steps = steps[1:] {
			indexes = append(indexes, steps[0].GetAIndices())
		}
		switch {
		case indexes != nil && e.Spec().Type == types.JSONB:
			e = b.jsonSubscript(s, e, indexes, at)
		case indexes != nil:
			e = b.subscript(s, e, indexes, at)
		case steps[0].GetAStar() != nil:
			return b.refuse(at, `row expansion via "*" here`)
		default:
			e, steps = b.namedField(e, steps[0].GetString_().GetSval(), at), steps[1:]
		}
	}
	return e
}

const maxDimensions = 6

func (b *binder) subscript(s *scope, array plan.Expr, indexes []*pg.A_Indices, at int32) plan.Expr {
	spec := array.Spec()
	if spec.Type == types.Name {
		return b.letterOfName(s, array, indexes, at)
	}
	if spec.Elem == nil {
		return b.fail(at, pgerrcode.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", spec.Type)
	}
	if len(indexes) > maxDimensions {
		return b.fail(at, pgerrcode.ProgramLimitExceeded, "number of array dimensions (%d) exceeds the maximum allowed (%d)", len(indexes), maxDimensions)
	}
	index := func(node *pg.Node, absent int64) plan.Expr {
		if node == nil {
			return plan.NewConst(types.Int4, absent)
		}
		return b.require(b.expr(s, node), types.Int4, node, "an array subscript")
	}
	form := &plan.Form{Typed: plan.Typed{Type: spec.Element()}, Kind: plan.Subscript, Args: []plan.Expr{array}}
	if slices.ContainsFunc(indexes, (*pg.A_Indices).GetIsSlice) {
		form.Kind, form.Type = plan.Slice, types.Spec{Type: spec.Elem.Array, Mod: spec.Mod}
	}
	for _, i := range indexes {
		switch {
		case i.IsSlice: // a slice is cut to the array's bounds
			form.Args = append(form.Args, index(i.Lidx, 0))
		case form.Kind == plan.Slice:
			form.Args = append(form.Args, index(nil, 1))
		}
		form.Args = append(form.Args, index(i.Uidx, math.MaxInt32))
	}
	return form
}

// letterOfName is name[i], which drivers use to spot array types. It counts from 0.
func (b *binder) letterOfName(s *scope, name plan.Expr, indexes []*pg.A_Indices, at int32) plan.Expr {
	if len(indexes) > 1 || indexes[0].IsSlice {
		return b.refuse(at, "a slice of a name")
	}
	one, node := plan.NewConst(types.Int4, int64(1)), indexes[0].Uidx
	position := b.operator(s, "+", at, b.require(b.expr(s, node), types.Int4, node, "an array subscript"), one)
	return b.coerce(b.apply("substr(text,int4,int4)", name, position, one), types.Char)
}

func (b *binder) jsonSubscript(s *scope, e plan.Expr, indexes []*pg.A_Indices, at int32) plan.Expr {
	path := &plan.Form{Typed: plan.Of(types.Text.Array), Kind: plan.Array}
	for _, index := range indexes {
		if index.IsSlice {
			return b.fail(at, pgerrcode.DatatypeMismatch, "jsonb subscript does not support slices")
		}
		key := b.known(b.expr(s, index.Uidx))
		if t := key.Spec().Type; !canCoerce(t, types.Int4, types.Implicit) && !canCoerce(t, types.Text, types.Implicit) {
			return b.fail(start(index.Uidx), pgerrcode.DatatypeMismatch, "subscript type %s is not supported", t)
		}
		path.Args = append(path.Args, b.coerce(key, types.Text))
	}
	return b.operator(s, "#>", at, e, path)
}

func (b *binder) namedField(row plan.Expr, name string, at int32) plan.Expr {
	if !row.Spec().IsRecord() {
		return b.fail(at, pgerrcode.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", name, row.Spec().Type)
	}
	i := slices.IndexFunc(row.Spec().Fields, func(f types.Field) bool { return f.Name == name })
	if i < 0 {
		return b.fail(at, pgerrcode.UndefinedColumn, "could not identify column %q in record data type", name)
	}
	return fieldOf(row, i)
}

func fieldOf(row plan.Expr, i int) plan.Expr {
	if form, ok := row.(*plan.Form); ok && form.Kind == plan.Row {
		return form.Args[i]
	}
	return &plan.FieldOf{Typed: plan.Typed{Type: row.Spec().Fields[i].Type}, Row: row, Index: i}
}
