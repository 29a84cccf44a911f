package postgres

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/internal/value"
)

// describeTable gives a row for each column, or one row of NULLs for a table that has none.
// Its sources are all that a read of the table reaches, through views and partitions.
const describeTable = `
WITH RECURSIVE target AS (
	SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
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
), layers AS (
	SELECT attnum, attname, attcollation, format_type(atttypid, atttypmod) AS native, atttypid AS type, atttypmod AS mod
	FROM pg_attribute WHERE attrelid = (SELECT oid FROM target) AND attnum > 0 AND NOT attisdropped
	UNION ALL
	SELECT attnum, attname, attcollation, native, t.typbasetype, t.typtypmod
	FROM layers JOIN pg_type t ON t.oid = type AND t.typtype = 'd'
)
SELECT attname::text, native, CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text END, mod,
	t.typname IN ('bpchar', '_bpchar', 'citext', '_citext')
		OR EXISTS (SELECT FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic),
	EXISTS (SELECT FROM sources JOIN pg_foreign_table ON ftrelid = sources.oid)
FROM target LEFT JOIN (layers JOIN pg_type t ON t.oid = type AND t.typtype <> 'd') ON true
ORDER BY attnum`

// Describe looks in the schema public when the table names none.
func (w *warehouse) Describe(ctx context.Context, table physical.Table) (*physical.Shape, error) {
	schema := cmp.Or(table.Schema, "public")
	text, flag := types.Text.Plain(), types.Bool.Plain()
	found, err := drivers.Collect(ctx, w, &drivers.Request{
		SQL:      describeTable,
		Args:     []any{table.Database, schema, table.Name},
		ArgTypes: []*types.Type{types.Text, types.Text, types.Text},
		Columns:  []types.Spec{text, text, text, types.Int4.Plain(), flag, flag},
		Env:      value.Standard,
	})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, &drivers.Error{Code: pgerrcode.UndefinedTable, Err: fmt.Errorf("table %q.%q does not exist", schema, table.Name)}
	}
	shape := &physical.Shape{Unversioned: found[0][5] == "t"}
	for _, row := range found {
		if mod, err := strconv.ParseInt(row[3], 10, 32); err == nil {
			spec := types.Spec{Type: types.Named(row[2]), Mod: int32(mod)}
			shape.Columns = append(shape.Columns, physical.Column{Name: row[0], NativeType: row[1], Type: spec, LooseEquality: row[4] == "t"})
		}
	}
	return shape, nil
}
