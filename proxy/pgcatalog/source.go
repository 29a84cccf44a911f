package pgcatalog

import (
	"strings"
	"sync"
	"time"

	"portico/catalog"
	"portico/internal/types"
	"portico/internal/value"
)

// source gives a system relation its rows. One that has no source is empty.
type source struct {
	// given names the columns of the rows, in their order.
	given string
	// fixed has values that are the same in every row; a personal one depends on the session. It stands in
	// for a given column wherever that is not NULL. Any other column is NULL if it may be, and else zero.
	fixed fixed
	// One of these makes the rows: shared once for all users, and live for each statement.
	shared func(*index, emit)
	live   func(*Session) [][]any
	// isPublic says that every shared row is for everyone, so that none needs to be filtered.
	isPublic bool

	columns []*catalog.Column
}

type (
	fixed    map[string]any
	personal func(*Session) any
	// emit adds a row for the audiences of a class.
	emit func(class int, values ...any)
)

var (
	databaseName personal = func(s *Session) any { return s.Connection.Database() }
	ownerName    personal = func(s *Session) any { return s.owner() }
	userName     personal = func(s *Session) any { return s.View.User.Name }
)

// each gives several columns one value.
func each(names string, v any) fixed { return fixed{}.and(names, v) }

func (f fixed) and(names string, v any) fixed {
	for name := range strings.FieldsSeq(names) {
		f[name] = v
	}
	return f
}

var classColumn = &catalog.Column{Name: "shown_to", Type: types.Int4.Plain(), NotNull: true}

// stored are the columns of the table that holds shared rows.
func (s *source) stored() []*catalog.Column {
	return append([]*catalog.Column{classColumn}, s.columns...)
}

var sources = sync.OnceValue(func() map[*systemRelation]*source {
	byRelation := map[*systemRelation]*source{}
	add := func(schema string, groups ...map[string]source) {
		for _, group := range groups {
			for names, s := range group {
				for name := range strings.FieldsSeq(names) {
					relation, own := system().byName[qualified{schema, name}], s
					for _, number := range numbersOf(strings.Fields(s.given), relation.Columns) {
						own.columns = append(own.columns, relation.Columns[number-1])
					}
					byRelation[relation] = &own
				}
			}
		}
	}
	add(pgCatalog, builtinSources(), relationSources(), keySources(), sessionSources())
	add(informationSchema, standardSources(), standardKeySources())
	return byRelation
})

// constant is the value of a column that the rows do not give.
func (s *source) constant(session *Session, column *catalog.Column) any {
	v, ok := s.fixed[column.Name]
	if compute, isPersonal := v.(personal); isPersonal {
		v = compute(session)
	}
	switch t := column.Type; {
	case ok || !column.NotNull:
		return Cell(v)
	case t.Type == types.Bool:
		return false
	case t.IsFloat():
		return 0.0
	case t.Category == types.StringCategory || t.Type == types.Char:
		return ""
	}
	return int64(0)
}

// Cell converts Go's integers, lists, moments and durations to package value's forms. A zero moment is NULL.
func Cell(v any) any {
	switch v := v.(type) {
	case int:
		return int64(v)
	case int16:
		return int64(v)
	case int32:
		return int64(v)
	case uint32:
		return int64(v)
	case []int:
		return list(v)
	case []uint32:
		return list(v)
	case []string:
		return list(v)
	case time.Duration:
		return value.Interval{Micros: v.Microseconds()}
	case time.Time:
		return when(!v.IsZero(), value.FromTime(v))
	}
	return v
}

func list[T any](items []T) value.Array {
	array := make(value.Array, len(items))
	for i, item := range items {
		array[i] = Cell(item)
	}
	return array
}

// when is v, or NULL.
func when(condition bool, v any) any { return either[any](condition, v, nil) }

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func nonEmpty(text string) any { return when(text != "", text) }

// factCells reads a generated row as some columns of a system relation.
func factCells(row types.Row, columns []*catalog.Column) []any {
	cells := make([]any, len(columns))
	for i, column := range columns {
		switch t, text := column.Type.Type, row.Text(column.Name); {
		case text == "" && !value.IsVector(t):
		case t.Elem != nil:
			cells[i], _ = list(either(text == "", nil, strings.Split(text, " "))).Map(func(word any) (any, error) { return value.Parse(t.Elem, word.(string), value.Standard) })
		default:
			cells[i], _ = value.Parse(t, text, value.Standard)
		}
	}
	return cells
}
