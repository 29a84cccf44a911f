package config

import (
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// maxAliased bounds the values that a file's aliases stand for, as aliases of aliases multiply.
const maxAliased = 1_000_000

type nodeKind byte

const (
	blankNode  nodeKind = iota // nothing was written
	nullNode                   // null or ~
	brokenNode                 // a mistake that is already reported
	scalarNode
	listNode
	mapNode
)

// node is a YAML value with aliases and merges resolved. A scalar is its text as typed, whatever it looks like.
type node struct {
	kind    nodeKind
	style   byte // as in origin; for a mapping, '{' if it is in braces
	at      Position
	text    string
	items   []*node
	entries []entry
	// size counts the values in it, and long text as several.
	size int
}

type entry struct{ key, value *node }

func (n *node) find(key string) *entry {
	for i := range n.entries {
		if n.entries[i].key.text == key {
			return &n.entries[i]
		}
	}
	return nil
}

// place is where a key's value is, or else the mapping.
func (n *node) place(key string) Position {
	if e := n.find(key); e != nil {
		return e.value.at
	}
	return n.at
}

// treeBuilder makes nodes of one document's syntax tree.
type treeBuilder struct {
	*decoder
	document
}

func (t *treeBuilder) position(tk *token.Token) Position {
	at := Position{t.file.name, min(t.start+max(tk.Position.Line, 1), len(t.file.lines)), tk.Position.Column}
	if tk.Position.Line == 1 {
		at.Column -= t.shift
	}
	at.Column = max(at.Column, 1)
	return at
}

// locate is position for a scalar that starts with prefix. The scanner's column is off after a tab or a tag, and
// before trailing spaces, so it takes the nearest place at which the line really has the prefix.
func (t *treeBuilder) locate(tk *token.Token, prefix string) Position {
	at := t.position(tk)
	line := t.file.lines[at.Line-1]
	if len(line) > 1000 || strings.HasPrefix(t.file.from(at), prefix) {
		return at
	}
	reported, distance := at.Column, len(line)+at.Column
	for i := range line {
		if strings.HasPrefix(line[i:], prefix) {
			column := utf8.RuneCountInString(line[:i]) + 1
			if d := max(column-reported, reported-column); d < distance {
				at.Column, distance = column, d
			}
		}
	}
	return at
}

func (t *treeBuilder) build(source ast.Node) *node {
	tk := source.GetToken()
	switch source := source.(type) {
	case *ast.MappingNode:
		return t.mapping(source)
	case *ast.MappingValueNode:
		return t.mapping(&ast.MappingNode{Start: tk, Values: []*ast.MappingValueNode{source}})
	case *ast.SequenceNode:
		list := &node{kind: listNode, at: t.position(tk), size: 1}
		for _, value := range source.Values {
			item := t.build(value)
			list.items, list.size = append(list.items, item), list.size+item.size
		}
		return list
	case *ast.AnchorNode:
		anchored := t.build(source.Value)
		t.anchors[source.Name.GetToken().Value] = anchored
		return anchored
	case *ast.AliasNode:
		return t.alias(source)
	case *ast.TagNode:
		if tk.Value != "!!str" || source.Value == nil {
			return t.broken(tk, "YAML tags are not supported; put text that starts with ! in quotes")
		}
		return t.build(source.Value)
	case *ast.NullNode:
		if tk.Type == token.ImplicitNullType {
			return &node{kind: blankNode, at: t.position(tk), size: 1}
		}
		return &node{kind: nullNode, at: t.locate(tk, tk.Value), text: tk.Value, size: 1}
	case *ast.LiteralNode:
		return scalar(source.Value.Value, '|', t.locate(tk, tk.Value))
	case ast.ScalarNode:
		switch tk.Type {
		case token.SingleQuoteType:
			return scalar(tk.Value, '\'', t.locate(tk, "'"))
		case token.DoubleQuoteType:
			return scalar(tk.Value, '"', t.locate(tk, `"`))
		}
		word, _, _ := strings.Cut(tk.Value, " ")
		return scalar(tk.Value, 0, t.locate(tk, word))
	}
	return t.broken(tk, "this form of YAML is not supported")
}

func scalar(text string, style byte, at Position) *node {
	return &node{kind: scalarNode, style: style, at: at, text: text, size: 1 + len(text)/64}
}

func (t *treeBuilder) broken(tk *token.Token, message string) *node {
	t.lose(t.position(tk), "%s", message)
	return &node{kind: brokenNode, at: t.position(tk), size: 1}
}

func (t *treeBuilder) alias(source *ast.AliasNode) *node {
	target := t.anchors[source.Value.GetToken().Value]
	switch {
	case target == nil:
		return t.broken(source.Start, `no anchor of this name comes before; put "*" and text that starts with it in quotes`)
	case t.aliased > maxAliased:
		return &node{kind: brokenNode, at: target.at, size: 1}
	}
	if t.aliased += target.size; t.aliased > maxAliased {
		return t.broken(source.Start, "this file's aliases stand for more than a million values")
	}
	return target
}

func (t *treeBuilder) mapping(source *ast.MappingNode) *node {
	n := &node{kind: mapNode, at: t.position(source.Start), size: 1}
	if source.IsFlowStyle {
		n.style = '{'
	}
	seen := map[string]*node{}
	var merged []*node
	for i, pair := range source.Values {
		key, value := t.build(pair.Key), t.build(pair.Value)
		n.size += value.size
		if i == 0 && !source.IsFlowStyle {
			n.at = key.at
		}
		if value.kind == blankNode {
			value.at = key.at
		}
		switch first := seen[key.text]; {
		case key.kind != scalarNode && key.kind != nullNode:
			t.lose(key.at, "a key must be a word")
		case first != nil:
			t.lose(key.at, "key %q is already set on line %d", key.text, first.at.Line)
		case pair.Key.IsMergeKey() && value.kind == listNode:
			seen[key.text], merged = key, value.items
		case pair.Key.IsMergeKey():
			seen[key.text], merged = key, []*node{value}
		default:
			seen[key.text], n.entries = key, append(n.entries, entry{key, value})
		}
	}
	for _, defaults := range merged {
		if defaults.kind != mapNode && defaults.kind != brokenNode {
			t.lose(defaults.at, "<< takes a mapping or a list of mappings")
		}
		for _, e := range defaults.entries {
			if seen[e.key.text] == nil {
				seen[e.key.text], n.entries = e.key, append(n.entries, e)
			}
		}
	}
	return n
}
