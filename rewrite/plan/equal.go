package plan

import (
	"reflect"
	"slices"
)

// Equal reports whether two expressions are written alike, but for the columns that their subqueries define.
func Equal(a, b Expr) bool { return (&matcher{}).exprs(a, b) }

// matcher pairs the columns that two subqueries define.
type matcher struct {
	twins map[*Column]*Column
}

func (m *matcher) exprs(a, b Expr) bool {
	if a == b {
		return true
	}
	if reflect.TypeOf(a) != reflect.TypeOf(b) || a.Spec().OID != b.Spec().OID || a.Spec().Mod != b.Spec().Mod || !m.heads(a, b) {
		return false
	}
	return slices.EqualFunc(listed(a, Operands), listed(b, Operands), m.exprs)
}

func listed[T any](owner T, parts func(T, func(*Expr))) []Expr {
	var list []Expr
	parts(owner, func(e *Expr) { list = append(list, *e) })
	return list
}

// heads compares all but the operands of two expressions of one kind.
func (m *matcher) heads(a, b Expr) bool {
	switch a := a.(type) {
	case *Column:
		return m.twins[a] == b
	case *Const:
		return reflect.DeepEqual(a.Value, b.(*Const).Value)
	case *Param:
		return *a == *b.(*Param)
	case *Call:
		return a.Func == b.(*Call).Func && a.Variadic == b.(*Call).Variadic
	case *Form:
		return a.Kind == b.(*Form).Kind && slices.Equal(a.Type.Fields, b.Spec().Fields)
	case *FieldOf:
		return a.Index == b.(*FieldOf).Index
	case *Quantified:
		return a.Operator == b.(*Quantified).Operator && a.All == b.(*Quantified).All
	case *Subquery:
		b := b.(*Subquery)
		return a.Kind == b.Kind && slices.Equal(a.Operators, b.Operators) && m.relations(a.Query, b.Query)
	case *AggregateCall:
		b := b.(*AggregateCall)
		return a.Func == b.Func && a.Distinct == b.Distinct && len(a.Args) == len(b.Args) &&
			sameDirections(a.OrderBy, b.OrderBy) && sameWindows(a.Over, b.Over)
	}
	return true
}

func sameDirections(a, b []SortKey) bool {
	return slices.EqualFunc(a, b, func(a, b SortKey) bool { return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst })
}

func sameWindows(a, b *Window) bool {
	if a == nil || b == nil {
		return a == b
	}
	words := func(f *Frame) [4]string {
		if f == nil {
			return [4]string{}
		}
		return [4]string{f.Mode, f.Start.Kind, f.End.Kind, f.Exclude}
	}
	return len(a.Partition) == len(b.Partition) && sameDirections(a.OrderBy, b.OrderBy) && words(a.Frame) == words(b.Frame)
}

// relations knows the forms that people repeat in GROUP BY or ORDER BY. It calls all others different.
func (m *matcher) relations(a, b Relation) bool {
	if a == nil || reflect.TypeOf(a) != reflect.TypeOf(b) {
		return a == b
	}
	alike := false
	switch a := a.(type) {
	case *Scan:
		alike = a.Dataset == b.(*Scan).Dataset && slices.Equal(a.Fields, b.(*Scan).Fields) && a.Raw == b.(*Scan).Raw
	case *Reveal:
		alike = a.Of == b.(*Reveal).Of
	case *CTEScan:
		alike = a.CTE == b.(*CTEScan).CTE
	case *Join:
		b := b.(*Join)
		alike = a.Kind == b.Kind && m.relations(a.Left, b.Left) && m.relations(a.Right, b.Right)
	case *Aggregate:
		b := b.(*Aggregate)
		alike = len(a.Keys) == len(b.Keys) && reflect.DeepEqual(a.Sets, b.Sets) && m.relations(a.From, b.From)
	case *Select:
		b := b.(*Select)
		clauses := func(s *Select) [5]bool {
			return [5]bool{s.Distinct, s.WithTies, s.Where == nil, s.Limit == nil, s.Offset == nil}
		}
		alike = a.With == nil && b.With == nil && clauses(a) == clauses(b) && sameDirections(a.OrderBy, b.OrderBy) && m.relations(a.From, b.From)
	}
	left, right := a.Columns(), b.Columns()
	if !alike || len(left) != len(right) {
		return false
	}
	if m.twins == nil {
		m.twins = map[*Column]*Column{}
	}
	for i, column := range left {
		if m.twins[column] == nil { // one that is passed on keeps the twin that it got where it was defined
			m.twins[column] = right[i]
		} else if m.twins[column] != right[i] {
			return false
		}
	}
	return slices.EqualFunc(listed(a, Expressions), listed(b, Expressions), m.exprs)
}
