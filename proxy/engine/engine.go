// Package engine is the one way from a statement to its rows. Every front door calls it.
package engine

import (
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"portico/catalog"
	"portico/config"
	"portico/internal/value"
	"portico/proxy/pgcatalog"
	"portico/rewrite/model"
)

// Engine serves one workspace. It is safe for concurrent use. Every error that it or its Rows
// return is a *sqlerr.Error fit for the client, or the cause of the context that ended.
type Engine struct {
	log     *slog.Logger
	current atomic.Pointer[version]
	expiry  atomic.Pointer[expiry]
	plans   *planCache
	local   *local
	usage   usage
	closing chan struct{}

	publishing sync.Mutex
	// retiring counts the warehouses that a new version dropped, which close when their last rows do, and the wait for tables.
	retiring sync.WaitGroup
}

// version is a published workspace and its open warehouses.
type version struct {
	workspace  *catalog.Workspace
	model      *model.Model
	warehouses map[*catalog.Connection]*warehouse
	catalog    *pgcatalog.Catalog

	// superseded closes when the next version is published.
	superseded chan struct{}
}

// New opens nothing until a statement needs it.
func New(workspace *catalog.Workspace, log *slog.Logger) *Engine {
	e := &Engine{log: log, plans: newPlanCache(), local: newLocal(), closing: make(chan struct{})}
	e.current.Store(&version{catalog: pgcatalog.New(workspace), superseded: make(chan struct{})})
	e.Publish(workspace)
	return e
}

// Publish swaps in a new version. A connection whose settings are the same keeps its pool.
func (e *Engine) Publish(workspace *catalog.Workspace) { e.publish(workspace, nil) }

// publish does nothing if replacing is set, and is no longer the current version.
func (e *Engine) publish(workspace *catalog.Workspace, replacing *version) {
	e.publishing.Lock()
	defer e.publishing.Unlock()
	if replacing != nil && replacing != e.current.Load() {
		return
	}
	unused, named := slices.Collect(maps.Values(e.current.Load().warehouses)), map[string]*warehouse{}
	for _, connection := range workspace.Connections {
		same := func(w *warehouse) bool { return w.name == connection.Name && w.settings.Equal(connection.Settings) }
		if i := slices.IndexFunc(unused, same); i >= 0 {
			named[connection.Name] = unused[i]
			unused = slices.Delete(unused, i, i+1)
		} else {
			named[connection.Name] = newWarehouse(connection)
		}
	}
	next := &version{
		workspace: e.readTables(workspace, named), warehouses: map[*catalog.Connection]*warehouse{},
		superseded: make(chan struct{}),
	}
	for _, connection := range next.workspace.Connections {
		next.warehouses[connection] = named[connection.Name]
	}
	var mistakes config.Mistakes
	if next.model, mistakes = model.Compile(next.workspace); len(mistakes) > 0 { // only a table's columns can show new ones
		e.log.Error("fields with mistakes are not served", "mistakes", mistakes)
	}
	next.catalog = pgcatalog.New(next.workspace, pgcatalog.Model{Model: next.model, Usage: e.usage.of}.Relations)
	previous := e.current.Swap(next)
	close(previous.superseded)
	previous.catalog.Retire()
	e.plans.InvalidateAll()
	for _, w := range unused {
		w.retired.Store(true)
		e.retiring.Go(w.close)
	}
	e.awaitTables(next, named)
}

// Workspace is the current version.
func (e *Engine) Workspace() *catalog.Workspace { return e.current.Load().workspace }

// Close closes the warehouses, once their open rows are closed.
func (e *Engine) Close() {
	close(e.closing)
	for _, w := range e.current.Load().warehouses {
		w.close()
	}
	e.current.Load().catalog.Retire()
	e.local.close()
	e.retiring.Wait()
}

// Caller is who runs a statement, under which settings.
type Caller struct {
	User string
	// Deployment is a deployment's name, or empty for the default.
	Deployment string
	SearchPath []string
	// Env.Now is the transaction's start. Env.Objects is left nil; the engine fills it in a copy.
	Env     *value.Env
	Session Session
}

// Session is what SQL functions may ask of the connection.
type Session interface {
	pgcatalog.Connection
	StatementTime() time.Time
}
