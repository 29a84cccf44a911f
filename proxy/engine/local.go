package engine

import (
	"portico/catalog"
	"portico/drivers"
	"portico/drivers/duckdb"
	"portico/internal/value"
	"portico/proxy/pgcatalog"
	"portico/rewrite/plan"
)

// local answers the statements that need no warehouse: in Go, through the catalog, or on a private DuckDB.
type local struct {
	database *duckdb.Warehouse
	failure  error
}

func newLocal() *local {
	database, err := duckdb.Open(duckdb.Options{Sealed: true})
	return &local{database, err}
}

func (l *local) close() {
	if l.failure == nil {
		l.database.Close()
	}
}

// system is the catalog as a caller sees it, and the caller's Env with its names for the reg* types.
type system struct {
	pgcatalog.Session
	env value.Env
}

func (s *system) init(v *version, c *Caller, view *catalog.View) *system {
	s.Session, s.env = pgcatalog.Session{Catalog: v.catalog, View: view, SearchPath: c.SearchPath, Connection: c.Session}, *c.Env
	s.env.Objects = &s.Session
	return s
}

// Env is the caller's Env with the names of reg* types, for reading parameters.
func (e *Engine) Env(c *Caller) *value.Env {
	current := e.current.Load()
	if view := current.workspace.View(c.User); view != nil {
		return &new(system).init(current, c, view).env
	}
	return c.Env
}

func (l *local) query(r *run) (drivers.Rows, error) {
	root, held := r.plan.Plan.Root(), &drivers.Held{}
	if plan.IsEmpty(root) {
		return held, nil
	}
	if r.plan.SystemUse != "" {
		r.folder.System = r.system.Calls()
	}
	if values, ok := constantRow(root, &r.folder); ok && r.failure == nil {
		row, err := drivers.AppendRow(nil, r.plan.columns, r.formats, values, r.folder.Env)
		held.Add(row)
		return held, err
	}
	request, err := r.request()
	switch {
	case err != nil:
		return nil, err
	case r.plan.SystemUse != "":
		return r.system.Catalog.Query(r.ctx, root, request)
	case l.failure != nil:
		return nil, l.failure
	}
	return l.database.Query(r.ctx, request)
}
