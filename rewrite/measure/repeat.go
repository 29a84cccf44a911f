package measure

import (
	"slices"

	"portico/rewrite/plan"
)

// contains reports whether a node's query is in r's FROM, at any depth of the relations that a measure passes through.
func contains(r plan.Relation, node *plan.Select) bool {
	found := r == plan.Relation(node)
	plan.Sources(r, func(source *plan.Relation) { found = found || contains(*source, node) })
	return found
}

// mayPad reports whether r may have rows without one of the node's.
func mayPad(r plan.Relation, node *plan.Select) bool {
	switch r := r.(type) {
	case *plan.Select:
		return r != node && (r.From == nil || mayPad(r.From, node))
	case *plan.Join:
		keepsLeft, keepsRight := r.Kind == plan.InnerJoin || r.Kind == plan.LeftJoin, r.Kind == plan.InnerJoin || r.Kind == plan.RightJoin
		return (!keepsLeft || mayPad(r.Left, node)) && (!keepsRight || mayPad(r.Right, node))
	}
	return true
}

// mayRepeat reports whether one of a node's rows can be in a group more than once. It cannot if, given that row
// and the group, keys and equalities leave each other relation at most one row to contribute.
func (g *grouping) mayRepeat(rows plan.Relation, node *plan.Select) bool {
	d := &deduction{scans: g.scans, node: node, unknown: map[*plan.Column]bool{}}
	d.filter(g.aggregate.Where, d.relation(rows))
	for _, key := range g.aggregate.Keys {
		if g.aggregate.Sets == nil {
			delete(d.unknown, plan.Identified(key.Expr))
		}
	}
	for learned := true; learned; {
		before := len(d.rules)
		d.rules = slices.DeleteFunc(d.rules, d.apply)
		learned = len(d.rules) < before
	}
	return d.open > 0
}

// deduction works out what one row of a node fixes.
type deduction struct {
	scans map[*plan.Select]*nodeScan
	node  *plan.Select
	// unknown has the columns that are not fixed yet. Those of outer queries are not in it.
	unknown map[*plan.Column]bool
	// open counts the relations that may still contribute several rows.
	open  int
	rules []rule
}

// rule says that once given is fixed, so is gives, and for a key its whole relation.
type rule struct {
	given, gives []*plan.Column
	isKey        bool
}

func (d *deduction) apply(r rule) bool {
	if slices.ContainsFunc(r.given, func(column *plan.Column) bool { return d.unknown[column] }) {
		return false
	}
	for _, column := range r.gives {
		delete(d.unknown, column)
	}
	if r.isKey {
		d.open--
	}
	return true
}

// relation gathers r's rules, and returns the columns that are defined within it.
func (d *deduction) relation(r plan.Relation) []*plan.Column {
	switch r := r.(type) {
	case nil:
		return nil
	case *plan.Join:
		return d.join(r)
	case *plan.Aggregate:
		if r.Sets == nil {
			return d.leaf(r, r.Columns()[:len(r.Keys)], true)
		}
	case *plan.Select:
		return d.query(r)
	}
	return d.leaf(r, nil, false)
}

// leaf is a relation that has one row for each value of a key, if it has a key at all.
func (d *deduction) leaf(r plan.Relation, key []*plan.Column, hasKey bool) []*plan.Column {
	columns := r.Columns()
	for _, column := range columns {
		d.unknown[column] = true
	}
	if d.open++; hasKey {
		gives := columns
		if query, _ := r.(*plan.Select); d.scans[query] == nil { // it may be lateral, and then its row depends on the rows to its left
			gives = nil
		}
		d.rules = append(d.rules, rule{key, gives, true})
	}
	return columns
}

func (d *deduction) query(q *plan.Select) []*plan.Column {
	limit, _ := q.Limit.(*plan.Const)
	switch scan := d.scans[q]; {
	case q == d.node:
		return q.Columns()
	case scan != nil:
		return d.leaf(q, scan.key, scan.key != nil)
	case limit != nil && limit.Value == int64(1) && !q.WithTies && !contains(q, d.node):
		return d.leaf(q, nil, true)
	case q.Distinct:
		return d.leaf(q, q.Columns(), true)
	}
	columns := d.relation(q.From)
	d.filter(q.Where, columns)
	for _, output := range q.Outputs {
		if plan.Contains(output.Expr, plan.ReturnsSet) {
			d.open++
		}
		if output.Expr != plan.Expr(output.Column) {
			d.unknown[output.Column], columns = true, append(columns, output.Column)
			d.equate(output.Column, output.Expr, columns)
			d.equate(output.Expr, output.Column, columns)
		}
	}
	return columns
}

// join follows an outer join's condition only into a side that it pads. If the node's row is on such a side, it was matched.
func (d *deduction) join(j *plan.Join) []*plan.Column {
	left, right := d.relation(j.Left), d.relation(j.Right)
	if j.Kind == plan.FullJoin && !contains(j, d.node) { // one row on each side can make two
		d.open++
	}
	if j.Kind == plan.InnerJoin || j.Kind == plan.LeftJoin || contains(j.Left, d.node) {
		d.filter(j.On, right)
	}
	if j.Kind == plan.InnerJoin || j.Kind == plan.RightJoin || contains(j.Right, d.node) {
		d.filter(j.On, left)
	}
	return slices.Concat(left, right)
}

// filter lets a condition's equalities fix the given columns.
func (d *deduction) filter(condition plan.Expr, columns []*plan.Column) {
	for _, term := range plan.Conjuncts(condition) {
		if left, right, ok := plan.Equated(term); ok {
			d.equate(left, right, columns)
			d.equate(right, left, columns)
		}
	}
}

func (d *deduction) equate(target, source plan.Expr, columns []*plan.Column) {
	column := plan.Identified(target)
	if column == nil || !slices.Contains(columns, column) || plan.Contains(source, mayVary) {
		return
	}
	r := rule{gives: []*plan.Column{column}}
	plan.Reads(source, func(read *plan.Column) { r.given = append(r.given, read) })
	d.rules = append(d.rules, r)
}

// mayVary reports whether e can have two values though its operands are fixed. A fixed column may still be
// padded to NULL, so that includes whatever makes a value of NULL.
func mayVary(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Column, *plan.Const, *plan.Param, *plan.Cast:
		return false
	case *plan.Call:
		return !e.Func.Strict || e.Func.ReturnsSet || plan.IsVolatile(e)
	}
	return true
}
