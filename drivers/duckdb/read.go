package duckdb

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	duck "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// scalar pairs a SQL type with the DuckDB type that holds exactly its values.
type scalar struct {
	sql  *types.Type
	kind duck.Type
	// function ends the name of the portico_ function that returns it, and native is what DESCRIBE calls it.
	function, native string
}

var scalars = []scalar{
	{types.Bool, duck.TypeBoolean, "boolean", "BOOLEAN"},
	{types.Int2, duck.TypeSmallInt, "smallint", "SMALLINT"},
	{types.Int4, duck.TypeInteger, "integer", "INTEGER"},
	{types.Int8, duck.TypeBigInt, "bigint", "BIGINT"},
	{types.Float4, duck.TypeFloat, "float", "FLOAT"},
	{types.Float8, duck.TypeDouble, "double", "DOUBLE"},
	{types.Text, duck.TypeVarchar, "varchar", "VARCHAR"},
	{types.Bytea, duck.TypeBlob, "blob", "BLOB"},
	{types.Date, duck.TypeDate, "date", "DATE"},
	{types.Time, duck.TypeTime, "time", "TIME"},
	{types.TimeTZ, duck.TypeTimeTZ, "timetz", "TIME WITH TIME ZONE"},
	{types.Timestamp, duck.TypeTimestamp, "timestamp", "TIMESTAMP"},
	{types.TimestampTZ, duck.TypeTimestampTZ, "timestamptz", "TIMESTAMP WITH TIME ZONE"},
	{types.Interval, duck.TypeInterval, "interval", "INTERVAL"},
	{types.UUID, duck.TypeUUID, "uuid", "UUID"},
}

var xid = types.Named("xid")

func isWhole(t *types.Type) bool {
	return t.IsInteger() || t == types.OID || t == xid || t.Elem == nil && t.IsObjectName()
}

// holds reports whether the vector is one of the forms of t. It does not look inside lists and structs.
func (v *vector) holds(t *types.Type) bool {
	switch {
	case t.Elem != nil:
		return v.kind == duck.TypeList
	case t.IsRecord():
		return v.kind == duck.TypeStruct && len(v.children) == len(t.Fields)
	case isWhole(t):
		return v.isInteger()
	case t == types.Numeric:
		return v.isInteger() || v.kind == duck.TypeDecimal || v.kind == duck.TypeDouble || v.kind == duck.TypeVarchar
	}
	for _, s := range scalars {
		if s.sql == t {
			return v.kind == s.kind
		}
	}
	return v.kind == duck.TypeVarchar
}

// reader gives a row's value, in memory of its own.
type reader func(row int) (any, error)

func newReader(v *vector, t *types.Type) reader {
	read := notNullReader(v, t)
	return func(row int) (any, error) {
		if v.isNull(row) {
			return nil, nil
		}
		return read(row)
	}
}

func notNullReader(v *vector, t *types.Type) reader {
	switch {
	case !v.holds(t):
		return func(int) (any, error) { return nil, v.mismatch(t.SQLName) }
	case v.kind == duck.TypeList:
		return listReader(v, t)
	case v.kind == duck.TypeStruct:
		return structReader(v, t)
	case t == types.Numeric:
		return v.numeric
	case v.isInteger():
		limits := limitsOf(t)
		return func(row int) (any, error) { return limits.check(v.integer(row)) }
	}
	return v.scalar
}

func (v *vector) mismatch(other string) error {
	name := fmt.Sprint("type ", v.kind)
	for _, s := range scalars {
		if s.kind == v.kind {
			name = s.native
		}
	}
	return &drivers.Error{Code: pgerrcode.DatatypeMismatch, Err: fmt.Errorf("DuckDB's %s does not hold %s", name, other)}
}

