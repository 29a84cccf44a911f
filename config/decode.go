package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"portico/internal/suggest"
)

// decoder fills a project from one file. It goes on after a mistake, so that all are found at once.
type decoder struct {
	*loader
	file    *file
	anchors map[string]*node
	aliased int
	// meant holds the known key that each misspelt one was read as, so that one slip is one mistake.
	meant map[*node]string
}

func (l *loader) add(m Mistake) { l.project.Mistakes = append(l.project.Mistakes, m) }

func (l *loader) mistake(at Position, format string, args ...any) {
	l.add(Mistake{at, fmt.Sprintf(format, args...)})
}

// lose reports a mistake that may have hidden a declaration.
func (l *loader) lose(at Position, format string, args ...any) {
	l.mistake(at, format, args...)
	l.project.Partial = true
}

// has reports whether a mapping gives a key, however badly.
func (d *decoder) has(n *node, key string) bool {
	return slices.ContainsFunc(n.entries, func(e entry) bool { return e.key.text == key || d.meant[e.key] == key })
}

func decodeAs[T any](d *decoder, document *node) (result T) {
	d.document(document, &result)
	return result
}

// document decodes a file's top level, where keys that start with x- are free to hold anchors.
func (d *decoder) document(n *node, target any) {
	root := *n
	root.entries = slices.DeleteFunc(slices.Clone(n.entries), func(e entry) bool { return strings.HasPrefix(e.key.text, "x-") })
	d.structure(&root, reflect.ValueOf(target).Elem(), "a document")
}

func (d *decoder) structure(n *node, target reflect.Value, what string) {
	l := layoutOf(target.Type())
	if n.kind != mapNode {
		d.misshapen(n, "%s must be a mapping with keys such as %s", what, strings.Join(l.keys[:2], " and "))
		return
	}
	for _, e := range n.entries {
		f := l.byKey[e.key.text]
		if f == nil {
			f = d.unknownKey(n, e, l)
		}
		if f != nil {
			d.value(e.value, target.FieldByIndex(f.index), f)
		}
	}
	for _, f := range l.fields {
		if key := f.keys[0]; f.required && !d.has(n, key) {
			d.mistake(n.at, "missing key %q", key)
			d.project.Partial = d.project.Partial || key == "name" || f.typ.Kind() == reflect.Slice
		}
	}
	if s, ok := target.Addr().Interface().(finisher); ok {
		s.finish(d, n)
	}
}

// unknownKey reports a key, and gives the field that was probably meant, if any.
func (d *decoder) unknownKey(n *node, e entry, l *layout) *field {
	if n.style == '{' && e.value.kind == blankNode && !strings.Contains(d.file.from(e.key.at), e.key.text+":") {
		// The key is the tail of a value, perhaps of a password.
		d.lose(e.key.at, "a comma ends a value inside {...}; put the whole value in quotes")
		return nil
	}
	if word, _, joined := strings.Cut(e.key.text, ":"); joined {
		d.lose(e.key.at, "a space must follow the colon after %q", word)
		return nil
	}
	d.mistake(e.key.at, "unknown key %q%s", e.key.text, Advice(e.key.text, l.keys))
	nearest := suggest.Nearest(e.key.text, l.keys)
	if nearest == "" || d.has(n, nearest) && d.meant[e.key] != nearest {
		d.project.Partial = d.project.Partial || e.value.kind >= listNode
		return nil
	}
	d.meant[e.key] = nearest
	return l.byKey[nearest]
}

func (d *decoder) misshapen(n *node, format string, args ...any) {
	if n.kind != brokenNode {
		d.lose(n.at, format, args...)
	}
}

func (d *decoder) value(n *node, target reflect.Value, f *field) {
	switch kind := target.Kind(); {
	case kind == reflect.Slice:
		d.list(n, target, f)
	case kind == reflect.Map:
		target.Set(reflect.ValueOf(d.attributes(n)))
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.value(n, target.Elem(), f)
	case kind == reflect.Struct && !isText(target.Type()):
		d.structure(n, target, "an entry of "+f.keys[0])
	default:
		if text, ok := d.text(n, f); ok {
			d.scalar(text, target, f)
		} else if name, isName := target.Addr().Interface().(*Name); isName && name.Text == "" {
			name.At = n.at
			d.project.Partial = d.project.Partial || f.keys[0] == "name"
		}
	}
}

