package engine

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/config"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite"
	"portico/rewrite/bind"
	"portico/rewrite/dialect"
	"portico/rewrite/fold"
	"portico/rewrite/plan"
	"portico/rewrite/secure"
)

// scope is everything, beside its text, that a statement's meaning depends on.
type scope struct {
	version                    *version
	user, deployment, database string
	searchPath                 string
	zone                       *time.Location
	dateOrder                  string
}

func (e *Engine) scope(c *Caller) scope {
	return scope{e.current.Load(), c.User, c.Deployment, c.Session.Database(), joinPath(c.SearchPath), c.Env.Zone, c.Env.DateOrder}
}

// joinPath allocates nothing for the default path, or for a single schema.
func joinPath(path []string) string {
	if len(path) == 2 && path[0] == catalog.ModelSchema && path[1] == catalog.DatasetSchema {
		return catalog.ModelSchema + "\x00" + catalog.DatasetSchema
	}
	return strings.Join(path, "\x00")
}

// compiled is a statement's plan in one scope. Sessions share it.
type compiled struct {
	*rewrite.Query
	source rewrite.Source
	scope  scope
	view   *catalog.View
	// warehouse is nil for a statement that Portico answers by itself.
	warehouse *warehouse
	// postgres is printed once, if the warehouse is PostgreSQL. DuckDB's SQL is printed for each run.
	postgres *dialect.Statement
	columns  []types.Spec
	argTypes []*types.Type
	// fixed has the literals that were not lifted, for a statement that was compiled by its shape.
	fixed map[int]string

	// reshaped is the same statement for tables that have since changed, and cautious is it with no assumptions.
	reshaped, cautious atomic.Pointer[compiled]
	// equalIn is a later version in which the statement is known to show the same rows.
	equalIn atomic.Pointer[version]
}

type shapes func(*catalog.Mapping) *physical.Shape

func asDeclared(*catalog.Mapping) *physical.Shape { return nil }

func (v *version) lastShape(mapping *catalog.Mapping) *physical.Shape {
	return v.warehouses[mapping.Connection].known(mapping.Table).shape.Load()
}

// prepare compiles for the tables as they were last seen. If that fails it compiles for the tables as declared,
// so that describing a statement never depends on a warehouse. Running it will read them again.
func (e *Engine) prepare(c *Caller, s scope, source rewrite.Source) (*compiled, error) {
	shaped := false
	result, err := e.compile(c, s, source, func(m *catalog.Mapping) *physical.Shape {
		shaped = true
		return s.version.lastShape(m)
	}, false)
	if err != nil && shaped {
		return e.compile(c, s, source, asDeclared, false)
	}
	return result, err
}

func (e *Engine) bindEnv(c *Caller, s scope) (bind.Env, *catalog.Deployment, error) {
	view := s.version.workspace.View(c.User)
	if view == nil {
		return bind.Env{}, nil, sqlerr.New(pgerrcode.InsufficientPrivilege, "permission denied: user %q no longer exists", c.User)
	}
	deployment := view.Deployment(c.Deployment)
	if deployment == nil {
		return bind.Env{}, nil, sqlerr.New(pgerrcode.InsufficientPrivilege, "permission denied: the deployment is no longer granted")
	}
	own := new(system).init(s.version, c, view)
	return bind.Env{View: view, Database: s.database, SearchPath: c.SearchPath, Values: &own.env, System: &own.Session, Model: s.version.model}, deployment, nil
}

func (e *Engine) compile(c *Caller, s scope, source rewrite.Source, shape shapes, cautious bool) (*compiled, error) {
	env, deployment, err := e.bindEnv(c, s)
	if err != nil {
		return nil, err
	}
	query, err := rewrite.Compile(source, env, secure.Context{Deployment: deployment, Shape: shape, Cautious: cautious})
	if err != nil {
		return nil, err
	}
	result := &compiled{Query: query, source: source, scope: s, view: env.View}
	for _, field := range query.Fields {
		result.columns = append(result.columns, field.Type)
	}
	connection := route(query, env.View.Workspace, deployment)
	if result.warehouse = s.version.warehouses[connection]; connection == nil || connection.Type != config.Postgres {
		return result, nil
	}
	if result.postgres, err = dialect.Postgres(query.Plan); err != nil {
		return nil, err
	}
	for _, param := range result.postgres.Params {
		result.argTypes = append(result.argTypes, param.Type.Type)
	}
	return result, nil
}

// route picks the connection that runs a query, or nil for Portico itself.
// A query that reads nothing goes to a PostgreSQL of the deployment if there is one, since that has every function.
func route(query *rewrite.Query, workspace *catalog.Workspace, deployment *catalog.Deployment) *catalog.Connection {
	if query.Plan.Connection != nil || query.Plan.ReadsCatalog || query.SystemUse != "" {
		return query.Plan.Connection
	}
	if _, ok := constantRow(query.Plan.Root(), &fold.Folder{Env: value.Standard, Param: func(*plan.Param) any { return nil }}); ok {
		return nil
	}
	for _, connection := range workspace.Connections {
		for _, mapping := range deployment.Mappings {
			if mapping.Connection == connection && connection.Type == config.Postgres {
				return connection
			}
		}
	}
	return nil
}

// constantRow computes a query that is only a select list, such as SELECT 1, if Go can.
func constantRow(root *plan.Select, folder *fold.Folder) ([]any, bool) {
	isOpaque := func(e plan.Expr) bool { return value.IsOpaque(e.Spec().Type) }
	if root.From != nil || root.Where != nil || root.Limit != nil || root.Offset != nil || root.OrderBy != nil ||
		slices.ContainsFunc(root.Outputs, func(o plan.Output) bool { return isOpaque(o.Expr) }) {
		return nil, false
	}
	row := make([]any, len(root.Outputs))
	for i, output := range root.Outputs {
		var ok bool
		if row[i], ok = folder.Value(output.Expr); !ok {
			return nil, false
		}
	}
	return row, true
}

func (s scope) in(v *version) scope {
	s.version = v
	return s
}

// caller is c with the settings that it had in the scope.
func (s scope) caller(c *Caller) *Caller {
	env := *c.Env
	env.Zone, env.DateOrder = s.zone, s.dateOrder
	return &Caller{User: s.user, Deployment: s.deployment, SearchPath: strings.Split(s.searchPath, "\x00"), Env: &env, Session: c.Session}
}