func (v *vector) scalar(row int) (any, error) {
	switch v.kind {
	case duck.TypeVarchar:
		return string(v.bytes(row)), nil
	case duck.TypeBlob:
		return bytes.Clone(v.bytes(row)), nil
	case duck.TypeBoolean:
		return *at[bool](v, row), nil
	case duck.TypeFloat:
		return float64(*at[float32](v, row)), nil
	case duck.TypeDouble:
		return *at[float64](v, row), nil
	case duck.TypeDate:
		return v.date(row)
	case duck.TypeTimestamp, duck.TypeTimestampTZ:
		return v.timestamp(row)
	case duck.TypeTime:
		return *at[value.Time](v, row), nil
	case duck.TypeTimeTZ:
		bits := *at[uint64](v, row)
		return value.TimeTZ{Time: value.Time(bits >> offsetBits), Offset: maxOffset - int32(bits&(1<<offsetBits-1))}, nil
	case duck.TypeInterval:
		return *at[value.Interval](v, row), nil
	case duck.TypeUUID:
		return at[hugeint](v, row).uuid(), nil
	}
	return nil, v.mismatch("a scalar")
}

// date checks the range, as timestamp does, because DuckDB's calendar is longer than PostgreSQL's.
func (v *vector) date(row int) (value.Date, error) {
	d := *at[value.Date](v, row)
	if !d.IsFinite() {
		return d, nil
	}
	return value.NewDate(int64(d))
}

func (v *vector) timestamp(row int) (value.Timestamp, error) {
	t := *at[value.Timestamp](v, row)
	if !t.IsFinite() {
		return t, nil
	}
	return value.NewTimestamp(0, int64(t))
}

func (h hugeint) uuid() (id value.UUID) {
	binary.BigEndian.PutUint64(id[:], uint64(h.upper)^uuidFlip)
	binary.BigEndian.PutUint64(id[8:], h.lower)
	return id
}

// limits are the range of a whole-number type.
type limits struct {
	name     string
	min, max int64
}

func limitsOf(t *types.Type) limits {
	if !t.IsInteger() {
		return limits{"OID", 0, math.MaxUint32}
	}
	least := int64(-1) << (8*t.Len - 1)
	return limits{t.SQLName, least, ^least}
}

func (l limits) check(h hugeint) (int64, error) {
	n, fits := h.narrow()
	if !fits || n < l.min || n > l.max {
		return 0, sqlerr.New(pgerrcode.NumericValueOutOfRange, "%s out of range", l.name)
	}
	return n, nil
}

// listReader reads a list of lists as a further dimension, unless the array's elements are themselves lists.
func listReader(v *vector, t *types.Type) reader {
	child, childType := v.children[0], t.Elem
	deeper := child.kind == duck.TypeList && (t.Elem.Elem == nil || child.children[0].kind == duck.TypeList)
	if deeper {
		childType = t
	}
	read := newReader(child, childType)
	return func(row int) (any, error) {
		entry := *at[listEntry](v, row)
		array := make(value.Array, entry.length)
		for i := range array {
			var err error
			if array[i], err = read(int(entry.offset) + i); err != nil {
				return nil, err
			}
			if deeper && (array[i] == nil || !sameDimensions(array[i], array[0])) {
				return nil, sqlerr.New(pgerrcode.ArraySubscriptError, "multidimensional arrays must have array expressions with matching dimensions")
			}
		}
		return array, nil
	}
}

// sameDimensions compares two arrays, each of which is known to be rectangular.
func sameDimensions(a, b any) bool {
	x, _ := a.(value.Array)
	y, _ := b.(value.Array)
	return len(x) == len(y) && (len(x) == 0 || sameDimensions(x[0], y[0]))
}

func structReader(v *vector, t *types.Type) reader {
	fields := make([]reader, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = newReader(v.children[i], field.Type.Type)
	}
	return func(row int) (any, error) {
		record := make(value.Record, len(fields))
		return record, readRow(fields, row, record)
	}
}

func readRow(readers []reader, row int, into []any) (err error) {
	for i, read := range readers {
		if into[i], err = read(row); err != nil {
			return err
		}
	}
	return nil
}
