package catalog

import "portico/config"

// addModel declares the nodes and reveals that grants may name, and checks the model's references to
// datasets, connections and nodes. Fields and SQL are for the compiler to check.
func (b *builder) addModel() {
	b.model = newScope[bool](b, "node or reveal")
	b.workspace.model = b.model.values
	nodes := newScope[bool](b, "node")
	for _, node := range b.project.Nodes {
		b.model.declare(node.Name, true)
		b.checkNode(node)
	}
	for _, name := range b.model.names {
		nodes.values[name], nodes.names = true, append(nodes.names, name)
	}
	for _, node := range b.project.Nodes {
		for _, join := range node.Joins {
			nodes.find(join.Node)
		}
	}
	domains := newScope[bool](b, "domain")
	for _, domain := range b.project.Domains {
		domains.declare(domain.Name, true)
		nodes.findAll(domain.Nodes)
		for _, join := range domain.Joins {
			nodes.find(join.From)
			nodes.find(join.Node)
		}
		for _, reveal := range domain.Reveals {
			b.model.declare(reveal.Name, true)
			b.checkReveal(reveal, nodes)
		}
	}
}

func (b *builder) checkNode(node config.Node) {
	if node.Dataset.Text != "" {
		b.datasets.find(node.Dataset)
	}
	if node.Connection.Text != "" {
		b.connections.find(node.Connection)
	}
	fields := newScope[bool](b, "field")
	for _, dimension := range node.Dimensions {
		fields.declare(dimension.Name, true)
	}
	for _, measure := range node.Measures {
		fields.declare(measure.Name, true)
	}
}

func (b *builder) checkReveal(reveal config.Reveal, nodes *scope[bool]) {
	nodes.find(reveal.Node)
	columns := newScope[bool](b, "column")
	for _, field := range reveal.Fields {
		nodes.find(field.Node)
		columns.declare(field.Alias, true)
	}
}
