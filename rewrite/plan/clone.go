package plan

import "slices"

// Cloner copies parts of a plan. A copy defines new columns, and reads the same outer ones.
type Cloner struct {
	// replaced has what stands for a column in the copies.
	replaced map[*Column]Expr
	ctes     map[*CTE]*CTE
}

// NewCloner starts a set of copies that may read each other's columns.
func NewCloner() *Cloner { return &Cloner{map[*Column]Expr{}, map[*CTE]*CTE{}} }

// Clone copies one expression.
func Clone(e Expr) Expr { return NewCloner().Expr(e) }

// Substitute makes later copies read a copy of e where the original reads column.
func (c *Cloner) Substitute(column *Column, e Expr) { c.replaced[column] = e }

// Expr copies an expression, which may be nil.
func (c *Cloner) Expr(e Expr) Expr {
	var clone Expr
	switch e := e.(type) {
	case *Column:
		switch replacement := c.replaced[e].(type) {
		case nil:
			return e
		case *Column:
			return replacement
		default:
			return Clone(replacement)
		}
	case *Call:
		call := *e
		call.Args, clone = slices.Clone(e.Args), &call
	case *Cast:
		clone = new(*e)
	case *Form:
		clone = &Form{e.Typed, e.Kind, slices.Clone(e.Args)}
	case *FieldOf:
		clone = new(*e)
	case *Quantified:
		clone = new(*e)
	case *Subquery:
		clone = &Subquery{e.Typed, e.Kind, c.Select(e.Query), slices.Clone(e.Left), e.Operators}
	case *AggregateCall:
		call := *e
		call.Args, call.OrderBy, clone = slices.Clone(e.Args), slices.Clone(e.OrderBy), &call
		if over := e.Over; over != nil {
			call.Over = &Window{Partition: slices.Clone(over.Partition), OrderBy: slices.Clone(over.OrderBy)}
			if over.Frame != nil {
				call.Over.Frame = new(*over.Frame)
			}
		}
	default: // nil, or a leaf that may be shared
		return e
	}
	Operands(clone, c.inPlace)
	return clone
}

func (c *Cloner) inPlace(place *Expr) { *place = c.Expr(*place) }

// Select copies a query.
func (c *Cloner) Select(s *Select) *Select { return c.Relation(s).(*Select) }

// Relation copies a relation, which may be nil.
func (c *Cloner) Relation(r Relation) Relation {
	var clone Relation
	switch r := r.(type) {
	case nil:
		return nil
	case *Scan:
		clone = &Scan{r.Dataset, c.columns(r.Cols), r.Fields, r.Raw}
	case *Reveal:
		clone = &Reveal{r.Of, c.columns(r.Cols), r.Fields}
	case *Table:
		table := &Table{Name: r.Name}
		for _, stored := range r.Cols {
			table.Cols = append(table.Cols, TableColumn{c.define(stored.Column), stored.Physical})
		}
		clone = table
	case *Select:
		s := *r
		s.With = c.with(r.With)
		s.From, s.Outputs = c.Relation(r.From), c.outputs(r.Outputs)
		s.DistinctOn, s.OrderBy, clone = slices.Clone(r.DistinctOn), slices.Clone(r.OrderBy), &s
	case *Aggregate:
		clone = &Aggregate{c.Relation(r.From), r.Where, c.outputs(r.Keys), r.Sets, c.outputs(r.Values)}
	case *Join:
		clone = &Join{r.Kind, c.Relation(r.Left), c.Relation(r.Right), r.On}
	case *SetOp:
		clone = &SetOp{r.Kind, r.All, c.Select(r.Left), c.Select(r.Right), c.columns(r.Cols)}
	case *Values:
		values := &Values{Cols: c.columns(r.Cols)}
		for _, row := range r.Rows {
			values.Rows = append(values.Rows, slices.Clone(row))
		}
		clone = values
	case *Functions:
		functions := &Functions{}
		for _, call := range r.Calls {
			functions.Calls = append(functions.Calls, TableCall{call.Expr, c.columns(call.Cols)})
		}
		if r.Ordinality != nil {
			functions.Ordinality = c.define(r.Ordinality)
		}
		clone = functions
	case *CTEScan:
		scan := &CTEScan{r.CTE, c.columns(r.Cols)}
		if copied := c.ctes[r.CTE]; copied != nil {
			scan.CTE = copied
		}
		clone = scan
	default:
		panic("plan: only a logical plan can be copied")
	}
	Expressions(clone, c.inPlace)
	return clone
}

func (c *Cloner) with(ctes []*CTE) []*CTE {
	var clones []*CTE
	for _, cte := range ctes {
		clone := new(*cte)
		c.ctes[cte] = clone
		clone.Query, clones = c.Select(cte.Query), append(clones, clone)
	}
	return clones
}

func (c *Cloner) define(column *Column) *Column {
	clone := new(*column)
	c.replaced[column] = clone
	return clone
}

func (c *Cloner) columns(columns []*Column) []*Column {
	clones := make([]*Column, len(columns))
	for i, column := range columns {
		clones[i] = c.define(column)
	}
	return clones
}

func (c *Cloner) outputs(outputs []Output) []Output {
	clones := slices.Clone(outputs)
	for i, output := range outputs {
		if output.Expr == Expr(output.Column) {
			clones[i].Column = c.Expr(output.Column).(*Column)
		} else {
			clones[i].Column = c.define(output.Column)
		}
	}
	return clones
}
