package measure

import (
	"slices"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/rewrite/plan"
)

// maxSetKeys is how many keys one GROUPING call can tell apart.
const maxSetKeys = 31

// rewriter builds a grouping's branches: Aggregates over the same rows, with the same key columns.
type rewriter struct {
	*grouping
	from  plan.Relation
	where plan.Expr
	keys  []plan.Output
	// sets are the grouping sets, each once, and set says which one a row belongs to. Both are nil for a plain GROUP BY.
	sets [][]int
	set  *plan.Column
	// shared holds the rows if they must be computed only once.
	shared *plan.CTE
}

// rewrite changes the Aggregate in place, keeping its columns.
func (g *grouping) rewrite() {
	apart := slices.DeleteFunc(slices.Clone(g.sources), func(s *source) bool { return s.terms == nil })
	if len(apart) == 0 {
		return
	}
	a := g.aggregate
	r := &rewriter{grouping: g, from: a.From, where: a.Where, keys: a.Keys}
	if a.Sets != nil {
		if len(a.Keys) > maxSetKeys {
			g.fail(sqlerr.Unsupported("a measure across a join, under grouping sets of more than %d keys,", maxSetKeys))
		}
		r.set = plan.NewColumn("", types.Int4.Plain())
		r.sets = slices.CompactFunc(slices.SortedFunc(slices.Values(a.Sets), slices.Compare), slices.Equal)
	}
	// One branch must have every group. If a source's branch can be that one, the rows are read once less.
	lead := slices.IndexFunc(apart, func(s *source) bool {
		return a.Sets == nil && (len(a.Values) == 0 || s.links == nil && allSplit(a.Values))
	})
	if (lead < 0 || len(apart) > 1) && !isRepeatable(a) {
		r.share()
	}
	var branches []*plan.Aggregate
	if lead < 0 {
		branches = append(branches, r.plain(r.from, a.Values))
	}
	for i, s := range apart {
		branches = append(branches, r.branch(s, i == lead))
	}
	if len(branches) == 1 {
		*a = *branches[0]
	} else if g.err == nil {
		*a = *r.merge(branches)
	}
}

// isRepeatable reports whether reading a grouping's rows again gives the same ones, at a fair price.
func isRepeatable(a *plan.Aggregate) bool {
	repeatable := true
	plan.Visitor{
		Relation: func(r plan.Relation) {
			switch r := r.(type) {
			case *plan.Select:
				repeatable = repeatable && r.Limit == nil && r.Offset == nil && r.DistinctOn == nil
			case *plan.Aggregate:
				repeatable = repeatable && r == a
			}
		},
		Expr: func(place *plan.Expr) bool {
			repeatable = repeatable && !plan.IsVolatile(*place) && !plan.IsWindow(*place)
			return repeatable
		},
	}.Walk(a)
	return repeatable
}

// share computes the rows and their keys once, in a CTE.
func (r *rewriter) share() {
	rows := plan.Wrap(r.from)
	rows.Where, r.keys = r.where, slices.Clone(r.keys)
	for i, key := range r.keys {
		computed := plan.NewOutput("", key.Expr)
		rows.Outputs, r.keys[i].Expr = append(rows.Outputs, computed), computed.Column
	}
	r.shared = &plan.CTE{Query: r.copyOf(rows), Materialized: true}
	r.from, r.where = &plan.CTEScan{CTE: r.shared, Cols: rows.Columns()}, nil
}

func (r *rewriter) plain(from plan.Relation, values []plan.Output) *plan.Aggregate {
	a := &plan.Aggregate{From: from, Where: r.where, Keys: r.keys, Sets: r.sets, Values: slices.Clone(values)}
	if r.set != nil {
		a.Values = append(a.Values, plan.Output{Column: r.set, Expr: groupingOf(r.keys)})
	}
	return a
}

func groupingOf(keys []plan.Output) plan.Expr {
	if len(keys) == 0 {
		return plan.NewConst(types.Int4, int64(0))
	}
	form := &plan.Form{Typed: plan.Of(types.Int4), Kind: plan.Grouping}
	for _, key := range keys {
		form.Args = append(form.Args, key.Column)
	}
	return form
}

// branch computes a source's terms. The leading branch keeps every group, and computes the Aggregate's own values too.
func (r *rewriter) branch(s *source, leads bool) *plan.Aggregate {
	kind, padded := plan.InnerJoin, s.padded
	if leads && s.links != nil {
		kind, padded = plan.LeftJoin, true
	}
	from := joinAll(r.from, s.links, kind)
	if s.repeats && slices.ContainsFunc(s.terms, func(t sourceTerm) bool { return !ignoresRepeats(t.call) }) {
		return r.distinctBranch(s, from, padded, leads)
	}
	var values []plan.Output
	for _, t := range s.terms {
		values = append(values, t.value(s.presence(padded)))
	}
	return r.plain(from, values)
}

// distinctBranch groups twice: by the keys and the node's row, which leaves each row once in a group, and then by the keys.
func (r *rewriter) distinctBranch(s *source, from plan.Relation, padded, leads bool) *plan.Aggregate {
	inner := &plan.Aggregate{From: from, Where: r.where}
	outer := &plan.Aggregate{From: inner}
	for _, key := range r.keys {
		grouped := plan.NewOutput("", key.Expr)
		inner.Keys, outer.Keys = append(inner.Keys, grouped), append(outer.Keys, plan.Output{Column: key.Column, Expr: grouped.Column})
	}
	if r.set != nil {
		outer.Keys = append(outer.Keys, plan.Output{Column: r.set, Expr: compute(inner, groupingOf(inner.Keys))})
	}

	row, kept := plan.NewCloner(), map[*plan.Column]bool{}
	keep := func(column *plan.Column) {
		if !kept[column] {
			grouped := plan.NewOutput("", groupable(column))
			kept[column], inner.Keys = true, append(inner.Keys, grouped)
			row.Substitute(column, castTo(grouped.Column, column.Type))
		}
	}
	for _, column := range s.identity {
		keep(column)
	}
	available := from.Columns()
	for _, t := range s.terms {
		narrowed := t.narrowed
		t.narrowed = nil
		value := t.value(s.presence(padded))
		plan.Reads(value.Expr, func(column *plan.Column) {
			if slices.Contains(available, column) {
				keep(column)
			}
		})
		call := row.Expr(value.Expr).(*plan.AggregateCall)
		if narrowed != nil {
			call.Filter = plan.AllOf(compute(inner, aggregateOf("bool_or", narrowed)), call.Filter)
		}
		outer.Values = append(outer.Values, plan.Output{Column: t.column, Expr: call})
	}
	for _, set := range r.sets {
		set = slices.Clone(set)
		for i := len(r.keys); i < len(inner.Keys); i++ {
			set = append(set, i)
		}
		inner.Sets = append(inner.Sets, set)
	}
	if leads {
		for _, value := range r.aggregate.Values {
			outer.Values = append(outer.Values, plan.Output{Column: value.Column, Expr: combined(value.Expr.(*plan.AggregateCall), compute(inner, value.Expr))})
		}
	}
	return outer
}

// groupable is a column's value in a type that has equality. json has none, and is its text.
func groupable(column *plan.Column) plan.Expr {
	switch column.Type.Type {
	case types.JSON:
		return castTo(column, types.Text.Plain())
	case types.JSON.Array:
		return castTo(column, types.Text.Array.Plain())
	}
	return column
}

// compute adds a value to an Aggregate.
func compute(a *plan.Aggregate, e plan.Expr) *plan.Column {
	a.Values = append(a.Values, plan.NewOutput("", e))
	return a.Values[len(a.Values)-1].Column
}
