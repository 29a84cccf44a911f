package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"
)

var formattingFunctions = library{
	"to_char(timestamp|timestamptz|interval,text)":  formatMoment,
	"to_date(text,text) to_timestamp(text,text)":    scanMoment,
	"to_char(int4|int8|float4|float8|numeric,text)": formatNumber,
	"to_number(text,text)":                          scanNumber,
}

const maxTemplateBytes = 1 << 20

// element is one keyword of a template, or one character of its other text.
type element struct {
	keyword string // in capitals; empty for text
	text    string // as written
	quoted  bool
	fill    bool   // the prefix FM or TM
	ordinal string // the suffix TH or th
}

func (e element) isOneOf(keywords ...string) bool { return slices.Contains(keywords, e.keyword) }

// splitTemplate takes the first of the keywords that fits, in capitals, in small letters, or as spelled in the list.
func splitTemplate(template string, keywords []string) ([]element, error) {
	if len(template) > maxTemplateBytes {
		return nil, tooLarge()
	}
	var elements []element
	for quoted := false; template != ""; {
		if word := keywordAt(template, keywords); word != "" && !quoted {
			elements, template = append(elements, element{keyword: strings.ToUpper(word), text: word}), template[len(word):]
			continue
		}
		if template[0] == '"' {
			quoted, template = !quoted, template[1:]
			continue
		}
		if len(template) > 1 && template[0] == '\\' && (quoted || template[1] == '"') {
			template = template[1:]
		}
		_, size := utf8.DecodeRuneInString(template)
		elements, template = append(elements, element{text: template[:size], quoted: quoted}), template[size:]
	}
	return elements, nil
}

func keywordAt(template string, keywords []string) string {
	for _, keyword := range keywords {
		word := template[:min(len(keyword), len(template))]
		if strings.EqualFold(word, keyword) && (word == keyword || word == strings.ToUpper(keyword) || word == strings.ToLower(keyword)) {
			return word
		}
	}
	return ""
}

// inCaseOf writes a capitalized word in the letter case of a keyword.
func inCaseOf(keyword, word string) string {
	switch keyword {
	case strings.ToUpper(keyword):
		return strings.ToUpper(word)
	case strings.ToLower(keyword):
		return strings.ToLower(word)
	}
	return word
}

func ordinalSuffix(number string) string {
	last := strings.IndexByte("123", number[len(number)-1])
	if last < 0 || len(number) > 1 && number[len(number)-2] == '1' {
		return "th"
	}
	return [...]string{"st", "nd", "rd"}[last]
}

func roman(n int) string {
	var text string
	for i, symbol := range []string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"} {
		worth := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}[i]
		text, n = text+strings.Repeat(symbol, n/worth), n%worth
	}
	return text
}

var momentKeywords = strings.Fields(`FM TM FX TH SP A.D. A.M. AD AM B.C. BC CC Day DDD DD Dy D FF1 FF2 FF3 FF4 FF5 FF6 HH24 HH12 HH
	IDDD ID IW IYYY IYY IY I J MI MM Month Mon MS OF P.M. PM Q RM SSSSS SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y`)

// momentTemplate attaches prefixes and suffixes to their keywords.
func (s *site) momentTemplate(template string) ([]element, error) {
	return compileOnce(s, template, "", func() ([]element, error) {
		pieces, err := splitTemplate(template, momentKeywords)
		var elements []element
		fill, afterKeyword := false, false
		for _, e := range pieces {
			isSuffix := e.isOneOf("TH", "SP")
			switch {
			case e.keyword == "FM", e.keyword == "TM":
			case isSuffix && afterKeyword:
				elements[len(elements)-1].ordinal = choose(e.keyword == "TH", e.text, "")
			case isSuffix:
				elements = append(elements, element{text: e.text[:1]}, element{text: e.text[1:]})
			default:
				e.fill = fill
				elements = append(elements, e)
			}
			fill = e.isOneOf("FM", "TM")
			afterKeyword = e.keyword != "" && !fill && !isSuffix
		}
		return elements, err
	})
}
