package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// columnName is the name that PostgreSQL gives an output with no alias. A weak name yields to a cast's.
func (b *binder) columnName(node *pg.Node) (name string, strong bool) {
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return lastName(n.ColumnRef.Fields)
	case *pg.Node_AIndirection:
		if name, strong = lastName(n.AIndirection.Indirection); strong {
			return name, true
		}
		return b.columnName(n.AIndirection.Arg)
	case *pg.Node_FuncCall:
		return lastName(n.FuncCall.Funcname)
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif", true
		}
	case *pg.Node_TypeCast:
		if name, strong = b.columnName(n.TypeCast.Arg); strong {
			return name, true
		}
		return last(names(n.TypeCast.TypeName.Names)), false
	case *pg.Node_CollateClause:
		return b.columnName(n.CollateClause.Arg)
	case *pg.Node_CaseExpr:
		if name, strong = b.columnName(n.CaseExpr.Defresult); strong {
			return name, true
		}
		return "case", false
	case *pg.Node_SubLink:
		if name, ok := b.subqueryNames[n.SubLink]; ok {
			return name, true
		}
	case *pg.Node_GroupingFunc:
		return "grouping", true
	case *pg.Node_AArrayExpr:
		return "array", true
	case *pg.Node_RowExpr:
		return "row", true
	case *pg.Node_CoalesceExpr:
		return "coalesce", true
	case *pg.Node_MinMaxExpr:
		return strings.ToLower(strings.TrimPrefix(n.MinMaxExpr.Op.String(), "IS_")), true
	case *pg.Node_SqlvalueFunction:
		return valueFunctionName(n.SqlvalueFunction), true
	}
	return unnamed, false
}

const unnamed = "?column?"

func lastName(nodes []*pg.Node) (name string, found bool) {
	name = unnamed
	for _, node := range nodes {
		if word := node.GetString_(); word != nil {
			name, found = word.Sval, true
		}
	}
	return name, found
}

func valueFunctionName(f *pg.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(f.Op.String(), "SVFOP_"), "_N"))
}
