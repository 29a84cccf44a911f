// Package bind turns a parse tree into a typed plan, by PostgreSQL's rules and with its errors.
// It sees only what the user may see, so a hidden name fails as one that never existed.
package bind

import (
	"fmt"
	"time"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/parse"
	"portico/rewrite/plan"
)

// Limits on what one statement may grow to.
const (
	maxNodes   = 4 << 20 // BETWEEN and named windows bind their parts more than once
	maxParams  = 65535
	maxOutputs = 1664
)

// Env is what names and literals mean for one user.
type Env struct {
	View *catalog.View
	// Database is the name that the client connected to.
	Database   string
	SearchPath []string
	Values     *value.Env
	// System may be nil, which leaves pg_catalog without relations.
	System System
	// Model may be nil, which leaves schema public empty.
	Model Model
}

// System is the part of pg_catalog and information_schema that describes the workspace and the session.
type System interface {
	// Relation finds a relation, or returns nil.
	Relation(schema, name string) *catalog.Dataset
	// Implements reports whether Portico has its own version of a function that is not pure.
	Implements(fn *types.Function) bool
	// Lower rewrites a bound query's use of these relations and functions, ahead of the secure pass.
	Lower(root *plan.Select)
}

// Options describe a statement's parameters and literals.
type Options struct {
	// Params are the declared types of $1 and on. A nil one is inferred.
	Params []*types.Type
	// Literals may become parameters, where that cannot change the statement's meaning.
	Literals []parse.Literal
}

// Query is a bound statement.
type Query struct {
	Root   *plan.Select
	Fields []Field
	Params []*types.Type
	// Lifted are the literals that became parameters, by the parameters' N.
	Lifted []Lifted
	// SystemUse names a relation, function or type that only Portico itself can evaluate, if the query has one.
	SystemUse string
	// ReadsModel says that the plan may hold nodes, reveals and measures.
	ReadsModel bool
	// ReadsClock says that a literal such as 'today' was read, so the plan must not be reused.
	ReadsClock bool
}

// Lifted is one of Options.Literals, by its index, and the type that its text must be read as.
type Lifted struct {
	Literal int
	Type    *types.Type
}

// Field describes a result column. Table and Column say where it comes from, or are zero.
type Field struct {
	Name   string
	Type   types.Spec
	Table  uint32
	Column int16
}

// binder keeps the first error and goes on with placeholders, so that the rules read without error checks.
type binder struct {
	Env
	query *Query
	err   error
	nodes int

	// definition is set while the model's own SQL is bound.
	definition *Definition
	// policy is set while a Data Key or a mask is bound.
	policy *Policy
	// attributes are the calls of user_attribute that await a type, with the names that they ask for.
	attributes map[*plan.Const]string
	// literals are the indexes of the literals that may be lifted, by offset.
	literals map[int32]int
	// uses counts how often the literal at an offset was bound, and liftedUses how often it was lifted.
	uses, liftedUses map[int32]int
	// written has the offsets of the constants that are still just what the client wrote.
	written map[*plan.Const]int32
	// untyped are the uses of parameters that have no type yet.
	untyped map[*plan.Param]int32
	columns map[*plan.Column]*columnFacts
	// places are where outputs, window calls and set-returning calls were written, for errors that are found later.
	places map[plan.Expr]int32
	// subqueryNames are the names that subqueries give an output with no alias.
	subqueryNames map[*pg.SubLink]string
}

// columnFacts is what the binder knows of a column beside its type.
type columnFacts struct {
	// scope is the query that reads the column by name, and label and at its first use outside an aggregate.
	scope *scope
	label string
	at    int32

	isAggregate bool
	table       uint32
	number      int16
	// key is the primary key of the node that the column belongs to.
	key []*plan.Column

	// holdsMeasure marks a measure, and anything computed from one before it is grouped. measure is set for the first kind.
	holdsMeasure bool
	measure      *measureFacts
}

