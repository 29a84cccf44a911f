package dialect

import (
	"encoding/hex"
	"fmt"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/quote"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

var duckdbTypes = map[*types.Type]string{
	types.Bool: "BOOLEAN", types.Int2: "SMALLINT", types.Int4: "INTEGER", types.Int8: "BIGINT", types.OID: "BIGINT",
	types.Named("xid"): "BIGINT", types.Float4: "FLOAT", types.Float8: "DOUBLE", types.Bytea: "BLOB", types.UUID: "UUID",
	types.Date: "DATE", types.Time: "TIME", types.TimeTZ: "TIMETZ", types.Timestamp: "TIMESTAMP",
	types.TimestampTZ: "TIMESTAMPTZ", types.Interval: "INTERVAL",
}

// DuckDBType is the type in which DuckDB holds values of a declared type.
func DuckDBType(t types.Spec) string { return duckdbType(t.Type, digits.OfType(t)) }

func duckdbType(t *types.Type, size digits.Size) string {
	switch {
	case t.Elem != nil:
		return duckdbType(t.Elem, size) + "[]"
	case t == types.Numeric && size.Inexact:
		return "DOUBLE"
	case t == types.Numeric:
		return fmt.Sprintf("DECIMAL(%d,%d)", size.Precision(), size.Scale)
	case t.IsObjectName():
		return "BIGINT"
	case t.IsRecord():
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = fieldName(i) + " " + DuckDBType(field.Type)
		}
		return call("STRUCT", fields...)
	case duckdbTypes[t] != "":
		return duckdbTypes[t]
	}
	return "VARCHAR"
}

func fieldName(i int) string { return "f" + strconv.Itoa(i+1) }

func isText(t *types.Type) bool {
	return t.Elem == nil && duckdbType(t, digits.Size{}) == "VARCHAR" && t != types.Numeric
}

func (d *duckdb) typeOf(e plan.Expr) string { return duckdbType(e.Spec().Type, d.sizes.Of(e)) }

// represented casts SQL that has e's value to e's representation.
func (d *duckdb) represented(sql string, e plan.Expr) string {
	sql = cast(sql, d.typeOf(e))
	if e.Spec().Type == types.Numeric && d.sizes.Of(e).Inexact {
		return round15(sql)
	}
	return sql
}

// round15 keeps an inexact numeric on the double nearest to its first 15 digits, so that
// 0.3 / 0.1 equals 3, and equal values sort and group together however they were computed.
func round15(sql string) string { return call("portico_round15", sql) }

func (d *duckdb) widened(sql string, from, to plan.Expr) string {
	if digits.IsNumeric(from.Spec().Type) && d.typeOf(from) != d.typeOf(to) {
		return d.represented(sql, to)
	}
	return sql
}

// as prints e in the representation of another expression.
func (d *duckdb) as(e, like plan.Expr) string { return d.widened(d.expr(e), e, like) }

// constant has an exact type, since DuckDB would let a bare literal take the type of its neighbour.
func (d *duckdb) constant(t *types.Type, v any, typeName string) string {
	if text, ok := v.(string); ok && !value.IsOpaque(t) {
		return quote.Text(text)
	}
	if t == types.Bool && v != nil || t.IsRecord() && t.Fields == nil {
		return d.literal(t, v)
	}
	return cast(d.literal(t, v), typeName)
}

// literal is SQL that a cast turns into the value.
func (d *duckdb) literal(t *types.Type, v any) string {
	if v != nil && value.IsOpaque(t) {
		return d.refuse("type %s", t)
	}
	switch v := v.(type) {
	case nil:
		return "NULL"
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case []byte:
		return call("from_hex", quote.Text(hex.EncodeToString(v)))
	case value.Date:
		if year, _, _ := v.Civil(); v.IsFinite() && year < 1 {
			return infix("DATE '1970-01-01'", "+", strconv.Itoa(int(v)))
		}
	case value.Timestamp:
		if day, _ := v.Split(); v.IsFinite() && day.Time().Year() < 1 {
			return call("make_timestamp", strconv.FormatInt(int64(v), 10))
		}
	case value.Interval:
		return quote.Text(fmt.Sprintf("%d months %d days %d microseconds", v.Months, v.Days, v.Micros))
	case *apd.Decimal:
		return quote.Text(v.Text('f'))
	case value.Array:
		return "[" + commas(mapped(v, func(element any) string {
			if _, nested := element.(value.Array); nested && t.Elem.Elem == nil {
				return d.refuse("an array of more than one dimension")
			}
			return d.literal(t.Elem, element)
		})) + "]"
	case value.Record:
		return d.refuse("a constant row")
	}
	return quote.Text(value.Text(t, v, value.Standard))
}
