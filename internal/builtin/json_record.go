package builtin

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

var jsonRecordFunctions = library{
	"json_to_record(json) jsonb_to_record(jsonb)": onJSON(func(s *site, j value.JSON, _ args) (any, error) { return recordOf(s, j) }),
	"json_to_recordset(json) jsonb_to_recordset(jsonb)": func(s *site, a args) (any, error) {
		return onJSON(recordsOf)(s, args{optional(a, 0, "[]")})
	},
}

func recordsOf(s *site, array value.JSON, _ args) (any, error) {
	rows, err := make(value.Array, len(array.Items)), requireKind(array, "array", "make records of")
	for i := 0; i < len(rows) && err == nil; i++ {
		rows[i], err = recordOf(s, array.Items[i])
	}
	return rows, err
}

// recordOf fills the result's fields from the members with their names. Of repeated members, the last counts.
func recordOf(s *site, object value.JSON) (any, error) {
	record, err := make(value.Record, len(s.result.Fields)), requireKind(object, "object", "make a record of")
	for i := 0; i < len(record) && err == nil; i++ {
		field := s.result.Fields[i]
		for place, key := range slices.Backward(object.Keys) {
			if name, _ := key.Unquote(); name == field.Name {
				record[i], err = memberAs(field.Type, object.Items[place], s.env)
				break
			}
		}
	}
	return record, err
}

func memberAs(to types.Spec, j value.JSON, env *value.Env) (v any, err error) {
	switch kind := j.Kind(); {
	case kind == "null":
		return nil, nil
	case to.Elem != nil && kind == "array":
		elements := make(value.Array, len(j.Items))
		for i := 0; i < len(elements) && err == nil; i++ {
			if j.Items[i].Kind() == "array" {
				return nil, sqlerr.Unsupported("on DuckDB, an array of more than one dimension")
			}
			elements[i], err = memberAs(to.Element(), j.Items[i], env)
		}
		return elements, err
	case to.Elem != nil && kind != "string":
		return nil, sqlerr.New(pgerrcode.InvalidTextRepresentation, "expected JSON array")
	case kind == "string" && to.Type != types.JSON && to.Type != types.JSONB:
		if j.Text, err = j.Unquote(); err != nil {
			return nil, err
		}
	}
	return value.ParseSpec(to, j.Text, env)
}
