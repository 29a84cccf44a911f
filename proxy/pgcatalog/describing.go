package pgcatalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/builtin"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// describing are the functions that say what an object is.
func describing() library {
	return library{
		"format_type":     sure(formatType),
		"oidvectortypes":  sure(vectorTypes),
		"obj_description": sure(func(c call) any { return when(len(c.args) == 1 || c.text(1) == "pg_class", c.description(c.oid(0), 0)) }),
		"col_description": sure(func(c call) any { return c.description(c.oid(0), c.int(1)) }),
		"pg_get_userbyid": sure(func(c call) any {
			return cmp.Or(c.roleName(c.oid(0)), "unknown (OID="+value.Text(types.OID, c.args[0], value.Standard)+")")
		}),
		"pg_get_constraintdef":               sure(constraintDefinition),
		"pg_get_indexdef":                    sure(indexDefinition),
		"pg_get_function_arguments":          signature("arguments"),
		"pg_get_function_identity_arguments": signature("identity", "arguments"),
		"pg_get_function_result":             signature("result"),
		"pg_get_serial_sequence":             serialSequence,
		"pg_get_viewdef":                     func(c call) (any, error) { _, err := c.object(c.relationNamed); return nil, err },
		"_pg_index_position":                 sure(indexPosition),
		"_pg_truetypid":                      trueType("atttypid", "typbasetype"),
		"_pg_truetypmod":                     trueType("atttypmod", "typtypmod"),

		// Portico has no such objects, and no catalog row holds an expression.
		`pg_get_expr pg_get_ruledef pg_get_triggerdef pg_get_partkeydef pg_get_partition_constraintdef pg_get_function_sqlbody
			pg_get_statisticsobjdef pg_get_statisticsobjdef_columns pg_get_statisticsobjdef_expressions pg_get_replica_identity_index
			pg_partition_root pg_partition_ancestors pg_partition_tree pg_available_extensions pg_available_extension_versions shobj_description
			pg_stat_get_last_analyze_time pg_stat_get_last_autoanalyze_time pg_stat_get_last_vacuum_time pg_stat_get_last_autovacuum_time`: always(nil),
		"pg_stat_get_numscans pg_stat_get_live_tuples pg_stat_get_dead_tuples": always(0),
		"pg_tablespace_location": always(""),
		"pg_relation_is_publishable": sure(func(c call) any {
			t := c.class(c.oid(0))
			return when(t != nil, t != nil && t.oid == c.oid(0) && t.Kind == Table && t.builtin == nil)
		}),

		// Portico stores no rows, and a warehouse's sizes would tell of hidden ones.
		"pg_relation_size pg_table_size pg_indexes_size pg_total_relation_size": sure(func(c call) any { return when(c.class(c.oid(0)) != nil, 0) }),
		"pg_database_size":   emptySize(databaseKind),
		"pg_tablespace_size": emptySize(tablespaceKind),

		"pg_get_keywords":     sure(keywords),
		"pg_options_to_table": sure(options),
		"pg_encoding_to_char": sure(func(c call) any { return cmp.Or(encodingTrait(c.oid(0), "name"), any("")) }),
		"pg_char_to_encoding": sure(encodingNumber),
		"pg_encoding_max_length": func(c call) (any, error) {
			if longest := encodingTrait(c.oid(0), "longest"); longest != nil {
				return value.Parse(types.Int4, longest.(string), value.Standard)
			}
			return nil, nil
		},
	}
}

// object reads the first argument, which is an OID in some overloads and a name in others.
func (c call) object(named func(string) (uint32, error)) (uint32, error) {
	if name, ok := c.args[0].(string); ok {
		return named(name)
	}
	return c.oid(0), nil
}

func formatType(c call) any {
	var modifier *int32
	if c.args[1] != nil {
		modifier = new(int32(c.int(1)))
	}
	if c.args[0] == nil {
		return nil
	}
	return cmp.Or(c.typeName(c.oid(0), modifier), either(c.oid(0) == 0, "-", "???"))
}

func vectorTypes(c call) any {
	var names []string
	for _, oid := range c.args[0].(value.Array) {
		names = append(names, formatType(call{c.Session, c.site, []any{oid, nil}}).(string))
	}
	return strings.Join(names, ", ")
}

func (s *Session) description(oid uint32, number int) any {
	if t := s.table(oid); t != nil {
		return nonEmpty(t.description(number))
	}
	return nil
}

func constraintDefinition(c call) any {
	t := c.owning(c.oid(0))
	if t == nil {
		return nil
	}
	for _, l := range t.links {
		if l.oid == c.oid(0) && l.isShownTo(c.audience()) {
			return "FOREIGN KEY " + t.columnList(l.columns) + " REFERENCES " + c.relationName(l.to.oid) + l.to.columnList(l.references)
		}
	}
	return when(t.key == c.oid(0) && t.primary != nil, "PRIMARY KEY "+t.columnList(t.primary))
}

func indexDefinition(c call) any {
	switch t := c.indexed(c.oid(0)); {
	case t == nil:
		return nil
	case len(c.args) == 1 || c.int(1) == 0:
		return t.indexDefinition(either(c.flag(2), c.relationName(t.oid), quotedPath(t.Schema, t.Name)))
	case c.int(1) < 0 || c.int(1) > len(t.primary):
		return ""
	default:
		return builtin.QuoteIdent(t.pick(t.primary)[c.int(1)-1].Name)
	}
}

