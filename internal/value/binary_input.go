package value

import (
	"bytes"
	"math"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// reader takes a binary value apart. After its first fault it gives zeros.
type reader struct {
	data []byte
	err  error
}

// ParseBinary is t's receive function. The result shares no memory with data.
func ParseBinary(t *types.Type, data []byte, env *Env) (any, error) {
	r := reader{data: data}
	v, err := r.value(t, env)
	if err == nil {
		r.require(len(r.data) == 0)
	}
	if r.err != nil {
		return nil, r.err
	}
	return nilOnError(v, err)
}

func (r *reader) require(ok bool) bool {
	if !ok && r.err == nil {
		r.err = sqlerr.New(pgerrcode.InvalidBinaryRepresentation, "incorrect binary data format")
	}
	return r.err == nil
}

func (r *reader) take(n int) (taken []byte) {
	if n > len(r.data) && r.err == nil {
		r.err = sqlerr.New(pgerrcode.ProtocolViolation, "insufficient data left in message")
	}
	if r.err == nil {
		taken, r.data = r.data[:n], r.data[n:]
	}
	return taken
}

// integer reads a signed integer of size bytes.
func (r *reader) integer(size int) (n int64) {
	for _, b := range r.take(size) {
		n = n<<8 | int64(b)
	}
	return n << (64 - 8*size) >> (64 - 8*size)
}

func (r *reader) value(t *types.Type, env *Env) (any, error) {
	switch formOf(t) {
	case opaqueForm, recordForm:
		return nil, noBinaryForm(t)
	case boolForm:
		return r.integer(1) != 0, nil
	case integerForm:
		return r.integer(int(t.Len)), nil
	case oidForm, objectForm:
		return int64(uint32(r.integer(4))), nil
	case floatForm:
		if t == types.Float4 {
			return float64(math.Float32frombits(uint32(r.integer(4)))), nil
		}
		return math.Float64frombits(uint64(r.integer(8))), nil
	case numericForm:
		return r.numeric(), nil
	case charForm:
		return CharOf(byte(r.integer(1))), nil
	case byteaForm:
		return append([]byte{}, r.take(len(r.data))...), nil
	case uuidForm:
		var id UUID
		copy(id[:], r.take(len(id)))
		return id, nil
	case dateForm:
		return r.date()
	case timeForm, timeTZForm:
		return r.time(t)
	case timestampForm, timestampTZForm:
		return r.timestamp()
	case intervalForm:
		return Interval{Micros: r.integer(8), Days: int32(r.integer(4)), Months: int32(r.integer(4))}, nil
	case arrayForm, vectorForm:
		return r.array(t, env)
	case jsonbForm:
		r.require(bytes.Equal(r.take(1), []byte{jsonbVersion}))
	}
	return Parse(t, string(r.take(len(r.data))), env)
}

func (r *reader) date() (Date, error) {
	days := r.integer(4)
	if d := Date(days); d == math.MinInt32 || d == InfiniteDate {
		return max(d, -InfiniteDate), nil
	}
	return NewDate(days + wireEpoch)
}

func (r *reader) timestamp() (Timestamp, error) {
	t := Timestamp(r.integer(8))
	if t == math.MinInt64 || t == InfiniteTimestamp {
		return max(t, -InfiniteTimestamp), nil
	}
	return NewTimestamp(wireEpoch, int64(t))
}

func (r *reader) time(t *types.Type) (any, error) {
	clock := Time(r.integer(8))
	if clock < 0 || clock > Day {
		return nil, OutOfRange(types.Time)
	}
	if t == types.Time {
		return clock, nil
	}
	west := r.integer(4)
	if magnitude(west) >= 16*3600 {
		return nil, sqlerr.New(pgerrcode.InvalidTimeZoneDisplacementValue, "time zone displacement out of range")
	}
	return TimeTZ{clock, int32(-west)}, nil
}

func (r *reader) array(t *types.Type, env *Env) (Array, error) {
	depth, flags, elem := int(r.integer(4)), r.integer(4), uint32(r.integer(4))
	switch {
	case !r.require(depth >= 0 && flags&^1 == 0):
		return nil, r.err
	case depth > MaxDimensions:
		return nil, TooManyDimensions(depth)
	case elem != t.Elem.OID:
		return nil, sqlerr.New(pgerrcode.DatatypeMismatch, "binary data has array element type %d instead of expected %d", elem, t.Elem.OID)
	}
	dimensions, count := make([]int, depth), min(depth, 1)
	for i := range dimensions {
		dimensions[i] = int(r.integer(4))
		if lowerBound := r.integer(4); r.require(dimensions[i] >= 0) && dimensions[i] > 0 && lowerBound != 1 && !IsVector(t) {
			return nil, OtherLowerBound()
		}
		count = min(count*dimensions[i], math.MaxInt32)
	}
	if !r.require(count <= len(r.data)/4) || count == 0 {
		return Array{}, r.err
	}
	flat := make(Array, count)
	for i := range flat {
		size := int(r.integer(4))
		if size == -1 || !r.require(size >= 0 && size <= len(r.data)) {
			continue
		}
		var err error
		if flat[i], err = ParseBinary(t.Elem, r.take(size), env); err != nil {
			return nil, err
		}
	}
	return flat.Shape(dimensions), nil
}
