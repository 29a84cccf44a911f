package pgcatalog

import (
	"strings"
	"sync"

	"portico/internal/builtin"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/fold"
	"portico/rewrite/plan"
)

// call is one evaluation of a function.
type call struct {
	*Session
	site *plan.Call
	args []any
}

func (c call) oid(i int) uint32  { return uint32(c.args[i].(int64)) }
func (c call) int(i int) int     { return int(c.args[i].(int64)) }
func (c call) text(i int) string { return c.args[i].(string) }

// flag is false if the argument is NULL, or is absent from this overload.
func (c call) flag(i int) bool { return i < len(c.args) && c.args[i] == true }

// function serves every overload of a name. Its result is as Cell takes it.
type function func(call) (any, error)

// library is keyed by names, separated by spaces.
type library map[string]function

var functions = sync.OnceValue(func() map[string]function {
	byName := map[string]function{}
	for _, functions := range []library{describing(), naming(), privileges(), aboutSession(), actions} {
		for names, run := range functions {
			for name := range strings.FieldsSeq(names) {
				byName[name] = run
			}
		}
	}
	return byName
})

// sure adapts a function that cannot fail.
func sure(f func(call) any) function {
	return func(c call) (any, error) { return f(c), nil }
}

func always(v any) function { return sure(func(call) any { return v }) }

// Implements implements bind.System.
func (s *Session) Implements(fn *types.Function) bool { return functions()[fn.Name] != nil }

// Calls gives the Go versions of the catalog's functions, for one run of a statement. It returns nil for any other.
// Live relations are read here, on the caller's goroutine, and once however often the statement scans them.
func (s *Session) Calls() func(*plan.Call) *builtin.Call {
	var live map[any][][]any
	return func(site *plan.Call) *builtin.Call {
		run := functions()[site.Func.Name]
		if site.Func == liveColumn {
			if live == nil {
				live = map[any][][]any{}
			}
			if oid := site.Args[0].(*plan.Const).Value; live[oid] == nil {
				live[oid] = s.source(uint32(oid.(int64))).live(s)
			}
			run = sure(func(c call) any { return columnOf(live[c.args[0]], c.int(1)) })
		}
		if run == nil {
			return nil
		}
		return &builtin.Call{
			Args: fold.Specs(site.Args), Result: site.Type, ReturnsSet: site.Func.ReturnsSet, Strict: site.Func.Strict,
			Run: func(args []any) (any, error) {
				v, err := run(call{s, site, args[:len(site.Func.Args)]})
				return when(err == nil, Cell(v)), err
			},
		}
	}
}

func columnOf(rows [][]any, index int) value.Array {
	column := make(value.Array, len(rows))
	for i, row := range rows {
		column[i] = Cell(row[index])
	}
	return column
}

// records is the result of a function that returns a set of rows.
func records(rows [][]any) value.Array {
	set := make(value.Array, len(rows))
	for i, row := range rows {
		set[i] = value.Record(list(row))
	}
	return set
}
