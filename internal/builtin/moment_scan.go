package builtin

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// momentScanner reads a text by a template, into fields named by their usual keyword. An absent field is zero.
type momentScanner struct {
	text, rest string
	fields     map[string]int
	exact      bool // FX
	// spare counts the characters skipped beyond those that the template asked for.
	spare               int
	twelveHours, hasISO bool
	hasGregorian        bool
	shortYear           bool
}

func badMoment(format string, args ...any) error {
	return sqlerr.New(pgerrcode.InvalidDatetimeFormat, format, args...)
}

func scanMoment(s *site, a args) (any, error) {
	elements, err := s.momentTemplate(a.text(1))
	m := momentScanner{text: a.text(0), rest: a.text(0), fields: map[string]int{}}
	for i := 0; i < len(elements) && m.rest != "" && err == nil; i++ {
		err = m.scan(elements[i:], i == 0)
	}
	if err != nil {
		return nil, err
	}
	clock, err := m.clock()
	if err != nil {
		return nil, err
	}
	days, err := m.days()
	switch {
	case err != nil:
		return nil, err
	case days == noDate, clock < 0:
		return nil, fieldOverflow(`date/time field value out of range: "%s"`, a.text(0))
	case m.fields["TZH"] > 15, m.fields["TZM"] > 59, m.fields["TZM"] < 0:
		return nil, sqlerr.New(pgerrcode.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, a.text(0))
	case s.result.Type == types.Date:
		return value.NewDate(days)
	}
	zone := s.env.Zone
	if sign := m.fields["sign"]; sign != 0 {
		zone = time.FixedZone("", sign*(m.fields["TZH"]*3600+m.fields["TZM"]*60))
	}
	t, err := instantAt(days, clock, zone)
	if err != nil || m.fields["precision"] == 0 {
		return t, err
	}
	return value.Fit(types.Spec{Type: types.TimestampTZ, Mod: int32(m.fields["precision"])}, t, true)
}

func (m *momentScanner) skipSpaces() {
	trimmed := strings.TrimLeft(m.rest, value.Whitespace)
	m.rest, m.spare = trimmed, m.spare+len(m.rest)-len(trimmed)
}

// isSeparator includes whitespace.
func isSeparator(c byte) bool { return c < 0x7f && !isAlphanumeric(rune(c)) }

// scan reads the first of the remaining elements.
func (m *momentScanner) scan(elements []element, first bool) error {
	e := elements[0]
	if !m.exact && e.keyword != "FX" && (e.keyword != "" || first) {
		m.skipSpaces()
	}
	switch {
	case e.keyword == "FX":
		m.exact = true
	case e.keyword != "":
		if err := m.field(e, endsField(elements)); err != nil {
			return err
		}
		if m.spare = 0; !m.exact {
			m.skipSpaces()
		}
	case m.exact:
		m.rest = afterFirstCharacter(m.rest)
	case !e.quoted && isSeparator(e.text[0]):
		if m.rest != "" && isSeparator(m.rest[0]) {
			m.rest = m.rest[1:]
		} else {
			m.spare--
		}
	case m.spare > 0:
		m.spare--
	default:
		m.rest = afterFirstCharacter(m.rest)
	}
	return nil
}

// endsField reports whether a number may take all the digits that it finds, since no other follows it at once.
func endsField(elements []element) bool {
	if e := elements[0]; e.fill || e.ordinal != "" || len(elements) == 1 {
		return true
	}
	next := elements[1]
	return numberFields[next.keyword].width == 0 && (next.keyword != "" || !isDigit(next.text[0]))
}

var numberFields = map[string]struct {
	field string
	width int
}{
	"HH": {"HH", 2}, "HH12": {"HH", 2}, "HH24": {"HH", 2}, "MI": {"MI", 2}, "SS": {"SS", 2}, "SSSS": {"SSSS", 4}, "SSSSS": {"SSSS", 5},
	"MS": {"MS", 3}, "US": {"US", 6}, "FF1": {"US", 1}, "FF2": {"US", 2}, "FF3": {"US", 3}, "FF4": {"US", 4}, "FF5": {"US", 5}, "FF6": {"US", 6},
	"Y,YYY": {"Y", 3}, "YYYY": {"Y", 4}, "YYY": {"Y", 3}, "YY": {"Y", 2}, "Y": {"Y", 1}, "IYYY": {"Y", 4}, "IYY": {"Y", 3}, "IY": {"Y", 2}, "I": {"Y", 1},
	"CC": {"CC", 2}, "Q": {"Q", 1}, "MM": {"MM", 2}, "WW": {"WW", 2}, "IW": {"WW", 2}, "W": {"W", 1}, "DDD": {"DDD", 3}, "IDDD": {"DDD", 3},
	"DD": {"DD", 2}, "D": {"D", 1}, "ID": {"D", 1}, "J": {"J", 1}, "TZH": {"TZH", 2}, "TZM": {"TZM", 2},
}

