package bind

import (
	"slices"

	"github.com/cockroachdb/apd/v3"
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/rewrite/plan"
)

// Model is the semantic layer.
type Model interface {
	// Relation finds a node or a reveal as a user sees it, or returns nil.
	Relation(view *catalog.View, name string) (*ModelRelation, error)
}

// ModelRelation is a node or a reveal without the fields that are hidden from one user.
type ModelRelation struct {
	*catalog.Reveal
	Visible []ModelColumn
	// Key has the indexes of the columns that tell rows apart. It is empty for a reveal, and if any of them is masked.
	Key []int
}

// ModelColumn is a visible field, with its type.
type ModelColumn struct {
	catalog.RevealColumn
	Type types.Spec
	// Aggregate is a measure's own kind, such as avg or count_distinct, if it has one.
	Aggregate string
}

// measureFacts describe a column that is a measure.
type measureFacts struct {
	*ModelColumn
	// casts are those that the measure has passed through, innermost first. They apply to its result.
	casts []types.Spec
}

func (b *binder) modelRelation(name string) plan.Relation {
	relation, err := b.Model.Relation(b.View, name)
	if relation == nil {
		if err != nil {
			b.report(nowhere, err)
		}
		return nil
	}
	b.query.ReadsModel = true
	reveal := &plan.Reveal{Of: relation.Reveal}
	for _, visible := range relation.Visible {
		reveal.Cols, reveal.Fields = append(reveal.Cols, plan.NewColumn(visible.Name, visible.Type)), append(reveal.Fields, visible.Field)
	}
	var key []*plan.Column
	for _, i := range relation.Key {
		key = append(key, reveal.Cols[i])
	}
	for i, column := range reveal.Cols {
		facts := b.facts(column)
		facts.table, facts.number, facts.key = relation.OID, int16(i+1), key
		if field := reveal.Fields[i]; field.Measure != nil {
			column.Measure, facts.measure, facts.holdsMeasure = field, &measureFacts{ModelColumn: &relation.Visible[i]}, true
		}
	}
	return reveal
}

// asMeasure sees through casts to a measure's column. It returns nil for anything else.
func (b *binder) asMeasure(e plan.Expr) (*plan.Column, *measureFacts) {
	switch e := e.(type) {
	case *plan.Column:
		if e.Measure != nil {
			return e, b.facts(e).measure
		}
	case *plan.Cast:
		if column, facts := b.asMeasure(e.Arg); column != nil {
			return column, &measureFacts{facts.ModelColumn, append(slices.Clone(facts.casts), e.Type)}
		}
	}
	return nil, nil
}

// heldMeasure finds a column through which e depends on a measure's one-row value, other than by a null test.
func (b *binder) heldMeasure(e plan.Expr) (found *plan.Column) {
	if !b.query.ReadsModel {
		return nil
	}
	switch e := e.(type) {
	case nil:
		return nil
	case *plan.Column:
		if b.facts(e).holdsMeasure {
			return e
		}
	case *plan.Form:
		if e.Kind == plan.IsNull || e.Kind == plan.IsNotNull {
			return nil
		}
	case *plan.AggregateCall:
		if e.Func.Name == "count" && !e.Distinct && len(e.Args) == 1 && e.Args[0].Spec().IsRecord() { // count(t.*) reads no field
			return b.heldMeasure(e.Filter)
		}
	case *plan.Subquery:
		for _, column := range e.Query.Columns() {
			if e.Kind != plan.ExistsSubquery && b.facts(column).holdsMeasure {
				return column
			}
		}
	}
	plan.Operands(e, func(operand *plan.Expr) {
		if found == nil {
			found = b.heldMeasure(*operand)
		}
	})
	return found
}

// passMeasure lets a column that is computed from e be a measure, if e is one and the rows stay what they were.
// Failing that, the column still may not be aggregated.
func (b *binder) passMeasure(column *plan.Column, e plan.Expr, sameRows bool) {
	if b.heldMeasure(e) == nil {
		return
	}
	facts := b.facts(column)
	facts.holdsMeasure = true
	if source, measure := b.asMeasure(e); source != nil && sameRows {
		column.Measure, facts.measure = source.Measure, measure
	}
}

// finishMeasures checks and passes on the measures of a query that is bound.
func (b *binder) finishMeasures(query *plan.Select) {
	if !b.query.ReadsModel {
		return
	}
	plan.Expressions(query, func(place *plan.Expr) {
		plan.Contains(*place, func(e plan.Expr) bool {
			if call, ok := e.(*plan.AggregateCall); ok && call.Func.Kind == types.Aggregate {
				unordered := *call // a window may be ordered by a measure
				unordered.Over = nil
				b.forbidAggregating(&unordered, nowhere)
			}
			return false
		})
	})
	for _, output := range query.Outputs {
		b.passMeasure(output.Column, output.Expr, !query.Distinct && query.DistinctOn == nil)
	}
}

