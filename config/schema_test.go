package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

var update = flag.Bool("update", false, "rewrite docs/schema from the structs")

const (
	projectSchema = "../docs/schema/portico.json"
	modelSchema   = "../docs/schema/cml.json"
)

type object = map[string]any

// definitions collects the JSON Schema of each struct that it meets.
type definitions object

func scalarOr(more ...string) []string {
	return append([]string{"string", "number", "boolean"}, more...)
}

func (defs definitions) of(t reflect.Type, f *field) object {
	switch {
	case f.words != nil:
		return object{"enum": slices.Concat(f.words...)}
	case f.prose:
		return object{"type": scalarOr("null")}
	case isText(t) || t.Kind() == reflect.String:
		return object{"type": scalarOr(), "minLength": 1}
	case t.Kind() == reflect.Pointer:
		return defs.of(t.Elem(), f)
	case t.Kind() == reflect.Bool:
		return object{"type": []string{"boolean", "string"}}
	case t.Kind() == reflect.Int:
		return object{"type": []string{"integer", "string"}, "minimum": 1}
	case t.Kind() == reflect.Map:
		value := object{"type": scalarOr("null", "array"), "items": object{"type": scalarOr("null")}}
		return object{"type": []string{"object", "null"}, "additionalProperties": value}
	case t.Kind() == reflect.Slice:
		return defs.list(t, f)
	}
	defs[t.Name()] = defs.structure(t)
	return object{"$ref": "#/definitions/" + t.Name()}
}

func (defs definitions) list(t reflect.Type, f *field) object {
	list, kinds := object{"items": defs.of(t.Elem(), f)}, []string{"array"}
	if isText(t.Elem()) {
		kinds = append(kinds, "string")
	}
	if f.required {
		list["minItems"] = 1
	} else if !f.explicit {
		kinds = append(kinds, "null")
	}
	list["type"] = kinds
	return list
}

func (defs definitions) structure(t reflect.Type) object {
	properties, required := object{}, []string{}
	for key, f := range layoutOf(t).byKey {
		property := defs.of(f.typ, f)
		if properties[key] = property; f.doc != "" {
			property["description"] = f.doc
		}
		if f.required {
			required = append(required, key)
		}
	}
	slices.Sort(required)
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func schemaOf(title string, documents ...reflect.Type) object {
	defs := definitions{}
	var choices []object
	for _, t := range documents {
		document := defs.structure(t)
		document["patternProperties"] = object{"^x-": object{}}
		choices = append(choices, document)
	}
	return object{"$schema": "http://json-schema.org/draft-07/schema#", "title": title, "oneOf": choices, "definitions": defs}
}

func TestSchemasAreCurrent(t *testing.T) {
	for path, schema := range map[string]object{
		projectSchema: schemaOf("Portico project file", reflect.TypeFor[Project]()),
		modelSchema:   schemaOf("CML node or domain", reflect.TypeFor[Node](), reflect.TypeFor[Domain]()),
	} {
		want, err := json.MarshalIndent(schema, "", "  ")
		if want = append(want, '\n'); err == nil && *update {
			err = os.WriteFile(path, want, 0o644)
		}
		if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go test ./config -update (%v)", path, err)
		}
	}
}

func validate(t *testing.T, name, text string) error {
	t.Helper()
	path := projectSchema
	if isModelFile(name) {
		path = modelSchema
	}
	schema, err := jsonschema.NewCompiler().Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	for documents := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document any
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(document); err != nil {
			return err
		}
	}
}

func TestSchemasAcceptTheExampleAndRejectSlips(t *testing.T) {
	const dir = "../examples/shop"
	files := Walk(os.DirFS(dir)).Files
	if len(files) == 0 {
		t.Fatal("the example has no files")
	}
	for _, name := range files {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err = errors.Join(err, validate(t, name, string(text))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for text, name := range map[string]string{
		"data_kyes: []": MainFile, "users: [{name: a}]": MainFile, "connections: [{name: a, type: oracle}]": MainFile,
		"node: a\nmeasures: [{name: m, type: summ}]": "a.cml", "domain: a\nnodes: []": "a.cml",
	} {
		if validate(t, name, text) == nil {
			t.Errorf("the schema accepts %q", text)
		}
	}
}
