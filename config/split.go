package config

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Split loads a project as Load does and, if it has no mistakes, takes it apart. The parts have no Variables.
// dir is the absolute path of fsys, or empty if the files will not stay on disk.
// Each variable that is looked up passes through vet, which gives the answer.
func Split(fsys fs.FS, dir string, vet func(name, value string, set bool) (string, bool)) (*Project, []Part, error) {
	l := &loader{fsys: fsys, dir: dir, typed: &typed{models: map[string]string{}}}
	lookup := l.environment()
	l.lookup = func(name string) (string, bool) {
		value, set := lookup(name)
		return vet(name, value, set)
	}
	if project, err := l.load(); err != nil {
		return project, nil, err
	}
	s := &splitter{decoder: &decoder{loader: l}, places: map[string]int{}, scripts: map[string]string{}}
	for _, root := range l.typed.roots {
		for _, e := range root.entries {
			if f := projectLayout().byKey[e.key.text]; f != nil && f.keys[0] != "workspace" {
				s.add(e.value, f)
			}
		}
	}
	for kind, files := range map[string]map[string]string{ModelKind: l.typed.models, ScriptKind: s.scripts} {
		for name, text := range files {
			s.parts = append(s.parts, Part{Kind: kind, Name: name, Body: text})
		}
	}
	return l.project, s.parts, l.project.Mistakes.Err()
}

// typed is a project before its references are read.
type typed struct {
	roots  []*node
	models map[string]string
}

func (t *typed) keep(name, text string, root *node) {
	switch {
	case t == nil:
	case isModelFile(name):
		t.models[name] = lineEnds.Replace(text)
	default:
		t.roots = append(t.roots, root)
	}
}

type splitter struct {
	*decoder
	parts   []Part
	places  map[string]int // the gates so far, by dataset
	scripts map[string]string
}

func (s *splitter) add(n *node, f *field) {
	kind := f.keys[0]
	if f.typ.Kind() != reflect.Slice || isText(f.typ.Elem()) {
		setting := NewPart(SettingKind, Fields{kind: plain(n, f.typ)})
		setting.Name = kind
		s.parts = append(s.parts, setting)
		return
	}
	for _, item := range n.items {
		fields := plainFields(item, f.typ.Elem())
		for _, key := range []string{"name", "deployment", "dataset"} { // what a part is known by cannot stay a reference
			if e := item.find(key); e != nil {
				text, _ := s.expand(e.value)
				fields[key] = Literal(text.Text)
			}
		}
		if kind == "connections" {
			s.detach(fields)
		}
		part := NewPart(kind, fields)
		if dataset, ok := fields["dataset"].(string); ok && kind == "data_gates" {
			part.Place = s.places[dataset]
			s.places[dataset]++
		}
		s.parts = append(s.parts, part)
	}
}

// detach makes a DuckDB connection mean the same wherever its part is kept or written.
func (s *splitter) detach(fields Fields) {
	all := s.project.Connections
	c := all[slices.IndexFunc(all, func(c Connection) bool { return Literal(c.Name.Text) == fields["name"] })]
	if c.Path == "" && len(c.Init) == 0 {
		return
	}
	if c.Path != "" && !filepath.IsAbs(c.Path) || c.Dir != "" && !filepath.IsAbs(c.Dir) {
		s.loader.add(c.Name.Mistake("this project has no folder on disk, so the connection needs an absolute path or dir"))
	}
	fields["dir"] = Literal(filepath.Join(string(filepath.Separator), c.Dir))
	var names []any
	for _, script := range c.Init {
		name := path.Clean(filepath.ToSlash(script.Name))
		if !fs.ValidPath(name) { // it is outside the project's folder
			name = fmt.Sprintf("init/%.4x-%s", sha256.Sum256([]byte(name)), path.Base(name))
		}
		s.scripts[name], names = script.Text, append(names, Literal(name))
		fields["init"] = names
	}
}

// plain is a value as Fields hold it, or nil if it says nothing.
func plain(n *node, t reflect.Type) any {
	switch kind := t.Kind(); {
	case n.kind <= nullNode:
		return nil
	case kind == reflect.Pointer:
		return plain(n, t.Elem())
	case kind == reflect.Slice && n.kind == scalarNode:
		return []any{n.text}
	case kind == reflect.Slice && len(n.items) == 0:
		return nil
	case kind == reflect.Struct && n.kind == mapNode:
		return plainFields(n, t)
	case n.kind == listNode:
		if kind == reflect.Slice {
			t = t.Elem()
		}
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = plain(item, t)
		}
		return items
	case n.kind == mapNode:
		entries := Fields{}
		for _, e := range n.entries {
			entries[e.key.text] = plain(e.value, t.Elem())
		}
		return entries
	}
	if truth, ok := truths[strings.ToLower(n.text)]; ok && t.Kind() == reflect.Bool {
		return strconv.FormatBool(truth)
	}
	return n.text
}

func plainFields(n *node, t reflect.Type) Fields {
	fields := Fields{}
	for _, e := range n.entries {
		f := layoutOf(t).byKey[e.key.text]
		if value := plain(e.value, f.typ); value != nil {
			fields[f.keys[0]] = value
		}
	}
	return fields
}
