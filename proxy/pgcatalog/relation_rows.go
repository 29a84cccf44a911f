package pgcatalog

import (
	"cmp"
	"maps"
	"slices"

	"portico/catalog"
	"portico/internal/types"
	"portico/internal/value"
)

// relationSources are the parts of pg_catalog that describe relations and their columns.
func relationSources() map[string]source {
	const (
		counts = `seq_scan seq_tup_read n_tup_ins n_tup_upd n_tup_del n_tup_hot_upd n_live_tup n_dead_tup n_mod_since_analyze
			n_ins_since_vacuum vacuum_count autovacuum_count analyze_count autoanalyze_count`
		blocks = "heap_blks_read heap_blks_hit"
	)
	return map[string]source{
		"pg_type":      typeSource(),
		"pg_namespace": {given: "oid nspname", fixed: fixed{"nspowner": ownerOID, "nspacl": schemaACL}, isPublic: true, shared: schemaRows},
		"pg_class": {
			given: `oid relname relnamespace reltype relam relfilenode reltablespace relhasindex relisshared relkind relnatts
				relhasrules relhastriggers relreplident relacl`,
			fixed:  fixed{"relowner": ownerOID, "reltuples": -1.0, "relpersistence": "p", "relispopulated": true, "relacl": tableACL},
			shared: classRows,
		},
		"pg_attribute": {
			given:  "attrelid attname atttypid attstattarget attlen attnum attndims atttypmod attbyval attalign attstorage attnotnull attcollation",
			fixed:  fixed{"attcacheoff": -1, "attislocal": true},
			shared: attributeRows,
		},
		"pg_description": {given: "objoid objsubid description", fixed: fixed{"classoid": relationClassOID}, shared: descriptionRows},
		"pg_depend":      {given: "classid objid refclassid refobjid refobjsubid deptype", shared: dependencyRows},
		"pg_tables": {
			given: "schemaname tablename tablespace hasindexes hastriggers",
			fixed: each("hasrules rowsecurity", false).and("tableowner", ownerName),
			shared: perRelation(Table, func(t *table) []any {
				return []any{t.Schema, t.Name, when(t.isShared(), "pg_global"), t.primary != nil, t.isLinked}
			}),
		},
		"pg_views": {
			given: "schemaname viewname", fixed: fixed{"viewowner": ownerName},
			shared: perRelation(View, func(t *table) []any { return []any{t.Schema, t.Name} }),
		},
		"pg_stat_all_tables":    statistics(counts, true, true),
		"pg_stat_sys_tables":    statistics(counts, true, false),
		"pg_stat_user_tables":   statistics(counts, false, true),
		"pg_statio_all_tables":  statistics(blocks, true, true),
		"pg_statio_sys_tables":  statistics(blocks, true, false),
		"pg_statio_user_tables": statistics(blocks, false, true),
	}
}

// perRelation makes a row for each relation of a kind, unless row gives nil.
func perRelation(kind Kind, row func(*table) []any) func(*index, emit) {
	return func(x *index, emit emit) {
		for t := range x.tables {
			if cells := row(t); t.Kind == kind && cells != nil {
				emit(t.class, cells...)
			}
		}
	}
}

// statistics are those of tables on which nothing has been counted. Tools also use them as lists of tables.
func statistics(counters string, ofSystem, ofUser bool) source {
	return source{given: "relid schemaname relname", fixed: each(counters, 0), shared: perRelation(Table, func(t *table) []any {
		return either(either(t.builtin != nil, ofSystem, ofUser), []any{t.oid, t.Schema, t.Name}, nil)
	})}
}

func (e *entry) isShared() bool { return e.builtin != nil && e.builtin.isShared }

func schemaRows(x *index, emit emit) {
	for _, name := range slices.Sorted(maps.Keys(x.schemas)) {
		emit(everyone, x.schemas[name], name)
	}
}

func classRows(x *index, emit emit) {
	for t := range x.tables {
		isTable := t.Kind == Table
		emit(t.class, t.oid, t.Name, t.schemaOID, t.rowType, either(isTable, heapOID, 0), either(isTable, t.oid, 0),
			either(t.isShared(), globalTablespaceOID, 0), t.primary != nil, t.isShared(), string(t.Kind), len(t.columns),
			!isTable, t.isLinked, either(isTable && t.Schema != pgCatalog, "d", "n"), value.Array{})
		if t.primary != nil {
			emit(t.class, t.keyIndex, t.keyName(), t.schemaOID, 0, btreeOID, t.keyIndex, 0, false, false, "i", len(t.primary), false, false, "n", nil)
		}
	}
}

