package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/internal/types"
	"portico/rewrite/plan"
)

const systemSchema = "pg_catalog"

// namedRelation resolves a name in FROM: a CTE in scope, or else a relation along the search path.
func (b *binder) namedRelation(s *scope, node *pg.RangeVar) source {
	path := slices.DeleteFunc([]string{node.Catalogname, node.Schemaname, node.Relname}, func(part string) bool { return part == "" })
	schema, name := b.qualified(path, node.Location)
	if schema == "" {
		if scan := b.cteScan(s, name, node.Location); scan != nil {
			return b.leaf(scan, &item{name: name}, node.Alias)
		}
	}
	for _, schema := range b.schemas(schema) {
		if relation := b.relation(schema, name); relation != nil {
			it := &item{name: name, schema: schema}
			from := b.leaf(relation, it, node.Alias)
			if scan, ok := relation.(*plan.Scan); ok && schema == systemSchema {
				tableOID := plan.NewOutput("tableoid", plan.NewConst(types.OID, int64(scan.Dataset.OID)))
				it.query.Outputs, it.unlisted = append(it.query.Outputs, tableOID), []field{{"tableoid", tableOID.Column}}
			}
			return from
		}
	}
	b.noRelation(node.Location, strings.Join(path, "."))
	return source{relation: &plan.Select{}}
}

// schemas lists where to look for a name. As in PostgreSQL, pg_catalog comes first unless the path places it.
func (b *binder) schemas(qualifier string) []string {
	if qualifier != "" {
		return []string{qualifier}
	}
	if slices.Contains(b.SearchPath, systemSchema) {
		return b.SearchPath
	}
	return append([]string{systemSchema}, b.SearchPath...)
}

// relation returns nil if the user has no such relation.
func (b *binder) relation(schema, name string) plan.Relation {
	var dataset *catalog.Dataset
	switch {
	case b.definition != nil:
		return b.definedRelation(schema, name)
	case schema == catalog.ModelSchema && b.Model != nil:
		return b.modelRelation(name)
	case schema == catalog.DatasetSchema && b.policy != nil:
		dataset = b.View.Workspace.Dataset(name)
	case schema == catalog.DatasetSchema:
		dataset = b.View.Dataset(name)
	case b.System != nil:
		if dataset = b.System.Relation(schema, name); dataset != nil {
			b.query.SystemUse = "relation " + name
		}
	}
	if dataset == nil {
		return nil
	}
	if b.policy != nil {
		return plan.NewScan(dataset, dataset.Columns, true)
	}
	scan := plan.NewScan(dataset, b.View.Columns(dataset), false)
	for i, column := range scan.Cols {
		facts := b.facts(column)
		facts.table, facts.number = dataset.OID, int16(i+1)
	}
	return scan
}
