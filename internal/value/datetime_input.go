package value

import (
	"cmp"
	"errors"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// parts is a set of the parts of a date, a time or an interval. Each may be given once.
type parts uint16

const (
	yearPart parts = 1 << iota
	monthPart
	dayPart
	clockPart
	zonePart
	eraPart
	meridiemPart
	weekdayPart

	dateParts = yearPart | monthPart | dayPart
)

func (p *parts) claim(more parts) error {
	if *p&more != 0 {
		return errSyntax
	}
	*p |= more
	return nil
}

// moment gathers a date and a time from tokens.
type moment struct {
	env              *Env
	timeOnly         bool
	have             parts
	year, month, day int
	dayOfYear        int
	clock            clock
	zone             *time.Location
	shortYear, bc    bool
	namedMonth       bool
	meridiem         string
	prefix           string // "t" before a time, "j" before a Julian day
	special          string // epoch, infinity or -infinity
}

func parseMoment(t *types.Type, text string, env *Env) (any, error) {
	m := moment{env: env, zone: env.Zone, timeOnly: t == types.Time || t == types.TimeTZ}
	v, err := m.read(t, tokenize(text))
	switch {
	case errors.Is(err, errSyntax):
		return nil, invalidSyntax(t, text)
	case errors.Is(err, errField):
		return nil, sqlerr.New(pgerrcode.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	case errors.Is(err, errOffset):
		return nil, sqlerr.New(pgerrcode.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, text)
	case sqlerr.Code(err) == pgerrcode.DatetimeFieldOverflow:
		return nil, sqlerr.New(pgerrcode.DatetimeFieldOverflow, `%v: "%s"`, err, text)
	}
	return v, err
}

func (m *moment) read(t *types.Type, tokens []token) (any, error) {
	for _, next := range tokens {
		if err := m.add(next); err != nil {
			return nil, err
		}
	}
	if m.special != "" {
		return m.specialValue(t)
	}
	micros, clockErr := m.timeOfDay()
	days, err := m.days(t)
	switch err = cmp.Or(clockErr, err); {
	case err != nil:
		return nil, err
	case t == types.Date:
		return NewDate(days)
	case t == types.Time:
		return Time(micros), nil
	}
	local, err := NewTimestamp(days, micros)
	if err != nil || t == types.Timestamp {
		return local, err
	}
	instant := Instant(local, m.zone)
	if t == types.TimeTZ {
		return TimeTZ{Time(micros), int32((local - instant) / Second)}, nil
	}
	return NewTimestamp(0, int64(instant))
}

func (m *moment) specialValue(t *types.Type) (any, error) {
	sign := map[string]int{"infinity": 1, "-infinity": -1}[m.special]
	switch {
	case m.timeOnly:
		return nil, errSyntax
	case t == types.Date:
		return Date(sign) * InfiniteDate, nil
	}
	return Timestamp(sign) * InfiniteTimestamp, nil
}

func (m *moment) days(t *types.Type) (int64, error) {
	switch {
	case m.timeOnly && m.have&clockPart == 0:
		return 0, errSyntax
	case t == types.Time && m.have&dateParts == 0:
		return 0, nil
	case m.timeOnly && m.have&dateParts == 0: // the offset is today's
		today, _ := m.now()
		return int64(today), nil
	case m.have&monthPart != 0 && (m.month < 1 || m.month > 12), m.have&dayPart != 0 && (m.day < 1 || m.day > 31):
		return 0, errField
	case m.have&dateParts != dateParts:
		return 0, errSyntax
	}
	year := m.year
	switch {
	case m.shortYear && !m.bc:
		year = 1970 + (year+30)%100
	case year < 1 || year >= 1<<31:
		return 0, errField
	case m.bc:
		year = 1 - year
	}
	if m.day > DaysIn(year, m.month) {
		return 0, errField
	}
	return DateOf(year, m.month, max(m.day, m.dayOfYear)), nil
}

func (m *moment) timeOfDay() (int64, error) {
	hours := m.clock.hours
	if hours > 24 || m.meridiem != "" && hours > 12 {
		return 0, errField
	}
	switch m.meridiem {
	case "am":
		hours %= 12
	case "pm":
		hours = hours%12 + 12
	}
	micros := hours*Hour + m.clock.minutes*Minute + m.clock.micros
	if micros > Day {
		return 0, errField
	}
	return micros, nil
}

func (m *moment) now() (Date, Time) { return Local(FromTime(m.env.Now()), m.env.Zone).Split() }
