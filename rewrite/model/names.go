package model

import (
	"fmt"
	"slices"
	"strings"

	"portico/catalog"
	"portico/config"
	"portico/rewrite/bind"
	"portico/rewrite/plan"
)

// column finds a column of a node's dataset, or returns nil.
func (c *compiler) column(node *catalog.Node, name string) plan.Expr {
	if c.columns[node] == nil {
		c.columns[node] = map[string]*plan.Column{}
		for _, declared := range node.Dataset.Columns {
			column := plan.NewColumn(declared.Name, declared.Type)
			c.columns[node][declared.Name], c.Inputs[column] = column, &Input{Node: node, Column: declared}
		}
	}
	if column := c.columns[node][name]; column != nil {
		return column
	}
	return nil
}

// spelled is the name of a node's column or field that SQL means. SQL folds a bare name to lower case, and CML does not.
func (c *compiler) spelled(node *catalog.Node, name string) string {
	if c.column(node, name) != nil || node.Field(name) != nil {
		return name
	}
	return anyCase(name, c.names(node)())
}

// anyCase finds the first of names that differs from name only in case. Failing that it is name.
func anyCase(name string, names []string) string {
	if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return names[i]
	}
	return name
}

func columnNames(node *catalog.Node) (names []string) {
	for _, column := range node.Dataset.Columns {
		names = append(names, column.Name)
	}
	return names
}

func (c *compiler) names(nodes ...*catalog.Node) func() []string {
	return func() (names []string) {
		for _, node := range nodes {
			names = append(names, columnNames(node)...)
			for _, field := range node.Fields {
				names = append(names, field.Name)
			}
		}
		return names
	}
}

// rowScope resolves a name in one node's row: a column of its dataset, or else a dimension.
func (c *compiler) rowScope(node *catalog.Node) *bind.Definition {
	return &bind.Definition{Workspace: c.Workspace, Names: c.names(node), Lookup: func(qualifier, name string, _ bool) (plan.Expr, error) {
		if qualifier != "" && !strings.EqualFold(qualifier, node.Name) && !strings.EqualFold(qualifier, node.Dataset.Name) {
			return nil, fmt.Errorf("this SQL sees only the rows of node %q; to combine nodes, derive a measure from their measures", node.Name)
		}
		name = c.spelled(node, name)
		if column := c.column(node, name); column != nil {
			return column, nil
		}
		return c.dimensionNamed(node, name)
	}}
}

func (c *compiler) dimensionNamed(node *catalog.Node, name string) (plan.Expr, error) {
	field := node.Field(name)
	switch {
	case node.Dataset.AwaitsColumns():
		return nil, errReported
	case field == nil:
		return nil, nil
	case field.Measure != nil:
		return nil, fmt.Errorf("%q is a measure, which has no value in one row", name)
	}
	t, err := c.reference(field)
	if err != nil {
		return nil, err
	}
	return t.Expr, nil
}

// joinedScope resolves node.name among several nodes: a dimension, or else a column. A bare name is sought in each of bare.
func (c *compiler) joinedScope(find func(name string) (*catalog.Node, error), bare ...*catalog.Node) *bind.Definition {
	searched := bare
	in := func(node *catalog.Node, name string) (plan.Expr, error) {
		name = c.spelled(node, name)
		if field, column := node.Field(name), c.column(node, name); column != nil && (field == nil || field.Measure != nil) {
			return column, nil
		}
		return c.dimensionNamed(node, name)
	}
	lookup := func(qualifier, name string, _ bool) (found plan.Expr, err error) {
		if searched = bare; qualifier != "" {
			node, err := find(qualifier)
			if err != nil {
				return nil, err
			}
			searched = []*catalog.Node{node}
		}
		for _, node := range searched {
			switch e, err := in(node, name); {
			case err != nil:
				return nil, err
			case e != nil && found != nil:
				return nil, fmt.Errorf("both nodes have %q; write node.%[1]s", name)
			case e != nil:
				found = e
			}
		}
		return found, nil
	}
	return &bind.Definition{Workspace: c.Workspace, Lookup: lookup, Names: func() []string { return c.names(searched...)() }}
}

func (c *compiler) node(name string) (*catalog.Node, error) {
	if node := c.Workspace.Node(name); node != nil {
		return node, nil
	}
	if node := c.foldedNodes[strings.ToLower(name)]; node != nil {
		return node, nil
	}
	var names []string
	for _, node := range c.Workspace.Nodes {
		names = append(names, node.Name)
	}
	return nil, fmt.Errorf("unknown node %q%s", name, config.Advice(name, names))
}
