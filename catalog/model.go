package catalog

import (
	"cmp"
	"slices"

	"portico/config"
)

// Draft has only the datasets and nodes of a project that does not build, so that the mistakes in the nodes' SQL can be
// listed with the rest. It has no nodes if the files or the datasets have mistakes, which that SQL would only repeat.
func Draft(project *config.Project) *Workspace {
	b := newBuilder(project, nil)
	b.addConnections()
	b.addDeployments()
	if b.addDatasets(); len(b.mistakes) > 0 {
		return b.workspace
	}
	b.addImplicitDatasets()
	b.addModel()
	for _, node := range b.workspace.Nodes {
		node.Dataset = cmp.Or(node.Dataset, &Dataset{Implicit: true}) // its columns are unknown
	}
	b.workspace.Reveals = nil
	return b.workspace
}

// addModel resolves the names in nodes, domains and reveals. Their SQL is for the compiler to check.
func (b *builder) addModel() {
	b.model, b.nodes = newScope[*Reveal](b, "node or reveal"), newScope[*Node](b, "node")
	b.workspace.reveals, b.workspace.nodes = b.model.values, b.nodes.values
	for _, declared := range b.project.Nodes {
		b.addNode(declared)
	}
	own := map[*Node][]*Join{}
	for i, declared := range b.project.Nodes {
		own[b.workspace.Nodes[i]] = b.addJoins(declared.Joins)
	}
	domains := newScope[*Domain](b, "domain")
	for _, declared := range b.project.Domains {
		domains.declare(declared.Name, b.addDomain(declared, own))
	}
	var joins []*Join
	for _, node := range b.workspace.Nodes {
		joins = append(joins, node.Joins...)
	}
	everyJoin := NewNetwork(joins, nil, nil)
	for _, node := range b.workspace.Nodes {
		node.Reveal.Network = everyJoin
	}
}

func (b *builder) addNode(declared config.Node) {
	node := &Node{Name: declared.Name.Text, At: declared.Name.At, Labels: declared.Labels}
	if declared.Dataset.Text != "" {
		node.Dataset = b.datasets.find(declared.Dataset)
	} else if own := b.workspace.datasets[node.Name]; own != nil && own.Implicit {
		node.Dataset = own
	}
	node.Reveal = &Reveal{Name: node.Name, At: node.At, Labels: node.Labels, Root: node}
	fields := newScope[*Field](b, "field")
	add := func(name config.Name, field *Field) {
		field.Node, field.Name = node, name.Text
		fields.declare(name, field)
		node.Fields, node.Reveal.Columns = append(node.Fields, field), append(node.Reveal.Columns, RevealColumn{name.Text, name.At, field})
	}
	for _, d := range declared.Dimensions {
		add(d.Name, &Field{Labels: d.Labels, Dimension: &d})
	}
	for _, m := range declared.Measures {
		add(m.Name, &Field{Labels: m.Labels, Measure: &m})
	}
	node.fields, b.fields[node] = fields.values, fields
	for i, field := range fields.findAll(declared.PrimaryKey) {
		if field != nil && field.Measure != nil {
			b.mistake(declared.PrimaryKey[i], "%q is a measure, and a primary key is made of dimensions", field.Name)
		}
		node.Key = append(node.Key, field)
	}
	b.addRelation(declared.Name, node.Reveal)
	if b.nodes.values[node.Name] == nil {
		b.nodes.values[node.Name], b.nodes.names = node, append(b.nodes.names, node.Name)
	}
	b.workspace.Nodes = append(b.workspace.Nodes, node)
}

func (b *builder) addRelation(name config.Name, reveal *Reveal) {
	if len(reveal.Columns) > MaxColumns {
		b.mistake(name, "a node or reveal can have at most %d fields", MaxColumns)
	}
	b.model.declare(name, reveal)
	b.workspace.Reveals = append(b.workspace.Reveals, reveal)
}

