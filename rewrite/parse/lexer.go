package parse

import "strings"

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	plainStringToken // in single quotes, with no prefix and in one piece
	operatorToken
	punctuationToken
	otherToken // quoted names, parameters and the other kinds of string
)

// lexer finds the same token borders as PostgreSQL's scanner in text that parses. It exists because
// that scanner, as the parser library exposes it, takes over 100 bytes of memory for each byte of text.
type lexer struct {
	text       string
	start, end int // of the current token
}

const operatorBytes = "+-*/<>=~!@#%^&|`?"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

func (l *lexer) token() string { return l.text[l.start:l.end] }

func (l *lexer) at(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

func (l *lexer) next() tokenKind {
	touchesLast := l.end
	l.start = l.skipSpace(l.end, true)
	l.end = l.start + 1
	switch c := l.at(l.start); {
	case l.start >= len(l.text):
		l.end = l.start
		return endToken
	case c|0x20 == 'e' && l.at(l.end) == '\'':
		l.end++
		l.quotedString(true)
		return otherToken
	case isLetter(c):
		for c := l.at(l.end); isLetter(c) || isDigit(c) || c == '$'; c = l.at(l.end) {
			l.end++
		}
		return wordToken
	case isDigit(c) || c == '.' && isDigit(l.at(l.end)):
		l.number()
		return numberToken
	case c == '\'':
		prefixed := l.start == touchesLast && l.start > 0 && (isLetter(l.text[l.start-1]) || l.text[l.start-1] == '&')
		if pieces := l.quotedString(false); pieces == 1 && !prefixed {
			return plainStringToken
		}
		return otherToken
	case c == '"':
		l.skipPast(`"`)
		return otherToken
	case c == '$':
		l.dollar()
		return otherToken
	case strings.IndexByte(operatorBytes, c) >= 0:
		for strings.IndexByte(operatorBytes, l.at(l.end)) >= 0 && !l.startsComment(l.end) {
			l.end++
		}
		return operatorToken
	case c == ':' && l.at(l.end) == ':':
		l.end++
		return operatorToken
	}
	return punctuationToken
}

func (l *lexer) startsComment(i int) bool {
	return strings.HasPrefix(l.text[i:], "--") || strings.HasPrefix(l.text[i:], "/*")
}

func (l *lexer) skipSpace(i int, blockComments bool) int {
	for i < len(l.text) {
		switch c := l.text[i]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			i++
		case c == '-' && l.at(i+1) == '-':
			for i < len(l.text) && l.text[i] != '\n' && l.text[i] != '\r' {
				i++
			}
		case c == '/' && l.at(i+1) == '*' && blockComments:
			i = l.skipBlockComment(i + 2)
		default:
			return i
		}
	}
	return len(l.text)
}

func (l *lexer) skipBlockComment(i int) int {
	for depth := 1; depth > 0 && i < len(l.text); i++ {
		if strings.HasPrefix(l.text[i:], "/*") {
			depth, i = depth+1, i+1
		} else if strings.HasPrefix(l.text[i:], "*/") {
			depth, i = depth-1, i+1
		}
	}
	return i
}

// number also takes any letters that follow, which are an exponent, a radix or a syntax error.
func (l *lexer) number() {
	for c := l.at(l.end); isDigit(c) || isLetter(c) || c == '.'; c = l.at(l.end) {
		l.end++
		if c|0x20 == 'e' && (l.at(l.end) == '+' || l.at(l.end) == '-') && isDigit(l.at(l.end+1)) && l.at(l.start+1)|0x20 != 'x' {
			l.end++
		}
	}
}

// quotedString counts the pieces of a string, which a line break may join. An unclosed one has none.
func (l *lexer) quotedString(backslashEscapes bool) (pieces int) {
	for l.end < len(l.text) {
		c := l.text[l.end]
		l.end++
		switch {
		case c == '\\' && backslashEscapes, c == '\'' && l.at(l.end) == '\'':
			l.end++
		case c == '\'':
			pieces++
			following := l.skipSpace(l.end, false)
			if l.at(following) != '\'' || !strings.ContainsAny(l.text[l.end:following], "\n\r") {
				return pieces
			}
			l.end = following + 1
		}
	}
	l.end = len(l.text)
	return 0
}

func (l *lexer) dollar() {
	if isDigit(l.at(l.end)) {
		for isDigit(l.at(l.end)) {
			l.end++
		}
		return
	}
	for isLetter(l.at(l.end)) || isDigit(l.at(l.end)) {
		l.end++
	}
	if l.at(l.end) == '$' {
		l.end++
		l.skipPast(l.token())
	}
}

func (l *lexer) skipPast(closer string) {
	_, after, _ := strings.Cut(l.text[l.end:], closer)
	l.end = len(l.text) - len(after)
}
