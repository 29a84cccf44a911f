package builtin

import (
	"strings"
	"unicode/utf8"

	"portico/internal/value"
)

var regexpFunctions = library{
	"~(text|bpchar|name,text)":   regexpOperator(""),
	"~*(text|bpchar|name,text)":  regexpOperator("i"),
	"!~(text|bpchar|name,text)":  negated(regexpOperator("")),
	"!~*(text|bpchar|name,text)": negated(regexpOperator("i")),

	"substring(text,text)":      regexpSubstring,
	"substring(text,text,text)": similarSubstring,

	"regexp_like(text,text) regexp_like(text,text,text)":       regexpLike,
	"regexp_match(text,text) regexp_match(text,text,text)":     regexpMatch,
	"regexp_matches(text,text) regexp_matches(text,text,text)": regexpMatches,

	"regexp_count(text,text) regexp_count(text,text,int4) regexp_count(text,text,int4,text)": regexpCount,

	`regexp_split_to_array(text,text) regexp_split_to_array(text,text,text)
	regexp_split_to_table(text,text) regexp_split_to_table(text,text,text)`: regexpSplit,

	`regexp_replace(text,text,text) regexp_replace(text,text,text,text|int4) regexp_replace(text,text,text,int4,int4)
	regexp_replace(text,text,text,int4,int4,text)`: regexpReplace,

	`regexp_substr(text,text) regexp_substr(text,text,int4) regexp_substr(text,text,int4,int4)
	regexp_substr(text,text,int4,int4,text) regexp_substr(text,text,int4,int4,text,int4)`: regexpSubstr,

	`regexp_instr(text,text) regexp_instr(text,text,int4) regexp_instr(text,text,int4,int4) regexp_instr(text,text,int4,int4,int4)
	regexp_instr(text,text,int4,int4,int4,text) regexp_instr(text,text,int4,int4,int4,text,int4)`: regexpInstr,
}

// regexp compiles the second argument, to search the first.
func (s *site) regexp(a args, flags string) (*matcher, error) {
	m, err := compileOnce(s, a.text(1), flags, func() (*matcher, error) { return compileRegexp(a.text(1), flags) })
	if err != nil {
		return nil, err
	}
	return m, checkWork(len(a.text(0)), len(m.program.Inst)*(m.groups+1))
}

// globalRegexp also takes the flag g.
func (s *site) globalRegexp(a args, flags string) (m *matcher, global bool, err error) {
	m, err = s.regexp(a, strings.ReplaceAll(flags, "g", ""))
	return m, strings.Contains(flags, "g"), err
}

func regexpOperator(flags string) function {
	return func(s *site, a args) (any, error) { return regexpLike(s, args{a[0], a[1], flags}) }
}

func regexpLike(s *site, a args) (any, error) {
	m, err := s.regexp(a, optional(a, 2, ""))
	return err == nil && m.find(a.text(0), 0) != nil, err
}

func regexpSubstring(s *site, a args) (any, error) {
	m, err := s.regexp(a, "")
	if err != nil {
		return nil, err
	}
	return m.find(a.text(0), 0).group(a.text(0), min(m.groups, 1)), nil
}

func similarSubstring(s *site, a args) (any, error) {
	pattern, err := similarToRegexp(a.text(1), a.text(2))
	if err != nil {
		return nil, err
	}
	return regexpSubstring(s, args{a[0], pattern})
}

// captures are the groups, or the whole match if the pattern has none.
func (m *matcher) captures(text string, found match) value.Array {
	var groups value.Array
	for n := min(m.groups, 1); n <= m.groups; n++ {
		groups = append(groups, found.group(text, n))
	}
	return groups
}

func regexpMatch(s *site, a args) (any, error) {
	m, err := s.regexp(a, optional(a, 2, ""))
	if err != nil {
		return nil, err
	}
	found := m.find(a.text(0), 0)
	return choose[any](found == nil, nil, m.captures(a.text(0), found)), nil
}

func regexpMatches(s *site, a args) (any, error) {
	m, global, err := s.globalRegexp(a, optional(a, 2, ""))
	if err != nil {
		return nil, err
	}
	rows := value.Array{}
	for found := range m.all(a.text(0), 0) {
		if rows = append(rows, m.captures(a.text(0), found)); !global {
			break
		} else if len(rows)*max(m.groups, 1) > maxRows {
			return nil, tooLarge()
		}
	}
	return rows, nil
}

