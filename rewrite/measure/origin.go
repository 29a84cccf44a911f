package measure

import (
	"portico/internal/types"
	"portico/rewrite/plan"
)

// origin is where a measure's column comes from: a reveal, or an output that passes on another such column.
type origin struct {
	reveal *instance

	query  *plan.Select
	source *plan.Column
	casts  []types.Spec

	// relays are the Selects above that pass the column itself on.
	relays []*plan.Select
}

func (x *expander) origin(column *plan.Column) *origin {
	if x.origins[column] == nil {
		x.origins[column] = &origin{}
	}
	return x.origins[column]
}

func (x *expander) noteOutputs(query *plan.Select) {
	for _, output := range query.Outputs {
		if !isMeasure(output.Column) {
			continue
		}
		o, e := x.origin(output.Column), output.Expr
		if e == plan.Expr(output.Column) {
			o.relays = append(o.relays, query)
			continue
		}
		for cast, ok := e.(*plan.Cast); ok; cast, ok = e.(*plan.Cast) {
			o.casts, e = append([]types.Spec{cast.Type}, o.casts...), cast.Arg
		}
		o.query, o.source = query, e.(*plan.Column)
	}
}

// revealOf is the reveal that a measure's column comes from in the end.
func (x *expander) revealOf(column *plan.Column) *instance {
	for x.origins[column].reveal == nil {
		column = x.origins[column].source
	}
	return x.origins[column].reveal
}

// passage lists the queries that pass a measure's column on as another. One that is lateral may be padded where the node is not.
func (x *expander) passage(column *plan.Column) (queries []*plan.Select) {
	for o := x.origins[column]; o.reveal == nil; o = x.origins[o.source] {
		queries = append(queries, o.query)
	}
	return queries
}

// carry makes a column inside a reveal readable wherever a measure's column is, by the way that the measure took.
func (x *expander) carry(measure, inner *plan.Column) *plan.Column {
	o := x.origins[measure]
	carried := inner
	if o.reveal != nil {
		relay(o.reveal.query, inner)
	} else {
		carried = export(o.query, x.carry(o.source, inner))
	}
	for _, query := range o.relays {
		relay(query, carried)
	}
	return carried
}

// relay passes a column on as it is.
func relay(query *plan.Select, column *plan.Column) {
	if query.OutputIndex(column) < 0 {
		query.Outputs = append(query.Outputs, plan.Output{Column: column, Expr: column})
	}
}

// export passes a column on as another, since it may belong to a query outside.
func export(query *plan.Select, column *plan.Column) *plan.Column {
	for _, output := range query.Outputs {
		if output.Expr == plan.Expr(column) {
			return output.Column
		}
	}
	query.Outputs = append(query.Outputs, plan.NewOutput("", column))
	return query.Outputs[len(query.Outputs)-1].Column
}

// withCasts applies the casts that a measure's column has been through.
func (x *expander) withCasts(column *plan.Column, e plan.Expr) plan.Expr {
	o := x.origins[column]
	if o.source != nil {
		e = x.withCasts(o.source, e)
	}
	for _, to := range o.casts {
		e = &plan.Cast{Typed: plan.Typed{Type: to}, Arg: e}
	}
	return e
}
