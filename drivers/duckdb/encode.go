package duckdb

import (
	"encoding/binary"
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"

	"portico/drivers"
	"portico/internal/types"
	"portico/internal/value"
)

// encoder appends PostgreSQL's bytes for a row that is not NULL.
type encoder func(buf []byte, row int) ([]byte, error)

// newEncoder goes straight from the vector to the bytes for common types, and through a Go value for the rest.
func newEncoder(v *vector, t *types.Type, inBinary bool, env *value.Env) encoder {
	read := notNullReader(v, t)
	general := func(buf []byte, row int) ([]byte, error) {
		x, err := read(row)
		if err != nil {
			return nil, err
		}
		return drivers.AppendValue(buf, t, inBinary, x, env)
	}
	if !v.holds(t) {
		return general
	}
	var direct encoder
	switch {
	case t == types.Numeric:
		direct = numericEncoder(v, inBinary, general)
	case t.IsInteger():
		direct = integerEncoder(v, t, inBinary)
	case t == types.Text || t == types.Varchar || t == types.BPChar || t == types.Name || t == types.JSON || t == types.Bytea && inBinary:
		direct = func(buf []byte, row int) ([]byte, error) { return append(buf, v.bytes(row)...), nil }
	case inBinary:
		direct = binaryEncoder(v)
	default:
		direct = textEncoder(v, env)
	}
	if direct == nil {
		return general
	}
	return direct
}

func numericEncoder(v *vector, inBinary bool, general encoder) encoder {
	write := value.AppendDecimal
	if inBinary {
		write = value.AppendBinaryDecimal
	}
	return func(buf []byte, row int) ([]byte, error) {
		if unscaled, scale, ok := v.smallNumeric(row); ok {
			return write(buf, unscaled, scale), nil
		}
		return general(buf, row)
	}
}

func integerEncoder(v *vector, t *types.Type, inBinary bool) encoder {
	switch {
	case v.kind == duck.TypeBigInt && t == types.Int8:
		return exactEncoder[int64](v, inBinary)
	case v.kind == duck.TypeInteger && t == types.Int4:
		return exactEncoder[int32](v, inBinary)
	}
	limits, size := limitsOf(t), int(t.Len)
	return func(buf []byte, row int) ([]byte, error) {
		n, err := limits.check(v.integer(row))
		return appendInteger(buf, n, size, inBinary), err
	}
}

// exactEncoder is for a column that has the promised width, and so needs no check.
func exactEncoder[T int32 | int64](v *vector, inBinary bool) encoder {
	return func(buf []byte, row int) ([]byte, error) {
		n := *at[T](v, row)
		return appendInteger(buf, int64(n), int(unsafe.Sizeof(n)), inBinary), nil
	}
}

func appendInteger(buf []byte, n int64, size int, inBinary bool) []byte {
	if inBinary {
		return binary.BigEndian.AppendUint64(buf, uint64(n)<<(64-8*size))[:len(buf)+size]
	}
	return value.AppendInt(buf, n)
}

// plain encodes rows that DuckDB lays out as a T.
func plain[T any](v *vector, write func([]byte, T) []byte) encoder {
	return func(buf []byte, row int) ([]byte, error) { return write(buf, *at[T](v, row)), nil }
}

// checked encodes rows that may be out of PostgreSQL's range.
func checked[T any](read func(int) (T, error), write func([]byte, T) []byte) encoder {
	return func(buf []byte, row int) ([]byte, error) {
		x, err := read(row)
		return write(buf, x), err
	}
}

func textEncoder(v *vector, env *value.Env) encoder {
	switch v.kind {
	case duck.TypeFloat:
		return plain(v, func(buf []byte, f float32) []byte { return value.AppendFloat(buf, float64(f), 32, env) })
	case duck.TypeDouble:
		return plain(v, func(buf []byte, f float64) []byte { return value.AppendFloat(buf, f, 64, env) })
	case duck.TypeDate:
		return checked(v.date, value.AppendDate)
	case duck.TypeTime:
		return plain(v, value.AppendTime)
	case duck.TypeTimestamp:
		return checked(v.timestamp, value.AppendTimestamp)
	case duck.TypeTimestampTZ:
		return checked(v.timestamp, func(buf []byte, t value.Timestamp) []byte { return value.AppendTimestampTZ(buf, t, env) })
	case duck.TypeInterval:
		return plain(v, func(buf []byte, i value.Interval) []byte { return value.AppendInterval(buf, i, env) })
	case duck.TypeUUID:
		return plain(v, func(buf []byte, h hugeint) []byte { return value.AppendUUID(buf, h.uuid()) })
	case duck.TypeBlob:
		return func(buf []byte, row int) ([]byte, error) { return value.AppendBytea(buf, v.bytes(row)), nil }
	}
	return nil
}

func binaryEncoder(v *vector) encoder {
	switch v.kind {
	case duck.TypeFloat:
		return plain(v, binary.BigEndian.AppendUint32)
	case duck.TypeDouble, duck.TypeTime:
		return plain(v, binary.BigEndian.AppendUint64)
	case duck.TypeDate:
		return checked(v.date, value.AppendBinaryDate)
	case duck.TypeTimestamp, duck.TypeTimestampTZ:
		return checked(v.timestamp, value.AppendBinaryTimestamp)
	case duck.TypeInterval:
		return plain(v, value.AppendBinaryInterval)
	case duck.TypeUUID:
		return plain(v, func(buf []byte, h hugeint) []byte { id := h.uuid(); return append(buf, id[:]...) })
	}
	return nil
}
