package pgcatalog

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"portico/catalog"
	"portico/internal/value"
)

// index is the objects of one workspace version, and who sees which. It never changes once it is built.
//
// Users with the same roles are one audience. A relation has a table for each way in which it appears to
// some audience, so the catalog grows with the number of different appearances and not with that of users.
type index struct {
	entries []*entry
	byName  map[qualified]*entry // a relation, or the index of its key
	byType  map[qualified]*entry // a row type, or its array
	byOID   map[uint32]*entry    // a relation, or anything that belongs to it
	schemas map[string]uint32
	roles   map[string]uint32
	// audiences numbers the users' sets of roles, by user.
	audiences map[string]int
	// classes are the different sets of audiences to which something is shown. The first is everyone.
	classes []*big.Int
	taken   catalog.OIDs
}

// entry is a relation, with the OIDs of what belongs to it.
type entry struct {
	*Relation
	oid, schemaOID, rowType, arrayType, key, keyIndex uint32
	// builtin is nil for a relation of the workspace.
	builtin *systemRelation
	tables  []*table
	links   []*link
}

// sight says who sees an object. Its rows carry the class.
type sight struct {
	audiences big.Int
	class     int
}

const everyone = 0

func (s *sight) isShownTo(audience int) bool {
	return s.class == everyone || s.audiences.Bit(audience) == 1
}

func (s *sight) show(audience int) { s.audiences.SetBit(&s.audiences, audience, 1) }

// table is a relation as some audiences see it.
type table struct {
	*entry
	sight
	columns []*catalog.Column
	// primary has the numbers of the key's columns. It is nil if there is no key to be seen.
	primary []int
	// isLinked says that a foreign key starts or ends here.
	isLinked bool
}

// link is a foreign key as some audiences see it.
type link struct {
	sight
	oid                 uint32
	name                string
	from, to            *table
	columns, references []int
}

func newIndex(workspace *catalog.Workspace, relations []*Relation) *index {
	x := &index{
		byName: map[qualified]*entry{}, byType: map[qualified]*entry{}, byOID: map[uint32]*entry{},
		schemas: map[string]uint32{}, roles: map[string]uint32{}, audiences: map[string]int{}, taken: catalog.OIDs{},
	}
	for _, relation := range relations {
		x.taken[relation.OID] = true
	}
	for _, user := range workspace.Users {
		x.taken[user.OID] = true
	}
	for _, schema := range catalog.Schemas {
		if x.schemas[schema] = schemaFacts().find("nspname", schema); x.schemas[schema] == 0 {
			x.schemas[schema] = x.taken.Assign("schema " + schema)
		}
	}
	described := make([]*entry, len(relations))
	for i, relation := range relations {
		described[i] = x.number(relation)
	}
	views := x.findAudiences(workspace)
	for audience, view := range views {
		x.show(described, view, audience)
	}
	x.classify(described, len(views))
	for _, r := range system().all {
		e := &entry{Relation: &r.Relation, oid: r.OID, schemaOID: x.schemas[r.Schema], rowType: r.rowType, arrayType: r.arrayType, builtin: r}
		e.tables = []*table{{entry: e, columns: r.Columns}}
		x.add(e)
	}
	for _, e := range described {
		x.add(e)
	}
	return x
}

// findAudiences gives one user's view for each audience.
func (x *index) findAudiences(workspace *catalog.Workspace) (views []*catalog.View) {
	byRoles := map[string]int{}
	for _, user := range workspace.Users {
		roles := fmt.Sprintf("%q", slices.Sorted(slices.Values(user.Roles)))
		if _, ok := byRoles[roles]; !ok {
			byRoles[roles], views = len(views), append(views, workspace.View(user.Name))
		}
		x.audiences[user.Name] = byRoles[roles]
		for _, role := range user.Roles {
			if x.roles[role] == 0 {
				x.roles[role] = x.taken.Assign("role " + role)
			}
		}
	}
	return views
}

func (x *index) number(r *Relation) *entry {
	assign := func(kind string) uint32 { return x.taken.Assign(kind + " " + r.Schema + "." + r.Name) }
	e := &entry{Relation: r, oid: r.OID, schemaOID: x.schemas[r.Schema], rowType: assign("type"), arrayType: assign("array")}
	if e.oid == 0 {
		e.oid = assign("relation")
	}
	if r.PrimaryKey != nil {
		e.key, e.keyIndex = assign("key"), assign("index")
	}
	x.byName[qualified{r.Schema, r.Name}] = e
	return e
}

// add makes an entry known. A relation's own name comes before one that is derived from another's.
func (x *index) add(e *entry) {
	x.entries = append(x.entries, e)
	x.byName[qualified{e.Schema, e.Name}], x.byType[qualified{e.Schema, e.Name}] = e, e
	if name := (qualified{e.Schema, e.arrayName()}); x.byType[name] == nil {
		x.byType[name] = e
	}
	if name := (qualified{e.Schema, e.keyName()}); e.key != 0 && x.byName[name] == nil {
		x.byName[name] = e
	}
	for _, oid := range []uint32{e.oid, e.rowType, e.arrayType, e.key, e.keyIndex} {
		x.byOID[oid] = e
	}
	for _, l := range e.links {
		x.byOID[l.oid] = e
	}
	delete(x.byOID, 0)
}

const maxNameBytes = 63

func (e *entry) arrayName() string { return value.TruncateName("_" + e.Name) }

// keyName names both the primary key and its index.
func (e *entry) keyName() string {
	const suffix = "_pkey"
	return strings.ToValidUTF8(e.Name[:min(len(e.Name), maxNameBytes-len(suffix))], "") + suffix
}

// seenBy is the relation as an audience sees it, or nil. The entry may be nil too.
func (e *entry) seenBy(audience int) *table {
	if e != nil {
		for _, t := range e.tables {
			if t.isShownTo(audience) {
				return t
			}
		}
	}
	return nil
}

// tables lists every appearance of every relation.
func (x *index) tables(yield func(*table) bool) {
	for _, e := range x.entries {
		for _, t := range e.tables {
			if !yield(t) {
				return
			}
		}
	}
}

// links lists every appearance of every foreign key.
func (x *index) links(yield func(*link) bool) {
	for _, e := range x.entries {
		for _, l := range e.links {
			if !yield(l) {
				return
			}
		}
	}
}
