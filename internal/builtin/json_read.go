package builtin

import (
	"slices"
	"strconv"
	"strings"

	"portico/internal/types"
	"portico/internal/value"
)

// Both JSON types are held as text, so one function serves json and jsonb. A result of type text is unquoted.
var jsonReaders = library{
	"->(json|jsonb,text|int4) ->>(json|jsonb,text|int4)": onJSON(jsonStep),
	"#>(json|jsonb,_text) #>>(json|jsonb,_text)":         onJSON(jsonPath),

	"json_typeof(json) jsonb_typeof(jsonb)": onJSON(func(_ *site, j value.JSON, _ args) (any, error) { return j.Kind(), nil }),
	"json_array_length(json) jsonb_array_length(jsonb)": onJSON(func(_ *site, j value.JSON, _ args) (any, error) {
		return int64(len(j.Items)), requireKind(j, "array", "get array length of")
	}),
	"json_array_elements(json) json_array_elements_text(json) jsonb_array_elements(jsonb) jsonb_array_elements_text(jsonb)": onJSON(
		func(s *site, j value.JSON, _ args) (any, error) {
			return jsonResults(j.Items, s.result.Type, requireKind(j, "array", "extract elements from"))
		}),
	"json_object_keys(json) jsonb_object_keys(jsonb)": onJSON(func(_ *site, j value.JSON, _ args) (any, error) {
		return jsonResults(j.Keys, types.Text, requireKind(j, "object", "list the keys of"))
	}),
	"json_each(json) jsonb_each(jsonb)":           jsonEach(types.JSON),
	"json_each_text(json) jsonb_each_text(jsonb)": jsonEach(types.Text),
}

// onJSON parses the first argument.
func onJSON(f func(s *site, j value.JSON, a args) (any, error)) function {
	return func(s *site, a args) (any, error) {
		j, err := value.ParseJSON(a.text(0))
		if err != nil {
			return nil, err
		}
		return f(s, j, a)
	}
}

func isContainer(j value.JSON) bool { return j.Kind() == "array" || j.Kind() == "object" }

func requireKind(j value.JSON, kind, action string) error {
	if j.Kind() == kind {
		return nil
	}
	return invalidParameter("cannot %s %s", action, choose(isContainer(j), "an "+j.Kind(), "a scalar"))
}

func jsonResult(j value.JSON, t *types.Type) (any, error) {
	switch {
	case t == types.Text && j.Kind() == "null":
		return nil, nil
	case t == types.Text && j.Kind() == "string":
		return j.Unquote()
	}
	return j.Text, nil
}

// jsonResults gives err instead, if there is one.
func jsonResults(items []value.JSON, t *types.Type, err error) (value.Array, error) {
	results := make(value.Array, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		results[i], err = jsonResult(items[i], t)
	}
	return results, err
}

func jsonEach(valueType *types.Type) function {
	return onJSON(func(_ *site, j value.JSON, _ args) (any, error) {
		keys, err := jsonResults(j.Keys, types.Text, requireKind(j, "object", "list the fields of"))
		rows, err := jsonResults(j.Items, valueType, err)
		for i, key := range keys {
			rows[i] = value.Record{key, rows[i]}
		}
		return rows, err
	})
}

func isText(j value.JSON, text string) bool {
	if j.Kind() != "string" {
		return false
	}
	unquoted, err := j.Unquote()
	return err == nil && unquoted == text
}

// keyIndex finds the last field of a name, or gives -1.
func keyIndex(j value.JSON, name string) int {
	for i, key := range slices.Backward(j.Keys) {
		if isText(key, name) {
			return i
		}
	}
	return -1
}

// elementIndex counts a negative index from the end. The result may be out of range.
func elementIndex(j value.JSON, index int) int { return choose(index < 0, index+len(j.Items), index) }

func parseIndex(text string) (int, bool) {
	n, err := strconv.ParseInt(strings.TrimLeft(text, value.Whitespace), 10, 32)
	return int(n), err == nil
}

func hasItem(j value.JSON, i int) bool { return i >= 0 && i < len(j.Items) }

func jsonStep(s *site, j value.JSON, a args) (any, error) {
	i := -1
	switch name, byName := a[1].(string); {
	case byName:
		i = keyIndex(j, name)
	case j.Kind() == "array":
		i = elementIndex(j, a.int(1))
	case s.typeOf(0) == types.JSONB && !isContainer(j): // jsonb keeps a lone scalar in an array
		j.Items = []value.JSON{j}
		i = elementIndex(j, a.int(1))
	}
	if !hasItem(j, i) {
		return nil, nil
	}
	return jsonResult(j.Items[i], s.result.Type)
}

// spread is the arguments after the first: an operator passes an array where its variadic function takes several values.
func spread(a args) value.Array {
	if array, ok := a[len(a)-1].(value.Array); ok {
		return flatten(array)
	}
	return value.Array(a[1:])
}

func jsonPath(s *site, j value.JSON, a args) (any, error) {
	for _, step := range spread(a) {
		name, ok := step.(string)
		i := keyIndex(j, name)
		if index, isIndex := parseIndex(name); isIndex && j.Kind() == "array" {
			i = elementIndex(j, index)
		}
		if !ok || !hasItem(j, i) {
			return nil, nil
		}
		j = j.Items[i]
	}
	return jsonResult(j, s.result.Type)
}
