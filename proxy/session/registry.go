package session

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/maypok86/otter/v2"

	"portico/internal/sqlerr"
	"portico/proxy/engine"
	"portico/proxy/pgcatalog"
	"portico/proxy/settings"
	"portico/rewrite/parse"
)

// Registry opens the sessions of one engine and knows the live ones. It is safe for concurrent use.
type Registry struct {
	engine *engine.Engine
	limits Limits
	trees  *otter.Cache[string, []parse.Statement]

	pids *ProcessIDs
	open sync.WaitGroup

	mu   sync.Mutex
	live map[int32]*Session
	// closed is why no more sessions are opened, or nil.
	closed *sqlerr.Error
}

// Short requests, such as BEGIN or an unnamed statement with parameters, recur, so their trees are kept.
const (
	maxCachedRequest = 4 << 10
	maxCachedText    = 512 << 10
)

// NewRegistry has no sessions.
func NewRegistry(e *engine.Engine, limits Limits, pids *ProcessIDs) *Registry {
	return &Registry{
		engine: e, limits: limits.OrDefaults(), pids: pids, live: map[int32]*Session{},
		trees: otter.Must(&otter.Options[string, []parse.Statement]{
			MaximumWeight: maxCachedText,
			Weigher:       func(text string, _ []parse.Statement) uint32 { return uint32(len(text)) + 16 },
		}),
	}
}

func (r *Registry) parse(text string) ([]parse.Statement, error) {
	if len(text) > maxCachedRequest {
		return parse.Statements(text)
	}
	if statements, ok := r.trees.GetIfPresent(text); ok {
		return statements, nil
	}
	statements, err := parse.Statements(text)
	if err == nil {
		r.trees.Set(text, statements)
	}
	return statements, err
}

// Login is a client that has proved who it is.
type Login struct {
	User, Database, Address string
	// Settings are pairs of name and value, applied in order.
	Settings [][2]string
}

// Open starts a session, which the caller must Close.
func (r *Registry) Open(login Login, client Client) (*Session, error) {
	if err := r.engine.Expired(); err != nil {
		return nil, err
	}
	s := &Session{
		registry: r, engine: r.engine, client: client, user: login.User, database: login.Database, address: login.Address,
		started: time.Now(), settings: settings.NewStore(),
	}
	s.status, s.state = Idle, stateOf(Idle)
	s.streams.room.limit = r.limits.SpoolBytes
	_, _ = rand.Read(s.secret[:])
	deployment, ok := r.engine.Workspace().DeploymentOf(login.Database)
	if !ok || s.deployment(deployment) == nil {
		return nil, sqlerr.New(pgerrcode.InvalidCatalogName, "database %q does not exist", login.Database)
	}
	s.settings.Apply(settings.Change{Name: settings.Deployment, New: deployment}, false)
	s.settings.Apply(settings.Change{Name: settings.SessionAuthorization, New: login.User}, false)
	for _, setting := range login.Settings {
		if err := s.set(setting[0], &setting[1], false, progress{}); err != nil {
			return nil, err
		}
	}
	s.settings.Pin()
	if err := r.add(s); err != nil {
		return nil, err
	}
	return s, nil
}

// ErrTooManySessions refuses a client past the limit.
var ErrTooManySessions = sqlerr.New(pgerrcode.TooManyConnections, "sorry, too many clients already")

func (r *Registry) add(s *Session) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed != nil {
		return r.closed
	}
	if s.pid, err = r.pids.take(r); err == nil {
		r.live[s.pid] = s
		r.open.Add(1)
	}
	return err
}

// Close ends every session, refuses new ones, and waits until all are closed.
func (r *Registry) Close(cause *sqlerr.Error) {
	r.mu.Lock()
	r.closed = cause
	sessions := slices.Collect(maps.Values(r.live))
	r.mu.Unlock()
	for _, s := range sessions {
		s.terminate(cause)
	}
	r.open.Wait()
}

func (r *Registry) remove(s *Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.live, s.pid)
	r.pids.release(s.pid)
	r.open.Done()
}

func (r *Registry) find(pid int32) *Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.live[pid]
}

// Activity is a row of pg_stat_activity.
type Activity = pgcatalog.Activity

// Activities lists every user's live sessions, by PID.
func (r *Registry) Activities() []Activity {
	r.mu.Lock()
	sessions := slices.Collect(maps.Values(r.live))
	r.mu.Unlock()
	activities := make([]Activity, len(sessions))
	for i, s := range sessions {
		activities[i] = s.report()
	}
	slices.SortFunc(activities, func(a, b Activity) int { return cmp.Compare(a.PID, b.PID) })
	return activities
}

// Cancel stops a session's running statement, if any, and reports whether there is such a session.
// The caller decides who may.
func (r *Registry) Cancel(pid int32) bool {
	s := r.find(pid)
	if s != nil {
		s.stop(errCancelled)
	}
	return s != nil
}

// CancelWithSecret serves a CancelRequest, which gets no answer.
func (r *Registry) CancelWithSecret(pid int32, secret []byte) {
	if s := r.find(pid); s != nil && subtle.ConstantTimeCompare(secret, s.secret[:]) == 1 {
		s.stop(errCancelled)
	}
}

// ErrTerminated is the cause of a session that is ended from outside.
var ErrTerminated = sqlerr.New(pgerrcode.AdminShutdown, "terminating connection due to administrator command")

// Terminate ends a session, and reports whether there was one. The caller decides who may.
func (r *Registry) Terminate(pid int32, cause *sqlerr.Error) bool {
	s := r.find(pid)
	if s != nil {
		s.terminate(cause)
	}
	return s != nil
}
