package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/rewrite/plan"
)

const (
	maxGroupingSets = 4096
	maxCubeTerms    = 12
)

// grouper binds one GROUP BY clause.
type grouper struct {
	*binder
	scope *scope
	query *plan.Select
	keys  []plan.Output
	// sets is nil for a plain GROUP BY.
	sets [][]int
	// named are the outputs that the clause gave by name or position, with their keys.
	named map[*plan.Output]int
}

func (b *binder) groupBy(s *scope, query *plan.Select, stmt *pg.SelectStmt) *grouper {
	g := &grouper{binder: b, scope: s, query: query}
	if stmt.GroupClause == nil {
		return g
	}
	defer s.enter(inGroupBy)()
	g.named = map[*plan.Output]int{}
	sets := [][]int{{}}
	for _, node := range stmt.GroupClause {
		sets = g.product(sets, g.element(node))
	}
	for i := range sets {
		slices.Sort(sets[i])
		sets[i] = slices.Compact(sets[i])
	}
	if stmt.GroupDistinct {
		slices.SortFunc(sets, slices.Compare)
		sets = slices.CompactFunc(sets, slices.Equal)
	}
	if len(sets) > 1 {
		g.sets = sets
	}
	return g
}

func (g *grouper) product(left, right [][]int) [][]int {
	if len(left)*len(right) > maxGroupingSets {
		g.fail(nowhere, pgerrcode.StatementTooComplex, "too many grouping sets present (maximum %d)", maxGroupingSets)
		return left
	}
	var sets [][]int
	for _, l := range left {
		for _, r := range right {
			if g.spend(len(l)/16 + 1) {
				sets = append(sets, slices.Concat(l, r))
			}
		}
	}
	return sets
}

// element lists the grouping sets that one element of the clause stands for.
func (g *grouper) element(node *pg.Node) [][]int {
	set := node.GetGroupingSet()
	if set == nil {
		return [][]int{g.term(node)}
	}
	sets := [][]int{{}}
	switch set.Kind {
	case pg.GroupingSetKind_GROUPING_SET_ROLLUP:
		for _, term := range set.Content {
			sets = append(g.product(sets[:1], [][]int{g.term(term)}), sets...)
			if g.err != nil {
				return nil
			}
		}
	case pg.GroupingSetKind_GROUPING_SET_CUBE:
		if len(set.Content) > maxCubeTerms {
			g.fail(set.Location, pgerrcode.TooManyColumns, "CUBE is limited to %d elements", maxCubeTerms)
		}
		for _, term := range set.Content {
			sets = g.product(sets, [][]int{g.term(term), {}})
		}
	case pg.GroupingSetKind_GROUPING_SET_SETS:
		sets = nil
		for _, element := range set.Content {
			sets = append(sets, g.element(element)...)
		}
	}
	return sets
}

// term lists the keys of an expression, or of a parenthesised list of them.
func (g *grouper) term(node *pg.Node) []int {
	row := node.GetRowExpr()
	if row == nil || row.RowFormat != pg.CoercionForm_COERCE_IMPLICIT_CAST {
		return []int{g.key(node)}
	}
	var keys []int
	for _, arg := range row.Args {
		keys = append(keys, g.term(arg)...)
	}
	return keys
}

// key binds one expression. Unlike in ORDER BY, a name means an input column before it means an output.
func (g *grouper) key(node *pg.Node) int {
	var output *plan.Output
	if name := bareName(node); name == "" || !slices.ContainsFunc(visibleFields(g.scope.items), func(f field) bool { return f.name == name }) {
		output = g.namedOutput(g.query, node, "GROUP BY")
	}
	var e plan.Expr
	if output == nil {
		e = g.known(g.expr(g.scope, node))
	} else {
		g.typeOutput(output)
		e = output.Expr
		if aggregate := g.aggregateIn(g.scope, e); aggregate != nil {
			g.fail(aggregate.at, pgerrcode.GroupingError, "aggregate functions are not allowed in GROUP BY")
		} else if at, found := g.placeWithin(e, plan.IsWindow); found {
			g.fail(at, pgerrcode.WindowingError, "window functions are not allowed in GROUP BY")
		}
	}
	g.forbidMeasures(e, "GROUP BY", start(node))
	g.requireComparable(e.Spec().Type, "equality", start(node))
	i := g.indexOf(e)
	if i < 0 {
		i, g.keys = len(g.keys), append(g.keys, plan.NewOutput("", e))
		g.inherit(g.keys[i].Column, e)
	}
	if len(g.keys) > maxOutputs {
		g.fail(start(node), pgerrcode.TooManyColumns, "GROUP BY can have at most %d entries", maxOutputs)
	}
	if output != nil {
		g.named[output] = i
	}
	return i
}

