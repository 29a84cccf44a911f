package builtin

import (
	"math"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
	"portico/internal/value"
)

// An inexact result has at least minDigits significant digits, and at most maxInexactScale after the point.
const (
	minDigits       = 16
	maxInexactScale = 1000
)

// Values are never changed in place, so these can be shared.
var (
	zero = apd.New(0, 0)
	one  = apd.New(1, 0)
	nan  = &apd.Decimal{Form: apd.NaN}
)

var numericFunctions = library{
	"+(numeric,numeric)":                      checked(addNumerics),
	"-(numeric,numeric)":                      checked(subtractNumerics),
	"*(numeric,numeric)":                      checked(multiplyNumerics),
	"/(numeric,numeric)":                      checked(divideNumerics),
	"%(numeric,numeric) mod(numeric,numeric)": checked(remainder),
	"div(numeric,numeric)":                    checked(func(a, b *apd.Decimal) (*apd.Decimal, error) { return quotient(a, b, 0) }),
	"+(numeric)":                              unary(func(d *apd.Decimal) *apd.Decimal { return d }),
	"-(numeric)":                              unary(negate),
	"@(numeric) abs(numeric)":                 unary(absNumeric),
	"sign(numeric)":                           unary(func(d *apd.Decimal) *apd.Decimal { return choose(d.Form == apd.NaN, d, apd.New(int64(d.Sign()), 0)) }),
	"round(numeric) round(numeric,int4)":      rescaler(value.Round),
	"trunc(numeric) trunc(numeric,int4)":      rescaler(value.Truncate),
	"ceil(numeric) ceiling(numeric)":          func(_ *site, a args) (any, error) { return roundToward(a.numeric(0), 1) },
	"floor(numeric)":                          func(_ *site, a args) (any, error) { return roundToward(a.numeric(0), -1) },
	"scale(numeric)":                          unary(finiteScale),
	"min_scale(numeric)":                      unary(func(d *apd.Decimal) any { return finiteScale(trimScale(d)) }),
	"trim_scale(numeric)":                     unary(trimScale),
	"gcd(numeric,numeric)":                    binary(gcdNumerics),
	"lcm(numeric,numeric)":                    checked(lcmNumerics),
	"factorial(int8)":                         factorial,

	"width_bucket(numeric,numeric,numeric,int4) width_bucket(float8,float8,float8,int4)": widthBucket,
}

func scaleOf(d *apd.Decimal) int { return int(-d.Exponent) }

func finite(a, b *apd.Decimal) bool { return a.Form == apd.Finite && b.Form == apd.Finite }

// approximate is the nearest float, which may be infinite or zero.
func approximate(d *apd.Decimal) float64 {
	f, _ := d.Float64()
	return f
}

// outline stands in for d where only its sign and its being finite matter.
func outline(d *apd.Decimal) float64 {
	if d.Form == apd.Finite {
		return float64(d.Sign())
	}
	return approximate(d)
}

// fromOutline is NaN, an infinity or a small integer.
func fromOutline(f float64) *apd.Decimal {
	switch {
	case math.IsNaN(f):
		return nan
	case math.IsInf(f, 0):
		return &apd.Decimal{Form: apd.Infinite, Negative: f < 0}
	}
	return apd.New(int64(f), 0)
}

// unscaled is the signed integer d × 10^scale, for a scale of d's or more.
func unscaled(d *apd.Decimal, scale int) *apd.BigInt {
	n := new(apd.BigInt).Mul(&d.Coeff, value.PowerOfTen(scale-scaleOf(d)))
	if d.Negative && !d.IsZero() {
		n.Neg(n)
	}
	return n
}

func scaled(n *apd.BigInt, scale int) *apd.Decimal {
	if n.BitLen() == 0 {
		return apd.New(0, int32(-scale))
	}
	return apd.NewWithBigInt(n, int32(-scale))
}

func checkNumeric(d *apd.Decimal) (*apd.Decimal, error) {
	if d.Coeff.BitLen() > value.MaxWholeDigits && value.WholeDigits(d) > value.MaxWholeDigits {
		return nil, value.OutOfRange(types.Numeric)
	}
	return d, nil
}

func negate(d *apd.Decimal) *apd.Decimal {
	return choose(d.Form == apd.NaN, d, new(apd.Decimal).Neg(d))
}

func absNumeric(d *apd.Decimal) *apd.Decimal { return new(apd.Decimal).Abs(d) }

func addNumerics(a, b *apd.Decimal) (*apd.Decimal, error) {
	if !finite(a, b) {
		return fromOutline(outline(a) + outline(b)), nil
	}
	scale := max(scaleOf(a), scaleOf(b))
	sum := unscaled(a, scale)
	return checkNumeric(scaled(sum.Add(sum, unscaled(b, scale)), scale))
}

func subtractNumerics(a, b *apd.Decimal) (*apd.Decimal, error) { return addNumerics(a, negate(b)) }

