package builtin

import (
	"math"

	"portico/internal/types"
	"portico/internal/value"
)

const daysPerMonth = 30

var intervalFunctions = library{
	"+(interval,interval)": checked(func(a, b value.Interval) (value.Interval, error) { return addIntervals(a, b, 1) }),
	"-(interval,interval)": checked(func(a, b value.Interval) (value.Interval, error) { return addIntervals(a, b, -1) }),
	"-(interval)":          func(_ *site, a args) (any, error) { return addIntervals(value.Interval{}, a.interval(0), -1) },
	"*(interval,float8)":   checked(multiplyInterval),
	"*(float8,interval)":   swapped(checked(multiplyInterval)),
	"/(interval,float8)":   checked(divideInterval),

	"justify_hours(interval)":    func(_ *site, a args) (any, error) { return justifyHours(a.interval(0)) },
	"justify_days(interval)":     justifyDays,
	"justify_interval(interval)": justifyInterval,
}

func newInterval(months, days, micros int64) (value.Interval, error) {
	if wrap(months, types.Int4) != months || wrap(days, types.Int4) != days {
		return value.Interval{}, value.OutOfRange(types.Interval)
	}
	return value.Interval{Months: int32(months), Days: int32(days), Micros: micros}, nil
}

func addIntervals(a, b value.Interval, sign int64) (value.Interval, error) {
	micros := a.Micros + sign*b.Micros
	if b.Micros != 0 && (micros > a.Micros) != ((b.Micros > 0) == (sign > 0)) {
		return value.Interval{}, value.OutOfRange(types.Interval)
	}
	return newInterval(int64(a.Months)+sign*int64(b.Months), int64(a.Days)+sign*int64(b.Days), micros)
}

func multiplyInterval(v value.Interval, factor float64) (value.Interval, error) {
	return spill(float64(v.Months)*factor, float64(v.Days)*factor, float64(v.Micros)*factor)
}

func divideInterval(v value.Interval, divisor float64) (value.Interval, error) {
	if divisor == 0 {
		return v, divisionByZero()
	}
	return spill(float64(v.Months)/divisor, float64(v.Days)/divisor, float64(v.Micros)/divisor)
}

// spill moves fractions of months into days and of days into time, rounding each to six places.
func spill(months, days, micros float64) (value.Interval, error) {
	round := func(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }
	months, monthFraction := math.Modf(months)
	days, dayFraction := math.Modf(days)
	spilled := round(monthFraction * daysPerMonth)
	seconds := round((dayFraction + spilled - math.Trunc(spilled)) * 86400)
	carried := math.Trunc(seconds / 86400)
	days += math.Trunc(spilled) + carried
	micros = math.RoundToEven(micros + float64((seconds-carried*86400)*value.Second))
	if !fitsInt64(months) || !fitsInt64(days) || !fitsInt64(micros) {
		return value.Interval{}, value.OutOfRange(types.Interval)
	}
	return newInterval(int64(months), int64(days), int64(micros))
}

// carry moves whole units from small to large, and leaves the two with one sign.
func carry(large, small, unit int64) (int64, int64) {
	large, small = large+small/unit, small%unit
	switch {
	case large > 0 && small < 0:
		return large - 1, small + unit
	case large < 0 && small > 0:
		return large + 1, small - unit
	}
	return large, small
}

func justifyHours(v value.Interval) (value.Interval, error) {
	days, micros := carry(int64(v.Days), v.Micros, value.Day)
	return newInterval(int64(v.Months), days, micros)
}

func justifyDays(_ *site, a args) (any, error) {
	v := a.interval(0)
	months, days := carry(int64(v.Months), int64(v.Days), daysPerMonth)
	return newInterval(months, days, v.Micros)
}

func justifyInterval(_ *site, a args) (any, error) {
	v := a.interval(0)
	days, micros := carry(int64(v.Months)*daysPerMonth+int64(v.Days), v.Micros, value.Day)
	return newInterval(days/daysPerMonth, days%daysPerMonth, micros)
}
