package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/config"
	"portico/internal/sqlerr"
	"portico/rewrite/bind"
	"portico/rewrite/plan"
)

func (c *compiler) measure(field *catalog.Field) *Template {
	declared, node := field.Measure, field.Node
	var metrics []*catalog.Field
	if field.IsMetric() {
		metrics = append(metrics, field)
	}
	sql := declared.SQL
	if declared.Kind == config.Count && (sql.Text == "" || strings.TrimSpace(sql.Text) == "*") {
		sql = config.SQL{Text: "count(*)", At: declared.Name.At}
		declared = &config.Measure{Kind: config.Raw, Filter: declared.Filter}
	}
	if strings.TrimSpace(sql.Text) == "*" {
		c.mistake(sql.At, "only a measure of type count can have * as its sql")
		return nil
	}
	e := c.bound(sql, func(parsed *pg.Node) (plan.Expr, error) {
		e, aggregates, err := c.measureScope(node, &metrics).Measure(aggregateOf(declared.Kind, parsed))
		if err != nil {
			return nil, withAdvice(err, declared.Kind)
		}
		return e, c.addTerms(node, e, aggregates)
	})
	if declared.Filter.Text != "" {
		e = c.narrowed(e, node, declared.Filter)
	}
	if e == nil || node.Dataset.AwaitsColumns() || c.tooLarge(e, sql) {
		return nil
	}
	t := c.template(e)
	t.Metrics, t.Aggregate = metrics, c.kindOf(e)
	c.chooseNetwork(field, t.Nodes)
	return t
}

// withAdvice explains an aggregate that is nested in the one that the measure's kind adds.
func withAdvice(err error, kind config.MeasureKind) error {
	var failure *sqlerr.Error
	if errors.As(err, &failure) && failure.Code == pgerrcode.GroupingError && kind != config.Raw && kind != config.Derived {
		return failure.WithHint("The type aggregates sql already. For a whole aggregate, use type: number.")
	}
	return err
}

// aggregateOf wraps a measure's SQL in the aggregate of its kind.
func aggregateOf(kind config.MeasureKind, sql *pg.Node) *pg.Node {
	call := &pg.FuncCall{Args: []*pg.Node{sql}, Location: -1}
	name := string(kind)
	switch kind {
	case config.Raw, config.Derived:
		return sql
	case config.CountDistinct:
		name, call.AggDistinct = "count", true
	case config.Median:
		name, call.AggWithinGroup = "percentile_cont", true
		call.Args = []*pg.Node{{Node: &pg.Node_AConst{AConst: &pg.A_Const{Val: &pg.A_Const_Fval{Fval: &pg.Float{Fval: "0.5"}}}}}}
		call.AggOrder = []*pg.Node{pg.MakeSortByNode(sql, pg.SortByDir_SORTBY_DEFAULT, pg.SortByNulls_SORTBY_NULLS_DEFAULT, -1)}
	}
	call.Funcname = []*pg.Node{pg.MakeStrNode(name)}
	return &pg.Node{Node: &pg.Node_FuncCall{FuncCall: call}}
}

// measureScope sees the node's row inside an aggregate, and outside one the measures of any node.
func (c *compiler) measureScope(node *catalog.Node, metrics *[]*catalog.Field) *bind.Definition {
	scope, searched := c.rowScope(node), node
	inRow := scope.Lookup
	scope.Names = func() []string { return c.names(searched)() }
	scope.Lookup = func(qualifier, name string, inAggregate bool) (e plan.Expr, err error) {
		if searched = node; inAggregate {
			return inRow(qualifier, name, true)
		}
		if qualifier != "" {
			if searched, err = c.node(qualifier); err != nil {
				return nil, err
			}
		}
		name = c.spelled(searched, name)
		field := searched.Field(name)
		if field == nil && c.column(searched, name) == nil && !searched.Dataset.AwaitsColumns() {
			return nil, nil
		}
		if field == nil || field.Measure == nil {
			return nil, fmt.Errorf("%q is not a measure, so it must be inside an aggregate; or give the measure a type such as sum", name)
		}
		t, err := c.reference(field)
		if err != nil {
			return nil, err
		}
		*metrics = with(*metrics, t.Metrics...)
		return t.Expr, nil
	}
	return scope
}

func (c *compiler) addTerms(node *catalog.Node, e plan.Expr, aggregates []plan.Output) error {
	for _, aggregate := range aggregates {
		call, ok := aggregate.Expr.(*plan.AggregateCall)
		if !ok {
			return errors.New("a measure cannot use GROUPING")
		}
		c.Terms[aggregate.Column] = &Term{node, pruned(call).(*plan.AggregateCall)}
	}
	if c.template(e).Nodes == nil {
		return errors.New("a measure must have an aggregate, or be derived from other measures")
	}
	return nil
}

// narrowed gives each of e's terms a further condition. It returns nil if e is nil, or the filter has a mistake.
func (c *compiler) narrowed(e plan.Expr, node *catalog.Node, filter config.SQL) plan.Expr {
	condition := c.bound(filter, c.rowScope(node).Condition)
	if e == nil || condition == nil {
		return nil
	}
	if slices.ContainsFunc(c.template(e).Nodes, func(other *catalog.Node) bool { return other != node }) {
		c.mistake(filter.At, "a filter narrows the rows of node %q, so its measure cannot be derived from another node's", node.Name)
		return nil
	}
	cloner := plan.NewCloner()
	plan.Reads(e, func(column *plan.Column) {
		if term := c.Terms[column]; term != nil {
			call, stand := plan.Clone(term.Call).(*plan.AggregateCall), plan.NewColumn("", column.Type)
			call.Filter, c.Terms[stand] = plan.AllOf(call.Filter, plan.Clone(condition)), &Term{node, call}
			cloner.Substitute(column, stand)
		}
	})
	return cloner.Expr(e)
}

// kindOf names the aggregate that a measure is, as a client would write it around the measure.
func (c *compiler) kindOf(e plan.Expr) string {
	column, _ := e.(*plan.Column)
	switch term := c.Terms[column]; {
	case term == nil:
		return ""
	case term.Call.Func.Name == "percentile_cont" && bind.IsHalf(term.Call.Args[0]):
		return string(config.Median)
	case term.Call.Distinct:
		return term.Call.Func.Name + "_distinct"
	default:
		return term.Call.Func.Name
	}
}

// chooseNetwork finds a domain in which one path leads from a measure's node to each other node that it reads.
func (c *compiler) chooseNetwork(field *catalog.Field, nodes []*catalog.Node) {
	for _, domain := range field.Node.Domains {
		if !slices.ContainsFunc(nodes, func(node *catalog.Node) bool { return !isClear(domain.Network.Path(field.Node, node)) }) {
			c.networks[field] = domain.Network
			return
		}
	}
}

func isClear(steps []catalog.Step, found bool) bool {
	return found && !slices.ContainsFunc(steps, func(step catalog.Step) bool { return step.Rival != nil })
}
