package builtin

import (
	"strings"

	"portico/internal/types"
	"portico/internal/value"
)

var informationSchemaFunctions = library{
	"_pg_expandarray(anyarray)": unary(func(array value.Array) value.Array {
		rows := make(value.Array, len(array))
		for i, v := range array {
			rows[i] = value.Record{choose(isNested(array), nil, v), int64(i + 1)}
		}
		return rows
	}),
	"_pg_char_max_length(oid,int4)":         typeProperty(maxLength),
	"_pg_char_octet_length(oid,int4)":       typeProperty(octetLength),
	"_pg_numeric_precision(oid,int4)":       typeProperty(numericPrecision),
	"_pg_numeric_precision_radix(oid,int4)": typeProperty(precisionRadix),
	"_pg_numeric_scale(oid,int4)":           typeProperty(numericScale),
	"_pg_datetime_precision(oid,int4)":      typeProperty(datetimePrecision),
	"_pg_interval_type(oid,int4)": func(_ *site, a args) (any, error) {
		if a.integer(0) != int64(types.Interval.OID) {
			return nil, nil
		}
		_, fields, ok := strings.Cut(types.Spec{Type: types.Interval, Mod: int32(a.integer(1))}.String(), " ")
		return choose[any](ok, strings.ToUpper(fields), nil), nil
	},
}

// typeProperty is NULL for a type that does not have the property.
func typeProperty(property func(types.Spec) (int, bool)) function {
	return binary(func(oid, mod int64) any {
		t := types.ByOID(uint32(oid))
		if t == nil {
			return nil
		}
		n, ok := property(types.Spec{Type: t, Mod: int32(mod)})
		return choose[any](ok, int64(n), nil)
	})
}

func maxLength(s types.Spec) (int, bool) {
	if s.Type == types.Bit || s.Type == types.Varbit {
		return int(s.Mod), s.Mod >= 0
	}
	return s.Length()
}

func octetLength(s types.Spec) (int, bool) {
	if n, ok := s.Length(); ok {
		return 4 * n, true
	}
	return 1 << 30, s.Mod < 0 && (s.Type == types.Text || s.Type == types.Varchar || s.Type == types.BPChar)
}

func numericPrecision(s types.Spec) (int, bool) {
	switch {
	case s.IsInteger():
		return 8 * int(s.Len), true
	case s.IsFloat():
		return choose(s.Type == types.Float4, 24, 53), true
	}
	precision, _, ok := s.Digits()
	return precision, ok
}

func precisionRadix(s types.Spec) (int, bool) {
	return choose(s.Type == types.Numeric, 10, 2), s.Type == types.Numeric || s.IsInteger() || s.IsFloat()
}

// numericScale shows a negative scale as its encoding, as PostgreSQL does.
func numericScale(s types.Spec) (int, bool) {
	_, scale, ok := s.Digits()
	return choose(ok, scale&0x7ff, 0), ok || s.IsInteger()
}

func datetimePrecision(s types.Spec) (int, bool) {
	if digits, ok := s.Precision(); ok || s.Type == types.Date {
		return choose(s.Type == types.Date, 0, digits), true
	}
	return 6, s.Category == types.DateTimeCategory || s.Type == types.Interval
}
