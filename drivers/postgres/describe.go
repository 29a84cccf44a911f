package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/physical"
	"portico/internal/types"
)

const defaultSchema = "public"

// isWrapper holds for a type t that is a domain, or an array that is not built in.
const isWrapper = `(t.typtype = 'd' OR t.typcategory = 'A' AND t.typnamespace <> 'pg_catalog'::regnamespace)`

// typedColumns follows a query named target. It unwraps the types of the targets' columns, and its facts are those that columnOf reads.
const typedColumns = `
layers AS (
	SELECT attrelid, attnum, attname, attnotnull, attcollation, format_type(atttypid, atttypmod) AS native,
		atttypid AS type, atttypmod AS mod, 0 AS arrays
	FROM pg_attribute JOIN target ON attrelid = target.oid WHERE attnum > 0 AND NOT attisdropped
	UNION ALL
	SELECT attrelid, attnum, attname, attnotnull, attcollation, native, CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
		CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE mod END, arrays + (t.typtype <> 'd')::int
	FROM layers JOIN pg_type t ON t.oid = type AND ` + isWrapper + `
), typed AS (
	SELECT layers.*, CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text END AS builtin,
		CASE WHEN t.typname IN ('bpchar', '_bpchar', 'citext') OR attcollation IN (SELECT oid FROM pg_collation WHERE NOT collisdeterministic) THEN 'loose'
			WHEN attcollation IN (SELECT oid FROM pg_collation WHERE collname NOT IN ('default', 'C')) THEN 'rival' END AS collating
	FROM layers JOIN pg_type t ON t.oid = type AND NOT ` + isWrapper + `
)`

const columnFacts = `attname::text, native, builtin, mod::text, arrays::text, collating`

func columnOf(facts []string) physical.Column {
	mod, _ := strconv.ParseInt(facts[3], 10, 32)
	column := physical.Column{
		Name: facts[0], NativeType: facts[1], Type: types.Spec{Mod: -1}, LooseEquality: facts[5] == "loose", RivalCollation: facts[5] == "rival",
	}
	switch base, arrays := types.Named(facts[2]), facts[4]; {
	case arrays == "0":
		column.Type = types.Spec{Type: base, Mod: int32(mod)}
	case arrays == "1" && base == nil:
		column.Nearest = types.Text.Array.Plain()
	case arrays == "1":
		column.Nearest = types.Spec{Type: base.Array, Mod: int32(mod)}
	}
	return column
}

// keyOfTarget is the names in a table's key, as JSON. An index does not cover the tables that inherit from its own.
const keyOfTarget = `(
	SELECT json_agg(attname ORDER BY place)::text
	FROM pg_index i, unnest(i.indkey::int2[]) WITH ORDINALITY k (number, place) LEFT JOIN pg_attribute a ON attrelid = target.oid AND attnum = number
	WHERE indrelid = target.oid AND indisunique AND indisvalid AND indpred IS NULL AND place <= indnkeyatts
		AND (target.relkind = 'p' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = target.oid))
	GROUP BY indexrelid, indisprimary HAVING bool_and(attnotnull IS TRUE) ORDER BY indisprimary DESC, count(*), indexrelid LIMIT 1
)`

// names reads a JSON array, or NULL.
func names(text string) (list []string) {
	_ = json.Unmarshal([]byte(text), &list)
	return list
}

// describeTable gives a row for each column, or one with no column's facts for a table that has none.
// Its sources are all that a read of the table reaches, through views and partitions.
const describeTable = `
WITH RECURSIVE target AS (
	SELECT c.oid, c.relkind FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
	WHERE $1 IN ('', current_database()::text) AND n.nspname = $2 AND c.relname = $3 AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
), sources AS (
	SELECT oid FROM target
	UNION
	SELECT reached.oid FROM sources s, LATERAL (
		SELECT inhrelid FROM pg_inherits WHERE inhparent = s.oid
		UNION ALL
		SELECT d.refobjid FROM pg_class v JOIN pg_rewrite r ON r.ev_class = v.oid
		JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
		WHERE v.oid = s.oid AND v.relkind = 'v'
	) reached (oid)
), ` + typedColumns + `
SELECT EXISTS (SELECT FROM sources JOIN pg_foreign_table ON ftrelid = sources.oid)::text, (SELECT ` + keyOfTarget + ` FROM target), ` + columnFacts + `
FROM target LEFT JOIN typed ON true
ORDER BY attnum`

func (w *warehouse) Describe(ctx context.Context, table physical.Table) (*physical.Shape, error) {
	return describe(ctx, w, table)
}

func (s *snapshot) Describe(ctx context.Context, table physical.Table) (*physical.Shape, error) {
	return describe(ctx, s, table)
}

// describe looks in the schema public when the table names none.
func describe(ctx context.Context, q drivers.Querier, table physical.Table) (*physical.Shape, error) {
	schema := cmp.Or(table.Schema, defaultSchema)
	request := drivers.TextRequest(8, describeTable)
	request.Args, request.ArgTypes = []any{table.Database, schema, table.Name}, []*types.Type{types.Text, types.Text, types.Text}
	found, err := drivers.Collect(ctx, q, request)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, &drivers.Error{Code: pgerrcode.UndefinedTable, Err: fmt.Errorf("table %q.%q does not exist", schema, table.Name)}
	}
	shape := &physical.Shape{Unversioned: found[0][0] == "true", Key: names(found[0][1])}
	for _, row := range found {
		if row[2] != "" {
			shape.Columns = append(shape.Columns, columnOf(row[2:]))
		}
	}
	return shape, nil
}
