// Package spec is the query that front doors other than SQL ask: fields of the model, by name.
// It is written out as SQL and bound like any statement, so it has the same plan and the same guards.
package spec

import (
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/rewrite/bind"
	"portico/rewrite/model"
	"portico/rewrite/parse"
)

// Query asks for measures by dimensions. The result has Dimensions, Measures and Calculations, in that order.
type Query struct {
	// Exactly one of Reveal, Node and Domain is set. A domain's fields are written node.field.
	Reveal string `json:"reveal,omitempty"`
	Node   string `json:"node,omitempty"`
	Domain string `json:"domain,omitempty"`

	Dimensions   []Dimension   `json:"dimensions,omitempty"`
	Measures     []string      `json:"measures,omitempty"`
	Filters      []Filter      `json:"filters,omitempty"`
	Calculations []Calculation `json:"calculations,omitempty"`
	Order        []Order       `json:"order,omitempty"`
	// Limit is nil for all rows.
	Limit *uint32 `json:"limit,omitempty"`
}

// Dimension is a field to group by. Its column has the field's name.
type Dimension struct {
	Field string `json:"field"`
	// Grain is minute, hour, day, week, month, quarter or year, in the session's time zone.
	Grain string `json:"grain,omitempty"`
}

// Filter keeps rows by a dimension, before they are grouped, or groups by a measure, before the calculations.
type Filter struct {
	Field    string `json:"field"`
	Operator string `json:"operator"`
	// Values are text, read as the field's type.
	Values []string `json:"values,omitempty"`
}

// Calculation is a further column, computed from a measure over the result's rows.
type Calculation struct {
	Name string `json:"name"`
	// Kind is running_total, rank, percent_of_total, moving_average, change or percent_change.
	Kind    string `json:"kind"`
	Measure string `json:"measure"`
	// Along is the dimension that it runs along, starting afresh for each value of the others. By default that is
	// the one with a grain, or else the last; but rank and percent_of_total then span the whole result.
	Along string `json:"along,omitempty"`
	// Periods is the length of a moving average, or how far back a change looks, which is 1 by default.
	Periods uint16 `json:"periods,omitempty"`
}

// Order sorts by one of the result's columns. NULLs come last.
type Order struct {
	Column     string `json:"column"`
	Descending bool   `json:"descending,omitempty"`
}

// Bind is a rewrite.Source. env.Model is a *model.Model.
func (q *Query) Bind(env bind.Env) (*bind.Query, error) {
	source, err := q.source(env.Model.(*model.Model), env.View)
	if err != nil {
		return nil, err
	}
	sql, err := (&writer{Query: q, source: source}).statement()
	if err != nil {
		return nil, err
	}
	statements, err := parse.Statements(sql)
	if err != nil {
		return nil, withoutPosition(err)
	}
	env.Model = source
	bound, err := bind.Statement(statements[0].Node, env, bind.Options{})
	return bound, withoutPosition(err)
}

// withoutPosition drops a place in SQL that the caller never saw.
func withoutPosition(err error) error {
	if e, ok := err.(*sqlerr.Error); ok { //nolint:errorlint // the compiler does not wrap its errors
		e.Position = 0
	}
	return err
}

func invalid(format string, args ...any) error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, format, args...)
}
