package config

import (
	"errors"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// file is a project file's text.
type file struct {
	name  string
	lines []string
}

// from is the rest of a position's line.
func (f *file) from(at Position) string {
	line, column := f.lines[at.Line-1], 1
	for i := range line {
		if column == at.Column {
			return line[i:]
		}
		column++
	}
	return ""
}

// document is the part of a file that is parsed at once, so that a syntax error spoils only that part.
type document struct {
	// start counts the file's lines before it.
	start int
	lines []string
	// shift is the indentation added to the first line, to make YAML of CML's indented form.
	shift int
}

var (
	separator   = regexp.MustCompile(`^(---|\.\.\.)(\s|$)|^%(YAML|TAG) .*`)
	modelHeader = regexp.MustCompile(`^(node|domain):[ \t]+[^\s#|>]`)
	indentedKey = regexp.MustCompile(`^( +)[\w"'<-]+ *:(\s|$)`)
)

// documents splits a file at YAML's separators and, in CML, at each header of the indented form.
func (f *file) documents(isModel bool) []document {
	documents := []document{{}}
	for i, line := range f.lines {
		if line != "" && line[0] != ' ' {
			if marker := separator.FindString(line); marker != "" {
				line = strings.Repeat(" ", len(marker)) + line[len(marker):]
				documents = append(documents, document{start: i})
			} else if isModel && modelHeader.MatchString(line) {
				if shift := bodyIndent(f.lines[i+1:]); shift > 0 {
					line = strings.Repeat(" ", shift) + line
					documents = append(documents, document{start: i, shift: shift})
				}
			}
		}
		last := &documents[len(documents)-1]
		last.lines = append(last.lines, line)
	}
	return documents
}

// bodyIndent is the indentation of the first of the lines that says anything, if that is a key.
func bodyIndent(lines []string) int {
	for _, line := range lines {
		if match := indentedKey.FindStringSubmatch(line); match != nil {
			return len(match[1])
		}
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			break
		}
	}
	return 0
}

// parse gives a document's root, or nil if it is empty or is not YAML.
func (d *decoder) parse(doc document) *node {
	tree := &treeBuilder{decoder: d, document: doc}
	tokens := tokenize(strings.TrimRight(strings.Join(doc.lines, "\n"), "\n") + "\n")
	if excess, limit := firstExcess(tokens); excess != nil {
		d.lose(tree.position(excess), "%s", limit)
		return nil
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		tree.syntaxError(err)
		return nil
	}
	bodies := make([]ast.Node, 0, 1)
	for _, parsedDocument := range parsed.Docs {
		if parsedDocument.Body != nil {
			bodies = append(bodies, parsedDocument.Body)
		}
	}
	if len(bodies) > 1 {
		d.lose(tree.position(bodies[1].GetToken()), "invalid YAML: a document separator must start its line")
	}
	if len(bodies) != 1 {
		return nil
	}
	return tree.build(bodies[0])
}

var (
	bareReference = regexp.MustCompile(`[{\[,]([^"']*\s)?\$\{`)
	bareStar      = regexp.MustCompile(`[\[,:-]\s*\*\s*([\],}]|$)`)
	quotedStart   = regexp.MustCompile(`^[ -]*\w+: +('[^']*'|"[^"\\]*") *[^ #']`)
	quotedText    = regexp.MustCompile(` ?"[^"]{2,}"`)
)

func (t *treeBuilder) syntaxError(err error) {
	at, message := Position{t.file.name, t.start + 1, 1}, "the document cannot be parsed"
	if failure, ok := errors.AsType[yaml.Error](err); ok && failure.GetToken() != nil {
		// What the parser quotes from the file could be a password.
		at, message = t.position(failure.GetToken()), strings.TrimSuffix(quotedText.ReplaceAllString(failure.GetMessage(), ""), ":")
	}
	switch line := t.file.lines[at.Line-1]; {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		message = "indent with spaces, not tabs"
	case strings.ContainsRune(line, '\u00a0'):
		message = "this line has a no-break space where YAML needs an ordinary one"
	case quotedStart.MatchString(line):
		message = "a value that starts with a quote ends at the closing one; quote the whole value, or write it as a | block"
	case bareReference.MatchString(line):
		message += `; inside {...} or [...], put "${NAME}" in quotes`
	case bareStar.MatchString(line):
		message = `put "*" in quotes`
	}
	t.lose(at, "invalid YAML: %s", message)
}
