package plan

import "slices"

// Unique reports whether no two rows of a scan have the same value in one of its columns.
// Its methods simplify look-ups by such a column. The plan must be pruned before and after them.
type Unique func(scan *Scan, column int) bool

// sought is what a condition looks up in a scan, or nil if it could match several rows.
func (isUnique Unique) sought(scan *Scan, condition Expr) Expr {
	test, _ := condition.(*Call)
	if test == nil || test.Operator == nil || test.Operator.Name != "=" {
		return nil
	}
	for i, column := range scan.Cols {
		if side := slices.Index(test.Args, Expr(column)); side >= 0 && isUnique(scan, i) {
			return test.Args[1-side]
		}
	}
	return nil
}

// DropIdleJoins takes out each left join that only looks up a row that nothing reads.
func (isUnique Unique) DropIdleJoins(root *Select) {
	reads := map[Expr]int{}
	Visitor{Expr: func(place *Expr) bool { reads[*place]++; return true }}.Walk(root)
	isIdle := func(join *Join) bool {
		scan, _ := join.Right.(*Scan)
		return join.Kind == LeftJoin && scan != nil && len(scan.Cols) == 1 && reads[scan.Cols[0]] == 1 &&
			isUnique.sought(scan, join.On) != nil && !Contains(join.On, IsVolatile)
	}
	Visitor{Relation: func(r Relation) {
		Sources(r, func(place *Relation) {
			for join, ok := (*place).(*Join); ok && isIdle(join); join, ok = (*place).(*Join) {
				*place = join.Left
			}
		})
	}}.Walk(root)
}

// JoinLookups makes left joins of the scalar subqueries in a select list that only look up rows by its columns.
// Those need neither to be decorrelated nor to be checked for a second row.
func (isUnique Unique) JoinLookups(root *Select) {
	Visitor{Relation: func(r Relation) {
		s, ok := r.(*Select)
		if !ok || s.From == nil {
			return
		}
		var visit func(*Expr)
		visit = func(place *Expr) {
			Operands(*place, visit)
			subquery, ok := (*place).(*Subquery)
			if !ok || subquery.Kind != ScalarSubquery || subquery.Query.With != nil || !subquery.Query.IsRowwise() {
				return
			}
			inner := subquery.Query
			if joined := isUnique.join(s.From, inner.From, Conjuncts(inner.Where)); joined != nil {
				s.From, *place = joined, &Form{subquery.Typed, Case, []Expr{inner.Where, inner.Outputs[0].Expr, &Const{Typed: subquery.Typed}}}
			}
		}
		eachOutput(s.Outputs, visit)
	}}.Walk(root)
}

// join adds a list of scans to left, each on the condition that looks it up. It is nil if one has none.
func (isUnique Unique) join(left, scans Relation, conditions []Expr) Relation {
	switch r := scans.(type) {
	case *Join:
		if left = isUnique.join(left, r.Left, conditions); left != nil && r.Kind == InnerJoin && r.On == nil {
			return isUnique.join(left, r.Right, conditions)
		}
	case *Scan:
		for _, condition := range conditions {
			if key, ok := isUnique.sought(r, condition).(*Column); ok && slices.Contains(left.Columns(), key) {
				return &Join{Kind: LeftJoin, Left: left, Right: r, On: Clone(condition)}
			}
		}
	}
	return nil
}
