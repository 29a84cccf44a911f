package plan

import "portico/internal/types"

// Size counts the relations and expressions in a plan.
func Size(r Relation) (n int) {
	Visitor{Relation: func(Relation) { n++ }, Expr: func(*Expr) bool { n++; return true }}.Walk(r)
	return n
}

// Holds reports whether any expression in a plan matches.
func Holds(r Relation, matches func(Expr) bool) (found bool) {
	Visitor{Expr: func(place *Expr) bool {
		found = found || matches(*place)
		return !found
	}}.Walk(r)
	return found
}

// Equated gives the two sides of an equality under which a value of either side equals at most one of the other.
func Equated(e Expr) (left, right Expr, ok bool) {
	call, _ := e.(*Call)
	if call == nil || call.Operator == nil || call.Operator.Name != "=" {
		return nil, nil, false
	}
	a, b := call.Operator.Args[0], call.Operator.Args[1]
	return call.Args[0], call.Args[1], a == b || a.IsInteger() && b.IsInteger()
}

// Identified is the column that e reads, if different values of that column give different values of e. Otherwise it is nil.
func Identified(e Expr) *Column {
	if cast, ok := e.(*Cast); ok {
		from, to := cast.Arg.Spec().Type, cast.Type
		if to.Mod < 0 && (from.IsInteger() && (to.IsInteger() || to.Type == types.Numeric) || from == types.Varchar && to.Type == types.Text) {
			return Identified(cast.Arg)
		}
	}
	column, _ := e.(*Column)
	return column
}

// IsColumn reports whether e is just a column.
func IsColumn(e Expr) bool {
	_, is := e.(*Column)
	return is
}

// IsSubquery reports whether e itself is a subquery.
func IsSubquery(e Expr) bool {
	_, is := e.(*Subquery)
	return is
}
