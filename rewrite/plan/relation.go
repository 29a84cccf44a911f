package plan

import (
	"slices"

	"portico/catalog"
	"portico/internal/physical"
)

// Relation is a source of rows. An expression may read the columns of the relation below it,
// and those of the queries around it.
type Relation interface {
	Columns() []*Column
}

// Scan reads a dataset as the user sees it. The secure pass replaces each with a query on a Table.
type Scan struct {
	Dataset *catalog.Dataset
	// Cols read Fields, one for one.
	Cols   []*Column
	Fields []*catalog.Column
	// Raw marks a policy's own read, to which no policy applies.
	Raw bool
}

// NewScan is the one way to read a dataset.
func NewScan(dataset *catalog.Dataset, fields []*catalog.Column, raw bool) *Scan {
	scan := &Scan{Dataset: dataset, Fields: fields, Raw: raw, Cols: make([]*Column, len(fields))}
	for i, field := range fields {
		scan.Cols[i] = NewColumn(field.Name, field.Type)
	}
	return scan
}

// Reveal reads a node or a reveal. The measure pass replaces each with a query on Scans.
type Reveal struct {
	Of *catalog.Reveal
	// Cols read Fields, one for one.
	Cols   []*Column
	Fields []*catalog.Field
}

// Table reads a warehouse's table. Only the secure pass makes one.
type Table struct {
	Name physical.Table
	Cols []TableColumn
}

// TableColumn is a physical column, read as the type of Column.
type TableColumn struct {
	Column   *Column
	Physical physical.Column
}

// Output is a column and what computes it. A column that is passed on unchanged is its own Expr.
type Output struct {
	Column *Column
	Expr   Expr
}

// NewOutput computes a new column.
func NewOutput(name string, e Expr) Output { return Output{NewColumn(name, e.Spec()), e} }

// Select filters, computes, sorts and cuts. Grouping is an Aggregate below it.
type Select struct {
	With    []*CTE
	From    Relation // nil for one row of no columns
	Where   Expr
	Outputs []Output
	// A term of DistinctOn or OrderBy may be the Column of one of Outputs.
	Distinct      bool
	DistinctOn    []Expr
	OrderBy       []SortKey
	Limit, Offset Expr
	WithTies      bool
	// Fence keeps the warehouse from evaluating anything from outside on rows that Where removes.
	Fence bool
}

// Wrap passes on all of a relation's columns through a Select.
func Wrap(from Relation) *Select {
	columns := from.Columns()
	outputs := make([]Output, len(columns))
	for i, column := range columns {
		outputs[i] = Output{column, column}
	}
	return &Select{From: from, Outputs: outputs}
}

// Aggregate groups the rows of From that pass Where. With no keys and no sets, they are one group.
type Aggregate struct {
	From  Relation
	Where Expr
	Keys  []Output
	// Sets are the grouping sets, as indexes of Keys. Nil means one set of them all.
	Sets [][]int
	// Values are computed from AggregateCalls and Grouping forms. The binder makes each one of those alone.
	Values []Output
}

// JoinKind is a join's SQL.
type JoinKind string

// The kinds of join.
const (
	InnerJoin JoinKind = "INNER"
	LeftJoin  JoinKind = "LEFT"
	RightJoin JoinKind = "RIGHT"
	FullJoin  JoinKind = "FULL"
)

// Join pairs rows. A nil On pairs them all. Either side may read the columns of relations to its left.
type Join struct {
	Kind        JoinKind
	Left, Right Relation
	On          Expr
}

// SetOp is a UNION, INTERSECT or EXCEPT of queries whose columns already have its types.
type SetOp struct {
	Kind        string
	All         bool
	Left, Right *Select
	Cols        []*Column
}

// Values is rows written out.
type Values struct {
	Rows [][]Expr
	Cols []*Column
}

// Functions is the results of calls in FROM, side by side.
type Functions struct {
	Calls      []TableCall
	Ordinality *Column
}

// TableCall is one call in FROM. A result that is a row is spread over Cols; any other fills one.
type TableCall struct {
	Expr Expr
	Cols []*Column
}

// CTE is a WITH query. A recursive one's Query reads a SetOp whose right side refers back to it.
type CTE struct {
	Query        *Select
	Recursive    bool
	Materialized bool
}

// CTEScan reads a CTE. Cols read the query's outputs, one for one.
type CTEScan struct {
	CTE  *CTE
	Cols []*Column
}

// Columns implements Relation.
func (s *Scan) Columns() []*Column { return s.Cols }

// Columns implements Relation.
func (r *Reveal) Columns() []*Column { return r.Cols }

// Columns implements Relation.
func (t *Table) Columns() []*Column {
	columns := make([]*Column, len(t.Cols))
	for i, c := range t.Cols {
		columns[i] = c.Column
	}
	return columns
}

// Columns implements Relation.
func (s *Select) Columns() []*Column { return columnsOf(s.Outputs) }

// Columns implements Relation.
func (a *Aggregate) Columns() []*Column { return append(columnsOf(a.Keys), columnsOf(a.Values)...) }

// Columns implements Relation.
func (j *Join) Columns() []*Column { return appendColumns(nil, j) }

func appendColumns(columns []*Column, r Relation) []*Column {
	if join, ok := r.(*Join); ok {
		return appendColumns(appendColumns(columns, join.Left), join.Right)
	}
	return append(columns, r.Columns()...)
}

// Columns implements Relation.
func (s *SetOp) Columns() []*Column { return s.Cols }

// Columns implements Relation.
func (v *Values) Columns() []*Column { return v.Cols }

// Columns implements Relation.
func (f *Functions) Columns() []*Column {
	var columns []*Column
	for _, call := range f.Calls {
		columns = append(columns, call.Cols...)
	}
	if f.Ordinality != nil {
		columns = append(columns, f.Ordinality)
	}
	return columns
}

// Columns implements Relation.
func (s *CTEScan) Columns() []*Column { return s.Cols }

func columnsOf(outputs []Output) []*Column {
	columns := make([]*Column, len(outputs))
	for i, output := range outputs {
		columns[i] = output.Column
	}
	return columns
}

// OutputIndex finds the output whose column e is, or returns -1.
func (s *Select) OutputIndex(e Expr) int {
	for i, output := range s.Outputs {
		if Expr(output.Column) == e {
			return i
		}
	}
	return -1
}

// IsRowwise reports whether each of s's rows comes from one row of From alone, whatever the others are.
// A filter above such a Select may move into it.
func (s *Select) IsRowwise() bool {
	if s.Distinct || s.DistinctOn != nil || s.Limit != nil || s.Offset != nil {
		return false
	}
	for _, output := range s.Outputs {
		if Contains(output.Expr, func(e Expr) bool { return IsWindow(e) || ReturnsSet(e) }) {
			return false
		}
	}
	return true
}

// HasOneRowAtMost reports whether s's form alone shows that it cannot give two rows.
func (s *Select) HasOneRowAtMost() bool {
	aggregate, _ := s.From.(*Aggregate)
	limit, _ := s.Limit.(*Const)
	return limit != nil && limit.Value == int64(1) && !s.WithTies ||
		(s.From == nil || aggregate != nil && aggregate.Keys == nil && aggregate.Sets == nil) &&
			!slices.ContainsFunc(s.Outputs, func(o Output) bool { return Contains(o.Expr, ReturnsSet) })
}

// IsWindow reports whether e itself is a window function.
func IsWindow(e Expr) bool {
	call, ok := e.(*AggregateCall)
	return ok && call.Over != nil
}

// ReturnsSet reports whether e itself is a set-returning call.
func ReturnsSet(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Func.ReturnsSet
}
