// Package parse turns a client's text into PostgreSQL's parse tree, within stated limits.
package parse

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"
	"google.golang.org/protobuf/proto"

	"portico/internal/sqlerr"
)

// MaxBytes limits the text of one request.
const MaxBytes = 16 << 20

// Statement is one statement of a request.
type Statement struct {
	Node *pg.Node
	// Text is the part of the request that holds the statement.
	// Offset is where it starts; the locations in Node count from the request's start.
	Text   string
	Offset int32
}

// Inner is a statement inside s, such as the query of an EXPLAIN, COPY, DECLARE or PREPARE.
func (s Statement) Inner(node *pg.Node) Statement {
	s.Node = node
	return s
}

// Statements parses a request. Empty statements are dropped.
func Statements(text string) ([]Statement, error) {
	if err := checkText(text); err != nil {
		return nil, err
	}
	if exceedsDepth(text) {
		return nil, tooDeep()
	}
	tree, err := pg.Parse(text)
	if err != nil {
		return nil, syntaxError(err, text)
	}
	statements := make([]Statement, len(tree.Stmts))
	for i, raw := range tree.Stmts {
		own := text[raw.StmtLocation:]
		if raw.StmtLen > 0 {
			own = own[:raw.StmtLen]
		}
		statements[i] = Statement{raw.Stmt, own, raw.StmtLocation}
	}
	return statements, nil
}

// Expression parses the SQL of a policy or a field.
func Expression(text string) (*pg.Node, error) {
	statements, err := Statements(expressionPrefix + text)
	if err != nil {
		return nil, err
	}
	query := statements[0].Node.GetSelectStmt()
	if targets := query.GetTargetList(); len(statements) == 1 && len(targets) == 1 && targets[0].GetResTarget().Name == "" {
		bare := &pg.SelectStmt{TargetList: targets, Op: pg.SetOperation_SETOP_NONE, LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT}
		if proto.Equal(query, bare) {
			return targets[0].GetResTarget().Val, nil
		}
	}
	return nil, sqlerr.New(pgerrcode.SyntaxError, "expected one SQL expression")
}

const expressionPrefix = "SELECT "

func checkText(text string) error {
	switch {
	case len(text) > MaxBytes:
		return sqlerr.New(pgerrcode.ProgramLimitExceeded, "statement is longer than %d MiB", MaxBytes>>20)
	case !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0:
		return sqlerr.New(pgerrcode.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	return nil
}

func syntaxError(err error, text string) error {
	failure, ok := errors.AsType[*parser.Error](err)
	if !ok {
		return tooDeep() // the only other failure is the tree decoder's limit on recursion
	}
	code := pgerrcode.SyntaxError
	// The library drops the SQLSTATE, and the grammar has a few refusals of its own.
	if strings.Contains(failure.Message, "not yet implemented") || strings.Contains(failure.Message, "not supported") {
		code = pgerrcode.FeatureNotSupported
	} else if strings.HasPrefix(failure.Message, "frame ") {
		code = pgerrcode.WindowingError
	}
	refusal := sqlerr.New(code, "%s", failure.Message)
	if failure.Cursorpos > 0 { // it counts characters
		refusal.Position = len(string([]rune(text + " ")[:failure.Cursorpos-1])) + 1
	}
	return refusal
}

func tooDeep() *sqlerr.Error {
	return sqlerr.New(pgerrcode.StatementTooComplex, "statement is nested more than %d levels deep", MaxDepth)
}
