package plan

import "slices"

// Flatten merges into their readers the queries that only filter rows, rename columns and add constants.
// A fence stays. The plan means the same, and its SQL is much shorter for a warehouse to parse and bind.
func Flatten(root *Select) {
	var readers []Relation
	Visitor{Relation: func(r Relation) { readers = append(readers, r) }}.Walk(root)
	for _, reader := range slices.Backward(readers) {
		merged := merger{}
		switch r := reader.(type) {
		case *Select:
			merged.source(&r.From, &r.Where, false)
		case *Aggregate:
			if r.Sets == nil {
				merged.source(&r.From, &r.Where, false)
			}
		}
		if len(merged) > 0 {
			merged.substitute(reader)
		}
	}
}

// merger has what to read in place of the columns of the queries that it took out.
type merger map[*Column]Expr

// source merges a part of FROM, and moves its filters to where. An outer join may pad its rows.
func (m merger) source(place *Relation, where *Expr, padded bool) {
	switch r := (*place).(type) {
	case *Join:
		switch r.Kind {
		case InnerJoin:
			m.source(&r.Left, where, padded)
			m.source(&r.Right, where, padded)
		case LeftJoin:
			m.source(&r.Left, where, padded)
			m.source(&r.Right, &r.On, true)
		}
	case *Select:
		if !r.canMerge(padded) {
			return
		}
		for _, output := range r.Outputs {
			if output.Expr != Expr(output.Column) {
				m[output.Column] = output.Expr
			}
		}
		*place, *where = r.From, AllOf(r.Where, *where)
	}
}

func (s *Select) canMerge(padded bool) bool {
	if s.From == nil || len(s.With) > 0 || s.OrderBy != nil || s.Fence || !s.IsRowwise() ||
		s.Where != nil && (Contains(s.Where, IsSubquery) || Contains(s.Where, IsVolatile)) {
		return false
	}
	return !slices.ContainsFunc(s.Outputs, func(o Output) bool {
		_, isColumn := o.Expr.(*Column)
		_, isConstant := o.Expr.(*Const)
		if padded { // only a column of the padded rows turns NULL with them
			return !isColumn || !slices.Contains(s.From.Columns(), o.Expr.(*Column))
		}
		return !isColumn && !isConstant
	})
}

func (m merger) substitute(reader Relation) {
	sortTerms := map[*Expr]bool{} // these name an output, and not what computes it
	Visitor{
		Relation: func(r Relation) {
			if s, ok := r.(*Select); ok {
				keep := func(place *Expr) { sortTerms[place] = s.OutputIndex(*place) >= 0 }
				each(s.DistinctOn, keep)
				eachKey(s.OrderBy, keep)
			}
		},
		Expr: func(place *Expr) bool {
			for column, ok := (*place).(*Column); ok && m[column] != nil && !sortTerms[place]; column, ok = (*place).(*Column) {
				*place = m[column]
			}
			return true
		},
	}.Walk(reader)
}
