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
	"portico/internal/quote"
	"portico/internal/types"
)

// Describe implements drivers.Warehouse.
func (w *Warehouse) Describe(ctx context.Context, table physical.Table) (*physical.Shape, error) {
	return describe(ctx, w, table)
}

func (s *snapshot) Describe(ctx context.Context, table physical.Table) (*physical.Shape, error) {
	return describe(ctx, s, table)
}

func describe(ctx context.Context, q drivers.Querier, table physical.Table) (*physical.Shape, error) {
	name := quoteTable(table)
	// SELECT would take a missing table's name for a file's. This looks only in the catalog.
	key, err := drivers.Collect(ctx, q, drivers.TextRequest(1, "SELECT name FROM pragma_table_info("+quote.Text(name)+") WHERE pk"))
	if err != nil {
		return nil, err
	}
	columns, err := columnsOf(ctx, q, name)
	if err != nil {
		return nil, err
	}
	exact, err := uncollated(ctx, q, name)
	if err != nil {
		return nil, err
	}
	shape := &physical.Shape{Columns: columns, Key: slices.Concat(key...)}
	for i, column := range columns {
		columns[i].LooseEquality = strings.Contains(column.NativeType, "VARCHAR") && (len(exact) != len(columns) || !exact[i])
	}
	if shape.Unversioned, err = readsFiles(ctx, q, name); err != nil {
		return nil, err
	}
	return shape, nil
}

func columnsOf(ctx context.Context, q drivers.Querier, table string) (columns []physical.Column, err error) {
	rows, err := drivers.Collect(ctx, q, drivers.TextRequest(2, "SELECT column_name, column_type FROM (DESCRIBE FROM "+table+")"))
	for _, row := range rows {
		columns = append(columns, columnOf(row[0], row[1]))
	}
	return columns, err
}

func columnOf(name, native string) physical.Column {
	column := physical.Column{Name: name, NativeType: native, Type: specOf(native)}
	if column.Type.Type == nil {
		column.Nearest = nearest(native)
	}
	return column
}

// wider holds the values of the types that PostgreSQL lacks, but for the digits past a microsecond.
var wider = map[string]types.Spec{
	"TINYINT": types.Int2.Plain(), "UTINYINT": types.Int2.Plain(), "USMALLINT": types.Int4.Plain(), "UINTEGER": types.Int8.Plain(),
	"UBIGINT": types.Decimal(20, 0), "HUGEINT": types.Numeric.Plain(), "UHUGEINT": types.Numeric.Plain(), "JSON": types.JSON.Plain(),
	"TIMESTAMP_S": types.Timestamp.Plain(), "TIMESTAMP_MS": types.Timestamp.Plain(), "TIMESTAMP_NS": types.Timestamp.Plain(),
}

var listSuffix = regexp.MustCompile(`\[\d*\]$`)

func nearest(native string) types.Spec {
	element := listSuffix.ReplaceAllString(native, "")
	spec := specOf(element)
	switch {
	case element == native:
		return wider[native]
	case spec.Type != nil:
	case strings.HasPrefix(element, "ENUM(") && !listSuffix.MatchString(element):
		spec = types.Text.Plain()
	default:
		spec = wider[element]
	}
	if spec.Type == nil || spec.Elem != nil {
		return types.Spec{}
	}
	return types.Spec{Type: spec.Array, Mod: spec.Mod}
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
func uncollated(ctx context.Context, q drivers.Querier, name string) ([]bool, error) {
	found, err := drivers.Collect(ctx, q, drivers.TextRequest(1, "SELECT json_serialize_plan("+quote.Text("FROM "+name+" LIMIT 0")+", optimize := true)"))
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
func readsFiles(ctx context.Context, q drivers.Querier, name string) (bool, error) {
	plan, err := drivers.Collect(ctx, q, drivers.TextRequest(2, "EXPLAIN (FORMAT json) FROM "+name))
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(tableFunction.FindAllStringSubmatch(plan[0][1], -1), func(match []string) bool {
		return !slices.Contains(generators, match[1])
	}), nil
}

// quoteTable names the schema whenever it names the database, or DuckDB could take the one for the other.
func quoteTable(table physical.Table) string {
	if table.Database != "" {
		table.Schema = cmp.Or(table.Schema, "main")
	}
	return quote.Path(table.Database, table.Schema, table.Name)
}
