package session

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/proxy/engine"
	"portico/rewrite"
	"portico/rewrite/parse"
)

// statement is a checked statement. It is copied into each portal, which then outlives it.
type statement struct {
	// source has no Node for an empty request, or for a query that the engine knew without parsing.
	source  parse.Statement
	request string
	params  []*types.Type
	// query is the statement itself, or the query inside a DECLARE or an EXPLAIN.
	query *engine.Prepared
	// made is when it was stored, as a prepared statement or a portal.
	made    time.Time
	fromSQL bool
}

func (st *statement) isEmpty() bool { return st.source.Node == nil && st.query == nil }

func (st *statement) isQuery() bool {
	return st.query != nil && (st.source.Node == nil || st.source.Node.GetSelectStmt() != nil)
}

// analyze refuses what Portico cannot run, and compiles the query that takes the statement's parameters.
func (s *Session) analyze(source parse.Statement, declared []*types.Type) (statement, error) {
	st := statement{source: source, request: s.request, params: declared}
	if err := s.checkNotFailed(source.Node); err != nil {
		return st, err
	}
	var query *pg.Node
	switch node := source.Node.Node.(type) {
	case *pg.Node_SelectStmt:
		query = source.Node
	case *pg.Node_DeclareCursorStmt:
		query = node.DeclareCursorStmt.Query
	case *pg.Node_ExplainStmt:
		if node.ExplainStmt.Query.GetExecuteStmt() == nil {
			query = node.ExplainStmt.Query
		}
	case *pg.Node_TransactionStmt, *pg.Node_VariableSetStmt, *pg.Node_VariableShowStmt, *pg.Node_DiscardStmt,
		*pg.Node_PrepareStmt, *pg.Node_ExecuteStmt, *pg.Node_DeallocateStmt, *pg.Node_FetchStmt,
		*pg.Node_ClosePortalStmt, *pg.Node_CopyStmt, *pg.Node_UnlistenStmt:
	default:
		return st, s.refuse(source)
	}
	if query == nil {
		return st, checkDeclared(declared)
	}
	var err error
	if st.query, err = s.compile(source.Inner(query), declared); err == nil {
		st.params = st.query.Params
	}
	return st, err
}

