package value

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// A reader of dates and intervals fails with one of these, and its caller adds the type and the text.
var (
	errSyntax = errors.New("bad syntax")
	errField  = errors.New("field out of range")
	errOffset = errors.New("offset out of range")
)

type tokenKind uint8

const (
	numberToken   tokenKind = iota // 2024, 1.5
	clockToken                     // 10:30:15.5
	compoundToken                  // 2024-01-05, jan-5-24, europe/paris, utc+3
	signedToken                    // -05:30, +3
	wordToken                      // jan, pm, -infinity
)

type token struct {
	kind tokenKind
	text string
}

const (
	letters   = "abcdefghijklmnopqrstuvwxyz"
	maxTokens = 25
	maxMoment = 512 // bytes
)

// tokenize splits a date, a time or an interval, in lower case. It gives nothing for what cannot be one.
func tokenize(text string) []token {
	var tokens []token
	rest := strings.ToLower(strings.Trim(text, Whitespace))
	for len(rest) <= maxMoment && len(tokens) <= maxTokens {
		if rest = strings.TrimLeft(rest, Whitespace+"!\"#$%&'()*,/:;<=>?@[\\]^_`{|}~"); rest == "" {
			return tokens
		}
		var next token
		if next, rest = nextToken(rest); next.text == "" {
			break
		}
		tokens = append(tokens, next)
	}
	return nil
}

func nextToken(text string) (token, string) {
	take := func(kind tokenKind, from int, set string) (token, string) {
		_, rest := span(text[from:], set)
		return token{kind, text[:len(text)-len(rest)]}, rest
	}
	switch c := text[0]; {
	case c == '.':
		return take(numberToken, 1, digits)
	case c == '+' || c == '-':
		text = text[:1] + strings.TrimLeft(text[1:], Whitespace)
		if len(text) > 1 && isDigit(text[1]) {
			return take(signedToken, 1, digits+":.-")
		}
		return take(wordToken, 1, letters)
	case !isDigit(c):
		word, rest := span(text, letters)
		if startsWithAny(rest, "-/.") || startsWithAny(rest, digits+"+") && !isKeyword(word) {
			return take(compoundToken, 0, letters+digits+"+-/_.:")
		}
		return token{wordToken, word}, rest
	}
	first, rest := span(text, digits)
	switch {
	case startsWithAny(rest, ":"):
		return take(clockToken, 0, digits+":.")
	case !startsWithAny(rest, "-/."):
		return token{numberToken, first}, rest
	case !startsWithAny(rest[1:], digits):
		return take(compoundToken, 0, letters+digits+rest[:1])
	case rest[0] == '.' && !startsWithAny(strings.TrimLeft(rest[1:], digits), "."):
		return take(numberToken, len(first)+1, digits)
	}
	return take(compoundToken, 0, digits+rest[:1])
}

func startsWithAny(text, set string) bool { return text != "" && strings.IndexByte(set, text[0]) >= 0 }

// isKeyword tells the words that digits may follow directly, as in 1h30m and T10:00, from the start of a zone such as est5edt.
func isKeyword(word string) bool {
	return len(word) == 1 && startsWithAny(word, "dhjmsty") || word == "mon" || monthNumbers[word] != 0
}

var monthNumbers, weekdayNames = func() (map[string]int, map[string]bool) {
	months, days := map[string]int{"sept": 9}, map[string]bool{"tues": true, "weds": true, "thur": true, "thurs": true}
	for n := 1; n <= 12; n++ {
		month, day := strings.ToLower(time.Month(n).String()), strings.ToLower(time.Weekday(n%7).String())
		months[month], months[month[:3]], days[day], days[day[:3]] = n, n, true, true
	}
	return months, days
}()

// clock is hours, minutes, and seconds in microseconds.
type clock struct{ hours, minutes, micros int64 }

// readClock reads h:m, h:m:s.f and m:s.f. With minutesFirst, two parts always mean minutes and seconds.
func readClock(text string, minutesFirst bool) (clock, error) {
	whole, fraction, hasFraction := strings.Cut(text, ".")
	parts := strings.Split(whole, ":")
	if len(parts) == 2 && (hasFraction || minutesFirst) {
		parts = []string{"0", parts[0], parts[1]}
	}
	if len(parts) > 3 || len(parts) < 2 || !isDigits("0"+fraction) || !isDigits(strings.Join(parts, "")) {
		return clock{}, errSyntax
	}
	hours, minutes, seconds := number(parts[0]), number(parts[1]), number(append(parts, "")[2])
	if minutes > 59 || seconds > 60 {
		return clock{}, errField
	}
	return clock{int64(hours), int64(minutes), int64(seconds)*Second + int64(math.RoundToEven(readFraction(fraction)*Second))}, nil
}

func readFraction(digits string) float64 {
	f, _ := strconv.ParseFloat("0."+digits, 64)
	return f
}
