package duckdb

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"portico/drivers"
	"portico/internal/physical"
)

// listTables gives a row for each table and view, whose last cells are JSON.
const listTables = `
WITH relations AS (
	SELECT database_name, schema_name, table_name, comment, 'table' AS kind FROM duckdb_tables() WHERE NOT internal
	UNION ALL
	SELECT database_name, schema_name, view_name, comment, 'view' FROM duckdb_views() WHERE NOT internal
), columns AS (
	SELECT database_name, schema_name, table_name,
		to_json(list({name: column_name, native: data_type, comment: comment, "notNull": NOT is_nullable} ORDER BY column_index)) AS columns
	FROM duckdb_columns() WHERE NOT internal GROUP BY ALL
), constraints AS (
	SELECT database_name, schema_name, table_name,
		to_json(list({kind: constraint_type, columns: constraint_column_names, target: referenced_table, targetColumns: referenced_column_names}
			ORDER BY constraint_type, constraint_index)) AS constraints
	FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') GROUP BY ALL
)
SELECT schema_name, table_name, comment, kind, coalesce(columns::VARCHAR, '[]'), coalesce(constraints::VARCHAR, '[]')
FROM relations LEFT JOIN columns USING (database_name, schema_name, table_name) LEFT JOIN constraints USING (database_name, schema_name, table_name)
WHERE database_name = current_database() ORDER BY schema_name, table_name`

// Inventory implements drivers.Warehouse.
func (w *Warehouse) Inventory(ctx context.Context, schemas []string) (*physical.Inventory, error) {
	database, err := drivers.Collect(ctx, w, drivers.TextRequest(1, "SELECT current_database()"))
	if err != nil {
		return nil, err
	}
	rows, err := drivers.Collect(ctx, w, drivers.TextRequest(6, listTables))
	if err != nil {
		return nil, err
	}
	inventory := &physical.Inventory{Database: database[0][0], DefaultSchema: "main"}
	for _, row := range rows {
		if len(schemas) > 0 && !slices.Contains(schemas, row[0]) {
			continue
		}
		table := &physical.Definition{Table: physical.Table{Schema: row[0], Name: row[1]}, Comment: row[2]}
		if err := define(table, row[4], row[5]); err != nil {
			return nil, internalError(err)
		}
		if row[3] == "view" {
			if err := w.rebind(ctx, table); err != nil {
				return nil, err
			}
		}
		inventory.Tables = append(inventory.Tables, table)
	}
	respellTargets(inventory.Tables)
	return inventory, nil
}

func define(table *physical.Definition, columnsJSON, constraintsJSON string) error {
	var columns []struct {
		Name, Native, Comment string
		NotNull               bool
	}
	var constraints []struct {
		Kind, Target           string
		Columns, TargetColumns []string
	}
	if err := errors.Join(json.Unmarshal([]byte(columnsJSON), &columns), json.Unmarshal([]byte(constraintsJSON), &constraints)); err != nil {
		return err
	}
	nullable := map[string]bool{}
	for _, c := range columns {
		table.Columns = append(table.Columns, physical.DefinedColumn{Column: columnOf(c.Name, c.Native), Comment: c.Comment, NotNull: c.NotNull})
		nullable[c.Name] = !c.NotNull
	}
	for _, c := range constraints {
		names := respell(table, c.Columns)
		if c.Kind == "FOREIGN KEY" { // it cannot lead to another schema
			target := physical.Table{Schema: table.Table.Schema, Name: c.Target}
			table.ForeignKeys = append(table.ForeignKeys, physical.ForeignKey{Columns: names, Target: target, TargetColumns: c.TargetColumns})
		} else if table.Key == nil && !slices.ContainsFunc(names, func(name string) bool { return nullable[name] }) {
			table.Key = names
		}
	}
	return nil
}

// rebind reads a view's columns afresh. DuckDB lists those that it had when it was made, even if it no longer works.
func (w *Warehouse) rebind(ctx context.Context, view *physical.Definition) error {
	columns, err := columnsOf(ctx, w, quoteTable(view.Table))
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	comments := map[string]string{}
	for _, column := range view.Columns {
		comments[column.Name] = column.Comment
	}
	if view.Columns = nil; err != nil {
		view.Unreadable = "the view does not work, as when a table or a file that it reads is gone"
	}
	for _, column := range columns {
		view.Columns = append(view.Columns, physical.DefinedColumn{Column: column, Comment: comments[column.Name]})
	}
	return nil
}

// respellTargets gives names their declared letter case. A constraint keeps them as they were typed in it.
func respellTargets(tables []*physical.Definition) {
	folded := func(t physical.Table) physical.Table {
		return physical.Table{Schema: t.Schema, Name: strings.ToLower(t.Name)}
	}
	byName := map[physical.Table]*physical.Definition{}
	for _, table := range tables {
		byName[folded(table.Table)] = table
	}
	for _, table := range tables {
		for i, key := range table.ForeignKeys {
			if target := byName[folded(key.Target)]; target != nil {
				table.ForeignKeys[i].Target, table.ForeignKeys[i].TargetColumns = target.Table, respell(target, key.TargetColumns)
			}
		}
	}
}

func respell(table *physical.Definition, names []string) []string {
	for i, name := range names {
		if at := slices.IndexFunc(table.Columns, func(c physical.DefinedColumn) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
			names[i] = table.Columns[at].Name
		}
	}
	return names
}
