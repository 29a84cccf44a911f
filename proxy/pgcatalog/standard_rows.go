package pgcatalog

import (
	"strconv"

	"portico/internal/builtin"
	"portico/internal/types"
	"portico/internal/value"
)

// standardSources are the parts of information_schema that describe schemas, relations, columns and grants.
func standardSources() map[string]source {
	granted := func() fixed {
		return fixed{"grantor": ownerName, "grantee": userName, "table_catalog": databaseName, "privilege_type": "SELECT", "is_grantable": "NO"}
	}
	oneRow := func(*Session) [][]any { return [][]any{{"UTF8"}} }
	return map[string]source{
		"information_schema_catalog_name": {given: "catalog_name", live: func(s *Session) [][]any { return [][]any{{databaseName(s)}} }},
		"character_sets": {
			given: "character_set_name", live: oneRow,
			fixed: fixed{"character_repertoire": "UCS", "form_of_use": "UTF8", "default_collate_catalog": databaseName},
		},
		"collations": {
			given: "collation_name", fixed: fixed{"collation_catalog": databaseName, "collation_schema": pgCatalog, "pad_attribute": "NO PAD"},
			shared: func(_ *index, emit emit) {
				for row := range types.Rows("pg_collation") {
					emit(everyone, row.Text("collname"))
				}
			},
		},
		"schemata": {given: "schema_name", fixed: fixed{"catalog_name": databaseName, "schema_owner": ownerName}, shared: func(x *index, emit emit) {
			schemaRows(x, func(class int, values ...any) { emit(class, values[1]) })
		}},
		"tables": {
			given: "table_schema table_name table_type is_insertable_into", fixed: fixed{"is_typed": "NO", "table_catalog": databaseName},
			shared: func(x *index, emit emit) {
				for t := range x.tables {
					emit(t.class, t.Schema, t.Name, either(t.Kind == View, "VIEW", "BASE TABLE"), yesOrNo(t.Kind == Table))
				}
			},
		},
		"views": {
			given: "table_schema table_name",
			fixed: fixed{"table_catalog": databaseName, "check_option": "NONE"}.
				and("is_updatable is_insertable_into is_trigger_updatable is_trigger_deletable is_trigger_insertable_into", "NO"),
			shared: perRelation(View, func(t *table) []any { return []any{t.Schema, t.Name} }),
		},
		"columns": {
			given: `table_schema table_name column_name ordinal_position dtd_identifier is_nullable is_updatable
				collation_catalog collation_schema collation_name domain_catalog domain_schema domain_name
				data_type udt_name character_maximum_length character_octet_length numeric_precision numeric_precision_radix
				numeric_scale datetime_precision interval_type`,
			fixed: fixed{"udt_schema": pgCatalog, "is_generated": "NEVER"}.and("table_catalog udt_catalog collation_catalog domain_catalog", databaseName).
				and("is_self_referencing is_identity identity_cycle", "NO"),
			shared: standardColumnRows,
		},
		"column_udt_usage": {
			given: "table_schema table_name column_name udt_name", fixed: each("udt_catalog table_catalog", databaseName).and("udt_schema", pgCatalog),
			shared: perColumn(func(t *table, number int) []any { return []any{t.columns[number-1].Type.Name} }),
		},
		"table_privileges role_table_grants": {given: "table_schema table_name", fixed: granted().and("with_hierarchy", "YES"), shared: func(x *index, emit emit) {
			for t := range x.tables {
				emit(t.class, t.Schema, t.Name)
			}
		}},
		"column_privileges role_column_grants": {
			given: "table_schema table_name column_name", fixed: granted(), shared: perColumn(func(*table, int) []any { return nil }),
		},
		"enabled_roles":    {given: "role_name", live: perRole(1, func(_ *Session, r role) []any { return []any{r.name} })},
		"applicable_roles": {given: "role_name", fixed: fixed{"grantee": userName, "is_grantable": "NO"}, live: perRole(2, func(_ *Session, r role) []any { return []any{r.name} })},
	}
}

func yesOrNo(condition bool) string { return either(condition, "YES", "NO") }

// perColumn makes a row for each column: its schema, table and name, and then more.
func perColumn(more func(t *table, number int) []any) func(*index, emit) {
	return func(x *index, emit emit) {
		var row []any
		for t := range x.tables {
			for i, column := range t.columns {
				row = append(append(row[:0], t.Schema, t.Name, column.Name), more(t, i+1)...)
				emit(t.class, row...)
			}
		}
	}
}

func standardColumnRows(x *index, emit emit) {
	traits := map[types.Spec][]any{}
	perColumn(func(t *table, number int) []any {
		column := t.columns[number-1]
		if traits[column.Type] == nil {
			traits[column.Type] = standardTraits(column.Type)
		}
		declared, _ := t.declaredType(number)
		domain := ""
		if row, ok := typeFacts()[declared]; ok && declared != column.Type.OID {
			domain = row.Text("typname")
		}
		isDomain, isC := domain != "", t.collation(column) == cCollationOID
		return append([]any{
			number, strconv.Itoa(number), yesOrNo(!t.isRequired(number)), yesOrNo(t.Kind == Table),
			when(isC, ""), when(isC, pgCatalog), when(isC, "C"), when(isDomain, ""), when(isDomain, informationSchema), when(isDomain, domain),
		}, traits[column.Type]...)
	})(x, emit)
}

// standardTraits are the columns of information_schema.columns from data_type on.
func standardTraits(t types.Spec) []any {
	traits := []any{either(t.Elem != nil, "ARRAY", t.SQLName), t.Name}
	for _, name := range []string{
		"_pg_char_max_length", "_pg_char_octet_length", "_pg_numeric_precision", "_pg_numeric_precision_radix", "_pg_numeric_scale",
		"_pg_datetime_precision", "_pg_interval_type",
	} {
		fn := types.Functions(name)[0]
		trait, _ := builtin.Bind(fn, []types.Spec{types.OID.Plain(), types.Int4.Plain()}, fn.Result.Plain(), value.Standard).
			Run([]any{int64(t.OID), int64(t.Mod)})
		traits = append(traits, trait)
	}
	return traits
}
