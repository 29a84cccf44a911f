package builtin

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

var numberKeywords = strings.Fields(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V")

// numberTemplate describes a template of to_char or to_number. Digit positions count from 0 and leave out the point.
type numberTemplate struct {
	elements []element
	has      map[string]bool // by keyword; D counts as the point
	// whole and fraction count the digits around the point. Those after V are among the whole ones, and shift counts them.
	whole, fraction, shift int
	// Zeros pad from firstZero on, and FM keeps the digits before zerosEnd.
	firstZero, zerosEnd int
	signLeads           bool // S comes before the digits
}

func (s *site) numberTemplate(template string) (*numberTemplate, error) {
	return compileOnce(s, template, "", func() (*numberTemplate, error) {
		elements, err := splitTemplate(template, numberKeywords)
		t := &numberTemplate{elements: elements, has: map[string]bool{}, firstZero: len(template)}
		for i := 0; i < len(elements) && err == nil; i++ {
			if elements[i].keyword == "D" {
				elements[i].keyword = "."
			}
			err = t.add(elements[i].keyword)
		}
		return t, err
	})
}

// conflicts lists what may not come before a keyword.
var conflicts = map[string][]string{
	"9": {"PR"}, "0": {"PR"}, ".": {".", "V"}, "V": {"."}, "S": {"S", "MI", "PL", "SG", "PR"}, "MI": {"S"}, "PL": {"S"}, "SG": {"S"},
	"PR": {"S", "MI", "PL", "SG"}, "EEEE": {"FM", "S", "PR", "MI", "PL", "SG", "RN", "V", "B"},
}

func (t *numberTemplate) add(keyword string) error {
	if keyword == "" {
		return nil
	}
	for _, earlier := range append([]string{"EEEE"}, conflicts[keyword]...) {
		if t.has[earlier] {
			return sqlerr.New(pgerrcode.SyntaxError, `cannot use "%s" after "%s" in a number format`, keyword, earlier)
		}
	}
	if keyword == "9" || keyword == "0" {
		t.addDigit(keyword == "0")
	}
	t.has[keyword] = true
	return nil
}

func (t *numberTemplate) addDigit(padded bool) {
	if t.has["."] {
		t.fraction++
	} else {
		t.firstZero = choose(padded, min(t.firstZero, t.whole), t.firstZero)
		t.whole++
		t.signLeads = t.has["S"]
	}
	if padded {
		t.zerosEnd = t.whole + t.fraction
	} else if t.has["V"] {
		t.shift++
	}
}
