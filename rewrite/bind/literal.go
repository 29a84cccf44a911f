package bind

import (
	"math"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

func (b *binder) literal(node *pg.A_Const) plan.Expr {
	var literal *plan.Const
	switch v := node.Val.(type) {
	case nil:
		return plan.NewConst(types.Unknown, nil)
	case *pg.A_Const_Boolval:
		return plan.NewConst(types.Bool, v.Boolval.Boolval)
	case *pg.A_Const_Bsval:
		return b.bitString(v.Bsval.Bsval, node.Location)
	case *pg.A_Const_Sval:
		literal = plan.NewConst(types.Unknown, v.Sval.Sval)
	case *pg.A_Const_Ival:
		literal = plan.NewConst(types.Int4, int64(v.Ival.Ival))
	case *pg.A_Const_Fval:
		literal = b.number(v.Fval.Fval, node.Location)
	}
	b.written[literal] = node.Location
	b.uses[node.Location]++
	return literal
}

// number types a literal that the parser did not read as an integer.
func (b *binder) number(text string, at int32) *plan.Const {
	switch n, err := strconv.ParseInt(text, 10, 64); {
	case err == nil && n >= math.MinInt32 && n <= math.MaxInt32:
		return plan.NewConst(types.Int4, n)
	case err == nil:
		return plan.NewConst(types.Int8, n)
	}
	v, err := value.Parse(types.Numeric, text, b.Values)
	if err != nil {
		b.report(at, err)
	}
	return plan.NewConst(types.Numeric, v)
}

// bitString takes the parser's form, b0101 or x1F, which the type's input function also reads.
func (b *binder) bitString(text string, at int32) plan.Expr {
	digits := "01"
	if text[0] == 'x' {
		digits = "0123456789abcdefABCDEF"
	}
	if strings.Trim(text[1:], digits) != "" {
		return b.fail(at, pgerrcode.InvalidTextRepresentation, "%q is not a valid bit string", text[1:])
	}
	return plan.NewConst(types.Bit, text)
}

func (b *binder) param(ref *pg.ParamRef) plan.Expr {
	n := int(ref.Number) - 1
	if n < 0 || n >= maxParams || b.policy != nil || b.definition != nil {
		return b.fail(ref.Location, pgerrcode.UndefinedParameter, "there is no parameter $%d", ref.Number)
	}
	for len(b.query.Params) <= n {
		b.query.Params = append(b.query.Params, nil)
	}
	param := &plan.Param{Typed: plan.Of(types.Unknown), Source: plan.ClientArgument, N: n}
	if t := b.query.Params[n]; t != nil && t != types.Unknown {
		param.Type = t.Plain()
		b.noteType(t)
	} else {
		b.untyped[param] = ref.Location
	}
	return param
}

func (b *binder) typeParam(param *plan.Param, t *types.Type) plan.Expr {
	if known := b.query.Params[param.N]; known != nil && known != types.Unknown && known != t {
		return b.fail(b.untyped[param], pgerrcode.AmbiguousParameter, "inconsistent types deduced for parameter $%d", param.N+1)
	}
	delete(b.untyped, param)
	b.query.Params[param.N], param.Type = t, t.Plain()
	return param
}

func (b *binder) checkParams() {
	for n, t := range b.query.Params {
		if t == nil || t == types.Unknown {
			b.fail(nowhere, pgerrcode.IndeterminateDatatype, "could not determine data type of parameter $%d", n+1)
		}
	}
	for param, at := range b.untyped {
		b.fail(at, pgerrcode.AmbiguousParameter, "could not determine data type of parameter $%d", param.N+1)
	}
}

// lift makes a parameter of a literal that is compared in WHERE or ON, where its value cannot change the plan.
func (b *binder) lift(s *scope, e plan.Expr) plan.Expr {
	literal, _ := e.(*plan.Const)
	at, written := b.written[literal]
	n, liftable := b.literals[at]
	if !s.clause.lifts || !written || !liftable || literal.Type.IsObjectName() || value.IsOpaque(literal.Type.Type) {
		return e
	}
	b.liftedUses[at]++
	b.query.Lifted = append(b.query.Lifted, Lifted{n, literal.Type.Type})
	return &plan.Param{Typed: literal.Typed, Source: plan.LiftedLiteral, N: len(b.query.Lifted) - 1}
}

// checkLifts reports whether every use of each lifted literal was lifted. Some text is bound more than once.
func (b *binder) checkLifts() bool {
	for at, lifted := range b.liftedUses {
		if lifted != b.uses[at] {
			return false
		}
	}
	return true
}
