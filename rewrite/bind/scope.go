package bind

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
	"portico/internal/suggest"
	"portico/internal/types"
	"portico/rewrite/plan"
)

// scope is one level of query while it is bound.
type scope struct {
	parent *scope
	depth  int
	// items are the parts of FROM that the present clause can see.
	items   []*item
	ctes    []*cte
	windows []*pg.WindowDef
	// defines is the CTE whose body this is. recurses marks the query that reads a CTE inside its own body.
	defines  *cte
	recurses bool
	clause   clause
	// aggregates are the aggregate and GROUPING calls that belong to this level.
	aggregates []plan.Output
	// inAggregate counts the aggregate calls whose arguments are being bound.
	inAggregate int
}

func (s *scope) child() *scope {
	if s == nil {
		return &scope{}
	}
	return &scope{parent: s, depth: s.depth + 1}
}

// clause is a place for an expression, and what may stand there.
type clause struct {
	name                      string
	aggregates, windows, sets bool
	// lifts says that a literal compared here may become a parameter.
	lifts bool
}

var (
	inSelect   = clause{name: "SELECT", aggregates: true, windows: true, sets: true}
	inWhere    = clause{name: "WHERE", lifts: true}
	inJoin     = clause{name: "JOIN conditions", lifts: true}
	inGroupBy  = clause{name: "GROUP BY", sets: true}
	inHaving   = clause{name: "HAVING", aggregates: true}
	inWindow   = clause{name: "window definitions", aggregates: true, sets: true}
	inFrom     = clause{name: "FROM clause of their own query level"}
	inFunction = clause{name: "functions in FROM", sets: true}
	inValues   = clause{name: "VALUES"}
	inPolicy   = clause{name: "policy expressions"}
)

// enter switches the clause until the function that it returns is called.
func (s *scope) enter(c clause) (leave func()) {
	previous := s.clause
	s.clause = c
	return func() { s.clause = previous }
}

// item is something in FROM: a relation, or a join that has an alias or merges columns.
type item struct {
	name string
	// schema is set for a relation that has no alias.
	schema string
	fields []field
	// unlisted are the fields that a star leaves out.
	unlisted []field
	// query passes the item's columns on, and takes a whole-row column when one is needed.
	query *plan.Select
	whole plan.Expr
	// isScalar marks a function's single column, for which the item's name stands too.
	isScalar bool
	// qualifiedOnly marks an item inside a join that merges columns.
	qualifiedOnly bool
	// barred marks the left side of a RIGHT or FULL join, while its right side is bound.
	barred bool
}

type field struct {
	name string
	expr plan.Expr
}

func (it *item) find(name string) []field {
	var found []field
	for _, f := range it.fields {
		if f.name == name {
			found = append(found, f)
		}
	}
	if found == nil && it.unlisted != nil && it.unlisted[0].name == name {
		return it.unlisted
	}
	return found
}

