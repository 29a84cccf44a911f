package secure

import (
	"slices"

	"portico/rewrite/plan"
)

// mover takes conditions that cannot fail inside fences, where they can use indexes.
type mover struct {
	*risk
	// sealed marks the fences that take nothing in.
	sealed map[*plan.Select]bool
	scans  map[*plan.CTE]int
}

// A pusher reports whether a condition found a fence to go into, and so is needed no more.
type pusher func(plan.Expr) bool

func (m *mover) into(r plan.Relation) pusher {
	return func(condition plan.Expr) bool { return m.push(condition, r) }
}

// intoSides takes a condition of a join's ON, which removes no row of a side that the join preserves.
func (m *mover) intoSides(join *plan.Join) pusher {
	return func(condition plan.Expr) bool {
		return m.pushSide(condition, join, isInnerOr(join, plan.RightJoin), isInnerOr(join, plan.LeftJoin))
	}
}

func isInnerOr(join *plan.Join, kind plan.JoinKind) bool {
	return join.Kind == plan.InnerJoin || join.Kind == kind
}

// moveAll lets a fence read an outer query's columns only on PostgreSQL. Others turn such a query into a join.
func (m *mover) moveAll(root *plan.Select) {
	plan.Visitor{Relation: func(r plan.Relation) {
		if scan, ok := r.(*plan.CTEScan); ok {
			m.scans[scan.CTE]++
		}
	}}.Walk(root)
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
					m.spreadIntoJoins(r.Where, r.From)
					r.Where = m.moveFrom(r.Where, r.From, m.isPostgres && !joinable[r], m.into(r.From))
				}
			case *plan.Aggregate:
				m.spreadIntoJoins(r.Where, r.From)
				r.Where = m.moveFrom(r.Where, r.From, m.isPostgres, m.into(r.From))
			case *plan.Join:
				if r.Kind == plan.InnerJoin { // the ON of an outer join says nothing of the rows that it preserves
					m.spreadIntoJoins(r.On, r.Left)
				}
				r.On = m.moveFrom(r.On, r, false, m.intoSides(r))
			}
		},
	}.Walk(root)
}

// moveFrom offers each term of a condition to push, and returns those that stay.
func (m *mover) moveFrom(condition plan.Expr, from plan.Relation, correlated bool, push pusher) plan.Expr {
	if condition == nil || from == nil {
		return condition
	}
	own, terms := columnSet(from), plan.Conjuncts(condition)
	m.spreadConstants(terms, terms, func(derived plan.Expr) bool { return readsAny(derived, from) && push(derived) })
	return plan.AllOf(slices.DeleteFunc(terms, func(term plan.Expr) bool {
		movable := m.isMovable(term)
		plan.Reads(term, func(column *plan.Column) { movable = movable && (own[column] || correlated && m.isStored(column)) })
		return movable && push(term)
	})...)
}

func (m *mover) isMovable(e plan.Expr) bool {
	return !plan.Contains(e, plan.IsSubquery) && !m.canFail(e)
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
		return m.pushSide(condition, r, isInnerOr(r, plan.LeftJoin), isInnerOr(r, plan.RightJoin))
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
	case *plan.CTEScan:
		inScope := true
		plan.Reads(condition, func(column *plan.Column) { inScope = inScope && slices.Contains(r.Cols, column) })
		return inScope && m.scans[r.CTE] == 1 && !r.CTE.Recursive && m.pushRenamed(condition, r.Cols, r.CTE.Query)
	case *plan.SetOp: // either side may take a copy, so the condition stays
		m.pushRenamed(condition, r.Cols, r.Left)
		m.pushRenamed(condition, r.Cols, r.Right)
	}
	return false
}

// pushRenamed passes a condition on columns to the query whose outputs they read, one for one.
func (m *mover) pushRenamed(condition plan.Expr, columns []*plan.Column, query *plan.Select) bool {
	outputs := make([]plan.Output, len(columns))
	for i, column := range columns {
		outputs[i] = plan.Output{Column: column, Expr: query.Outputs[i].Column}
	}
	return m.pushThrough(condition, outputs, query)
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

// spreadIntoJoins spreads the constants of a condition, which every row of from must pass, along the ON clauses in from.
func (m *mover) spreadIntoJoins(condition plan.Expr, from plan.Relation) {
	for join, ok := from.(*plan.Join); ok && isInnerOr(join, plan.LeftJoin); join, ok = join.Left.(*plan.Join) {
		m.spreadConstants(plan.Conjuncts(condition), plan.Conjuncts(join.On), m.intoSides(join))
	}
}

// spreadConstants turns the term `a.id = 7` and the link `b.ref = a.id` into `b.ref = 7` inside b's fence,
// as the warehouse would have done without one.
func (m *mover) spreadConstants(terms, links []plan.Expr, push pusher) {
	pinned := map[*plan.Column]*plan.Call{}
	for _, term := range terms {
		if call, left, _ := equality(term); left != nil && !plan.Contains(call.Args[1], plan.IsColumn) && m.isMovable(term) {
			pinned[left] = call
		}
	}
	for _, link := range links {
		_, left, right := equality(link)
		if pinned[left] == nil {
			left, right = right, left
		}
		if pin := pinned[left]; pin != nil && right != nil && pinned[right] == nil && right.Type == left.Type {
			derived := plan.Clone(pin).(*plan.Call)
			if derived.Args[0] = right; m.isMovable(derived) {
				push(derived)
			}
		}
	}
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
