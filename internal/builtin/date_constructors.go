package builtin

import (
	"math"
	"strings"

	"portico/internal/types"
	"portico/internal/value"
)

var dateConstructors = library{
	"make_date(int4,int4,int4)":   func(_ *site, a args) (any, error) { return makeDate(a.int(0), a.int(1), a.int(2)) },
	"make_time(int4,int4,float8)": func(_ *site, a args) (any, error) { return makeTime(a) },
	`make_timestamp(int4,int4,int4,int4,int4,float8) make_timestamptz(int4,int4,int4,int4,int4,float8)
	make_timestamptz(int4,int4,int4,int4,int4,float8,text)`: makeTimestamp,
	"make_interval(int4,int4,int4,int4,int4,int4,float8)": makeInterval,
	"to_timestamp(float8)":                                fromEpoch,
}

// makeDate takes negative years as BC.
func makeDate(year, month, day int) (value.Date, error) {
	astronomical := choose(year < 0, year+1, year)
	if year == 0 || month < 1 || month > 12 || day < 1 || day > value.DaysIn(astronomical, month) {
		return 0, fieldOverflow("date field value out of range: %d-%02d-%02d", year, month, day)
	}
	return value.NewDate(value.DateOf(astronomical, month, day))
}

func makeTime(a args) (value.Time, error) {
	hour, minute, micros := a.integer(0), a.integer(1), math.RoundToEven(a.float(2)*value.Second)
	if hour >= 0 && hour <= 24 && minute >= 0 && minute < 60 && micros >= 0 && micros <= value.Minute {
		if clock := hour*value.Hour + minute*value.Minute + int64(micros); clock <= value.Day {
			return value.Time(clock), nil
		}
	}
	return 0, fieldOverflow("time field value out of range: %d:%02d:%02g", hour, minute, a.float(2))
}

func makeTimestamp(s *site, a args) (any, error) {
	date, err := makeDate(a.int(0), a.int(1), a.int(2))
	if err != nil {
		return nil, err
	}
	clock, err := makeTime(a[3:])
	if err != nil {
		return nil, err
	}
	zone := zoneOf(s.result.Type, s.env)
	switch name := optional(a, 6, ""); {
	case len(a) == 6:
	case strings.IndexAny(name, "+-") == 0: // this offset counts eastward, as in a literal
		noon, err := value.Parse(types.TimeTZ, "12:00"+name, s.env)
		if err != nil {
			return nil, invalidParameter(`numeric time zone "%s" out of range`, name)
		}
		return atTimeTZ(date, value.TimeTZ{Time: clock, Offset: noon.(value.TimeTZ).Offset})
	case strings.IndexAny(name, digits) == 0:
		return nil, invalidParameter(`invalid input syntax for type numeric time zone: "%s"`, name)
	default:
		if zone, err = value.LookupZone(name); err != nil {
			return nil, err
		}
	}
	return instantAt(int64(date), int64(clock), zone)
}

func makeInterval(_ *site, a args) (any, error) {
	minutes, micros := a.integer(4)*60+a.integer(5), math.RoundToEven(a.float(6)*value.Second)
	if !fitsInt64(micros) || !fitsInt64(float64(minutes)*value.Minute+micros) {
		return nil, value.OutOfRange(types.Interval)
	}
	return newInterval(a.integer(0)*12+a.integer(1), a.integer(2)*7+a.integer(3), minutes*value.Minute+int64(micros))
}

func fromEpoch(_ *site, a args) (any, error) {
	const epochDays = 10957 // PostgreSQL rounds the distance from 2000-01-01
	seconds := a.float(0)
	micros := math.RoundToEven((seconds - epochDays*86400) * value.Second)
	switch {
	case math.IsInf(seconds, 0):
		return choose(seconds < 0, -value.InfiniteTimestamp, value.InfiniteTimestamp), nil
	case !fitsInt64(micros):
		return nil, value.OutOfRange(types.Timestamp)
	}
	return value.NewTimestamp(epochDays, int64(micros))
}
