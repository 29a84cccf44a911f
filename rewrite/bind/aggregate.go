package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// aggregateCall finishes a call of an aggregate or window function, whose arguments are bound.
// The arguments of WITHIN GROUP are the last of them, and ordered is their ordering.
func (b *binder) aggregateCall(s *scope, node *pg.FuncCall, call *plan.Call, ordered []plan.SortKey) plan.Expr {
	b.admit(call, node.Location)
	b.checkAggregateSyntax(node, call.Func)
	aggregate := &plan.AggregateCall{Typed: call.Typed, Func: call.Func, Args: call.Args, Distinct: node.AggDistinct}
	if node.AggWithinGroup {
		direct := len(call.Args) - len(ordered)
		for i, e := range call.Args[direct:] {
			ordered[i].Expr = e
		}
		aggregate.Args, aggregate.OrderBy = call.Args[:direct], ordered
		b.checkDirectArgs(aggregate, node.Location)
	} else {
		aggregate.OrderBy = b.sortExpressions(s, node.AggOrder)
	}
	if node.AggFilter != nil {
		leave := s.enter(clause{name: "FILTER", aggregates: node.Over != nil})
		aggregate.Filter = b.condition(s, node.AggFilter, "FILTER")
		leave()
	}
	if aggregate.Distinct {
		b.checkDistinct(aggregate, node)
	}
	plan.Operands(aggregate, func(arg *plan.Expr) {
		b.withoutSets(*arg, "the arguments of an aggregate or window function")
		if at, found := b.placeWithin(*arg, plan.IsWindow); found && node.Over != nil {
			b.fail(at, pgerrcode.WindowingError, "window function calls cannot be nested")
		} else if found {
			b.fail(at, pgerrcode.GroupingError, "aggregate function calls cannot contain window function calls")
		}
	})
	if node.Over == nil {
		b.forbidAggregating(aggregate, node.Location)
		return b.hoist(s, aggregate, node.Location)
	}
	if !s.clause.windows {
		return b.fail(node.Location, pgerrcode.WindowingError, "window functions are not allowed in %s", s.clause.name)
	}
	aggregate.Over, b.places[aggregate] = b.window(s, node.Over), node.Location
	return aggregate
}

func (b *binder) checkAggregateSyntax(node *pg.FuncCall, fn *types.Function) {
	wrong := func(format string) { b.fail(node.Location, pgerrcode.WrongObjectType, format, fn.Name) }
	switch needsOrder := fn.Kind == types.OrderedSet || fn.Kind == types.Hypothetical; {
	case needsOrder && !node.AggWithinGroup:
		wrong("WITHIN GROUP is required for ordered-set aggregate %s")
	case !needsOrder && node.AggWithinGroup:
		wrong("%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP")
	case fn.Kind == types.Window && node.Over == nil:
		wrong("window function %s requires an OVER clause")
	case fn.Kind == types.Aggregate && len(fn.Args) == 0 && !node.AggStar:
		wrong("%s(*) must be used to call a parameterless aggregate function")
	case node.Over == nil:
	case needsOrder:
		b.refuse(node.Location, "OVER with ordered-set aggregate %s", fn.Name)
	case node.AggDistinct || node.AggOrder != nil:
		b.refuse(node.Location, "DISTINCT or ORDER BY in a window function's arguments")
	case fn.Kind == types.Window && node.AggFilter != nil:
		b.refuse(node.Location, "FILTER on a window function that is not an aggregate")
	}
}

func (b *binder) checkDirectArgs(call *plan.AggregateCall, at int32) {
	hypothetical := call.Func.Kind == types.Hypothetical
	if hypothetical && len(call.Args) != len(call.OrderBy) || !hypothetical && len(call.Args) != call.Func.DirectArgs {
		b.fail(at, pgerrcode.UndefinedFunction, "function %s does not take %d direct arguments", call.Func.Name, len(call.Args))
		return
	}
	for i := 0; hypothetical && i < len(call.Args); i++ {
		pair := []plan.Expr{call.OrderBy[i].Expr, call.Args[i]}
		b.unify(pair, "WITHIN GROUP", nil)
		call.OrderBy[i].Expr, call.Args[i] = pair[0], pair[1]
	}
}

func (b *binder) checkDistinct(call *plan.AggregateCall, node *pg.FuncCall) {
	for i, arg := range call.Args {
		b.requireComparable(arg.Spec().Type, "equality", start(node.Args[i]))
	}
	for i, key := range call.OrderBy {
		j := slices.IndexFunc(call.Args, func(arg plan.Expr) bool {
			cast, _ := arg.(*plan.Cast) // varchar is passed as text
			return plan.Equal(arg, key.Expr) || cast != nil && cast.Type.Type == types.Text && key.Expr.Spec().Type == types.Varchar && plan.Equal(cast.Arg, key.Expr)
		})
		if j < 0 {
			b.fail(start(node.AggOrder[i].GetSortBy().Node), pgerrcode.InvalidColumnReference,
				"in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
			return
		}
		call.OrderBy[i].Expr = b.copyOf(call.Args[j])
	}
}

// hoist gives an aggregate or GROUPING call to the innermost query whose columns it reads, and returns its column.
func (b *binder) hoist(s *scope, call plan.Expr, at int32) plan.Expr {
	var owner *scope
	plan.Reads(call, func(column *plan.Column) {
		if level := b.facts(column).scope; level != nil && level.depth <= s.depth && (owner == nil || level.depth > owner.depth) {
			owner = level
		}
	})
	if owner == nil {
		owner = s
	}
	if !owner.clause.aggregates {
		return b.fail(at, pgerrcode.GroupingError, "aggregate functions are not allowed in %s", owner.clause.name)
	}
	if inner := b.aggregateIn(owner, call); inner != nil {
		return b.fail(inner.at, pgerrcode.GroupingError, "aggregate function calls cannot be nested")
	}
	b.spend(len(owner.aggregates) / 16)
	if i := slices.IndexFunc(owner.aggregates, func(o plan.Output) bool { return plan.Equal(o.Expr, call) }); i >= 0 {
		return owner.aggregates[i].Column
	}
	output := plan.NewOutput("", call)
	owner.aggregates = append(owner.aggregates, output)
	b.columns[output.Column] = &columnFacts{scope: owner, isAggregate: true, at: at}
	return output.Column
}

func (b *binder) groupingCall(s *scope, node *pg.GroupingFunc) plan.Expr {
	if len(node.Args) > 31 {
		return b.fail(node.Location, pgerrcode.TooManyArguments, "GROUPING must have fewer than 32 arguments")
	}
	grouping := &plan.Form{Typed: plan.Of(types.Int4), Kind: plan.Grouping, Args: b.exprs(s, node.Args)}
	b.places[grouping] = start(node.Args[0])
	return b.hoist(s, grouping, node.Location)
}
