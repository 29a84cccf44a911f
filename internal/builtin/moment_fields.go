package builtin

import (
	"cmp"
	"math"

	"portico/internal/value"
)

// noDate is the day of fields that are out of range.
const noDate = math.MinInt64

// clock is negative if a field is out of range.
func (m *momentScanner) clock() (int64, error) {
	f := m.fields
	hour, minute, second := cmp.Or(f["HH"], f["SSSS"]/3600), cmp.Or(f["MI"], f["SSSS"]/60%60), cmp.Or(f["SS"], f["SSSS"]%60)
	if m.twelveHours || f["PM"] != 0 {
		if hour < 1 || hour > 12 {
			return 0, badMoment(`hour "%d" is invalid for the 12-hour clock`, hour)
		}
		hour = hour%12 + choose(f["PM"] == 2, 12, 0)
	}
	micros := f["MS"]*1000 + f["US"]
	if min(hour, minute, second, micros) < 0 || hour > 23 || minute > 59 || second > 59 || micros >= value.Second {
		return -1, nil
	}
	return int64(hour*value.Hour + minute*value.Minute + second*value.Second + micros), nil
}

// year is 0 for 1 BC, which is also the default.
func (m *momentScanner) year() int {
	sign := choose(m.fields["BC"] == 2, -1, 1)
	year, century := sign*m.fields["Y"], sign*m.fields["CC"]
	if century != 0 && (year == 0 || m.shortYear) {
		within := choose(year == 0, choose(century > 0, 1, 100), (m.fields["Y"]+99)%100+1)
		year = choose(century > 0, (century-1)*100+within, (century+1)*100-within)
	}
	return choose(year < 0, year+1, year)
}

func (m *momentScanner) days() (int64, error) {
	f, year := m.fields, m.year()
	month, day, dayOfYear := f["MM"], f["DD"], f["DDD"]
	if f["W"] != 0 {
		day = f["W"]*7 - 6
	}
	january4 := value.DateOf(year, 1, 4)
	firstMonday := january4 - int64(isoWeekday(value.Date(january4))-1)
	switch {
	case f["J"] != 0:
		return int64(f["J"] - value.JulianEpoch), nil
	case m.hasISO && f["WW"] != 0:
		return firstMonday + int64((f["WW"]-1)*7+(cmp.Or(f["D"], 2)+5)%7), nil
	case f["WW"] != 0:
		dayOfYear = f["WW"]*7 - 6
	}
	if dayOfYear != 0 && (month <= 1 || day <= 1) {
		switch {
		case year == 0 && f["BC"] != 2:
			return 0, badMoment("cannot calculate day of year without year information")
		case m.hasISO:
			return firstMonday + int64(dayOfYear-1), nil
		}
		date := value.Date(value.DateOf(year, 1, dayOfYear)).Time()
		if date.Year() != year {
			return noDate, nil
		}
		month, day = choose(month <= 1, int(date.Month()), month), choose(day <= 1, date.Day(), day)
	}
	month, day = cmp.Or(month, 1), cmp.Or(day, 1)
	if month < 1 || month > 12 || day < 1 || day > value.DaysIn(year, month) {
		return noDate, nil
	}
	return value.DateOf(year, month, day), nil
}
