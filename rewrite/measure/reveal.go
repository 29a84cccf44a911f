package measure

import (
	"slices"
	"strings"

	"portico/catalog"
	"portico/internal/types"
	"portico/rewrite/model"
	"portico/rewrite/plan"
)

// nodeScan is one read of a node. It gains outputs as they are asked for.
type nodeScan struct {
	node  *catalog.Node
	model *model.Model
	query *plan.Select
	scan  *plan.Scan
	// inputs has this read's column for each of the model's stand-ins.
	inputs map[*plan.Column]*plan.Column
	// marker is never NULL, except in a row that an outer join padded in.
	marker *plan.Column
	// key is the primary key as the user sees it. It is nil if that does not tell rows apart.
	key []*plan.Column
	raw []*plan.Column
}

func (x *expander) scanNode(node *catalog.Node) *nodeScan {
	marker := plan.NewOutput("", plan.NewConst(types.Bool, true))
	n := &nodeScan{node: node, model: x.model, scan: plan.NewScan(node.Dataset, nil, false), inputs: map[*plan.Column]*plan.Column{}, marker: marker.Column}
	n.query = &plan.Select{From: n.scan, Outputs: []plan.Output{marker}}
	if x.model.ShowsKey(x.view, node) {
		for _, field := range node.Key {
			n.key = append(n.key, n.input(x.model.Fields[field].Expr.(*plan.Column)))
		}
	}
	x.scans[n.query] = n
	return n
}

func (n *nodeScan) input(standIn *plan.Column) *plan.Column {
	if n.inputs[standIn] == nil {
		if input := n.model.Inputs[standIn]; input.Computed == nil {
			n.inputs[standIn] = n.read(input.Column)
		} else {
			output := plan.NewOutput(standIn.Name, n.inlined(input.Computed))
			n.inputs[standIn], n.query.Outputs = output.Column, append(n.query.Outputs, output)
		}
	}
	return n.inputs[standIn]
}

// inlined copies a template for the node's own query, which cannot read its own outputs.
func (n *nodeScan) inlined(template plan.Expr) plan.Expr {
	return fill(n.model, template, func(standIn *plan.Column) plan.Expr {
		if computed := n.model.Inputs[standIn].Computed; computed != nil {
			return n.inlined(computed)
		}
		return n.input(standIn)
	})
}

func (n *nodeScan) read(field *catalog.Column) *plan.Column {
	column := plan.NewColumn(field.Name, field.Type)
	n.scan.Cols, n.scan.Fields = append(n.scan.Cols, column), append(n.scan.Fields, field)
	relay(n.query, column)
	return column
}

// identity is the columns that tell rows apart, read raw if a gate hides or masks the key. It is nil if there is no key.
func (n *nodeScan) identity() []*plan.Column {
	if n.key != nil {
		return n.key
	}
	if n.raw != nil || slices.ContainsFunc(n.node.Key, func(field *catalog.Field) bool { return n.model.Fields[field] == nil }) {
		return n.raw // part of a key is no key
	}
	var readRaw func(*plan.Column)
	readRaw = func(standIn *plan.Column) {
		switch input := n.model.Inputs[standIn]; {
		case input == nil:
		case input.Computed != nil:
			plan.Reads(input.Computed, readRaw)
		default:
			n.raw = append(n.raw, n.read(&catalog.Column{Type: input.Column.Type, Unmasks: input.Column}))
		}
	}
	for _, field := range n.node.Key {
		plan.Reads(n.model.Fields[field].Expr, readRaw)
	}
	return n.raw
}

// fill copies a template, with an expression of the plan for each of the model's inputs.
func fill(m *model.Model, template plan.Expr, column func(standIn *plan.Column) plan.Expr) plan.Expr {
	cloner := plan.NewCloner()
	plan.Reads(template, func(standIn *plan.Column) {
		if m.Inputs[standIn] != nil {
			cloner.Substitute(standIn, column(standIn))
		}
	})
	return cloner.Expr(template)
}

// reach is a node's read as some part of the plan sees it.
type reach struct {
	*nodeScan
	// carry makes one of the read's columns readable there.
	carry func(*plan.Column) *plan.Column
}

func here(n *nodeScan) reach {
	return reach{n, func(column *plan.Column) *plan.Column { return column }}
}

func (r reach) column(standIn *plan.Column) plan.Expr { return r.carry(r.input(standIn)) }

func (r reach) isPresent() plan.Expr { return plan.Test(plan.IsNotNull, r.carry(r.marker)) }

// link is a node's read, and the condition that joins it to the node before it on a path.
type link struct {
	*nodeScan
	on plan.Expr
}

func (x *expander) link(step catalog.Step, parent reach) link {
	child, template := x.scanNode(step.Node), x.model.Joins[step.Join].Expr
	on := fill(x.model, template, func(standIn *plan.Column) plan.Expr {
		if x.model.Inputs[standIn].Node == step.Node {
			return child.input(standIn)
		}
		return parent.column(standIn)
	})
	// A padded row joins nothing. An equality on one of its columns says so already.
	if !slices.ContainsFunc(plan.Conjuncts(template), func(term plan.Expr) bool {
		left, right, isEquality := plan.Equated(term)
		return isEquality && slices.ContainsFunc([]plan.Expr{left, right}, func(side plan.Expr) bool {
			input := x.model.Inputs[plan.Identified(side)]
			return input != nil && input.Node == step.Parent
		})
	}) {
		on = plan.AllOf(on, parent.isPresent())
	}
	return link{child, on}
}

