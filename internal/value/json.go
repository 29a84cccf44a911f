package value

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

const maxJSONDepth = 1000

// JSON is a parsed document that remembers its spelling, as the json type does.
type JSON struct {
	// Text is the value as written, without the whitespace around it.
	Text string
	// Items are an array's elements, or the values that go with an object's Keys, in the order written.
	Keys, Items []JSON
}

// Kind is what json_typeof says.
func (j JSON) Kind() string {
	switch j.Text[0] {
	case '{':
		return "object"
	case '[':
		return "array"
	case '"':
		return "string"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
}

func invalidJSON() *sqlerr.Error {
	return sqlerr.New(pgerrcode.InvalidTextRepresentation, "invalid input syntax for type json")
}

// ParseJSON checks a document's syntax and finds its parts.
func ParseJSON(text string) (JSON, error) {
	s := jsonScanner{text}
	j, err := s.value(0)
	if s.skip(""); err == nil && s.rest != "" {
		return JSON{}, invalidJSON()
	}
	return j, err
}

type jsonScanner struct{ rest string }

var jsonAtom = regexp.MustCompile(`^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)$`)

func (s *jsonScanner) skip(mark string) (found bool) {
	s.rest, found = strings.CutPrefix(strings.TrimLeft(s.rest, " \t\r\n"), mark)
	return found
}

func (s *jsonScanner) value(depth int) (j JSON, err error) {
	if depth > maxJSONDepth {
		return j, sqlerr.New(pgerrcode.StatementTooComplex, "JSON is nested more than %d deep", maxJSONDepth)
	}
	s.skip("")
	start := s.rest
	switch {
	case s.skip("{"):
		err = s.members(&j, "}", depth)
	case s.skip("["):
		err = s.members(&j, "]", depth)
	case s.skip(`"`):
		err = s.closeString()
	default:
		var atom string
		if atom, s.rest = span(s.rest, digits+"+-.Eaeflnrstu"); !jsonAtom.MatchString(atom) {
			err = invalidJSON()
		}
	}
	j.Text = start[:len(start)-len(s.rest)]
	return j, err
}

func (s *jsonScanner) members(j *JSON, closing string, depth int) error {
	for !s.skip(closing) {
		if len(j.Items) > 0 && !s.skip(",") {
			return invalidJSON()
		}
		item, err := s.value(depth + 1)
		if err == nil && closing == "}" {
			if item.Kind() != "string" || !s.skip(":") {
				return invalidJSON()
			}
			j.Keys = append(j.Keys, item)
			item, err = s.value(depth + 1)
		}
		if err != nil {
			return err
		}
		j.Items = append(j.Items, item)
	}
	return nil
}

const jsonEscapes, jsonEscaped = `"\bfnrt/`, "\"\\\b\f\n\r\t/"

func (s *jsonScanner) closeString() error {
	for i := 0; i < len(s.rest) && s.rest[i] >= ' '; i++ {
		switch s.rest[i] {
		case '"':
			s.rest = s.rest[i+1:]
			return nil
		case '\\':
			if _, ok := unicodeEscape(s.rest[i:]); !ok && !startsWithAny(s.rest[i+1:], jsonEscapes) {
				return invalidJSON()
			}
			i++
		}
	}
	return invalidJSON()
}

func unicodeEscape(text string) (rune, bool) {
	if len(text) < 6 || text[:2] != `\u` {
		return 0, false
	}
	r, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(r), err == nil
}

// Unquote is the text that a string holds.
func (j JSON) Unquote() (string, error) {
	var text []byte
	rest := j.Text[1 : len(j.Text)-1]
	for {
		i := strings.IndexByte(rest, '\\')
		if i < 0 {
			return string(text) + rest, nil
		}
		text, rest = append(text, rest[:i]...), rest[i:]
		r, isUnicode := unicodeEscape(rest)
		switch {
		case !isUnicode:
			text, rest = append(text, jsonEscaped[strings.IndexByte(jsonEscapes, rest[1])]), rest[2:]
			continue
		case r == 0:
			return "", sqlerr.New(pgerrcode.UntranslatableCharacter, "unsupported Unicode escape sequence").
				WithDetail(`\u0000 cannot be converted to text.`)
		case utf16.IsSurrogate(r):
			rest = rest[6:]
			low, _ := unicodeEscape(rest)
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return "", invalidJSON().WithDetail("Unicode surrogates must come in pairs.")
			}
		}
		text, rest = utf8.AppendRune(text, r), rest[6:]
	}
}

// AppendJSONString writes text as a JSON string.
func AppendJSONString(buf []byte, text string) []byte {
	buf = append(buf, '"')
	for _, c := range []byte(text) {
		if c >= ' ' && c != '"' && c != '\\' {
			buf = append(buf, c)
		} else if i := strings.IndexByte(jsonEscaped, c); i >= 0 {
			buf = append(buf, '\\', jsonEscapes[i])
		} else {
			buf = fmt.Appendf(buf, `\u%04x`, c)
		}
	}
	return append(buf, '"')
}

// maxJSONGrowth bounds what numbers such as 1e100000 may add to a document when they are written out.
const maxJSONGrowth = 64 << 20

// NormalizeJSON gives a document jsonb's spelling: its spacing, escapes and numbers, and each key once, in order.
func NormalizeJSON(text string) (string, error) {
	j, err := ParseJSON(text)
	if err != nil {
		return "", err
	}
	normal, err := j.appendNormal(make([]byte, 0, len(text)), 2*len(text)+maxJSONGrowth)
	return string(normal), err
}

func (j JSON) appendNormal(buf []byte, limit int) (_ []byte, err error) {
	switch j.Kind() {
	case "string":
		text, err := j.Unquote()
		return AppendJSONString(buf, text), err
	case "number":
		d, err := parseNumeric(j.Text)
		if err != nil {
			return nil, err
		}
		if buf = appendNumeric(buf, d); len(buf) > limit {
			return nil, sqlerr.New(pgerrcode.ProgramLimitExceeded, "the numbers of a jsonb value are too long")
		}
		return buf, nil
	case "boolean", "null":
		return append(buf, j.Text...), nil
	}
	members, err := j.normalMembers()
	buf = append(buf, j.Text[0])
	for i := 0; i < len(members) && err == nil; i++ {
		if i > 0 {
			buf = append(buf, ", "...)
		}
		if j.Keys != nil {
			buf = append(AppendJSONString(buf, members[i].key), ": "...)
		}
		buf, err = members[i].item.appendNormal(buf, limit)
	}
	return append(buf, j.Text[len(j.Text)-1]), err
}

type jsonMember struct {
	key  string
	item *JSON
}

func (j JSON) normalMembers() (_ []jsonMember, err error) {
	members := make([]jsonMember, len(j.Items))
	for i := range members {
		members[i].item = &j.Items[i]
	}
	if j.Keys == nil {
		return members, nil
	}
	for i, key := range j.Keys {
		if members[i].key, err = key.Unquote(); err != nil {
			return nil, err
		}
	}
	slices.Reverse(members) // the last of equal keys wins
	slices.SortStableFunc(members, func(a, b jsonMember) int { return cmp.Or(len(a.key)-len(b.key), strings.Compare(a.key, b.key)) })
	return slices.CompactFunc(members, func(a, b jsonMember) bool { return a.key == b.key }), nil
}
