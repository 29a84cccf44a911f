package config

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Files writes parts as a project that splits into the same parts. It gives the text of each file by its path.
func Files(workspace string, parts []Part) (map[string]string, error) {
	lists := map[string][]string{MainFile: {"workspace: " + quote(Literal(workspace)) + "\n"}}
	started := map[string]bool{}
	for _, p := range parts {
		text, err := p.Text()
		if err != nil {
			return nil, err
		}
		file := p.Kind + "." + MainFile
		switch {
		case p.IsFile():
			file = p.Name
		case p.Kind == SettingKind:
			file = MainFile
		case !started[p.Kind]:
			text, started[p.Kind] = p.Kind+":\n"+text, true
		}
		lists[file] = append(lists[file], text)
	}
	files := map[string]string{}
	for name, texts := range lists {
		files[name] = strings.Join(texts, "")
	}
	return files, nil
}

// Text is the part as a file would have it.
func (p Part) Text() (string, error) {
	if p.IsFile() {
		return p.Body, nil
	}
	fields, err := p.Fields()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if list := projectLayout().byKey[p.Kind]; list != nil {
		writeBlock(&text, fields, list.typ.Elem(), "  - ")
	} else {
		writeBlock(&text, fields, reflect.TypeFor[Project](), "")
	}
	return text.String(), nil
}

// writeBlock gives a line to each key, and to each entry of a list of mappings.
func writeBlock(text *strings.Builder, fields Fields, t reflect.Type, lead string) {
	indent := strings.Repeat(" ", len(lead))
	for _, key := range keysInOrder(fields, t) {
		text.WriteString(lead + quote(key) + ":")
		lead = indent
		items, _ := fields[key].([]any)
		if !slices.ContainsFunc(items, func(item any) bool { _, is := item.(Fields); return is }) {
			text.WriteString(" " + flow(fields[key], typeOfKey(t, key)) + "\n")
			continue
		}
		text.WriteString("\n")
		for _, item := range items {
			text.WriteString(indent + "  - " + flow(item, typeOfKey(t, key)) + "\n")
		}
	}
}

func flow(value any, t reflect.Type) string {
	var items []string
	switch value := value.(type) {
	case string:
		return quote(value)
	case []any:
		for _, item := range value {
			items = append(items, flow(item, t))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case Fields:
		for _, key := range keysInOrder(value, t) {
			items = append(items, quote(key)+": "+flow(value[key], typeOfKey(t, key)))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "null"
}

// typeOfKey is the struct that a key's value or its entries decode into, or nil.
func typeOfKey(t reflect.Type, key string) reflect.Type {
	if t == nil || layoutOf(t).byKey[key] == nil {
		return nil
	}
	for t = layoutOf(t).byKey[key].typ; t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer; {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return t
}

// keysInOrder follows the struct, if there is one.
func keysInOrder(fields Fields, t reflect.Type) []string {
	keys := slices.Sorted(maps.Keys(fields))
	if t != nil {
		known := layoutOf(t).keys
		slices.SortStableFunc(keys, func(a, b string) int { return slices.Index(known, a) - slices.Index(known, b) })
	}
	return keys
}

var needsNoQuotes = regexp.MustCompile(`^\w[\w.]*( \w+)*$`)

// quote relies on Go's escapes being among YAML's.
func quote(text string) string {
	if needsNoQuotes.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