func indexPosition(c call) any {
	if t := c.indexed(c.oid(0)); t != nil && slices.Contains(t.primary, c.int(1)) {
		return slices.Index(t.primary, c.int(1)) + 1
	}
	return nil
}

// signature gives the first of a function's generated texts that it has.
func signature(columns ...string) function {
	return sure(func(c call) any {
		row, ok := signatureFacts()[c.oid(0)]
		if !ok {
			return nil
		}
		return cmp.Or(row.Text(columns[0]), row.Text(columns[len(columns)-1]))
	})
}

func serialSequence(c call) (any, error) {
	oid, err := c.relationNamed(c.text(0))
	if err == nil {
		err = c.class(oid).requireColumn(c.text(1))
	}
	return nil, err
}

func (t *table) requireColumn(name string) error {
	names := []string{name}
	if numbersOf(names, t.columns) != nil || t.Kind == Table && numbersOf(names, systemColumns) != nil {
		return nil
	}
	return sqlerr.New(pgerrcode.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, t.Name)
}

// trueType takes whole rows of pg_attribute and pg_type, and looks through a domain.
func trueType(ofColumn, ofDomain string) function {
	return func(c call) (any, error) {
		var cells []any
		for i, name := range []string{ofColumn, ofDomain, "typtype"} {
			arg := min(i, 1)
			field := slices.IndexFunc(c.site.Args[arg].Spec().Fields, func(f types.Field) bool { return f.Name == name })
			if field < 0 {
				return nil, sqlerr.New(pgerrcode.UndefinedFunction, "function %s takes a row of pg_attribute and one of pg_type", c.site.Func.Name)
			}
			cells = append(cells, c.args[arg].(value.Record)[field])
		}
		return either(cells[2] == "d", cells[1], cells[0]), nil
	}
}

func emptySize(kind objectKind) function {
	return func(c call) (any, error) {
		oid, err := c.object(func(name string) (uint32, error) { return kind.named(c.Session, name) })
		return when(kind.exists(c.Session, oid), 0), err
	}
}

func keywords(call) any {
	categories := map[string]string{
		"U": "unreserved", "C": "unreserved (cannot be function or type name)", "T": "reserved (can be function or type name)", "R": "reserved",
	}
	return records(rowsOf(slices.Collect(types.Rows("pg_keywords")), func(row types.Row) []any {
		category, bare := row.Text("catcode"), row.Flag("barelabel")
		return []any{row.Text("word"), category, bare, categories[category], either(bare, "can be bare label", "requires AS")}
	}))
}

func options(c call) any {
	return records(rowsOf(c.args[0].(value.Array), func(option any) []any {
		text, _ := option.(string)
		name, setting, ok := strings.Cut(text, "=")
		return []any{name, when(ok, setting)}
	}))
}

func encodingTrait(number uint32, column string) any {
	if row, ok := encodingFacts()[number]; ok {
		return row.Text(column)
	}
	return nil
}

func encodingNumber(c call) any {
	plain := strings.NewReplacer("_", "", "-", "").Replace
	for number, row := range encodingFacts() {
		if strings.EqualFold(plain(row.Text("name")), plain(c.text(0))) {
			return number
		}
	}
	return -1
}

// naming are the functions that follow the search path.
func naming() library {
	builtinVisible := func(table func() facts) function {
		return sure(func(c call) any { _, ok := table()[c.oid(0)]; return when(ok, true) })
	}
	return library{
		"regclass": func(c call) (any, error) { return c.relationNamed(c.text(0)) },
		"to_regclass to_regtype to_regproc to_regprocedure to_regoper to_regoperator to_regnamespace to_regrole to_regcollation": toObject,
		"pg_table_is_visible": sure(func(c call) any {
			name, ok := c.classOf(c.oid(0))
			return when(ok, first(c.path(), name.name, c.findRelation) == c.oid(0))
		}),
		"pg_type_is_visible": sure(func(c call) any {
			name, _, ok := c.typeOf(c.oid(0))
			return when(ok, first(c.path(), name.name, c.findType) == c.oid(0))
		}),
		"pg_function_is_visible": sure(func(c call) any {
			r, ok := routineByOID("regproc", c.oid(0))
			return when(ok, slices.Contains(c.path(), r.name.schema))
		}),
		"pg_operator_is_visible":  builtinVisible(operatorFacts),
		"pg_collation_is_visible": builtinVisible(collationFacts),
		"pg_opclass_is_visible":   builtinVisible(opclassFacts),
		"pg_opfamily_is_visible":  builtinVisible(opfamilyFacts),
		`pg_conversion_is_visible pg_statistics_obj_is_visible pg_ts_config_is_visible pg_ts_dict_is_visible
			pg_ts_parser_is_visible pg_ts_template_is_visible`: always(nil),
	}
}

// toObject is NULL where a cast would say that the name means nothing, or more than one thing.
func toObject(c call) (any, error) {
	oid, err := c.OID(c.site.Func.Result, c.text(0))
	switch sqlerr.Code(err) {
	case pgerrcode.UndefinedTable, pgerrcode.UndefinedObject, pgerrcode.UndefinedFunction, pgerrcode.AmbiguousFunction, pgerrcode.InvalidSchemaName:
		return nil, nil
	}
	return oid, err
}