// wordFields list their words in the order of their values, from 1.
var wordFields = func() map[string][]string {
	words := map[string][]string{"PM": {"AM", "PM"}, "P.M.": {"A.M.", "P.M."}, "BC": {"AD", "BC"}, "B.C.": {"A.D.", "B.C."}}
	words["AM"], words["A.M."], words["AD"], words["A.D."] = words["PM"], words["P.M."], words["BC"], words["B.C."]
	for n := 1; n <= 12; n++ {
		month, day := time.Month(n).String(), time.Weekday(n-1).String()
		words["MONTH"], words["MON"], words["RM"] = append(words["MONTH"], month), append(words["MON"], month[:3]), append(words["RM"], roman(n))
		if n <= 7 {
			words["DAY"], words["DY"] = append(words["DAY"], day), append(words["DY"], day[:3])
		}
	}
	return words
}()

func (m *momentScanner) set(field string, n int) error {
	if old := m.fields[field]; old != 0 && old != n && field != "Q" {
		return badMoment(`conflicting values for "%s" field in formatting string`, field)
	}
	m.fields[field] = n
	return nil
}

func (m *momentScanner) field(e element, greedy bool) error {
	m.hasISO = m.hasISO || e.keyword[0] == 'I'
	m.hasGregorian = m.hasGregorian || e.keyword[0] == 'Y' || e.isOneOf("DDD", "DD", "D", "MM", "MONTH", "MON", "RM", "WW", "W")
	m.twelveHours = m.twelveHours || e.isOneOf("HH", "HH12")
	switch {
	case m.hasISO && m.hasGregorian:
		return badMoment("invalid combination of date conventions")
	case wordFields[e.keyword] != nil:
		return m.word(e)
	case e.keyword == "TZ", e.keyword == "OF":
		return sqlerr.Unsupported(`formatting field "%s" outside to_char`, e.text)
	case e.keyword == "TZH":
		m.readSign()
	case e.keyword == "TZM" && m.fields["sign"] == 0:
		m.fields["sign"] = 1
	}
	return m.number(e, greedy)
}

// readSign finds a minus even where a separator of the template has taken it.
func (m *momentScanner) readSign() {
	if m.fields["sign"] = 1; strings.IndexAny(m.rest, "+- ") == 0 {
		m.fields["sign"], m.rest = choose(m.rest[0] == '-', -1, 1), m.rest[1:]
	} else if m.spare > 0 && strings.HasSuffix(m.text[:len(m.text)-len(m.rest)], "-") {
		m.fields["sign"] = -1
	}
}

func (m *momentScanner) word(e element) error {
	n, length := 0, 0
	for i, word := range wordFields[e.keyword] {
		if len(word) > length && len(word) <= len(m.rest) && strings.EqualFold(m.rest[:len(word)], word) {
			n, length = i+1, len(word)
		}
	}
	if n == 0 {
		word, _, _ := strings.Cut(m.rest, " ")
		return badMoment(`invalid value "%s" for "%s"`, word, e.text)
	}
	m.rest = m.rest[length:]
	field := map[string]string{"MONTH": "MM", "MON": "MM", "RM": "MM", "DAY": "D", "DY": "D"}[e.keyword]
	if field == "" {
		field = strings.ReplaceAll(wordFields[e.keyword][1], ".", "")
	}
	return m.set(field, n)
}

// integer reads a signed number, of exactly width characters unless it is greedy.
func (m *momentScanner) integer(e element, width int, greedy bool) (n, length int, err error) {
	text := strings.TrimLeft(m.rest, value.Whitespace)
	length = choose(strings.IndexAny(text, "+-") == 0, 1, 0)
	for length < len(text) && isDigit(text[length]) && (greedy || length < width) {
		length++
	}
	parsed, err := strconv.ParseInt(text[:length], 10, 32)
	switch {
	case err != nil && parsed != 0:
		return 0, 0, fieldOverflow(`value for "%s" in source string is out of range`, e.text)
	case err != nil, !greedy && length < width:
		shown, _ := value.CutCharacters(text, width)
		return 0, 0, badMoment(`invalid value "%s" for "%s"`, shown, e.text)
	}
	m.rest = text[length:]
	return int(parsed), length, nil
}

func (m *momentScanner) number(e element, greedy bool) error {
	spec, thousands := numberFields[e.keyword], 0
	if e.keyword == "Y,YYY" {
		var err error
		if thousands, _, err = m.integer(e, 1, true); err != nil || !strings.HasPrefix(m.rest, ",") {
			return badMoment(`invalid input string for "Y,YYY"`)
		}
		m.rest, greedy = m.rest[1:], false
	}
	n, length, err := m.integer(e, spec.width, greedy)
	switch {
	case err != nil:
		return err
	case spec.field == "MS", spec.field == "US":
		n *= int(math.Pow10(max(0, fractionDigits(spec.field)-length)))
		m.fields["precision"] = choose(e.keyword[0] == 'F', spec.width, m.fields["precision"])
	case e.keyword == "ID":
		n = choose(n >= 7, 1, n+1)
	case spec.field == "Y" && len(e.keyword) < 4 && length < 4: // the year nearest to 2020
		m.shortYear = len(e.keyword) <= 2
		n += choose(n < 70, 2000, choose(n < 100, 1900, choose(n < 520, 2000, 1000)))
	}
	if e.ordinal != "" {
		_, m.rest = value.CutCharacters(m.rest, 2)
	}
	return m.set(spec.field, thousands*1000+n)
}
