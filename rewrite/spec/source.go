package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/config"
	"portico/internal/sqlerr"
	"portico/rewrite/bind"
	"portico/rewrite/model"
)

// source is what a query reads, as one user sees it.
type source struct {
	// fields are by the names that the query uses.
	fields map[string]bind.ModelColumn
	// relations each have all of the query's dimensions, and some of its measures.
	relations []*bind.ModelRelation
}

// Relation implements bind.Model.
func (s *source) Relation(_ *catalog.View, name string) (*bind.ModelRelation, error) {
	return s.relations[slices.IndexFunc(s.relations, func(r *bind.ModelRelation) bool { return r.Name == name })], nil
}

// names lists the fields that the query names, each once.
func (q *Query) names() []string {
	var names []string
	for _, d := range q.Dimensions {
		names = append(names, d.Field)
	}
	names = append(names, q.Measures...)
	for _, f := range q.Filters {
		names = append(names, f.Field)
	}
	for _, c := range q.Calculations {
		names = append(names, c.Measure)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		defer func() { seen[name] = true }()
		return seen[name]
	})
}

func (q *Query) source(m *model.Model, view *catalog.View) (*source, error) {
	given := slices.DeleteFunc([]string{q.Reveal, q.Node, q.Domain}, func(name string) bool { return name == "" })
	switch {
	case len(given) != 1:
		return nil, invalid("a query needs exactly one of reveal, node and domain")
	case len(q.Dimensions)+len(q.Measures) == 0:
		return nil, invalid("a query needs a dimension or a measure")
	case q.Domain != "":
		return q.domainSource(m, view)
	}
	relation, err := m.Relation(view, given[0])
	if relation == nil || (relation.Domain == nil) != (q.Node != "") {
		return nil, cmp.Or(err, error(sqlerr.New(pgerrcode.UndefinedTable, "%s %q does not exist", map[bool]string{true: "node", false: "reveal"}[q.Node != ""], given[0])))
	}
	s := &source{fields: map[string]bind.ModelColumn{}, relations: []*bind.ModelRelation{relation}}
	for _, column := range relation.Visible {
		s.fields[column.Name] = column
	}
	return s, s.check(q.names())
}

func (s *source) check(names []string) error {
	for _, name := range names {
		if _, ok := s.fields[name]; !ok {
			return sqlerr.New(pgerrcode.UndefinedColumn, "field %q does not exist%s", name, config.Advice(name, slices.Sorted(maps.Keys(s.fields))))
		}
	}
	return nil
}

// domainSource makes a reveal for the measures of each node, rooted at that node. So a measure covers all of its
// node's rows, and its value does not depend on which others are asked for.
func (q *Query) domainSource(m *model.Model, view *catalog.View) (*source, error) {
	s, names := &source{fields: map[string]bind.ModelColumn{}}, q.names()
	i := slices.IndexFunc(m.Workspace.Domains, func(d *catalog.Domain) bool { return d.Name == q.Domain })
	if i >= 0 {
		s.addNodes(m, view, m.Workspace.Domains[i])
	}
	if len(s.fields) == 0 {
		return nil, sqlerr.New(pgerrcode.UndefinedTable, "domain %q does not exist", q.Domain)
	}
	if err := s.check(names); err != nil {
		return nil, err
	}
	var dimensions []catalog.RevealColumn
	var groups [][]catalog.RevealColumn
	for _, name := range names {
		column := s.fields[name].RevealColumn
		alike := func(group []catalog.RevealColumn) bool {
			return group[0].Field.Node == column.Field.Node && slices.Equal(m.Fields[group[0].Field].Nodes, m.Fields[column.Field].Nodes)
		}
		switch g := slices.IndexFunc(groups, alike); {
		case column.Field.Measure == nil:
			dimensions = append(dimensions, column)
		case g < 0:
			groups = append(groups, []catalog.RevealColumn{column})
		default:
			groups[g] = append(groups[g], column)
		}
	}
	if groups == nil {
		groups = [][]catalog.RevealColumn{nil}
	}
	for _, measures := range groups {
		if err := s.addReveal(m, view, m.Workspace.Domains[i], slices.Concat(measures, dimensions)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *source) addNodes(m *model.Model, view *catalog.View, domain *catalog.Domain) {
	for _, node := range domain.Nodes {
		if relation, _ := m.Relation(view, node.Name); relation != nil {
			for _, column := range relation.Visible {
				name := node.Name + "." + column.Name
				column.Name = fmt.Sprint("f", len(s.fields)) // node.field may be too long for a name in SQL
				s.fields[name] = column
			}
		}
	}
}

func (s *source) addReveal(m *model.Model, view *catalog.View, domain *catalog.Domain, columns []catalog.RevealColumn) error {
	root := columns[0].Field.Node
	relation := m.Visible(view, &catalog.Reveal{
		Name: fmt.Sprint("r", len(s.relations)), Root: root, Columns: columns, Domain: domain, Network: domain.Network,
	})
	var unreached []string
	for _, column := range columns {
		if !has(relation, column.Name) {
			unreached = append(unreached, column.Field.Node.Name+"."+column.Field.Name)
		}
	}
	if unreached != nil {
		return invalid("no single path leads from node %q to %s; query a reveal, which can pick one", root.Name, strings.Join(unreached, ", "))
	}
	s.relations = append(s.relations, relation)
	return nil
}

func has(relation *bind.ModelRelation, column string) bool {
	return slices.ContainsFunc(relation.Visible, func(c bind.ModelColumn) bool { return c.Name == column })
}
