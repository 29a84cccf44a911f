// Package model is a workspace's semantic layer with its SQL bound, once for all users.
//
// Its expressions are templates. They read stand-in columns, for which Inputs and Terms say what they mean,
// and the measure pass copies them into plans.
package model

import (
	"slices"
	"strings"

	"portico/catalog"
	"portico/config"
	"portico/rewrite/plan"
)

// Model never changes once it is compiled.
type Model struct {
	Workspace *catalog.Workspace
	// Fields, Joins and Filters lack what has a mistake, or awaits its table's columns.
	Fields  map[*catalog.Field]*Template
	Joins   map[*catalog.Join]*Template
	Filters map[*catalog.Reveal][]*Template
	Inputs  map[*plan.Column]*Input
	Terms   map[*plan.Column]*Term

	// networks has the network in which a measure finds other nodes, when its own node is queried.
	networks map[*catalog.Field]*catalog.Network
}

// Template is an expression, and what it depends on.
type Template struct {
	// Expr reads Terms in a measure, and Inputs in anything else.
	Expr plan.Expr
	// Nodes are those whose rows it reads.
	Nodes []*catalog.Node
	// Metrics are the measures with an owner that it is, or is derived from.
	Metrics []*catalog.Field
	// Aggregate is the kind of a measure that is one aggregate.
	Aggregate string

	// gated are the columns that it reads and that some Data Gate names.
	gated []use
}

type use struct {
	dataset *catalog.Dataset
	column  *catalog.Column
}

// Input is a value in each row of a node: a column of its dataset, or else a computed dimension.
type Input struct {
	Node   *catalog.Node
	Column *catalog.Column
	// Computed reads only inputs of the first kind.
	Computed plan.Expr
}

// Term is one aggregate over the rows of one node. Its call reads that node's Inputs.
type Term struct {
	Node *catalog.Node
	Call *plan.AggregateCall
}

// Compile binds a workspace's model. What has a mistake is left out of it, as if it were hidden.
func Compile(workspace *catalog.Workspace) (*Model, config.Mistakes) {
	c := &compiler{
		Model: &Model{
			Workspace: workspace, Fields: map[*catalog.Field]*Template{}, Joins: map[*catalog.Join]*Template{},
			Filters: map[*catalog.Reveal][]*Template{}, Inputs: map[*plan.Column]*Input{}, Terms: map[*plan.Column]*Term{},
			networks: map[*catalog.Field]*catalog.Network{},
		},
		columns: map[*catalog.Node]map[string]*plan.Column{}, started: map[*catalog.Field]bool{}, failed: map[*catalog.Field]bool{},
		foldedNodes: map[string]*catalog.Node{},
	}
	for _, node := range workspace.Nodes {
		c.foldedNodes[strings.ToLower(node.Name)] = node
	}
	for _, node := range workspace.Nodes {
		for _, field := range node.Fields {
			c.field(field)
		}
		for _, join := range node.Joins {
			c.join(join)
		}
	}
	for _, reveal := range workspace.Reveals {
		c.reveal(reveal)
	}
	return c.Model, slices.Compact(c.mistakes)
}

// Path leads from a reveal's root to a node that one of its columns needs. field is nil for a filter.
func (m *Model) Path(reveal *catalog.Reveal, field *catalog.Field, node *catalog.Node) (steps []catalog.Step, found bool) {
	network := reveal.Network
	if own := m.networks[field]; own != nil && reveal.Domain == nil {
		network = own
	}
	return network.Path(reveal.Root, node)
}

// template notes what an expression depends on.
func (m *Model) template(e plan.Expr) *Template {
	t := &Template{Expr: e}
	note := func(dataset *catalog.Dataset, column *catalog.Column) {
		if slices.ContainsFunc(dataset.Gates, func(g *catalog.Gate) bool { return slices.Contains(g.Columns, column) }) {
			t.gated = with(t.gated, use{dataset, column})
		}
	}
	var visitor plan.Visitor
	seen := map[*plan.Column]bool{}
	visitor.Relation = func(r plan.Relation) {
		if scan, ok := r.(*plan.Scan); ok {
			for _, column := range scan.Fields {
				note(scan.Dataset, column)
			}
		}
	}
	visitor.Expr = func(place *plan.Expr) bool {
		column, _ := (*place).(*plan.Column)
		if column == nil || seen[column] {
			return column == nil
		}
		seen[column] = true
		switch input, term := m.Inputs[column], m.Terms[column]; {
		case term != nil:
			t.Nodes = with(t.Nodes, term.Node)
			visitor.WalkExpr(new(plan.Expr(term.Call)))
		case input != nil && input.Computed != nil:
			t.Nodes = with(t.Nodes, input.Node)
			visitor.WalkExpr(&input.Computed)
		case input != nil:
			t.Nodes = with(t.Nodes, input.Node)
			note(input.Node.Dataset, input.Column)
		}
		return false
	}
	visitor.WalkExpr(&t.Expr)
	return t
}

// with adds to a list what it lacks.
func with[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
