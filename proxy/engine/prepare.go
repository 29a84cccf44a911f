package engine

import (
	"fmt"
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite"
	"portico/rewrite/bind"
	"portico/rewrite/dialect"
	"portico/rewrite/parse"
	"portico/rewrite/secure"
	"portico/rewrite/spec"
)

// maxLifted keeps long lists out of the parameters, of which a warehouse takes only so many.
const maxLifted = 500

// Field describes a result column.
type Field = bind.Field

// Prepared is a compiled SELECT, VALUES or TABLE. It never changes.
type Prepared struct {
	Params []*types.Type
	Fields []Field

	compiled *compiled
	// lifted are the values of the literals that became parameters.
	lifted []any
}

func (c *compiled) prepared(lifted []any) *Prepared { return &Prepared{c.Params, c.Fields, c, lifted} }

// UsesWarehouse is false for statements that Portico answers by itself.
func (p *Prepared) UsesWarehouse() bool { return p.compiled.warehouse != nil }

// Prepare compiles a statement without touching a warehouse, through the plan cache. A nil in paramTypes,
// or a $n beyond them, is inferred.
func (e *Engine) Prepare(c *Caller, statement parse.Statement, paramTypes []*types.Type) (*Prepared, error) {
	key := planKey{scope: e.scope(c), text: statement.Text}
	if len(paramTypes) > 0 {
		key.variant = fmt.Sprint(paramTypes)
	}
	result, ok := e.plans.GetIfPresent(key)
	if !ok {
		var err error
		if result, err = e.prepare(c, key.scope, rewrite.Statement(statement.Node, bind.Options{Params: slices.Clone(paramTypes)})); err != nil {
			return nil, err
		}
		e.remember(key, result)
	}
	return result.prepared(nil), nil
}

// PrepareSpec compiles a query that names fields of the model.
func (e *Engine) PrepareSpec(c *Caller, query spec.Query) (*Prepared, error) {
	result, err := e.prepare(c, e.scope(c), query.Bind)
	if err != nil {
		return nil, err
	}
	return result.prepared(nil), nil
}

// PrepareText is the simple protocol's fast path: if text is one SELECT without parameters, whose shape
// is cached or compiles cleanly, it needs no further parsing. Otherwise it is nil; take the long way.
func (e *Engine) PrepareText(c *Caller, text string) *Prepared {
	shape, ok := parse.ShapeOf(text)
	if !ok || len(shape.Literals) > maxLifted {
		return nil
	}
	key := planKey{scope: e.scope(c), text: shape.Key, isShape: true}
	result, _ := e.plans.GetIfPresent(key)
	if result != nil && !result.serves(shape.Literals) {
		key.variant = result.variant(shape.Literals)
		result, _ = e.plans.GetIfPresent(key)
	}
	if result == nil || !result.serves(shape.Literals) {
		if result = e.prepareShape(c, key.scope, text, shape); result == nil {
			return nil
		}
		e.remember(key, result)
	}
	lifted := make([]any, len(result.Lifted))
	for i, l := range result.Lifted {
		var err error
		if lifted[i], err = value.Parse(l.Type, shape.Literals[l.Literal].Text, c.Env); err != nil {
			return nil
		}
	}
	return result.prepared(lifted)
}

func (e *Engine) prepareShape(c *Caller, s scope, text string, shape parse.Shape) *compiled {
	statements, err := parse.Statements(text)
	if err != nil || len(statements) != 1 {
		return nil
	}
	result, err := e.prepare(c, s, rewrite.Statement(statements[0].Node, bind.Options{Literals: shape.Literals}))
	if err != nil || result.Params != nil {
		return nil
	}
	result.fixLiterals(shape.Literals)
	return result
}

// Refresh returns p itself if it still holds for the caller's workspace version and settings. Otherwise
// it compiles it anew, and fails with 0A000 if the result's columns changed. Call it at Describe, Bind and Execute.
func (e *Engine) Refresh(c *Caller, p *Prepared) (*Prepared, error) {
	if err := e.Expired(); err != nil {
		return nil, err
	}
	s := e.scope(c)
	if s == p.compiled.scope {
		return p, nil
	}
	result, err := e.prepare(c, s, p.compiled.source)
	if err != nil {
		return nil, err
	}
	sameType := func(a, b Field) bool { return a.Name == b.Name && a.Type.OID == b.Type.OID && a.Type.Mod == b.Type.Mod }
	if !slices.EqualFunc(result.Fields, p.Fields, sameType) || !slices.Equal(result.Params, p.Params) || !slices.Equal(result.Lifted, p.compiled.Lifted) {
		return nil, sqlerr.New(pgerrcode.FeatureNotSupported, "cached plan must not change result type")
	}
	return result.prepared(p.lifted), nil
}

// Check fails with 42501 if a new version changed what the caller may see through p.
// It is cheap; call it before each further fetch from an open portal or cursor.
func (e *Engine) Check(c *Caller, p *Prepared) error {
	if err := e.Expired(); err != nil {
		return err
	}
	opened, current := p.compiled, e.current.Load()
	if current == opened.scope.version || current == opened.equalIn.Load() {
		return nil
	}
	then := opened.scope.caller(c)
	if before := e.fingerprint(then, opened.scope, opened.source); before == "" || before != e.fingerprint(then, opened.scope.in(current), opened.source) {
		return sqlerr.New(pgerrcode.InsufficientPrivilege, "permission denied: the policies on this result changed after it was opened")
	}
	opened.equalIn.Store(current)
	return nil
}

// fingerprint is equal for two compilations that read the same rows of the same datasets, wherever those are
// mapped to, and empty for one that fails.
func (e *Engine) fingerprint(c *Caller, s scope, source rewrite.Source) string {
	env, deployment, err := e.bindEnv(c, s)
	if err != nil {
		return ""
	}
	logical := &catalog.Deployment{Name: deployment.Name, Mappings: map[*catalog.Dataset]*catalog.Mapping{}}
	for _, dataset := range env.View.Workspace.Datasets {
		if mapping := env.View.Resolve(deployment, dataset); mapping != nil {
			logical.Mappings[dataset] = &catalog.Mapping{Connection: mapping.Connection, Table: physical.Table{Name: dataset.Name}}
		}
	}
	result, err := rewrite.Compile(source, env, secure.Context{Deployment: logical, Shape: asDeclared, Cautious: true})
	if err != nil {
		return ""
	}
	if result.Plan.ReadsCatalog { // the SQL does not show what the catalog holds
		return fmt.Sprintf("%p", s.version)
	}
	statement, err := dialect.Postgres(result.Plan)
	if err != nil {
		return ""
	}
	return statement.SQL
}
