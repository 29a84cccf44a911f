package catalog

import (
	"hash/fnv"
	"maps"
	"slices"
)

// Clients read OIDs as signed integers, and take those below firstOID for built-in objects.
const (
	firstOID = 16384
	oidCount = 1<<31 - firstOID
)

// assignOIDs hashes each object's kind and name, so that its OID outlasts reloads and restarts.
// Where two collide, the later in the order of names takes the next free number.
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
	taken := map[uint64]bool{}
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		hash := fnv.New64a()
		hash.Write([]byte(name))
		slot := hash.Sum64() % oidCount
		for taken[slot] {
			slot = (slot + 1) % oidCount
		}
		taken[slot], *objects[name] = true, uint32(firstOID+slot)
	}
}
