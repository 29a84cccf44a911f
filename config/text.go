package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Name is a short text and where it was written. Its Text is empty if its key is absent.
type Name struct {
	Text   string
	At     Position
	origin *origin
}

// Mistake points at the name. What the name took from the environment shows in the message as ${NAME}.
func (n Name) Mistake(format string, args ...any) Mistake {
	return Mistake{n.At, n.origin.redact(fmt.Sprintf(format, args...))}
}

func (n *Name) decodeText(_ *decoder, text Name) { *n = text }

// Texts is the text of each name.
func Texts(names []Name) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = name.Text
	}
	return texts
}

// SQL is an expression and where it was written. Its Text is empty if its key is absent.
type SQL struct {
	Text   string
	At     Position
	origin *origin
}

// Mistake points at a byte of Text, counted from 0, or at the whole expression if offset is negative.
// What the expression took from the environment shows in the message as ${NAME}.
func (s SQL) Mistake(offset int, message string) Mistake {
	if s.origin == nil || offset < 0 {
		return Mistake{s.At, s.origin.redact(message)}
	}
	return Mistake{s.origin.position(offset), s.origin.redact(message)}
}

var quotesAndComments = regexp.MustCompile(`'[^']*'|"[^"]*"|--.*\S`)

// decodeText refuses a comment that YAML's folding has stretched over later lines, which could be half of a filter.
func (s *SQL) decodeText(d *decoder, text Name) {
	*s = SQL(text)
	for _, span := range quotesAndComments.FindAllStringIndex(s.Text, -1) {
		if s.Text[span[0]] == '-' && s.origin.position(span[0]).Line < s.origin.position(span[1]-1).Line {
			d.add(s.Mistake(span[0], "YAML joins these lines, so this comment swallows the ones after it; start the value with | to keep them apart"))
			return
		}
	}
}

// origin is how a text came out of its file.
type origin struct {
	at    Position
	file  *file
	typed string // YAML's value, before substitutions
	style byte   // the opening quote, '|' for either kind of block, or 0
	// substitutions are in the order of the text.
	substitutions []substitution
}

// substitution replaced the reference that starts at an offset of the typed text.
type substitution struct {
	offset           int
	reference, value string
}

const escapedReference = "$${"

func (o *origin) redact(message string) string {
	if o == nil {
		return message
	}
	var pairs []string
	for _, s := range o.substitutions {
		if s.value != "" && s.reference != escapedReference {
			quoted := strconv.Quote(s.value)
			pairs = append(pairs, s.value, s.reference, quoted[1:len(quoted)-1], s.reference)
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

// typedOffset undoes the substitutions. An offset inside one goes to its reference.
func (o *origin) typedOffset(offset int) int {
	for _, s := range o.substitutions {
		if offset < s.offset {
			break
		}
		if offset < s.offset+len(s.value) {
			return s.offset
		}
		offset += len(s.reference) - len(s.value)
	}
	return min(offset, len(o.typed))
}

// position finds a byte of the text in the file. YAML folds and indents white space but keeps all else in order,
// so the text's nth visible character is the nth one written.
func (o *origin) position(offset int) Position {
	offset = o.typedOffset(offset)
	for offset > 0 && offset < len(o.typed) && !utf8.RuneStart(o.typed[offset]) {
		offset--
	}
	atEnd := strings.TrimSpace(o.typed[offset:]) == ""
	before := utf8.RuneCountInString(strings.Join(strings.Fields(o.typed[:offset]), ""))
	at := o.at
	if o.style == '|' {
		at.Line, at.Column = at.Line+1, 1
	} else if o.style != 0 {
		at.Column++
	}
	for ; at.Line <= len(o.file.lines); at.Line, at.Column = at.Line+1, 1 {
		for rest := o.file.from(at); rest != ""; {
			written, visible := firstCharacter(rest, o.style)
			if before == 0 && (visible || atEnd) {
				return at
			}
			rest, at.Column = rest[len(written):], at.Column+utf8.RuneCountInString(written)
			if visible {
				before--
			}
		}
		if before == 0 && atEnd {
			return at
		}
	}
	return o.at
}

var escape = regexp.MustCompile(`^\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.|$)`)

// firstCharacter is the start of a line's rest that stands for one character of a scalar.
func firstCharacter(rest string, style byte) (written string, visible bool) {
	if style == '\'' && strings.HasPrefix(rest, "''") {
		return "''", true
	}
	if style == '"' && rest[0] == '\\' {
		written = escape.FindString(rest)
		if r, _, _, err := strconv.UnquoteChar(written, '"'); err == nil {
			return written, !unicode.IsSpace(r)
		}
		return written, len(written) > 1 && !oneOf(written[1], " \tN_LP") // a line's end and YAML's own escapes for white space
	}
	r, size := utf8.DecodeRuneInString(rest)
	return rest[:size], !unicode.IsSpace(r)
}

var reference = regexp.MustCompile(`\$\$\{|\$\{(?:([A-Za-z_][A-Za-z0-9_]*)\})?`)

// expand gives a scalar's text with each ${NAME} read from the environment, once. It fails if it reported a mistake.
func (d *decoder) expand(n *node) (text Name, ok bool) {
	o := &origin{at: n.at, file: d.file, typed: n.text, style: n.style}
	if !strings.Contains(n.text, "${") {
		return Name{n.text, n.at, o}, true
	}
	var expanded strings.Builder
	done, ok := 0, true
	for _, match := range reference.FindAllStringSubmatchIndex(n.text, -1) {
		expanded.WriteString(n.text[done:match[0]])
		s := substitution{match[0], n.text[match[0]:match[1]], "${"}
		if match[2] >= 0 {
			name, set := n.text[match[2]:match[3]], false
			if s.value, set = d.lookup(name); !set {
				d.mistake(o.position(expanded.Len()), "environment variable %s is not set", name)
				s.value, ok = s.reference, false
			}
		} else if s.reference != escapedReference {
			d.mistake(o.position(expanded.Len()), "a reference to the environment is written ${NAME}; write $${ for a literal ${")
			ok = false
		}
		expanded.WriteString(s.value)
		o.substitutions, done = append(o.substitutions, s), match[1]
	}
	return Name{expanded.String() + n.text[done:], n.at, o}, ok
}
