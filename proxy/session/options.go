package session

import (
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
)

// optionText is the argument of one of COPY's or EXPLAIN's options.
func optionText(option *pg.DefElem) (string, error) {
	switch arg := option.Arg.GetNode().(type) {
	case *pg.Node_String_:
		return arg.String_.Sval, nil
	case *pg.Node_Integer:
		return strconv.Itoa(int(arg.Integer.Ival)), nil
	case *pg.Node_Float:
		return arg.Float.Fval, nil
	case *pg.Node_Boolean:
		return strconv.FormatBool(arg.Boolean.Boolval), nil
	}
	return "", sqlerr.New(pgerrcode.SyntaxError, "%s requires a parameter", option.Defname)
}

// optionFlag is true for an option without an argument.
func optionFlag(option *pg.DefElem) (bool, error) {
	text, _ := optionText(option)
	switch text = strings.ToLower(text); {
	case option.Arg == nil || text == "true" || text == "on" || text == "1":
		return true, nil
	case text == "false" || text == "off" || text == "0":
		return false, nil
	}
	return false, sqlerr.New(pgerrcode.SyntaxError, "%s requires a Boolean value", option.Defname)
}

func namesOf(nodes []*pg.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.GetString_().GetSval()
	}
	return names
}
