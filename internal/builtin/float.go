package builtin

// PostgreSQL calls the C library, whose last digit often differs from that of Go's math package.

/*
#cgo LDFLAGS: -lm
#include <math.h>
*/
import "C"

import (
	"cmp"
	"math"

	"portico/internal/types"
)

func sin(x float64) float64  { return float64(C.sin(C.double(x))) }
func cos(x float64) float64  { return float64(C.cos(C.double(x))) }
func tan(x float64) float64  { return float64(C.tan(C.double(x))) }
func asin(x float64) float64 { return float64(C.asin(C.double(x))) }
func acos(x float64) float64 { return float64(C.acos(C.double(x))) }
func atan(x float64) float64 { return float64(C.atan(C.double(x))) }

func atan2(y, x float64) float64 { return float64(C.atan2(C.double(y), C.double(x))) }

const radiansPerDegree = math.Pi / 180

var floatFunctions = library{
	"+(float4|float8,float4|float8)": func(s *site, a args) (any, error) { return floatResult(s, a, a.float(0)+a.float(1), true) },
	"-(float4|float8,float4|float8)": func(s *site, a args) (any, error) { return floatResult(s, a, a.float(0)-a.float(1), true) },
	"*(float4|float8,float4|float8)": func(s *site, a args) (any, error) {
		return floatResult(s, a, a.float(0)*a.float(1), a.float(0) == 0 || a.float(1) == 0)
	},
	"/(float4|float8,float4|float8)": func(s *site, a args) (any, error) {
		if a.float(1) == 0 && !math.IsNaN(a.float(0)) {
			return nil, divisionByZero()
		}
		return floatResult(s, a, a.float(0)/a.float(1), a.float(0) == 0 || math.IsInf(a.float(1), 0))
	},

	"@(float4|float8) abs(float4|float8)": unary(math.Abs),
	"-(float4|float8)":                    unary(func(x float64) float64 { return -x }),
	"ceil(float8) ceiling(float8)":        unary(math.Ceil),
	"floor(float8)":                       unary(math.Floor),
	"round(float8)":                       unary(math.RoundToEven),
	"trunc(float8)":                       unary(math.Trunc),
	"sign(float8)":                        unary(func(x float64) float64 { return choose(math.IsNaN(x), 0, float64(cmp.Compare(x, 0))) }),
	"pi()":                                func(*site, args) (any, error) { return math.Pi, nil },

	"^(float8,float8) power(float8,float8) pow(float8,float8)": checked(floatPower),

	"|/(float8) sqrt(float8)":   within(math.Sqrt, checkRoot),
	"||/(float8) cbrt(float8)":  unary(func(x float64) float64 { return float64(C.cbrt(C.double(x))) }),
	"exp(float8)":               growing(func(x float64) float64 { return float64(C.exp(C.double(x))) }),
	"ln(float8)":                within(func(x float64) float64 { return float64(C.log(C.double(x))) }, checkLogarithm),
	"log(float8) log10(float8)": within(func(x float64) float64 { return float64(C.log10(C.double(x))) }, checkLogarithm),
	"degrees(float8)":           growing(func(x float64) float64 { return x / radiansPerDegree }),
	"radians(float8)":           growing(func(x float64) float64 { return x * radiansPerDegree }),

	"sin(float8)":          within(sin, anyAngle),
	"cos(float8)":          within(cos, anyAngle),
	"tan(float8)":          within(tan, anyAngle),
	"cot(float8)":          within(func(x float64) float64 { return 1 / tan(x) }, anyAngle),
	"asin(float8)":         within(asin, between(-1, 1)),
	"acos(float8)":         within(acos, between(-1, 1)),
	"atan(float8)":         unary(atan),
	"atan2(float8,float8)": binary(atan2),

	"sind(float8)":          within(sinDegrees, anyAngle),
	"cosd(float8)":          within(cosDegrees, anyAngle),
	"tand(float8)":          within(func(x float64) float64 { return slope(sinDegrees, cosDegrees, x) }, anyAngle),
	"cotd(float8)":          within(func(x float64) float64 { return slope(cosDegrees, sinDegrees, x) }, anyAngle),
	"asind(float8)":         within(func(x float64) float64 { return math.Copysign(asinDegrees(math.Abs(x)), x) }, between(-1, 1)),
	"acosd(float8)":         within(acosDegrees, between(-1, 1)),
	"atand(float8)":         unary(func(x float64) float64 { return atan(x) / atan(1) * 45 }),
	"atan2d(float8,float8)": binary(func(y, x float64) float64 { return atan2(y, x) / atan(1) * 45 }),

	"sinh(float8)":  unary(func(x float64) float64 { return float64(C.sinh(C.double(x))) }),
	"cosh(float8)":  unary(func(x float64) float64 { return float64(C.cosh(C.double(x))) }),
	"tanh(float8)":  unary(func(x float64) float64 { return float64(C.tanh(C.double(x))) }),
	"asinh(float8)": unary(func(x float64) float64 { return float64(C.asinh(C.double(x))) }),
	"acosh(float8)": within(func(x float64) float64 { return float64(C.acosh(C.double(x))) }, between(1, math.Inf(1))),
	"atanh(float8)": within(func(x float64) float64 { return float64(C.atanh(C.double(x))) }, between(-1, 1)),
}

