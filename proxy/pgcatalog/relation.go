package pgcatalog

import (
	"slices"

	"portico/catalog"
)

// Kind is pg_class.relkind.
type Kind string

// The kinds of relation.
const (
	Table Kind = "r"
	View  Kind = "v"
)

// Relation describes something that can be selected from. All that the catalog says of it follows from this.
type Relation struct {
	// OID may be zero, and is then derived from the name.
	OID          uint32
	Schema, Name string
	Kind         Kind
	Description  string
	Columns      []*catalog.Column

	// Visible is nil for a relation that everyone sees, and VisibleColumns for one with no hidden column.
	// Their answers may depend on the user's roles, and on nothing else of the user.
	Visible        func(*catalog.View) bool
	VisibleColumns func(*catalog.View) []*catalog.Column

	// A key is shown to the users who see all of its columns, at both ends.
	PrimaryKey  []string
	ForeignKeys []ForeignKey
	// ShowsKey may keep the primary key from further users, such as those for whom it is masked.
	ShowsKey func(*catalog.View) bool

	// Rows is set for a relation that the catalog itself serves. It is called once for each statement
	// that reads the relation, and gives a value for each of Columns, as Cell takes them.
	Rows func(*Session) [][]any
}

// ForeignKey says that Columns refer to the References of another relation in the same schema.
type ForeignKey struct {
	Name       string
	Columns    []string
	Relation   string
	References []string
	// Visible may keep the key from further users.
	Visible func(*catalog.View) bool
}

// describers list a workspace's relations.
var describers = []func(*catalog.Workspace) []*Relation{datasets, physicalLayer}

func datasets(workspace *catalog.Workspace) []*Relation {
	relations := make([]*Relation, len(workspace.Datasets))
	for i, d := range workspace.Datasets {
		relations[i] = &Relation{
			OID: d.OID, Schema: d.Schema, Name: d.Name, Kind: Table, Description: d.Description, Columns: d.Columns,
			Visible: func(v *catalog.View) bool { return v.CanRead(d.Schema, d.Name) },
		}
		if slices.ContainsFunc(d.Gates, (*catalog.Gate).Hides) {
			relations[i].VisibleColumns = func(v *catalog.View) []*catalog.Column { return v.Columns(d) }
		}
	}
	return relations
}
