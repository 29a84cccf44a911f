package builtin

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"portico/internal/types"
	"portico/internal/value"
)

// shown is a timestamp or an interval, in the fields that to_char shows.
type shown struct {
	isInterval                  bool
	date                        value.Date
	year, month, day, dayOfYear int
	micros                      int
	zone                        string
	offset                      int
}

func formatMoment(s *site, a args) (any, error) {
	if a.text(1) == "" || infinitySign(a[0]) != 0 {
		return nil, nil
	}
	elements, err := s.momentTemplate(a.text(1))
	m := show(s, a)
	var out strings.Builder
	for i := 0; i < len(elements) && err == nil; i++ {
		var text string
		text, err = m.format(elements[i])
		out.WriteString(text)
	}
	return out.String(), err
}

func show(s *site, a args) shown {
	if v, ok := a[0].(value.Interval); ok {
		m := shown{isInterval: true, year: int(v.Months / 12), month: int(v.Months % 12), day: int(v.Days), micros: int(v.Micros)}
		m.date, m.dayOfYear = value.Date(value.DateOf(m.year, m.month, m.day)), int(v.Months)*daysPerMonth+m.day
		return m
	}
	date, clock := localArg(s, a, 0).Split()
	m := shown{date: date, dayOfYear: date.Time().YearDay(), micros: int(clock)}
	m.year, m.month, m.day = date.Civil()
	if s.typeOf(0) == types.TimestampTZ {
		m.zone, m.offset = time.UnixMicro(int64(a.timestamp(0))).In(s.env.Zone).Zone()
	}
	return m
}

func (m shown) format(e element) (string, error) {
	n, width, isNumber := m.number(e.keyword)
	if !isNumber {
		return m.word(e)
	}
	text := strconv.Itoa(n)
	switch {
	case e.keyword == "Y,YYY":
		text = fmt.Sprintf("%d,%03d", n/1000, n%1000)
	case !e.fill || e.isOneOf("MS", "US") || e.keyword[0] == 'F':
		signWidens := n < 0 && !e.isOneOf("DD", "DDD", "WW", "MS", "US") && e.keyword[0] != 'F'
		text = fmt.Sprintf("%0*d", width+choose(signWidens, 1, 0), n)
	}
	if e.ordinal != "" {
		text += inCaseOf(e.ordinal, ordinalSuffix(text))
	}
	return text, nil
}

// yearOfEra counts years BC upward from 1.
func (m shown) yearOfEra(year int) int { return choose(year > 0 || m.isInterval, year, 1-year) }

func (m shown) number(keyword string) (n, width int, ok bool) {
	isoYear, isoWeek := m.date.Time().ISOWeek()
	switch keyword {
	case "HH", "HH12":
		hour := m.micros / value.Hour % 12
		return choose(hour == 0, 12, hour), 2, true
	case "HH24":
		return m.micros / value.Hour, 2, true
	case "MI":
		return m.micros / value.Minute % 60, 2, true
	case "SS":
		return m.micros / value.Second % 60, 2, true
	case "SSSS", "SSSSS":
		return m.micros / value.Second, 0, true
	case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6":
		width = fractionDigits(keyword)
		return m.micros % value.Second / int(math.Pow10(6-width)), width, true
	case "Y,YYY", "YYYY":
		return m.yearOfEra(m.year), 4, true
	case "IYYY":
		return m.yearOfEra(isoYear), 4, true
	case "YYY", "YY", "Y", "IYY", "IY", "I":
		return m.yearOfEra(choose(keyword[0] == 'I', isoYear, m.year)) % int(math.Pow10(len(keyword))), len(keyword), true
	case "CC":
		return choose(m.isInterval, m.year/100, period(m.year, 100)), 2, true
	case "Q":
		return (m.month-1)/3 + 1, 0, m.month != 0
	case "MM":
		return m.month, 2, true
	case "WW":
		return (m.dayOfYear-1)/7 + 1, 2, true
	case "IW":
		return isoWeek, 2, true
	case "W":
		return (m.day-1)/7 + 1, 0, true
	case "DDD":
		return m.dayOfYear, 3, true
	case "IDDD":
		return (isoWeek-1)*7 + isoWeekday(m.date), 3, true
	case "DD":
		return m.day, 2, true
	case "D":
		return isoWeekday(m.date)%7 + 1, 0, !m.isInterval
	case "ID":
		return isoWeekday(m.date), 0, !m.isInterval
	case "J":
		return int(m.date) + value.JulianEpoch, 0, true
	}
	return 0, 0, false
}

func fractionDigits(keyword string) int {
	if keyword[0] == 'F' {
		return int(keyword[2] - '0')
	}
	return choose(keyword == "MS", 3, 6)
}

func (m shown) word(e element) (string, error) {
	padded := func(word string, width int) string {
		return fmt.Sprintf("%-*s", choose(e.fill, 0, width), inCaseOf(e.text, word))
	}
	dotted := func(word string) string {
		return padded(choose(len(e.keyword) > 2, word[:1]+"."+word[1:]+".", word), 0)
	}
	switch e.keyword {
	case "":
		return e.text, nil
	case "FX", "Q":
		return "", nil
	case "AM", "PM", "A.M.", "P.M.":
		return dotted(choose(m.micros/value.Hour%24 >= 12, "PM", "AM")), nil
	case "RM":
		if m.month == 0 && m.year == 0 {
			return "", nil
		}
		return padded(roman(choose(m.month == 0, choose(m.year < 0, 1, 12), choose(m.month < 0, 13+m.month, m.month))), 4), nil
	}
	if m.isInterval {
		return "", badMoment("invalid format specification for an interval value")
	}
	sign, minutes := choose(m.offset < 0, "-", "+"), max(m.offset, -m.offset)/60
	switch name := choose(e.keyword[0] == 'M', time.Month(m.month).String(), m.date.Time().Weekday().String()); e.keyword {
	case "MONTH", "DAY":
		return padded(name, 9), nil
	case "MON", "DY":
		return padded(name[:3], 0), nil
	case "TZ":
		return padded(m.zone, 0), nil
	case "TZH":
		return fmt.Sprintf("%s%02d", sign, minutes/60), nil
	case "TZM":
		return fmt.Sprintf("%02d", minutes%60), nil
	case "OF":
		return fmt.Sprintf("%s%0*d", sign, choose(e.fill, 0, 2), minutes/60) + choose(m.offset%3600 == 0, "", fmt.Sprintf(":%02d", minutes%60)), nil
	}
	return dotted(choose(m.year > 0, "AD", "BC")), nil
}
