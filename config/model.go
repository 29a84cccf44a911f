package config

import (
	"regexp"
	"slices"

	"portico/internal/suggest"
)

// Labels are what people and their tools read about a part of the model.
type Labels struct {
	Label       string `key:"label,prose" doc:"The name shown in pickers."`
	Description string `key:"description,prose"`
}

// Node is a table of the model, with its fields and joins. It has either a Dataset or a Table.
type Node struct {
	Name       Name `key:"node,required" doc:"The node's name in the schema public."`
	Dataset    Name `key:"dataset" doc:"The dataset that holds the node's rows."`
	Table      Name `key:"table" doc:"In place of a dataset: a table, in the warehouse's notation."`
	Connection Name `key:"connection" doc:"The connection that holds the table."`
	Labels
	// PrimaryKey is the whole key, whether the file gives it here or on dimensions.
	PrimaryKey []Name      `key:"primary_key" doc:"The dimensions that tell rows apart."`
	Dimensions []Dimension `key:"dimensions|attributes"`
	Measures   []Measure   `key:"measures|metrics"`
	Joins      []Join      `key:"joins"`
}

func (m *Node) finish(d *decoder, n *node) {
	if d.has(n, "dataset") == d.has(n, "table") {
		d.mistake(n.at, "a node needs either a dataset or a table")
	} else if d.has(n, "connection") && d.has(n, "dataset") {
		d.mistake(n.place("connection"), "connection goes with table: a dataset's mappings choose its connection")
	}
	declared := slices.Clone(m.PrimaryKey)
	for _, dimension := range m.Dimensions {
		switch name := dimension.Name; {
		case !dimension.PrimaryKey:
		case len(declared) == 0:
			m.PrimaryKey = append(m.PrimaryKey, name)
		case !slices.Contains(Texts(declared), name.Text):
			d.add(name.Mistake("dimension %q is marked as a primary key, but the node's primary_key leaves it out", name.Text))
		}
	}
	for i := range m.Joins {
		if join := &m.Joins[i]; join.From.Text == "" {
			join.From = m.Name
		} else if join.From.Text != m.Name.Text {
			d.add(join.From.Mistake("a node's join starts from that node: leave out from, or move the join to a domain"))
		}
	}
}

// Dimension is a field to group or filter by.
type Dimension struct {
	Name Name   `key:"name,required"`
	Type string `key:"type" doc:"How to display it. Its SQL type comes from its expression."`
	// SQL has no text if the dimension is the column of its own name.
	SQL  SQL    `key:"sql" doc:"An expression. Without one, the column of the same name."`
	Role string `key:"role" enum:"primary_key,foreign_key"`
	// PrimaryKey is also set by the role of that name.
	PrimaryKey bool   `key:"primary_key" doc:"The same as role: primary_key."`
	IsHidden   bool   `key:"is_hidden" doc:"Hides the field from pickers. It secures nothing."`
	IsDate     bool   `key:"is_date" doc:"Offers time grains for the field."`
	GeoType    string `key:"geo_type" doc:"The kind of place that the field names, such as country."`
	Labels
}

func (m *Dimension) finish(*decoder, *node) {
	m.PrimaryKey = m.PrimaryKey || m.Role == "primary_key"
}

// MeasureKind says how a measure aggregates its SQL.
type MeasureKind string

// The kinds of measure. The SQL of a Derived one combines other measures; that of a Raw one is a whole aggregate.
const (
	Sum           MeasureKind = "sum"
	Count         MeasureKind = "count"
	CountDistinct MeasureKind = "count_distinct"
	Avg           MeasureKind = "avg"
	Min           MeasureKind = "min"
	Max           MeasureKind = "max"
	Median        MeasureKind = "median"
	Derived       MeasureKind = "derived"
	Raw           MeasureKind = "raw"
)

var namedKinds = []MeasureKind{Sum, Count, CountDistinct, Avg, Min, Max, Median, Derived}

// Measure is an aggregate over a node's rows. One with an Owner is a metric.
type Measure struct {
	Name Name `key:"name,required"`
	Kind MeasureKind
	// Type is how to display it. A type in the file that names a kind becomes Kind instead.
	Type string `key:"type" doc:"How to aggregate sql; or how to display it, if sql is a whole aggregate." enum:"sum,count,count_distinct,avg|average,min,max,median,derived,number,integer|int,bigint,float|double,decimal,numeric,currency,percent|percentage,string|text,boolean,date,time,datetime,timestamp"`
	// SQL has no text only for a Count of rows.
	SQL      SQL    `key:"sql"`
	Filter   SQL    `key:"filter" doc:"A condition that narrows the rows that are aggregated."`
	Owner    string `key:"owner" doc:"Makes the measure a metric, whose use is counted."`
	Format   string `key:"format,prose" doc:"How to format the number for display."`
	IsHidden bool   `key:"is_hidden" doc:"Hides the field from pickers. It secures nothing."`
	Labels
}

