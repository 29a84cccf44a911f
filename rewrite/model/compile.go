package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/config"
	"portico/rewrite/parse"
	"portico/rewrite/plan"
)

// errReported stops the binding of SQL that depends on something whose own mistake is listed, or that awaits its table.
var errReported = errors.New("it depends on a field with a mistake")

// maxDepth bounds a chain of fields that are defined by one another, each of which may be nested deeply itself.
const maxDepth = 100

type compiler struct {
	*Model
	mistakes config.Mistakes
	// columns are the stand-ins for the columns of each node's dataset, by name.
	columns map[*catalog.Node]map[string]*plan.Column
	// foldedNodes has the nodes by their names in lower case.
	foldedNodes     map[string]*catalog.Node
	started, failed map[*catalog.Field]bool
	depth           int
}

func (c *compiler) mistake(at config.Position, format string, args ...any) {
	c.mistakes = append(c.mistakes, config.Mistake{At: at, Message: fmt.Sprintf(format, args...)})
}

// bound parses and binds SQL, and lists its mistake if it has one.
func (c *compiler) bound(sql config.SQL, binder func(*pg.Node) (plan.Expr, error)) plan.Expr {
	node, err := parse.Expression(sql.Text)
	var e plan.Expr
	if err == nil {
		e, err = binder(node)
	}
	if err != nil {
		if !errors.Is(err, errReported) {
			c.mistakes = append(c.mistakes, parse.Mistake(sql, err))
		}
		return nil
	}
	return pruned(e)
}

// pruned drops the columns that e's subqueries do not read, so that it does not seem to depend on them.
func pruned(e plan.Expr) plan.Expr {
	plan.Prune(&plan.Select{Outputs: []plan.Output{plan.NewOutput("", e)}})
	return e
}

// field compiles a field, once. It returns nil if it cannot.
func (c *compiler) field(field *catalog.Field) *Template {
	if c.started[field] {
		return c.Fields[field]
	}
	c.started[field] = true
	c.depth++
	defer func() { c.depth-- }()
	var t *Template
	if field.Measure != nil {
		t = c.measure(field)
	} else {
		t = c.dimension(field)
	}
	if c.failed[field] = t == nil; t != nil {
		c.Fields[field] = t
	}
	return t
}

// reference is the template of a field that other SQL names.
func (c *compiler) reference(field *catalog.Field) (*Template, error) {
	if c.depth > maxDepth {
		return nil, fmt.Errorf("fields are defined by one another more than %d deep", maxDepth)
	}
	switch t := c.field(field); {
	case t != nil:
		return t, nil
	case c.failed[field]:
		return nil, errReported
	}
	return nil, fmt.Errorf("%q is defined in terms of itself", field.Name)
}

func (c *compiler) dimension(field *catalog.Field) *Template {
	node, declared := field.Node, field.Dimension
	if declared.SQL.Text == "" {
		if column := cmp.Or(c.column(node, field.Name), c.column(node, anyCase(field.Name, columnNames(node)))); column != nil {
			return c.template(column)
		}
		if !node.Dataset.AwaitsColumns() {
			advice := config.Advice(field.Name, columnNames(node))
			c.mistake(declared.Name.At, "dimension %q has no sql, and dataset %q has no such column%s", field.Name, node.Dataset.Name, advice)
		}
		return nil
	}
	e := c.bound(declared.SQL, c.rowScope(node).Value)
	if e == nil {
		return nil
	}
	if _, isInput := e.(*plan.Column); isInput {
		return c.template(e)
	}
	inliner := plan.NewCloner()
	plan.Reads(e, func(column *plan.Column) {
		if input := c.Inputs[column]; input != nil && input.Computed != nil {
			inliner.Substitute(column, input.Computed)
		}
	})
	column := plan.NewColumn(field.Name, e.Spec())
	c.Inputs[column] = &Input{Node: node, Computed: inliner.Expr(e)}
	if c.tooLarge(c.Inputs[column].Computed, declared.SQL) {
		return nil
	}
	return c.template(column)
}

// maxSize keeps fields that each read the last one twice from doubling without end.
const maxSize = 100_000

func (c *compiler) tooLarge(e plan.Expr, sql config.SQL) bool {
	if plan.Size(&plan.Select{Where: e}) <= maxSize {
		return false
	}
	c.mistake(sql.At, "with the fields that it names written out, the expression has more than %d terms", maxSize)
	return true
}

func (c *compiler) join(join *catalog.Join) {
	find := func(name string) (*catalog.Node, error) {
		if node, _ := c.node(name); node == join.From || node == join.To {
			return node, nil
		}
		return nil, fmt.Errorf("the join is between %q and %q, so it cannot name %q", join.From.Name, join.To.Name, name)
	}
	e := c.bound(join.On, c.joinedScope(find, join.From, join.To).Condition)
	if e == nil {
		return
	}
	if t := c.template(e); len(t.Nodes) == 1 {
		c.mistake(join.On.At, "the condition reads only node %q; it must relate %q and %q", t.Nodes[0].Name, join.From.Name, join.To.Name)
	} else {
		c.Joins[join] = t
	}
}

// reveal binds a reveal's filters, and checks that one path leads to each node that it needs.
func (c *compiler) reveal(reveal *catalog.Reveal) {
	checked := map[*catalog.Node]bool{}
	check := func(nodes []*catalog.Node, field *catalog.Field, at config.Position) {
		for _, node := range nodes {
			if !checked[node] || reveal.Domain == nil {
				checked[node] = true
				c.checkPath(reveal, field, node, at)
			}
		}
	}
	for _, column := range reveal.Columns {
		check([]*catalog.Node{column.Field.Node}, column.Field, column.At)
		if t := c.Fields[column.Field]; t != nil {
			check(t.Nodes, column.Field, column.At)
		}
	}
	for _, filter := range reveal.Filters {
		if e := c.bound(filter, c.joinedScope(c.node, reveal.Root).Condition); e != nil {
			t := c.template(e)
			c.Filters[reveal] = append(c.Filters[reveal], t)
			check(t.Nodes, nil, filter.At)
		}
	}
}

func (c *compiler) checkPath(reveal *catalog.Reveal, field *catalog.Field, node *catalog.Node, at config.Position) {
	steps, found := c.Path(reveal, field, node)
	i := slices.IndexFunc(steps, func(step catalog.Step) bool { return step.Rival != nil })
	advice := "put both in a domain that has only one"
	if reveal.Domain != nil {
		advice = "name the joins, and list the one to take under the reveal's via"
	}
	switch {
	case !found && reveal.Domain != nil:
		c.mistake(at, "no join of domain %q leads from %q to %q", reveal.Domain.Name, reveal.Root.Name, node.Name)
	case !found:
		c.mistake(at, "no join leads from %q to %q", reveal.Root.Name, node.Name)
	case i >= 0:
		c.mistake(at, "two paths lead from %q to %q, by the joins at %s and %s; %s", reveal.Root.Name, node.Name, steps[i].Join.On.At, steps[i].Rival.On.At, advice)
	}
}
