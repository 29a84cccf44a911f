package plan

import (
	"slices"

	"portico/internal/types"
)

// Prune drops the columns and CTEs that nothing reads, and the Selects that only pass columns on.
func Prune(root *Select) {
	p := &pruner{read: map[*Column]bool{}, scans: map[*CTE][]*CTEScan{}}
	p.whole(root)
}

// pruner visits a column's readers before the relation that defines it.
type pruner struct {
	read  map[*Column]bool
	scans map[*CTE][]*CTEScan
}

func (p *pruner) whole(s *Select) {
	for _, output := range s.Outputs {
		p.read[output.Column] = true
	}
	p.relation(s)
}

func (p *pruner) expr(place *Expr) {
	switch e := (*place).(type) {
	case *Column:
		p.read[e] = true
	case *Subquery:
		if e.Kind == ExistsSubquery {
			p.relation(e.Query)
		} else {
			p.whole(e.Query)
		}
	}
	Operands(*place, p.expr)
}

func (p *pruner) source(place *Relation) {
	if *place == nil {
		return
	}
	p.relation(*place)
	if s, ok := (*place).(*Select); ok && s.onlyPassesOn() {
		*place = s.From
	}
}

func (p *pruner) relation(r Relation) {
	switch r := r.(type) {
	case *Scan:
		kept := p.kept(r.Cols)
		r.Cols, r.Fields = pick(r.Cols, kept), pick(r.Fields, kept)
	case *Reveal:
		kept := p.kept(r.Cols)
		r.Cols, r.Fields = pick(r.Cols, kept), pick(r.Fields, kept)
	case *Table:
		r.Cols = pick(r.Cols, p.kept(r.Columns()))
	case *Select:
		p.query(r)
	case *Aggregate:
		r.Values = pick(r.Values, p.kept(columnsOf(r.Values)))
		Expressions(r, p.expr)
		p.source(&r.From)
	case *Join:
		Expressions(r, p.expr)
		p.source(&r.Right) // first, since it may read the left side
		p.source(&r.Left)
	case *SetOp:
		if r.Kind == "UNION" && r.All && r.Left.canDropOutputs() && r.Right.canDropOutputs() {
			kept := p.kept(r.Cols)
			r.Cols, r.Left.Outputs, r.Right.Outputs = pick(r.Cols, kept), pick(r.Left.Outputs, kept), pick(r.Right.Outputs, kept)
		}
		p.whole(r.Right)
		p.whole(r.Left)
	case *CTEScan:
		p.scans[r.CTE] = append(p.scans[r.CTE], r)
	default:
		Expressions(r, p.expr)
	}
}

func (p *pruner) query(s *Select) {
	each(s.DistinctOn, p.markOutput)
	eachKey(s.OrderBy, p.markOutput)
	if !s.Distinct {
		s.Outputs = slices.DeleteFunc(s.Outputs, func(o Output) bool { return !p.read[o.Column] && !Contains(o.Expr, ReturnsSet) })
	}
	Expressions(s, p.expr)
	p.source(&s.From)
	for _, cte := range slices.Backward(s.With) {
		if len(p.scans[cte]) > 0 {
			p.cte(cte)
		}
	}
	s.With = slices.DeleteFunc(s.With, func(cte *CTE) bool { return len(p.scans[cte]) == 0 })
}

func (p *pruner) markOutput(place *Expr) {
	if column, ok := (*place).(*Column); ok {
		p.read[column] = true
	}
}

func (p *pruner) cte(cte *CTE) {
	if !cte.Recursive && cte.Query.canDropOutputs() {
		kept := make([]bool, len(cte.Query.Outputs))
		for _, scan := range p.scans[cte] {
			for i, column := range scan.Cols {
				kept[i] = kept[i] || p.read[column]
			}
		}
		cte.Query.Outputs = pick(cte.Query.Outputs, kept)
		for _, scan := range p.scans[cte] {
			scan.Cols = pick(scan.Cols, kept)
		}
	}
	p.whole(cte.Query)
}

func (p *pruner) kept(columns []*Column) []bool {
	kept := make([]bool, len(columns))
	for i, column := range columns {
		kept[i] = p.read[column]
	}
	return kept
}

func pick[T any](list []T, kept []bool) []T {
	var picked []T
	for i, item := range list {
		if kept[i] {
			picked = append(picked, item)
		}
	}
	return picked
}

// canDropOutputs reports whether s's rows are the same without any one of its outputs.
func (s *Select) canDropOutputs() bool {
	return !s.Distinct && s.DistinctOn == nil && s.OrderBy == nil &&
		!slices.ContainsFunc(s.Outputs, func(o Output) bool { return Contains(o.Expr, ReturnsSet) })
}

func (s *Select) onlyPassesOn() bool {
	return !slices.ContainsFunc(s.Outputs, func(o Output) bool { return o.Expr != Expr(o.Column) }) && s.keepsRows()
}

func (s *Select) keepsRows() bool {
	return s.From != nil && len(s.With) == 0 && s.Where == nil && s.OrderBy == nil && !s.Fence && s.IsRowwise()
}

// OnlyRenames reports whether s is just some of the columns of one relation that is not a join.
func (s *Select) OnlyRenames() bool {
	if _, isJoin := s.From.(*Join); isJoin || !s.keepsRows() {
		return false
	}
	own := s.From.Columns()
	return !slices.ContainsFunc(s.Outputs, func(o Output) bool {
		column, _ := o.Expr.(*Column)
		return !slices.Contains(own, column)
	})
}

// IsVolatile reports whether e itself may differ each time that it is evaluated.
func IsVolatile(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Func.Volatility == types.Volatile
}
