package model

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/rewrite/bind"
)

// IsHidden reports whether t, which may be nil, is missing or reads a column that is hidden from the user.
func (t *Template) IsHidden(view *catalog.View) bool {
	return t == nil || slices.ContainsFunc(t.gated, func(u use) bool { return !slices.Contains(view.Columns(u.dataset), u.column) })
}

// IsAltered reports whether t is hidden, or reads a column that is masked for the user.
func (t *Template) IsAltered(view *catalog.View) bool {
	return t.IsHidden(view) || slices.ContainsFunc(t.gated, func(u use) bool { return view.Masks(u.dataset, u.column) != nil })
}

// CanWalk reports whether the user has a path from a reveal's root to a node. A join on a masked column is no join.
func (m *Model) CanWalk(view *catalog.View, reveal *catalog.Reveal, field *catalog.Field, node *catalog.Node) bool {
	steps, found := m.Path(reveal, field, node)
	return isClear(steps, found) && !slices.ContainsFunc(steps, func(step catalog.Step) bool { return m.Joins[step.Join].IsAltered(view) })
}

func (m *Model) reaches(view *catalog.View, reveal *catalog.Reveal, field *catalog.Field, t *Template) bool {
	return !t.IsHidden(view) && !slices.ContainsFunc(t.Nodes, func(node *catalog.Node) bool { return !m.CanWalk(view, reveal, field, node) })
}

// Relation implements bind.Model.
func (m *Model) Relation(view *catalog.View, name string) (*bind.ModelRelation, error) {
	if !view.CanRead(catalog.ModelSchema, name) {
		return nil, nil
	}
	reveal := m.Workspace.Reveal(name)
	if slices.ContainsFunc(reveal.Columns, func(c catalog.RevealColumn) bool { return c.Field.Node.Dataset.AwaitsColumns() }) {
		return nil, sqlerr.New(pgerrcode.ObjectNotInPrerequisiteState, "%q is not ready: a table behind it could not be read yet", name)
	}
	return m.Visible(view, reveal), nil
}

// Visible is a reveal without what is hidden from the user, whatever the user's grants. It is nil if all of it is:
// without one of its filters it would have other rows.
func (m *Model) Visible(view *catalog.View, reveal *catalog.Reveal) *bind.ModelRelation {
	filters := m.Filters[reveal]
	if len(filters) < len(reveal.Filters) || slices.ContainsFunc(filters, func(t *Template) bool { return !m.reaches(view, reveal, nil, t) }) {
		return nil
	}
	relation := &bind.ModelRelation{Reveal: reveal, Visible: make([]bind.ModelColumn, 0, len(reveal.Columns))}
	for _, column := range reveal.Columns {
		if t := m.Fields[column.Field]; m.reaches(view, reveal, column.Field, t) {
			relation.Visible = append(relation.Visible, bind.ModelColumn{RevealColumn: column, Type: t.Expr.Spec(), Aggregate: t.Aggregate})
		}
	}
	if reveal == reveal.Root.Reveal && m.ShowsKey(view, reveal.Root) {
		for _, field := range reveal.Root.Key {
			relation.Key = append(relation.Key, slices.IndexFunc(relation.Visible, func(c bind.ModelColumn) bool { return c.Field == field }))
		}
	}
	return relation
}

// ShowsKey reports whether the node has a key whose values, as the user sees them, still tell its rows apart.
func (m *Model) ShowsKey(view *catalog.View, node *catalog.Node) bool {
	return node.Key != nil && !slices.ContainsFunc(node.Key, func(field *catalog.Field) bool { return m.Fields[field].IsAltered(view) })
}
