package value

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// MaxDimensions is how deep arrays nest.
const MaxDimensions = 6

// Dimensions is the length of each level. An empty array has none.
func (a Array) Dimensions() []int {
	var lengths []int
	for ; len(a) > 0; a, _ = a[0].(Array) {
		lengths = append(lengths, len(a))
	}
	return lengths
}

// Elements visits the innermost values in order.
func (a Array) Elements() iter.Seq[any] { return func(yield func(any) bool) { a.visit(yield) } }

func (a Array) visit(yield func(any) bool) bool {
	for _, v := range a {
		if inner, nested := v.(Array); nested && !inner.visit(yield) || !nested && !yield(v) {
			return false
		}
	}
	return true
}

// Map is an array of the same shape, with convert applied to each element that is not NULL.
func (a Array) Map(convert func(any) (any, error)) (result Array, err error) {
	result = make(Array, len(a))
	for i, v := range a {
		if inner, nested := v.(Array); nested {
			result[i], err = inner.Map(convert)
		} else if v != nil {
			result[i], err = convert(v)
		}
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

// Shape folds a flat, non-empty array into dimensions whose product is its length.
func (a Array) Shape(dimensions []int) Array {
	for i := len(dimensions) - 1; i > 0; i-- {
		var rows Array
		for row := range slices.Chunk(a, dimensions[i]) {
			rows = append(rows, row)
		}
		a = rows
	}
	return a
}

// TooManyDimensions is the error for an array deeper than MaxDimensions.
func TooManyDimensions(n int) error {
	return sqlerr.New(pgerrcode.ProgramLimitExceeded, "number of array dimensions (%d) exceeds the maximum allowed (%d)", n, MaxDimensions)
}

// OtherLowerBound refuses an array that does not count from 1.
func OtherLowerBound() error { return sqlerr.Unsupported("an array whose lower bound is not 1") }

func parseVector(t *types.Type, text string) (Array, error) {
	vector := Array{}
	for field := range strings.FieldsSeq(text) {
		n, err := parseInteger(t.Elem, field)
		if err != nil {
			return nil, err
		}
		vector = append(vector, n)
	}
	return vector, nil
}

var arrayBound = regexp.MustCompile(`^\s*\[(?:([-+]?\d+):)?([-+]?\d+)\]`)

// arrayScanner splits a literal into nested strings.
type arrayScanner struct {
	text, rest string
}

func parseArray(elem types.Spec, text string, env *Env) (Array, error) {
	s := arrayScanner{text, text}
	var declared []int
	for match := arrayBound.FindStringSubmatch(s.rest); match != nil; match = arrayBound.FindStringSubmatch(s.rest) {
		if match[1] != "" && number(match[1]) != 1 {
			return nil, OtherLowerBound()
		}
		declared, s.rest = append(declared, number(match[2])), s.rest[len(match[0]):]
	}
	if declared != nil && !s.skip("=") || !s.skip("{") {
		return nil, s.malformed()
	}
	array, err := s.level(1)
	switch {
	case err != nil:
		return nil, err
	case strings.Trim(s.rest, Whitespace) != "", declared != nil && !slices.Equal(declared, array.Dimensions()):
		return nil, s.malformed()
	}
	return array.Map(func(v any) (any, error) { return parse(elem, v.(string), env) })
}

func (s *arrayScanner) malformed() error {
	return sqlerr.New(pgerrcode.InvalidTextRepresentation, `malformed array literal: "%s"`, s.text)
}

func (s *arrayScanner) skip(mark string) (found bool) {
	s.rest, found = strings.CutPrefix(strings.TrimLeft(s.rest, Whitespace), mark)
	return found
}

// level reads what follows an opening brace.
func (s *arrayScanner) level(depth int) (Array, error) {
	if depth > MaxDimensions {
		return nil, TooManyDimensions(depth)
	}
	array := Array{}
	if depth == 1 && s.skip("}") {
		return array, nil
	}
	var shape []int
	for {
		var item any
		var err error
		if s.skip("{") {
			item, err = s.level(depth + 1)
		} else {
			item, err = s.element()
		}
		if err != nil {
			return nil, err
		}
		inner, _ := item.(Array)
		if len(array) == 0 {
			shape = inner.Dimensions()
		}
		array = append(array, item)
		closed := s.skip("}")
		if !slices.Equal(shape, inner.Dimensions()) || !closed && !s.skip(",") {
			return nil, s.malformed()
		}
		if closed {
			return array, nil
		}
	}
}

func (s *arrayScanner) element() (any, error) {
	quoted := s.skip(`"`)
	var text []byte
	kept := 0 // trailing whitespace counts only up to the last escape
	for i := 0; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case c == '\\' && i+1 < len(s.rest):
			i++
			text = append(text, s.rest[i])
			kept = len(text)
		case quoted && c == '"':
			s.rest = s.rest[i+1:]
			return string(text), nil
		case quoted || !strings.ContainsRune(`{}",`, rune(c)):
			text = append(text, c)
		case i == 0:
			return nil, s.malformed()
		default:
			s.rest, text = s.rest[i:], text[:max(kept, len(bytes.TrimRight(text, Whitespace)))]
			if kept == 0 && bytes.EqualFold(text, []byte("null")) {
				return nil, nil
			}
			return string(text), nil
		}
	}
	return nil, s.malformed()
}
