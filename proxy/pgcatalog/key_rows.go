package pgcatalog

import (
	"cmp"
	"slices"
	"strings"

	"portico/catalog"
	"portico/internal/builtin"
)

// keySources are the parts of pg_catalog that describe primary and foreign keys.
func keySources() map[string]source {
	return map[string]source{
		"pg_constraint": {
			given: `oid conname connamespace contype conrelid conindid confrelid confupdtype confdeltype confmatchtype
				conkey confkey conpfeqop conppeqop conffeqop`,
			fixed: each("convalidated conislocal connoinherit", true), shared: constraintRows,
		},
		"pg_index": {
			given: "indexrelid indrelid indnatts indnkeyatts indkey indcollation indclass indoption",
			fixed: each("indisunique indisprimary indimmediate indisvalid indisready indislive", true), shared: perKey(indexRow),
		},
		"pg_indexes": {given: "schemaname tablename indexname indexdef", shared: perKey(func(t *table) []any {
			return []any{t.Schema, t.Name, t.keyName(), t.indexDefinition(quotedPath(t.Schema, t.Name))}
		})},
		"pg_stat_all_indexes pg_stat_user_indexes":     indexStatistics("idx_scan idx_tup_read idx_tup_fetch"),
		"pg_statio_all_indexes pg_statio_user_indexes": indexStatistics("idx_blks_read idx_blks_hit"),
	}
}

// perKey makes a row for each primary key.
func perKey(row func(*table) []any) func(*index, emit) {
	return func(x *index, emit emit) {
		for t := range x.tables {
			if t.primary != nil {
				emit(t.class, row(t)...)
			}
		}
	}
}

func indexStatistics(counters string) source {
	return source{given: "relid indexrelid schemaname relname indexrelname", fixed: each(counters, 0), shared: perKey(func(t *table) []any {
		return []any{t.oid, t.keyIndex, t.Schema, t.Name, t.keyName()}
	})}
}

func indexRow(t *table) []any {
	var collations, classes []uint32
	for _, column := range t.pick(t.primary) {
		collations, classes = append(collations, t.collation(column)), append(classes, btreeClasses()[keyType(column).OID])
	}
	return []any{t.keyIndex, t.oid, len(t.primary), len(t.primary), t.primary, collations, classes, make([]int, len(t.primary))}
}

func constraintRows(x *index, emit emit) {
	perKey(func(t *table) []any {
		return []any{t.key, t.keyName(), t.schemaOID, "p", t.oid, t.keyIndex, 0, " ", " ", " ", t.primary, nil, nil, nil, nil}
	})(x, emit)
	for l := range x.links {
		own, other := l.from.pick(l.columns), l.to.pick(l.references)
		emit(l.class, l.oid, l.name, l.from.schemaOID, "f", l.from.oid, either(l.reachesKey(), l.to.keyIndex, 0), l.to.oid, "a", "a", "s",
			l.columns, l.references, equalities(other, own), equalities(other, other), equalities(own, own))
	}
}

// equalities are the operators that compare two lists of columns.
func equalities(left, right []*catalog.Column) []uint32 {
	operators := make([]uint32, len(left))
	for i := range left {
		l, r := keyType(left[i]).OID, keyType(right[i]).OID
		operators[i] = cmp.Or(equalityOperators()[[2]uint32{l, r}], equalityOperators()[[2]uint32{l, l}])
	}
	return operators
}

// reachesKey reports whether the columns referred to are the primary key.
func (l *link) reachesKey() bool {
	return slices.Equal(slices.Sorted(slices.Values(l.references)), slices.Sorted(slices.Values(l.to.primary)))
}

func (t *table) columnList(numbers []int) string {
	names := make([]string, len(numbers))
	for i, column := range t.pick(numbers) {
		names[i] = builtin.QuoteIdent(column.Name)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (t *table) indexDefinition(tableName string) string {
	return "CREATE UNIQUE INDEX " + builtin.QuoteIdent(t.keyName()) + " ON " + tableName + " USING btree " + t.columnList(t.primary)
}

// constraint is a primary key, or a foreign key if it has a link.
type constraint struct {
	class   int
	name    string
	table   *table
	columns []int
	link    *link
}

func (x *index) constraints(yield func(constraint) bool) {
	for t := range x.tables {
		if t.primary != nil && !yield(constraint{t.class, t.keyName(), t, t.primary, nil}) {
			return
		}
	}
	for l := range x.links {
		if !yield(constraint{l.class, l.name, l.from, l.columns, l}) {
			return
		}
	}
}

// target is what a constraint rests on: a primary key's own columns, or those that a foreign key refers to.
func (c constraint) target() (*table, []int) {
	if c.link != nil {
		return c.link.to, c.link.references
	}
	return c.table, c.columns
}

// standardKeySources are the parts of information_schema that describe keys. PostgreSQL would show most of them
// only to those who can write to the table, but BI tools find their joins here.
func standardKeySources() map[string]source {
	const names = "constraint_schema constraint_name table_schema table_name"
	here := func() fixed { return each("constraint_catalog table_catalog unique_constraint_catalog", databaseName) }
	per := func(rows func(c constraint, add func(t *table, more ...any))) func(*index, emit) {
		return func(x *index, emit emit) {
			for c := range x.constraints {
				rows(c, func(t *table, more ...any) {
					emit(c.class, append([]any{c.table.Schema, c.name, t.Schema, t.Name}, more...)...)
				})
			}
		}
	}
	return map[string]source{
		"table_constraints": {
			given: names + " constraint_type", fixed: here().and("is_deferrable initially_deferred", "NO").and("enforced", "YES"),
			shared: per(func(c constraint, add func(*table, ...any)) {
				add(c.table, either(c.link == nil, "PRIMARY KEY", "FOREIGN KEY"))
			}),
		},
		"key_column_usage": {
			given: names + " column_name ordinal_position position_in_unique_constraint", fixed: here(),
			shared: per(func(c constraint, add func(*table, ...any)) {
				target, references := c.target()
				for i, column := range c.table.pick(c.columns) {
					add(c.table, column.Name, i+1, when(c.link != nil && c.link.reachesKey(), slices.Index(target.primary, references[i])+1))
				}
			}),
		},
		"constraint_table_usage": {given: names, fixed: here(), shared: per(func(c constraint, add func(*table, ...any)) {
			target, _ := c.target()
			add(target)
		})},
		"constraint_column_usage": {given: names + " column_name", fixed: here(), shared: per(func(c constraint, add func(*table, ...any)) {
			target, numbers := c.target()
			for _, column := range target.pick(numbers) {
				add(target, column.Name)
			}
		})},
		"referential_constraints": {
			given: "constraint_schema constraint_name unique_constraint_catalog unique_constraint_schema unique_constraint_name",
			fixed: here().and("update_rule delete_rule", "NO ACTION").and("match_option", "NONE"),
			shared: func(x *index, emit emit) {
				for l := range x.links {
					keyed := l.reachesKey()
					emit(l.class, l.from.Schema, l.name, when(keyed, ""), when(keyed, l.to.Schema), when(keyed, l.to.keyName()))
				}
			},
		},
	}
}
