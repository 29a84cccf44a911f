package pgwire

import (
	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/proxy/engine"
	"portico/proxy/session"
)

// Peers ties a server to the others that serve the same workspaces.
type Peers struct {
	// Instance is this server's number, below session.Instances.
	Instance int
	// LoginSecret is the same for all, so that a user who does not exist has the same salt on each.
	LoginSecret string
	// Cancel passes a request on to the server with that number, and returns once it has been served or given up.
	Cancel func(instance int, pid int32, secret []byte)
}

// tenant is a workspace in a server. Tenants share the listener, its limits and the process ids, and nothing else.
type tenant struct {
	engine   *engine.Engine
	sessions *session.Registry
}

func (s *Server) newTenant(e *engine.Engine) *tenant {
	return &tenant{e, session.NewRegistry(e, s.options.Limits, s.pids)}
}

var errWorkspaceDeleted = sqlerr.New(pgerrcode.DatabaseDropped, "terminating connection because the workspace was deleted")

// Add serves an engine under its workspace's name, in place of any other, until remove.
// That ends its sessions, and waits for them.
func (s *Server) Add(e *engine.Engine) (remove func()) {
	name, t := e.Workspace().Name, s.newTenant(e)
	s.tenants.Store(name, t)
	return func() {
		s.tenants.CompareAndDelete(name, t)
		t.sessions.Close(errWorkspaceDeleted)
	}
}

// tenantOf finds who answers for a database name, or nil. realm is the same for all the names of one workspace,
// whether it exists or not.
func (s *Server) tenantOf(database string) (t *tenant, realm string) {
	if s.only != nil {
		return s.only, ""
	}
	realm = catalog.WorkspaceOf(database)
	found, _ := s.tenants.Load(realm)
	t, _ = found.(*tenant)
	return t, realm
}

// password is empty for a user who does not exist, and t may be nil.
func (t *tenant) password(user string) string {
	if t != nil {
		if view := t.engine.Workspace().View(user); view != nil {
			return view.User.Password
		}
	}
	return ""
}

// Cancel serves a CancelRequest for one of this server's sessions.
func (s *Server) Cancel(pid int32, secret []byte) {
	if sessions := s.pids.Owner(pid); sessions != nil {
		sessions.CancelWithSecret(pid, secret)
	}
}

// routeCancel does not return before the request is served: a client waits for that to send its next statement.
func (s *Server) routeCancel(pid int32, secret []byte) {
	if peers, owner := s.options.Peers, session.InstanceOf(pid); owner == peers.Instance {
		s.Cancel(pid, secret)
	} else if peers.Cancel != nil && pid > 0 && len(secret) == session.SecretBytes {
		peers.Cancel(owner, pid, secret)
	}
}
