package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

const (
	maxRegexpBytes = 64 << 10
	maxRepetitions = 255
)

// TranslateRegexp rewrites one of PostgreSQL's regular expressions so that RE2 finds a match in the same texts.
// It is 0A000 for what RE2 cannot do. That includes word boundaries, because RE2's know only ASCII;
// the functions that Bind gives do handle those.
func TranslateRegexp(pattern, flags string) (string, error) {
	t, err := translateRegexp(pattern, flags)
	if err != nil {
		return "", err
	}
	if t.hasBoundary {
		return "", sqlerr.Unsupported("a word boundary in this regular expression")
	}
	_, err = t.parse()
	return t.out.String(), err
}

// translator reads an advanced regular expression and writes RE2's syntax.
// A word boundary becomes an empty group that is named by its letter.
type translator struct {
	rest string
	out  strings.Builder

	ignoreCase, expanded, literal bool
	dotStopsAtNewline, multiline  bool

	depth       int
	repeatable  bool // a quantifier may come next
	hasBoundary bool
	// The first quantifier or alternation decides whether the whole prefers the shortest match.
	decided, shortest bool
}

func invalidRegexp(reason string) error {
	return sqlerr.New(pgerrcode.InvalidRegularExpression, "invalid regular expression: %s", reason)
}

var embeddedOptions = regexp.MustCompile(`^\(\?([a-z]+)\)`)

func translateRegexp(pattern, flags string) (*translator, error) {
	t := &translator{rest: pattern}
	if len(pattern) > maxRegexpBytes {
		return nil, invalidRegexp("regular expression is too complex")
	}
	err := t.setOptions(flags)
	if err == nil && !t.literal {
		err = t.readPrefix()
	}
	t.out.WriteString(choose(t.ignoreCase, "(?i)", "") + choose(t.multiline, "(?m)", "") + choose(t.dotStopsAtNewline, "", "(?s)"))
	if t.literal {
		t.out.WriteString(regexp.QuoteMeta(t.rest))
		return t, err
	}
	for t.rest != "" && err == nil {
		err = cmp.Or(t.piece(), t.checkSize())
	}
	if err == nil && t.depth != 0 {
		err = invalidRegexp("parentheses () not balanced")
	}
	return t, err
}

func (t *translator) parse() (*syntax.Regexp, error) {
	tree, err := syntax.Parse(t.out.String(), syntax.Perl)
	if e, ok := errors.AsType[*syntax.Error](err); ok && e.Code == syntax.ErrInvalidRepeatSize {
		return nil, sqlerr.Unsupported("a regular expression with more than 1000 nested repetitions")
	} else if ok {
		return nil, invalidRegexp(e.Code.String())
	}
	return tree, err
}

func (t *translator) skip(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) readPrefix() error {
	if t.literal = t.skip("***="); t.literal {
		return nil
	}
	t.skip("***:")
	match := embeddedOptions.FindStringSubmatch(t.rest)
	if match == nil {
		return nil
	}
	t.skip(match[0])
	err := t.setOptions(match[1])
	if sqlerr.Code(err) == pgerrcode.InvalidParameterValue {
		return invalidRegexp("invalid embedded option")
	}
	return err
}

func (t *translator) setOptions(letters string) error {
	for _, letter := range letters {
		switch letter {
		case 'i', 'c':
			t.ignoreCase = letter == 'i'
		case 'x', 't':
			t.expanded = letter == 'x'
		case 'q':
			t.literal = true
		case 'm', 'n', 'p', 'w', 's':
			t.dotStopsAtNewline, t.multiline = letter != 'w' && letter != 's', letter != 'p' && letter != 's'
		case 'b', 'e':
			return sqlerr.Unsupported(`regular expression option "%c"`, letter)
		default:
			return invalidParameter(`invalid regular expression option: "%c"`, letter)
		}
	}
	return nil
}

func (t *translator) write(text string, repeatable bool) {
	t.out.WriteString(text)
	t.repeatable = repeatable
}

func (t *translator) boundary(letter rune) {
	t.hasBoundary = true
	t.write(fmt.Sprintf("(?P<%c>)", letter), false)
}

var (
	quantifier = regexp.MustCompile(`^(?:[*+?]|\{(\d+)(,?)(\d*)(\}?))(\??)`)
	lookaround = regexp.MustCompile(`^\?<?[=!]`)
)

func (t *translator) piece() error {
	if match := quantifier.FindStringSubmatch(t.rest); match != nil {
		return t.quantify(match)
	}
	switch r := t.next(); {
	case t.expanded && unicode.IsSpace(r):
	case t.expanded && r == '#':
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	case r == '(' && t.skip("?#"):
		_, t.rest, _ = strings.Cut(t.rest, ")")
	case r == '(' && lookaround.MatchString(t.rest):
		return sqlerr.Unsupported("lookahead or lookbehind in a regular expression")
	case r == '(':
		t.depth++
		t.write(choose(t.skip("?:"), "(?:", "("), false)
	case r == ')':
		if t.depth--; t.depth < 0 {
			return invalidRegexp("parentheses () not balanced")
		}
		t.write(")", true)
	case r == '|':
		t.decided, t.shortest = true, t.shortest && t.depth > 0
		t.write("|", false)
	case r == '^', r == '$', r == '.':
		t.write(string(r), r == '.')
	case r == '[' && t.skip("[:<:]]"):
		t.boundary('m')
	case r == '[' && t.skip("[:>:]]"):
		t.boundary('M')
	case r == '[':
		return t.bracket()
	case r == '\\':
		return t.escape()
	default:
		t.write(regexp.QuoteMeta(string(r)), true)
	}
	return nil
}

func (t *translator) quantify(match []string) error {
	low, _ := strconv.Atoi(match[1])
	high, _ := strconv.Atoi(match[3])
	isBound, text := match[1] != "", match[0]
	switch {
	case !t.repeatable:
		return invalidRegexp("quantifier operand invalid")
	case isBound && (match[4] == "" || max(low, high) > maxRepetitions || match[3] != "" && high < low):
		return invalidRegexp("invalid repetition count(s)")
	case isBound:
		text = "{" + strconv.Itoa(low) + match[2] + choose(match[3] == "", "", strconv.Itoa(high)) + "}" + match[5]
	}
	if !t.decided && (!isBound || match[2] != "") {
		t.decided, t.shortest = true, match[5] != ""
	}
	t.skip(match[0])
	t.write(text, false)
	return nil
}

func (t *translator) escape() error {
	switch {
	case t.skip("A"):
		t.write(`\A`, false)
	case t.skip("Z"):
		t.write(`\z`, false)
	case strings.IndexAny(t.rest, "mMyY") == 0:
		t.boundary(t.next())
	case strings.IndexAny(t.rest, digits[1:]) == 0 && len(characterCode.FindString(t.rest)) < 3:
		return sqlerr.Unsupported("a back reference in a regular expression")
	default:
		members, err := t.escapedMembers()
		t.write("["+members+"]", true)
		return err
	}
	return nil
}
