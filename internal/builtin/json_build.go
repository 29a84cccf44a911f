package builtin

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
	"portico/internal/value"
)

var jsonBuilders = library{
	"to_json(anyelement) to_jsonb(anyelement) row_to_json(record) row_to_json(record,bool) array_to_json(anyarray) array_to_json(anyarray,bool)": builder(toJSON),

	"json_build_array() json_build_array(any) jsonb_build_array() jsonb_build_array(any)":       builder(buildArray),
	"json_build_object() json_build_object(any) jsonb_build_object() jsonb_build_object(any)":   builder(buildObject),
	"json_object(_text) json_object(_text,_text) jsonb_object(_text) jsonb_object(_text,_text)": builder(objectFromArrays),
	"json_strip_nulls(json) jsonb_strip_nulls(jsonb)": builder(func(_ *site, a args) ([]byte, error) {
		j, err := value.ParseJSON(a.text(0))
		if err != nil {
			return nil, err
		}
		return appendWithoutNulls(nil, j)
	}),
}

// builder takes a function that writes json, and normalizes what it writes where the result is jsonb.
func builder(build func(s *site, a args) ([]byte, error)) function {
	return func(s *site, a args) (any, error) {
		text, err := build(s, a)
		switch {
		case err != nil:
			return nil, err
		case s.result.Type == types.JSONB:
			return value.NormalizeJSON(string(text))
		}
		return string(text), nil
	}
}

func toJSON(s *site, a args) ([]byte, error) {
	return appendJSON(nil, s.typeOf(0), a[0], choose(optional(a, 1, false), ",\n ", ","), s.env), nil
}

// appendJSON puts the separator between the outermost items only.
func appendJSON(buf []byte, t *types.Type, v any, separator string, env *value.Env) []byte {
	switch v := v.(type) {
	case nil:
		return append(buf, "null"...)
	case value.Array:
		buf = append(buf, '[')
		for i, item := range v {
			_, nested := item.(value.Array)
			buf = appendJSON(append(buf, choose(i > 0, separator, "")...), choose(nested, t, t.Elem), item, ",", env)
		}
		return append(buf, ']')
	case value.Record:
		buf = append(buf, '{')
		for i, field := range t.Fields {
			buf = value.AppendJSONString(append(buf, choose(i > 0, separator, "")...), field.Name)
			buf = appendJSON(append(buf, ':'), field.Type.Type, v[i], ",", env)
		}
		return append(buf, '}')
	}
	text, bare := jsonScalar(t, v, env)
	if bare {
		return append(buf, text...)
	}
	return value.AppendJSONString(buf, text)
}

var wholeHourOffset = regexp.MustCompile(`([-+]\d\d)( BC)?$`)

// jsonScalar is a value's text in JSON, and whether it goes without quotes.
func jsonScalar(t *types.Type, v any, env *value.Env) (text string, bare bool) {
	text = value.Text(t, v, env)
	switch v := v.(type) {
	case bool:
		return castToText(t, v, env), true
	case float64:
		return text, !math.IsNaN(v) && !math.IsInf(v, 0)
	case *apd.Decimal:
		return text, v.Form == apd.Finite
	case value.Timestamp:
		return wholeHourOffset.ReplaceAllString(strings.Replace(text, " ", "T", 1), "$1:00$2"), false
	}
	return text, t.IsInteger() || t == types.JSON || t == types.JSONB
}

func buildArray(s *site, a args) ([]byte, error) {
	buf := []byte{'['}
	for i, v := range a {
		buf = appendJSON(append(buf, choose(i > 0, ", ", "")...), s.typeOf(i), v, ",", s.env)
	}
	return append(buf, ']'), nil
}

func buildObject(s *site, a args) ([]byte, error) {
	if len(a)%2 != 0 {
		return nil, invalidParameter("argument list must have even number of elements")
	}
	buf := []byte{'{'}
	for i := 0; i < len(a); i += 2 {
		switch t := s.typeOf(i); {
		case a[i] == nil:
			return nil, invalidParameter("argument %d: key must not be null", i+1)
		case t.Elem != nil, t.IsRecord(), t == types.JSON, t == types.JSONB:
			return nil, invalidParameter("key value must be scalar, not array, composite, or json")
		}
		key, _ := jsonScalar(s.typeOf(i), a[i], s.env)
		buf = value.AppendJSONString(append(buf, choose(i > 0, ", ", "")...), key)
		buf = appendJSON(append(buf, " : "...), s.typeOf(i+1), a[i+1], ",", s.env)
	}
	return append(buf, '}'), nil
}

func objectFromArrays(s *site, a args) ([]byte, error) {
	pairs, dimensions := flatten(a.array(0)), a.array(0).Dimensions()
	switch {
	case len(a) == 2 && (len(dimensions) > 1 || !slices.Equal(dimensions, a.array(1).Dimensions())):
		return nil, subscriptError("mismatched array dimensions")
	case len(a) == 2:
		pairs = nil
		for i, key := range a.array(0) {
			pairs = append(pairs, key, a.array(1)[i])
		}
	case len(pairs)%2 != 0, len(dimensions) > 1 && !slices.Equal(dimensions[1:], []int{2}):
		return nil, subscriptError("array must have two columns, or an even number of elements")
	}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0] == nil {
			return nil, nullNotAllowed("null value not allowed for object key")
		}
	}
	texts := &site{args: slices.Repeat([]types.Spec{types.Text.Plain()}, len(pairs)), env: s.env}
	return buildObject(texts, args(pairs))
}

func appendWithoutNulls(buf []byte, j value.JSON) (_ []byte, err error) {
	if j.Kind() == "string" {
		text, err := j.Unquote()
		return value.AppendJSONString(buf, text), err
	}
	if !isContainer(j) {
		return append(buf, j.Text...), nil
	}
	buf = append(buf, j.Text[0])
	start := len(buf)
	for i, item := range j.Items {
		if j.Keys != nil && item.Kind() == "null" {
			continue
		}
		if buf = append(buf, choose(len(buf) > start, ",", "")...); j.Keys != nil {
			buf, err = appendWithoutNulls(buf, j.Keys[i])
			buf = append(buf, ':')
		}
		if err == nil {
			buf, err = appendWithoutNulls(buf, item)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(buf, j.Text[len(j.Text)-1]), nil
}
