package measure

import (
	"slices"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/rewrite/model"
	"portico/rewrite/plan"
)

// grouping is an Aggregate with measures. A term whose node's rows each reach a group once stays among
// its values. The others are computed apart, by node.
type grouping struct {
	*expander
	aggregate *plan.Aggregate
	sources   []*source
}

// source is the rows of one node that reach a grouping.
type source struct {
	reach
	// anchor identifies the source. links lead from it to the node, if the grouping's rows do not include the node's.
	anchor *plan.Column
	links  []link
	// repeats says that a row may reach a group more than once. Then identity tells rows apart.
	repeats  bool
	identity []*plan.Column
	// present is false in a row that an outer join padded in. padded says that the grouping may have such rows.
	present plan.Expr
	padded  bool
	// terms are those that are computed apart.
	terms []sourceTerm
	added []addedTerm
}

// sourceTerm is a term's call on the source's columns.
type sourceTerm struct {
	column *plan.Column
	call   *plan.AggregateCall
	// narrowed is the client's FILTER. A row counts if it passes beside any of the rows that it is joined to.
	narrowed plan.Expr
}

type addedTerm struct {
	term     *model.Term
	narrowed plan.Expr
	column   *plan.Column
}

// group replaces the measures among an Aggregate's values with their terms, which query then combines.
func (x *expander) group(query *plan.Select, aggregate *plan.Aggregate) {
	g, measures := &grouping{expander: x, aggregate: aggregate}, map[*plan.Column]plan.Expr{}
	values := aggregate.Values
	aggregate.Values = slices.DeleteFunc(slices.Clone(values), isMeasureCall)
	for _, value := range values {
		if !isMeasureCall(value) {
			continue
		}
		call := value.Expr.(*plan.AggregateCall)
		column := call.Args[0].(*plan.Column)
		if call.Filter != nil {
			plan.Visitor{Expr: x.readValue}.WalkExpr(&call.Filter)
		}
		measures[value.Column] = x.overTerms(column.Measure, func(term *model.Term) plan.Expr {
			anchor, steps := x.nearest(x.revealOf(column), column.Measure, term.Node)
			from := reach{anchor, func(inner *plan.Column) *plan.Column { return x.carry(column, inner) }}
			return g.add(g.source(from, x.passage(column), steps), term, call.Filter)
		})
	}
	if len(measures) == 0 {
		return
	}
	x.groupings = append(x.groupings, g)
	plan.Expressions(query, plan.Visitor{Expr: func(place *plan.Expr) bool {
		column, _ := (*place).(*plan.Column)
		if e := measures[column]; e != nil {
			*place = plan.Clone(e)
			return false
		}
		return true
	}}.WalkExpr)
}

func isMeasureCall(value plan.Output) bool {
	call, ok := value.Expr.(*plan.AggregateCall)
	return ok && call.Func == plan.MeasureOf
}

// source finds or makes the source of the node at the end of steps. passage has the queries that carry its columns up.
func (g *grouping) source(from reach, passage []*plan.Select, steps []catalog.Step) *source {
	anchor, node := from.carry(from.marker), from.node
	if len(steps) > 0 {
		node = steps[len(steps)-1].Node
	}
	if i := slices.IndexFunc(g.sources, func(s *source) bool { return s.anchor == anchor && s.node == node }); i >= 0 {
		return g.sources[i]
	}
	s := &source{reach: from, anchor: anchor, links: g.links(steps, from)}
	if len(steps) > 0 {
		s.reach = here(s.links[len(steps)-1].nodeScan)
	}
	rows := joinAll(g.aggregate.From, s.links, plan.InnerJoin)
	s.present = s.isPresent()
	s.padded = mayPad(rows, s.query) || len(steps) == 0 && slices.ContainsFunc(passage, func(q *plan.Select) bool { return mayPad(rows, q) })
	if s.repeats = g.mayRepeat(rows, s.query); s.repeats {
		for _, column := range s.reach.identity() {
			s.identity = append(s.identity, s.carry(column))
		}
		if s.identity == nil {
			g.fail(sqlerr.Unsupported("a measure of a node with no primary key, in a query that could repeat its rows,").
				WithHint("Give the node a primary key."))
		}
	}
	g.sources = append(g.sources, s)
	return s
}

// add gives the column that has a term's value in each group.
func (g *grouping) add(s *source, term *model.Term, narrowed plan.Expr) *plan.Column {
	for _, added := range s.added {
		if added.term == term && plan.Equal(added.narrowed, narrowed) {
			return added.column
		}
	}
	t := sourceTerm{plan.NewColumn("", term.Call.Type), fill(g.model, term.Call, s.column).(*plan.AggregateCall), plan.Clone(narrowed)}
	s.added = append(s.added, addedTerm{term, narrowed, t.column})
	if narrowed != nil && !reads(narrowed, g.aggregate.From.Columns(), true) { // else the aggregate could belong to an outer query
		t.narrowed = plan.AllOf(plan.Clone(s.present), t.narrowed)
	}
	if s.links == nil && (!s.repeats || ignoresRepeats(t.call)) {
		g.aggregate.Values = append(g.aggregate.Values, t.value(s.presence(s.padded)))
	} else {
		s.terms = append(s.terms, t)
	}
	return t.column
}

// presence is the condition that keeps padded rows out, if there are any.
func (s *source) presence(padded bool) plan.Expr {
	if !padded {
		return nil
	}
	return plan.Clone(s.present)
}

// value computes the term over rows that do not repeat.
func (t sourceTerm) value(present plan.Expr) plan.Output {
	if skipsPadding(t.call) {
		present = nil
	}
	t.call.Filter = plan.AllOf(present, t.narrowed, t.call.Filter)
	return plan.Output{Column: t.column, Expr: t.call}
}
