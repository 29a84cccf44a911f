package secure

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/rewrite/plan"
)

// resolved is a table in the plan, whose columns still have their declared names and types.
type resolved struct {
	table   *plan.Table
	dataset *catalog.Dataset
	shape   *physical.Shape
}

// resolve finds the table that holds a dataset in the deployment.
func (s *securer) resolve(scan *plan.Scan) *plan.Table {
	dataset := scan.Dataset
	table := &plan.Table{Name: physical.Table{Schema: dataset.Schema, Name: dataset.Name}}
	for i, field := range scan.Fields {
		table.Cols = append(table.Cols, plan.TableColumn{Column: scan.Cols[i], Physical: physical.Column{Name: field.Name, Type: field.Type}})
	}
	if dataset.Schema != catalog.DatasetSchema {
		s.plan.ReadsCatalog = true
		table.Name.Schema = StoredSchema(dataset.Schema)
		return table
	}
	mapping := s.View.Resolve(s.Deployment, dataset)
	switch {
	case mapping == nil:
		s.failNaming(sqlerr.New(pgerrcode.UndefinedTable, "DATASET_NOT_MAPPED: dataset %q has no table in deployment %q",
			dataset.Name, s.Deployment.Name), dataset)
		return table
	case s.first == nil:
		s.first, s.plan.Connection = dataset, mapping.Connection
	case mapping.Connection != s.plan.Connection:
		s.failNaming(sqlerr.New(pgerrcode.FeatureNotSupported, "datasets %q and %q are in different warehouses, and a statement can read only one",
			s.first.Name, dataset.Name), s.first, dataset)
	}
	i := slices.IndexFunc(s.plan.Reads, func(r Read) bool { return r.Mapping == mapping })
	if i < 0 {
		i, s.plan.Reads = len(s.plan.Reads), append(s.plan.Reads, Read{mapping, s.Shape(mapping)})
	}
	table.Name = mapping.Table
	s.tables = append(s.tables, resolved{table, dataset, s.plan.Reads[i].Shape})
	return table
}

// StoredSchema is where Portico's private database keeps the relations of a system schema.
// DuckDB has a pg_catalog and an information_schema of its own.
func StoredSchema(schema string) string { return "portico_" + schema }

// failNaming reports an error that names datasets, unless one of them is hidden from the user.
func (s *securer) failNaming(err *sqlerr.Error, datasets ...*catalog.Dataset) {
	if slices.ContainsFunc(datasets, func(d *catalog.Dataset) bool { return s.View.Dataset(d.Name) == nil }) {
		err = s.unavailable()
	}
	s.fail(err)
}

func (s *securer) unavailable() *sqlerr.Error {
	return sqlerr.New(pgerrcode.InsufficientPrivilege, "permission denied: the statement cannot run in deployment %q", s.Deployment.Name)
}

// matchColumns finds the physical column behind each one that the pruned plan still reads.
func (s *securer) matchColumns() {
	for _, t := range s.tables {
		if t.shape == nil {
			continue
		}
		if len(t.shape.Columns) == 0 {
			s.failNaming(sqlerr.New(pgerrcode.UndefinedTable, "the table of dataset %q does not exist in deployment %q",
				t.dataset.Name, s.Deployment.Name), t.dataset)
		}
		for i, declared := range t.table.Cols {
			name := declared.Physical.Name
			if column, ok := FindColumn(t.shape, name); ok {
				t.table.Cols[i].Physical = column
			} else if slices.ContainsFunc(s.View.Columns(t.dataset), func(c *catalog.Column) bool { return c.Name == name }) {
				s.failNaming(sqlerr.New(pgerrcode.UndefinedColumn, "column %q of dataset %q is missing in deployment %q",
					name, t.dataset.Name, s.Deployment.Name), t.dataset)
			} else {
				s.fail(s.unavailable())
			}
		}
	}
}

// FindColumn prefers the exact name, and accepts another letter case if only one column has it.
func FindColumn(shape *physical.Shape, name string) (physical.Column, bool) {
	var found physical.Column
	matches := 0
	for _, column := range shape.Columns {
		if column.Name == name {
			return column, true
		}
		if strings.EqualFold(column.Name, name) {
			found, matches = column, matches+1
		}
	}
	return found, matches == 1
}