// links walks a path from a node that is read already.
func (x *expander) links(steps []catalog.Step, from reach) []link {
	var links []link
	for i, step := range steps {
		links = append(links, x.link(step, from))
		from = here(links[i].nodeScan)
	}
	return links
}

func joinAll(from plan.Relation, links []link, kind plan.JoinKind) plan.Relation {
	for _, l := range links {
		from = &plan.Join{Kind: kind, Left: from, Right: l.query, On: l.on}
	}
	return from
}

// instance is one read of a reveal.
type instance struct {
	*catalog.Reveal
	query  *plan.Select
	joined map[*catalog.Node]*nodeScan
	// oneRow has the value of a term over each row alone, once it has been asked for.
	oneRow map[*model.Term]*plan.Column
}

// instantiate joins the nodes that a reveal's filters and the dimensions in use need.
func (x *expander) instantiate(reveal *plan.Reveal) *plan.Select {
	root := x.scanNode(reveal.Of.Root)
	r := &instance{reveal.Of, &plan.Select{From: root.query}, map[*catalog.Node]*nodeScan{root.node: root}, map[*model.Term]*plan.Column{}}
	x.joinRequired(r)
	column := func(standIn *plan.Column) plan.Expr {
		node := x.model.Inputs[standIn].Node
		steps, _ := x.model.Path(r.Reveal, nil, node)
		x.join(r, steps)
		return r.joined[node].input(standIn)
	}
	for _, filter := range x.model.Filters[r.Reveal] {
		r.query.Where = plan.AllOf(r.query.Where, fill(x.model, filter.Expr, column))
	}
	for i, field := range reveal.Fields {
		t := x.model.Fields[field]
		if field.Measure == nil {
			r.query.Outputs = append(r.query.Outputs, plan.Output{Column: reveal.Cols[i], Expr: fill(x.model, t.Expr, column)})
			continue
		}
		x.origin(reveal.Cols[i]).reveal = r
		for _, metric := range t.Metrics {
			if !slices.Contains(x.metrics, metric) {
				x.metrics = append(x.metrics, metric)
			}
		}
	}
	return r.query
}

// joinRequired makes the joins that decide which rows a reveal has, whichever of its fields are read.
func (x *expander) joinRequired(r *instance) {
	if r.Domain == nil || !slices.ContainsFunc(r.Domain.Joins, func(j *catalog.Join) bool { return j.Type != "left" }) {
		return
	}
	var nodes []*catalog.Node
	for _, column := range r.Columns {
		if t := x.model.Fields[column.Field]; t != nil {
			nodes = append(nodes, t.Nodes...)
		}
	}
	for _, filter := range x.model.Filters[r.Reveal] {
		nodes = append(nodes, filter.Nodes...)
	}
	for _, node := range nodes {
		steps, _ := x.model.Path(r.Reveal, nil, node)
		for i, step := range steps {
			if kindOf(step) != plan.LeftJoin && x.model.CanWalk(x.view, r.Reveal, nil, step.Node) {
				x.join(r, steps[:i+1])
			}
		}
	}
}

func kindOf(step catalog.Step) plan.JoinKind {
	if !step.IsForward() {
		return plan.LeftJoin
	}
	return plan.JoinKind(strings.ToUpper(step.Join.Type))
}

func (x *expander) join(r *instance, steps []catalog.Step) {
	for _, step := range steps {
		if r.joined[step.Node] == nil {
			l := x.link(step, here(r.joined[step.Parent]))
			r.joined[step.Node], r.query.From = l.nodeScan, joinAll(r.query.From, []link{l}, kindOf(step))
		}
	}
}

// nearest is the last node on the way to a term's that the reveal has joined, and the steps that are left from there.
func (x *expander) nearest(r *instance, field *catalog.Field, node *catalog.Node) (*nodeScan, []catalog.Step) {
	steps, _ := x.model.Path(r.Reveal, field, node)
	anchor := r.joined[r.Root]
	for ; len(steps) > 0 && r.joined[steps[0].Node] != nil; steps = steps[1:] {
		anchor = r.joined[steps[0].Node]
	}
	return anchor, steps
}

// overTerms copies a measure's expression, with the given value for each of its terms.
func (x *expander) overTerms(field *catalog.Field, value func(*model.Term) plan.Expr) plan.Expr {
	cloner, template, seen := plan.NewCloner(), x.model.Fields[field].Expr, map[*plan.Column]bool{}
	plan.Reads(template, func(standIn *plan.Column) {
		if term := x.model.Terms[standIn]; term != nil && !seen[standIn] {
			seen[standIn] = true
			cloner.Substitute(standIn, value(term))
		}
	})
	return cloner.Expr(template)
}
