package catalog

import "portico/config"

// Node is a dataset with fields and joins.
type Node struct {
	Name string
	At   config.Position
	config.Labels
	Dataset *Dataset
	Fields  []*Field
	// Key lists the dimensions that tell rows apart. It may be empty.
	Key []*Field
	// Joins are those that start here, whether the node or a domain declares them.
	Joins []*Join
	// Domains are those that list the node.
	Domains []*Domain
	// Reveal is the node as a relation: its own fields, and no other rows.
	Reveal *Reveal

	fields map[string]*Field
}

// Field finds a dimension or a measure, or returns nil.
func (n *Node) Field(name string) *Field { return n.fields[name] }

// Field is either a dimension or a measure.
type Field struct {
	Node *Node
	Name string
	config.Labels
	Dimension *config.Dimension
	Measure   *config.Measure
}

// IsMetric reports whether f is a measure with an owner.
func (f *Field) IsMetric() bool { return f.Measure != nil && f.Measure.Owner != "" }

// Join leads from one node to another.
type Join struct {
	// Name may be empty.
	Name     string
	From, To *Node
	// Type is left, inner, right or full.
	Type string
	On   config.SQL

	link link
}

// Domain says which nodes combine, and how.
type Domain struct {
	Name string
	config.Labels
	Nodes []*Node
	// Joins are its own and those that its nodes declare among themselves.
	Joins   []*Join
	Network *Network
}

// Reveal is a relation in schema public: the rows of a root node, with fields of the nodes that joins reach from it.
type Reveal struct {
	OID  uint32
	Name string
	At   config.Position
	config.Labels
	Root    *Node
	Columns []RevealColumn
	Filters []config.SQL
	// Domain is nil for a node's own relation.
	Domain *Domain
	// Network leads from Root to the other nodes. A node's own relation has one of all the workspace's joins.
	Network          *Network
	SuggestedMetrics []string
	AIContext        string
}

// RevealColumn is a field under the name that a reveal gives it.
type RevealColumn struct {
	Name  string
	At    config.Position
	Field *Field
}
