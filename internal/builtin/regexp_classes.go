package builtin

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"portico/internal/sqlerr"
)

const (
	alphanumerics = `\pL\p{Nl}\p{Nd}`
	blanks        = `\t \x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{205f}\x{3000}`
)

// classes are the members of the named classes under C.UTF-8, as they go between RE2's brackets.
var classes = map[string]string{
	"alpha": `\pL\p{Nl}`, "digit": `0-9`, "alnum": alphanumerics, "word": alphanumerics + "_", "upper": `\p{Lu}`, "lower": `\p{Ll}`,
	"blank": `\t `, "space": blanks + `\n-\r\x{2028}\x{2029}`, "punct": `\pP\pS`, "cntrl": `\p{Cc}`, "xdigit": `0-9A-Fa-f`,
	"graph": `\pL\pM\pN\pP\pS`, "print": `\pL\pM\pN\pP\pS\p{Zs}`, "ascii": `\x00-\x7f`,
}

var (
	classEscapes     = map[rune]string{'d': "digit", 's': "space", 'w': "word"}
	characterEscapes = map[rune]rune{'a': '\a', 'b': '\b', 'B': '\\', 'e': 0x1b, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}
	characterCode    = regexp.MustCompile(`^(?:[0-7]{1,3}|x[[:xdigit:]]+|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)
	namedMember      = regexp.MustCompile(`^\[(?::([^:]*):|\.(.)\.|=(.)=)\]`)
)

func member(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }

func isOneCharacter(members string) bool {
	return strings.HasPrefix(members, `\x{`) && strings.Count(members, `\`) == 1
}

// complement spells out ranges, because RE2 cannot negate a part of a bracket.
func complement(members string) (string, error) {
	class, err := syntax.Parse("[^"+members+"]", syntax.Perl)
	if err != nil {
		return "", err
	}
	var ranges strings.Builder
	for pair := range slices.Chunk(class.Rune, 2) {
		ranges.WriteString(member(pair[0]) + "-" + member(pair[1]))
	}
	return ranges.String(), nil
}

// escapedMembers reads what follows a backslash: a class or a character.
func (t *translator) escapedMembers() (string, error) {
	invalid := invalidRegexp(`invalid escape \ sequence`)
	if code := characterCode.FindString(t.rest); code != "" {
		t.skip(code)
		n, err := strconv.ParseInt(strings.TrimLeft(code, "xuU"), choose(isDigit(code[0]), 8, 16), 32)
		return member(rune(n)), choose(err != nil, invalid, nil)
	}
	if t.rest == "" {
		return "", invalid
	}
	switch r := t.next(); {
	case classEscapes[r] != "":
		return classes[classEscapes[r]], nil
	case r == 'D', r == 'S', r == 'W':
		return complement(classes[classEscapes[unicode.ToLower(r)]])
	case characterEscapes[r] != 0:
		return member(characterEscapes[r]), nil
	case r == 'c' && t.rest != "":
		return member(t.next() & 0x1f), nil
	case r <= unicode.MaxASCII && isAlphanumeric(r):
		return "", invalid
	default:
		return member(r), nil
	}
}

func (t *translator) bracket() error {
	t.write("[", true)
	if t.skip("^") {
		t.write(choose(t.dotStopsAtNewline, `^\n`, "^"), true)
	}
	for first := true; first || !t.skip("]"); first = false {
		members, err := t.bracketMembers()
		if err == nil && !strings.HasPrefix(t.rest, "-]") && t.skip("-") {
			var last string
			if last, err = t.bracketMembers(); err == nil && (!isOneCharacter(members) || !isOneCharacter(last)) {
				err = invalidRegexp("invalid character range")
			}
			members += "-" + last
		}
		if err != nil {
			return err
		}
		t.write(members, true)
	}
	t.write("]", true)
	return nil
}

// checkSize bounds what spelled-out classes add.
func (t *translator) checkSize() error {
	if t.out.Len() > 16*maxRegexpBytes {
		return invalidRegexp("regular expression is too complex")
	}
	return nil
}

func (t *translator) bracketMembers() (string, error) {
	match := namedMember.FindStringSubmatch(t.rest)
	switch {
	case t.rest == "":
		return "", invalidRegexp("brackets [] not balanced")
	case t.checkSize() != nil:
		return "", t.checkSize()
	case t.skip(`\`):
		return t.escapedMembers()
	case match == nil && (strings.HasPrefix(t.rest, "[.") || strings.HasPrefix(t.rest, "[=")):
		return "", sqlerr.Unsupported("a named collating element in a regular expression")
	case match == nil:
		return member(t.next()), nil
	}
	t.skip(match[0])
	if character := match[2] + match[3]; character != "" {
		return member([]rune(character)[0]), nil
	}
	if classes[match[1]] == "" {
		return "", invalidRegexp("invalid character class")
	}
	return classes[match[1]], nil
}
