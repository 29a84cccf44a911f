// Package quote writes names and text in standard SQL, where a backslash is an ordinary character.
package quote

import "strings"

// Name is a quoted identifier.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Text is a string literal. The text must hold no NUL, which no input of Portico's accepts.
func Text(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Path is a qualified name, without the parts that are empty.
func Path(parts ...string) string {
	var quoted []string
	for _, part := range parts {
		if part != "" {
			quoted = append(quoted, Name(part))
		}
	}
	return strings.Join(quoted, ".")
}
