package parse

import "strings"

// MaxDepth limits nesting. The parser recurses in C, where a deep tree would crash the process.
const MaxDepth = 1000

// group is the text between a pair of brackets, or between CASE and END.
type group struct {
	isCase bool
	// links counts joins and set operations, each of which nests all that came before it.
	links int
	// operators and inner describe the current term: its own operators, and its deepest group.
	operators, inner int
	// betweens counts the BETWEENs whose AND is still to come.
	betweens    int
	deepestTerm int
}

func (g *group) depth() int { return g.links + max(g.deepestTerm, g.operators+g.inner) }

// endTerm marks a separator of a flat list, which adds no depth.
func (g *group) endTerm() {
	g.deepestTerm, g.operators, g.inner = max(g.deepestTerm, g.operators+g.inner), 0, 0
}

type groups []group

func (s *groups) top() *group { return &(*s)[len(*s)-1] }

func (s *groups) close() {
	if len(*s) > 1 {
		depth := s.top().depth() + 1
		*s = (*s)[:len(*s)-1]
		s.top().inner = max(s.top().inner, depth)
	}
}

// exceedsDepth bounds the depth of the parse tree from the tokens, to within a small factor.
func exceedsDepth(text string) bool {
	if len(text) <= MaxDepth {
		return false
	}
	lex, open := lexer{text: text}, groups{{}}
	namesFollow := false // after a dot or AS, a keyword is only a name
	for kind := lex.next(); kind != endToken; kind = lex.next() {
		token := lex.token()
		switch {
		case kind == operatorToken: // the scanner may split off each trailing sign as an operator
			open.top().operators += max(1, len(token)-len(strings.TrimRight(token, "+-"))+min(1, len(token)-1))
		case kind == punctuationToken:
			open.punctuation(token[0])
		case kind == wordToken && !namesFollow && len(token) <= len("intersect"):
			open.keyword(strings.ToLower(token))
		}
		namesFollow = token == "." || !namesFollow && strings.EqualFold(token, "as")
		if len(open)-1+open.top().depth() > MaxDepth {
			return true
		}
	}
	return false
}

func (s *groups) punctuation(c byte) {
	switch c {
	case '(', '[':
		*s = append(*s, group{})
	case ')', ']':
		for s.top().isCase { // CASE was a column's label
			s.close()
		}
		s.close()
	case ',':
		s.top().endTerm()
	case ';':
		*s = groups{{}}
	}
}

func (s *groups) keyword(word string) {
	top := s.top()
	switch word {
	case "case":
		*s = append(*s, group{isCase: true})
	case "end":
		if top.isCase {
			s.close()
		}
	case "join", "union", "intersect", "except":
		top.links++
		top.endTerm()
	case "between":
		top.betweens++
		top.operators++
	case "and":
		if top.betweens > 0 {
			top.betweens--
		} else {
			top.endTerm()
		}
	case "or", "when", "then", "else":
		top.endTerm()
	case "not", "is", "isnull", "notnull", "in", "like", "ilike", "similar", "at", "collate", "operator", "overlaps":
		top.operators++
	}
}
