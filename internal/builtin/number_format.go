package builtin

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
	"portico/internal/value"
)

func formatNumber(s *site, a args) (any, error) {
	t, err := s.numberTemplate(a.text(1))
	if err != nil {
		return nil, err
	}
	v := a[0]
	if n, ok := v.(int64); ok {
		v = apd.New(n, 0)
	}
	if t.has["EEEE"] {
		return t.scientific(v), nil
	}
	text, negative := strings.CutPrefix(t.fixed(v, s.typeOf(0)), "-")
	n := numeral{negative: negative}
	n.whole, n.fraction, n.hasPoint = strings.Cut(text, ".")
	if len(n.whole) > t.whole && !t.has["RN"] {
		n.whole, n.fraction, n.hasPoint = strings.Repeat("#", t.whole), strings.Repeat("#", t.fraction), t.has["."]
	}
	return t.write(n), nil
}

type numeral struct {
	whole, fraction    string
	negative, hasPoint bool
}

// runsOut reports whether the template has a point that n lacks. The output then ends there.
func (t *numberTemplate) runsOut(n numeral) bool { return t.has["."] && !n.hasPoint }

// fixed rounds a number to the template's digits. A float shows only those that it reliably has.
func (t *numberTemplate) fixed(v any, kind *types.Type) string {
	f, isFloat := v.(float64)
	if !isFloat {
		shifted := new(apd.Decimal).Set(v.(*apd.Decimal))
		shifted.Exponent += int32(t.shift)
		return value.Round(shifted, t.fraction).Text('f')
	}
	if f *= math.Pow10(t.shift); math.IsInf(f, 0) {
		return choose(f < 0, "-Infinity", "Infinity")
	}
	reliable := choose(kind == types.Float4, 6, 15) - len(strconv.FormatFloat(math.Abs(f), 'f', 0, 64))
	return strconv.FormatFloat(f, 'f', max(0, min(t.fraction, reliable)), 64)
}

func (t *numberTemplate) scientific(v any) string {
	f, isFloat := v.(float64)
	if !isFloat {
		f = outline(v.(*apd.Decimal))
	}
	sign := choose(math.Signbit(f), "-", " ")
	switch {
	case math.IsNaN(f), math.IsInf(f, 0):
		return " " + strings.Repeat("#", t.whole) + "." + strings.Repeat("#", t.fraction+4)
	case isFloat:
		return sign + strconv.FormatFloat(math.Abs(f), 'e', t.fraction, 64)
	}
	d := v.(*apd.Decimal)
	power := choose(d.IsZero(), 0, value.WholeDigits(d)-1)
	mantissa := value.Round(apd.NewWithBigInt(&d.Coeff, d.Exponent-int32(power)), t.fraction)
	return fmt.Sprintf("%s%se%+03d", sign, mantissa.Text('f'), power)
}

// cell is what one digit position, or the point, shows.
type cell struct {
	text    string
	isDigit bool
}

// cells lays out the digits, with the signs that cling to them.
func (t *numberTemplate) cells(n numeral) []cell {
	whole, fraction := n.whole, n.fraction
	if t.has["FM"] {
		fraction = fraction[:max(len(strings.TrimRight(fraction, "0")), min(len(fraction), t.zerosEnd-t.whole))]
	}
	if whole == "0" && t.fraction > 0 && t.firstZero >= t.whole && fraction != "" {
		whole = ""
	}
	whole = strings.Repeat("0", max(0, t.whole-t.firstZero-len(whole))) + whole
	first := max(0, t.whole-len(whole))
	cells := make([]cell, first, t.whole+t.fraction+1)
	for i := range cells {
		cells[i].text = choose(t.has["FM"], "", " ")
	}
	for _, r := range whole + choose(n.hasPoint, ".", "") + fraction {
		cells = append(cells, cell{string(r), r != '.'})
	}
	if first < len(cells) {
		before, after := t.signs(n.negative)
		cells[first].text = before + cells[first].text
		cells[len(cells)-1].text += choose(t.runsOut(n), "", after)
	}
	return cells
}

func (t *numberTemplate) signs(negative bool) (before, after string) {
	blank, sign := choose(t.has["FM"], "", " "), choose(negative, "-", "+")
	switch {
	case t.has["MI"], t.has["SG"]:
		return "", ""
	case t.has["S"]:
		return choose(t.signLeads, sign, ""), choose(t.signLeads, "", sign)
	case t.has["PR"]:
		return choose(negative, "<", blank), choose(negative, ">", blank)
	}
	return choose(negative, "-", blank), ""
}

func (t *numberTemplate) write(n numeral) string {
	whole, negative := n.whole, n.negative
	cells, blank := t.cells(n), choose(t.has["FM"], "", " ")
	var out strings.Builder
	var last cell
	for _, e := range t.elements {
		switch e.keyword {
		case "":
			out.WriteString(e.text)
		case "9", "0", ".":
			if len(cells) == 0 && t.runsOut(n) {
				return out.String()
			}
			if last = (cell{}); len(cells) > 0 && !t.has["RN"] {
				last, cells = cells[0], cells[1:]
			}
			out.WriteString(last.text)
		case ",", "G":
			out.WriteString(choose(last.isDigit, ",", blank))
		case "L":
			out.WriteString(" ")
		case "MI":
			out.WriteString(choose(negative, "-", blank))
		case "PL":
			out.WriteString(choose(negative, blank, "+"))
		case "SG":
			out.WriteString(choose(negative, "-", "+"))
		case "TH":
			if !negative && !t.has["."] && !t.has["RN"] && whole != "" && isDigit(whole[0]) {
				out.WriteString(inCaseOf(e.text, ordinalSuffix(whole)))
			}
		case "RN":
			letters := strings.Repeat("#", 15)
			if n, _ := strconv.Atoi(whole); !negative && n >= 1 && n <= 3999 {
				letters = roman(n)
			}
			fmt.Fprintf(&out, "%*s", 15*len(blank), inCaseOf(e.text, letters))
		}
	}
	return out.String()
}
