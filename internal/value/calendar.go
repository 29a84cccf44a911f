package value

import (
	"time"

	"portico/internal/types"
)

// Lengths of time, in microseconds.
const (
	Second = 1_000_000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// JulianEpoch is the Julian day of Date zero.
const JulianEpoch = 2440588

// The finite ranges. Timestamps end with the year 294246, thirty years before PostgreSQL's, because they count from 1970.
const (
	firstDate         = -JulianEpoch
	lastDate          = 2145042905
	lastTimestampDate = 106751981
)

// DateOf counts the days to a date. Year 0 is 1 BC, and months and days past their range carry over.
func DateOf(year, month, day int) int64 {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() / (Day / Second)
}

// DaysIn is the length of a month.
func DaysIn(year, month int) int { return int(DateOf(year, month+1, 1) - DateOf(year, month, 1)) }

// NewDate checks that a count of days is a finite date.
func NewDate(days int64) (Date, error) {
	if days < firstDate || days > lastDate {
		return 0, OutOfRange(types.Date)
	}
	return Date(days), nil
}

// NewTimestamp checks that some days and microseconds, of any size and sign, make a finite timestamp.
func NewTimestamp(days, micros int64) (Timestamp, error) {
	if days == 0 && micros >= 0 && micros < lastTimestampDate*Day {
		return Timestamp(micros), nil
	}
	carry, clock := Timestamp(micros).Split()
	if days += int64(carry); days < firstDate || days > lastTimestampDate {
		return 0, OutOfRange(types.Timestamp)
	}
	return Timestamp(days*Day + int64(clock)), nil
}

// FromTime is t as a timestamptz.
func FromTime(t time.Time) Timestamp { return Timestamp(t.UnixMicro()) }

// IsFinite reports whether d is a day of the calendar.
func (d Date) IsFinite() bool { return d < InfiniteDate && d > -InfiniteDate }

// Time is the start of a finite d in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d)*(Day/Second), 0).UTC() }

// Civil is a finite d's place in the calendar. Year 0 is 1 BC.
func (d Date) Civil() (year, month, day int) {
	year, m, day := d.Time().Date()
	return year, int(m), day
}

// IsFinite reports whether t is a point in time.
func (t Timestamp) IsFinite() bool { return t < InfiniteTimestamp && t > -InfiniteTimestamp }

// Split is a finite t's day and time of day.
func (t Timestamp) Split() (Date, Time) {
	days, clock := t/Day, t%Day
	if clock < 0 {
		days, clock = days-1, clock+Day
	}
	return Date(days), Time(clock)
}
