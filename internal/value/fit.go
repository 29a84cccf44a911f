package value

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// Fit applies s's modifier to a value of its type. Only an explicit cast may cut a string short.
func Fit(s types.Spec, v any, explicit bool) (any, error) {
	if s.Mod < 0 {
		return v, nil
	}
	switch v := v.(type) {
	case Array:
		return nilOnError(v.Map(func(elem any) (any, error) { return Fit(s.Element(), elem, explicit) }))
	case *apd.Decimal:
		return fitNumeric(s, v)
	case string:
		return fitString(s, v, explicit)
	case Time:
		return Time(roundMicros(s, int64(v))), nil
	case TimeTZ:
		return TimeTZ{Time(roundMicros(s, int64(v.Time))), v.Offset}, nil
	case Timestamp:
		if v.IsFinite() { // halves round away from PostgreSQL's epoch
			return Timestamp(roundMicros(s, int64(v)-wireEpoch*Day) + wireEpoch*Day), nil
		}
	case Interval:
		return fitInterval(s, v), nil
	}
	return v, nil
}

func fitNumeric(s types.Spec, d *apd.Decimal) (any, error) {
	precision, scale, _ := s.Digits()
	d = Round(d, scale)
	if d.Form == apd.NaN || d.Form == apd.Finite && (d.IsZero() || WholeDigits(d) <= precision-scale) {
		return d, nil
	}
	return nil, sqlerr.New(pgerrcode.NumericValueOutOfRange, "numeric field overflow").
		WithDetail("A field with precision %d, scale %d must round to an absolute value less than 10^%d.", precision, scale, precision-scale)
}

func fitString(s types.Spec, text string, explicit bool) (any, error) {
	length, ok := s.Length()
	if !ok {
		return text, nil
	}
	kept, rest := CutCharacters(text, length)
	switch {
	case !explicit && strings.TrimLeft(rest, " ") != "":
		return nil, sqlerr.New(pgerrcode.StringDataRightTruncationDataException, "value too long for type %s", s)
	case s.Type == types.BPChar:
		return kept + strings.Repeat(" ", length-utf8.RuneCountInString(kept)), nil
	}
	return kept, nil
}

// CutCharacters splits text after n characters.
func CutCharacters(text string, n int) (head, tail string) {
	for i := range text {
		if n <= 0 {
			return text[:i], text[i:]
		}
		n--
	}
	return text, ""
}

func roundMicros(s types.Spec, micros int64) int64 {
	digits, ok := s.Precision()
	if !ok || magnitude(micros) > math.MaxInt64-Second {
		return micros
	}
	unit := int64(math.Pow10(6 - digits))
	rest := micros % unit
	return micros - rest + 2*rest/unit*unit
}

func fitInterval(s types.Spec, v Interval) Interval {
	switch name := lastField(s); name {
	case "year":
		return Interval{Months: v.Months / 12 * 12}
	case "month":
		return Interval{Months: v.Months}
	case "day":
		v.Micros = 0
	case "second":
		v.Micros = roundMicros(s, v.Micros)
	default:
		v.Micros -= v.Micros % units[name].micros
	}
	return v
}
