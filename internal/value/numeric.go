package value

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
)

// The most digits that a numeric holds before and after its point.
const (
	MaxWholeDigits = 131072
	MaxScale       = 16383
)

// The values of the sign field of numeric's binary form.
const (
	negativeSign         = 0x4000
	nanSign              = 0xC000
	infinitySign         = 0xD000
	negativeInfinitySign = 0xF000

	groupDigits = 4 // the binary form counts in base 10000
)

func cutSign(text string) (negative bool, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func parseNumeric(text string) (*apd.Decimal, error) {
	signed := strings.ToLower(strings.Trim(text, Whitespace))
	negative, number := cutSign(signed)
	switch {
	case signed == "nan":
		return &apd.Decimal{Form: apd.NaN}, nil
	case number == "inf", number == "infinity":
		return &apd.Decimal{Form: apd.Infinite, Negative: negative}, nil
	}
	mantissa, power, hasPower := strings.Cut(number, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, err := strconv.ParseInt(power, 10, 30)
	if !isDigits(whole+fraction) || hasPower && errors.Is(err, strconv.ErrSyntax) {
		return nil, invalidSyntax(types.Numeric, text)
	}
	significant, scale := strings.TrimLeft(whole+fraction, "0"), len(fraction)-int(exponent)
	if scale > MaxScale || significant != "" && len(significant)-scale > MaxWholeDigits {
		return nil, OutOfRange(types.Numeric)
	}
	if significant == "" {
		return apd.New(0, int32(-max(scale, 0))), nil
	}
	d := &apd.Decimal{Negative: negative, Exponent: int32(-scale)}
	d.Coeff.SetString(significant, 10)
	if scale < 0 {
		return Round(d, 0), nil
	}
	return d, nil
}

// PowerOfTen is 10^n, for n of zero or more.
func PowerOfTen(n int) *apd.BigInt {
	if n > 18 {
		return new(apd.BigInt).Exp(apd.NewBigInt(10), apd.NewBigInt(int64(n)), nil)
	}
	power := int64(1)
	for range n {
		power *= 10
	}
	return apd.NewBigInt(power)
}

// Round gives d a scale, rounding halves away from zero. A negative scale rounds to tens and so on.
func Round(d *apd.Decimal, scale int) *apd.Decimal { return rescale(d, scale, true) }

// Truncate is Round, but toward zero.
func Truncate(d *apd.Decimal, scale int) *apd.Decimal { return rescale(d, scale, false) }

func rescale(d *apd.Decimal, scale int, round bool) *apd.Decimal {
	if d.Form != apd.Finite {
		return d
	}
	result := &apd.Decimal{Exponent: int32(-max(scale, 0))}
	if added := scale + int(d.Exponent); added >= 0 {
		result.Coeff.Mul(&d.Coeff, PowerOfTen(added))
	} else {
		var rest apd.BigInt
		unit := PowerOfTen(-added)
		result.Coeff.QuoRem(&d.Coeff, unit, &rest)
		if round && rest.Lsh(&rest, 1).Cmp(unit) >= 0 {
			result.Coeff.Add(&result.Coeff, apd.NewBigInt(1))
		}
	}
	if scale < 0 {
		result.Coeff.Mul(&result.Coeff, PowerOfTen(-scale))
	}
	result.Negative = d.Negative && result.Coeff.Sign() != 0
	return result
}

// WholeDigits counts the digits before a finite d's point. Below 0.1 it is negative.
func WholeDigits(d *apd.Decimal) int { return int(d.NumDigits()) + int(d.Exponent) }

func appendNumeric(buf []byte, d *apd.Decimal) []byte {
	if d.Form != apd.Finite {
		return d.Append(buf, 'f')
	}
	if d.Exponent > 0 {
		d = Round(d, 0)
	}
	return appendScaled(buf, d.Sign() < 0, d.Coeff.Append(nil, 10), int(-d.Exponent))
}

// AppendDecimal writes the numeric unscaled / 10^scale.
func AppendDecimal(buf []byte, unscaled int64, scale int) []byte {
	var scratch [24]byte
	return appendScaled(buf, unscaled < 0, appendUint(scratch[:0], magnitude(unscaled)), scale)
}

func appendScaled(buf []byte, negative bool, digits []byte, scale int) []byte {
	if negative {
		buf = append(buf, '-')
	}
	whole := len(digits) - scale
	switch {
	case scale == 0:
		return append(buf, digits...)
	case whole > 0:
		return append(append(append(buf, digits[:whole]...), '.'), digits[whole:]...)
	}
	buf = append(buf, "0."...)
	for range -whole {
		buf = append(buf, '0')
	}
	return append(buf, digits...)
}

func appendBinaryNumeric(buf []byte, d *apd.Decimal) []byte {
	const infinityScale = 32 // what PostgreSQL happens to send
	switch {
	case d.Form == apd.Infinite && d.Negative:
		return appendWords(buf, 0, 0, negativeInfinitySign, infinityScale)
	case d.Form == apd.Infinite:
		return appendWords(buf, 0, 0, infinitySign, infinityScale)
	case d.Form != apd.Finite:
		return appendWords(buf, 0, 0, nanSign, 0)
	case d.Exponent > 0:
		d = Round(d, 0)
	}
	return appendGroups(buf, d.Negative, d.Coeff.Append(nil, 10), int(-d.Exponent))
}

// AppendBinaryDecimal is AppendDecimal in binary.
func AppendBinaryDecimal(buf []byte, unscaled int64, scale int) []byte {
	if unscaled > 0 && unscaled < 1e12 && scale <= groupDigits {
		return appendFourGroups(buf, uint64(unscaled)*toFourDecimals[scale], scale)
	}
	var scratch [24]byte
	return appendGroups(buf, unscaled < 0, appendUint(scratch[:0], magnitude(unscaled)), scale)
}

var toFourDecimals = [...]uint64{10_000, 1000, 100, 10, 1}

// appendFourGroups writes n ten-thousandths, for 0 < n < 1e16, from one word that holds all its groups.
func appendFourGroups(buf []byte, n uint64, scale int) []byte {
	groups := n/1e12<<48 | n/1e8%1e4<<32 | n/1e4%1e4<<16 | n%1e4
	leading := bits.LeadingZeros64(groups) / 16
	count := 4 - leading - bits.TrailingZeros64(groups)/16
	buf = binary.BigEndian.AppendUint64(buf, uint64(count)<<48|uint64(uint16(2-leading))<<32|uint64(scale))
	return binary.BigEndian.AppendUint64(buf, groups<<(16*leading))[:len(buf)+2*count]
}

func appendGroups(buf []byte, negative bool, digits []byte, scale int) []byte {
	top := len(digits) - scale - 1 // the power of ten of the first digit
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	if len(digits) == 0 {
		return appendWords(buf, 0, 0, 0, scale)
	}
	sign, lead := 0, groupDigits-1-top&3
	if negative {
		sign = negativeSign
	}
	count := (lead + len(digits) + groupDigits - 1) / groupDigits
	buf = appendWords(buf, count, top>>2, sign, scale)
	for start := -lead; start < len(digits); start += groupDigits {
		group := 0
		for i := start; i < start+groupDigits; i++ {
			group *= 10
			if i >= 0 && i < len(digits) {
				group += int(digits[i] - '0')
			}
		}
		buf = appendWords(buf, group)
	}
	return buf
}

func appendWords(buf []byte, words ...int) []byte {
	for _, word := range words {
		buf = binary.BigEndian.AppendUint16(buf, uint16(word))
	}
	return buf
}

func (r *reader) numeric() *apd.Decimal {
	count, weight, sign, scale := int(uint16(r.integer(2))), int(r.integer(2)), uint16(r.integer(2)), int(r.integer(2))
	text := []byte{'0'}
	for group := range slices.Chunk(r.take(2*count), 2) {
		n := binary.BigEndian.Uint16(group)
		r.require(n < 10000)
		text = appendPadded(text, uint64(n), groupDigits)
	}
	switch sign {
	case nanSign:
		return &apd.Decimal{Form: apd.NaN}
	case infinitySign, negativeInfinitySign:
		return &apd.Decimal{Form: apd.Infinite, Negative: sign == negativeInfinitySign}
	}
	if !r.require(sign&^negativeSign == 0 && scale >= 0 && scale <= MaxScale) {
		return nil
	}
	d := &apd.Decimal{Negative: sign == negativeSign, Exponent: int32((weight + 1 - count) * groupDigits)}
	d.Coeff.SetString(string(text), 10)
	return Truncate(d, scale)
}
