package pgcatalog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"portico/catalog"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/bind"
	"portico/rewrite/model"
	"portico/rewrite/plan"
)

// Model describes the semantic layer: its nodes and reveals, and the views of its fields and metrics.
type Model struct {
	*model.Model
	// Usage is how often a metric was used, and when last.
	Usage func(*catalog.Field) (int64, time.Time)
}

// Relations is a describer for New.
func (m Model) Relations(workspace *catalog.Workspace) []*Relation {
	hasModel := func(v *catalog.View) bool {
		return slices.ContainsFunc(workspace.Reveals, func(r *catalog.Reveal) bool { return m.seen(v, r) != nil })
	}
	relations := []*Relation{
		porticoView("fields", "The fields of each node and reveal.", hasModel, m.fieldRows,
			typed(types.Text, "relation relation_kind field kind aggregate data_type display_type label description format geo_type owner"),
			typed(types.Bool, "is_hidden is_date is_key is_suggested")),
		porticoView("relations", "Each node and reveal.", hasModel, m.relationRows, typed(types.Text, "relation kind domain label description ai_context")),
		porticoView("metrics", "Each measure that has an owner, and its use.", func(v *catalog.View) bool { return manages(v) && hasModel(v) }, m.metricRows,
			typed(types.Text, "node metric owner"), typed(types.Int8, "uses"), typed(types.TimestampTZ, "last_used_at")),
	}
	byNode := map[*catalog.Node]*Relation{}
	for _, reveal := range workspace.Reveals {
		if relations = append(relations, m.relation(reveal)); reveal.Domain == nil {
			byNode[reveal.Root] = relations[len(relations)-1]
		}
	}
	for _, node := range workspace.Nodes {
		for _, join := range node.Joins {
			m.addForeignKey(join, byNode)
		}
	}
	return relations
}

func (m Model) seen(v *catalog.View, reveal *catalog.Reveal) *bind.ModelRelation {
	relation, _ := m.Relation(v, reveal.Name) // one that is not ready is not listed
	return relation
}

func (m Model) relation(reveal *catalog.Reveal) *Relation {
	r := &Relation{
		OID: reveal.OID, Schema: catalog.ModelSchema, Name: reveal.Name, Kind: Table, Description: reveal.Description,
		Visible: func(v *catalog.View) bool { return m.seen(v, reveal) != nil },
	}
	byName := map[string]*catalog.Column{}
	for _, c := range reveal.Columns {
		if t := m.Fields[c.Field]; t != nil {
			byName[c.Name] = &catalog.Column{Name: c.Name, Description: c.Field.Description, Type: t.Expr.Spec()}
			r.Columns = append(r.Columns, byName[c.Name])
		}
	}
	r.VisibleColumns = func(v *catalog.View) (columns []*catalog.Column) {
		for _, c := range m.seen(v, reveal).Visible {
			columns = append(columns, byName[c.Name])
		}
		return columns
	}
	if reveal.Domain == nil {
		r.ShowsKey = func(v *catalog.View) bool { return m.ShowsKey(v, reveal.Root) }
		for _, field := range reveal.Root.Key {
			r.PrimaryKey = append(r.PrimaryKey, field.Name)
		}
	}
	return r
}

// addForeignKey shows a join as a key of its many side, if it only equates dimensions with the other side's primary key.
func (m Model) addForeignKey(join *catalog.Join, relations map[*catalog.Node]*Relation) {
	if m.Joins[join] == nil {
		return
	}
	many, one := join.From, join.To
	columns, references, whole := m.Pairs(join)
	if !m.CoversKey(one, references) {
		many, one, columns, references = one, many, references, columns
	}
	if !whole || !m.CoversKey(one, references) || len(references) != len(one.Key) {
		return
	}
	key := ForeignKey{
		Columns: m.dimensions(many.Fields, columns), Relation: one.Name, References: m.dimensions(one.Key, references),
		Visible: func(v *catalog.View) bool { return !m.Joins[join].IsAltered(v) },
	}
	key.Name = value.TruncateName(cmp.Or(join.Name, many.Name+"_"+strings.Join(key.Columns, "_")+"_"+one.Name+"_fkey"))
	repeats := func(other ForeignKey) bool {
		return other.Name == key.Name || other.Relation == key.Relation && slices.Equal(other.Columns, key.Columns)
	}
	if r := relations[many]; key.Columns != nil && !slices.ContainsFunc(r.ForeignKeys, repeats) {
		r.ForeignKeys = append(r.ForeignKeys, key)
	}
}

// dimensions names a field for each of the model's inputs, or returns nil if one has none.
func (m Model) dimensions(fields []*catalog.Field, inputs []*plan.Column) (names []string) {
	for _, input := range inputs {
		i := slices.IndexFunc(fields, func(f *catalog.Field) bool { return m.Fields[f] != nil && m.Fields[f].Expr == plan.Expr(input) })
		if i < 0 {
			return nil
		}
		names = append(names, fields[i].Name)
	}
	return names
}

func (m Model) readable(v *catalog.View) (relations []*bind.ModelRelation) {
	for _, reveal := range m.Workspace.Reveals {
		if relation := m.seen(v, reveal); relation != nil {
			relations = append(relations, relation)
		}
	}
	return relations
}

func kindOf(r *bind.ModelRelation) string { return either(r.Domain == nil, "node", "reveal") }

func (m Model) relationRows(s *Session) [][]any {
	return rowsOf(m.readable(s.View), func(r *bind.ModelRelation) []any {
		var domain any
		if r.Domain != nil {
			domain = r.Domain.Name
		}
		return []any{r.Name, kindOf(r), domain, nonEmpty(r.Label), nonEmpty(r.Description), nonEmpty(r.AIContext)}
	})
}

func (m Model) fieldRows(s *Session) (rows [][]any) {
	for _, r := range m.readable(s.View) {
		for i, c := range r.Visible {
			var kind, display, format, geo, owner string
			var isHidden, isDate bool
			if d := c.Field.Dimension; d != nil {
				kind, display, geo, isHidden, isDate = "dimension", d.Type, d.GeoType, d.IsHidden, d.IsDate
			} else {
				measure := c.Field.Measure
				kind, display, format, owner, isHidden = either(c.Field.IsMetric(), "metric", "measure"), measure.Type, measure.Format, measure.Owner, measure.IsHidden
			}
			rows = append(rows, []any{
				r.Name, kindOf(r), c.Name, kind, nonEmpty(c.Aggregate), c.Type.String(), nonEmpty(display), nonEmpty(c.Field.Label), nonEmpty(c.Field.Description),
				nonEmpty(format), nonEmpty(geo), nonEmpty(owner), isHidden, isDate, slices.Contains(r.Key, i), slices.Contains(r.SuggestedMetrics, c.Name),
			})
		}
	}
	return rows
}

func (m Model) metricRows(s *Session) (rows [][]any) {
	for _, r := range m.readable(s.View) {
		for _, c := range r.Visible {
			if r.Domain == nil && c.Field.IsMetric() {
				count, last := m.Usage(c.Field)
				rows = append(rows, []any{r.Name, c.Name, c.Field.Measure.Owner, count, last})
			}
		}
	}
	return rows
}
