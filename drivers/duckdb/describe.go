package duckdb

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"portico/drivers"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/internal/value"
)

// Describe implements drivers.Warehouse.
func (w *Warehouse) Describe(ctx context.Context, table physical.Table) (*physical.Shape, error) {
	name := quoteTable(table)
	// SELECT would take a missing table's name for a file's. This looks only in the catalog.
	if _, err := drivers.Collect(ctx, w, textRequest(1, "SELECT name FROM pragma_table_info("+quoteText(name)+") LIMIT 0")); err != nil {
		return nil, err
	}
	columns, err := drivers.Collect(ctx, w, textRequest(2, "SELECT column_name, column_type FROM (DESCRIBE FROM "+name+")"))
	if err != nil {
		return nil, err
	}
	exact, err := w.uncollated(ctx, name)
	if err != nil {
		return nil, err
	}
	shape := &physical.Shape{}
	for i, row := range columns {
		loose := strings.Contains(row[1], "VARCHAR") && (len(exact) != len(columns) || !exact[i])
		shape.Columns = append(shape.Columns, physical.Column{Name: row[0], NativeType: row[1], Type: specOf(row[1]), LooseEquality: loose})
	}
	if shape.Unversioned, err = w.readsFiles(ctx, name); err != nil {
		return nil, err
	}
	return shape, nil
}

func specOf(native string) types.Spec {
	if element, isList := strings.CutSuffix(native, "[]"); isList {
		if spec := specOf(element); spec.Type != nil && spec.Elem == nil {
			return types.Spec{Type: spec.Array, Mod: spec.Mod}
		}
		return types.Spec{Mod: -1}
	}
	var precision, scale int
	if _, err := fmt.Sscanf(native, "DECIMAL(%d,%d)", &precision, &scale); err == nil && strings.HasSuffix(native, ")") {
		return types.Decimal(precision, scale)
	}
	if i := slices.IndexFunc(scalars, func(s scalar) bool { return s.native == native }); i >= 0 {
		return scalars[i].sql.Plain()
	}
	return types.Spec{Mod: -1}
}

var collation = regexp.MustCompile(`"collation":"[^"]`)

// uncollated says which columns have no collation, or is empty if it cannot tell. Only a serialized plan shows
// the collations of a view's columns. LIMIT 0 reduces the plan to its types, since a scan of files cannot be serialized.
func (w *Warehouse) uncollated(ctx context.Context, name string) ([]bool, error) {
	found, err := drivers.Collect(ctx, w, textRequest(1, "SELECT json_serialize_plan("+quoteText("FROM "+name+" LIMIT 0")+", optimize := true)"))
	if err != nil {
		return nil, err
	}
	var serialized struct {
		Plans []struct {
			Types []json.RawMessage `json:"return_types"`
		}
	}
	if err := json.Unmarshal([]byte(found[0][0]), &serialized); err != nil {
		return nil, internalError(err)
	}
	var exact []bool
	for _, plan := range serialized.Plans {
		for _, t := range plan.Types {
			exact = append(exact, !collation.Match(t))
		}
	}
	return exact, nil
}

var (
	tableFunction = regexp.MustCompile(`"Function": "(\w+)"`)
	generators    = []string{"RANGE", "GENERATE_SERIES", "UNNEST", "REPEAT", "JSON_EACH", "JSON_TREE"}
)

// readsFiles reports whether the table's plan calls a table function that does more than generate rows.
func (w *Warehouse) readsFiles(ctx context.Context, name string) (bool, error) {
	plan, err := drivers.Collect(ctx, w, textRequest(2, "EXPLAIN (FORMAT json) FROM "+name))
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(tableFunction.FindAllStringSubmatch(plan[0][1], -1), func(match []string) bool {
		return !slices.Contains(generators, match[1])
	}), nil
}

func textRequest(columns int, sql string) *drivers.Request {
	return &drivers.Request{SQL: sql, Columns: slices.Repeat([]types.Spec{types.Text.Plain()}, columns), Env: value.Standard}
}

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteTable(table physical.Table) string {
	name := quoteName(table.Name)
	if table.Database != "" || table.Schema != "" {
		name = quoteName(cmp.Or(table.Schema, "main")) + "." + name
	}
	if table.Database != "" {
		name = quoteName(table.Database) + "." + name
	}
	return name
}
