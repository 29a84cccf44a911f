package pgcatalog

import (
	"slices"
	"strings"

	"portico/catalog"
	"portico/internal/types"
)

// builtinSources are the relations whose rows are the same in every PostgreSQL.
func builtinSources() map[string]source {
	return map[string]source{
		"pg_aggregate":  generated("pg_aggregate", nil),
		"pg_am":         generated("pg_am", nil),
		"pg_cast":       generated("pg_cast", nil),
		"pg_collation":  generated("pg_collation", fixed{"collnamespace": pgCatalogOID, "collowner": ownerOID, "collisdeterministic": true}),
		"pg_language":   generated("pg_language", fixed{"lanowner": ownerOID}),
		"pg_opclass":    generated("pg_opclass", fixed{"opcnamespace": pgCatalogOID, "opcowner": ownerOID}),
		"pg_operator":   generated("pg_operator", fixed{"oprnamespace": pgCatalogOID, "oprowner": ownerOID}),
		"pg_opfamily":   generated("pg_opfamily", fixed{"opfnamespace": pgCatalogOID, "opfowner": ownerOID}),
		"pg_range":      generated("pg_range", nil),
		"pg_tablespace": generated("pg_tablespace", fixed{"spcowner": ownerOID}),
		"pg_proc":       functionSource(),
	}
}

// generatedColumns are the columns of a relation in pg_catalog that a generated table has.
func generatedColumns(relation, table string) (columns []*catalog.Column, names string) {
	for row := range types.Rows(table) {
		for _, column := range system().byName[qualified{pgCatalog, relation}].Columns {
			if slices.Contains(row.Columns(), column.Name) {
				columns, names = append(columns, column), names+" "+column.Name
			}
		}
		break
	}
	return columns, strings.TrimSpace(names)
}

func generated(name string, others fixed) source {
	columns, names := generatedColumns(name, name)
	return source{given: names, fixed: others, isPublic: true, shared: func(_ *index, emit emit) {
		for row := range types.Rows(name) {
			emit(everyone, factCells(row, columns)...)
		}
	}}
}

func functionSource() source {
	columns, names := generatedColumns("pg_proc", "pg_proc")
	return source{given: names + " prolang pronargs pronargdefaults", fixed: fixed{"proowner": ownerOID}, isPublic: true, shared: func(_ *index, emit emit) {
		for row := range types.Rows("pg_proc") {
			more := signatureFacts()[row.OID("oid")]
			emit(everyone, append(factCells(row, columns), more.OID("prolang"), more.Number("pronargs"), more.Number("pronargdefaults"))...)
		}
	}}
}

func typeSource() source {
	columns, names := generatedColumns("pg_type", "pg_type")
	return source{given: names + " typbasetype typtypmod", fixed: fixed{"typowner": ownerOID, "typisdefined": true}, shared: func(x *index, emit emit) {
		for row := range types.Rows("pg_type") {
			emit(everyone, append(factCells(row, columns), 0, -1)...)
		}
		for row := range types.Rows("domains") {
			emit(everyone, append(factCells(row, columns), row.OID("typbasetype"), row.Number("typtypmod"))...)
		}
		// A row type and its array are record and its array, but for their identities.
		record, array := factCells(typeFacts()[types.Record.OID], columns), factCells(typeFacts()[types.Record.Array.OID], columns)
		set := func(cells []any, changes fixed) []any {
			for i, column := range columns {
				if v, ok := changes[column.Name]; ok {
					cells[i] = v
				}
			}
			return append(cells, 0, -1)
		}
		for t := range x.tables {
			emit(t.class, set(record, fixed{
				"oid": t.rowType, "typname": t.Name, "typnamespace": t.schemaOID, "typtype": "c", "typcategory": "C", "typrelid": t.oid, "typarray": t.arrayType,
			})...)
			emit(t.class, set(array, fixed{
				"oid": t.arrayType, "typname": t.arrayName(), "typnamespace": t.schemaOID, "typtype": "b", "typcategory": "A", "typelem": t.rowType,
			})...)
		}
	}}
}
