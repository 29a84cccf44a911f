package model

import (
	"fmt"
	"slices"

	"portico/catalog"
	"portico/rewrite/plan"
)

// Pairs lists the columns of a join's two nodes that its condition sets equal. A side that is an expression is nil.
// whole says that the condition is nothing else.
func (m *Model) Pairs(join *catalog.Join) (from, to []*plan.Column, whole bool) {
	whole = true
	for _, term := range plan.Conjuncts(m.Joins[join].Expr) {
		left, right, isEquality := plan.Equated(term)
		if isEquality && slices.Contains(m.template(left).Nodes, join.To) {
			left, right = right, left
		}
		if !isEquality || slices.Contains(m.template(left).Nodes, join.To) || slices.Contains(m.template(right).Nodes, join.From) {
			whole = false
			continue
		}
		from, to = append(from, plan.Identified(left)), append(to, plan.Identified(right))
	}
	return from, to, whole && !slices.Contains(from, nil) && !slices.Contains(to, nil)
}

// CoversKey reports whether columns include all of a node's primary key.
func (m *Model) CoversKey(node *catalog.Node, columns []*plan.Column) bool {
	return node.Key != nil && !slices.ContainsFunc(node.Key, func(field *catalog.Field) bool {
		t := m.Fields[field]
		return t == nil || !slices.Contains(columns, t.Expr.(*plan.Column))
	})
}

// Risk is what a join does to the rows of its nodes.
type Risk struct {
	Join *catalog.Join
	// Cardinality is, for example, many-to-one. It follows from the primary keys.
	Cardinality string
	// Notes say whose rows the join repeats, and what that means for their measures.
	Notes []string
}

// Risks describes each join that could be bound.
func (m *Model) Risks() []Risk {
	var risks []Risk
	for _, node := range m.Workspace.Nodes {
		for _, join := range node.Joins {
			if m.Joins[join] != nil {
				risks = append(risks, m.risk(join))
			}
		}
	}
	return risks
}

func (m *Model) risk(join *catalog.Join) Risk {
	from, to, _ := m.Pairs(join)
	oneFrom, oneTo := m.CoversKey(join.From, from), m.CoversKey(join.To, to)
	word := map[bool]string{true: "one", false: "many"}
	risk := Risk{Join: join, Cardinality: word[oneFrom] + "-to-" + word[oneTo]}
	repeats := func(node *catalog.Node) {
		note := fmt.Sprintf("fans out %s", node.Name)
		switch hasMeasures := slices.ContainsFunc(node.Fields, func(f *catalog.Field) bool { return f.Measure != nil }); {
		case hasMeasures && node.Key == nil:
			note += ", which has no primary key, so its measures are refused across this join"
		case hasMeasures:
			note += ", whose measures still count each row once"
		}
		risk.Notes = append(risk.Notes, note)
	}
	if !oneTo {
		repeats(join.From)
	}
	if !oneFrom {
		repeats(join.To)
	}
	return risk
}
