package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

func (b *binder) expr(s *scope, node *pg.Node) plan.Expr {
	if !b.spend(1) {
		return b.report(nowhere, nil)
	}
	switch n := node.Node.(type) {
	case *pg.Node_ColumnRef:
		return b.columnRef(s, n.ColumnRef)
	case *pg.Node_AConst:
		return b.literal(n.AConst)
	case *pg.Node_ParamRef:
		return b.param(n.ParamRef)
	case *pg.Node_AExpr:
		return b.operation(s, n.AExpr)
	case *pg.Node_BoolExpr:
		return b.logic(s, n.BoolExpr)
	case *pg.Node_FuncCall:
		return b.funcCall(s, n.FuncCall)
	case *pg.Node_TypeCast:
		return b.typeCast(s, n.TypeCast)
	case *pg.Node_NullTest:
		return b.nullTest(s, n.NullTest)
	case *pg.Node_BooleanTest:
		return b.booleanTest(s, n.BooleanTest)
	case *pg.Node_CaseExpr:
		return b.caseExpr(s, n.CaseExpr)
	case *pg.Node_CoalesceExpr:
		return b.choice(s, plan.Coalesce, n.CoalesceExpr.Args)
	case *pg.Node_MinMaxExpr:
		return b.choice(s, plan.FormKind(strings.TrimPrefix(n.MinMaxExpr.Op.String(), "IS_")), n.MinMaxExpr.Args)
	case *pg.Node_SubLink:
		return b.subLink(s, n.SubLink)
	case *pg.Node_AArrayExpr:
		return b.array(s, n.AArrayExpr, nil)
	case *pg.Node_RowExpr:
		return b.unnamedRow(b.rowArgs(s, n.RowExpr.Args))
	case *pg.Node_AIndirection:
		return b.indirection(s, n.AIndirection.Arg, n.AIndirection.Indirection)
	case *pg.Node_CollateClause:
		return b.collate(s, n.CollateClause)
	case *pg.Node_GroupingFunc:
		return b.groupingCall(s, n.GroupingFunc)
	case *pg.Node_SqlvalueFunction:
		return b.valueFunction(n.SqlvalueFunction)
	case *pg.Node_SetToDefault:
		return b.fail(start(node), pgerrcode.SyntaxError, "DEFAULT is not allowed in this context")
	}
	return b.refuse(start(node), "%s", construct(node))
}

func (b *binder) exprs(s *scope, nodes []*pg.Node) []plan.Expr {
	list := make([]plan.Expr, len(nodes))
	for i, node := range nodes {
		list[i] = b.expr(s, node)
	}
	return list
}

// condition binds what must be a boolean.
func (b *binder) condition(s *scope, node *pg.Node, construct string) plan.Expr {
	return b.require(b.expr(s, node), types.Bool, node, construct)
}

// require converts the argument of a construct as an assignment would.
func (b *binder) require(e plan.Expr, t *types.Type, node *pg.Node, construct string) plan.Expr {
	if !canCoerce(e.Spec().Type, t, types.Assignment) {
		return b.fail(start(node), pgerrcode.DatatypeMismatch, "argument of %s must be type %s, not type %s", construct, t, e.Spec().Type)
	}
	if plan.Contains(e, plan.ReturnsSet) {
		return b.fail(start(node), pgerrcode.DatatypeMismatch, "argument of %s must not return a set", construct)
	}
	return b.coerce(e, t)
}

func (b *binder) logic(s *scope, node *pg.BoolExpr) plan.Expr {
	kind := strings.TrimSuffix(node.Boolop.String(), "_EXPR")
	form := plan.Test(plan.FormKind(kind), make([]plan.Expr, len(node.Args))...)
	for i, arg := range node.Args {
		form.Args[i] = b.condition(s, arg, kind)
	}
	return form
}

func negatedIf(negate bool, e plan.Expr) plan.Expr {
	if negate {
		return plan.Test(plan.Not, e)
	}
	return e
}

func (b *binder) nullTest(s *scope, node *pg.NullTest) plan.Expr {
	kind, arg := plan.IsNull, b.expr(s, node.Arg)
	if node.Nulltesttype == pg.NullTestType_IS_NOT_NULL {
		kind = plan.IsNotNull
	}
	if _, isParam := arg.(*plan.Param); !isParam {
		arg = b.known(arg)
	}
	return plan.Test(kind, arg)
}

func (b *binder) booleanTest(s *scope, node *pg.BooleanTest) plan.Expr {
	words := strings.ReplaceAll(node.Booltesttype.String(), "_", " ")
	kind := plan.FormKind(strings.NewReplacer("NOT ", "", "UNKNOWN", "NULL").Replace(words))
	return negatedIf(strings.Contains(words, "NOT"), plan.Test(kind, b.condition(s, node.Arg, words)))
}

