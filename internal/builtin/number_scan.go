package builtin

import (
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// numberScanner gathers the digits that a template's positions meet. It passes over anything else.
type numberScanner struct {
	*numberTemplate
	rest            string
	number          []byte
	read, afterDot  int
	hasDot, isBelow bool
}

func scanNumber(s *site, a args) (any, error) {
	if a.text(1) == "" {
		return nil, nil
	}
	t, err := s.numberTemplate(a.text(1))
	switch {
	case err != nil:
		return nil, err
	case t.has["RN"], t.has["EEEE"]:
		return nil, sqlerr.Unsupported(`"RN" or "EEEE" for input`)
	}
	n := numberScanner{numberTemplate: t, rest: a.text(0)}
	for i := 0; i < len(t.elements) && n.rest != ""; i++ {
		n.scan(t.elements[i].keyword)
	}
	d, err := value.Parse(types.Numeric, choose(n.isBelow, "-", " ")+string(n.number), s.env)
	if err == nil && t.whole+n.afterDot > 0 {
		d, err = value.Fit(types.Decimal(t.whole+n.afterDot, n.afterDot), d, true)
	}
	if err != nil || t.shift == 0 {
		return d, err
	}
	return multiplyNumerics(d.(*apd.Decimal), value.Round(apd.New(1, int32(-t.shift)), minDigits))
}

func (n *numberScanner) skip(set string) bool {
	if strings.IndexAny(n.rest[:min(1, len(n.rest))], set) != 0 {
		return false
	}
	n.isBelow, n.rest = n.isBelow || n.rest[0] == '-' || n.rest[0] == '<', n.rest[1:]
	return true
}

// skipText passes over a character that cannot be part of a number.
func (n *numberScanner) skipText() {
	if n.rest != "" && !strings.ContainsAny(n.rest[:1], digits+".,+-") {
		n.rest = afterFirstCharacter(n.rest)
	}
}

func (n *numberScanner) scan(keyword string) {
	switch keyword {
	case "":
		n.rest = afterFirstCharacter(n.rest)
	case "9", "0", ".":
		n.position(keyword != ".")
	case ",", "G":
		n.skip(",")
	case "TH":
		n.skipText()
		n.skipText()
	case "L", "MI", "PL", "SG":
		if !n.skip(map[string]string{"MI": "-", "PL": "+", "SG": "+-"}[keyword]) {
			n.skipText()
		}
	}
}

func (n *numberScanner) position(isDigitPosition bool) {
	if n.skip(" "); isDigitPosition && n.read == 0 {
		n.skip(choose(n.has["PR"], "+-<", "+-"))
	}
	switch {
	case n.rest == "":
		return
	case isDigit(n.rest[0]) && n.hasDot && n.afterDot == n.fraction:
	case isDigit(n.rest[0]):
		n.number, n.read, n.afterDot = append(n.number, n.rest[0]), n.read+1, n.afterDot+choose(n.hasDot, 1, 0)
		n.isBelow = n.isBelow || n.has["S"] && strings.HasPrefix(n.rest[1:], "-")
	case n.rest[0] == '.' && n.has["."] && !n.hasDot:
		n.number, n.hasDot = append(n.number, '.'), true
	case n.rest[0] == '-' && n.read > 0 && (n.has["MI"] || n.has["PL"] || n.has["SG"]):
		n.isBelow = true
	}
	n.rest = n.rest[1:]
}
