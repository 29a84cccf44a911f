package bind

import (
	"fmt"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/internal/suggest"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

// Definition is the scope of the model's SQL. That is bound once for all users, so it sees every dataset and column.
type Definition struct {
	Workspace *catalog.Workspace
	// Lookup resolves a name, whose node may be empty. It returns nil and no error if there is no such name.
	Lookup func(node, name string, inAggregate bool) (plan.Expr, error)
	// Names lists what a misspelled name may have meant.
	Names func() []string
}

var inDefinition = clause{name: "a dimension, a filter or a join"}

// Value binds a dimension.
func (d *Definition) Value(node *pg.Node) (plan.Expr, error) {
	return d.bind(&scope{clause: inDefinition}, func(b *binder, s *scope) plan.Expr { return b.known(b.expr(s, node)) })
}

// Condition binds a filter or a join's condition.
func (d *Definition) Condition(node *pg.Node) (plan.Expr, error) {
	return d.bind(&scope{clause: inDefinition}, func(b *binder, s *scope) plan.Expr { return b.condition(s, node, "the condition") })
}

// Measure binds an expression over aggregates, each of which it reads as a column.
func (d *Definition) Measure(node *pg.Node) (e plan.Expr, aggregates []plan.Output, err error) {
	s := &scope{clause: clause{name: "a measure", aggregates: true}}
	e, err = d.bind(s, func(b *binder, s *scope) plan.Expr { return b.known(b.expr(s, node)) })
	return e, s.aggregates, err
}

func (d *Definition) bind(s *scope, expression func(*binder, *scope) plan.Expr) (plan.Expr, error) {
	b := newBinder(Env{View: &catalog.View{Workspace: d.Workspace}, SearchPath: []string{catalog.DatasetSchema}, Values: value.Standard})
	b.definition = d
	e := expression(b, s)
	b.checkSelfContained("the model")
	return e, b.err
}

// checkSelfContained refuses what SQL in a project's files cannot have, since it is bound ahead of any session.
func (b *binder) checkSelfContained(place string) {
	switch {
	case b.query.SystemUse != "":
		b.refuse(nowhere, "%s in %s", b.query.SystemUse, place)
	case b.query.ReadsClock:
		b.report(nowhere, sqlerr.Unsupported("a literal such as 'today' in %s", place).WithHint("Use current_date or now()."))
	}
}

// definedName resolves a name that no query in the model's SQL has. It returns nil outside the model.
func (b *binder) definedName(s *scope, path []string, at int32) plan.Expr {
	if b.definition == nil || len(path) > 2 || last(path) == "" {
		return nil
	}
	node, name, top := "", last(path), s
	if len(path) == 2 {
		node = path[0]
	}
	for level := s; level != nil; level = level.parent {
		for _, it := range level.items {
			if it.name == node && node != "" || node == "" && (it.name == name || it.find(name) != nil) {
				return nil
			}
		}
		top = level
	}
	e, err := b.definition.Lookup(node, name, top.inAggregate > 0)
	if err == nil && e == nil {
		unknown := sqlerr.New(pgerrcode.UndefinedColumn, "unknown field or column %q", name)
		if near := suggest.Nearest(name, b.definition.Names()); near != "" {
			unknown.Message += fmt.Sprintf("; did you mean %q?", near)
		}
		err = unknown
	}
	if err != nil {
		return b.report(at, err)
	}
	return b.copyOf(e)
}

// definedRelation reads a dataset in the model's SQL. Its policies apply, but it needs no grant.
func (b *binder) definedRelation(schema, name string) plan.Relation {
	if dataset := b.View.Workspace.Dataset(name); schema == catalog.DatasetSchema && dataset != nil {
		return plan.NewScan(dataset, dataset.Columns, false)
	}
	return nil
}

func (b *binder) currentUser() plan.Expr {
	if b.definition != nil {
		return sessionValue(plan.UserName, types.Name)
	}
	return plan.NewConst(types.Name, b.View.User.Name)
}
