package duckdb

import (
	"encoding/binary"
	"fmt"

	"github.com/cockroachdb/apd/v3"
	duck "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// write stores one of package value's values in a row that has not been written yet.
func (v *vector) write(row int, x any) error {
	if x == nil {
		v.setNull(row)
		return nil
	}
	if _, isArray := x.(value.Array); isArray != (v.kind == duck.TypeList) {
		return sqlerr.Unsupported("an array with this number of dimensions on DuckDB")
	}
	switch x := x.(type) {
	case value.Array:
		return v.writeList(row, x)
	case value.Record:
		if v.kind == duck.TypeStruct && len(x) == len(v.children) {
			return v.writeStruct(row, x)
		}
	case int64:
		if v.isInteger() {
			return v.writeInteger(row, widen(x))
		}
	case *apd.Decimal:
		return v.writeNumeric(row, x)
	default:
		if v.writeScalar(row, x) {
			return nil
		}
	}
	return v.mismatch(fmt.Sprintf("a %T", x))
}

// store writes x if the vector is of the given kind, and reports whether it is.
func store[T any](v *vector, kind duck.Type, row int, x T) bool {
	if v.kind == kind {
		*at[T](v, row) = x
	}
	return v.kind == kind
}

func (v *vector) writeScalar(row int, x any) bool {
	switch x := x.(type) {
	case string:
		if v.kind == duck.TypeVarchar {
			duck.VectorAssignStringElement(v.handle, duck.IdxT(row), x)
			return true
		}
	case []byte:
		if v.kind == duck.TypeBlob {
			duck.VectorAssignStringElementLen(v.handle, duck.IdxT(row), x)
			return true
		}
	case bool:
		return store(v, duck.TypeBoolean, row, x)
	case float64:
		return store(v, duck.TypeDouble, row, x) || store(v, duck.TypeFloat, row, float32(x))
	case value.Date:
		return store(v, duck.TypeDate, row, x)
	case value.Time:
		return store(v, duck.TypeTime, row, x)
	case value.TimeTZ:
		return store(v, duck.TypeTimeTZ, row, uint64(x.Time)<<offsetBits|uint64(maxOffset-x.Offset))
	case value.Timestamp:
		return store(v, duck.TypeTimestamp, row, x) || store(v, duck.TypeTimestampTZ, row, x)
	case value.Interval:
		return store(v, duck.TypeInterval, row, x)
	case value.UUID:
		return store(v, duck.TypeUUID, row, hugeint{binary.BigEndian.Uint64(x[8:]), int64(binary.BigEndian.Uint64(x[:]) ^ uuidFlip)})
	}
	return false
}

// writeInteger stores an integer, or the digits of a DECIMAL.
func (v *vector) writeInteger(row int, h hugeint) (err error) {
	var n int64
	switch v.storage {
	case duck.TypeSmallInt:
		n, err = limitsOf(types.Int2).check(h)
		*at[int16](v, row) = int16(n)
	case duck.TypeInteger:
		n, err = limitsOf(types.Int4).check(h)
		*at[int32](v, row) = int32(n)
	case duck.TypeBigInt:
		*at[int64](v, row), err = limitsOf(types.Int8).check(h)
	case duck.TypeHugeInt:
		*at[hugeint](v, row) = h
	default:
		err = v.mismatch("a bigint")
	}
	return err
}

func (v *vector) writeList(row int, array value.Array) error {
	offset := duck.ListVectorGetSize(v.handle)
	size := offset + duck.IdxT(len(array))
	if duck.ListVectorReserve(v.handle, size) == duck.StateError || duck.ListVectorSetSize(v.handle, size) == duck.StateError {
		return sqlerr.New(pgerrcode.OutOfMemory, "out of memory")
	}
	*at[listEntry](v, row) = listEntry{uint64(offset), uint64(len(array))}
	child := v.children[0]
	child.load(duck.ListVectorGetChild(v.handle)) // reserving may have moved it
	for i, element := range array {
		if err := child.write(int(offset)+i, element); err != nil {
			return err
		}
	}
	return nil
}

func (v *vector) writeStruct(row int, record value.Record) error {
	for i, field := range v.children {
		if err := field.write(row, record[i]); err != nil {
			return err
		}
	}
	return nil
}
