package builtin

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

var dateFieldFunctions = library{
	"extract(text,date|time|timetz|timestamp|timestamptz|interval)":   extract,
	"date_part(text,date|time|timetz|timestamp|timestamptz|interval)": extract,

	"date_trunc(text,timestamp|timestamptz) date_trunc(text,timestamptz,text)": truncateTimestamp,
	"date_trunc(text,interval)": truncateInterval,

	"isfinite(date|timestamp|timestamptz|interval)": unary(func(v any) bool { return infinitySign(v) == 0 }),
}

// zoneOf is the zone on whose clocks a value of t is read.
func zoneOf(t *types.Type, env *value.Env) *time.Location {
	return choose(t == types.TimestampTZ, env.Zone, time.UTC)
}

func infinitySign(v any) int {
	if d, ok := v.(value.Date); ok && !d.IsFinite() {
		return cmp.Compare(d, 0)
	}
	if t, ok := v.(value.Timestamp); ok && !t.IsFinite() {
		return cmp.Compare(t, 0)
	}
	return 0
}

// fieldName is the one name of a field in any spelling, or empty.
func fieldName(spelling string) string {
	switch spelling = strings.ToLower(spelling); spelling {
	case "epoch", "dow", "isodow", "doy", "isoyear", "julian", "timezone", "timezone_hour", "timezone_minute":
		return spelling
	case "j", "jd":
		return "julian"
	}
	return value.UnitName(spelling)
}

func badField(spelling string, t *types.Type, recognized bool) error {
	if recognized {
		return sqlerr.New(pgerrcode.FeatureNotSupported, `unit "%s" not supported for type %s`, strings.ToLower(spelling), t)
	}
	return invalidParameter(`unit "%s" not recognized for type %s`, strings.ToLower(spelling), t)
}

// isUnit tells lengths of time and the zone's fields from those that only extract knows.
func isUnit(field string) bool {
	return value.UnitName(field) != "" || strings.HasPrefix(field, "timezone")
}

// amount is whole + fraction / 10^scale, kept apart so that it converts exactly to either result type.
type amount struct {
	whole, fraction int64
	scale           int
}

func (m amount) as(t *types.Type) (any, error) {
	if t == types.Float8 {
		return float64(m.whole) + float64(m.fraction)/math.Pow10(m.scale), nil
	}
	return addNumerics(apd.New(m.whole, 0), apd.New(m.fraction, int32(-m.scale)))
}

func whole[N int | int32 | int64](n N) (amount, bool) { return amount{whole: int64(n)}, true }

func extract(s *site, a args) (any, error) {
	field, t := fieldName(a.text(0)), s.typeOf(1)
	v := a[1]
	if t == types.Date && s.result.Type == types.Float8 { // date_part reads a date as a timestamp
		midnight, err := atTime(a.date(1), 0)
		if err != nil {
			return nil, err
		}
		v, t = midnight, types.Timestamp
	}
	result, ok := fieldOf(field, v, t, s.env)
	switch sign := infinitySign(v); {
	case !ok && (sign == 0 || field == "" || t == types.Date):
		return nil, badField(a.text(0), t, field != "")
	case sign != 0 && !slices.Contains([]string{"year", "decade", "century", "millennium", "julian", "isoyear", "epoch"}, field):
		return nil, nil
	case sign != 0:
		return castFloat(math.Inf(sign), types.Float8, s.result.Type)
	case field == "epoch" && t == types.Interval && s.result.Type == types.Float8: // the order of the sum decides its last digit
		v := a.interval(1)
		return float64(v.Micros)/value.Second + float64(v.Months/12)*365.25*86400 + float64(v.Months%12)*daysPerMonth*86400 + float64(v.Days)*86400, nil
	case field == "julian" && t != types.Date:
		return julianDay(result, s.result.Type)
	}
	return result.as(s.result.Type)
}

// julianDay takes a fraction in microseconds.
func julianDay(m amount, t *types.Type) (any, error) {
	if t == types.Float8 {
		return float64(m.whole) + float64(m.fraction)/value.Second/86400, nil
	}
	fraction, err := divideNumerics(apd.New(m.fraction, 0), apd.New(value.Day, 0))
	if err != nil {
		return nil, err
	}
	return addNumerics(apd.New(m.whole, 0), fraction)
}

func fieldOf(field string, v any, t *types.Type, env *value.Env) (amount, bool) {
	switch v := v.(type) {
	case value.Date:
		return dateField(field, v)
	case value.Time:
		return clockField(field, int64(v))
	case value.TimeTZ:
		if field == "epoch" {
			return amount{-int64(v.Offset), int64(v.Time), 6}, true
		}
		if m, ok := offsetField(field, v.Offset); ok {
			return m, true
		}
		return clockField(field, int64(v.Time))
	case value.Interval:
		return intervalField(field, v)
	}
	instant, zone := v.(value.Timestamp), zoneOf(t, env)
	day, clock := value.Local(instant, zone).Split()
	switch {
	case field == "epoch":
		return amount{0, int64(instant), 6}, true
	case field == "julian":
		return amount{whole: int64(day) + value.JulianEpoch, fraction: int64(clock)}, true
	case t == types.TimestampTZ && strings.HasPrefix(field, "timezone"):
		return offsetField(field, value.Offset(instant, zone))
	}
	if m, ok := clockField(field, int64(clock)); ok {
		return m, true
	}
	return dateField(field, day)
}

