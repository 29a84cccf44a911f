package builtin

import (
	"math"

	"github.com/cockroachdb/apd/v3"
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

var numericPowers = library{
	"sqrt(numeric)":               squareRoot,
	"exp(numeric)":                exponential,
	"ln(numeric)":                 naturalLogarithm,
	"log(numeric,numeric)":        checked(logarithm),
	"log(numeric) log10(numeric)": func(_ *site, a args) (any, error) { return logarithm(apd.New(10, 0), a.numeric(0)) },

	"^(numeric,numeric) power(numeric,numeric) pow(numeric,numeric)": checked(numericPower),
}

const (
	guardDigits = 12
	maxExponent = 6000 // of e, as in PostgreSQL
)

// calculator works to a number of significant digits, and keeps its first error.
func calculator(digits int) *apd.ErrDecimal {
	c := apd.MakeErrDecimal(apd.BaseContext.WithPrecision(uint32(max(digits, 0) + guardDigits)))
	return &c
}

func finish(c *apd.ErrDecimal, d *apd.Decimal, scale int) (*apd.Decimal, error) {
	if c.Err() != nil {
		return nil, value.OutOfRange(types.Numeric)
	}
	return checkNumeric(value.Round(d, scale))
}

func powerError(message string) error {
	return sqlerr.New(pgerrcode.InvalidArgumentForPowerFunction, "%s", message)
}

func checkRoot(f float64) error {
	if f < 0 {
		return powerError("cannot take square root of a negative number")
	}
	return nil
}

func checkLogarithm(f float64) error {
	if f <= 0 {
		return sqlerr.New(pgerrcode.InvalidArgumentForLogarithm, "cannot take logarithm of %s", choose(f == 0, "zero", "a negative number"))
	}
	return nil
}

func checkPower(base, exponent float64, fractional bool) error {
	switch {
	case base == 0 && exponent < 0:
		return powerError("zero raised to a negative power is undefined")
	case base < 0 && fractional:
		return powerError("a negative number raised to a non-integer power yields a complex result")
	}
	return nil
}

func squareRoot(_ *site, a args) (any, error) {
	d := a.numeric(0)
	if err := checkRoot(outline(d)); err != nil || d.Form != apd.Finite {
		return d, err
	}
	weight, _ := leadingGroup(d)
	scale := inexactScale(2*weight+1, d)
	square := &value.Truncate(d, 2*scale+2).Coeff
	return value.Round(scaled(square.Sqrt(square), scale+1), scale), nil
}

func exponential(_ *site, a args) (any, error) {
	d := a.numeric(0)
	if d.Form != apd.Finite {
		return choose(d.Negative, zero, d), nil
	}
	return raiseE(approximate(d), func(*apd.ErrDecimal) *apd.Decimal { return d }, d)
}

// raiseE is e to a power, which is first estimated to learn how many digits of it are needed.
func raiseE(estimate float64, exponent func(*apd.ErrDecimal) *apd.Decimal, inputs ...*apd.Decimal) (*apd.Decimal, error) {
	switch {
	case estimate >= maxExponent:
		return nil, value.OutOfRange(types.Numeric)
	case estimate <= -maxExponent:
		return value.Round(zero, maxInexactScale), nil
	}
	power := int(estimate * math.Log10E)
	scale := inexactScale(power, inputs...)
	c := calculator(power + scale + 4)
	x := exponent(c)
	return finish(c, c.Exp(new(apd.Decimal), c.Round(new(apd.Decimal), x)), scale)
}

// estimateLn is the natural logarithm of a positive d, and roughly the power of ten of its first digit.
func estimateLn(d *apd.Decimal) (ln float64, power int) {
	if f := approximate(d); f >= 0.9 && f <= 1.1 {
		distance, _ := subtractNumerics(d, one)
		return math.Log1p(approximate(distance)), choose(distance.IsZero(), 0, value.WholeDigits(distance)-1)
	}
	mantissa := approximate(apd.NewWithBigInt(&d.Coeff, int32(-d.NumDigits())))
	ln = math.Log(mantissa) + float64(value.WholeDigits(d))*math.Ln10
	return ln, int(math.Log10(math.Abs(ln)))
}

func naturalLogarithm(_ *site, a args) (any, error) {
	d := a.numeric(0)
	if err := checkLogarithm(outline(d)); err != nil || d.Form != apd.Finite {
		return d, err
	}
	_, power := estimateLn(d)
	scale := inexactScale(power, d)
	c := calculator(power + scale)
	return finish(c, c.Ln(new(apd.Decimal), d), scale)
}

func logarithm(base, d *apd.Decimal) (*apd.Decimal, error) {
	if base.Form == apd.NaN || d.Form == apd.NaN {
		return nan, nil
	}
	if err := checkLogarithm(min(outline(base), outline(d))); err != nil {
		return nil, err
	}
	if !finite(base, d) {
		return fromOutline(outline(d) / outline(base)), nil
	}
	if base.Cmp(one) == 0 {
		return nil, divisionByZero()
	}
	_, basePower := estimateLn(base)
	_, power := estimateLn(d)
	scale := inexactScale(power-basePower, base, d)
	c := calculator(min(power-basePower, maxInexactScale) + scale)
	return finish(c, c.Quo(new(apd.Decimal), c.Ln(new(apd.Decimal), d), c.Ln(new(apd.Decimal), base)), scale)
}

func numericPower(base, exponent *apd.Decimal) (*apd.Decimal, error) {
	integer := value.Truncate(exponent, 0)
	fractional := exponent.Form == apd.Finite && integer.Cmp(exponent) != 0
	if err := checkPower(outline(base), outline(exponent), fractional && base.Form != apd.NaN); err != nil {
		return nil, err
	}
	if !finite(base, exponent) {
		return fromOutline(math.Pow(approximate(base), approximate(exponent))), nil
	}
	if n, err := integer.Int64(); !fractional && err == nil && n == wrap(n, types.Int4) {
		return integerPower(base, n)
	}
	if base.IsZero() {
		return value.Round(zero, minDigits), nil
	}
	size := absNumeric(base)
	ln, _ := estimateLn(size)
	result, err := raiseE(choose(ln == 0, 0, ln*approximate(exponent)), func(c *apd.ErrDecimal) *apd.Decimal {
		return c.Mul(new(apd.Decimal), c.Ln(new(apd.Decimal), size), exponent)
	}, base, exponent)
	if err == nil && base.Negative && integer.Coeff.Bit(0) == 1 {
		return negate(result), nil
	}
	return result, err
}

func integerPower(base *apd.Decimal, n int64) (*apd.Decimal, error) {
	scale := inexactScale(0, base)
	if n == 0 || base.IsZero() {
		return value.Round(choose(n == 0, one, zero), scale), nil
	}
	ln, _ := estimateLn(absNumeric(base))
	power := ln * float64(n) * math.Log10E
	switch {
	case power > value.MaxWholeDigits:
		return nil, value.OutOfRange(types.Numeric)
	case power < float64(-scale-2):
		return value.Round(zero, scale), nil
	}
	c := calculator(int(power) + scale + guardDigits)
	return finish(c, c.Pow(new(apd.Decimal), base, apd.New(n, 0)), scale)
}
