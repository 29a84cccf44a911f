package drift

import (
	"time"

	"portico/catalog"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/rewrite/secure"
)

const orangeFrom = 80

// newValidation is the result for a table in which nothing has been found.
func newValidation(p catalog.Placement) *catalog.Validation {
	return &catalog.Validation{
		Deployment: p.Deployment.Name, Dataset: p.Dataset.Name, Connection: p.Mapping.Connection.Name,
		PhysicalTable: p.Mapping.TableName(), Fallback: p.IsFallback(), Status: catalog.Red, LastValidatedAt: time.Now().UTC().Truncate(time.Millisecond),
		MissingColumns: []string{}, ExtraColumns: []string{}, TypeMismatches: []catalog.TypeMismatch{}, Keys: []catalog.KeyTest{},
	}
}

// compare matches columns as the compiler does.
func compare(p catalog.Placement, shape *physical.Shape) *catalog.Validation {
	v, used := newValidation(p), map[string]bool{}
	for _, declared := range p.Dataset.Columns {
		actual, found := secure.FindColumn(shape, declared.Name)
		if !found {
			v.MissingColumns = append(v.MissingColumns, declared.Name)
			continue
		}
		if used[actual.Name] = true; !isReadAsIs(actual, declared.Type) {
			v.TypeMismatches = append(v.TypeMismatches, catalog.TypeMismatch{Column: declared.Name, Declared: declared.Type.String(), Actual: typeName(actual)})
		}
	}
	for _, actual := range shape.Columns {
		if !used[actual.Name] {
			v.ExtraColumns = append(v.ExtraColumns, actual.Name)
		}
	}
	switch all := len(p.Dataset.Columns); {
	case len(shape.Columns) == 0:
		v.Problem, v.Detail = catalog.MissingTable, "the table does not exist"
	case len(v.MissingColumns) == 0:
		v.CompatibilityPct, v.Status = 100, catalog.Green
	default:
		if v.CompatibilityPct = 100 * (all - len(v.MissingColumns)) / all; v.CompatibilityPct >= orangeFrom {
			v.Status = catalog.Orange
		}
	}
	return v
}

// isReadAsIs allows a declaration to leave out a length or a precision, and takes varchar and text for one type.
func isReadAsIs(column physical.Column, declared types.Spec) bool {
	actual := catalog.CarriedType(column)
	if actual.Elem != nil && declared.Elem != nil {
		actual, declared = actual.Element(), declared.Element()
	}
	isText := func(s types.Spec) bool { return s.Type == types.Text || s.Type == types.Varchar }
	return (actual.Type == declared.Type || isText(actual) && isText(declared)) && (declared.Mod < 0 || declared.Mod == actual.Mod)
}

func typeName(column physical.Column) string {
	if column.Type.Type == nil {
		return column.NativeType
	}
	return column.Type.String()
}
