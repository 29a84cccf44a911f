package pgcatalog

import "portico/catalog"

// Describe adds relations to every workspace.
func Describe(describer func(*catalog.Workspace) []*Relation) {
	describers = append(describers, describer)
}

// Appearances counts the relations and foreign keys whose rows are stored.
func (c *Catalog) Appearances() (n int) {
	for _, e := range c.index().entries {
		n += len(e.tables) + len(e.links)
	}
	return n
}
