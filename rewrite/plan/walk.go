package plan

import "fmt"

// Operands calls visit with the place of each expression directly inside e, outside any subquery's query.
func Operands(e Expr, visit func(*Expr)) {
	switch e := e.(type) {
	case *Column, *Const, *Param:
	case *Call:
		each(e.Args, visit)
	case *Cast:
		visit(&e.Arg)
	case *Form:
		each(e.Args, visit)
	case *FieldOf:
		visit(&e.Row)
	case *Quantified:
		visit(&e.Left)
		visit(&e.Array)
	case *Subquery:
		each(e.Left, visit)
	case *AggregateCall:
		each(e.Args, visit)
		optional(&e.Filter, visit)
		eachKey(e.OrderBy, visit)
		if over := e.Over; over != nil {
			each(over.Partition, visit)
			eachKey(over.OrderBy, visit)
			if over.Frame != nil {
				optional(&over.Frame.Start.Offset, visit)
				optional(&over.Frame.End.Offset, visit)
			}
		}
	default:
		panic(fmt.Sprintf("plan: %T is not an expression", e))
	}
}

// Expressions calls visit with the place of each expression that r itself holds.
func Expressions(r Relation, visit func(*Expr)) {
	switch r := r.(type) {
	case *Scan, *Reveal, *Table, *SetOp, *CTEScan:
	case *Select:
		optional(&r.Where, visit)
		eachOutput(r.Outputs, visit)
		each(r.DistinctOn, visit)
		eachKey(r.OrderBy, visit)
		optional(&r.Limit, visit)
		optional(&r.Offset, visit)
	case *Aggregate:
		optional(&r.Where, visit)
		eachOutput(r.Keys, visit)
		eachOutput(r.Values, visit)
	case *Join:
		optional(&r.On, visit)
	case *Values:
		for _, row := range r.Rows {
			each(row, visit)
		}
	case *Functions:
		for i := range r.Calls {
			visit(&r.Calls[i].Expr)
		}
	default:
		panic(fmt.Sprintf("plan: %T is not a relation", r))
	}
}

// Sources calls visit with the place of each relation in r's FROM.
func Sources(r Relation, visit func(*Relation)) {
	switch r := r.(type) {
	case *Select:
		if r.From != nil {
			visit(&r.From)
		}
	case *Aggregate:
		if r.From != nil {
			visit(&r.From)
		}
	case *Join:
		visit(&r.Left)
		visit(&r.Right)
	}
}

// Visitor walks a whole plan from the top, subqueries and CTEs included. Either function may be nil.
type Visitor struct {
	// Relation may change the relation's parts, and the walk goes on into the new ones.
	Relation func(Relation)
	// Expr may replace the expression. It says whether to go on into it.
	Expr func(*Expr) bool
}

// Walk visits r and all that it holds.
func (v Visitor) Walk(r Relation) {
	if v.Relation != nil {
		v.Relation(r)
	}
	switch r := r.(type) {
	case *Select:
		for _, cte := range r.With {
			v.Walk(cte.Query)
		}
	case *SetOp:
		v.Walk(r.Left)
		v.Walk(r.Right)
	}
	Sources(r, func(source *Relation) { v.Walk(*source) })
	Expressions(r, v.WalkExpr)
}

// WalkExpr visits the expression in a place and all that it holds.
func (v Visitor) WalkExpr(place *Expr) {
	if v.Expr != nil && !v.Expr(place) {
		return
	}
	Operands(*place, v.WalkExpr)
	if subquery, ok := (*place).(*Subquery); ok {
		v.Walk(subquery.Query)
	}
}

// Contains reports whether e, or a part of it outside any subquery's query, matches.
func Contains(e Expr, matches func(Expr) bool) bool {
	found := matches(e)
	Operands(e, func(operand *Expr) { found = found || Contains(*operand, matches) })
	return found
}

// Reads calls visit for each column that e reads, in its subqueries too.
func Reads(e Expr, visit func(*Column)) {
	Visitor{Expr: func(place *Expr) bool {
		if column, ok := (*place).(*Column); ok {
			visit(column)
		}
		return true
	}}.WalkExpr(&e)
}

func each(list []Expr, visit func(*Expr)) {
	for i := range list {
		visit(&list[i])
	}
}

func eachKey(keys []SortKey, visit func(*Expr)) {
	for i := range keys {
		visit(&keys[i].Expr)
	}
}

func eachOutput(outputs []Output, visit func(*Expr)) {
	for i := range outputs {
		visit(&outputs[i].Expr)
	}
}

func optional(place *Expr, visit func(*Expr)) {
	if *place != nil {
		visit(place)
	}
}
