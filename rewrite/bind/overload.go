package bind

import (
	"slices"
	"strings"

	"portico/internal/types"
)

// overload is a function or operator, with the type that it declares for each argument of one call.
type overload struct {
	function *types.Function
	operator *types.Operator
	args     []*types.Type
	// positions say where each argument goes, if some are named.
	positions []int
	// spread marks a variadic function whose values are given one by one.
	spread bool
}

// choose follows "Type Conversion" in PostgreSQL's manual. It returns none, the winner, or several that tie.
func choose(overloads []overload, given []*types.Type) []overload {
	for i, o := range overloads {
		if slices.Equal(o.args, given) {
			return overloads[i : i+1]
		}
	}
	left := keep(overloads, func(o overload) bool { return accepts(o.args, given) })
	left = keepBest(left, given, func(declared, given *types.Type) bool { return declared == given })
	left = keepBest(left, given, func(declared, given *types.Type) bool {
		return declared == given || declared.Preferred && declared.Category == given.Category
	})
	if len(left) > 1 {
		left = byCategoryOfUnknowns(left, given)
	}
	if len(left) > 1 {
		left = byTheOneKnownType(left, given)
	}
	return left
}

func keep(overloads []overload, test func(overload) bool) []overload {
	var kept []overload
	for _, o := range overloads {
		if test(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

func accepts(declared, given []*types.Type) bool {
	polymorphic := false
	for i, t := range declared {
		if isPolymorphic(t) {
			polymorphic = true
		} else if t != types.Any && !canCoerce(given[i], t, types.Implicit) {
			return false
		}
	}
	if polymorphic {
		_, consistent := solve(declared, given)
		return consistent
	}
	return true
}

// keepBest keeps the overloads that match the most of the typed arguments.
func keepBest(overloads []overload, given []*types.Type, matches func(declared, given *types.Type) bool) []overload {
	if len(overloads) < 2 {
		return overloads
	}
	score := func(o overload) (n int) {
		for i, t := range given {
			if t != types.Unknown && matches(o.args[i], t) {
				n++
			}
		}
		return n
	}
	best := score(slices.MaxFunc(overloads, func(a, b overload) int { return score(a) - score(b) }))
	return keep(overloads, func(o overload) bool { return score(o) == best })
}

// byCategoryOfUnknowns reads each untyped argument as a string if any overload can, or as the one category that all take.
func byCategoryOfUnknowns(overloads []overload, given []*types.Type) []overload {
	left := overloads
	for i, t := range given {
		if t != types.Unknown {
			continue
		}
		takes := func(test func(*types.Type) bool) bool {
			return slices.ContainsFunc(overloads, func(o overload) bool { return test(o.args[i]) })
		}
		category := overloads[0].args[i].Category
		if takes(func(t *types.Type) bool { return t.Category == types.StringCategory }) {
			category = types.StringCategory
		} else if takes(func(t *types.Type) bool { return t.Category != category }) {
			return overloads
		}
		preferred := takes(func(t *types.Type) bool { return t.Category == category && t.Preferred })
		left = keep(left, func(o overload) bool { return o.args[i].Category == category && (o.args[i].Preferred || !preferred) })
	}
	if len(left) == 0 {
		return overloads
	}
	return left
}

// byTheOneKnownType assumes, as a last resort, that the untyped arguments have the type of all the others.
func byTheOneKnownType(overloads []overload, given []*types.Type) []overload {
	known := slices.Compact(slices.DeleteFunc(slices.Clone(given), func(t *types.Type) bool { return t == types.Unknown }))
	if len(known) != 1 || !slices.Contains(given, types.Unknown) {
		return overloads
	}
	assumed := slices.Repeat(known, len(given))
	if left := keep(overloads, func(o overload) bool { return accepts(o.args, assumed) }); len(left) == 1 {
		return left
	}
	return overloads
}

func isPolymorphic(t *types.Type) bool {
	return t.Pseudo && t != types.Any && strings.HasPrefix(t.Name, "any")
}

// solution is what the polymorphic types of one call stand for. Any part may be nil.
type solution struct {
	// element, array and ranged are for anyelement and its family.
	element, array, ranged *types.Type
	// compatible is for anycompatible and its family.
	compatible *types.Type
}

// solve reports whether the arguments agree on what the polymorphic types are.
func solve(declared, given []*types.Type) (s solution, consistent bool) {
	var compatible []*types.Type
	for i, t := range given {
		if !isPolymorphic(declared[i]) {
			continue
		}
		shape, isCompatible := strings.CutPrefix(strings.TrimPrefix(declared[i].Name, "any"), "compatible")
		if shape == "enum" { // a workspace has none
			return s, false
		}
		if t == types.Unknown {
			if isCompatible {
				compatible = append(compatible, t)
			}
			continue
		}
		element := s.unwrap(shape, t)
		switch {
		case element == nil:
			return s, false
		case isCompatible:
			compatible = append(compatible, element)
		case s.element != nil && s.element.OID != element.OID:
			return s, false
		default:
			if s.element = element; shape == "array" {
				s.array = t
			}
		}
	}
	if compatible == nil {
		return s, true
	}
	common, clash := commonType(compatible)
	s.compatible = common
	return s, clash < 0 && !slices.ContainsFunc(compatible, func(t *types.Type) bool { return !canCoerce(t, common, types.Implicit) })
}

// unwrap finds the element of a type that must have the given shape, or returns nil.
func (s *solution) unwrap(shape string, t *types.Type) *types.Type {
	switch {
	case shape == "array":
		return t.Elem
	case shape == "nonarray" && t.Elem != nil:
		return nil
	case shape == "multirange" && t.Subtype != nil && t.Multirange == nil:
		return s.unwrap("range", t.Subtype)
	case shape == "range" && t.Multirange != nil:
		s.ranged = t
		return t.Subtype
	case strings.HasSuffix(shape, "range"):
		return nil
	}
	return t
}

// concrete is the type that a declared one stands for, or nil if the arguments left it open.
func (s solution) concrete(t *types.Type) *types.Type {
	if !isPolymorphic(t) {
		return t
	}
	element := s.element
	if strings.HasPrefix(t.Name, "anycompatible") {
		element = s.compatible
	}
	switch {
	case t.Name == "anyarray" && s.array != nil:
		return s.array
	case strings.HasSuffix(t.Name, "multirange") && s.ranged != nil:
		return s.ranged.Multirange
	case strings.HasSuffix(t.Name, "range"):
		return s.ranged
	case element != nil && strings.HasSuffix(t.Name, "array") && !strings.HasSuffix(t.Name, "nonarray"):
		return element.Array
	}
	return element
}
