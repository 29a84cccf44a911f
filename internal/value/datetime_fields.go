package value

import (
	"errors"
	"strings"
	"time"
)

// add gives a token its meaning, from its shape and from the parts that came before it.
func (m *moment) add(next token) (err error) {
	prefix := m.prefix
	m.prefix = ""
	switch text := next.text; {
	case next.kind == wordToken:
		return m.addWord(text)
	case next.kind == signedToken:
		return m.addOffset(text)
	case next.kind == clockToken:
		if m.clock, err = readClock(text, false); err != nil {
			return err
		}
		return m.have.claim(clockPart)
	case prefix == "j" && isDigits(text) && len(text) < 10:
		return m.setDate(Date(number(text) - JulianEpoch))
	case next.kind == numberToken:
		return m.addNumber(text, prefix == "t" || m.timeOnly)
	case !isDigit(text[0]) && (m.timeOnly || m.have&(monthPart|dayPart) == monthPart|dayPart):
		if m.zone, err = LookupZone(text); err != nil {
			return err
		}
		return m.have.claim(zonePart)
	case prefix == "t", m.have&dateParts == dateParts, m.timeOnly && strings.Count(text, "-") == 1: // 103000-05
		packed, offset, _ := strings.Cut(text, "-")
		return errors.Join(m.addPackedClock(packed), m.addOffset("-"+offset))
	}
	return m.addDate(next.text)
}

func (m *moment) setDate(d Date) error {
	if m.year, m.month, m.day = d.Civil(); m.year <= 0 {
		m.year, m.bc = 1-m.year, true
	}
	return m.have.claim(dateParts)
}

func (m *moment) addWord(word string) error {
	if m.timeOnly && m.have&dateParts != 0 && word == "t" {
		return errSyntax
	}
	switch word {
	case "at", "on":
		return nil
	case "t", "j", "jd", "julian":
		m.prefix = word[:1]
		return nil
	case "am", "pm":
		m.meridiem = word
		return m.have.claim(meridiemPart)
	case "ad", "bc":
		m.bc = word == "bc"
		return m.have.claim(eraPart)
	case "epoch", "infinity", "-infinity":
		m.special = word
		return nil
	case "allballs":
		m.zone = time.UTC
		return m.have.claim(clockPart | zonePart)
	case "now":
		today, now := m.now()
		m.clock.micros, m.zone = int64(now), time.FixedZone("", int(Offset(FromTime(m.env.Now()), m.env.Zone)))
		return errors.Join(m.setDate(today), m.have.claim(clockPart|zonePart))
	case "yesterday", "today", "tomorrow":
		if m.timeOnly {
			return errSyntax
		}
		today, _ := m.now()
		return m.setDate(today + map[string]Date{"yesterday": -1, "tomorrow": 1}[word])
	}
	if month := monthNumbers[word]; month != 0 {
		return m.addMonthName(month)
	}
	if weekdayNames[word] {
		return m.have.claim(weekdayPart)
	}
	if m.zone, _ = LookupZone(word); m.zone == nil {
		return errSyntax
	}
	return m.have.claim(zonePart)
}

// addMonthName turns a number that was taken for the month into the day, as in 5 Jan.
func (m *moment) addMonthName(month int) error {
	part := monthPart
	if m.have&(monthPart|dayPart) == monthPart && !m.namedMonth && m.month <= 31 {
		m.day, part = m.month, dayPart
	}
	m.month, m.namedMonth = month, true
	return m.have.claim(part)
}

func (m *moment) addOffset(text string) error {
	negative, body := cutSign(text)
	fields := strings.Split(body, ":")
	if len(fields) > 3 || !isDigits(strings.Join(fields, "")) {
		return errSyntax
	}
	if n := len(body); len(fields) == 1 && n > 2 {
		fields = []string{body[:n-2], body[n-2:]}
	}
	fields = append(fields, "", "")
	hours, minutes, seconds := number(fields[0]), number(fields[1]), number(fields[2])
	if hours > 15 || minutes > 59 || seconds > 59 {
		return errOffset
	}
	east := hours*3600 + minutes*60 + seconds
	if negative {
		east = -east
	}
	m.zone = time.FixedZone("", east)
	return m.have.claim(zonePart)
}

// addDate reads a whole date, its month's name first.
func (m *moment) addDate(text string) error {
	var numbers []string
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-/.", r) }) {
		if isDigits(field) {
			numbers = append(numbers, field)
		} else if month := monthNumbers[field]; month == 0 || m.addMonthName(month) != nil {
			return errSyntax
		}
	}
	for _, field := range numbers {
		if err := m.addDateField(field); err != nil {
			return err
		}
	}
	if m.have&^zonePart != dateParts {
		return errSyntax
	}
	return nil
}

func (m *moment) addNumber(text string, isClock bool) error {
	known := m.have & dateParts
	switch n := len(text); {
	case isClock || known == dateParts:
		return m.addPackedClock(text)
	case !isDigits(text):
		return m.addDate(text)
	case n >= 6 && known == 0:
		m.year, m.month, m.day, m.shortYear = number(text[:n-4]), number(text[n-4:n-2]), number(text[n-2:]), n == 6
		return m.have.claim(dateParts)
	}
	return m.addDateField(text)
}

func (m *moment) addPackedClock(text string) (err error) {
	whole, _, _ := strings.Cut(text, ".")
	if len(whole) != 4 && len(whole) != 6 {
		return errSyntax
	}
	if m.clock, err = readClock(text[:2]+":"+text[2:4]+":"+text[4:], false); err != nil {
		return err
	}
	return m.have.claim(clockPart)
}

// addDateField decides what a number is from its length, the parts before it and the session's order.
func (m *moment) addDateField(text string) error {
	n, long, order := number(text), len(text) > 2, m.env.DateOrder
	switch known := m.have & dateParts; {
	case known == yearPart && len(text) == 3 && n >= 1 && n <= 366:
		m.month, m.day, m.dayOfYear = 1, 1, n
		return m.have.claim(monthPart | dayPart)
	case known == yearPart|monthPart && m.namedMonth && long && m.shortYear:
		m.year, m.day, m.shortYear = n, m.year, false
		return m.have.claim(dayPart)
	case known == monthPart|dayPart, (known == 0 || known == monthPart && m.namedMonth) && (long || order == "YMD"):
		m.year, m.shortYear = n, !long
		return m.have.claim(yearPart)
	case known&monthPart != 0, known == 0 && order == "DMY":
		m.day = n
		return m.have.claim(dayPart)
	}
	m.month = n
	return m.have.claim(monthPart)
}
