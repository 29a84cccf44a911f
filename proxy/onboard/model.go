package onboard

import (
	"cmp"
	"fmt"
	"slices"

	"portico/catalog"
	"portico/internal/builtin"
	"portico/internal/physical"
	"portico/internal/types"
)

// model is the project that is to be written.
type model struct {
	nodes     []*node
	omissions []string
}

// node is a table, and the dataset and the node that share its name.
type node struct {
	name    string
	table   *physical.Definition
	columns []*column
	key     []string
	// measures start with the count of rows.
	measures []measure
	joins    []*join
	// cycles are the joins that are written as comments.
	cycles []*join

	byName map[string]*column
}

type column struct {
	physical.DefinedColumn
	declared types.Spec
	// refers marks a column of a foreign key, and referred one that a foreign key leads to.
	refers, referred bool
}

func newModel(inventory *physical.Inventory) *model {
	m := &model{}
	for _, table := range inventory.Tables {
		m.addNode(table)
	}
	m.nameNodes(inventory.DefaultSchema)
	m.addJoins()
	for _, n := range m.nodes {
		n.addMeasures()
	}
	return m
}

func (m *model) omit(format string, args ...any) {
	m.omissions = append(m.omissions, fmt.Sprintf(format, args...))
}

func qualified(table physical.Table) string {
	return builtin.QuoteIdent(table.Schema) + "." + builtin.QuoteIdent(table.Name)
}

func (m *model) addNode(table *physical.Definition) {
	name := qualified(table.Table)
	if table.Unreadable != "" {
		m.omit("%s: %s", name, table.Unreadable)
		return
	}
	n := &node{table: table, byName: map[string]*column{}}
	for _, c := range table.Columns {
		switch {
		case c.Denied:
			m.omit("column %q of %s: the login may not read it", c.Name, name)
		case !catalog.IsValidName(c.Name):
			m.omit("column %q of %s: a project cannot hold that name; rename it in a view", c.Name, name)
		case len(n.columns) == catalog.MaxColumns:
			m.omit("column %q of %s: a dataset has at most %d columns", c.Name, name, catalog.MaxColumns)
		default:
			n.byName[c.Name] = &column{DefinedColumn: c, declared: catalog.CarriedType(c.Column)}
			n.columns = append(n.columns, n.byName[c.Name])
		}
	}
	if len(n.columns) == 0 {
		m.omit("%s: it has no column to read", name)
		return
	}
	if n.hasAll(table.Key) {
		n.key = table.Key
	}
	m.nodes = append(m.nodes, n)
}

func (n *node) hasAll(columns []string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool { return n.byName[name] == nil })
}

// nameNodes keeps each table's name where it can, so that SQL written for the warehouse still runs.
// Of several tables with one name, the default schema's keeps it, and the others put their schema first.
func (m *model) nameNodes(defaultSchema string) {
	uses, taken := map[string]int{}, namespace{}
	for _, n := range m.nodes {
		uses[n.table.Table.Name]++
	}
	for _, n := range m.nodes {
		if t := n.table.Table; catalog.IsValidName(t.Name) && (uses[t.Name] == 1 || t.Schema == defaultSchema) {
			n.name = t.Name
			taken.reserve(n.name)
		}
	}
	for _, n := range m.nodes {
		switch t := n.table.Table; {
		case n.name != "":
		case uses[t.Name] > 1:
			n.name = taken.claim(holdable(t.Schema + "_" + t.Name))
		default:
			n.name = taken.claim(holdable(t.Name))
		}
	}
}

// sampleQuery reads the node that looks most like a table of facts.
func (m *model) sampleQuery() string {
	n := slices.MaxFunc(m.nodes, func(a, b *node) int {
		return cmp.Or(cmp.Compare(min(len(a.measures), 2), min(len(b.measures), 2)), cmp.Compare(len(a.joins), len(b.joins)))
	})
	return "SELECT * FROM " + catalog.DatasetSchema + "." + builtin.QuoteIdent(n.name) + " LIMIT 5"
}
