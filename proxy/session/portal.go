package session

import (
	"errors"
	"io"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
	"portico/proxy/engine"
)

// portal is a statement with its arguments, and its place in its result. A DECLARE makes one too.
type portal struct {
	statement
	args  []any
	shape Shape
	cursor

	epoch        uint64
	hold, binary bool
	// opened is set once the cursor has its rows, and failed once the portal can run no more.
	opened, failed bool
	// origin is the query whose rows the cursor holds, and starter the caller that ran it. SHOW has neither.
	origin  *engine.Prepared
	starter *engine.Caller
}

func (s *Session) findPortal(noun, name string) (*portal, error) {
	if p := s.portals[name]; p != nil {
		return p, nil
	}
	return nil, sqlerr.New(pgerrcode.InvalidCursorName, "%s %q does not exist", noun, name)
}

func (s *Session) addPortal(name string, p *portal) error {
	switch limit := s.registry.limits.Portals; {
	case s.portals[name] != nil:
		return sqlerr.New(pgerrcode.DuplicateCursor, "cursor %q already exists", name)
	case len(s.portals) >= limit && name != "":
		return tooMany(limit, "portals and cursors")
	case s.portals == nil:
		s.portals = map[string]*portal{}
	}
	p.session, p.epoch = s, s.epoch
	p.made = s.requestStart
	s.portals[name] = p
	return nil
}

func (s *Session) dropPortals(doomed func(*portal) bool) {
	if len(s.portals) == 0 {
		return
	}
	for name, p := range s.portals {
		if doomed(p) {
			s.ClosePortal(name)
		}
	}
}

// failPortals frees the rows of the portals made since an epoch. Their names last until the rollback.
func (s *Session) failPortals(since uint64) {
	for _, p := range s.portals {
		if p.epoch >= since && !endsFailure(p.source.Node) {
			p.fail()
		}
	}
}

func (p *portal) fail() {
	p.failed = true
	p.release()
}

func (p *portal) checkRunnable(name string) error {
	if p.failed {
		return sqlerr.New(pgerrcode.ObjectNotInPrerequisiteState, "portal %q cannot be run", name)
	}
	return nil
}

// revalidate holds a portal to the current policies: it compiles anew until it starts, and can only fail after.
func (s *Session) revalidate(p *portal) error {
	if !p.opened {
		return s.refresh(&p.statement)
	}
	if p.origin == nil {
		return nil
	}
	err := s.engine.Check(p.starter, p.origin)
	if err != nil {
		p.fail()
	}
	return err
}

// open starts a portal that returns rows.
func (s *Session) open(p *portal) (err error) {
	p.opened = true
	if p.isQuery() {
		return s.start(p, p.query, p.args)
	}
	switch node := p.source.Node.Node.(type) {
	case *pg.Node_ExecuteStmt:
		query, args, err := s.resolve(node.ExecuteStmt)
		if err != nil {
			return err
		}
		if err := checkSameColumns(p.shape.Fields, query.Fields); err != nil {
			return err
		}
		return s.start(p, query, args)
	case *pg.Node_FetchStmt:
		return s.fetch(p, node.FetchStmt)
	case *pg.Node_ExplainStmt:
		return s.explain(p, node.ExplainStmt)
	case *pg.Node_VariableShowStmt:
		p.rows, err = s.show(node.VariableShowStmt.Name)
		return err
	}
	return s.refuse(p.source)
}

// checkSameColumns guards an EXECUTE or FETCH whose target was replaced after the portal was bound.
func checkSameColumns(promised, actual []engine.Field) error {
	same := len(promised) == len(actual)
	for i := 0; same && i < len(actual); i++ {
		same = promised[i].Type.OID == actual[i].Type.OID
	}
	if !same {
		return errChangedResult
	}
	return nil
}

var errChangedResult = sqlerr.New(pgerrcode.FeatureNotSupported, "cached plan must not change result type")

// command runs a portal that returns no rows.
func (s *Session) command(p *portal) (Tag, error) {
	switch node := p.source.Node.GetNode().(type) {
	case nil:
		return Tag{}, nil
	case *pg.Node_TransactionStmt:
		return s.control(node.TransactionStmt)
	case *pg.Node_VariableSetStmt:
		return s.setStatement(node.VariableSetStmt)
	case *pg.Node_DiscardStmt:
		return s.discard(node.DiscardStmt.Target)
	case *pg.Node_PrepareStmt:
		return plain("PREPARE"), s.prepare(p.source, node.PrepareStmt)
	case *pg.Node_DeallocateStmt:
		return s.deallocate(node.DeallocateStmt)
	case *pg.Node_ExecuteStmt: // its statement did not exist, or was no query, when it was bound
		if _, _, err := s.resolve(node.ExecuteStmt); err != nil {
			return Tag{}, err
		}
		return Tag{}, errChangedResult
	case *pg.Node_DeclareCursorStmt:
		return plain("DECLARE CURSOR"), s.declare(p, node.DeclareCursorStmt)
	case *pg.Node_FetchStmt:
		return s.move(node.FetchStmt)
	case *pg.Node_ClosePortalStmt:
		return s.closeCursor(node.ClosePortalStmt.Portalname)
	case *pg.Node_CopyStmt:
		return s.copyOut(p.source, node.CopyStmt)
	case *pg.Node_UnlistenStmt:
		return plain("UNLISTEN"), nil
	}
	return Tag{}, s.refuse(p.source)
}

// each hands over the portal's next rows, up to the limit if that is above zero.
func (p *portal) each(limit int64, take func(row []byte) error) (count int64, err error) {
	for ; limit <= 0 || count < limit; count++ {
		row, err := p.forward()
		if err == nil {
			err = take(row)
		} else if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			p.fail()
			return count, err
		}
	}
	return count, nil
}

func (p *portal) tag(rows int64) Tag {
	switch p.source.Node.GetNode().(type) {
	case *pg.Node_VariableShowStmt:
		return plain("SHOW")
	case *pg.Node_ExplainStmt:
		return plain("EXPLAIN")
	case *pg.Node_FetchStmt:
		return Tag{"FETCH", rows}
	}
	return Tag{"SELECT", rows}
}