func (b *builder) addJoins(all []config.Join) []*Join {
	var joins []*Join
	for _, declared := range all {
		join := &Join{Name: declared.Name.Text, From: b.nodes.find(declared.From), To: b.nodes.find(declared.Node), Type: declared.Type, On: declared.On}
		switch {
		case join.From == nil || join.To == nil:
		case join.From == join.To:
			b.mistake(declared.Node, "a join from node %q to itself is a cycle; give the other end a node of its own on the same dataset", join.To.Name)
		default:
			join.link = readLink(join)
			joins, join.From.Joins = append(joins, join), append(join.From.Joins, join)
		}
	}
	return joins
}

func (b *builder) addDomain(declared config.Domain, own map[*Node][]*Join) *Domain {
	domain := &Domain{Name: declared.Name.Text, Labels: declared.Labels}
	members := map[*Node]bool{nil: true} // an unknown node has been reported
	for _, node := range b.nodes.findAll(declared.Nodes) {
		if !members[node] {
			members[node], domain.Nodes, node.Domains = true, append(domain.Nodes, node), append(node.Domains, domain)
		}
	}
	member := func(name config.Name) *Node {
		node := b.nodes.values[name.Text]
		if !members[node] {
			b.mistake(name, "node %q is not among the nodes of domain %q", name.Text, domain.Name)
			return nil
		}
		return node
	}
	for _, node := range domain.Nodes {
		domain.Joins = append(domain.Joins, filter(own[node], func(j *Join) bool { return members[j.To] })...)
	}
	for _, join := range declared.Joins {
		member(join.From)
		member(join.Node)
	}
	domain.Joins = append(domain.Joins, b.addJoins(declared.Joins)...)
	domain.Network = NewNetwork(domain.Joins, nil, nil)
	b.checkCycles(domain)
	for _, reveal := range declared.Reveals {
		b.addReveal(reveal, domain, func(name config.Name) *Node {
			b.nodes.find(name)
			return member(name)
		})
	}
	b.workspace.Domains = append(b.workspace.Domains, domain)
	return domain
}

func (b *builder) addReveal(declared config.Reveal, domain *Domain, member func(config.Name) *Node) {
	reveal := &Reveal{
		Name: declared.Name.Text, At: declared.Name.At, Labels: declared.Labels, Root: member(declared.Node), Domain: domain,
		Filters: declared.Filters, SuggestedMetrics: config.Texts(declared.SuggestedMetrics), AIContext: declared.AIContext,
	}
	columns, measures := newScope[bool](b, "column"), newScope[bool](b, "measure of this reveal")
	for _, field := range declared.Fields {
		columns.declare(field.Alias, true)
		column := RevealColumn{Name: field.Alias.Text, At: field.Node.At}
		if node := member(field.Node); node != nil {
			column.Field = b.fields[node].find(field.Field)
		}
		if column.Field == nil { // it has been reported
			measures.values[column.Name] = true
		} else if column.Field.Measure != nil {
			measures.values[column.Name], measures.names = true, append(measures.names, column.Name)
		}
		reveal.Columns = append(reveal.Columns, column)
	}
	measures.findAll(declared.SuggestedMetrics)
	if reveal.Network = domain.Network; declared.Via != nil {
		reveal.Network = NewNetwork(domain.Joins, reveal.Root, b.picked(declared.Via, domain))
	}
	b.addRelation(declared.Name, reveal)
}

// picked finds the joins that a reveal's via names.
func (b *builder) picked(via []config.Name, domain *Domain) []*Join {
	var joins []*Join
	for _, name := range via {
		named := filter(domain.Joins, func(j *Join) bool { return j.Name == name.Text })
		if len(named) > 1 {
			b.mistake(name, "%d joins of domain %q are named %q", len(named), domain.Name, name.Text)
		} else if len(named) == 0 {
			b.unknown("join", name, func() (names []string) {
				for _, j := range domain.Joins {
					names = append(names, j.Name)
				}
				return slices.DeleteFunc(names, func(name string) bool { return name == "" })
			})
		}
		joins = append(joins, named...)
	}
	return joins
}
