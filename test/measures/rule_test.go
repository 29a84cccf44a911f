package measures_test

import (
	"maps"
	"math"
	"slices"
)

// This file reads the rule literally: it lists joined rows, and for each group the set of a node's rows that reach it.

// joined has, for each node, the index of its row, or one of these.
type joined [maxNodes]int

const (
	padded   = -1
	unjoined = -2
)

func (j joined) cell(n *node, column int) int {
	if j[n.index] < 0 {
		return null
	}
	return n.rows[j[n.index]][column]
}

// step is an edge, walked from parent to child.
type step struct {
	*edge
	parent, child *node
}

func (w *world) path(from, to, cameFrom *node) ([]step, bool) {
	if from == to {
		return nil, true
	}
	for _, e := range w.edges {
		for _, s := range []step{{e, e.from, e.to}, {e, e.to, e.from}} {
			if s.parent != from || s.child == cameFrom {
				continue
			}
			if rest, found := w.path(s.child, to, from); found {
				return append([]step{s}, rest...), true
			}
		}
	}
	return nil, false
}

func (w *world) stepsTo(from, to *node) []step {
	steps, _ := w.path(from, to, nil)
	return steps
}

func (e *edge) matches(j joined) bool {
	return e.also.holds(j) && !slices.ContainsFunc(e.pairs, func(pair [2]int) bool {
		return j.cell(e.from, pair[0]) == null || j.cell(e.from, pair[0]) != j.cell(e.to, pair[1])
	})
}

// table is the rows of a FROM clause.
type table struct {
	rows []joined
	// blank is a row in which every node so far is padded.
	blank joined
}

func scan(n *node) *table {
	t := &table{blank: joined{unjoined, unjoined, unjoined, unjoined, unjoined}}
	for i := range n.rows {
		t.blank[n.index] = i
		t.rows = append(t.rows, t.blank)
	}
	t.blank[n.index] = padded
	return t
}

func (t *table) join(s step, kind string) {
	if t.blank[s.child.index] != unjoined {
		return
	}
	var rows []joined
	matched := map[int]bool{}
	for _, row := range t.rows {
		before := len(rows)
		for i := range s.child.rows {
			if row[s.child.index] = i; s.matches(row) {
				rows, matched[i] = append(rows, row), true
			}
		}
		if row[s.child.index] = padded; len(rows) == before && (kind == "left" || kind == "full") {
			rows = append(rows, row)
		}
	}
	for i := range s.child.rows {
		if t.blank[s.child.index] = i; !matched[i] && (kind == "right" || kind == "full") {
			rows = append(rows, t.blank)
		}
	}
	t.rows, t.blank[s.child.index] = rows, padded
}

func (s step) kindInReveal() string {
	if s.parent != s.from {
		return "left"
	}
	return s.kind
}

// reveal has the joins that are never pruned, and then those that the dimensions need.
func (w *world) reveal(dimensions []*node) *table {
	t := scan(w.root)
	for _, n := range w.nodes {
		for _, field := range []*node{n, w.partner(n)} {
			steps := w.stepsTo(w.root, field)
			for len(steps) > 0 && steps[len(steps)-1].kindInReveal() == "left" {
				steps = steps[:len(steps)-1]
			}
			for _, s := range steps {
				t.join(s, s.kindInReveal())
			}
		}
	}
	for _, n := range dimensions {
		for _, s := range w.stepsTo(w.root, n) {
			t.join(s, "left")
		}
	}
	return t
}

// reached lists the amounts of the distinct rows of target that a group's rows lead to. A node is its own root,
// so then only the path's first node is taken from the joined row.
func (w *world) reached(group []joined, root, target *node, inReveal bool) (amounts []int) {
	steps, anchor := w.stepsTo(root, target), root
	for inReveal && len(steps) > 0 && len(group) > 0 && group[0][steps[0].child.index] != unjoined {
		anchor, steps = steps[0].child, steps[1:]
	}
	rows := scan(anchor)
	rows.rows = slices.DeleteFunc(rows.rows, func(row joined) bool {
		return !slices.ContainsFunc(group, func(member joined) bool { return member[anchor.index] == row[anchor.index] })
	})
	for _, s := range steps {
		rows.join(s, "inner")
	}
	distinct := map[int]int{}
	for _, row := range rows.rows {
		distinct[row[target.index]] = row.cell(target, amount)
	}
	return slices.Sorted(maps.Values(distinct))
}

// measure is NaN for NULL.
func (w *world) measure(kind string, n *node, group []joined, inReveal bool) float64 {
	root := n
	if inReveal {
		root = w.root
	}
	all := w.reached(group, root, n, inReveal)
	values, sum := slices.DeleteFunc(slices.Clone(all), func(v int) bool { return v == null }), 0.0
	for _, v := range values {
		sum += float64(v)
	}
	count := len(values)
	switch {
	case kind == "rows_in":
		return float64(len(all))
	case kind == "values_in":
		return float64(len(slices.Compact(values)))
	case kind == "fives":
		return float64(len(slices.DeleteFunc(values, func(v int) bool { return v != 5 })))
	case kind == "spread" && len(all) > 0:
		return sum + float64(7*(len(all)-count)-count)
	case count == 0:
		return math.NaN()
	}
	return map[string]float64{
		"total": sum, "mean": sum / float64(count), "lowest": float64(values[0]), "highest": float64(values[count-1]),
		"middle": float64(values[(count-1)/2]+values[count/2]) / 2, "mixed": sum + float64(len(w.reached(group, root, w.partner(n), inReveal))),
	}[kind]
}