func newBinder(env Env) *binder {
	b := &binder{
		Env: env, query: &Query{}, written: map[*plan.Const]int32{}, uses: map[int32]int{}, liftedUses: map[int32]int{},
		untyped: map[*plan.Param]int32{}, columns: map[*plan.Column]*columnFacts{}, subqueryNames: map[*pg.SubLink]string{},
		places: map[plan.Expr]int32{},
	}
	values := *env.Values
	values.Now = func() time.Time {
		b.query.ReadsClock = true
		return env.Values.Now()
	}
	b.Values = &values
	return b
}

// Statement binds a SELECT, VALUES or TABLE.
func Statement(node *pg.Node, env Env, options Options) (*Query, error) {
	b := newBinder(env)
	b.query.Params = append(b.query.Params, options.Params...)
	b.literals = make(map[int32]int, len(options.Literals))
	for i, literal := range options.Literals {
		b.literals[literal.Offset] = i
	}
	b.query.Root = b.subquery(nil, node)
	b.checkParams()
	if b.err == nil && !b.checkLifts() {
		return Statement(node, env, Options{Params: options.Params})
	}
	return b.finish()
}

func (b *binder) facts(column *plan.Column) *columnFacts {
	facts := b.columns[column]
	if facts == nil {
		facts = &columnFacts{at: nowhere}
		b.columns[column] = facts
	}
	return facts
}

// inherit makes column come from where e does, if e is just a column.
func (b *binder) inherit(column *plan.Column, e plan.Expr) {
	if source, ok := e.(*plan.Column); ok {
		if from := b.columns[source]; from != nil && from.table != 0 {
			facts := b.facts(column)
			facts.table, facts.number = from.table, from.number
		}
	}
}

// nowhere is the location of something that the client did not write.
const nowhere = -1

// placeOf is where an output, or a window or set-returning call, was written.
func (b *binder) placeOf(e plan.Expr) int32 {
	if at, ok := b.places[e]; ok {
		return at
	}
	return nowhere
}

// placeWithin is where the first part of e that matches was written.
func (b *binder) placeWithin(e plan.Expr, matches func(plan.Expr) bool) (at int32, found bool) {
	found = plan.Contains(e, func(part plan.Expr) bool {
		at = b.placeOf(part)
		return matches(part)
	})
	return at, found
}

// report keeps the first error, and returns a placeholder for the expression that failed.
func (b *binder) report(at int32, err error) plan.Expr {
	if b.err == nil {
		b.err = sqlerr.Locate(err, at)
	}
	return plan.NewConst(types.Unknown, nil)
}

func (b *binder) fail(at int32, code, format string, args ...any) plan.Expr {
	return b.report(at, sqlerr.New(code, format, args...))
}

func (b *binder) refuse(at int32, format string, args ...any) plan.Expr {
	return b.report(at, sqlerr.Unsupported(format, args...))
}

// spend counts work, and reports whether binding may go on.
func (b *binder) spend(nodes int) bool {
	if b.nodes += nodes; b.nodes > maxNodes {
		b.fail(nowhere, pgerrcode.StatementTooComplex, "statement expands to more than %d terms", maxNodes)
	}
	return b.err == nil
}

// Arguments binds the arguments of an EXECUTE as a query of one row, converting them as an assignment would.
func Arguments(nodes []*pg.Node, as []*types.Type, env Env) (*Query, error) {
	b := newBinder(env)
	s := &scope{clause: clause{name: "EXECUTE parameters"}}
	b.query.Root = &plan.Select{}
	for i, node := range nodes {
		e := b.require(b.expr(s, node), as[i], node, fmt.Sprintf("parameter $%d", i+1))
		b.query.Root.Outputs = append(b.query.Root.Outputs, plan.NewOutput("", e))
	}
	if b.query.Params != nil {
		b.fail(nowhere, pgerrcode.UndefinedParameter, "there is no parameter $%d", len(b.query.Params))
	}
	return b.finish()
}

func (b *binder) finish() (*Query, error) {
	if b.err != nil {
		return nil, b.err
	}
	for _, output := range b.query.Root.Outputs {
		facts := b.facts(output.Column)
		b.query.Fields = append(b.query.Fields, Field{output.Column.Name, output.Column.Type, facts.table, facts.number})
	}
	return b.query, nil
}
