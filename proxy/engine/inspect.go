package engine

import (
	"context"
	"sync"
	"time"

	"portico/catalog"
	"portico/drivers"
	"portico/internal/physical"
	"portico/internal/value"
	"portico/rewrite"
	"portico/rewrite/bind"
	"portico/rewrite/model"
	"portico/rewrite/parse"
)

// Inspector examines the tables of one version, through the engine's own pools. It answers to no policy, and its
// errors are the warehouse's own, so nothing that a client sends may reach it. It is safe for concurrent use.
type Inspector struct {
	Workspace *catalog.Workspace
	// Validations are what SQL shows of this version.
	Validations *catalog.Validations
	// Superseded closes when another version is published.
	Superseded <-chan struct{}

	engine    *Engine
	version   *version
	unguarded func() (scope, error)
}

// Inspect contacts nothing.
func (e *Engine) Inspect() *Inspector {
	v := e.current.Load()
	return &Inspector{v.workspace, &v.catalog.Validations, v.superseded, e, v, sync.OnceValues(v.unguarded)}
}

// unguarded is a scope on the same warehouses, in which no policy applies.
func (v *version) unguarded() (scope, error) {
	view, err := v.workspace.Unguarded()
	if err != nil {
		return scope{}, err
	}
	twin := *v
	twin.workspace, twin.warehouses = view.Workspace, map[*catalog.Connection]*warehouse{}
	twin.model, _ = model.Compile(view.Workspace)
	for i, connection := range view.Workspace.Connections {
		twin.warehouses[connection] = v.warehouses[v.workspace.Connections[i]]
	}
	return scope{version: &twin, user: view.User.Name, zone: value.Standard.Zone, dateOrder: value.Standard.DateOrder}, nil
}

// Shape reads a table's columns, unless that was done after the given moment. Statements use what it finds.
// A missing table has no columns, and a shape keeps its address for as long as the table stays the same.
func (i *Inspector) Shape(ctx context.Context, mapping *catalog.Mapping, since time.Time) (*physical.Shape, error) {
	w := i.version.warehouses[mapping.Connection]
	if w.failure != nil {
		return nil, w.failure
	}
	return w.shape(ctx, mapping.Table, since)
}

// Query runs one SELECT, whose result is small, on all the rows that a deployment has.
func (i *Inspector) Query(ctx context.Context, deployment *catalog.Deployment, sql string) ([][]string, error) {
	s, err := i.unguarded()
	if err != nil {
		return nil, err
	}
	statements, err := parse.Statements(sql)
	if err != nil {
		return nil, err
	}
	s.deployment = deployment.Name
	c := s.caller(&Caller{Env: value.Standard, Session: noSession(i.Workspace.Name)})
	result, err := i.engine.prepare(c, s, rewrite.Statement(statements[0].Node, bind.Options{}))
	if err != nil {
		return nil, err
	}
	r := i.engine.newRun(ctx, c, result.prepared(nil), nil)
	if err := r.start(time.Time{}); err != nil {
		return nil, err
	}
	return drivers.ReadAll(r.rows)
}
