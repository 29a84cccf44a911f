package catalog

import (
	"portico/config"
	"portico/internal/physical"
)

// Unguarded builds a copy of the workspace that has no policies, and one user, who can read everything.
// It is for Portico's own tests of whole tables, and must never be published.
func (w *Workspace) Unguarded() (*View, error) {
	name, everything := config.Name{Text: "inspector"}, []config.Name{{Text: wildcard}}
	project := *w.project
	project.Keys, project.Gates = nil, nil
	project.Roles = []config.Role{{Name: name, Deployments: everything, Read: everything}}
	project.Users = []config.User{{Name: name, Roles: []config.Name{name}}}
	tables := map[string]*physical.Shape{}
	for _, d := range filter(w.Datasets, func(d *Dataset) bool { return d.Implicit && !d.AwaitsColumns() }) {
		tables[d.Name] = &physical.Shape{}
		for _, c := range d.Columns {
			tables[d.Name].Columns = append(tables[d.Name].Columns, physical.Column{Name: c.Name, Type: c.Type})
		}
	}
	unguarded, err := buildWith(&project, tables)
	if err != nil {
		return nil, err
	}
	return unguarded.View(name.Text), nil
}