func checkDeclared(params []*types.Type) error {
	if i := slices.Index(params, nil); i >= 0 {
		return sqlerr.New(pgerrcode.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
	}
	return nil
}

func (s *Session) compile(source parse.Statement, declared []*types.Type) (*engine.Prepared, error) {
	if source.Node.GetSelectStmt() == nil || writeIn(source.Node) != "" {
		return nil, s.refuse(source)
	}
	s.queried = true
	return s.engine.Prepare(s.caller(), source, declared)
}

// checkNoParams guards the queries to which nothing can bind a value.
func checkNoParams(params []*types.Type) error {
	if len(params) > 0 {
		return sqlerr.New(pgerrcode.UndefinedParameter, "there is no parameter $%d", len(params))
	}
	return nil
}

// refresh brings a statement up to date with the workspace and the settings.
func (s *Session) refresh(st *statement) error {
	if st.query == nil {
		return nil
	}
	s.queried = true
	query, err := s.engine.Refresh(s.caller(), st.query)
	if err != nil {
		return withoutPosition(err)
	}
	st.query = query
	return nil
}

// withoutPosition is for an error in a text other than the one that the client has just sent.
func withoutPosition(err error) error {
	if e, ok := errors.AsType[*sqlerr.Error](err); ok && e.Position != 0 {
		bare := *e
		bare.Position = 0
		return &bare
	}
	return err
}

// Shape is the rows that a statement returns, if any. A query may return rows without columns.
type Shape struct {
	HasRows bool
	Fields  []engine.Field
	// Formats has a code for each field. Nil means all text.
	Formats []int16
}

func (s *Session) shape(st *statement) (Shape, error) {
	if st.isQuery() {
		return Shape{HasRows: true, Fields: st.query.Fields}, nil
	}
	switch node := st.source.Node.GetNode().(type) {
	case *pg.Node_VariableShowStmt:
		fields, err := s.showFields(node.VariableShowStmt.Name)
		return Shape{HasRows: true, Fields: fields}, err
	case *pg.Node_ExplainStmt:
		options, err := readExplainOptions(node.ExplainStmt.Options)
		return Shape{HasRows: true, Fields: options.fields()}, err
	case *pg.Node_ExecuteStmt:
		if target := s.statements[node.ExecuteStmt.Name]; target != nil && target.isQuery() {
			return s.shape(target)
		}
	case *pg.Node_FetchStmt:
		if target := s.portals[node.FetchStmt.Portalname]; target != nil && !node.FetchStmt.Ismove {
			return Shape{HasRows: target.shape.HasRows, Fields: target.shape.Fields}, nil
		}
	}
	return Shape{}, nil
}

func (s *Session) findStatement(name string) (*statement, error) {
	if st := s.statements[name]; st != nil {
		return st, nil
	}
	if name == "" {
		return nil, sqlerr.New(pgerrcode.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	return nil, sqlerr.New(pgerrcode.InvalidSQLStatementName, "prepared statement %q does not exist", name)
}

func (s *Session) store(name string, st statement) error {
	switch limit := s.registry.limits.Statements; {
	case s.statements[name] != nil:
		return sqlerr.New(pgerrcode.DuplicatePreparedStatement, "prepared statement %q already exists", name)
	case len(s.statements) >= limit && name != "":
		return tooMany(limit, "prepared statements")
	case s.statements == nil:
		s.statements = map[string]*statement{}
	}
	st.made = s.requestStart
	s.statements[name] = &st
	return nil
}

func (s *Session) prepare(source parse.Statement, stmt *pg.PrepareStmt) error {
	declared := make([]*types.Type, len(stmt.Argtypes))
	for i, name := range stmt.Argtypes {
		spec, err := rewrite.TypeOf(name.GetTypeName())
		if err != nil {
			return err
		}
		if spec.Type != types.Unknown {
			declared[i] = spec.Type
		}
	}
	st, err := s.analyze(source.Inner(stmt.Query), declared)
	if err != nil {
		return err
	}
	st.fromSQL = true
	return s.store(stmt.Name, st)
}

// resolve finds the query and the arguments of an EXECUTE.
func (s *Session) resolve(stmt *pg.ExecuteStmt) (*engine.Prepared, []any, error) {
	target, err := s.findStatement(stmt.Name)
	switch {
	case err != nil:
		return nil, nil, err
	case !target.isQuery():
		return nil, nil, sqlerr.Unsupported("EXECUTE of a statement that is not a query")
	case len(target.params) == 0:
		err = s.refresh(target)
		return target.query, nil, err
	case len(stmt.Params) != len(target.params):
		return nil, nil, sqlerr.New(pgerrcode.SyntaxError, "wrong number of parameters for prepared statement %q", stmt.Name).
			WithDetail("Expected %d parameters but got %d.", len(target.params), len(stmt.Params))
	}
	if err := s.refresh(target); err != nil {
		return nil, nil, err
	}
	if err := s.vacate(&s.streams.local); err != nil {
		return nil, nil, err
	}
	if err := s.vacate(&s.streams.warehouse); err != nil {
		return nil, nil, err
	}
	scope := s.openScope()
	defer s.closeScope(scope)
	args, err := s.engine.Evaluate(scope.ctx, s.caller(), stmt.Params, target.params)
	return target.query, args, err
}

func (s *Session) deallocate(stmt *pg.DeallocateStmt) (Tag, error) {
	if stmt.Isall {
		s.deallocateAll()
		return plain("DEALLOCATE ALL"), nil
	}
	_, err := s.findStatement(stmt.Name)
	s.CloseStatement(stmt.Name)
	return plain("DEALLOCATE"), err
}

func (s *Session) deallocateAll() {
	maps.DeleteFunc(s.statements, func(name string, _ *statement) bool { return name != "" })
}