// list appends, which merges files and spellings. One piece of text stands for a list of one.
func (d *decoder) list(n *node, target reflect.Value, f *field) {
	items, key := n.items, f.keys[0]
	switch {
	case n.kind == scalarNode && isText(target.Type().Elem()):
		items = []*node{n}
	case n.kind != listNode && n.kind > nullNode:
		d.misshapen(n, "%s must be a list, with a dash before each entry", key)
	case len(items) == 0 && f.required:
		d.lose(n.at, "%s must have at least one entry", key)
	case n.kind != listNode && f.explicit:
		d.mistake(n.at, "%s is blank; write [] if there are none", key)
	}
	target.Grow(len(items))
	for _, item := range items {
		target.SetLen(target.Len() + 1)
		d.value(item, target.Index(target.Len()-1), f)
	}
}

// text is a scalar after substitution. It fails if there is nothing to store.
func (d *decoder) text(n *node, f *field) (Name, bool) {
	key := f.keys[0]
	switch {
	case n.kind <= nullNode && f.prose:
		return Name{}, false
	case n.kind == nullNode && f.typ == reflect.TypeFor[SQL]():
		d.mistake(n.at, `%s is empty; for SQL's null, write "NULL" in quotes`, key)
		return Name{}, false
	case n.kind == brokenNode || n.kind > scalarNode:
		d.misshapen(n, "%s must be a single value; put text that starts with [ or { or holds a colon in quotes", key)
		return Name{}, false
	}
	text, ok := d.expand(n)
	switch {
	case !ok:
	case strings.ContainsRune(text.Text, 0):
		d.mistake(n.at, "%s holds a NUL character", key)
	case n.kind == scalarNode && (f.prose || strings.TrimSpace(text.Text) != ""):
		return text, true
	case len(text.origin.substitutions) > 0:
		d.mistake(n.at, "%s is empty, because %s is", key, text.origin.substitutions[0].reference)
	default:
		d.mistake(n.at, "%s is empty", key)
	}
	return Name{}, false
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func (d *decoder) scalar(text Name, target reflect.Value, f *field) {
	key := f.keys[0]
	switch target := target.Addr().Interface().(type) {
	case textDecoder:
		if first, ok := target.(*Name); ok && first.Text != "" {
			d.mistake(text.At, "%s is already set at %s", key, first.At)
			return
		}
		target.decodeText(d, text)
	case *bool:
		var ok bool
		if *target, ok = truths[strings.ToLower(text.Text)]; !ok {
			d.lose(text.At, "%s must be true or false", key)
		}
	case *int:
		var err error
		if *target, err = strconv.Atoi(text.Text); err != nil || *target < 1 {
			d.mistake(text.At, "%s must be a whole number above zero", key)
		}
	case *string:
		if *target = text.Text; f.words != nil {
			*target = d.word(text, f)
		}
	}
}

// word is the usual spelling of one of an enum's words, or empty.
func (d *decoder) word(text Name, f *field) string {
	var usual []string
	for _, spellings := range f.words {
		if slices.Contains(spellings, strings.ToLower(text.Text)) {
			return spellings[0]
		}
		usual = append(usual, spellings[0])
	}
	d.add(text.Mistake("unknown %s %q%s", f.keys[0], text.Text, Advice(text.Text, usual)))
	return ""
}

func (d *decoder) attributes(n *node) Attributes {
	if n.kind != mapNode && n.kind > nullNode {
		d.misshapen(n, "attributes must be a mapping from names to values")
	}
	attributes := Attributes{}
	for _, e := range n.entries {
		if e.value.kind != listNode {
			attributes[e.key.text] = d.attribute(e.value)
			continue
		}
		values := make([]any, len(e.value.items))
		for i, item := range e.value.items {
			values[i] = d.attribute(item)
		}
		attributes[e.key.text] = values
	}
	return attributes
}

var attributeField = &field{keys: []string{"an attribute"}}

// attribute takes NULL and blank text only where they are spelt out, as a policy may give either a meaning.
func (d *decoder) attribute(n *node) any {
	switch {
	case n.kind == nullNode:
		return nil
	case n.kind == scalarNode && strings.TrimSpace(n.text) == "":
		return n.text
	}
	text, _ := d.text(n, attributeField)
	return text.Text
}
