package value

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// parseInteger also reads OIDs, whose negative spellings wrap around.
func parseInteger(t *types.Type, text string) (int64, error) {
	size, unsigned := int(t.Len)*8, !t.IsInteger()
	if unsigned {
		size = 64
	}
	n, err := strconv.ParseInt(strings.Trim(text, Whitespace), 10, size)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, invalidSyntax(t, text)
	case err != nil, unsigned && (n < math.MinInt32 || n > math.MaxUint32):
		return 0, sqlerr.New(pgerrcode.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, t)
	case unsigned:
		return int64(uint32(n)), nil
	}
	return n, nil
}

func parseFloat(t *types.Type, text string) (float64, error) {
	number := strings.ToLower(strings.Trim(text, Whitespace))
	if number == "-nan" || number == "+nan" {
		return math.NaN(), nil
	}
	f, err := strconv.ParseFloat(number, int(t.Len)*8)
	mantissa, _, _ := strings.Cut(number, "e")
	switch {
	case errors.Is(err, strconv.ErrSyntax), strings.Contains(number, "_"):
		return 0, invalidSyntax(t, text)
	case err != nil, f == 0 && strings.ContainsAny(mantissa, digits[1:]):
		return 0, sqlerr.New(pgerrcode.NumericValueOutOfRange, `"%s" is out of range for type %s`, text, t)
	}
	return f, nil
}

// AppendFloat writes a real (32 bits) or a double precision (64).
func AppendFloat(buf []byte, f float64, bits int, env *Env) []byte {
	reliable, dense := 15, float64(1<<53)
	if bits == 32 {
		reliable, dense = 6, 1<<24
	}
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(buf, "NaN"...)
	case math.IsInf(f, 1):
		return append(buf, "Infinity"...)
	case math.IsInf(f, -1):
		return append(buf, "-Infinity"...)
	case env.ExtraFloatDigits <= 0:
		return strconv.AppendFloat(buf, f, 'g', max(1, reliable+env.ExtraFloatDigits), 64)
	case size >= dense:
		return appendSparseFloat(buf, f, bits, math.Ilogb(size/dense))
	case size == 0, size < math.Pow10(reliable) && (size >= 1e-4 || bits == 32 && float32(size) >= 1e-4):
		// Most stored floats have few decimals. One of at most 15 digits that reads back is the shortest.
		if n := int64(math.RoundToEven(f * 1e4)); bits == 64 && size < 1e11 && n != 0 && float64(n)/1e4 == f {
			scale := 4
			for ; scale > 0 && n%10 == 0; scale-- {
				n /= 10
			}
			return AppendDecimal(buf, n, scale)
		}
		return strconv.AppendFloat(buf, f, 'f', -1, bits)
	}
	return strconv.AppendFloat(buf, f, 'e', -1, bits)
}

// appendSparseFloat writes a float that lies 2^halfGap from the midpoints to its neighbours.
// Go's shortest form may be such a midpoint, and PostgreSQL's never is.
func appendSparseFloat(buf []byte, f float64, size, halfGap int) []byte {
	for precision := -1; ; precision++ {
		out := strconv.AppendFloat(buf, f, 'e', precision, size)
		mantissa, exponent, _ := bytes.Cut(out[len(buf):], []byte("e+"))
		n, count := readDigits(mantissa)
		power, _ := readDigits(exponent)
		if bits.TrailingZeros64(n)+int(power)-(count-1) != halfGap {
			return out
		}
		precision = count - 1
	}
}

func readDigits(text []byte) (n uint64, count int) {
	for _, c := range text {
		if isDigit(c) {
			n, count = n*10+uint64(c-'0'), count+1
		}
	}
	return n, count
}

// appendPadded writes n with leading zeros up to width.
func appendPadded(buf []byte, n uint64, width int) []byte {
	var scratch [20]byte
	text := strconv.AppendUint(scratch[:0], n, 10)
	for range width - len(text) {
		buf = append(buf, '0')
	}
	return append(buf, text...)
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}
