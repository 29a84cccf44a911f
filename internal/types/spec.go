package types

import (
	"fmt"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

// Spec is a type with its modifier, as in numeric(10,2). The modifier is encoded as PostgreSQL's
// atttypmod is, and is -1 when there is none. An array's modifier applies to its elements.
type Spec struct {
	*Type
	Mod int32
}

const (
	lengthHeader = 4 // PostgreSQL adds this to the modifiers of numeric and the character types

	// AllIntervalFields is the field mask of an interval that names no fields.
	AllIntervalFields = 0x7fff
	anyPrecision      = 0xffff
	maxPrecision      = 6
)

var intervalFields = map[int32]string{
	4: " year", 2: " month", 8: " day", 1024: " hour", 2048: " minute", 4096: " second",
	6: " year to month", 1032: " day to hour", 3080: " day to minute", 7176: " day to second",
	3072: " hour to minute", 7168: " hour to second", 6144: " minute to second",
}

// Plain is t without a modifier.
func (t *Type) Plain() Spec { return Spec{t, -1} }

// Decimal is numeric(precision, scale).
func Decimal(precision, scale int) Spec {
	return Spec{Numeric, int32(precision<<16|scale&0x7ff) + lengthHeader}
}

// With applies the numbers that follow a type's name. For an interval they are the parser's:
// a mask of fields, then the precision.
func (t *Type) With(numbers ...int32) (Spec, error) {
	invalid := func(format string, args ...any) (Spec, error) {
		return Spec{}, sqlerr.New(pgerrcode.InvalidParameterValue, format, args...)
	}
	if len(numbers) == 0 {
		return t.Plain(), nil
	}
	first, rest := numbers[0], numbers[1:]
	switch {
	case t.Elem != nil:
		elem, err := t.Elem.With(numbers...)
		return Spec{t, elem.Mod}, err
	case t == Numeric && len(rest) <= 1:
		scale := append(rest, 0)[0]
		if first < 1 || first > 1000 {
			return invalid("NUMERIC precision %d must be between 1 and 1000", first)
		}
		if scale < -1000 || scale > 1000 {
			return invalid("NUMERIC scale %d must be between -1000 and 1000", scale)
		}
		return Decimal(int(first), int(scale)), nil
	case t == Interval && len(rest) == 0:
		return Spec{t, first<<16 | anyPrecision}, nil
	case t == Interval && len(rest) == 1 && rest[0] >= 0:
		return Spec{t, first<<16 | min(rest[0], maxPrecision)}, nil
	case len(rest) > 0:
		return invalid("invalid type modifier")
	case t == Varchar || t == BPChar || t == Bit || t == Varbit:
		if first < 1 || first > 10<<20 {
			return invalid("length for type %s must be between 1 and %d", t.Name, 10<<20)
		}
		if t.Category == StringCategory {
			first += lengthHeader
		}
		return Spec{t, first}, nil
	case t.Category == DateTimeCategory && t != Date:
		if first < 0 {
			return invalid("precision of type %s must not be negative", t.Name)
		}
		return Spec{t, min(first, maxPrecision)}, nil
	}
	return Spec{}, sqlerr.New(pgerrcode.SyntaxError, "type modifier is not allowed for type %q", t.Name)
}

// Element is the type of an array's elements.
func (s Spec) Element() Spec { return Spec{s.Elem, s.Mod} }

// Digits is a numeric's precision and scale, if it declares them.
func (s Spec) Digits() (precision, scale int, ok bool) {
	mod := int(s.Mod - lengthHeader)
	return mod >> 16 & 0xffff, (mod&0x7ff ^ 1024) - 1024, s.Type == Numeric && s.Mod >= 0
}

// Length is the limit of a varchar(n) or char(n).
func (s Spec) Length() (n int, ok bool) {
	return int(s.Mod - lengthHeader), (s.Type == Varchar || s.Type == BPChar) && s.Mod >= 0
}

// Precision is the number of digits after the seconds that a time, timestamp or interval declares.
func (s Spec) Precision() (digits int, ok bool) {
	digits = int(s.Mod & anyPrecision)
	return digits, digits != anyPrecision && (s.Category == DateTimeCategory || s.Type == Interval)
}

// IntervalFields is the mask of the fields that an interval declares, in PostgreSQL's bits.
func (s Spec) IntervalFields() int32 { return s.Mod >> 16 & AllIntervalFields }

// String is what format_type prints, which also reads back as the same type.
func (s Spec) String() string {
	switch {
	case s.Elem != nil && s.Elem.Array == s.Type:
		return s.Element().String() + "[]"
	case s.Mod < 0 && s.Type == BPChar:
		return "bpchar" // a bare "character" means character(1)
	case s.Mod < 0 && s.Type == Bit:
		return `"bit"`
	case s.Mod < 0:
		return s.SQLName
	}
	if precision, scale, ok := s.Digits(); ok {
		return fmt.Sprintf("numeric(%d,%d)", precision, scale)
	}
	if n, ok := s.Length(); ok {
		return fmt.Sprintf("%s(%d)", s.SQLName, n)
	}
	digits, hasDigits := s.Precision()
	switch {
	case s.Type == Interval && hasDigits:
		return fmt.Sprintf("interval%s(%d)", intervalFields[s.IntervalFields()], digits)
	case s.Type == Interval:
		return "interval" + intervalFields[s.IntervalFields()]
	case hasDigits:
		return strings.Replace(s.SQLName, " ", fmt.Sprintf("(%d) ", digits), 1)
	}
	return fmt.Sprintf("%s(%d)", s.SQLName, s.Mod)
}
