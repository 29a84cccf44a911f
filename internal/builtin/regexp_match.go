package builtin

import (
	"iter"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// matcher runs a compiled expression in time proportional to the text. The regexp package cannot serve:
// it has no shortest match, no word boundaries beyond ASCII, and no search from the middle of a text.
type matcher struct {
	program  *syntax.Prog
	prefix   string // every match starts with this
	shortest bool
	// For each of the program's groups, either its number among the pattern's own or the letter of a word boundary.
	numbers    []int
	boundaries []string
	groups     int
}

func compileRegexp(pattern, flags string) (*matcher, error) {
	t, err := translateRegexp(pattern, flags)
	if err != nil {
		return nil, err
	}
	tree, err := t.parse()
	if err != nil {
		return nil, err
	}
	m := &matcher{shortest: t.shortest, boundaries: tree.CapNames()}
	for i, letter := range m.boundaries {
		if i > 0 && letter == "" {
			m.groups++
		}
		m.numbers = append(m.numbers, m.groups)
	}
	spreadLaziness(tree, false)
	preferLongerBranches(tree)
	if m.program, err = syntax.Compile(tree.Simplify()); err != nil {
		return nil, invalidRegexp(err.Error())
	}
	m.prefix, _ = m.program.Prefix()
	return m, nil
}

// spreadLaziness applies (...){1,1}?, which makes a whole group prefer less.
func spreadLaziness(tree *syntax.Regexp, lazy bool) {
	if lazy {
		tree.Flags |= syntax.NonGreedy
	}
	for _, sub := range tree.Sub {
		spreadLaziness(sub, lazy || tree.Op == syntax.OpRepeat && tree.Max == 1 && tree.Flags&syntax.NonGreedy != 0)
	}
}

// preferLongerBranches makes (Mr|Mrs) capture as much as it can, as in PostgreSQL. It returns the most characters that tree matches.
func preferLongerBranches(tree *syntax.Regexp) (longest int) {
	lengths := map[*syntax.Regexp]int{}
	for _, sub := range tree.Sub {
		lengths[sub] = preferLongerBranches(sub)
		longest += lengths[sub]
	}
	switch tree.Op {
	case syntax.OpLiteral:
		return len(tree.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpStar, syntax.OpPlus:
		return maxBytes
	case syntax.OpRepeat:
		return choose(tree.Max < 0, maxBytes, min(longest*tree.Max, maxBytes))
	case syntax.OpAlternate:
		slices.SortStableFunc(tree.Sub, func(a, b *syntax.Regexp) int { return lengths[b] - lengths[a] })
		return lengths[tree.Sub[0]]
	}
	return longest
}

// match holds the start and end of the whole and then of each group, or -1.
type match []int

// group is NULL for a group that took no part.
func (m match) group(text string, n int) any {
	if 2*n >= len(m) || m[2*n] < 0 {
		return nil
	}
	return text[m[2*n]:m[2*n+1]]
}

type thread struct {
	inst  *syntax.Inst
	start int
	marks match // shared until one changes
}

// search is the state of one pass over a text. Threads are in order of their start, then of preference.
type search struct {
	*matcher
	at            int
	before, after rune  // the characters around at, or -1
	seen          []int // one more than the position at which each instruction was last reached
	threads       []thread
	best          match
}

// find gives the first match at or after from, or nil.
func (m *matcher) find(text string, from int) match {
	s := search{matcher: m, seen: make([]int, len(m.program.Inst))}
	unset := match(slices.Repeat([]int{-1}, 2*m.groups+2))
	var previous []thread
	for s.at = from; ; s.at += utf8.RuneLen(s.after) {
		if len(previous) == 0 {
			skipped := strings.Index(text[s.at:], m.prefix)
			if skipped < 0 || s.best != nil {
				return s.best
			}
			s.at += skipped
		}
		s.look(text)
		for _, t := range previous {
			if t.inst.Op == syntax.InstRuneAny || t.inst.MatchRune(s.before) {
				s.follow(t.inst.Out, t)
			}
		}
		s.follow(uint32(m.program.Start), thread{start: s.at, marks: unset})
		if s.after < 0 {
			return s.best
		}
		previous, s.threads = s.threads, previous[:0]
	}
}

func (s *search) look(text string) {
	s.before, s.after = -1, -1
	if s.at > 0 {
		s.before, _ = utf8.DecodeLastRuneInString(text[:s.at])
	}
	if s.at < len(text) {
		s.after, _ = utf8.DecodeRuneInString(text[s.at:])
	}
}

// follow advances a thread until it needs a character, unless it can no longer beat the best match.
func (s *search) follow(pc uint32, t thread) {
	if s.seen[pc] == s.at+1 || s.best != nil && (t.start > s.best[0] || t.start == s.best[0] && s.shortest) {
		return
	}
	s.seen[pc], t.inst = s.at+1, &s.program.Inst[pc]
	switch inst := t.inst; inst.Op {
	case syntax.InstFail:
	case syntax.InstMatch:
		s.best = slices.Clone(t.marks)
		s.best[0], s.best[1] = t.start, s.at
	case syntax.InstAlt, syntax.InstAltMatch:
		s.follow(inst.Out, t)
		s.follow(inst.Arg, t)
	case syntax.InstNop, syntax.InstEmptyWidth:
		if inst.Op == syntax.InstNop || syntax.EmptyOp(inst.Arg)&^syntax.EmptyOpContext(s.before, s.after) == 0 {
			s.follow(inst.Out, t)
		}
	case syntax.InstCapture:
		if letter := s.boundaries[inst.Arg/2]; letter == "" {
			t.marks = slices.Clone(t.marks)
			t.marks[2*s.numbers[inst.Arg/2]+int(inst.Arg%2)] = s.at
		} else if !s.atBoundary(letter) {
			return
		}
		s.follow(inst.Out, t)
	default:
		s.threads = append(s.threads, t)
	}
}

func (s *search) atBoundary(letter string) bool {
	before, after := s.before == '_' || isAlphanumeric(s.before), s.after == '_' || isAlphanumeric(s.after)
	switch letter {
	case "m":
		return !before && after
	case "M":
		return before && !after
	}
	return (before != after) == (letter == "y")
}

// all visits the matches from a position on. After an empty one the search moves on by a character.
func (m *matcher) all(text string, from int) iter.Seq[match] {
	return func(yield func(match) bool) {
		for at := from; at <= len(text); {
			found := m.find(text, at)
			if found == nil || !yield(found) {
				return
			}
			if at = found[1]; found[0] == at {
				_, size := utf8.DecodeRuneInString(text[at:])
				at += max(size, 1)
			}
		}
	}
}
