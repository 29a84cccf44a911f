package catalog

import "hash/fnv"

// OIDs is a set of those that are taken.
type OIDs map[uint32]bool

// Assign hashes an object's kind and name, so that its OID outlasts reloads and restarts.
// If that one is taken, the object gets the next free number.
func (taken OIDs) Assign(name string) uint32 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	for slot := hash.Sum64() % oidCount; ; slot = (slot + 1) % oidCount {
		if oid := uint32(firstOID + slot); !taken[oid] {
			taken[oid] = true
			return oid
		}
	}
}