func multiplyNumerics(a, b *apd.Decimal) (*apd.Decimal, error) {
	if !finite(a, b) {
		return fromOutline(outline(a) * outline(b)), nil
	}
	product := &apd.Decimal{Exponent: a.Exponent + b.Exponent, Negative: a.Sign()*b.Sign() < 0}
	product.Coeff.Mul(&a.Coeff, &b.Coeff)
	if scaleOf(product) > value.MaxScale {
		product = value.Round(product, value.MaxScale)
	}
	return checkNumeric(product)
}

// leadingGroup is the position and the value of d's first digit in base 10000, on which PostgreSQL's result scales depend.
func leadingGroup(d *apd.Decimal) (weight int, group *apd.BigInt) {
	if d.IsZero() {
		return 0, &d.Coeff
	}
	weight = (value.WholeDigits(d) - 1) >> 2
	shifted := apd.NewWithBigInt(&d.Coeff, d.Exponent-int32(4*weight))
	return weight, &value.Truncate(shifted, 0).Coeff
}

// inexactScale is the scale of a result whose first digit has about the given power of ten.
func inexactScale(power int, inputs ...*apd.Decimal) int {
	scale := max(minDigits-power, 0)
	for _, d := range inputs {
		scale = max(scale, scaleOf(d))
	}
	return min(scale, maxInexactScale)
}

func divideNumerics(a, b *apd.Decimal) (*apd.Decimal, error) {
	if !finite(a, b) {
		return quotient(a, b, 0)
	}
	weightA, groupA := leadingGroup(a)
	weightB, groupB := leadingGroup(b)
	scale := inexactScale(4*(weightA-weightB-choose(groupA.Cmp(groupB) <= 0, 1, 0)), a, b)
	q, err := quotient(a, b, scale+1)
	if err != nil {
		return nil, err
	}
	return value.Round(q, scale), nil
}

// quotient truncates at a scale.
func quotient(a, b *apd.Decimal, scale int) (*apd.Decimal, error) {
	switch {
	case b.IsZero() && a.Form != apd.NaN:
		return nil, divisionByZero()
	case !finite(a, b):
		return fromOutline(outline(a) / outline(b)), nil
	}
	common := max(scaleOf(a), scaleOf(b))
	n := unscaled(a, common+scale)
	return checkNumeric(scaled(n.Quo(n, unscaled(b, common)), scale))
}

func remainder(a, b *apd.Decimal) (*apd.Decimal, error) {
	switch {
	case b.IsZero() && a.Form != apd.NaN:
		return nil, divisionByZero()
	case a.Form != apd.Finite, b.Form == apd.NaN:
		return nan, nil
	case b.Form == apd.Infinite:
		return a, nil
	}
	scale := max(scaleOf(a), scaleOf(b))
	n := unscaled(a, scale)
	return scaled(n.Rem(n, unscaled(b, scale)), scale), nil
}

func rescaler(rescale func(*apd.Decimal, int) *apd.Decimal) function {
	return func(_ *site, a args) (any, error) {
		scale := min(int(optional[int64](a, 1, 0)), value.MaxScale)
		return checkNumeric(rescale(a.numeric(0), max(scale, min(0, -value.WholeDigits(a.numeric(0))-1))))
	}
}

func roundToward(d *apd.Decimal, direction int) (*apd.Decimal, error) {
	truncated := value.Truncate(d, 0)
	if d.Form == apd.Finite && d.Cmp(truncated) == direction {
		return addNumerics(truncated, apd.New(int64(direction), 0))
	}
	return truncated, nil
}

func finiteScale(d *apd.Decimal) any {
	return choose[any](d.Form == apd.Finite, int64(scaleOf(d)), nil)
}

func trimScale(d *apd.Decimal) *apd.Decimal {
	_, fraction, _ := strings.Cut(d.Text('f'), ".")
	return value.Truncate(d, len(strings.TrimRight(fraction, "0")))
}

func gcdNumerics(a, b *apd.Decimal) *apd.Decimal {
	if !finite(a, b) {
		return nan
	}
	scale := max(scaleOf(a), scaleOf(b))
	return scaled(new(apd.BigInt).GCD(nil, nil, unscaled(a, scale), unscaled(b, scale)), scale)
}

func lcmNumerics(a, b *apd.Decimal) (*apd.Decimal, error) {
	divisor := gcdNumerics(a, b)
	if divisor.Sign() == 0 || divisor.Form == apd.NaN {
		return divisor, nil
	}
	factor, err := quotient(a, divisor, 0)
	if err != nil {
		return nil, err
	}
	return multiplyNumerics(absNumeric(factor), value.Round(absNumeric(b), scaleOf(divisor)))
}

func factorial(_ *site, a args) (any, error) {
	const largest = 32177 // whose factorial a numeric holds
	switch n := a.integer(0); {
	case n < 0:
		return nil, outOfRange("factorial of a negative number is undefined")
	case n > largest:
		return nil, value.OutOfRange(types.Numeric)
	default:
		return scaled(new(apd.BigInt).MulRange(1, n), 0), nil
	}
}