// forbidMeasures reports a measure in a clause that comes before any grouping.
func (b *binder) forbidMeasures(e plan.Expr, clauseName string, at int32) {
	if column := b.heldMeasure(e); column != nil {
		b.report(at, sqlerr.New(pgerrcode.GroupingError, "measures are not allowed in %s, and %q is or holds one", clauseName, column.Name).
			WithHint("Group by dimensions, and filter on a measure in HAVING."))
	}
}

func (b *binder) forbidAggregating(call plan.Expr, at int32) {
	if column := b.heldMeasure(call); column != nil {
		b.report(at, sqlerr.New(pgerrcode.GroupingError, "%q is or holds a measure, which cannot be aggregated in this way", column.Name).
			WithHint("Write MEASURE(name) in a grouped query, and apply arithmetic, DISTINCT, UNION or windows to its result."))
	}
}

// measureCall binds the calls that mean a measure's own value. It returns nil for any other.
func (b *binder) measureCall(s *scope, node *pg.FuncCall, args []plan.Expr) plan.Expr {
	name := last(names(node.Funcname))
	if b.definition != nil && name == "measure" && len(args) == 1 {
		return args[0]
	}
	if name != "measure" && !b.query.ReadsModel {
		return nil
	}
	kind, arg := wrapperKind(name, node, args)
	var narrowed plan.Expr
	if kind == "sum" || kind == "measure" {
		arg, narrowed = b.narrowing(s, arg)
	}
	column, measure := b.asMeasure(arg)
	switch {
	case column != nil && node.Over == nil && (kind == "measure" || kind == "sum" || kind == measure.Aggregate):
	case name == "measure":
		return b.report(node.Location, sqlerr.New(pgerrcode.GroupingError, "the argument of MEASURE must be one measure that is not yet grouped").
			WithHint("Apply arithmetic, aggregates or windows to the result of MEASURE(name)."))
	case column != nil && node.Over == nil && (name == "median" || slices.ContainsFunc(types.Functions(name), isAggregate)):
		b.forbidAggregating(column, node.Location)
		return b.report(nowhere, nil)
	default:
		return nil
	}
	if node.AggFilter != nil {
		leave := s.enter(clause{name: "FILTER"})
		narrowed = plan.AllOf(narrowed, b.condition(s, node.AggFilter, "FILTER"))
		leave()
	}
	b.forbidMeasures(narrowed, "FILTER", node.Location)
	if narrowed != nil && plan.Contains(narrowed, plan.IsWindow) {
		b.fail(node.Location, pgerrcode.GroupingError, "aggregate function calls cannot contain window function calls")
	}
	return b.measureValue(s, column, measure, narrowed, node.Location)
}

// wrapperKind names the kind of measure that a call is the aggregate of, and gives the value that it aggregates.
func wrapperKind(name string, node *pg.FuncCall, args []plan.Expr) (string, plan.Expr) {
	switch {
	case name == "percentile_cont" && len(args) == 2 && node.AggWithinGroup && IsHalf(args[0]):
		return "median", args[1]
	case len(args) != 1 || node.AggOrder != nil:
		return "?", nil
	case node.AggDistinct:
		return name + "_distinct", args[0]
	}
	return name, args[0]
}

// IsHalf reports whether e is the constant 0.5.
func IsHalf(e plan.Expr) bool { return isNumber(e, 0.5) }

func isNumber(e plan.Expr, want float64) bool {
	for cast, ok := e.(*plan.Cast); ok; cast, ok = e.(*plan.Cast) {
		e = cast.Arg
	}
	literal, ok := e.(*plan.Const)
	if !ok {
		return false
	}
	switch v := literal.Value.(type) {
	case int64:
		return float64(v) == want
	case *apd.Decimal:
		f, _ := v.Float64()
		return f == want
	}
	return literal.Value == want
}

// narrowing reads CASE WHEN c THEN m [ELSE 0] END as the measure m and the condition c.
func (b *binder) narrowing(s *scope, e plan.Expr) (measure, condition plan.Expr) {
	if cast, ok := e.(*plan.Cast); ok {
		if measure, condition = b.narrowing(s, cast.Arg); condition != nil {
			return &plan.Cast{Typed: cast.Typed, Arg: measure}, condition
		}
	}
	form, _ := e.(*plan.Form)
	if hasOneWhen := form != nil && (form.Kind == plan.Case && len(form.Args) == 3 || form.Kind == plan.SimpleCase && len(form.Args) == 4); !hasOneWhen {
		return e, nil
	}
	otherwise := last(form.Args)
	if literal, _ := otherwise.(*plan.Const); (literal == nil || literal.Value != nil) && !isNumber(otherwise, 0) {
		return e, nil
	}
	if form.Kind == plan.SimpleCase {
		return form.Args[2], b.operator(s, "=", nowhere, form.Args[0], form.Args[1])
	}
	return form.Args[1], form.Args[0]
}

func (b *binder) measureValue(s *scope, column *plan.Column, measure *measureFacts, filter plan.Expr, at int32) plan.Expr {
	e := b.hoist(s, &plan.AggregateCall{Typed: plan.Typed{Type: measure.Type}, Func: plan.MeasureOf, Args: []plan.Expr{column}, Filter: filter}, at)
	for _, to := range measure.casts {
		e = b.cast(e, to, at)
	}
	return e
}
