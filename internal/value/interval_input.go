package value

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

var unitNames = func() map[string]string {
	bySpelling := map[string]string{}
	for _, spellings := range []string{
		"microsecond us usec usecs usecond useconds microsecon", "millisecond ms msec msecs msecond mseconds millisecon",
		"second s sec secs seconds", "minute m min mins minutes", "hour h hr hrs hours", "day d days", "week w weeks",
		"month mon mons months", "quarter qtr", "year y yr yrs years", "decade dec decs decades", "century c cent centuries",
		"millennium mil mils millennia",
	} {
		words := strings.Fields(spellings)
		for _, word := range words {
			bySpelling[word[:min(len(word), unitLetters)]] = words[0]
		}
	}
	return bySpelling
}()

const unitLetters = 10 // PostgreSQL reads no further

// UnitName is the singular name of a unit of time in any of its lower-case spellings, or empty.
func UnitName(spelling string) string { return unitNames[spelling[:min(len(spelling), unitLetters)]] }

type unit struct {
	part                 parts
	months, days, micros int64
}

var units = map[string]unit{
	"microsecond": {1 << 0, 0, 0, 1}, "millisecond": {1 << 1, 0, 0, 1000}, "second": {1 << 2, 0, 0, Second},
	"minute": {1 << 3, 0, 0, Minute}, "hour": {1 << 4, 0, 0, Hour}, "day": {1 << 5, 0, 1, 0}, "week": {1 << 6, 0, 7, 0},
	"month": {1 << 7, 1, 0, 0}, "year": {1 << 8, 12, 0, 0}, "decade": {1 << 9, 120, 0, 0}, "century": {1 << 10, 1200, 0, 0},
	"millennium": {1 << 11, 12000, 0, 0},
}

const (
	secondUnits parts = 1<<3 - 1
	clockUnits  parts = 1<<5 - 1

	minuteToSecond = 1<<11 | 1<<12
)

// lastField is the smallest of the fields that an interval type declares.
func lastField(s types.Spec) string {
	for i, bit := range [...]int{12, 11, 10, 3, 1} {
		if s.IntervalFields()&(1<<bit) != 0 {
			return [...]string{"second", "minute", "hour", "day", "month"}[i]
		}
	}
	return "year"
}

// duration sums the parts of an interval, remembering any overflow.
type duration struct {
	months, days, micros int64
	overflow             bool
}

func (d *duration) grow(total *int64, n, factor int64) {
	product := n * factor
	sum := *total + product
	d.overflow = d.overflow || factor != 0 && product/factor != n || (sum > *total) != (product > 0)
	*total = sum
}

// add spills a fraction into the smaller parts, except that one of a year stops at months.
func (d *duration) add(whole int64, fraction float64, u unit) {
	d.grow(&d.months, whole, u.months)
	d.grow(&d.days, whole, u.days)
	d.grow(&d.micros, whole, u.micros)
	if u.months > 1 {
		d.grow(&d.months, int64(math.RoundToEven(fraction*float64(u.months))), 1)
		return
	}
	days, rest := math.Modf(fraction * float64(u.months*30+u.days))
	micros, rest := math.Modf(rest*Day + fraction*float64(u.micros))
	d.grow(&d.days, int64(days), 1)
	d.grow(&d.micros, int64(micros+math.RoundToEven(rest)), 1)
}