func (b *binder) caseExpr(s *scope, node *pg.CaseExpr) plan.Expr {
	form := &plan.Form{Kind: plan.Case}
	var tests []plan.Expr
	var testNodes []*pg.Node
	if node.Arg != nil {
		form.Kind, tests, testNodes = plan.SimpleCase, []plan.Expr{b.known(b.expr(s, node.Arg))}, []*pg.Node{node.Arg}
	}
	// ELSE comes first, because PostgreSQL gives it the most say in the result's type.
	results, resultNodes := []plan.Expr{plan.NewConst(types.Unknown, nil)}, []*pg.Node{node.Defresult}
	for _, arg := range node.Args {
		when := arg.GetCaseWhen()
		if node.Arg == nil {
			tests = append(tests, b.condition(s, when.Expr, "CASE/WHEN"))
		} else {
			tests, testNodes = append(tests, b.expr(s, when.Expr)), append(testNodes, when.Expr)
			b.findOperator("=", when.Location, tests[0], last(tests))
		}
		results, resultNodes = append(results, b.expr(s, when.Result)), append(resultNodes, when.Result)
	}
	if node.Defresult != nil {
		results[0] = b.expr(s, node.Defresult)
	}
	if node.Arg != nil {
		b.unify(tests, "CASE/WHEN", testNodes)
		form.Args, tests = tests[:1:1], tests[1:]
	}
	form.Type = b.unify(results, "CASE", resultNodes)
	for i, test := range tests {
		form.Args = append(form.Args, test, results[i+1])
	}
	form.Args = append(form.Args, results[0])
	return b.withoutSets(form, "CASE")
}

// choice binds COALESCE, GREATEST or LEAST.
func (b *binder) choice(s *scope, kind plan.FormKind, nodes []*pg.Node) plan.Expr {
	form := &plan.Form{Kind: kind, Args: b.exprs(s, nodes)}
	form.Type = b.unify(form.Args, string(kind), nodes)
	if kind == plan.Coalesce {
		return b.withoutSets(form, string(kind))
	}
	b.requireComparable(form.Type.Type, "ordering", nowhere)
	return form
}

func (b *binder) withoutSets(e plan.Expr, construct string) plan.Expr {
	if at, found := b.placeWithin(e, plan.ReturnsSet); found {
		return b.fail(at, pgerrcode.FeatureNotSupported, "set-returning functions are not allowed in %s", construct)
	}
	return e
}

func (b *binder) collate(s *scope, node *pg.CollateClause) plan.Expr {
	arg := b.known(b.expr(s, node.Arg))
	if !arg.Spec().Collatable {
		return b.fail(node.Location, pgerrcode.DatatypeMismatch, "collations are not supported by type %s", arg.Spec().Type)
	}
	switch name := last(names(node.Collname)); name {
	case "default":
		return arg
	case "C", "POSIX", "ucs_basic":
		return &plan.Form{Typed: plan.Typed{Type: arg.Spec()}, Kind: plan.Bytewise, Args: []plan.Expr{arg}}
	default:
		return b.refuse(node.Location, "collation %q", name)
	}
}

// rowArgs binds a list in which t.* stands for t's columns.
func (b *binder) rowArgs(s *scope, nodes []*pg.Node) []plan.Expr {
	args := make([]plan.Expr, 0, len(nodes))
	for _, node := range nodes {
		fields, isStar := b.expand(s, node)
		if !isStar {
			args = append(args, b.expr(s, node))
		}
		for _, f := range fields {
			args = append(args, f.expr)
		}
	}
	return args
}

func (b *binder) unnamedRow(args []plan.Expr) plan.Expr {
	fields := make([]types.Field, len(args))
	for i := range args {
		args[i] = b.known(args[i])
		fields[i] = types.Field{Name: fmt.Sprint("f", i+1), Type: args[i].Spec()}
	}
	return b.rowOf(fields, args)
}

// maxRowDepth is low because the quotes in a row's text double at each level.
const maxRowDepth = 8

func (b *binder) rowOf(fields []types.Field, args []plan.Expr) plan.Expr {
	row := types.RecordOf(fields)
	if b.nestsDeeper(row, maxRowDepth) {
		return b.fail(nowhere, pgerrcode.ProgramLimitExceeded, "rows can be nested at most %d deep", maxRowDepth)
	}
	return &plan.Form{Typed: plan.Of(row), Kind: plan.Row, Args: args}
}

func (b *binder) nestsDeeper(t *types.Type, depth int) bool {
	if t.Elem != nil {
		t = t.Elem
	}
	return t.IsRecord() && (depth == 0 || !b.spend(len(t.Fields)) ||
		slices.ContainsFunc(t.Fields, func(f types.Field) bool { return b.nestsDeeper(f.Type.Type, depth-1) }))
}
