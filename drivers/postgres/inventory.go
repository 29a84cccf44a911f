package postgres

import (
	"context"

	"portico/drivers"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/internal/value"
)

// listed leaves out partitions, and the tables that belong to the system or to an extension.
const listed = `
WITH RECURSIVE target AS (
	SELECT c.oid, c.relkind, c.relispopulated, c.relname, c.relnamespace, n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
	WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND n.nspname !~ '^pg_|^information_schema$'
		AND (cardinality($1) = 0 OR n.nspname = ANY ($1))
		AND c.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
)`

const listTables = listed + `
SELECT oid::text, nspname::text, relname::text, obj_description(oid, 'pg_class'), ` + keyOfTarget + `,
	CASE WHEN NOT has_schema_privilege(relnamespace, 'USAGE') THEN 'the login may not use its schema'
		WHEN NOT has_any_column_privilege(oid, 'SELECT') THEN 'the login may not read it'
		WHEN NOT relispopulated THEN 'it has never been refreshed' END
FROM target ORDER BY nspname, relname`

const listColumns = listed + `, ` + typedColumns + `
SELECT attrelid::text, description, attnotnull::text, has_column_privilege(attrelid, attnum, 'SELECT')::text, ` + columnFacts + `
FROM typed LEFT JOIN pg_description ON (classoid, objoid, objsubid) = ('pg_class'::regclass, attrelid, attnum)
ORDER BY attrelid, attnum`

// listForeignKeys leaves out the copies that PostgreSQL makes of a key for each partition.
const listForeignKeys = listed + `
SELECT conrelid::text, n.nspname::text, c.relname::text,
	(SELECT json_agg(attname ORDER BY array_position(conkey, attnum))::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)),
	(SELECT json_agg(attname ORDER BY array_position(confkey, attnum))::text FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey))
FROM pg_constraint JOIN target ON target.oid = conrelid JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE contype = 'f' AND conparentid = 0 ORDER BY conkey, conname`

func (w *warehouse) Inventory(ctx context.Context, schemas []string) (*physical.Inventory, error) {
	snapshot, err := w.Begin(ctx, drivers.RepeatableRead)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	wanted := value.Array{}
	for _, schema := range schemas {
		wanted = append(wanted, schema)
	}
	list := func(columns int, sql string) (rows [][]string) {
		if err == nil {
			request := drivers.TextRequest(columns, sql)
			request.Args, request.ArgTypes = []any{wanted}, []*types.Type{types.Text.Array}
			rows, err = drivers.Collect(ctx, snapshot, request)
		}
		return rows
	}
	database, tables := list(1, "SELECT current_database()::text"), list(6, listTables)
	columns, foreignKeys := list(10, listColumns), list(5, listForeignKeys)
	if err != nil {
		return nil, err
	}

	inventory, byOID := &physical.Inventory{Database: database[0][0], DefaultSchema: defaultSchema}, map[string]*physical.Definition{}
	for _, row := range tables {
		byOID[row[0]] = &physical.Definition{Table: physical.Table{Schema: row[1], Name: row[2]}, Comment: row[3], Key: names(row[4]), Unreadable: row[5]}
		inventory.Tables = append(inventory.Tables, byOID[row[0]])
	}
	for _, row := range columns {
		table := byOID[row[0]]
		table.Columns = append(table.Columns, physical.DefinedColumn{
			Column: columnOf(row[4:]), Comment: row[1], NotNull: row[2] == "true", Denied: row[3] != "true",
		})
	}
	for _, row := range foreignKeys {
		table := byOID[row[0]]
		table.ForeignKeys = append(table.ForeignKeys, physical.ForeignKey{
			Columns: names(row[3]), Target: physical.Table{Schema: row[1], Name: row[2]}, TargetColumns: names(row[4]),
		})
	}
	return inventory, nil
}
