package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// content is the message that a Node wraps, or nil.
func content(node *pg.Node) protoreflect.Message {
	wrapper := node.ProtoReflect()
	if field := wrapper.WhichOneof(wrapper.Descriptor().Oneofs().Get(0)); field != nil {
		return wrapper.Get(field).Message()
	}
	return nil
}

var constructNames = map[protoreflect.Name]string{
	"InsertStmt": "INSERT", "UpdateStmt": "UPDATE", "DeleteStmt": "DELETE", "MergeStmt": "MERGE",
	"RangeTableSample": "TABLESAMPLE", "RangeTableFunc": "XMLTABLE", "XmlExpr": "XML syntax", "XmlSerialize": "XMLSERIALIZE",
	"SetToDefault": "DEFAULT", "CurrentOfExpr": "CURRENT OF",
}

// construct names a kind of node in a refusal.
func construct(node *pg.Node) string {
	message := content(node)
	if message == nil {
		return "an empty expression"
	}
	name := message.Descriptor().Name()
	if known := constructNames[name]; known != "" {
		return known
	}
	if strings.HasPrefix(string(name), "Json") {
		return "SQL/JSON syntax"
	}
	return string(name)
}

// start is where a node's text begins.
func start(node *pg.Node) int32 {
	var first *pg.Node
	switch n := node.GetNode().(type) {
	case nil:
		return nowhere
	case *pg.Node_AConst:
		return n.AConst.Location
	case *pg.Node_ColumnRef:
		return n.ColumnRef.Location
	case *pg.Node_AExpr:
		first = n.AExpr.Lexpr
	case *pg.Node_TypeCast:
		if n.TypeCast.Location < 0 { // date '2024-01-01'
			return n.TypeCast.TypeName.Location
		}
		first = n.TypeCast.Arg
	case *pg.Node_BoolExpr:
		first = n.BoolExpr.Args[0]
	case *pg.Node_NullTest:
		first = n.NullTest.Arg
	case *pg.Node_AIndirection:
		first = n.AIndirection.Arg
	}
	at := int32(nowhere)
	if located, ok := content(node).Interface().(interface{ GetLocation() int32 }); ok {
		at = located.GetLocation()
	}
	if inner := start(first); inner >= 0 && (at < 0 || inner < at) {
		return inner
	}
	return at
}

// names reads a list of identifiers. A star is empty.
func names(nodes []*pg.Node) []string {
	list := make([]string, len(nodes))
	for i, node := range nodes {
		list[i] = node.GetString_().GetSval()
	}
	return list
}

func last[T any](list []T) T { return list[len(list)-1] }
