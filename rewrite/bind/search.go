package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// trail adds the columns of SEARCH and CYCLE to a recursive CTE that is already bound.
type trail struct {
	*binder
	cte   *cte
	union *plan.SetOp
	// toScan are the queries from the recursive term down to its scan of the CTE.
	toScan []*plan.Select
	scan   *plan.CTEScan
}

func (b *binder) searchAndCycle(c *cte) {
	search, cycle := c.node.SearchClause, c.node.CycleClause
	if search == nil && cycle == nil || b.err != nil {
		return
	}
	if !c.plan.Recursive {
		b.fail(c.node.Location, pgerrcode.SyntaxError, "WITH query is not recursive")
		return
	}
	t := &trail{binder: b, cte: c, union: c.plan.Query.From.(*plan.SetOp)}
	t.union.Left, t.union.Right = plan.Wrap(t.union.Left), plan.Wrap(t.union.Right)
	if !t.find(t.union.Right.From) {
		b.refuse(c.recursesAt, "SEARCH or CYCLE with a recursive reference in this place")
		return
	}
	if search != nil {
		t.search(search)
	}
	if cycle != nil && b.err == nil {
		t.cycle(cycle)
	}
	c.columns = c.plan.Query.Columns()
}

func (t *trail) find(relation plan.Relation) bool {
	switch relation := relation.(type) {
	case *plan.CTEScan:
		t.scan = relation
		return relation.CTE == t.cte.plan
	case *plan.Join:
		return t.find(relation.Left) || t.find(relation.Right)
	case *plan.Select:
		if t.find(relation.From) {
			t.toScan = append(t.toScan, relation)
			return true
		}
	}
	return false
}

// add makes a column of the CTE, from its first value and a way to find each next one. It gives the previous row's.
func (t *trail) add(name string, at int32, first plan.Expr, next func(previous plan.Expr) plan.Expr) plan.Expr {
	if slices.ContainsFunc(t.union.Cols, func(column *plan.Column) bool { return column.Name == name }) {
		t.fail(at, pgerrcode.SyntaxError, "column name %q already used in WITH query column list", name)
	}
	previous, column := plan.NewColumn(name, first.Spec()), plan.NewColumn(name, first.Spec())
	t.scan.Cols, t.union.Cols = append(t.scan.Cols, previous), append(t.union.Cols, column)
	for _, query := range t.toScan {
		query.Outputs = append(query.Outputs, plan.Output{Column: previous, Expr: previous})
	}
	t.union.Left.Outputs = append(t.union.Left.Outputs, plan.NewOutput(name, first))
	t.union.Right.Outputs = append(t.union.Right.Outputs, plan.NewOutput(name, next(previous)))
	t.cte.plan.Query.Outputs = append(t.cte.plan.Query.Outputs, plan.Output{Column: column, Expr: column})
	return previous
}

// row is the named columns of one side of the union, after any leading values.
func (t *trail) row(side *plan.Select, list []*pg.Node, at int32, leading ...plan.Expr) plan.Expr {
	for _, name := range names(list) {
		i := slices.IndexFunc(t.cte.columns, func(column *plan.Column) bool { return column.Name == name })
		if i < 0 {
			return t.fail(at, pgerrcode.SyntaxError, "column %q not in WITH query column list", name)
		}
		leading = append(leading, side.Outputs[i].Column)
	}
	return t.unnamedRow(leading)
}

// path adds an array of the rows on the way to this one.
func (t *trail) path(name string, list []*pg.Node, at int32) (previous plan.Expr) {
	seed := t.row(t.union.Left, list, at)
	first := &plan.Form{Typed: plan.Of(t.arrayOf(seed.Spec().Type, at)), Kind: plan.Array, Args: []plan.Expr{seed}}
	return t.add(name, at, first, func(previous plan.Expr) plan.Expr {
		fn := types.FunctionBySignature("array_append(anycompatiblearray,anycompatible)")
		return &plan.Call{Typed: first.Typed, Func: fn, Args: []plan.Expr{previous, t.row(t.union.Right, list, at)}}
	})
}

func (t *trail) search(clause *pg.CTESearchClause) {
	list, at := clause.SearchColList, clause.Location
	if !clause.SearchBreadthFirst {
		t.path(clause.SearchSeqColumn, list, at)
		return
	}
	zero, one := plan.NewConst(types.Int8, int64(0)), plan.NewConst(types.Int8, int64(1))
	if first := t.row(t.union.Left, list, at, zero); t.err == nil {
		t.add(clause.SearchSeqColumn, at, first, func(previous plan.Expr) plan.Expr {
			return t.row(t.union.Right, list, at, t.operator(t.cte.body, "+", at, fieldOf(previous, 0), one))
		})
	}
}

func (t *trail) cycle(clause *pg.CTECycleClause) {
	s, at := t.cte.body, clause.Location
	marks := t.exprs(s, []*pg.Node{clause.CycleMarkValue, clause.CycleMarkDefault})
	mark := &plan.Form{Typed: plan.Typed{Type: t.unify(marks, "CYCLE", nil)}, Kind: plan.Case}
	wasMarked := t.add(clause.CycleMarkColumn, at, t.copyOf(marks[1]), func(plan.Expr) plan.Expr { return mark })
	visited, current := t.path(clause.CyclePathColumn, clause.CycleColList, at), t.row(t.union.Right, clause.CycleColList, at)
	repeats := &plan.Quantified{Typed: plan.Of(types.Bool), Operator: t.findOperator("=", at, current, current), Left: current, Array: visited}
	mark.Args = []plan.Expr{repeats, marks[0], marks[1]}
	t.union.Right.Where = t.operator(s, "<>", at, wasMarked, t.copyOf(marks[0]))
}
