package plan

import (
	"portico/internal/types"
	"portico/internal/value"
)

// DropEmpty takes out the scans that are known to have no rows, and all that needs their rows.
func DropEmpty(root *Select, isEmpty func(*Scan) bool) { emptier(isEmpty).query(root) }

// IsEmpty reports whether DropEmpty found that a relation has no rows.
func IsEmpty(r Relation) bool {
	s, ok := r.(*Select)
	return ok && s.Where == Expr(never)
}

var never = NewConst(types.Bool, false)

func nothing(columns []*Column) *Select { return &Select{Where: never, Outputs: nulls(columns)} }

func nulls(columns []*Column) []Output {
	outputs := make([]Output, len(columns))
	for i, column := range columns {
		outputs[i] = Output{column, &Const{Typed: column.Typed}}
	}
	return outputs
}

type emptier func(*Scan) bool

func (e emptier) query(s *Select) {
	for _, cte := range s.With {
		e.query(cte.Query)
	}
	if Sources(s, e.source); IsEmpty(s.From) {
		*s = *nothing(s.Columns())
	}
	Expressions(s, e.expr)
}

func (e emptier) source(place *Relation) {
	if s, ok := (*place).(*Select); ok {
		e.query(s)
		return
	}
	Sources(*place, e.source)
	Expressions(*place, e.expr)
	empty := false
	switch r := (*place).(type) {
	case *Scan:
		empty = e(r)
	case *Aggregate:
		empty = IsEmpty(r.From) && len(r.Keys) > 0 && r.Sets == nil
	case *SetOp:
		e.query(r.Left)
		e.query(r.Right)
		left, right := IsEmpty(r.Left), IsEmpty(r.Right)
		empty = left && (right || r.Kind != "UNION") || right && r.Kind == "INTERSECT"
	case *Join:
		keepsLeft := !IsEmpty(r.Left) && (r.Kind == LeftJoin || r.Kind == FullJoin)
		keepsRight := !IsEmpty(r.Right) && (r.Kind == RightJoin || r.Kind == FullJoin)
		if keepsLeft && IsEmpty(r.Right) {
			padded := Wrap(r.Left)
			padded.Outputs = append(padded.Outputs, nulls(r.Right.Columns())...)
			*place = padded
		}
		empty = (IsEmpty(r.Left) || IsEmpty(r.Right)) && !keepsLeft && !keepsRight
	}
	if empty {
		*place = nothing((*place).Columns())
	}
}

func (e emptier) expr(place *Expr) {
	Operands(*place, e.expr)
	subquery, ok := (*place).(*Subquery)
	if !ok {
		return
	}
	if e.query(subquery.Query); IsEmpty(subquery.Query) {
		answers := map[SubqueryKind]any{ExistsSubquery: false, AnySubquery: false, AllSubquery: true, ArraySubquery: value.Array{}}
		*place = &Const{subquery.Typed, answers[subquery.Kind]}
	}
}
