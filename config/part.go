package config

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// The kinds of part that are not a list of the project.
const (
	ModelKind  = "cml"
	ScriptKind = "script"
	// SettingKind is for a top-level key that holds no list. The part has that one field.
	SettingKind = "setting"
)

// Part is a piece of a project that can be stored and edited by itself: one entry of a list, a CML file or an init script.
type Part struct {
	// Kind is the list's key, such as datasets, or one of the constants.
	Kind string
	// Name is a file's path, a mapping's deployment/dataset, or else the entry's name.
	Name string
	// Body is a file's text. For an entry it is Fields as JSON, which is the same whenever they are.
	Body string
	// Place orders the gates of one dataset, whose masks apply in turn. No other order has a meaning.
	Place int
	// Variables are the values of the body's references.
	Variables map[string]string
}

// Fields are an entry under the keys of the file format, with each ${NAME} as typed.
// A value is a string, an []any, a Fields, or nil for an attribute that is NULL.
type Fields = map[string]any

// NewPart makes an entry of a list. Its name must hold no reference.
func NewPart(kind string, fields Fields) Part {
	body, _ := json.Marshal(fields) // holds nothing that JSON cannot
	text := func(key string) string {
		text, _ := fields[key].(string)
		return strings.ReplaceAll(text, escapedReference, "${")
	}
	if kind == "mappings" {
		return Part{Kind: kind, Name: MappingName(text("deployment"), text("dataset")), Body: string(body)}
	}
	return Part{Kind: kind, Name: text("name"), Body: string(body)}
}

var slashes = strings.NewReplacer("%", "%25", "/", "%2F")

// MappingName is the Name of a mapping's part.
func MappingName(deployment, dataset string) string {
	return slashes.Replace(deployment) + "/" + dataset
}

// Literal writes text so that none of it is read as a reference.
func Literal(text string) string { return strings.ReplaceAll(text, "${", escapedReference) }

// Expand reads the references in a value that is known to have no mistake.
func Expand(typed string, lookup func(name string) string) string {
	return reference.ReplaceAllStringFunc(typed, func(match string) string {
		if match == escapedReference {
			return "${"
		}
		return lookup(strings.Trim(match, "${}"))
	})
}

// IsFile reports whether the body is a file's text.
func (p Part) IsFile() bool { return p.Kind == ModelKind || p.Kind == ScriptKind }

// Fields reads the body of an entry.
func (p Part) Fields() (fields Fields, err error) {
	err = json.Unmarshal([]byte(p.Body), &fields)
	return fields, err
}

// References are the variables that the body seems to name. In CML some may be in comments.
func (p Part) References() (names []string) {
	if p.Kind == ScriptKind || !strings.Contains(p.Body, "${") {
		return nil
	}
	for _, match := range reference.FindAllStringSubmatch(p.Body, -1) {
		if match[1] != "" && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// Label names a part for people, as in "dataset orders".
func Label(kind, name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(kind, "s"), "_", " ") + " " + name
}

func projectLayout() *layout { return layoutOf(reflect.TypeFor[Project]()) }