// systemColumns are listed for each table, as numbers -1 and down.
var systemColumns = func() (columns []*catalog.Column) {
	for _, c := range [][2]string{{"ctid", "tid"}, {"xmin", "xid"}, {"cmin", "cid"}, {"xmax", "xid"}, {"cmax", "cid"}, {"tableoid", "oid"}} {
		columns = append(columns, &catalog.Column{Name: c[0], Type: types.Named(c[1]).Plain(), NotNull: true})
	}
	return columns
}()

// isRequired reports whether the column with a number is never NULL.
func (t *table) isRequired(number int) bool {
	return t.columns[number-1].NotNull || slices.Contains(t.primary, number)
}

// declaredType is the type of the column with a number, which for a system relation may be a domain.
func (t *table) declaredType(number int) (oid uint32, mod int32) {
	if t.builtin != nil {
		return t.builtin.declared[number-1], -1
	}
	return t.columns[number-1].Type.OID, t.columns[number-1].Type.Mod
}

func (t *table) collation(column *catalog.Column) uint32 {
	if t.builtin != nil && column.Type.Collatable {
		return cCollationOID
	}
	return typeFacts()[column.Type.OID].OID("typcollation")
}

// attributeRows are in the order of their relations' OIDs, so that a look-up can skip most of them.
func attributeRows(x *index, emit emit) {
	for _, t := range slices.SortedStableFunc(x.tables, func(a, b *table) int { return cmp.Compare(a.oid, b.oid) }) {
		add := func(relation uint32, number int, c *catalog.Column, typeOID uint32, mod int32, required bool) {
			physical := typeFacts()[c.Type.OID]
			emit(t.class, relation, c.Name, typeOID, either(number > 0, -1, 0), c.Type.Len, number,
				either(c.Type.Elem != nil && t.Kind == Table, 1, 0), mod, physical.Flag("typbyval"), physical.Text("typalign"),
				physical.Text("typstorage"), required, t.collation(c))
		}
		for i, c := range t.columns {
			typeOID, mod := t.declaredType(i + 1)
			add(t.oid, i+1, c, typeOID, mod, t.isRequired(i+1))
		}
		for i, c := range either(t.Kind == Table, systemColumns, nil) {
			add(t.oid, -1-i, c, c.Type.OID, -1, true)
		}
		for i, c := range t.pick(t.primary) {
			add(t.keyIndex, i+1, c, c.Type.OID, c.Type.Mod, false)
		}
	}
}

// pick gives the columns with some numbers.
func (t *table) pick(numbers []int) []*catalog.Column {
	columns := make([]*catalog.Column, len(numbers))
	for i, number := range numbers {
		columns[i] = t.columns[number-1]
	}
	return columns
}

// description is that of the column with a number, or for zero that of the relation.
func (t *table) description(number int) string {
	switch {
	case number == 0:
		return t.Description
	case number < 0 || number > len(t.columns):
		return ""
	}
	return t.columns[number-1].Description
}

func descriptionRows(x *index, emit emit) {
	for t := range x.tables {
		for number := range len(t.columns) + 1 {
			if text := t.description(number); text != "" {
				emit(t.class, t.oid, number, text)
			}
		}
	}
}

func dependencyRows(x *index, emit emit) {
	const normal, automatic, internal = "n", "a", "i"
	onColumns := func(class int, constraint uint32, t *table, numbers []int, kind string) {
		for _, number := range numbers {
			emit(class, constraintClassOID, constraint, relationClassOID, t.oid, number, kind)
		}
	}
	for t := range x.tables {
		if t.builtin != nil {
			continue
		}
		emit(t.class, relationClassOID, t.oid, schemaClassOID, t.schemaOID, 0, normal)
		emit(t.class, typeClassOID, t.rowType, relationClassOID, t.oid, 0, internal)
		emit(t.class, typeClassOID, t.arrayType, typeClassOID, t.rowType, 0, internal)
		if onColumns(t.class, t.key, t, t.primary, automatic); t.primary != nil {
			emit(t.class, relationClassOID, t.keyIndex, constraintClassOID, t.key, 0, internal)
		}
	}
	for l := range x.links {
		onColumns(l.class, l.oid, l.from, l.columns, automatic)
		if onColumns(l.class, l.oid, l.to, l.references, normal); l.reachesKey() {
			emit(l.class, constraintClassOID, l.oid, relationClassOID, l.to.keyIndex, 0, normal)
		}
	}
}
