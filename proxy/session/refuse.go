package session

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
	"portico/proxy/settings"
	"portico/rewrite/parse"
)

var (
	// leadingWords only names a statement in a refusal, so it need not be exact.
	leadingWords = regexp.MustCompile(`(?is)^(?:\s|--[^\n]*|/\*.*?\*/)*` +
		`((?:create|alter|drop|set|refresh)\s+(?:(?:or|replace|local|global|temp|temporary|unlogged|unique|recursive|materialized|foreign)\s+)*\w+|\w+)`)
	definesObjects = regexp.MustCompile(`^(CREATE|ALTER|DROP|TRUNCATE|COMMENT|GRANT|REVOKE|REFRESH|IMPORT|REASSIGN|SECURITY)\b`)
)

// refuse is the error for a statement that Portico does not run.
func (s *Session) refuse(source parse.Statement) error {
	if write := writeIn(source.Node); write != "" {
		return s.refuseWrite(write)
	}
	name := "this statement"
	if words := leadingWords.FindStringSubmatch(source.Text); words != nil {
		name = strings.ToUpper(strings.Join(strings.Fields(words[1]), " "))
	}
	if definesObjects.MatchString(name) {
		return s.refuseWrite(name)
	}
	if name == "EXPLAIN" {
		name = "EXPLAIN of a statement that is not a query"
	}
	return sqlerr.Unsupported("%s", name)
}

func (s *Session) refuseWrite(name string) error {
	if readOnly, _ := s.Setting(settings.ReadOnly); readOnly == "on" {
		return sqlerr.New(pgerrcode.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", name)
	}
	return sqlerr.Unsupported("%s", name)
}

// writeIn names the write at the top of a statement, if any. The compiler refuses those further down.
func writeIn(node *pg.Node) string {
	switch node := node.GetNode().(type) {
	case *pg.Node_InsertStmt:
		return "INSERT"
	case *pg.Node_UpdateStmt:
		return "UPDATE"
	case *pg.Node_DeleteStmt:
		return "DELETE"
	case *pg.Node_MergeStmt:
		return "MERGE"
	case *pg.Node_SelectStmt:
		if node.SelectStmt.IntoClause != nil {
			return "SELECT INTO"
		}
		write := ""
		if len(node.SelectStmt.LockingClause) > 0 {
			write = "SELECT FOR UPDATE or FOR SHARE"
		}
		for _, cte := range node.SelectStmt.WithClause.GetCtes() {
			write = cmp.Or(write, writeIn(cte.GetCommonTableExpr().GetCtequery()))
		}
		return write
	}
	return ""
}
