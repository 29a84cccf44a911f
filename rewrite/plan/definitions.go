package plan

// Definitions has what each column of a plan is computed from.
type Definitions struct {
	// Exprs has one expression for most columns, and one for each branch or row of a SetOp or Values.
	Exprs map[*Column][]Expr
	// Physical has the columns that are read from tables.
	Physical map[*Column]TableColumn
	// Recursive marks the columns of a recursive CTE's UNION, whose second expression may read them.
	Recursive map[*Column]bool
}

// Define indexes a plan.
func Define(root Relation) *Definitions {
	d := &Definitions{map[*Column][]Expr{}, map[*Column]TableColumn{}, map[*Column]bool{}}
	Visitor{Relation: d.add}.Walk(root)
	return d
}

func (d *Definitions) add(r Relation) {
	switch r := r.(type) {
	case *Table:
		for _, c := range r.Cols {
			d.Physical[c.Column] = c
		}
	case *Select:
		d.addOutputs(r.Outputs)
		for _, cte := range r.With {
			for _, column := range cte.Query.Columns() {
				d.Recursive[column] = cte.Recursive
			}
		}
	case *Aggregate:
		d.addOutputs(r.Keys)
		d.addOutputs(r.Values)
	case *SetOp:
		for i, column := range r.Cols {
			d.Exprs[column] = []Expr{r.Left.Outputs[i].Column, r.Right.Outputs[i].Column}
		}
	case *Values:
		for _, row := range r.Rows {
			for i, column := range r.Cols {
				d.Exprs[column] = append(d.Exprs[column], row[i])
			}
		}
	case *Functions:
		for _, call := range r.Calls {
			for i, column := range call.Cols {
				d.Exprs[column] = []Expr{call.Field(i)}
			}
		}
	case *CTEScan:
		for i, column := range r.Cols {
			d.Exprs[column] = []Expr{r.CTE.Query.Outputs[i].Column}
		}
	}
}

func (d *Definitions) addOutputs(outputs []Output) {
	for _, output := range outputs {
		if output.Expr != Expr(output.Column) {
			d.Exprs[output.Column] = []Expr{output.Expr}
		}
	}
}

// Field is the expression that fills one of a call's columns.
func (c TableCall) Field(i int) Expr {
	if !c.Expr.Spec().IsRecord() {
		return c.Expr
	}
	return &FieldOf{c.Cols[i].Typed, c.Expr, i}
}
