package builtin

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"portico/internal/types"
	"portico/internal/value"
)

var quotingFunctions = library{
	"quote_ident(text)": unary(QuoteIdent),
	"quote_literal(text|anyelement) quote_nullable(text|anyelement)": func(s *site, a args) (any, error) {
		if a[0] == nil {
			return "NULL", nil
		}
		return quoteLiteral(castToText(s.typeOf(0), a[0], s.env)), nil
	},
	"parse_ident(text,bool)":        checked(parseIdent),
	"format(text) format(text,any)": format,
}

var reservedWords = sync.OnceValue(func() map[string]bool {
	reserved := map[string]bool{}
	for row := range types.Rows("pg_keywords") {
		reserved[row.Text("word")] = row.Text("catcode") != "U"
	}
	return reserved
})

// QuoteIdent quotes a name unless it reads back as itself without.
func QuoteIdent(name string) string {
	if name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_"+digits) == "" && !isDigit(name[0]) && !reservedWords()[name] {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// FoldName reads a name that has no quotes. Only ASCII letters change.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune { return choose('A' <= r && r <= 'Z', r+'a'-'A', r) }, name)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

var literalEscapes = strings.NewReplacer(`'`, `''`, `\`, `\\`)

func quoteLiteral(text string) string {
	return choose(strings.Contains(text, `\`), "E'", "'") + literalEscapes.Replace(text) + "'"
}

var identifier = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")+)"|([A-Za-z_[:^ascii:]][\w$[:^ascii:]]*))\s*(\.?)`)

func parseIdent(text string, strict bool) (value.Array, error) {
	var names value.Array
	for rest := text; ; {
		match := identifier.FindStringSubmatch(rest)
		if match == nil {
			break
		}
		names, rest = append(names, strings.ReplaceAll(match[1], `""`, `"`)+FoldName(match[2])), rest[len(match[0]):]
		if match[3] == "" && (rest == "" || !strict) {
			return names, nil
		} else if match[3] == "" {
			break
		}
	}
	return nil, invalidParameter(`string is not a valid identifier: "%s"`, text)
}

// formatSpecifier captures the position, the flags, the width, the position of the width's argument, and the type.
var formatSpecifier = regexp.MustCompile(`(?s)^%(?:(\d+)\$)?(-*)(\d+|\*(?:(\d+)\$)?)?(.?)`)

// formatter hands out format's arguments.
type formatter struct {
	*site
	values args
	last   int
}

func format(s *site, a args) (any, error) {
	if a[0] == nil {
		return nil, nil
	}
	f := formatter{site: s, values: a}
	var out strings.Builder
	for rest := a.text(0); out.Len() <= maxBytes; {
		i := strings.IndexByte(rest, '%')
		if i < 0 {
			return out.String() + rest, nil
		}
		match := formatSpecifier.FindStringSubmatch(rest[i:])
		field, err := f.field(match)
		if err != nil {
			return nil, err
		}
		out.WriteString(rest[:i] + field)
		rest = rest[i+len(match[0]):]
	}
	return nil, tooLarge()
}

// take is the text of the argument at a position, or else of the one after the last.
func (f *formatter) take(position string) (text string, isNull bool, err error) {
	if f.last++; position != "" {
		f.last, _ = strconv.Atoi(position)
	}
	switch {
	case f.last == 0:
		return "", false, invalidParameter("format specifies argument 0, but arguments are numbered from 1")
	case f.last >= len(f.values):
		return "", false, invalidParameter("too few arguments for format()")
	}
	return value.Text(f.typeOf(f.last), f.values[f.last], f.env), f.values[f.last] == nil, nil
}

func (f *formatter) width(text, position string) (_ int64, err error) {
	absent := text == ""
	if strings.HasPrefix(text, "*") {
		text, absent, err = f.take(position)
	}
	if absent || err != nil {
		return 0, err
	}
	width, err := value.Parse(types.Int4, text, f.env)
	if err != nil {
		return 0, err
	}
	return width.(int64), nil
}

func (f *formatter) field(match []string) (string, error) {
	kind := match[5]
	switch {
	case match[0] == "%%":
		return "%", nil
	case kind == "":
		return "", invalidParameter("unterminated format() type specifier")
	case !strings.ContainsAny(kind, "sIL"):
		return "", invalidParameter(`unrecognized format() type specifier "%s"`, kind)
	}
	width, err := f.width(match[3], match[4])
	if err != nil {
		return "", err
	}
	text, isNull, err := f.take(match[1])
	switch {
	case err != nil:
		return "", err
	case kind == "I" && isNull:
		return "", nullNotAllowed("null values cannot be formatted as an SQL identifier")
	case kind == "I":
		text = QuoteIdent(text)
	case kind == "L":
		text = choose(isNull, "NULL", quoteLiteral(text))
	}
	padding, err := repeat(" ", max(width, -width)-int64(utf8.RuneCountInString(text)))
	return choose(match[2] != "" || width < 0, text+padding, padding+text), err
}
