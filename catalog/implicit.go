package catalog

import (
	"cmp"
	"net/url"
	"path/filepath"

	"portico/config"
	"portico/internal/physical"
	"portico/internal/types"
)

// addImplicitDatasets makes a dataset, named after its node, of each table that a node gives in place of one.
func (b *builder) addImplicitDatasets() {
	for _, node := range b.project.Nodes {
		if node.Table.Text == "" {
			continue
		}
		if b.datasets.values[node.Name.Text] != nil {
			b.mistake(node.Table, "a node on a table makes a dataset of its own name, and dataset %q exists already; use it, or rename the node", node.Name.Text)
			continue
		}
		d := &Dataset{Schema: DatasetSchema, Name: node.Name.Text, Implicit: true}
		if connection := b.connectionOf(node); connection.Text != "" {
			d.Fallback = b.mapping(config.Mapping{Connection: connection, PhysicalTable: node.Table})
		}
		b.datasets.values[d.Name], b.datasets.names = d, append(b.datasets.names, d.Name)
		b.workspace.Datasets = append(b.workspace.Datasets, d)
		if shape := b.tables[d.Name]; shape != nil {
			b.columns[d] = newScope[*Column](b, "column")
			for _, c := range shape.Columns {
				d.Columns = append(d.Columns, &Column{Name: c.Name, Type: CarriedType(c)})
				b.columns[d].values[c.Name], b.columns[d].names = d.Columns[len(d.Columns)-1], append(b.columns[d].names, c.Name)
			}
		}
	}
}

func (b *builder) connectionOf(node config.Node) config.Name {
	if node.Connection.Text != "" {
		return node.Connection
	}
	if len(b.project.Connections) == 1 {
		return b.project.Connections[0].Name
	}
	b.mistake(node.Table, "the workspace has %d connections, so a node on a table must name its connection", len(b.project.Connections))
	return config.Name{}
}

// CarriedType is the type as which a physical column is read: its own, else the nearest, else text or an array of it.
func CarriedType(c physical.Column) types.Spec {
	spec := c.Type
	if spec.Type == nil {
		spec = c.Nearest
	}
	t, instead := spec.Type, types.Text
	if t != nil && t.Elem != nil && t.Elem.Array == t {
		t, instead = t.Elem, instead.Array
	}
	if t == nil || columnTypes[t.Name] == nil {
		return instead.Plain()
	}
	return spec
}

// checkImplicitTables keeps a node from reading a dataset's table around the dataset's policies.
func (b *builder) checkImplicitTables() {
	type place struct {
		warehouse, name string
	}
	type cover struct {
		dataset *Dataset
		table   physical.Table
	}
	covers := map[place][]cover{}
	add := func(d *Dataset, m *Mapping) {
		if m != nil {
			at := place{m.Connection.warehouse(), foldCase(m.Table.Name)}
			covers[at] = append(covers[at], cover{d, m.Table})
		}
	}
	for _, d := range b.workspace.Datasets {
		add(d, d.Fallback)
		for _, deployment := range b.workspace.Deployments {
			add(d, deployment.Mappings[d])
		}
	}
	mayMatch := func(a, b string) bool { return a == "" || b == "" || foldCase(a) == foldCase(b) } // an absent part is some default
	checked := map[*Dataset]bool{}                                                                 // of two nodes on one table, the later is the mistake
	for _, node := range b.project.Nodes {
		d := b.datasets.values[node.Name.Text]
		if node.Table.Text == "" || d == nil || !d.Implicit || d.Fallback == nil {
			continue
		}
		table := d.Fallback.Table
		for _, other := range covers[place{d.Fallback.Connection.warehouse(), foldCase(table.Name)}] {
			if (!other.dataset.Implicit || checked[other.dataset]) && mayMatch(other.table.Schema, table.Schema) && mayMatch(other.table.Database, table.Database) {
				b.mistake(node.Table, "dataset %q already covers this table; write `dataset: %[1]s`, so that its policies apply", other.dataset.Name)
				break
			}
		}
		checked[d] = true
	}
}

// warehouse is equal for connections that reach the same tables, as far as their settings show. c may be nil.
func (c *Connection) warehouse() string {
	switch {
	case c == nil:
		return ""
	case c.Settings.Path != "":
		return "file " + filepath.Clean(c.Settings.Path)
	case c.Settings.URL == "":
		return "connection " + c.Name
	}
	u, err := url.Parse(c.Settings.URL)
	if err != nil || u.Host == "" {
		return c.Settings.URL
	}
	return foldCase(u.Hostname()) + ":" + cmp.Or(u.Port(), "5432") + u.Path // whoever logs in, with whatever options
}

// AwaitsColumns reports whether d is implicit and its table has not been read yet.
func (d *Dataset) AwaitsColumns() bool { return d.Implicit && d.Columns == nil }

// WithTables builds the workspace again, giving implicit datasets the columns of their tables, by the datasets' names.
func (w *Workspace) WithTables(tables map[string]*physical.Shape) (*Workspace, error) {
	return buildWith(w.project, tables)
}
