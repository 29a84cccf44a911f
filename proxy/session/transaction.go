package session

import (
	"slices"
	"time"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/drivers"
	"portico/internal/sqlerr"
	"portico/proxy/engine"
	"portico/proxy/settings"
)

// Status is the state of the transaction block, as ReadyForQuery spells it.
type Status byte

// While Idle, statements run in a transaction that ends with the simple query or at Sync.
const (
	Idle    Status = 'I'
	InBlock Status = 'T'
	Failed  Status = 'E'
)

var errFailed = sqlerr.New(pgerrcode.InFailedSQLTransaction,
	"current transaction is aborted, commands ignored until end of transaction block")

type transaction struct {
	status Status
	// batch is set during a simple query of several statements, which counts as a block for some of them.
	batch bool
	// queried is set once the isolation level can no longer change.
	queried    bool
	savepoints []savepoint
	snapshot   *engine.Transaction
	// epoch grows at each savepoint and each transaction's end. Portals record the one that they were made in.
	epoch, firstEpoch uint64
}

type savepoint struct {
	name     string
	settings settings.Mark
	epoch    uint64
}

// Sync commits the implicit transaction.
func (s *Session) Sync() error {
	if s.status != Idle {
		return nil
	}
	if len(s.portals) == 0 {
		s.end(true)
		return nil
	}
	defer s.leave()
	if err := s.enter(s.request); err != nil {
		return err
	}
	return s.commit()
}

// Abort follows an error. It undoes the work since the last savepoint, or else the whole transaction.
func (s *Session) Abort() {
	s.scratch.release()
	s.batch = false
	switch {
	case s.status == Idle:
		s.end(false)
	case len(s.savepoints) == 0:
		s.status = Failed
		s.failPortals(s.firstEpoch)
		s.closeSnapshot()
		modes := s.modes() // for AND CHAIN
		s.settings.End(false)
		s.resume(modes)
	default:
		s.status = Failed
		last := s.savepoints[len(s.savepoints)-1]
		s.failPortals(last.epoch)
		s.settings.Restore(last.settings)
	}
}

// commit rolls back if it fails.
func (s *Session) commit() error {
	for _, p := range s.portals {
		if p.hold && !p.failed && p.epoch >= s.firstEpoch {
			if err := p.spill(); err != nil {
				s.end(false)
				return err
			}
		}
	}
	s.end(true)
	return nil
}

func (s *Session) end(commit bool) {
	s.dropPortals(func(p *portal) bool { return p.epoch >= s.firstEpoch && (!commit || !p.hold || p.failed) })
	s.closeSnapshot()
	s.settings.End(commit)
	s.epoch++
	s.transaction = transaction{status: Idle, batch: s.batch, epoch: s.epoch, firstEpoch: s.epoch}
	s.setTransactionTime(time.Time{})
}

// reading is the snapshot that a statement must read, or nil for the latest state.
func (s *Session) reading() *engine.Transaction {
	s.queried = true
	if s.snapshot == nil && (s.status != Idle || s.batch || len(s.portals) > 0) {
		if level := drivers.Isolation(s.settings.Isolation()); level == drivers.RepeatableRead || level == drivers.Serializable {
			s.snapshot = engine.NewTransaction(level)
		}
	}
	return s.snapshot
}

func (s *Session) closeSnapshot() {
	if s.snapshot != nil {
		s.snapshot.Close()
		s.snapshot = nil
	}
}

func (s *Session) inBlock() bool { return s.status != Idle || s.batch }

func needsBlock(what string) error {
	return sqlerr.New(pgerrcode.NoActiveSQLTransaction, "%s can only be used in transaction blocks", what)
}

// endsFailure reports whether a statement may run in a failed transaction.
func endsFailure(node *pg.Node) bool {
	kind := node.GetTransactionStmt().GetKind()
	return kind == pg.TransactionStmtKind_TRANS_STMT_COMMIT || kind == pg.TransactionStmtKind_TRANS_STMT_ROLLBACK ||
		kind == pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO
}

