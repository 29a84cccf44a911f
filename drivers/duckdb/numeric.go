package duckdb

import (
	"bytes"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"
	duck "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// exactPowers is the greatest power of ten that a float64 holds exactly.
const exactPowers = 22

// digits15 rounds x to 15 significant digits, as digits / 10^scale. It handles zero, and 1e-8 up to 1e15.
func digits15(x float64) (digits float64, scale int, ok bool) {
	size := math.Abs(x)
	if !(size >= 1e-8 && size < 1e15) {
		return x, 0, x == 0
	}
	// The binary exponent gives the decimal one, or one less. 1233/4096 is nearly log10(2).
	scale = min(14-(int(math.Float64bits(size)>>52)-1023)*1233>>12, exactPowers)
	if size*math.Pow10(scale) >= 1e15 {
		scale--
	}
	power := math.Pow10(scale)
	product := float64(size * power)
	digits = math.RoundToEven(product)
	// A product that lands on a half may have been rounded onto it. What it lost decides.
	if half := product - digits; math.Abs(half) == 0.5 && math.FMA(size, power, -product)*half > 0 {
		digits += 2 * half
	}
	return math.Copysign(digits, x), scale, true
}

// round15 is the float64 nearest to x rounded to 15 significant digits.
func round15(x float64) float64 {
	if digits, scale, ok := digits15(x); ok {
		return digits / math.Pow10(scale)
	}
	var buf [32]byte
	rounded, err := strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], x, 'e', 14, 64)), 64)
	if err != nil {
		return x // it would round up past the greatest float64
	}
	return rounded
}

// smallNumeric is a row's number as unscaled / 10^scale, if it has that form.
func (v *vector) smallNumeric(row int) (unscaled int64, scale int, ok bool) {
	switch v.kind {
	case duck.TypeVarchar:
		return 0, 0, false
	case duck.TypeDouble:
		digits, scale, ok := digits15(*at[float64](v, row))
		for unscaled = int64(digits); scale > 0 && unscaled%10 == 0; scale-- {
			unscaled /= 10
		}
		return unscaled, scale, ok
	}
	unscaled, ok = v.integer(row).narrow()
	return unscaled, v.scale, ok
}

func (v *vector) numeric(row int) (any, error) {
	if unscaled, scale, ok := v.smallNumeric(row); ok {
		return apd.New(unscaled, int32(-scale)), nil
	}
	switch v.kind {
	case duck.TypeVarchar:
		return parseNumeric(v.bytes(row))
	case duck.TypeDouble:
		text := strconv.AppendFloat(nil, *at[float64](v, row), 'e', 14, 64)
		if digits, exponent, finite := bytes.Cut(text, []byte("e")); finite {
			text = bytes.Join([][]byte{bytes.TrimRight(digits, "0"), exponent}, []byte("e"))
		}
		return parseNumeric(text)
	}
	h := v.integer(row)
	var n, lower apd.BigInt
	n.Add(n.Lsh(n.SetInt64(h.upper), 64), lower.SetUint64(h.lower))
	return apd.NewWithBigInt(&n, int32(-v.scale)), nil
}

func parseNumeric(text []byte) (any, error) {
	return value.Parse(types.Numeric, string(text), value.Standard)
}

func (v *vector) writeNumeric(row int, d *apd.Decimal) error {
	switch v.kind {
	case duck.TypeVarchar:
		return v.write(row, value.Text(types.Numeric, d, value.Standard))
	case duck.TypeDouble:
		f, err := d.Float64()
		if err != nil {
			return sqlerr.New(pgerrcode.NumericValueOutOfRange, "value out of range: overflow")
		}
		return v.write(row, f)
	case duck.TypeDecimal:
		return v.writeDecimal(row, d)
	}
	return v.mismatch("numeric")
}

func (v *vector) writeDecimal(row int, d *apd.Decimal) error {
	var rounded apd.Decimal
	_, err := apd.BaseContext.WithPrecision(uint32(v.width)).Quantize(&rounded, d, int32(-v.scale))
	if err != nil || rounded.Form != apd.Finite {
		return sqlerr.New(pgerrcode.NumericValueOutOfRange, "numeric field overflow")
	}
	var upper, lower apd.BigInt
	n := &rounded.Coeff
	if rounded.Negative {
		n.Neg(n)
	}
	upper.Rsh(n, 64)
	lower.Sub(n, lower.Lsh(&upper, 64))
	return v.writeInteger(row, hugeint{lower.Uint64(), upper.Int64()})
}
