package duckdb

import (
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"
)

// vector is a view of one flat column of a chunk. Its pointers lead into DuckDB's memory, and last as long as the chunk.
type vector struct {
	kind duck.Type
	// storage is the integer type that holds a DECIMAL, and otherwise the same as kind.
	storage      duck.Type
	width, scale int
	// children are a LIST's elements, or a STRUCT's fields.
	children []*vector

	handle duck.Vector
	data   unsafe.Pointer
	// validity has a bit for each row, which is clear for NULL. It is nil if no row is NULL.
	validity unsafe.Pointer
}

// The layouts of duckdb.h.
type (
	hugeint struct {
		lower uint64
		upper int64
	}
	listEntry struct{ offset, length uint64 }
	// stringEntry holds a short string in place of its prefix and pointer.
	stringEntry struct {
		length  uint32
		prefix  [4]byte
		pointer [8]byte
	}
)

const (
	inlineLength = 12
	// A TIMETZ is its microseconds, then offsetBits that count seconds west of maxOffset.
	offsetBits = 24
	maxOffset  = 16*60*60 - 1
	// A UUID is a hugeint with this bit flipped, so that it sorts as its text does.
	uuidFlip = 1 << 63
)

// newVector consumes the type.
func newVector(t duck.LogicalType) *vector {
	defer duck.DestroyLogicalType(&t)
	kind := duck.GetTypeId(t)
	v := &vector{kind: kind, storage: kind}
	switch kind {
	case duck.TypeDecimal:
		v.storage, v.width, v.scale = duck.DecimalInternalType(t), int(duck.DecimalWidth(t)), int(duck.DecimalScale(t))
	case duck.TypeList:
		v.children = []*vector{newVector(duck.ListTypeChildType(t))}
	case duck.TypeStruct:
		for i := range duck.StructTypeChildCount(t) {
			v.children = append(v.children, newVector(duck.StructTypeChildType(t, i)))
		}
	}
	return v
}

// viewOf describes and loads a vector in one step.
func viewOf(handle duck.Vector) *vector {
	v := newVector(duck.VectorGetColumnType(handle))
	v.load(handle)
	return v
}

func (v *vector) load(handle duck.Vector) {
	v.handle, v.validity = handle, duck.VectorGetValidity(handle)
	if v.kind != duck.TypeStruct {
		v.data = duck.VectorGetData(handle)
	}
	for i, child := range v.children {
		if v.kind == duck.TypeList {
			child.load(duck.ListVectorGetChild(handle))
		} else {
			child.load(duck.StructVectorGetChild(handle, duck.IdxT(i)))
		}
	}
}

func at[T any](v *vector, row int) *T {
	var element T
	return (*T)(unsafe.Add(v.data, uintptr(row)*unsafe.Sizeof(element)))
}

func (v *vector) validityWord(row int) *uint64 { return (*uint64)(unsafe.Add(v.validity, row>>6<<3)) }

func (v *vector) isNull(row int) bool {
	return v.validity != nil && *v.validityWord(row)&(1<<(row&63)) == 0 || v.kind == duck.TypeSQLNull
}

func (v *vector) setNull(row int) {
	if v.validity == nil {
		duck.VectorEnsureValidityWritable(v.handle)
		v.validity = duck.VectorGetValidity(v.handle)
	}
	*v.validityWord(row) &^= 1 << (row & 63)
	if v.kind == duck.TypeStruct {
		for _, field := range v.children {
			field.setNull(row)
		}
	}
}

// bytes is a VARCHAR or a BLOB, not copied.
func (v *vector) bytes(row int) []byte {
	entry := at[stringEntry](v, row)
	if entry.length <= inlineLength {
		return unsafe.Slice(&entry.prefix[0], entry.length)
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&entry.pointer)), entry.length)
}

func (v *vector) isInteger() bool {
	switch v.kind {
	case duck.TypeTinyInt, duck.TypeSmallInt, duck.TypeInteger, duck.TypeBigInt, duck.TypeHugeInt,
		duck.TypeUTinyInt, duck.TypeUSmallInt, duck.TypeUInteger, duck.TypeUBigInt:
		return true
	}
	return false
}

// integer is an integer of any width, or the digits of a DECIMAL.
func (v *vector) integer(row int) hugeint {
	var n int64
	switch v.storage {
	case duck.TypeBigInt:
		n = *at[int64](v, row)
	case duck.TypeInteger:
		n = int64(*at[int32](v, row))
	case duck.TypeSmallInt:
		n = int64(*at[int16](v, row))
	case duck.TypeTinyInt:
		n = int64(*at[int8](v, row))
	case duck.TypeUTinyInt:
		n = int64(*at[uint8](v, row))
	case duck.TypeUSmallInt:
		n = int64(*at[uint16](v, row))
	case duck.TypeUInteger:
		n = int64(*at[uint32](v, row))
	case duck.TypeUBigInt:
		return hugeint{lower: *at[uint64](v, row)}
	case duck.TypeHugeInt:
		return *at[hugeint](v, row)
	}
	return widen(n)
}

func widen(n int64) hugeint { return hugeint{uint64(n), n >> 63} }

func (h hugeint) narrow() (n int64, fits bool) { return int64(h.lower), h == widen(int64(h.lower)) }
