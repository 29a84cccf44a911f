package builtin

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
	"portico/internal/value"
)

// site is what a function knows before it sees any values.
type site struct {
	args   []types.Spec
	result types.Spec
	env    *value.Env
	// last is the pattern or format that was compiled last. Most calls have only one.
	last atomic.Pointer[compiled]
}

type compiled struct {
	source  [2]string
	program any
}

// compileOnce reuses the site's last program while its source stays the same.
func compileOnce[T any](s *site, pattern, flags string, compile func() (T, error)) (T, error) {
	source := [2]string{pattern, flags}
	if last := s.last.Load(); last != nil && last.source == source {
		return last.program.(T), nil
	}
	program, err := compile()
	if err == nil {
		s.last.Store(&compiled{source, program})
	}
	return program, err
}

func (s *site) typeOf(i int) *types.Type { return s.args[i].Type }

// args are a call's values. The typed accessors are for those that cannot be NULL.
type args []any

func (a args) text(i int) string               { return a[i].(string) }
func (a args) integer(i int) int64             { return a[i].(int64) }
func (a args) int(i int) int                   { return int(a.integer(i)) }
func (a args) float(i int) float64             { return a[i].(float64) }
func (a args) numeric(i int) *apd.Decimal      { return a[i].(*apd.Decimal) }
func (a args) bytes(i int) []byte              { return a[i].([]byte) }
func (a args) date(i int) value.Date           { return a[i].(value.Date) }
func (a args) timestamp(i int) value.Timestamp { return a[i].(value.Timestamp) }
func (a args) interval(i int) value.Interval   { return a[i].(value.Interval) }

// array reads NULL as no elements.
func (a args) array(i int) value.Array {
	array, _ := a[i].(value.Array)
	return array
}

// optional is an argument that is absent from some overloads, or may be NULL.
func optional[T any](a args, i int, otherwise T) T {
	if i >= len(a) || a[i] == nil {
		return otherwise
	}
	return a[i].(T)
}

type function func(s *site, a args) (any, error)

// library is keyed by signatures of functions or operators, separated by spaces.
// An argument may list alternatives: isfinite(date|interval).
type library map[string]function

var libraries = []library{
	dateFieldFunctions, dateArithmetic, dateConstructors, intervalFunctions, seriesFunctions, formattingFunctions,
	numericFunctions, numericPowers, floatFunctions, integerFunctions,
	stringFunctions, sequenceFunctions, quotingFunctions, encodingFunctions, likeFunctions, regexpFunctions,
	arrayFunctions, informationSchemaFunctions, jsonReaders, jsonBuilders, jsonbFunctions, jsonRecordFunctions,
}

// signatures spells out a library's key.
func signatures(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for pattern := range strings.FieldsSeq(key) {
			name, list, _ := strings.Cut(strings.TrimSuffix(pattern, ")"), "(")
			prefixes := []string{name + "("}
			for choices := range strings.SplitSeq(list, ",") {
				var longer []string
				for _, prefix := range prefixes {
					for choice := range strings.SplitSeq(choices, "|") {
						longer = append(longer, prefix+choice+",")
					}
				}
				prefixes = longer
			}
			for _, prefix := range prefixes {
				if !yield(strings.TrimSuffix(prefix, ",") + ")") {
					return
				}
			}
		}
	}
}

// resolve finds a function, or the function behind an operator.
func resolve(signature string) *types.Function {
	name, _, _ := strings.Cut(signature, "(")
	for _, op := range types.Operators(name) {
		if types.Signature(name, op.Args...) == signature {
			return op.Function
		}
	}
	return types.FunctionBySignature(signature)
}

var implementations = sync.OnceValue(func() map[*types.Function]function {
	byFunction := map[*types.Function]function{JSONBKey: jsonbKey}
	for _, functions := range libraries {
		for key, run := range functions {
			for signature := range signatures(key) {
				byFunction[resolve(signature)] = run
			}
		}
	}
	return byFunction
})

// Bind prepares a function for arguments of concrete types, with defaults filled in and variadic values spread out.
// It returns nil if the function is not implemented.
func Bind(fn *types.Function, args []types.Spec, result types.Spec, env *value.Env) *Call {
	run := implementations()[fn]
	if run == nil {
		return bindCastFunction(fn, args, env)
	}
	if result.IsRecord() && holdsOpaque(result.Type) || slices.ContainsFunc(args, func(arg types.Spec) bool { return holdsOpaque(arg.Type) }) {
		return nil
	}
	s := &site{args: args, result: result, env: env}
	return &Call{Args: args, Result: result, ReturnsSet: fn.ReturnsSet, Strict: fn.Strict, Run: func(a []any) (any, error) {
		return bounded(run(s, a))
	}}
}

// BindVariadic is Bind for a call whose last argument is the whole array of a variadic function's values.
func BindVariadic(fn *types.Function, args []types.Spec, result types.Spec, env *value.Env) *Call {
	fixed := len(args) - 1
	spread := func(n int) *Call {
		return Bind(fn, append(args[:fixed:fixed], slices.Repeat([]types.Spec{args[fixed].Element()}, n)...), result, env)
	}
	if spread(1) == nil {
		return nil
	}
	return &Call{Args: args, Result: result, ReturnsSet: fn.ReturnsSet, Strict: fn.Strict, Run: func(a []any) (any, error) {
		array, given := a[fixed].(value.Array)
		if !given && fn.Name != "format" {
			return nil, nil
		}
		values := slices.AppendSeq(a[:fixed:fixed], array.Elements())
		if fn.Strict && slices.Contains(values, nil) {
			return nil, nil
		}
		return spread(len(values) - fixed).Run(values)
	}}
}

func holdsOpaque(t *types.Type) bool {
	for _, field := range t.Fields {
		if holdsOpaque(field.Type.Type) {
			return true
		}
	}
	return value.IsOpaque(t) || t.Elem != nil && holdsOpaque(t.Elem)
}

// bounded keeps nested calls from doubling a value again and again. A function that can multiply its input checks for itself first.
func bounded(v any, err error) (any, error) {
	text, _ := v.(string)
	data, _ := v.([]byte)
	switch {
	case err != nil:
		return nil, err
	case len(text)+len(data) > maxBytes:
		return nil, tooLarge()
	}
	return v, nil
}

// unary adapts a function of one value that cannot fail.
func unary[A, R any](f func(A) R) function {
	return func(_ *site, a args) (any, error) { return f(a[0].(A)), nil }
}

// binary adapts a function of two values that cannot fail.
func binary[A, B, R any](f func(A, B) R) function {
	return func(_ *site, a args) (any, error) { return f(a[0].(A), a[1].(B)), nil }
}

// checked adapts a function of two values.
func checked[A, B, R any](f func(A, B) (R, error)) function {
	return func(_ *site, a args) (any, error) { return f(a[0].(A), a[1].(B)) }
}

// swapped is f with its two arguments the other way round.
func swapped(f function) function {
	return func(s *site, a args) (any, error) {
		return f(&site{args: []types.Spec{s.args[1], s.args[0]}, result: s.result, env: s.env}, args{a[1], a[0]})
	}
}

// negated is the opposite of a predicate.
func negated(f function) function {
	return func(s *site, a args) (any, error) {
		v, err := f(s, a)
		return v == false, err
	}
}
