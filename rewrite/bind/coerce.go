package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

// canCoerce reports whether PostgreSQL has a conversion between two concrete types in a context.
func canCoerce(from, to *types.Type, context types.CastContext) bool {
	if from.OID == to.OID || from == types.Unknown {
		return true
	}
	if cast, ok := types.FindCast(from, to); ok {
		return cast.Context <= context
	}
	return from.Elem != nil && isArray(to) && canCoerce(from.Elem, to.Elem, context) ||
		to.Category == types.StringCategory && context >= types.Assignment ||
		from.Category == types.StringCategory && context == types.Explicit
}

// known makes text of an untyped literal or parameter.
func (b *binder) known(e plan.Expr) plan.Expr {
	if e.Spec().Type != types.Unknown {
		return e
	}
	if b.isListAttribute(e) {
		return b.coerce(e, types.Text.Array)
	}
	return b.coerce(e, types.Text)
}

// coerce converts e to a type that it is known to be convertible to, keeping its modifier if it has the type already.
func (b *binder) coerce(e plan.Expr, t *types.Type) plan.Expr {
	if e.Spec().OID == t.OID {
		return e
	}
	return b.convert(e, t.Plain())
}

// cast is a conversion that the client wrote.
func (b *binder) cast(e plan.Expr, to types.Spec, at int32) plan.Expr {
	from := e.Spec()
	switch {
	case from.OID == to.OID && (from.Mod == to.Mod || from.IsRecord()):
		return e
	case to.Pseudo:
		return b.refuse(at, "a cast to %s", to.Type)
	case !canCoerce(from.Type, to.Type, types.Explicit):
		return b.fail(at, pgerrcode.CannotCoerce, "cannot cast type %s to %s", from.Type, to.Type)
	}
	return b.convert(e, to)
}

func (b *binder) convert(e plan.Expr, to types.Spec) plan.Expr {
	if b.err != nil {
		return e
	}
	b.noteType(to.Type)
	from := e.Spec().Type
	switch e := e.(type) {
	case *plan.Param:
		if from == types.Unknown {
			return b.cast(b.typeParam(e, to.Type), to, nowhere)
		}
	case *plan.Const:
		if _, ok := b.attributes[e]; ok {
			return b.cast(b.attributeAs(e, to.Type), to, nowhere)
		}
		if e.Value == nil {
			return &plan.Const{Typed: plan.Typed{Type: to}}
		}
		if from == types.Unknown || to.Mod < 0 && widens(from, to.Type) {
			return b.reread(e, to)
		}
	}
	if b.convertsInUTC(from, to.Type) {
		return b.convertInUTC(e, to)
	}
	return &plan.Cast{Typed: plan.Typed{Type: to}, Arg: e}
}

// widens reports whether a number's text reads as the same value that a cast of it gives.
func widens(from, to *types.Type) bool {
	return from.IsInteger() && (to == types.Int8 || to == types.Numeric) || (from.IsInteger() || from == types.Numeric) && to.IsFloat()
}

// reread gives a constant a type by way of its text.
func (b *binder) reread(literal *plan.Const, to types.Spec) plan.Expr {
	at, written := b.written[literal]
	if !written {
		at = nowhere
	}
	if to.IsRecord() {
		return b.refuse(at, "input of anonymous composite types")
	}
	text, isText := literal.Value.(string)
	if !isText {
		text = value.Text(literal.Type.Type, literal.Value, value.Standard)
	}
	read := to.Plain()
	if to.Type == types.Interval { // its fields say what a bare number counts
		read = to
	}
	v, err := value.ParseSpec(read, text, b.Values)
	if err != nil {
		return b.report(at, err)
	}
	typed := &plan.Const{Typed: plan.Typed{Type: read}, Value: v}
	if read != to {
		return &plan.Cast{Typed: plan.Typed{Type: to}, Arg: typed}
	}
	if written && to.Mod < 0 {
		b.written[typed] = at
	}
	return typed
}

// noteType keeps a query away from the warehouse if it makes values whose text would name the warehouse's own objects.
func (b *binder) noteType(t *types.Type) {
	if t.Elem != nil {
		t = t.Elem
	}
	if t.IsObjectName() || t.Name == "aclitem" {
		b.query.SystemUse = "type " + t.Name
	}
}

// commonSpec picks the type that UNION, CASE and their kin give a list. nodes may be nil.
func (b *binder) commonSpec(list []plan.Expr, construct string, nodes []*pg.Node) types.Spec {
	at := func(i int) int32 {
		if i < len(nodes) {
			return start(nodes[i])
		}
		return nowhere
	}
	common, clash := commonType(typesOf(list))
	if clash >= 0 {
		b.fail(at(clash), pgerrcode.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, common, list[clash].Spec().Type)
	}
	spec := types.Spec{Type: common, Mod: list[0].Spec().Mod}
	for i, e := range list {
		t := e.Spec()
		if !canCoerce(t.Type, common, types.Implicit) {
			b.fail(at(i), pgerrcode.CannotCoerce, "%s could not convert type %s to %s", construct, t.Type, common)
		}
		if t.IsRecord() && !sameFields(t.Type, common) {
			b.refuse(at(i), "%s over rows of different types", construct)
		}
		if t.IsRecord() && b.err == nil {
			spec.Type = commonRow(spec.Type, t.Type)
		}
		if t.OID != common.OID || t.Mod != spec.Mod {
			spec.Mod = -1
		}
	}
	return spec
}

func sameFields(a, b *types.Type) bool {
	return slices.EqualFunc(a.Fields, b.Fields, func(a, b types.Field) bool {
		return a.Type.OID == b.Type.OID && sameFields(a.Type.Type, b.Type.Type)
	})
}

// commonRow drops the modifiers on which two rows of the same types differ.
func commonRow(a, b *types.Type) *types.Type {
	if slices.Equal(a.Fields, b.Fields) {
		return a
	}
	fields := slices.Clone(a.Fields)
	for i, other := range b.Fields {
		if fields[i].Type.Mod != other.Type.Mod {
			fields[i].Type.Mod = -1
		}
		fields[i].Type.Type = commonRow(fields[i].Type.Type, other.Type.Type)
	}
	return types.RecordOf(fields)
}

// unify converts a list, in place, to its common type.
func (b *binder) unify(list []plan.Expr, construct string, nodes []*pg.Node) types.Spec {
	spec := b.commonSpec(list, construct, nodes)
	for i, e := range list {
		list[i] = b.coerce(e, spec.Type)
	}
	return spec
}

// commonType also gives the index of the first type that is of another category, or -1.
func commonType(list []*types.Type) (common *types.Type, clash int) {
	common = types.Unknown
	for i, t := range list {
		switch {
		case t == types.Unknown || t.OID == common.OID:
		case common == types.Unknown:
			common = t
		case t.Category != common.Category:
			return common, i
		case !common.Preferred && canCoerce(common, t, types.Implicit) && !canCoerce(t, common, types.Implicit):
			common = t
		}
	}
	if common == types.Unknown {
		return types.Text, -1
	}
	return common, -1
}

func typesOf(list []plan.Expr) []*types.Type {
	found := make([]*types.Type, len(list))
	for i, e := range list {
		found[i] = e.Spec().Type
	}
	return found
}

func (b *binder) typeCast(s *scope, node *pg.TypeCast) plan.Expr {
	to := b.typeName(node.TypeName)
	if array := node.Arg.GetAArrayExpr(); array != nil && isArray(to.Type) {
		b.noteType(to.Type)
		return b.array(s, array, &to)
	}
	return b.cast(b.expr(s, node.Arg), to, node.Location)
}
