package builtin

import (
	"fmt"
	"slices"
	"sort"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/value"
)

var arrayFunctions = library{
	"array_length(anyarray,int4)": bound(func(low, high int64) int64 { return high - low + 1 }),
	"array_lower(anyarray,int4)":  bound(func(low, _ int64) int64 { return low }),
	"array_upper(anyarray,int4)":  bound(func(_, high int64) int64 { return high }),
	"array_ndims(anyarray)": func(s *site, a args) (any, error) {
		count := int64(len(dimensionsOf(s, a)))
		return choose[any](count == 0, nil, count), nil
	},
	"array_dims(anyarray)":  arrayDims,
	"cardinality(anyarray)": unary(func(array value.Array) int64 { return int64(len(flatten(array))) }),
	"unnest(anyarray)":      unary(flatten),

	"generate_subscripts(anyarray,int4) generate_subscripts(anyarray,int4,bool)": generateSubscripts,

	"||(anycompatiblearray,anycompatible)":      func(_ *site, a args) (any, error) { return extend(a.array(0), len(a.array(0)), a[1]) },
	"||(anycompatible,anycompatiblearray)":      func(_ *site, a args) (any, error) { return extend(a.array(1), 0, a[0]) },
	"||(anycompatiblearray,anycompatiblearray)": concatenateArrays,

	"array_remove(anycompatiblearray,anycompatible)":                arrayRemove,
	"array_replace(anycompatiblearray,anycompatible,anycompatible)": arrayReplace,
	"array_positions(anycompatiblearray,anycompatible)":             arrayPositions,
	"width_bucket(anycompatible,anycompatiblearray)":                bucketByThresholds,
	"trim_array(anyarray,int4)":                                     checked(trimArray),

	"array_position(anycompatiblearray,anycompatible) array_position(anycompatiblearray,anycompatible,int4)": arrayPosition,

	"array_fill(anyelement,_int4) array_fill(anyelement,_int4,_int4)":    arrayFill,
	"array_to_string(anyarray,text) array_to_string(anyarray,text,text)": arrayToString,

	"@>(anyarray,anyarray)": arrayContains,
	"<@(anyarray,anyarray)": swapped(arrayContains),
	"&&(anyarray,anyarray)": func(s *site, a args) (any, error) {
		return slices.ContainsFunc(flatten(a.array(1)), memberOf(s, a)), nil
	},
}

func flatten(array value.Array) value.Array { return slices.AppendSeq(value.Array{}, array.Elements()) }

func isNested(array value.Array) bool { return len(array.Dimensions()) > 1 }

// firstSubscript is that of the first argument.
func firstSubscript(s *site) int64 { return choose[int64](value.IsVector(s.typeOf(0)), 0, 1) }

// dimensionsOf gives a vector its one dimension even when it is empty.
func dimensionsOf(s *site, a args) []int {
	if value.IsVector(s.typeOf(0)) {
		return []int{len(a.array(0))}
	}
	return a.array(0).Dimensions()
}

func boundsOf(s *site, a args, dimension int) (low, high int64, ok bool) {
	dimensions := dimensionsOf(s, a)
	if dimension < 1 || dimension > len(dimensions) {
		return 1, 0, false
	}
	return firstSubscript(s), firstSubscript(s) + int64(dimensions[dimension-1]) - 1, true
}

func bound(pick func(low, high int64) int64) function {
	return func(s *site, a args) (any, error) {
		low, high, ok := boundsOf(s, a, a.int(1))
		return choose[any](ok, pick(low, high), nil), nil
	}
}

func arrayDims(s *site, a args) (any, error) {
	var text []byte
	for i := range dimensionsOf(s, a) {
		low, high, _ := boundsOf(s, a, i+1)
		text = fmt.Appendf(text, "[%d:%d]", low, high)
	}
	return choose[any](text == nil, nil, string(text)), nil
}

func generateSubscripts(s *site, a args) (any, error) {
	subscripts := value.Array{}
	for i, high, _ := boundsOf(s, a, a.int(1)); i <= high; i++ {
		subscripts = append(subscripts, i)
	}
	if optional(a, 2, false) {
		slices.Reverse(subscripts)
	}
	return subscripts, nil
}

func extend(array value.Array, at int, v any) (any, error) {
	if isNested(array) {
		return nil, sqlerr.New(pgerrcode.DataException, "argument must be empty or one-dimensional array")
	}
	return slices.Concat(array[:at], value.Array{v}, array[at:]), nil
}

func concatenateArrays(_ *site, a args) (any, error) {
	left, right := a.array(0), a.array(1)
	switch leftDepth, rightDepth := len(left.Dimensions()), len(right.Dimensions()); {
	case rightDepth == 0 && a[0] != nil:
		return a[0], nil
	case leftDepth == 0:
		return a[1], nil
	case leftDepth < rightDepth:
		left = value.Array{left}
	case leftDepth > rightDepth:
		right = value.Array{right}
	}
	if !slices.Equal(left.Dimensions()[1:], right.Dimensions()[1:]) {
		return nil, subscriptError("cannot concatenate incompatible arrays")
	}
	if len(flatten(left))+len(flatten(right)) > maxElements {
		return nil, tooLarge()
	}
	return slices.Concat(left, right), nil
}