func (s *Session) checkNotFailed(node *pg.Node) error {
	if s.status == Failed && !endsFailure(node) {
		return errFailed
	}
	return nil
}

func (s *Session) control(stmt *pg.TransactionStmt) (Tag, error) {
	switch stmt.Kind {
	case pg.TransactionStmtKind_TRANS_STMT_BEGIN:
		return plain("BEGIN"), s.begin(stmt.Options)
	case pg.TransactionStmtKind_TRANS_STMT_START:
		return plain("START TRANSACTION"), s.begin(stmt.Options)
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT:
		return s.finish("COMMIT", stmt.Chain)
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK:
		return s.finish("ROLLBACK", stmt.Chain)
	case pg.TransactionStmtKind_TRANS_STMT_SAVEPOINT:
		return plain("SAVEPOINT"), s.save(stmt.SavepointName)
	case pg.TransactionStmtKind_TRANS_STMT_RELEASE:
		return plain("RELEASE"), s.release(stmt.SavepointName)
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		return plain("ROLLBACK"), s.rollBackTo(stmt.SavepointName)
	}
	return Tag{}, sqlerr.Unsupported("two-phase commit")
}

func (s *Session) begin(modes []*pg.Node) error {
	if s.status == InBlock {
		s.warn(pgerrcode.ActiveSQLTransaction, "there is already a transaction in progress")
	}
	err := s.setModes("", modes, true)
	if err == nil {
		s.status = InBlock
	}
	return err
}

func (s *Session) finish(verb string, chain bool) (Tag, error) {
	var modes []settings.Change
	switch {
	case s.status == Idle && chain:
		return Tag{}, needsBlock(verb + " AND CHAIN")
	case s.status == Idle:
		s.warn(pgerrcode.NoActiveSQLTransaction, "there is no transaction in progress")
	case chain:
		modes = s.modes()
	}
	if s.status == Failed || verb == "ROLLBACK" {
		verb = "ROLLBACK"
		s.end(false)
	} else if err := s.commit(); err != nil {
		return Tag{}, err
	}
	if chain {
		s.status = InBlock
		s.setTransactionTime(s.requestStart)
		s.resume(modes)
	}
	return plain(verb), nil
}

// modes are the transaction's own settings, which resume gives to another.
func (s *Session) modes() (modes []settings.Change) {
	for _, name := range []string{settings.Isolation, settings.ReadOnly, settings.Deferrable} {
		text, _ := s.settings.Get(name)
		modes = append(modes, settings.Change{Name: name, New: text})
	}
	return modes
}

func (s *Session) resume(modes []settings.Change) {
	for _, mode := range modes {
		s.settings.Apply(mode, true)
	}
}

func (s *Session) save(name string) error {
	if s.status == Idle {
		return needsBlock("SAVEPOINT")
	}
	if limit := s.registry.limits.Savepoints; len(s.savepoints) >= limit {
		return tooMany(limit, "savepoints")
	}
	s.epoch++
	s.savepoints = append(s.savepoints, savepoint{name, s.settings.Mark(), s.epoch})
	return nil
}

func (s *Session) release(name string) error {
	i, err := s.findSavepoint("RELEASE SAVEPOINT", name)
	if err == nil {
		s.savepoints = slices.Delete(s.savepoints, i, len(s.savepoints))
	}
	return err
}

func (s *Session) rollBackTo(name string) error {
	i, err := s.findSavepoint("ROLLBACK TO SAVEPOINT", name)
	if err != nil {
		return err
	}
	target := s.savepoints[i]
	s.dropPortals(func(p *portal) bool { return p.epoch >= target.epoch })
	s.settings.Restore(target.settings)
	s.status, s.savepoints = InBlock, slices.Delete(s.savepoints, i+1, len(s.savepoints))
	return nil
}

func (s *Session) findSavepoint(verb, name string) (int, error) {
	if s.status == Idle {
		return 0, needsBlock(verb)
	}
	for i, point := range slices.Backward(s.savepoints) {
		if point.name == name {
			return i, nil
		}
	}
	return 0, sqlerr.New(pgerrcode.InvalidSavepointSpecification, "savepoint %q does not exist", name)
}