func (g *grouper) indexOf(e plan.Expr) int {
	return slices.IndexFunc(g.keys, func(key plan.Output) bool { return plan.Equal(key.Expr, e) })
}

// aggregateIn finds the first of s's aggregates that e reads, or returns nil.
func (b *binder) aggregateIn(s *scope, e plan.Expr) (found *columnFacts) {
	plan.Reads(e, func(column *plan.Column) {
		if facts := b.facts(column); found == nil && facts.isAggregate && facts.scope == s {
			found = facts
		}
	})
	return found
}

// aggregate slides an Aggregate under query, whose expressions then read its keys and values.
func (b *binder) aggregate(s *scope, query *plan.Select, g *grouper, having plan.Expr) {
	if s.recurses && s.aggregates != nil {
		b.fail(b.facts(s.aggregates[0].Column).at, pgerrcode.InvalidRecursion, "aggregate functions are not allowed in a recursive query's recursive term")
	}
	aggregate := &plan.Aggregate{From: query.From, Where: query.Where}
	query.From, query.Where = aggregate, having
	for output, i := range g.named {
		output.Expr = g.keys[i].Column
	}
	plan.Expressions(query, plan.Visitor{Expr: g.regroup}.WalkExpr)
	aggregate.Keys, aggregate.Sets, aggregate.Values = g.keys, g.sets, s.aggregates
	for _, value := range aggregate.Values {
		if grouping, ok := value.Expr.(*plan.Form); ok {
			g.resolveGrouping(grouping, b.placeOf(grouping))
		}
	}
	expandSetKeys(aggregate)
}

// regroup replaces an expression that is a key, and reports a column that is outside every key and aggregate.
func (g *grouper) regroup(place *plan.Expr) bool {
	switch (*place).(type) {
	case *plan.Const, *plan.Param:
		return false
	}
	if i := g.indexOf(*place); i >= 0 {
		*place = g.keys[i].Column
	} else if column, ok := (*place).(*plan.Column); ok {
		switch facts := g.facts(column); {
		case facts.scope != g.scope || facts.isAggregate:
		case column.Measure != nil:
			*place = g.measureValue(g.scope, column, facts.measure, nil, facts.at)
		case g.groupsBy(facts.key): // the column follows from the key, so grouping by it too changes nothing
			for i := range g.sets {
				g.sets[i] = append(g.sets[i], len(g.keys))
			}
			g.keys = append(g.keys, plan.NewOutput("", column))
			*place = last(g.keys).Column
		default:
			g.fail(facts.at, pgerrcode.GroupingError,
				"column %q must appear in the GROUP BY clause or be used in an aggregate function", facts.label)
		}
	}
	return g.spend(len(g.keys) / 16)
}

// groupsBy reports whether every grouping set has all of a primary key.
func (g *grouper) groupsBy(key []*plan.Column) bool {
	return key != nil && !slices.ContainsFunc(key, func(column *plan.Column) bool {
		i := g.indexOf(column)
		return i < 0 || slices.ContainsFunc(g.sets, func(set []int) bool { return !slices.Contains(set, i) })
	})
}

func (g *grouper) resolveGrouping(grouping *plan.Form, at int32) {
	for i, arg := range grouping.Args {
		key := g.indexOf(arg)
		if key < 0 {
			g.fail(at, pgerrcode.GroupingError, "arguments to GROUPING must be grouping expressions of the associated query level")
			return
		}
		grouping.Args[i] = g.keys[key].Column
	}
}

// expandSetKeys computes keys that return sets in a Select of their own, below the grouping.
func expandSetKeys(aggregate *plan.Aggregate) {
	var expanded *plan.Select
	for i, key := range aggregate.Keys {
		if !plan.Contains(key.Expr, plan.ReturnsSet) {
			continue
		}
		if expanded == nil {
			if expanded = (&plan.Select{}); aggregate.From != nil {
				expanded = plan.Wrap(aggregate.From)
			}
			expanded.Where, aggregate.From, aggregate.Where = aggregate.Where, expanded, nil
		}
		output := plan.NewOutput("", key.Expr)
		expanded.Outputs, aggregate.Keys[i].Expr = append(expanded.Outputs, output), output.Column
	}
}
