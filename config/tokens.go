package config

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// The parser's work grows with the square of a document's depth and of a mapping's length.
const (
	maxDepth = 50
	maxKeys  = 10_000
)

// Noncharacters, which no text holds, stand in for what the scanner must not see.
const (
	innerColon = "\ufdd0"
	innerTab   = "\ufdd1"
)

// tokenize keeps the scanner from two departures from YAML, each of which would change a value's text.
// Within braces it ends a key at the colons of amount::int and 12:30, and it drops a tab between two words.
func tokenize(text string) token.Tokens {
	var hidden strings.Builder
	done := 0
	for i := 1; i < len(text)-1; i++ {
		before, after, standIn := text[i-1], text[i+1], ""
		switch {
		case text[i] == ':' && !oneOf(after, " \t\n,[]{}") && (before != '"' || after == ':'): // JSON puts no space after a key
			standIn = innerColon
		case text[i] == '\t' && !oneOf(before, " \t\n:-,[]{}'\"|>") && !oneOf(nextVisible(text[i:]), "\n#:,[]{}"):
			standIn = innerTab
		default:
			continue
		}
		hidden.WriteString(text[done:i] + standIn)
		done = i + 1
	}
	tokens := lexer.Tokenize(hidden.String() + text[done:])
	for _, t := range tokens {
		t.Value = strings.ReplaceAll(strings.ReplaceAll(t.Value, innerColon, ":"), innerTab, "\t")
	}
	return tokens
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// nextVisible is the first byte that is no space or tab, of a text that ends with a line's end.
func nextVisible(text string) byte { return strings.TrimLeft(text, " \t")[0] }

// firstExcess finds the token at which a document passes one of the parser's limits.
func firstExcess(tokens token.Tokens) (*token.Token, string) {
	var brackets, dashes, keys, line int
	for _, t := range tokens {
		if t.Position.Line != line {
			line, dashes = t.Position.Line, 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.SequenceEntryType, token.MappingKeyType:
			dashes, keys = dashes+1, 0
		case token.MappingValueType:
			if brackets == 0 {
				keys++
			}
		}
		if brackets+dashes > maxDepth {
			return t, fmt.Sprintf("values are nested more than %d levels deep", maxDepth)
		}
		if keys > maxKeys {
			return t, fmt.Sprintf("more than %d keys in a row", maxKeys)
		}
	}
	return nil, ""
}