// equalTo tests for the second argument. NULL equals NULL.
func equalTo(s *site, a args) func(any) bool {
	return func(v any) bool { return value.Compare(s.typeOf(0).Elem, v, a[1]) == 0 }
}

func arrayRemove(s *site, a args) (any, error) {
	switch {
	case a[0] == nil:
		return nil, nil
	case isNested(a.array(0)):
		return nil, sqlerr.Unsupported("removing elements from multidimensional arrays")
	}
	return slices.DeleteFunc(flatten(a.array(0)), equalTo(s, a)), nil
}

func arrayReplace(s *site, a args) (any, error) {
	if a[0] == nil {
		return nil, nil
	}
	flat, matches := flatten(a.array(0)), equalTo(s, a)
	for i, v := range flat {
		flat[i] = choose(matches(v), a[2], v)
	}
	return flat.Shape(a.array(0).Dimensions()), nil
}

func arrayPositions(s *site, a args) (any, error) {
	switch {
	case a[0] == nil:
		return nil, nil
	case isNested(a.array(0)):
		return nil, sqlerr.Unsupported("searching for elements in multidimensional arrays")
	}
	positions, matches := value.Array{}, equalTo(s, a)
	for i, v := range a.array(0) {
		if matches(v) {
			positions = append(positions, firstSubscript(s)+int64(i))
		}
	}
	return positions, nil
}

func arrayPosition(s *site, a args) (any, error) {
	found, err := arrayPositions(s, a)
	positions, _ := found.(value.Array)
	if err == nil && len(a) > 2 && a[2] == nil && len(a.array(0)) > 0 && (a[1] != nil || len(positions) > 0) {
		return nil, nullNotAllowed("initial position must not be null")
	}
	for _, position := range positions {
		if position.(int64) >= optional[int64](a, 2, 0) {
			return position, nil
		}
	}
	return nil, err
}

func bucketByThresholds(s *site, a args) (any, error) {
	thresholds := a.array(1)
	switch {
	case isNested(thresholds):
		return nil, subscriptError("thresholds must be one-dimensional array")
	case slices.Contains(thresholds, nil):
		return nil, nullNotAllowed("thresholds array must not contain NULLs")
	}
	return int64(sort.Search(len(thresholds), func(i int) bool { return value.Compare(s.typeOf(0), a[0], thresholds[i]) < 0 })), nil
}

func trimArray(array value.Array, n int64) (value.Array, error) {
	if n < 0 || int(n) > len(array) {
		return nil, subscriptError("number of elements to trim must be between 0 and %d", len(array))
	}
	return slices.Clone(array[:len(array)-int(n)]), nil
}

func arrayFill(_ *site, a args) (any, error) {
	lengths, lowerBounds := a.array(1), optional(a, 2, value.Array{})
	switch {
	case slices.Contains(a[1:], nil):
		return nil, nullNotAllowed("dimension array or low bound array cannot be null")
	case isNested(lengths), isNested(lowerBounds):
		return nil, subscriptError("wrong number of array subscripts")
	case slices.Contains(lengths, nil), slices.Contains(lowerBounds, nil):
		return nil, nullNotAllowed("dimension values cannot be null")
	case len(lengths) > value.MaxDimensions:
		return nil, value.TooManyDimensions(len(lengths))
	case len(a) > 2 && len(lowerBounds) != len(lengths):
		return nil, subscriptError("wrong number of array subscripts")
	case slices.ContainsFunc(lowerBounds, func(v any) bool { return v != int64(1) }):
		return nil, value.OtherLowerBound()
	}
	dimensions, count := make([]int, len(lengths)), min(len(lengths), 1)
	for i := range dimensions {
		dimensions[i] = args(lengths).int(i)
		if count *= dimensions[i]; dimensions[i] < 0 || count > maxElements {
			return nil, tooLarge()
		}
	}
	switch text, _ := a[0].(string); {
	case count == 0:
		return value.Array{}, nil
	case count*len(text) > maxBytes:
		return nil, tooLarge()
	}
	return slices.Repeat(value.Array{a[0]}, count).Shape(dimensions), nil
}

func arrayToString(s *site, a args) (any, error) {
	if a[0] == nil || a[1] == nil {
		return nil, nil
	}
	var texts []string
	for v := range a.array(0).Elements() {
		if v = choose(v == nil, optional[any](a, 2, nil), v); v != nil {
			texts = append(texts, value.Text(s.typeOf(0).Elem, v, s.env))
		}
	}
	return join(texts, a.text(1))
}

// memberOf tests for the elements of the first argument. NULL is never one.
func memberOf(s *site, a args) func(any) bool {
	compare := func(x, y any) int { return value.Compare(s.typeOf(0).Elem, x, y) }
	sorted := slices.SortedFunc(a.array(0).Elements(), compare)
	return func(v any) bool {
		_, found := slices.BinarySearchFunc(sorted, v, compare)
		return found && v != nil
	}
}

func arrayContains(s *site, a args) (any, error) {
	return len(slices.DeleteFunc(flatten(a.array(1)), memberOf(s, a))) == 0, nil
}