func parseInterval(s types.Spec, text string) (any, error) {
	var d duration
	err := d.read(s, tokenize(text))
	if errors.Is(err, errSyntax) {
		d = duration{}
		err = d.readISO(text)
	}
	v := Interval{int32(d.months), int32(d.days), d.micros}
	switch {
	case errors.Is(err, errSyntax):
		return nil, invalidSyntax(types.Interval, text)
	case err != nil, d.overflow, int64(v.Days) != d.days, magnitude(d.months) > 12*math.MaxInt32,
		int64(v.Months) != d.months && !strings.ContainsAny(text, "yY"):
		return nil, sqlerr.New(pgerrcode.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	case int64(v.Months) != d.months:
		return nil, OutOfRange(types.Interval)
	}
	return fitInterval(s, v), nil
}

// read goes from right to left, so that each number finds its unit already known.
func (d *duration) read(s types.Spec, tokens []token) (err error) {
	var have parts
	name, ago := lastField(s), false
	for i := len(tokens) - 1; i >= 0 && err == nil; i-- {
		var used parts
		switch text := tokens[i].text; {
		case text == "ago":
			name, ago = "", true
		case tokens[i].kind == wordToken:
			if name = UnitName(text); name == "" {
				return errSyntax
			}
		case strings.Contains(text, ":"):
			name, used, err = "day", clockUnits, d.addClock(text, s.IntervalFields() == minuteToSecond)
		default:
			if used, err = d.addNumber(text, name); name == "hour" {
				name = "day"
			}
		}
		err = errors.Join(err, have.claim(used))
	}
	if ago {
		d.overflow = d.overflow || d.micros == math.MinInt64
		d.months, d.days, d.micros = -d.months, -d.days, -d.micros
	}
	if have == 0 && err == nil {
		return errSyntax
	}
	return err
}

func signOf(text string) (sign int64, rest string) {
	negative, rest := cutSign(text)
	if negative {
		return -1, rest
	}
	return 1, rest
}

func (d *duration) addClock(text string, minutesFirst bool) error {
	sign, text := signOf(text)
	c, err := readClock(text, minutesFirst)
	d.grow(&d.micros, c.hours, sign*Hour)
	d.grow(&d.micros, c.minutes*Minute+c.micros, sign)
	return err
}

func (d *duration) addNumber(text, name string) (parts, error) {
	sign, text := signOf(text)
	if years, months, ok := strings.Cut(text, "-"); ok && isDigits(years) && isDigits(months) {
		d.overflow = d.overflow || number(months) > 11
		d.grow(&d.months, int64(number(years)), sign*12)
		d.grow(&d.months, int64(number(months)), sign)
		return units["month"].part, nil
	}
	whole, fraction, _ := strings.Cut(text, ".")
	u, known := units[name]
	if !known || !isDigits(whole+fraction) {
		return 0, errSyntax
	}
	n, err := strconv.ParseInt("0"+whole, 10, 64)
	if err != nil {
		return 0, errField
	}
	d.add(sign*n, float64(sign)*readFraction(fraction), u)
	if name == "second" && readFraction(fraction) != 0 {
		return secondUnits, nil
	}
	return u.part, nil
}

// isoForms capture the numbers of isoUnits: with designators, and in the two alternative formats.
var (
	isoUnits = [...]string{"year", "month", "week", "day", "hour", "minute", "second"}
	isoForms = []*regexp.Regexp{
		isoForm(`(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?`),
		isoForm(`(?:(\d{4})(\d\d)()(\d\d))?(?:T(\d\d)(\d\d)(\d\d))?`),
		isoForm(`(?:#(?:-#()(?:-#)?)?)?(?:T#(?::#(?::#)?)?)?`),
	}
)

func isoForm(pattern string) *regexp.Regexp {
	return regexp.MustCompile("^P" + strings.ReplaceAll(pattern, "#", `(-?(?:\d+\.?\d*|\.\d+))`) + "$")
}

func (d *duration) readISO(text string) error {
	for _, form := range isoForms {
		match := form.FindStringSubmatch(text)
		if match == nil || text == "P" {
			continue
		}
		for i, amount := range match[1:] {
			f, _ := strconv.ParseFloat(amount, 64)
			whole, fraction := math.Modf(f)
			d.overflow = d.overflow || math.Abs(f) > 1e15
			d.add(int64(whole), fraction, units[isoUnits[i]])
		}
		return nil
	}
	return errSyntax
}