func regexpSplit(s *site, a args) (any, error) {
	m, err := s.regexp(a, optional(a, 2, ""))
	if err != nil {
		return nil, err
	}
	var fields value.Array
	text, done := a.text(0), 0
	for found := range m.all(text, 0) {
		if found[1] > done && found[0] < len(text) { // an empty match splits only within a field
			fields, done = append(fields, text[done:found[0]]), found[1]
		}
		if len(fields) > maxElements {
			return nil, tooLarge()
		}
	}
	return append(fields, text[done:]), nil
}

// parameters reads optional integer arguments, and keeps the first complaint.
type parameters struct {
	args
	err error
}

// read defaults to the least allowed value.
func (p *parameters) read(i int, name string, least, most int64) int {
	n := optional(p.args, i, least)
	if (n < least || n > most) && p.err == nil {
		p.err = invalidParameter(`invalid value for parameter "%s": %d`, name, n)
	}
	return int(n)
}

const unbounded = 1 << 31

// start is the byte offset of a character position, and is past the end if the position is.
func (p *parameters) start(i int) int {
	head, _ := value.CutCharacters(p.text(0)+" ", p.read(i, "start", 1, unbounded)-1)
	return len(head)
}

func regexpCount(s *site, a args) (any, error) {
	p := parameters{args: a}
	from := p.start(2)
	m, err := p.regexp(s, 3)
	if err != nil {
		return nil, err
	}
	var count int64
	for range m.all(a.text(0), from) {
		count++
	}
	return count, nil
}

func (p *parameters) regexp(s *site, flags int) (*matcher, error) {
	if p.err != nil {
		return nil, p.err
	}
	return s.regexp(p.args, optional(p.args, flags, ""))
}

// nthGroup finds the span that the start, the count, and the flags and group at the given argument ask for.
func (p *parameters) nthGroup(s *site, flags int) (match, error) {
	from, n, group := p.start(2), p.read(3, "n", 1, unbounded), p.read(flags+1, "subexpr", 0, unbounded)
	m, err := p.regexp(s, flags)
	if err != nil {
		return nil, err
	}
	if m.groups == 0 && group == 1 {
		group = 0
	}
	for found := range m.all(p.text(0), from) {
		if n--; n > 0 {
			continue
		}
		if found.group(p.text(0), group) == nil {
			break
		}
		return found[2*group:], nil
	}
	return nil, nil
}

func regexpSubstr(s *site, a args) (any, error) {
	found, err := (&parameters{args: a}).nthGroup(s, 4)
	return found.group(a.text(0), 0), err
}

func regexpInstr(s *site, a args) (any, error) {
	p := parameters{args: a}
	end := p.read(4, "endoption", 0, 1)
	found, err := p.nthGroup(s, 5)
	if found == nil {
		return int64(0), err
	}
	return int64(utf8.RuneCountInString(a.text(0)[:found[end]])) + 1, nil
}

func regexpReplace(s *site, a args) (any, error) {
	if flags, ok := a[len(a)-1].(string); ok && len(a) == 4 {
		a = args{a[0], a[1], a[2], nil, nil, flags}
	}
	p := parameters{args: a}
	from, n := p.start(3), p.read(4, "n", 0, unbounded)
	if p.err != nil {
		return nil, p.err
	}
	m, global, err := s.globalRegexp(a, optional(a, 5, ""))
	if err != nil {
		return nil, err
	}
	if !global && optional[any](a, 4, nil) == nil {
		n = 1
	}
	var out []byte
	text, done := a.text(0), 0
	for found := range m.all(text, from) {
		if n--; n > 0 {
			continue
		}
		out, done = appendReplacement(append(out, text[done:found[0]]...), a.text(2), text, found), found[1]
		if len(out) > maxBytes {
			return nil, tooLarge()
		}
		if n == 0 {
			break
		}
	}
	return string(out) + text[done:], nil
}

func appendReplacement(out []byte, replacement, text string, found match) []byte {
	for i := 0; i < len(replacement) && len(out) <= maxBytes; i++ {
		n := -1
		if replacement[i] == '\\' && i+1 < len(replacement) {
			n = strings.IndexByte(`&123456789\`, replacement[i+1])
		}
		if n < 0 || n > 9 {
			out = append(out, replacement[i])
		} else if group, ok := found.group(text, n).(string); ok {
			out = append(out, group...)
		}
		if n >= 0 {
			i++
		}
	}
	return out
}