func (m *Measure) finish(d *decoder, n *node) {
	typeIsWrong := m.Type == "" && d.has(n, "type")
	m.Kind = Raw
	if kind := MeasureKind(m.Type); slices.Contains(namedKinds, kind) {
		m.Kind, m.Type = kind, ""
	}
	if m.Kind != Count && !typeIsWrong && !d.has(n, "sql") {
		d.mistake(n.at, "a measure needs sql, unless its type is count")
	}
}

// Join leads from one node to another.
type Join struct {
	// Name may have no text.
	Name Name `key:"name" doc:"Lets a reveal pick this join with via."`
	// From is always set. For a node's own join it is that node.
	From Name `key:"from" doc:"The node that the join starts from. A node's own joins leave it out."`
	Node Name `key:"node,required" doc:"The node that the join leads to."`
	// Type is left unless the file says otherwise.
	Type string `key:"type" enum:"left,inner,right,full"`
	On   SQL    `key:"on,required" doc:"The join's condition."`
}

func (j *Join) finish(*decoder, *node) {
	if j.Type == "" {
		j.Type = "left"
	}
}

// Domain says which nodes combine, and how.
type Domain struct {
	Name Name `key:"domain,required"`
	Labels
	Nodes   []Name   `key:"nodes,required"`
	Joins   []Join   `key:"joins" doc:"Joins beyond those that the nodes declare."`
	Reveals []Reveal `key:"reveals"`
}

func (m *Domain) finish(d *decoder, _ *node) {
	for _, join := range m.Joins {
		if join.From.At == (Position{}) && join.Node.Text != "" {
			d.mistake(join.Node.At, "a domain's join needs from, the node that it starts from")
		}
	}
}

// Reveal is a certified wide table.
type Reveal struct {
	Name Name `key:"name,required" doc:"The reveal's name in the schema public."`
	Node Name `key:"node,required" doc:"The root node, whose rows the reveal has."`
	Labels
	Fields           []Field `key:"fields,required" doc:"Each is node.field, or node.field as alias."`
	Filters          []SQL   `key:"filters|filter,explicit" doc:"Conditions that every row meets."`
	Via              []Name  `key:"via" doc:"The names of the joins to take where two paths lead to a node."`
	SuggestedMetrics []Name  `key:"suggested_metrics" doc:"The measures to offer first."`
	AIContext        string  `key:"ai_context,prose" doc:"What an assistant should know before it queries the reveal."`
}

// Field is a column of a reveal.
type Field struct {
	Node, Field Name
	// Alias is the column's name: the field's own, unless the file gives another.
	Alias Name
}

var fieldForm = regexp.MustCompile(`^\s*([^\s.]+)\.([^\s.]+)(?:\s+(?i:as)\s+(?:"([^"]+)"|([^\s."]+)))?\s*$`)

func (f *Field) decodeText(d *decoder, text Name) {
	match := fieldForm.FindStringSubmatchIndex(text.Text)
	if match == nil {
		d.add(text.Mistake("field %q must be written node.field, or node.field as alias", text.Text))
		return
	}
	part := func(group int) Name {
		start, end := match[2*group], match[2*group+1]
		return Name{text.Text[start:end], text.origin.position(start), text.origin}
	}
	*f = Field{part(1), part(2), part(2)}
	for _, alias := range []int{3, 4} {
		if match[2*alias] >= 0 {
			f.Alias = part(alias)
		}
	}
}

// model decodes one document of a CML file.
func (d *decoder) model(document *node) {
	for _, entry := range document.entries {
		switch suggest.Nearest(entry.key.text, []string{"node", "domain"}) {
		case "node":
			if entry.value.kind != listNode { // else a domain's `nodes`
				d.project.Nodes = append(d.project.Nodes, decodeAs[Node](d, document))
				return
			}
		case "domain":
			d.project.Domains = append(d.project.Domains, decodeAs[Domain](d, document))
			return
		}
	}
	d.lose(document.at, "a CML document starts with `node: NAME` or `domain: NAME`")
}
