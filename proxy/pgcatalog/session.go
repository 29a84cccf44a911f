package pgcatalog

import (
	"cmp"
	"slices"
	"time"

	"portico/catalog"
	"portico/internal/types"
)

// Session is the catalog as one statement sees it. It is a bind.System and a value.ObjectNames.
// An object that is hidden from its user does not exist.
type Session struct {
	Catalog    *Catalog
	View       *catalog.View
	SearchPath []string
	Connection Connection
}

// Connection is what SQL may ask of the client's connection. While a statement runs, its methods may be called
// from other goroutines, but only Setting, SetSetting, Peers and Signal are.
type Connection interface {
	Database() string
	ProcessID() int32
	// Setting is what SHOW gives, and Reset what RESET would bring back.
	Setting(name string) (string, error)
	Reset(name string) string
	// SetSetting serves set_config.
	SetSetting(name, text string, local bool) (string, error)
	// Peers are the connections of the same user, this one included.
	Peers() []Activity
	// Signal cancels the statement of a peer, or ends it, and reports whether there is such a peer.
	Signal(pid int32, terminate bool) bool
	Statements() []Statement
	Cursors() []Cursor
}

// Activity is a row of pg_stat_activity.
type Activity struct {
	PID                                      int32
	User, Database, Address, ApplicationName string
	// State is spelled as PostgreSQL does. Query is the running request, or else the last one.
	State, Query string
	// TransactionStart is zero outside a transaction.
	SessionStart, TransactionStart, QueryStart time.Time
}

// Statement is a row of pg_prepared_statements.
type Statement struct {
	Name, Text string
	Made       time.Time
	Params     []*types.Type
	FromSQL    bool
}

// Cursor is a row of pg_cursors.
type Cursor struct {
	Name, Text                string
	Made                      time.Time
	Holdable, Binary, Scrolls bool
}

// Relation implements bind.System.
func (s *Session) Relation(schema, name string) *catalog.Dataset {
	if isSystemSchema(schema) {
		if r := system().byName[qualified{schema, name}]; r != nil {
			return r.dataset
		}
		return nil
	}
	if !slices.Contains(s.Catalog.served(), schema) {
		return nil
	}
	if t := s.seen(s.index().byName[qualified{schema, name}]); t != nil && t.Name == name && t.Rows != nil {
		return &catalog.Dataset{OID: t.oid, Schema: schema, Name: name, Columns: t.columns}
	}
	return nil
}

func (s *Session) index() *index { return s.Catalog.index() }

func (s *Session) audience() int { return s.index().audiences[s.View.User.Name] }

func (s *Session) seen(e *entry) *table { return e.seenBy(s.audience()) }

// owning finds the relation to which an OID belongs, as that of itself, a type, a key or an index.
func (s *Session) owning(oid uint32) *table { return s.seen(s.index().byOID[oid]) }

// table finds a relation that is not an index.
func (s *Session) table(oid uint32) *table {
	if t := s.owning(oid); t != nil && t.oid == oid {
		return t
	}
	return nil
}

// indexed finds the relation that has an index.
func (s *Session) indexed(oid uint32) *table {
	if t := s.owning(oid); t != nil && t.keyIndex == oid && t.primary != nil {
		return t
	}
	return nil
}

// class finds a row of pg_class, and gives the relation that it is or belongs to.
func (s *Session) class(oid uint32) *table { return cmp.Or(s.table(oid), s.indexed(oid)) }

// path is where unqualified names are sought.
func (s *Session) path() []string {
	if slices.Contains(s.SearchPath, pgCatalog) {
		return s.SearchPath
	}
	return append([]string{pgCatalog}, s.SearchPath...)
}

// role is a row of pg_roles.
type role struct {
	oid  uint32
	name string
}

// roles are the owner of everything, the user, and then the roles that the user holds.
func (s *Session) roles() []role {
	user := s.View.User
	roles := []role{{ownerOID, "portico"}, {user.OID, user.Name}}
	for roles[0].name == user.Name || s.View.HasRole(roles[0].name) {
		roles[0].name += "_"
	}
	for _, name := range user.Roles {
		if !slices.ContainsFunc(roles, func(r role) bool { return r.name == name }) {
			roles = append(roles, role{s.index().roles[name], name})
		}
	}
	return roles
}

func (s *Session) owner() string { return s.roles()[0].name }

// roleName is empty for a role that does not exist.
func (s *Session) roleName(oid uint32) string {
	for _, r := range s.roles() {
		if r.oid == oid {
			return r.name
		}
	}
	return ""
}

// roleOID is zero for a role that does not exist.
func (s *Session) roleOID(name string) uint32 {
	for _, r := range s.roles() {
		if r.name == name {
			return r.oid
		}
	}
	return 0
}

// databases are the names that reach the user's deployments.
func (s *Session) databases() (names []string) {
	workspace := s.View.Workspace
	connected, _ := workspace.DeploymentOf(s.Connection.Database())
	for _, deployment := range s.View.Deployments() {
		name := workspace.Database(deployment)
		if deployment.Name == connected { // the default deployment has two names
			name = s.Connection.Database()
		}
		names = append(names, name)
	}
	return names
}

// databaseOID is zero for a database that does not exist.
func (s *Session) databaseOID(name string) uint32 {
	if wanted, ok := s.View.Workspace.DeploymentOf(name); ok {
		if deployment := s.View.Deployment(wanted); deployment != nil {
			return deployment.OID
		}
	}
	return 0
}
