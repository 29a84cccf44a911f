package builtin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"
	"golang.org/x/text/unicode/norm"

	"portico/internal/sqlerr"
	"portico/internal/value"
)

const digits = "0123456789"

var stringFunctions = library{
	"length(text|bpchar) char_length(text|bpchar) character_length(text|bpchar)": func(s *site, a args) (any, error) {
		return int64(utf8.RuneCountInString(castToText(s.typeOf(0), a[0], s.env))), nil
	},
	"lower(text)":            unary(strings.ToLower),
	"upper(text)":            unary(strings.ToUpper),
	"initcap(text)":          unary(capitalize),
	"left(text,int4)":        binary(func(text string, n int64) string { head, _ := cutAt(text, n, n < 0); return head }),
	"right(text,int4)":       binary(func(text string, n int64) string { _, tail := cutAt(text, -n, n >= 0); return tail }),
	"starts_with(text,text)": binary(strings.HasPrefix),
	"ascii(text)": unary(func(text string) int64 {
		r, size := utf8.DecodeRuneInString(text)
		return int64(r) * int64(min(size, 1))
	}),
	"chr(int4)":         character,
	"reverse(text)":     unary(reverse),
	"repeat(text,int4)": checked(repeat),

	"lpad(text,int4) lpad(text,int4,text)": padder(func(text, padding string) string { return padding + text }),
	"rpad(text,int4) rpad(text,int4,text)": padder(func(text, padding string) string { return text + padding }),
	"replace(text,text,text)":              replace,
	"translate(text,text,text)":            translate,
	"split_part(text,text,int4)":           splitPart,

	"||(text,text) ||(text,anynonarray) ||(anynonarray,text)": func(s *site, a args) (any, error) {
		return castToText(s.typeOf(0), a[0], s.env) + castToText(s.typeOf(1), a[1], s.env), nil
	},
	"concat(any)": func(s *site, a args) (any, error) { return join(outputs(s, a, 0), "") },
	"concat_ws(text,any)": func(s *site, a args) (any, error) {
		if a[0] == nil {
			return nil, nil
		}
		return join(outputs(s, a, 1), a.text(0))
	},
	"string_to_array(text,text) string_to_array(text,text,text)": stringToArray,
	"string_to_table(text,text) string_to_table(text,text,text)": func(s *site, a args) (any, error) {
		if a[0] == nil {
			return value.Array{}, nil
		}
		return stringToArray(s, a)
	},
	"normalize(text,text)":     normalizer(func(form norm.Form, text string) any { return form.String(text) }),
	"is_normalized(text,text)": normalizer(func(form norm.Form, text string) any { return form.IsNormalString(text) }),
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Nl, unicode.Other_Alphabetic)
}

func capitalize(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		r, inWord = choose(inWord, unicode.ToLower, unicode.ToUpper)(r), isAlphanumeric(r)
		return r
	}, text)
}

// cutAt splits text n characters after its start, or after its end.
func cutAt(text string, n int64, fromEnd bool) (head, tail string) {
	if fromEnd {
		n += int64(utf8.RuneCountInString(text))
	}
	return value.CutCharacters(text, int(n))
}

func character(_ *site, a args) (any, error) {
	switch code := a.integer(0); {
	case code < 0:
		return nil, invalidParameter("character number must be positive")
	case code == 0:
		return nil, sqlerr.New(pgerrcode.ProgramLimitExceeded, "null character not permitted")
	case !utf8.ValidRune(rune(code)):
		return nil, sqlerr.New(pgerrcode.ProgramLimitExceeded, "requested character not valid for encoding: %d", code)
	default:
		return string(rune(code)), nil
	}
}

func reverse(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func repeat(text string, count int64) (string, error) {
	if int64(len(text))*count > maxBytes {
		return "", tooLarge()
	}
	return strings.Repeat(text, int(max(count, 0))), nil
}

func padder(attach func(text, padding string) string) function {
	return func(_ *site, a args) (any, error) {
		text, _ := value.CutCharacters(a.text(0), a.int(1))
		fill, missing := optional(a, 2, " "), a.int(1)-utf8.RuneCountInString(text)
		if fill == "" || missing <= 0 {
			return text, nil
		}
		padding, err := repeat(fill, int64(missing/utf8.RuneCountInString(fill)+1))
		padding, _ = value.CutCharacters(padding, missing)
		return attach(text, padding), err
	}
}

func replace(_ *site, a args) (any, error) {
	text, from, to := a.text(0), a.text(1), a.text(2)
	switch {
	case from == "":
		return text, nil
	case len(to) > len(from) && len(text)+strings.Count(text, from)*(len(to)-len(from)) > maxBytes:
		return nil, tooLarge()
	}
	return strings.ReplaceAll(text, from, to), nil
}

func translate(s *site, a args) (any, error) {
	mapping, err := compileOnce(s, a.text(1), a.text(2), func() (map[rune]rune, error) {
		mapping, to := map[rune]rune{}, []rune(a.text(2))
		for i, r := range slices.Backward([]rune(a.text(1))) {
			if mapping[r] = -1; i < len(to) {
				mapping[r] = to[i]
			}
		}
		return mapping, nil
	})
	return strings.Map(func(r rune) rune { return choose(mapping[r] != 0, mapping[r], r) }, a.text(0)), err
}

// split takes an empty separator to occur nowhere, and a NULL one between all characters.
func split(text string, separator any) ([]string, error) {
	mark, _ := separator.(string)
	switch {
	case separator == "":
		return []string{text}, nil
	case len(text) > maxElements && strings.Count(text, mark) > maxElements:
		return nil, tooLarge()
	}
	return strings.Split(text, mark), nil
}

func splitPart(_ *site, a args) (any, error) {
	n := a.int(2)
	if n == 0 {
		return nil, invalidParameter("field position must not be zero")
	}
	fields, err := split(a.text(0), a[1])
	if i := choose(n < 0, len(fields)+n, n-1); i >= 0 && i < len(fields) {
		return fields[i], nil
	}
	return "", err
}

func stringToArray(_ *site, a args) (any, error) {
	switch a[0] {
	case nil:
		return nil, nil
	case "":
		return value.Array{}, nil
	}
	fields, err := split(a.text(0), a[1])
	array, null := make(value.Array, len(fields)), optional[any](a, 2, nil)
	for i, field := range fields {
		if field != null {
			array[i] = field
		}
	}
	return array, err
}

// outputs are the texts of the arguments from first on, without the NULLs.
func outputs(s *site, a args, first int) []string {
	texts := make([]string, 0, len(a))
	for i := first; i < len(a); i++ {
		if a[i] != nil {
			texts = append(texts, value.Text(s.typeOf(i), a[i], s.env))
		}
	}
	return texts
}

func join(texts []string, separator string) (string, error) {
	size := 0
	for _, text := range texts {
		size += len(text) + len(separator)
	}
	if size > maxBytes {
		return "", tooLarge()
	}
	return strings.Join(texts, separator), nil
}

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func normalizer(apply func(norm.Form, string) any) function {
	return func(_ *site, a args) (any, error) {
		form, ok := normalForms[strings.ToUpper(a.text(1))]
		if !ok {
			return nil, invalidParameter("invalid normalization form: %s", a.text(1))
		}
		return apply(form, a.text(0)), nil
	}
}
