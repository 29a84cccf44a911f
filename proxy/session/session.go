// Package session is one client's state and the statements that act on it: settings, transactions,
// prepared statements, portals and cursors. It knows nothing of sockets.
package session

import (
	"cmp"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/internal/value"
	"portico/proxy/engine"
	"portico/proxy/settings"
)

// Client receives a session's replies. It must not keep the slices that it is given.
type Client interface {
	// Columns precedes the rows of a simple query. Nil formats mean all text.
	Columns(fields []engine.Field, formats []int16)
	// Row takes a whole DataRow message. It blocks while the client is behind.
	Row(message []byte) error
	Complete(tag Tag)
	Empty()
	Suspended()
	Warn(warning *sqlerr.Error)
	CopyStart(columns int, binary bool)
	CopyData(data []byte) error
	CopyDone()
	// Disconnect is called from any goroutine, and must make the session's own one report the cause and Close.
	Disconnect(cause *sqlerr.Error)
}

// Tag reports a finished statement.
type Tag struct {
	Verb string
	// Rows is negative for a verb that reports no count.
	Rows int64
}

func plain(verb string) Tag { return Tag{verb, -1} }

// SecretBytes is the length of a cancel key's secret in version 3.0 of the protocol.
const SecretBytes = 4

// Session belongs to one goroutine, which calls Abort after any error. Other goroutines reach it
// through its Registry, and through the methods of engine.Session.
type Session struct {
	registry       *Registry
	engine         *engine.Engine
	client         Client
	user, database string
	address        string
	pid            int32
	secret         [SecretBytes]byte
	started        time.Time
	settings       *settings.Store

	// mu guards the activity, which other goroutines read and interrupt.
	mu sync.Mutex
	activity

	transaction
	statements map[string]*statement
	portals    map[string]*portal
	// scratch is the portal of a simple query, reused.
	scratch portal
	streams streams

	// admitted is the newest workspace known to hold the user.
	admitted *catalog.Workspace
	// current is the caller that goes with currentValues.
	current       *engine.Caller
	currentValues *settings.Values
}

// Close rolls back, frees all that the session holds and removes it from its registry.
func (s *Session) Close() {
	defer s.registry.remove(s)
	s.scratch.release()
	s.dropPortals(func(*portal) bool { return true })
	s.end(false)
}

// Database is the name that the client connected to.
func (s *Session) Database() string { return s.database }

// ProcessID names the session in its registry.
func (s *Session) ProcessID() int32 { return s.pid }

// Secret is what a request to cancel must present.
func (s *Session) Secret() []byte { return s.secret[:] }

// Settings are the present values.
func (s *Session) Settings() *settings.Values { return s.settings.Values() }

// caller is rebuilt, not changed, when settings change: open rows keep the one that they started with.
func (s *Session) caller() *engine.Caller {
	values := s.settings.Values()
	if values == s.currentValues {
		return s.current
	}
	var env *value.Env
	if style := values.Style; s.current != nil && style == s.currentValues.Style {
		env = s.current.Env
	} else {
		env = &value.Env{
			Zone: style.Zone, DateOrder: style.DateOrder, IntervalStyle: style.IntervalStyle,
			ExtraFloatDigits: style.ExtraFloatDigits, Now: s.transactionTime,
		}
	}
	s.currentValues = values
	s.current = &engine.Caller{
		User: s.user, Deployment: values.Text(settings.Deployment), SearchPath: values.SearchPath, Env: env, Session: s,
	}
	return s.current
}

// admit ends the session if a new version of the workspace has removed its user.
// The engine refuses the statements of one whose deployment is no longer granted.
func (s *Session) admit() error {
	workspace := s.engine.Workspace()
	if workspace == s.admitted {
		return nil
	}
	if workspace.View(s.user) == nil {
		removed := sqlerr.New(pgerrcode.InvalidAuthorizationSpecification, "terminating connection because user %q was removed", s.user)
		s.terminate(removed)
		return removed
	}
	s.admitted = workspace
	return nil
}

// deployment finds one that the user is granted, or returns nil.
func (s *Session) deployment(name string) *catalog.Deployment {
	if view := s.engine.Workspace().View(s.user); view != nil {
		return view.Deployment(name)
	}
	return nil
}

func (s *Session) warn(code, message string) {
	if s.settings.Values().Text("client_min_messages") != "error" {
		s.client.Warn(sqlerr.New(code, "%s", message))
	}
}

// Limits bound what sessions hold. A zero field takes its default.
type Limits struct {
	Sessions int
	// The rest apply to each session.
	Statements, Portals, Savepoints int
	SpoolBytes                      int64
}

// OrDefaults fills in the zero fields.
func (l Limits) OrDefaults() Limits {
	return Limits{
		Sessions:   cmp.Or(l.Sessions, settings.MaxConnections),
		Statements: cmp.Or(l.Statements, 10_000),
		Portals:    cmp.Or(l.Portals, 1000),
		Savepoints: cmp.Or(l.Savepoints, 10_000),
		SpoolBytes: cmp.Or(l.SpoolBytes, 4<<30),
	}
}

func tooMany(limit int, things string) *sqlerr.Error {
	return sqlerr.New(pgerrcode.ProgramLimitExceeded, "a session can hold at most %d %s", limit, things)
}
