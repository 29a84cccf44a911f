package secure

import (
	"slices"

	"portico/rewrite/plan"
)

// mover takes conditions that cannot fail inside fences, where they can use indexes.
type mover struct {
	*risk
	// correlates says that a fence still holds when it reads an outer query's columns.
	correlates bool
	// sealed marks the fences that take nothing in.
	sealed map[*plan.Select]bool
}

func (m *mover) moveAll(root *plan.Select) {
	// EXISTS and IN become joins unless their conditions are buried, which is better than a lookup for each row.
	joinable := map[plan.Relation]bool{}
	plan.Visitor{
		Expr: func(place *plan.Expr) bool {
			if subquery, ok := (*place).(*plan.Subquery); ok && subquery.Kind != plan.ScalarSubquery && subquery.Kind != plan.ArraySubquery {
				joinable[subquery.Query] = true
			}
			return true
		},
		Relation: func(r plan.Relation) {
			switch r := r.(type) {
			case *plan.Select:
				if !r.Fence {
					r.Where = m.moveFrom(r.Where, r.From, m.correlates && !joinable[r], func(c plan.Expr) bool { return m.push(c, r.From) })
				}
			case *plan.Aggregate:
				r.Where = m.moveFrom(r.Where, r.From, m.correlates, func(c plan.Expr) bool { return m.push(c, r.From) })
			case *plan.Join:
				r.On = m.moveFrom(r.On, r, false, func(c plan.Expr) bool { return m.pushFromOn(c, r) })
			}
		},
	}.Walk(root)
}

// moveFrom offers each term of a condition to push, and returns those that stay.
func (m *mover) moveFrom(condition plan.Expr, from plan.Relation, correlated bool, push func(plan.Expr) bool) plan.Expr {
	if condition == nil || from == nil {
		return condition
	}
	own, terms := columnSet(from), plan.Conjuncts(condition)
	m.spreadConstants(terms, from)
	return plan.AllOf(slices.DeleteFunc(terms, func(term plan.Expr) bool {
		movable := m.isMovable(term)
		plan.Reads(term, func(column *plan.Column) { movable = movable && (own[column] || correlated && m.isStored(column)) })
		return movable && push(term)
	})...)
}

func (m *mover) isMovable(e plan.Expr) bool {
	return !plan.Contains(e, func(e plan.Expr) bool { _, is := e.(*plan.Subquery); return is }) && !m.canFail(e)
}

// isStored reports whether a column is a table's, passed on unchanged.
func (m *mover) isStored(column *plan.Column) bool {
	for {
		sources := m.definitions.Exprs[column]
		if len(sources) != 1 {
			_, stored := m.definitions.Physical[column]
			return stored && m.isSafe(column)
		}
		var isColumn bool
		if column, isColumn = sources[0].(*plan.Column); !isColumn {
			return false
		}
	}
}

func columnSet(r plan.Relation) map[*plan.Column]bool {
	set := map[*plan.Column]bool{}
	for _, column := range r.Columns() {
		set[column] = true
	}
	return set
}

func readsAny(e plan.Expr, r plan.Relation) (reads bool) {
	columns := r.Columns()
	plan.Reads(e, func(column *plan.Column) { reads = reads || slices.Contains(columns, column) })
	return reads
}

// push reports whether a condition on r's rows found a fence to go into.
func (m *mover) push(condition plan.Expr, r plan.Relation) bool {
	switch r := r.(type) {
	case *plan.Join:
		return m.pushSide(condition, r, r.Kind == plan.InnerJoin || r.Kind == plan.LeftJoin, r.Kind == plan.InnerJoin || r.Kind == plan.RightJoin)
	case *plan.Select:
		if r.Fence {
			if m.sealed[r] {
				return false
			}
			r.Where = plan.AllOf(r.Where, condition)
			return true
		}
		return r.IsRowwise() && m.pushThrough(condition, r.Outputs, r.From)
	case *plan.Aggregate:
		onValues := readsAny(condition, &plan.Select{Outputs: r.Values})
		return r.Sets == nil && r.Keys != nil && !onValues && m.pushThrough(condition, r.Keys, r.From)
	}
	return false
}

func (m *mover) pushFromOn(condition plan.Expr, join *plan.Join) bool {
	return m.pushSide(condition, join, join.Kind == plan.InnerJoin || join.Kind == plan.RightJoin, join.Kind == plan.InnerJoin || join.Kind == plan.LeftJoin)
}

func (m *mover) pushSide(condition plan.Expr, join *plan.Join, mayLeft, mayRight bool) bool {
	left, right := readsAny(condition, join.Left), readsAny(condition, join.Right)
	return mayLeft && left && !right && m.push(condition, join.Left) || mayRight && right && !left && m.push(condition, join.Right)
}

// pushThrough passes a condition below outputs, if those that it reads are plain columns of the relation there.
func (m *mover) pushThrough(condition plan.Expr, outputs []plan.Output, below plan.Relation) bool {
	if below == nil {
		return false
	}
	cloner, plain, own := plan.NewCloner(), true, columnSet(below)
	plan.Reads(condition, func(column *plan.Column) {
		if i := slices.IndexFunc(outputs, func(o plan.Output) bool { return o.Column == column }); i >= 0 {
			source, _ := outputs[i].Expr.(*plan.Column)
			plain = plain && own[source] && m.isSafe(source)
			cloner.Substitute(column, source)
		}
	})
	return plain && m.push(cloner.Expr(condition), below)
}

// spreadConstants turns `a.id = 7` and a join on `b.ref = a.id` into `b.ref = 7` inside b's fence,
// as the warehouse would have done without one.
func (m *mover) spreadConstants(terms []plan.Expr, from plan.Relation) {
	pinned := map[*plan.Column]*plan.Call{}
	for _, term := range terms {
		if call, left, right := equality(term); left != nil && right == nil && m.isMovable(term) && !plan.Contains(call.Args[1], isColumn) {
			pinned[left] = call
		}
	}
	spread := func(links []plan.Expr, push func(plan.Expr) bool) {
		for _, link := range links {
			_, left, right := equality(link)
			if pinned[left] == nil {
				left, right = right, left
			}
			if pin := pinned[left]; pin != nil && right != nil && pinned[right] == nil && right.Type == left.Type && m.isSafe(right) {
				derived := plan.Clone(pin).(*plan.Call)
				derived.Args[0] = right
				push(derived)
			}
		}
	}
	if len(pinned) == 0 {
		return
	}
	spread(terms, func(c plan.Expr) bool { return readsAny(c, from) && m.push(c, from) })
	for join, ok := from.(*plan.Join); ok && (join.Kind == plan.InnerJoin || join.Kind == plan.LeftJoin); join, ok = join.Left.(*plan.Join) {
		spread(plan.Conjuncts(join.On), func(c plan.Expr) bool { return m.pushFromOn(c, join) })
	}
}

func isColumn(e plan.Expr) bool {
	_, is := e.(*plan.Column)
	return is
}

// equality gives the sides of `=` that are columns.
func equality(e plan.Expr) (call *plan.Call, left, right *plan.Column) {
	call, _ = e.(*plan.Call)
	if call == nil || call.Operator == nil || call.Operator.Name != "=" {
		return nil, nil, nil
	}
	left, _ = call.Args[0].(*plan.Column)
	right, _ = call.Args[1].(*plan.Column)
	return call, left, right
}