func offsetField(field string, offset int32) (amount, bool) {
	switch field {
	case "timezone":
		return whole(offset)
	case "timezone_hour":
		return whole(offset / 3600)
	case "timezone_minute":
		return whole(offset / 60 % 60)
	}
	return amount{}, false
}

func clockField(field string, micros int64) (amount, bool) {
	seconds, fraction := micros/value.Second%60, micros%value.Second
	switch field {
	case "microsecond":
		return whole(micros % value.Minute)
	case "millisecond":
		return amount{seconds * 1000, fraction, 3}, true
	case "second":
		return amount{seconds, fraction, 6}, true
	case "minute":
		return whole(micros / value.Minute % 60)
	case "hour":
		return whole(micros / value.Hour)
	case "epoch":
		return amount{0, micros, 6}, true
	}
	return amount{}, false
}

var yearsIn = map[string]int{"year": 1, "decade": 10, "century": 100, "millennium": 1000}

// period numbers spans of years from 1 AD upward and from 1 BC, which is year 0, downward.
func period(year, length int) int {
	return choose(year > 0, (year+length-1)/length, year/length-1)
}

func floorDivide[N int | int64](a, b N) N { return (a - (a%b+b)%b) / b }

func isoWeekday(d value.Date) int { return (int(d.Time().Weekday())+6)%7 + 1 }

func dateField(field string, d value.Date) (amount, bool) {
	t := d.Time()
	switch field {
	case "day":
		return whole(t.Day())
	case "month":
		return whole(int(t.Month()))
	case "quarter":
		return whole(int(t.Month()+2) / 3)
	case "year", "century", "millennium":
		return whole(period(t.Year(), yearsIn[field]))
	case "decade":
		return whole(floorDivide(t.Year(), 10))
	case "week", "isoyear":
		year, week := t.ISOWeek()
		return whole(choose(field == "week", week, period(year, 1)))
	case "dow":
		return whole(int(t.Weekday()))
	case "isodow":
		return whole(isoWeekday(d))
	case "doy":
		return whole(t.YearDay())
	case "julian":
		return whole(int64(d) + value.JulianEpoch)
	case "epoch":
		return whole(t.Unix())
	}
	return amount{}, false
}

func intervalField(field string, v value.Interval) (amount, bool) {
	switch field {
	case "day":
		return whole(v.Days)
	case "month":
		return whole(v.Months % 12)
	case "quarter":
		return whole(v.Months%12/3 + 1)
	case "year", "decade", "century", "millennium":
		return whole(int(v.Months) / 12 / yearsIn[field])
	case "epoch": // a year has 365.25 days, and a month 30
		quarterDays := int64(v.Months/12)*1461 + int64(v.Months%12)*120 + int64(v.Days)*4
		return amount{quarterDays * 86400 / 4, v.Micros, 6}, true
	}
	return clockField(field, v.Micros)
}

var microsIn = map[string]int64{"microsecond": 1, "millisecond": 1000, "second": value.Second, "minute": value.Minute, "hour": value.Hour}

func truncateTimestamp(s *site, a args) (_ any, err error) {
	field, t, zone := fieldName(a.text(0)), a.timestamp(1), zoneOf(s.typeOf(1), s.env)
	if !t.IsFinite() {
		return t, nil
	}
	if len(a) > 2 {
		if zone, err = value.LookupZone(a.text(2)); err != nil {
			return nil, err
		}
	}
	day, clock := value.Local(t, zone).Split()
	if length := microsIn[field]; length != 0 {
		return t - value.Timestamp(int64(clock)%length), nil
	}
	year, month, _ := day.Civil()
	first := int64(day)
	switch length := yearsIn[field]; field {
	case "day":
	case "week":
		first -= int64(isoWeekday(day) - 1)
	case "month":
		first = value.DateOf(year, month, 1)
	case "quarter":
		first = value.DateOf(year, (month-1)/3*3+1, 1)
	case "decade":
		first = value.DateOf(floorDivide(year, length)*length, 1, 1)
	case "year", "century", "millennium":
		first = value.DateOf(floorDivide(year-1, length)*length+1, 1, 1)
	default:
		return nil, badField(a.text(0), s.typeOf(1), isUnit(field))
	}
	return instantAt(first, 0, zone)
}

func truncateInterval(_ *site, a args) (any, error) {
	field, v := fieldName(a.text(0)), a.interval(1)
	if length := microsIn[field]; length != 0 {
		v.Micros -= v.Micros % length
		return v, nil
	}
	if field == "day" {
		return value.Interval{Months: v.Months, Days: v.Days}, nil
	}
	months := int32(cmp.Or(12*yearsIn[field], map[string]int{"month": 1, "quarter": 3}[field]))
	if months == 0 {
		return nil, badField(a.text(0), types.Interval, isUnit(field))
	}
	return value.Interval{Months: v.Months / months * months}, nil
}
