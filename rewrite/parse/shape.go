package parse

import (
	"math"
	"strconv"
	"strings"
)

// Shape is a statement with its literals taken out, found without parsing.
// Texts with the same Key have the same parse tree, but for the values of those literals.
type Shape struct {
	Key      string
	Literals []Literal
}

// Literal is a plain number or string.
type Literal struct {
	Offset int32
	// Text is the value: a string's is unquoted.
	Text string
}

// ShapeOf takes the literals out of text, if it may be a single query.
func ShapeOf(text string) (Shape, bool) {
	lex := lexer{text: text}
	lex.next()
	if first := lex.token(); !strings.EqualFold(first, "select") && !strings.EqualFold(first, "with") || checkText(text) != nil {
		return Shape{}, false
	}
	var key strings.Builder
	key.Grow(len(text) + 8)
	var literals []Literal
	copied, ended := 0, false
	for kind := lex.next(); kind != endToken; kind = lex.next() {
		if ended {
			return Shape{}, false
		}
		ended = lex.token() == ";"
		if class, value := classify(kind, lex.token()); class != 0 {
			key.WriteString(text[copied:lex.start])
			key.WriteByte(0) // which checkText keeps out of the text
			key.WriteByte(class)
			literals, copied = append(literals, Literal{int32(lex.start), value}), lex.end
		}
	}
	key.WriteString(text[copied:])
	return Shape{key.String(), literals}, true
}

// classify tells apart the literals that the parser gives different types. Class 0 stays in the key.
func classify(kind tokenKind, token string) (class byte, value string) {
	if kind == plainStringToken {
		return 's', strings.ReplaceAll(token[1:len(token)-1], "''", "'")
	}
	if kind != numberToken || strings.Trim(token, "0123456789.") != "" {
		return 0, ""
	}
	switch n, err := strconv.ParseInt(token, 10, 64); {
	case strings.Count(token, ".") > 1:
		return 0, ""
	case err != nil:
		return 'n', token
	case n > math.MaxInt32:
		return 'l', token
	}
	return 'i', token
}