// within is f on the inputs that check allows.
func within(f func(float64) float64, check func(float64) error) function {
	return func(_ *site, a args) (any, error) { return f(a.float(0)), check(a.float(0)) }
}

var anyAngle = between(-math.MaxFloat64, math.MaxFloat64)

func between(low, high float64) func(float64) error {
	return func(x float64) error {
		if x < low || x > high {
			return outOfRange("input is out of range")
		}
		return nil
	}
}

// growing is an f whose result may overflow or underflow.
func growing(f func(float64) float64) function {
	return func(_ *site, a args) (any, error) {
		x := a.float(0)
		return checkFloat(f(x), math.IsInf(x, 0), x == 0 || math.IsInf(x, 0))
	}
}

func checkFloat(f float64, mayBeInfinite, mayBeZero bool) (float64, error) {
	switch {
	case math.IsInf(f, 0) && !mayBeInfinite:
		return 0, outOfRange("value out of range: overflow")
	case f == 0 && !mayBeZero:
		return 0, outOfRange("value out of range: underflow")
	}
	return f, nil
}

// floatResult checks the result of an operator. Rounding it twice, for a real, gives what rounding once would.
func floatResult(s *site, a args, result float64, mayBeZero bool) (any, error) {
	if s.result.Type == types.Float4 {
		result = float64(float32(result))
	}
	return checkFloat(result, math.IsInf(a.float(0), 0) || math.IsInf(a.float(1), 0), mayBeZero)
}

func floatPower(base, exponent float64) (float64, error) {
	if err := checkPower(base, exponent, math.Floor(exponent) < exponent); err != nil {
		return 0, err
	}
	infinite := math.IsInf(base, 0) || math.IsInf(exponent, 0)
	return checkFloat(float64(C.pow(C.double(base), C.double(exponent))), infinite, infinite || base == 0)
}

// The functions in degrees are scaled so that they are exact at 30, 45, 60 and 90.

// firstQuadrant folds an angle into 0 to 90 degrees, and gives the signs of its sine and cosine.
func firstQuadrant(x float64) (angle, sineSign, cosineSign float64) {
	angle, sineSign, cosineSign = math.Mod(x, 360), 1, 1
	if angle < 0 {
		angle, sineSign = -angle, -1
	}
	if angle > 180 {
		angle, sineSign = 360-angle, -sineSign
	}
	if angle > 90 {
		angle, cosineSign = 180-angle, -1
	}
	return angle, sineSign, cosineSign
}

func sineTo30(x float64) float64 { return sin(x*radiansPerDegree) / sin(inRadians(30)) / 2 }

func cosineTo60(x float64) float64 {
	return 1 - (1-cos(x*radiansPerDegree))/(1-cos(inRadians(60)))/2
}

// inRadians rounds as a product of floats does, which a constant expression would not.
func inRadians(x float64) float64 { return x * radiansPerDegree }

func sinDegrees(x float64) float64 {
	angle, sign, _ := firstQuadrant(x)
	if angle <= 30 {
		return sign * sineTo30(angle)
	}
	return sign * cosineTo60(90-angle)
}

func cosDegrees(x float64) float64 {
	angle, _, sign := firstQuadrant(x)
	if angle <= 60 {
		return sign * cosineTo60(angle)
	}
	return sign * sineTo30(90-angle)
}

func slope(rise, run func(float64) float64, x float64) float64 {
	ratio := rise(x) / run(x) / (rise(45) / run(45))
	return choose(ratio == 0, 0, ratio)
}

func asinDegrees(x float64) float64 {
	if x <= 0.5 {
		return asin(x) / asin(0.5) * 30
	}
	return 90 - acosDegrees(x)
}

func acosDegrees(x float64) float64 {
	switch {
	case x < 0:
		return 90 + asinDegrees(-x)
	case x <= 0.5:
		return 90 - asinDegrees(x)
	}
	return acos(x) / acos(0.5) * 60
}
