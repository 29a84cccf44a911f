package pgcatalog

import (
	"slices"
	"strings"
	"time"

	"portico/catalog"
	"portico/internal/types"
)

// physicalLayer is the views of mappings and their drift. They read the last validation, and never a warehouse.
func physicalLayer(*catalog.Workspace) []*Relation {
	return []*Relation{
		porticoView("mappings", "The table of each dataset in each deployment, and how well it fits.", manages, mappingRows,
			typed(types.Text, "deployment dataset connection physical_table"), typed(types.Bool, "fallback"),
			typed(types.Int4, "compatibility_pct"), typed(types.Text, "status"), typed(types.Text.Array, "missing_columns extra_columns type_mismatches"),
			typed(types.TimestampTZ, "last_validated_at"), typed(types.Text, "problem detail"), typed(types.Text.Array, "broken_keys")),
		porticoView("deployments", "Each deployment, and how many of its datasets have drifted.", manages, deploymentRows,
			typed(types.Text, "deployment database"), typed(types.Bool, "is_default"),
			typed(types.Int4, "mapped_datasets drifted_datasets unreachable_datasets"), typed(types.TimestampTZ, "last_validated_at")),
	}
}

func porticoView(name, description string, visible func(*catalog.View) bool, rows func(*Session) [][]any, columns ...[]*catalog.Column) *Relation {
	return &Relation{
		Schema: catalog.PorticoSchema, Name: name, Kind: View, Description: description, Columns: slices.Concat(columns...), Visible: visible, Rows: rows,
	}
}

func manages(v *catalog.View) bool { return v.HasRole(catalog.Luminary) || v.HasRole(catalog.Weaver) }

// typed makes several columns of one type.
func typed(t *types.Type, names string) (columns []*catalog.Column) {
	for name := range strings.FieldsSeq(names) {
		columns = append(columns, &catalog.Column{Name: name, Type: t.Plain()})
	}
	return columns
}

func mappingRows(s *Session) [][]any {
	return rowsOf(s.View.Workspace.Placements(), func(p catalog.Placement) []any {
		row := []any{p.Deployment.Name, p.Dataset.Name, p.Mapping.Connection.Name, p.Mapping.TableName(), p.IsFallback()}
		v := s.Catalog.Validations.Get(p)
		if v == nil {
			return append(row, nil, nil, nil, nil, nil, nil, nil, nil, nil)
		}
		var mismatches []string
		for _, m := range v.TypeMismatches {
			mismatches = append(mismatches, m.String())
		}
		return append(row, v.CompatibilityPct, string(v.Status), v.MissingColumns, v.ExtraColumns, mismatches,
			v.LastValidatedAt, nonEmpty(string(v.Problem)), nonEmpty(v.Detail), brokenKeys(s.View, p, v))
	})
}

// brokenKeys tells of a table's rows, so it names only nodes that the user could test alone.
func brokenKeys(view *catalog.View, p catalog.Placement, v *catalog.Validation) (nodes []string) {
	d := p.Dataset
	isMasked := func(c *catalog.Column) bool { return view.Masks(d, c) != nil }
	if v.BrokenKeys() == nil || view.Deployment(p.Deployment.Name) == nil || view.Resolve(p.Deployment, d) == nil ||
		view.Keys(d) != nil || len(view.Columns(d)) < len(d.Columns) || slices.ContainsFunc(d.Columns, isMasked) {
		return nil
	}
	for _, key := range v.BrokenKeys() {
		if view.CanRead(catalog.ModelSchema, key.Node) {
			nodes = append(nodes, key.Node)
		}
	}
	return nodes
}

func deploymentRows(s *Session) [][]any {
	type tally struct {
		mapped, drifted, unreachable int
		last                         time.Time
	}
	w, tallies := s.View.Workspace, map[*catalog.Deployment]tally{}
	for _, p := range w.Placements() {
		t, v := tallies[p.Deployment], s.Catalog.Validations.Get(p)
		switch t.mapped++; {
		case v == nil:
		case v.Problem == catalog.Unreachable:
			t.unreachable++
		case v.Status != catalog.Green:
			t.drifted++
		}
		if v != nil && v.LastValidatedAt.After(t.last) {
			t.last = v.LastValidatedAt
		}
		tallies[p.Deployment] = t
	}
	return rowsOf(w.Deployments, func(d *catalog.Deployment) []any {
		t := tallies[d]
		return []any{d.Name, w.Database(d), d == w.Default, t.mapped, t.drifted, t.unreachable, t.last}
	})
}
