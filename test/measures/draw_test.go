package measures_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// null stands for NULL among the small integers that every column holds.
const null = -1000

// The columns of every drawn table. The key is id, or id and part; ref+i refers to node i.
const (
	id = iota
	part
	label
	amount
	ref
	maxNodes = 5
)

var columnNames = strings.Fields("id part label amount ref0 ref1 ref2 ref3 ref4")

// world is a drawn model with its data: a tree of nodes, and a reveal rooted at one of them.
type world struct {
	name  string
	nodes []*node
	edges []*edge
	root  *node
}

type node struct {
	name      string
	index     int
	composite bool
	// keyed says that a Data Key hides the rows whose amount is 1. rows leaves those out, and stored has them all.
	keyed        bool
	rows, stored [][]int
}

// edge is a join: from's columns equal to's, pair by pair.
type edge struct {
	from, to *node
	kind     string
	pairs    [][2]int
	// also is a further condition, or nil.
	also *condition
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func drawWorld(r *rand.Rand, name string) *world {
	w := &world{name: name}
	for i := range 2 + r.IntN(maxNodes-1) {
		n := drawNode(r, fmt.Sprintf("%s_n%d", name, i), i)
		if i > 0 { // the first node as every parent is a star, and the last a snowflake
			w.edges = append(w.edges, drawEdge(r, pick(r, w.nodes[0], w.nodes[i-1], pick(r, w.nodes...)), n))
		}
		w.nodes = append(w.nodes, n)
	}
	w.root = pick(r, w.nodes...)
	return w
}

func drawNode(r *rand.Rand, name string, index int) *node {
	n := &node{name: name, index: index, composite: r.IntN(4) == 0, keyed: r.IntN(3) == 0}
	for i := range pick(r, 0, 1, 3, 4, 5, 6, 7, 8) {
		row := []int{i, r.IntN(2), pick(r, null, 0, 1, 1, 2), pick(r, null, 1, 5, 5, 5, 8, -3)}
		if n.composite {
			row[id], row[part] = i/2, i%2
		}
		for range maxNodes {
			row = append(row, pick(r, null, 0, 0, 1, 1, 2, 3, 99))
		}
		if n.stored = append(n.stored, row); !n.keyed || row[amount] != 1 {
			n.rows = append(n.rows, row)
		}
	}
	return n
}

func drawEdge(r *rand.Rand, a, b *node) *edge {
	if r.IntN(2) == 0 {
		a, b = b, a
	}
	e := &edge{from: a, to: b, kind: pick(r, "left", "left", "left", "left", "left", "left", "inner", "right", "full"), pairs: [][2]int{{ref + b.index, id}}}
	switch r.IntN(8) {
	case 0: // many to many
		e.pairs = [][2]int{{label, label}}
	case 1: // one to one, unless a key is composite
		e.pairs = [][2]int{{id, id}}
	case 2, 3:
		e.pairs = append(e.pairs, [2]int{part, part})
	}
	if r.IntN(5) == 0 {
		e.also = &condition{pick(r, a, b), r.IntN(3)}
	}
	if r.IntN(2) == 0 { // declared from the other end
		e.from, e.to = e.to, e.from
		for i, pair := range e.pairs {
			e.pairs[i] = [2]int{pair[1], pair[0]}
		}
	}
	return e
}

func (e *edge) condition() string {
	var terms []string
	for _, pair := range e.pairs {
		terms = append(terms, fmt.Sprintf("%s.%s = %s.%s", e.from.name, columnNames[pair[0]], e.to.name, columnNames[pair[1]]))
	}
	if e.also != nil {
		terms = append(terms, fmt.Sprintf("%s.label <> %d", e.also.node.name, e.also.value))
	}
	return strings.Join(terms, " AND ")
}

// partner is the node whose count a node's cross-node measure adds to its own sum.
func (w *world) partner(n *node) *node { return w.nodes[(n.index+1)%len(w.nodes)] }

// project collects the files of many worlds.
type project struct {
	script, datasets, keys, cml strings.Builder
	tables                      []string
}

func (p *project) add(w *world) {
	var names, fields []string
	for _, n := range w.nodes {
		p.addNode(w, n)
		names, fields = append(names, n.name), append(fields, n.fields()...)
	}
	fmt.Fprintf(&p.cml, "domain: %s\nnodes: [%s]\nreveals: [{name: %[1]s, node: %[3]s, fields: [%s]}]\njoins:\n",
		w.name, strings.Join(names, ", "), w.root.name, strings.Join(fields, ", "))
	for _, e := range w.edges {
		fmt.Fprintf(&p.cml, "  - {from: %s, node: %s, type: %s, on: %s}\n", e.from.name, e.to.name, e.kind, e.condition())
	}
	p.cml.WriteString("---\n")
}

// fields lists the fields that queries read, under names that tell the nodes apart.
func (n *node) fields() (fields []string) {
	for _, name := range append([]string{"id", "label"}, measureKinds...) {
		fields = append(fields, fmt.Sprintf("%s.%s as %[2]s%d", n.name, name, n.index))
	}
	return fields
}

var measureKinds = strings.Fields("total rows_in values_in mean lowest highest middle fives spread mixed")

const nodeMeasures = `measures:
  - {name: total, type: sum, sql: amount}
  - {name: rows_in, type: count}
  - {name: values_in, type: count_distinct, sql: amount}
  - {name: mean, type: avg, sql: amount}
  - {name: lowest, type: min, sql: amount}
  - {name: highest, type: max, sql: amount}
  - {name: middle, type: median, sql: amount}
  - {name: fives, type: count, filter: amount = 5}
  - {name: spread, sql: "sum(coalesce(amount, 7)) - count(amount)"}
  - {name: mixed, type: derived, sql: total + %s.rows_in}
---
`

func (p *project) addNode(w *world, n *node) {
	p.tables = append(p.tables, n.name)
	fmt.Fprintf(&p.script, "CREATE TABLE %s (%s integer);\n", n.name, strings.Join(columnNames, " integer, "))
	for _, row := range n.stored {
		cells := strings.NewReplacer("[", "", "]", "", " ", ", ", fmt.Sprint(null), "NULL").Replace(fmt.Sprint(row))
		fmt.Fprintf(&p.script, "INSERT INTO %s VALUES (%s);\n", n.name, cells)
	}
	fmt.Fprintf(&p.datasets, "  - {name: %s, columns: [{name: %s, type: integer}]}\n", n.name, strings.Join(columnNames, ", type: integer}, {name: "))
	if n.keyed {
		fmt.Fprintf(&p.keys, "  - {name: %s, dataset: %[1]s, filter: amount IS DISTINCT FROM 1}\n", n.name)
	}
	key := "id"
	if n.composite {
		key = "id, part"
	}
	fmt.Fprintf(&p.cml, "node: %s\ndataset: %[1]s\nprimary_key: [%s]\ndimensions: [{name: %s}]\n"+nodeMeasures,
		n.name, key, strings.Join(columnNames, "}, {name: "), w.partner(n).name)
}
