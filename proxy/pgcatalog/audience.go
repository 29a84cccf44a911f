package pgcatalog

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"portico/catalog"
	"portico/config"
)

// show records what one audience sees.
func (x *index) show(entries []*entry, view *catalog.View, audience int) {
	type joint struct {
		from, to *entry
		key      ForeignKey
	}
	var joints []joint
	linked := map[*entry]bool{}
	for _, from := range entries {
		for _, key := range from.ForeignKeys {
			if to := x.byName[qualified{from.Schema, key.Relation}]; to != nil && (key.Visible == nil || key.Visible(view)) &&
				from.shows(view, key.Columns) && to.shows(view, key.References) {
				joints, linked[from], linked[to] = append(joints, joint{from, to, key}), true, true
			}
		}
	}
	linkedTables := map[*entry]*table{}
	for _, e := range entries {
		if columns, ok := e.columnsFor(view); ok {
			t := e.table(columns, e.primaryFor(view, columns), linked[e])
			if t.show(audience); t.isLinked {
				linkedTables[e] = t
			}
		}
	}
	for _, j := range joints {
		x.link(j.key, linkedTables[j.from], linkedTables[j.to]).show(audience)
	}
}

func (r *Relation) columnsFor(view *catalog.View) (_ []*catalog.Column, visible bool) {
	switch {
	case r.Visible != nil && !r.Visible(view):
		return nil, false
	case r.VisibleColumns != nil:
		return r.VisibleColumns(view), true
	}
	return r.Columns, true
}

func (r *Relation) primaryFor(view *catalog.View, columns []*catalog.Column) []int {
	if r.ShowsKey != nil && !r.ShowsKey(view) {
		return nil
	}
	return numbersOf(r.PrimaryKey, columns)
}

func (r *Relation) shows(view *catalog.View, names []string) bool {
	columns, _ := r.columnsFor(view)
	return numbersOf(names, columns) != nil
}

// numbersOf gives each name's attnum, or nil if one has none.
func numbersOf(names []string, columns []*catalog.Column) (numbers []int) {
	for _, name := range names {
		i := slices.IndexFunc(columns, func(c *catalog.Column) bool { return c.Name == name })
		if i < 0 {
			return nil
		}
		numbers = append(numbers, i+1)
	}
	return numbers
}

// table finds an appearance of the relation, or adds it.
func (e *entry) table(columns []*catalog.Column, primary []int, isLinked bool) *table {
	for _, t := range e.tables {
		if t.isLinked == isLinked && slices.Equal(t.primary, primary) && (e.VisibleColumns == nil || slices.Equal(t.columns, columns)) {
			return t
		}
	}
	t := &table{entry: e, columns: columns, primary: primary, isLinked: isLinked}
	e.tables = append(e.tables, t)
	return t
}

// link finds an appearance of a foreign key, or adds it.
func (x *index) link(key ForeignKey, from, to *table) *link {
	var oid uint32
	for _, l := range from.links {
		if l.name == key.Name && l.from == from && l.to == to {
			return l
		} else if l.name == key.Name {
			oid = l.oid
		}
	}
	if oid == 0 {
		oid = x.taken.Assign("foreign key " + from.Schema + "." + from.Name + "." + key.Name)
	}
	l := &link{
		oid: oid, name: key.Name, from: from, to: to,
		columns: numbersOf(key.Columns, from.columns), references: numbersOf(key.References, to.columns),
	}
	from.links = append(from.links, l)
	return l
}

// classify gives one class to the objects that the same audiences see.
func (x *index) classify(entries []*entry, audiences int) {
	all := new(big.Int).Lsh(big.NewInt(1), uint(audiences))
	x.classes = []*big.Int{all.Sub(all, big.NewInt(1))}
	known := map[string]int{string(all.Bytes()): everyone}
	classify := func(s *sight) {
		members := string(s.audiences.Bytes())
		if _, ok := known[members]; !ok {
			known[members], x.classes = len(x.classes), append(x.classes, &s.audiences)
		}
		s.class = known[members]
	}
	for _, e := range entries {
		for _, t := range e.tables {
			classify(&t.sight)
		}
		for _, l := range e.links {
			classify(&l.sight)
		}
	}
}

// keys are the Data Keys that leave an audience its own share of the stored rows.
func (x *index) keys(audience int) []*catalog.Key {
	var shown, hidden []string
	for class, members := range x.classes {
		if members.Bit(audience) == 1 {
			shown = append(shown, strconv.Itoa(class))
		} else {
			hidden = append(hidden, strconv.Itoa(class))
		}
	}
	if hidden == nil {
		return nil
	}
	test := " = ANY ('{" + strings.Join(shown, ",") + "}')"
	if len(hidden) == 1 {
		test = " <> " + hidden[0]
	} else if len(hidden) < len(shown) {
		test = " <> ALL ('{" + strings.Join(hidden, ",") + "}')"
	}
	return []*catalog.Key{{Filter: config.SQL{Text: classColumn.Name + test}}}
}
