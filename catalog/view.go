package catalog

import (
	"slices"
	"sync"
)

// View is what one user sees of a workspace. Like the workspace, it never changes.
type View struct {
	Workspace *Workspace
	User      *User
	roles     []*role
	// Memo keeps what the compiler derives from the view alone, for as long as the view lives.
	Memo sync.Map
}

// role is the grants of one role. Users share it.
type role struct {
	deployments map[string]bool // may hold the wildcard
	read        map[relation]bool
}

// relation is what a grant names. Its name may be the wildcard.
type relation struct{ schema, name string }

const wildcard = "*"

// HasRole reports whether the user holds a role.
func (v *View) HasRole(name string) bool { return slices.Contains(v.User.Roles, name) }

// Deployment finds a deployment that the user is granted, or returns nil. The empty name is the default.
func (v *View) Deployment(name string) *Deployment {
	for _, d := range v.Workspace.Deployments {
		if (d.Name == name || name == "" && d == v.Workspace.Default) && v.granted(d) {
			return d
		}
	}
	return nil
}

// Deployments are those that the user is granted.
func (v *View) Deployments() []*Deployment { return filter(v.Workspace.Deployments, v.granted) }

func (v *View) granted(d *Deployment) bool {
	return slices.ContainsFunc(v.roles, func(r *role) bool { return r.deployments[wildcard] || r.deployments[d.Name] })
}

// CanRead reports whether a dataset, node or reveal exists and the user is granted it.
func (v *View) CanRead(schema, name string) bool {
	return v.Workspace.has(relation{schema, name}) && slices.ContainsFunc(v.roles, func(r *role) bool {
		return r.read[relation{schema, wildcard}] || r.read[relation{schema, name}]
	})
}

func (w *Workspace) has(r relation) bool {
	dataset := w.datasets[r.name]
	return r.schema == DatasetSchema && dataset != nil && !dataset.Implicit || r.schema == ModelSchema && w.reveals[r.name] != nil
}

// Dataset finds a dataset that the user can read, or returns nil.
func (v *View) Dataset(name string) *Dataset {
	if !v.CanRead(DatasetSchema, name) {
		return nil
	}
	return v.Workspace.datasets[name]
}

// Datasets are those that the user can read, in the project's order.
func (v *View) Datasets() []*Dataset {
	return filter(v.Workspace.Datasets, func(d *Dataset) bool { return v.CanRead(d.Schema, d.Name) })
}

// Columns are a dataset's columns without those hidden from the user.
func (v *View) Columns(d *Dataset) []*Column {
	hidden := map[*Column]bool{}
	for _, gate := range d.Gates {
		if gate.Hides() && v.bound(gate.Except) {
			for _, column := range gate.Columns {
				hidden[column] = true
			}
		}
	}
	return filter(d.Columns, func(c *Column) bool { return !hidden[c] })
}

// Keys are the dataset's keys that bind the user.
func (v *View) Keys(d *Dataset) []*Key {
	return filter(d.Keys, func(k *Key) bool { return v.bound(k.Except) })
}

// Masks are the gates that mask a column for the user, in the project's order.
func (v *View) Masks(d *Dataset, c *Column) []*Gate {
	return filter(d.Gates, func(g *Gate) bool { return !g.Hides() && slices.Contains(g.Columns, c) && v.bound(g.Except) })
}

func (v *View) bound(except []string) bool { return !slices.ContainsFunc(except, v.HasRole) }

// Resolve finds a dataset's table in a deployment, or returns nil. The fallback usually holds production
// data, so it serves only a user who is also granted the default deployment.
func (v *View) Resolve(deployment *Deployment, d *Dataset) *Mapping {
	if mapping := deployment.Mappings[d]; mapping != nil {
		return mapping
	}
	if v.granted(v.Workspace.Default) {
		return d.Fallback
	}
	return nil
}

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