// use gives an expression that reads a field, noting whose columns it reads.
func (b *binder) use(owner *scope, it *item, f field, at int32) plan.Expr {
	if it.barred {
		return b.report(at, sqlerr.New(pgerrcode.InvalidColumnReference, "invalid reference to FROM-clause entry for table %q", it.name).
			WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference."))
	}
	note := func(column *plan.Column) {
		facts := b.facts(column)
		facts.scope = owner
		if facts.at == nowhere && owner.clause.aggregates && owner.inAggregate == 0 {
			facts.label, facts.at = strings.TrimPrefix(it.name+"."+f.name, "."), at
		}
	}
	if column, ok := f.expr.(*plan.Column); ok {
		note(column)
		return column
	}
	plan.Reads(f.expr, note)
	return plan.Clone(f.expr)
}

func (b *binder) columnRef(s *scope, ref *pg.ColumnRef) plan.Expr {
	path, at := names(ref.Fields), ref.Location
	if e := b.definedName(s, path, at); e != nil {
		return e
	}
	qualifier, name := path[:len(path)-1], last(path)
	if len(qualifier) == 0 {
		return b.bareName(s, name, at)
	}
	owner, it := b.findItem(s, qualifier, at)
	if it == nil {
		return b.report(at, nil)
	}
	if name == "" {
		return b.wholeRow(owner, it, at)
	}
	switch found := it.find(name); len(found) {
	case 0:
		return b.noColumn(at, strings.Join(path[len(path)-2:], "."), name, []*item{it})
	case 1:
		return b.use(owner, it, found[0], at)
	}
	return b.ambiguous(at, name)
}

func (b *binder) bareName(s *scope, name string, at int32) plan.Expr {
	if e := b.findColumn(s, name, at); e != nil {
		return e
	}
	var visible []*item
	for level := s; level != nil; level = level.parent {
		for _, it := range level.items {
			if it.name == name && name != "" {
				return b.wholeRow(level, it, at)
			}
		}
		visible = append(visible, level.items...)
	}
	return b.noColumn(at, `"`+name+`"`, name, visible)
}

// findColumn looks outward for a column with no qualifier. It returns nil if there is none.
func (b *binder) findColumn(s *scope, name string, at int32) plan.Expr {
	for level := s; level != nil; level = level.parent {
		var found plan.Expr
		for _, it := range level.items {
			if it.qualifiedOnly {
				continue
			}
			for _, f := range it.find(name) {
				if found != nil {
					return b.ambiguous(at, name)
				}
				found = b.use(level, it, f, at)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (b *binder) ambiguous(at int32, name string) plan.Expr {
	return b.fail(at, pgerrcode.AmbiguousColumn, "column reference %q is ambiguous", name)
}

func (b *binder) noColumn(at int32, shown, name string, visible []*item) plan.Expr {
	var known []string
	for _, it := range visible {
		for _, f := range it.fields {
			known = append(known, f.name)
		}
	}
	err := sqlerr.New(pgerrcode.UndefinedColumn, "column %s does not exist", shown)
	if near := suggest.Nearest(name, known); near != "" {
		err.Hint = `Perhaps you meant the column "` + near + `".`
	}
	return b.report(at, err)
}

// findItem resolves table, schema.table or database.schema.table. It reports a failure and returns nil.
func (b *binder) findItem(s *scope, path []string, at int32) (*scope, *item) {
	schema, name := b.qualified(path, at)
	for level := s; level != nil && b.err == nil; level = level.parent {
		matches := func(it *item) bool { return it.name == name && (schema == "" || it.schema == schema) }
		if i := slices.IndexFunc(level.items, matches); i >= 0 {
			if slices.ContainsFunc(level.items[i+1:], matches) {
				b.fail(at, pgerrcode.AmbiguousAlias, "table reference %q is ambiguous", name)
			}
			return level, level.items[i]
		}
	}
	b.fail(at, pgerrcode.UndefinedTable, "missing FROM-clause entry for table %q", name)
	return nil, nil
}

// qualified splits a name that may have a schema, and before that the database.
func (b *binder) qualified(path []string, at int32) (schema, name string) {
	if len(path) > 3 {
		b.fail(at, pgerrcode.SyntaxError, "improper qualified name (too many dotted names): %s", strings.Join(path, "."))
	} else if len(path) == 3 && path[0] != b.Database {
		b.fail(at, pgerrcode.FeatureNotSupported, "cross-database references are not implemented: %s", strings.Join(path, "."))
	}
	if len(path) > 1 {
		schema = path[len(path)-2]
	}
	return schema, last(path)
}

// wholeRow computes the row inside the item, so that an outer join pads it to NULL and not to a row of NULLs.
func (b *binder) wholeRow(owner *scope, it *item, at int32) plan.Expr {
	if it.isScalar {
		return b.use(owner, it, it.fields[0], at)
	}
	if it.whole == nil {
		fields, args := make([]types.Field, len(it.fields)), make([]plan.Expr, len(it.fields))
		for i, f := range it.fields {
			fields[i], args[i] = types.Field{Name: f.name, Type: f.expr.Spec()}, plan.Clone(f.expr)
		}
		it.whole = b.rowOf(fields, args)
		if it.query != nil {
			output := plan.NewOutput(it.name, it.whole)
			b.passMeasure(output.Column, it.whole, false)
			it.query.Outputs, it.whole = append(it.query.Outputs, output), output.Column
		}
	}
	return b.use(owner, it, field{"*", it.whole}, at)
}

// expand lists the columns that node stands for if it ends in a star.
func (b *binder) expand(s *scope, node *pg.Node) (fields []field, isStar bool) {
	if indirection := node.GetAIndirection(); indirection != nil && last(indirection.Indirection).GetAStar() != nil {
		steps := indirection.Indirection[:len(indirection.Indirection)-1]
		return b.expandRow(b.indirection(s, indirection.Arg, steps), start(node)), true
	}
	ref := node.GetColumnRef()
	if ref == nil || last(ref.Fields).GetAStar() == nil {
		return nil, false
	}
	owner, items := s, slices.DeleteFunc(slices.Clone(s.items), func(it *item) bool { return it.qualifiedOnly })
	if len(ref.Fields) > 1 {
		level, it := b.findItem(s, names(ref.Fields[:len(ref.Fields)-1]), ref.Location)
		if it == nil {
			return nil, true
		}
		owner, items = level, []*item{it}
	} else if len(items) == 0 {
		b.fail(ref.Location, pgerrcode.SyntaxError, "SELECT * with no tables specified is not valid")
	}
	for _, it := range items {
		for _, f := range it.fields {
			fields = append(fields, field{f.name, b.use(owner, it, f, ref.Location)})
		}
	}
	b.spend(len(fields))
	return fields, true
}

func (b *binder) expandRow(row plan.Expr, at int32) []field {
	if !row.Spec().IsRecord() {
		b.fail(at, pgerrcode.WrongObjectType, "type %s is not composite", row.Spec().Type)
	}
	var fields []field
	for i, f := range row.Spec().Fields {
		fields = append(fields, field{f.Name, fieldOf(b.copyOf(row), i)})
	}
	return fields
}

// copyOf repeats an expression, at the price of its size.
func (b *binder) copyOf(e plan.Expr) plan.Expr {
	plan.Visitor{Expr: func(*plan.Expr) bool { return b.spend(1) }}.WalkExpr(&e)
	if b.err != nil {
		return e
	}
	return plan.Clone(e)
}
