// Package plan is the closed, typed form of a query. Names are gone from it: a column is a pointer.
//
// A plan is a tree. Only columns, constants and parameters may appear in it twice, so that the
// pass that holds a plan may change it in place. A finished plan is only read.
package plan

import (
	"portico/catalog"
	"portico/internal/types"
)

// Expr is a typed expression.
type Expr interface {
	Spec() types.Spec
}

// Typed gives an expression its type.
type Typed struct {
	Type types.Spec
}

// Spec is the expression's type.
func (t *Typed) Spec() types.Spec { return t.Type }

// Of is the Typed of a type without a modifier.
func Of(t *types.Type) Typed { return Typed{t.Plain()} }

// Column is a column of one relation, and the expression that reads it.
type Column struct {
	Typed
	// Name is for messages and results. It never reaches a warehouse.
	Name string
	// Measure is set while the column is a measure that no grouping has made a number of.
	Measure *catalog.Field
}

// NewColumn makes a column that differs from every other.
func NewColumn(name string, t types.Spec) *Column { return &Column{Typed: Typed{t}, Name: name} }

// Const is a value, as package value represents it.
type Const struct {
	Typed
	Value any
}

// NewConst makes a constant of a type without a modifier.
func NewConst(t *types.Type, v any) *Const { return &Const{Of(t), v} }

// Source says where a parameter's value comes from.
type Source int

// The sources.
const (
	ClientArgument Source = iota // $N+1
	LiftedLiteral                // the Nth of the literals that the binder lifted
	TransactionTime
	StatementTime
	ProcessID
	UserName
	Setting // the one with this Name
)

// Param is a value that is known when the statement runs. Equal Params have equal values.
type Param struct {
	Typed
	Source Source
	N      int
	Name   string
	// MissingOK makes NULL of a setting that does not exist.
	MissingOK bool
}

// Call applies a function, which may return a set. Its arguments already have the types that it takes.
type Call struct {
	Typed
	Func *types.Function
	// Operator is set when the function was reached through an operator.
	Operator *types.Operator
	Args     []Expr
	// Variadic says that the last argument is the whole array of a variadic function's values.
	Variadic bool
}

// Cast converts as an explicit cast does.
type Cast struct {
	Typed
	Arg Expr
}

// Form is one of SQL's constructs that are not functions.
type Form struct {
	Typed
	Kind FormKind
	Args []Expr
}

// FormKind is a construct, named by its SQL.
type FormKind string

// The forms, with their arguments where the SQL does not show them.
const (
	And        FormKind = "AND"
	Or         FormKind = "OR"
	Not        FormKind = "NOT"
	IsNull     FormKind = "IS NULL"
	IsNotNull  FormKind = "IS NOT NULL"
	IsTrue     FormKind = "IS TRUE"
	IsFalse    FormKind = "IS FALSE"
	Same       FormKind = "IS NOT DISTINCT FROM"
	In         FormKind = "IN"        // value, candidates...
	Case       FormKind = "CASE WHEN" // (condition, result)..., else
	SimpleCase FormKind = "CASE"      // value, (candidate, result)..., else
	Coalesce   FormKind = "COALESCE"
	Greatest   FormKind = "GREATEST"
	Least      FormKind = "LEAST"
	NullIf     FormKind = "NULLIF"
	Array      FormKind = "ARRAY"
	Row        FormKind = "ROW"         // its type names the fields
	Subscript  FormKind = "[]"          // array, indexes...
	Slice      FormKind = "[:]"         // array, (lower, upper)...
	Bytewise   FormKind = `COLLATE "C"` // text that compares byte by byte
	Grouping   FormKind = "GROUPING"    // key columns of the Aggregate that computes it
)

// Test makes a form whose result is a boolean.
func Test(kind FormKind, args ...Expr) *Form { return &Form{Of(types.Bool), kind, args} }

// FieldOf reads one field of a row value.
type FieldOf struct {
	Typed
	Row   Expr
	Index int
}

// Quantified is `left op ANY (array)`, or ALL.
type Quantified struct {
	Typed
	Operator    *types.Operator
	All         bool
	Left, Array Expr
}

// SubqueryKind says what is asked of a subquery's rows.
type SubqueryKind int

// The kinds.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	ArraySubquery
	AnySubquery
	AllSubquery
)

// Subquery is a query inside an expression. It may read the columns around it.
type Subquery struct {
	Typed
	Kind  SubqueryKind
	Query *Select
	// For ANY and ALL, each of Left meets one of the query's columns through one of Operators.
	Left      []Expr
	Operators []*types.Operator
}

// AggregateCall is a call over many rows. With Over it is a window function and stands in a Select;
// without, it stands in one of an Aggregate's values.
type AggregateCall struct {
	Typed
	Func     *types.Function
	Args     []Expr
	Distinct bool
	Filter   Expr
	// OrderBy is also the WITHIN GROUP clause of the kinds of function that need one.
	OrderBy []SortKey
	Over    *Window
}

// MeasureOf is the function of an AggregateCall that gives a measure's value. Its one argument is the measure's column.
var MeasureOf = &types.Function{Name: "measure", Signature: "measure(any)", Kind: types.Aggregate, Result: types.Any}

// SortKey is one term of an ordering.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Window is an OVER clause. Frame is nil for the default frame.
type Window struct {
	Partition []Expr
	OrderBy   []SortKey
	Frame     *Frame
}

// Frame is a window's frame, in SQL's words.
type Frame struct {
	Mode       string // ROWS, RANGE or GROUPS
	Start, End Bound
	Exclude    string // empty, CURRENT ROW, GROUP or TIES
}

// Bound is one end of a frame. Offset is set when Kind is PRECEDING or FOLLOWING alone.
type Bound struct {
	Kind   string
	Offset Expr
}

// Conjuncts lists the terms of an AND, at any depth. Nil has none.
func Conjuncts(e Expr) []Expr {
	if e == nil {
		return nil
	}
	form, ok := e.(*Form)
	if !ok || form.Kind != And {
		return []Expr{e}
	}
	var terms []Expr
	for _, arg := range form.Args {
		terms = append(terms, Conjuncts(arg)...)
	}
	return terms
}

// AllOf joins conditions with AND, passing over nils. It is nil if none is left.
func AllOf(conditions ...Expr) Expr {
	var terms []Expr
	for _, condition := range conditions {
		terms = append(terms, Conjuncts(condition)...)
	}
	switch len(terms) {
	case 0:
		return nil
	case 1:
		return terms[0]
	}
	return Test(And, terms...)
}

// IsComparison reports whether an operator is one of the six that order values.
func IsComparison(op *types.Operator) bool {
	if op == nil {
		return false
	}
	switch op.Name {
	case "=", "<>", "<", "<=", ">", ">=":
		return true
	}
	return false
}
