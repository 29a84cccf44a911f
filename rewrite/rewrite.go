// Package rewrite is the compiler: SQL in, a secured plan out, with no I/O. Its passes are the packages
// parse, bind, measure, secure and dialect, in that order, over the plan of package plan.
package rewrite

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/config"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/rewrite/bind"
	"portico/rewrite/measure"
	"portico/rewrite/model"
	"portico/rewrite/secure"
)

// Source binds a statement. It may be called again, each time for a new plan.
type Source func(bind.Env) (*bind.Query, error)

// Statement is the source of a SELECT, VALUES or TABLE.
func Statement(node *pg.Node, options bind.Options) Source {
	return func(env bind.Env) (*bind.Query, error) { return bind.Statement(node, env, options) }
}

// Query is a compiled statement, ready for a dialect.
type Query struct {
	*bind.Query
	Plan *secure.Plan
	// Metrics are those that the statement uses.
	Metrics []*catalog.Field
}

// Compile binds and secures a statement. It takes the user and the system catalog from env.
func Compile(source Source, env bind.Env, context secure.Context) (*Query, error) {
	bound, err := source(env)
	if err != nil {
		return nil, err
	}
	var metrics []*catalog.Field
	if m, ok := env.Model.(*model.Model); ok && bound.ReadsModel {
		if metrics, err = measure.Expand(bound.Root, m, env.View); err != nil {
			return nil, err
		}
	}
	if bound.SystemUse != "" && env.System != nil {
		env.System.Lower(bound.Root)
	}
	context.View, context.System = env.View, env.System
	secured, err := secure.Apply(bound.Root, context)
	switch {
	case err != nil:
		return nil, err
	case secured.Connection != nil && bound.SystemUse != "":
		return nil, sqlerr.Unsupported("%s in a statement that reads a dataset", bound.SystemUse)
	}
	return &Query{bound, secured, metrics}, nil
}

// TypeOf resolves a type's name.
func TypeOf(name *pg.TypeName) (types.Spec, error) { return bind.TypeOf(name) }

// Check finds the mistakes in a workspace's SQL.
func Check(workspace *catalog.Workspace) config.Mistakes {
	_, mistakes := model.Compile(workspace)
	return append(secure.Check(workspace), mistakes...)
}
