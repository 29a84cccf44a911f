package builtin

import (
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

var likeFunctions = library{
	"~~(text|bpchar|name,text) like(text|name,text)":     checked(like),
	"!~~(text|bpchar|name,text) notlike(text|name,text)": negated(checked(like)),
	"~~*(text|bpchar|name,text)":                         checked(likeIgnoringCase),
	"!~~*(text|bpchar|name,text)":                        negated(checked(likeIgnoringCase)),
	"~~(bytea,bytea) like(bytea,bytea)":                  checked(likeBytes),
	"!~~(bytea,bytea) notlike(bytea,bytea)":              negated(checked(likeBytes)),
	"like_escape(text,text)":                             checked(likeEscape),

	"similar_to_escape(text) similar_to_escape(text,text) similar_escape(text,text)": func(_ *site, a args) (any, error) {
		if a[0] == nil {
			return nil, nil
		}
		return similarToRegexp(a.text(0), optional(a, 1, `\`))
	},
}

func likeIgnoringCase(text, pattern string) (bool, error) {
	return like(strings.ToLower(text), strings.ToLower(pattern))
}

func likeBytes(data, pattern []byte) (bool, error) {
	return like(fromLatin1(string(data)), fromLatin1(string(pattern)))
}

func afterFirstCharacter(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[size:]
}

// like goes back only to the last %, so it takes at most the product of the two lengths.
func like(text, pattern string) (bool, error) {
	if err := checkWork(len(text), len(pattern)); err != nil {
		return false, err
	}
	var retryText, retryPattern string
	for text != "" {
		literal := strings.TrimPrefix(pattern, `\`)
		switch {
		case pattern == "%":
			return true, nil
		case pattern == `\`:
			return false, sqlerr.New(pgerrcode.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
		case strings.HasPrefix(pattern, "%"):
			pattern = pattern[1:]
			retryText, retryPattern = text, pattern
		case strings.HasPrefix(pattern, "_"):
			text, pattern = afterFirstCharacter(text), pattern[1:]
		case literal != "" && literal[0] == text[0]:
			text, pattern = text[1:], literal[1:]
		case retryText == "":
			return false, nil
		default:
			retryText = afterFirstCharacter(retryText)
			text, pattern = retryText, retryPattern
		}
	}
	return strings.TrimLeft(pattern, "%") == "", nil
}

// escapeCharacter is -1 for none.
func escapeCharacter(escape string) (rune, error) {
	r, size := utf8.DecodeRuneInString(escape)
	if size != len(escape) {
		return 0, sqlerr.New(pgerrcode.InvalidEscapeSequence, "invalid escape string").WithHint("Escape string must be empty or one character.")
	}
	return choose(size == 0, -1, r), nil
}

// likeEscape rewrites a pattern to use the backslash as its escape.
func likeEscape(pattern, escape string) (string, error) {
	mark, err := escapeCharacter(escape)
	var out strings.Builder
	escaped := false
	for _, r := range pattern {
		if !escaped && (r == mark || r == '\\') {
			out.WriteByte('\\')
		}
		if escaped = !escaped && r == mark; !escaped {
			out.WriteRune(r)
		}
	}
	return out.String(), err
}

var (
	similarSymbols = map[rune]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}
	// similarSeparators capture what lies between two escaped quotes, and make what comes before it as short as can be.
	similarSeparators = []string{"){1,1}?(", "){1,1}(?:"}
)

func similarToRegexp(pattern, escape string) (string, error) {
	mark, err := escapeCharacter(escape)
	out := []byte("^(?:")
	escaped, separators := false, similarSeparators
	depth, classStart := 0, 0 // of brackets, and where the outermost one's contents begin
	for _, r := range pattern {
		symbol := string(r)
		switch {
		case escaped && r == '"' && depth == 0:
			if len(separators) == 0 {
				return "", sqlerr.New(pgerrcode.InvalidUseOfEscapeCharacter,
					"SQL regular expression may not contain more than two escape-double-quote separators")
			}
			symbol, separators = separators[0], separators[1:]
		case escaped:
			symbol = `\` + symbol
		case r == mark:
			symbol = ""
		case r == '[':
			classStart, depth = choose(depth == 0, len(out)+1, classStart), depth+1
		case r == ']' && depth > 0 && len(out) > classStart && string(out[classStart:]) != "^":
			depth--
		case similarSymbols[r] != "" && (depth == 0 || r == '\\'):
			symbol = similarSymbols[r]
		}
		out, escaped = append(out, symbol...), !escaped && r == mark
	}
	return string(out) + ")$", err
}
