package catalog

import (
	"maps"
	"slices"
)

// Clients read OIDs as signed integers, and take those below firstOID for built-in objects.
const (
	firstOID = 16384
	oidCount = 1<<31 - firstOID
)

// assignOIDs goes in the order of names, so that the order of the files cannot decide a collision.
func (w *Workspace) assignOIDs() {
	objects := map[string]*uint32{}
	for _, d := range w.Datasets {
		objects["dataset "+d.Name] = &d.OID
	}
	for _, r := range w.Reveals {
		objects["reveal "+r.Name] = &r.OID
	}
	for _, d := range w.Deployments {
		objects["deployment "+d.Name] = &d.OID
	}
	for _, u := range w.Users {
		objects["user "+u.Name] = &u.OID
	}
	taken := OIDs{}
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		*objects[name] = taken.Assign(name)
	}
}
