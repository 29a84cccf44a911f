package config

import "strconv"

// Assemble makes a project of parts, in their order, under the rules of the file format.
// A mistake in an entry has the entry's Label for a file name.
func Assemble(workspace string, parts []Part) *Project {
	l := &loader{project: &Project{endings: map[string]ending{}}, texts: map[string]string{}}
	for _, p := range parts {
		if p.IsFile() {
			l.texts[p.Name] = p.Body
		}
	}
	l.project.Workspace = Name{Text: workspace, At: Position{"workspace " + workspace, 1, 1}}
	for _, p := range parts {
		l.lookup = func(name string) (string, bool) { value, ok := p.Variables[name]; return value, ok }
		if p.Kind == ModelKind {
			l.decode(p.Name)
		} else if p.Kind != ScriptKind {
			l.decodeEntry(p)
		}
	}
	return l.project
}

func (l *loader) decodeEntry(p Part) {
	at := Position{Label(p.Kind, p.Name), 1, 1}
	fields, err := p.Fields()
	if err != nil {
		l.lose(at, "the entry is damaged")
		return
	}
	if p.Kind != SettingKind {
		fields = Fields{p.Kind: []any{fields}}
	}
	d := &decoder{loader: l, file: &file{name: at.File}, meant: map[*node]string{}}
	d.document(nodeOf(fields, at), l.project)
}

func nodeOf(value any, at Position) *node {
	switch value := value.(type) {
	case string:
		return scalar(value, '"', at)
	case bool:
		return scalar(strconv.FormatBool(value), 0, at)
	case float64:
		return scalar(strconv.FormatFloat(value, 'f', -1, 64), 0, at)
	case []any:
		list := &node{kind: listNode, at: at, items: make([]*node, len(value))}
		for i, item := range value {
			list.items[i] = nodeOf(item, at)
		}
		return list
	case Fields:
		mapping := &node{kind: mapNode, at: at, entries: make([]entry, 0, len(value))}
		for key, item := range value {
			mapping.entries = append(mapping.entries, entry{scalar(key, 0, at), nodeOf(item, at)})
		}
		return mapping
	}
	return &node{kind: nullNode, at: at}
}
