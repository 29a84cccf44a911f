package value

import (
	"encoding/binary"
	"math"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

const (
	wireEpoch    = 10957 // binary dates and timestamps count from 2000-01-01
	jsonbVersion = 1
)

func noBinaryForm(t *types.Type) error { return sqlerr.Unsupported("the binary format of type %s", t) }

// AppendBinary writes what t's send function gives for a value that is not NULL.
func AppendBinary(buf []byte, t *types.Type, v any, env *Env) ([]byte, error) {
	switch v := v.(type) {
	case string:
		return appendBinaryString(buf, t, v)
	case bool:
		if v {
			return append(buf, 1), nil
		}
		return append(buf, 0), nil
	case int64:
		return appendSized(buf, v, t.Len), nil
	case float64:
		if t == types.Float4 {
			return binary.BigEndian.AppendUint32(buf, math.Float32bits(float32(v))), nil
		}
		if math.IsNaN(v) {
			return appendSized(buf, 0x7ff8<<48, 8), nil // Go's own NaN has a payload
		}
		return binary.BigEndian.AppendUint64(buf, math.Float64bits(v)), nil
	case *apd.Decimal:
		return appendBinaryNumeric(buf, v), nil
	case []byte:
		return append(buf, v...), nil
	case UUID:
		return append(buf, v[:]...), nil
	case Date:
		return AppendBinaryDate(buf, v), nil
	case Time:
		return appendSized(buf, int64(v), 8), nil
	case TimeTZ:
		return appendSized(appendSized(buf, int64(v.Time), 8), int64(-v.Offset), 4), nil
	case Timestamp:
		return AppendBinaryTimestamp(buf, v), nil
	case Interval:
		return AppendBinaryInterval(buf, v), nil
	case Array:
		return appendBinaryArray(buf, t, v, env)
	case Record:
		return appendBinaryRecord(buf, t, v, env)
	}
	return buf, noBinaryForm(t)
}

func appendBinaryString(buf []byte, t *types.Type, text string) ([]byte, error) {
	switch formOf(t) {
	case opaqueForm:
		return buf, noBinaryForm(t)
	case charForm:
		return append(buf, ByteOf(text)), nil
	case jsonbForm:
		buf = append(buf, jsonbVersion)
	}
	return append(buf, text...), nil
}

func appendSized(buf []byte, n int64, size int16) []byte {
	switch size {
	case 2:
		return binary.BigEndian.AppendUint16(buf, uint16(n))
	case 4:
		return binary.BigEndian.AppendUint32(buf, uint32(n))
	}
	return binary.BigEndian.AppendUint64(buf, uint64(n))
}

// AppendBinaryDate is AppendDate in binary.
func AppendBinaryDate(buf []byte, d Date) []byte {
	if d.IsFinite() {
		d -= wireEpoch
	} else if d < 0 {
		d = math.MinInt32
	}
	return appendSized(buf, int64(d), 4)
}

// AppendBinaryTimestamp writes a timestamp or a timestamptz in binary.
func AppendBinaryTimestamp(buf []byte, t Timestamp) []byte {
	if t.IsFinite() {
		t -= wireEpoch * Day
	} else if t < 0 {
		t = math.MinInt64
	}
	return appendSized(buf, int64(t), 8)
}

// AppendBinaryInterval is AppendInterval in binary.
func AppendBinaryInterval(buf []byte, v Interval) []byte {
	return appendSized(appendSized(appendSized(buf, v.Micros, 8), int64(v.Days), 4), int64(v.Months), 4)
}

func appendBinaryArray(buf []byte, t *types.Type, array Array, env *Env) (_ []byte, err error) {
	dimensions, lowerBound := array.Dimensions(), int64(1)
	if IsVector(t) {
		dimensions, lowerBound = []int{len(array)}, 0
	}
	buf = appendSized(appendSized(buf, int64(len(dimensions)), 4), 0, 4)
	hasNulls := len(buf) - 1
	buf = appendSized(buf, int64(t.Elem.OID), 4)
	for _, length := range dimensions {
		buf = appendSized(appendSized(buf, int64(length), 4), lowerBound, 4)
	}
	for v := range array.Elements() {
		if v == nil {
			buf[hasNulls] = 1
		}
		if buf, err = appendCounted(buf, t.Elem, v, env); err != nil {
			break
		}
	}
	return buf, err
}

func appendBinaryRecord(buf []byte, t *types.Type, record Record, env *Env) (_ []byte, err error) {
	buf = appendSized(buf, int64(len(record)), 4)
	for i := 0; i < len(record) && err == nil; i++ {
		field := t.Fields[i].Type
		buf, err = appendCounted(appendSized(buf, int64(field.OID), 4), field.Type, record[i], env)
	}
	return buf, err
}

// appendCounted writes a value after its length, which is -1 for NULL.
func appendCounted(buf []byte, t *types.Type, v any, env *Env) ([]byte, error) {
	buf = appendSized(buf, -1, 4)
	if v == nil {
		return buf, nil
	}
	start := len(buf)
	buf, err := AppendBinary(buf, t, v, env)
	binary.BigEndian.PutUint32(buf[start-4:], uint32(len(buf)-start))
	return buf, err
}
