package builtin

import (
	"slices"
	"time"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

var dateArithmetic = library{
	"+(date,int4)": checked(addDays),
	"+(int4,date)": swapped(checked(addDays)),
	"-(date,int4)": checked(func(d value.Date, days int64) (value.Date, error) { return addDays(d, -days) }),
	"-(date,date)": checked(subtractDates),

	"+(date,time) timestamp(date,time)": checked(atTime),
	"timestamptz(date,time)": func(s *site, a args) (any, error) {
		local, err := atTime(a.date(0), a[1].(value.Time))
		return value.Instant(local, s.env.Zone), err
	},
	"+(time,date)": swapped(checked(atTime)),
	"+(date,timetz) timestamptz(date,timetz)": checked(atTimeTZ),
	"+(timetz,date)": swapped(checked(atTimeTZ)),
	"+(date|time|timetz|timestamp|timestamptz,interval)": shifter(1),
	"+(interval,date|time|timetz|timestamp|timestamptz)": swapped(shifter(1)),
	"-(date|time|timetz|timestamp|timestamptz,interval)": shifter(-1),
	"-(timestamp,timestamp) -(timestamptz,timestamptz)":  checked(subtractTimestamps),
	"-(time,time)": binary(func(a, b value.Time) value.Interval { return value.Interval{Micros: int64(a - b)} }),
	"timezone(text|interval,timestamp|timestamptz|timetz)":                              atTimeZone,
	"age(timestamp|timestamptz)":                                                        func(s *site, a args) (any, error) { return age(startOfToday(s.env), localArg(s, a, 0)) },
	"age(timestamp,timestamp) age(timestamptz,timestamptz)":                             func(s *site, a args) (any, error) { return age(localArg(s, a, 0), localArg(s, a, 1)) },
	"date_bin(interval,timestamp,timestamp) date_bin(interval,timestamptz,timestamptz)": dateBin,

	`overlaps(timestamp,timestamp|interval,timestamp,timestamp|interval) overlaps(time,time|interval,time,time|interval)
	overlaps(timestamptz,timestamptz|interval,timestamptz,timestamptz|interval) overlaps(timetz,timetz,timetz,timetz)`: overlaps,
}

func localArg(s *site, a args, i int) value.Timestamp {
	return value.Local(a.timestamp(i), zoneOf(s.typeOf(i), s.env))
}

// startOfToday is on the session's clocks.
func startOfToday(env *value.Env) value.Timestamp {
	today, _ := value.Local(value.FromTime(env.Now()), env.Zone).Split()
	return value.Timestamp(today) * value.Day
}

func checkTimestamp(t value.Timestamp) (value.Timestamp, error) {
	if !t.IsFinite() {
		return t, nil
	}
	return value.NewTimestamp(0, int64(t))
}

// instantAt is when a zone's clocks show a day and a time.
func instantAt(days, micros int64, zone *time.Location) (value.Timestamp, error) {
	local, err := value.NewTimestamp(days, micros)
	if err != nil {
		return 0, err
	}
	return checkTimestamp(value.Instant(local, zone))
}

func addDays(d value.Date, days int64) (value.Date, error) {
	if !d.IsFinite() {
		return d, nil
	}
	return value.NewDate(int64(d) + days)
}

func subtractDates(a, b value.Date) (int64, error) {
	if !a.IsFinite() || !b.IsFinite() {
		return 0, fieldOverflow("cannot subtract infinite dates")
	}
	return int64(a) - int64(b), nil
}

func atTime(d value.Date, clock value.Time) (value.Timestamp, error) {
	if !d.IsFinite() {
		return value.Timestamp(infinitySign(d)) * value.InfiniteTimestamp, nil
	}
	return value.NewTimestamp(int64(d), int64(clock))
}

func atTimeTZ(d value.Date, t value.TimeTZ) (value.Timestamp, error) {
	return atTime(d, t.Time-value.Time(t.Offset)*value.Second)
}

func shifter(sign int64) function {
	return func(s *site, a args) (any, error) {
		return shift(a[0], a.interval(1), sign, zoneOf(s.typeOf(0), s.env))
	}
}

// shift adds an interval to a date or a time, or subtracts it.
func shift(v any, by value.Interval, sign int64, zone *time.Location) (any, error) {
	switch v := v.(type) {
	case value.Time:
		return shiftClock(v, by.Micros%value.Day*sign), nil
	case value.TimeTZ:
		return value.TimeTZ{Time: shiftClock(v.Time, by.Micros%value.Day*sign), Offset: v.Offset}, nil
	case value.Date:
		midnight, err := atTime(v, 0)
		if err != nil {
			return nil, err
		}
		return shiftTimestamp(midnight, by, sign, zone)
	}
	return shiftTimestamp(v.(value.Timestamp), by, sign, zone)
}

func shiftClock(clock value.Time, micros int64) value.Time {
	_, clock = value.Timestamp(int64(clock) + micros).Split()
	return clock
}

// shiftTimestamp moves by months and then by days on the zone's calendar, and last by elapsed time.
func shiftTimestamp(t value.Timestamp, by value.Interval, sign int64, zone *time.Location) (_ value.Timestamp, err error) {
	if !t.IsFinite() {
		return t, nil
	}
	if by.Months != 0 {
		date, clock := value.Local(t, zone).Split()
		year, month, day := date.Civil()
		month += int(sign) * int(by.Months)
		t, err = instantAt(value.DateOf(year, month, min(day, value.DaysIn(year, month))), int64(clock), zone)
	}
	if by.Days != 0 && err == nil {
		t, err = instantAt(sign*int64(by.Days), int64(value.Local(t, zone)), zone)
	}
	if err != nil {
		return 0, err
	}
	return value.NewTimestamp(int64(t/value.Day)+sign*(by.Micros/value.Day), int64(t%value.Day)+sign*(by.Micros%value.Day))
}

func subtractTimestamps(a, b value.Timestamp) (value.Interval, error) {
	if !a.IsFinite() || !b.IsFinite() {
		return value.Interval{}, fieldOverflow("cannot subtract infinite timestamps")
	}
	if (a-b < 0) != (a < b) {
		return value.Interval{}, value.OutOfRange(types.Interval)
	}
	return justifyHours(value.Interval{Micros: int64(a - b)})
}

func zoneArg(v any) (*time.Location, error) {
	offset, isInterval := v.(value.Interval)
	switch {
	case !isInterval:
		return value.LookupZone(v.(string))
	case offset.Months != 0 || offset.Days != 0:
		return nil, invalidParameter(`interval time zone "%s" must not include months or days`, value.Text(types.Interval, v, value.Standard))
	}
	return time.FixedZone("", int(int32(offset.Micros/value.Second))), nil
}

func atTimeZone(s *site, a args) (any, error) {
	if infinitySign(a[1]) != 0 {
		return a[1], nil
	}
	zone, err := zoneArg(a[0])
	switch {
	case err != nil:
		return nil, err
	case s.typeOf(1) == types.Timestamp:
		return checkTimestamp(value.Instant(a.timestamp(1), zone))
	case s.typeOf(1) == types.TimestampTZ:
		return checkTimestamp(value.Local(a.timestamp(1), zone))
	}
	t, offset := a[1].(value.TimeTZ), value.Offset(value.FromTime(s.env.Now()), zone)
	return value.TimeTZ{Time: shiftClock(t.Time, int64(offset-t.Offset)*value.Second), Offset: offset}, nil
}

// age subtracts field by field, and borrows days from the month of the earlier timestamp.
func age(later, earlier value.Timestamp) (value.Interval, error) {
	if !later.IsFinite() || !earlier.IsFinite() {
		return value.Interval{}, value.OutOfRange(types.Timestamp)
	}
	sign := int64(1)
	if later < earlier {
		later, earlier, sign = earlier, later, -1
	}
	toDate, toClock := later.Split()
	fromDate, fromClock := earlier.Split()
	toYear, toMonth, toDay := toDate.Civil()
	year, month, day := fromDate.Civil()
	months, days, micros := (toYear-year)*12+toMonth-month, toDay-day, int64(toClock-fromClock)
	if micros < 0 {
		days, micros = days-1, micros+value.Day
	}
	if days < 0 {
		months, days = months-1, days+value.DaysIn(year, month)
	}
	return newInterval(sign*int64(months), sign*int64(days), sign*micros)
}

func dateBin(_ *site, a args) (any, error) {
	stride, t, origin := a.interval(0), a.timestamp(1), a.timestamp(2)
	length := float64(stride.Days)*value.Day + float64(stride.Micros)
	switch {
	case !t.IsFinite():
		return t, nil
	case !origin.IsFinite():
		return nil, fieldOverflow("origin out of range")
	case stride.Months != 0:
		return nil, sqlerr.Unsupported("binning timestamps into intervals of months or years")
	case length <= 0:
		return nil, fieldOverflow("stride must be greater than zero")
	case !fitsInt64(length), (t-origin < 0) != (t < origin):
		return nil, value.OutOfRange(types.Interval)
	}
	step := int64(stride.Days)*value.Day + stride.Micros
	past := int64(t-origin) % step
	if past < 0 {
		past += step
	}
	return shiftTimestamp(t, value.Interval{Micros: past}, -1, time.UTC)
}

// overlaps treats periods as half-open. One with a NULL end starts at the other.
func overlaps(s *site, a args) (any, error) {
	t := s.typeOf(0)
	compare := func(x, y any) int { return value.Compare(t, x, y) }
	periods := [][]any{{a[0], a[1]}, {a[2], a[3]}}
	for _, p := range periods {
		if length, ok := p[1].(value.Interval); ok && p[0] != nil {
			var err error
			if p[1], err = shift(p[0], length, 1, zoneOf(t, s.env)); err != nil {
				return nil, err
			}
		} else if ok {
			p[1] = nil
		}
		slices.SortFunc(p, compare)
	}
	slices.SortFunc(periods, func(p, q []any) int { return compare(p[0], q[0]) })
	switch first, second := periods[0], periods[1]; {
	case second[0] == nil, first[1] == nil:
		return nil, nil
	case compare(first[0], second[0]) == 0:
		return choose[any](second[1] == nil, nil, true), nil
	case compare(second[0], first[1]) < 0:
		return true, nil
	default:
		return choose[any](second[1] == nil, nil, false), nil
	}
}
