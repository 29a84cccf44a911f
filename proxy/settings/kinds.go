package settings

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// Kind is the values that a setting takes.
type Kind struct {
	// Type is pg_settings.vartype.
	Type string
	// normalize gives the text that SHOW prints. Only DateStyle builds on the current value.
	normalize func(text, current string) (string, error)
	units     []unit
}

// BaseUnit is the unit that a bare number counts, if the kind has units.
func (k Kind) BaseUnit() string {
	if i := slices.IndexFunc(k.units, func(u unit) bool { return u.size == 1 }); i >= 0 {
		return k.units[i].name
	}
	return ""
}

// InBaseUnit gives a value as pg_settings shows it.
func (k Kind) InBaseUnit(text string) string {
	if k.units == nil {
		return text
	}
	amount, _ := measure(text, k.units)
	return strconv.Itoa(int(amount))
}

// The two ways to refuse a value. Store.Set adds the setting's name and the value.
var (
	errInvalid     = errors.New("invalid value")
	errUnsupported = errors.New("unsupported value")
)

var (
	anyText  = text(func(text, _ string) (string, error) { return text, nil })
	duration = integer(0, math.MaxInt32, milliseconds)
	boolean  = Kind{Type: "bool", normalize: func(text, _ string) (string, error) {
		on, err := value.Parse(types.Bool, text, value.Standard)
		if err != nil {
			return "", errInvalid
		}
		if on == true {
			return "on", nil
		}
		return "off", nil
	}}
	cost = Kind{Type: "real", normalize: func(text, _ string) (string, error) {
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || number < 0 || math.IsNaN(number) {
			return "", errInvalid
		}
		return strconv.FormatFloat(number, 'g', 6, 64), nil
	}}
)

func text(normalize func(text, current string) (string, error)) Kind {
	return Kind{Type: "string", normalize: normalize}
}

func oneOf(choices ...string) Kind {
	return Kind{Type: "enum", normalize: func(text, _ string) (string, error) {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return "", errInvalid
		}
		return text, nil
	}}
}

// only narrows a kind to the values that Portico can honour.
func (k Kind) only(honoured ...string) Kind {
	return Kind{Type: k.Type, normalize: func(text, current string) (string, error) {
		text, err := k.normalize(text, current)
		if err == nil && !slices.Contains(honoured, text) {
			return "", errUnsupported
		}
		return text, err
	}}
}

// A unit's size is in the setting's base unit. Lists run from the largest unit down.
type unit struct {
	name string
	size float64
}

var (
	milliseconds = []unit{{"d", 86400e3}, {"h", 3600e3}, {"min", 60e3}, {"s", 1e3}, {"ms", 1}, {"us", 1e-3}}
	seconds      = []unit{{"d", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}, {"ms", 1e-3}}
	kilobytes    = []unit{{"TB", 1 << 30}, {"GB", 1 << 20}, {"MB", 1 << 10}, {"kB", 1}, {"B", 1.0 / 1024}}

	quantity = regexp.MustCompile(`^\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*([a-zA-Z]*)\s*$`)
)

func integer(least, most float64, units []unit) Kind {
	return Kind{Type: "integer", units: units, normalize: func(text, _ string) (string, error) {
		amount, ok := measure(text, units)
		if !ok || amount < least || amount > most {
			return "", errInvalid
		}
		for _, u := range units {
			if amount > 0 && math.Mod(amount, u.size) == 0 {
				return strconv.Itoa(int(amount/u.size)) + u.name, nil
			}
		}
		return strconv.Itoa(int(amount)), nil
	}}
}

// measure reads a number with an optional unit, as a whole number of the base unit.
func measure(text string, units []unit) (float64, bool) {
	parts := quantity.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	amount, err := strconv.ParseFloat(parts[1], 64)
	if parts[2] != "" {
		i := slices.IndexFunc(units, func(u unit) bool { return u.name == parts[2] })
		if i < 0 {
			return 0, false
		}
		amount *= units[i].size
	}
	return math.RoundToEven(amount), err == nil
}

const maxName = 63

func printable(text, _ string) (string, error) {
	name := []byte(text[:min(len(text), maxName)])
	for i, c := range name {
		if c < ' ' || c > '~' {
			name[i] = '?'
		}
	}
	return string(name), nil
}

var (
	punctuation    = regexp.MustCompile(`[^a-z0-9]`)
	otherEncodings = regexp.MustCompile(`^(latin\d+|win(dows)?\d*|iso8859\d+|euc[a-z0-9]+|koi8[ru]?|(s|shift)jis(2004)?|big5|gbk|gb18030|uhc|johab|muleinternal)$`)
)

// encoding ignores case and punctuation, as PostgreSQL does. SQL_ASCII asks for no conversion.
func encoding(text, _ string) (string, error) {
	switch name := punctuation.ReplaceAllString(strings.ToLower(text), ""); {
	case name == "utf8" || name == "unicode":
		return "UTF8", nil
	case name == "sqlascii":
		return "SQL_ASCII", nil
	case otherEncodings.MatchString(name):
		return "", errUnsupported
	}
	return "", errInvalid
}

// CheckEncoding fails unless Portico can write the named encoding.
func CheckEncoding(name string) error {
	_, err := encoding(name, "")
	return explain(err, "encoding", name)
}

var dateOrders = map[string]string{
	"ymd": "YMD", "dmy": "DMY", "euro": "DMY", "european": "DMY", "mdy": "MDY", "us": "MDY", "noneuro": "MDY", "noneuropean": "MDY",
}

func dateStyle(text, current string) (string, error) {
	words, ok := splitNames(text)
	if !ok {
		return "", errInvalid
	}
	style := ""
	for _, word := range words {
		order, isOrder := dateOrders[strings.ToLower(word)]
		switch {
		case isOrder && (style == "" || style == "ISO, "+order):
			style = "ISO, " + order
		case word == "default":
			current = "ISO, MDY"
		case word == "sql" || word == "postgres" || word == "german":
			return "", errUnsupported
		case word != "iso":
			return "", errInvalid
		}
	}
	if style == "" {
		return current, nil
	}
	return style, nil
}

func timeZone(text, _ string) (string, error) {
	zone, err := value.LoadZone(text)
	if err != nil {
		return "", err
	}
	return zone.String(), nil
}

func schemaList(text, _ string) (string, error) {
	if _, ok := splitNames(text); !ok {
		return "", errInvalid
	}
	return text, nil
}

var listedName = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|([^\s,"][^\s,]*))\s*(,?)`)

// splitNames reads names between commas. Those without quotes are folded to lower case.
func splitNames(text string) (names []string, ok bool) {
	for more := strings.TrimSpace(text) != ""; more; {
		parts := listedName.FindStringSubmatch(text)
		if parts == nil {
			return nil, false
		}
		names = append(names, strings.ReplaceAll(parts[1], `""`, `"`)+strings.ToLower(parts[2]))
		text, more = text[len(parts[0]):], parts[3] != ""
	}
	return names, strings.TrimSpace(text) == ""
}

// explain turns a kind's refusal into the client's error.
func explain(err error, name, text string) error {
	switch {
	case errors.Is(err, errInvalid):
		return Invalid(name, text)
	case errors.Is(err, errUnsupported):
		return sqlerr.Unsupported("%s = %q", name, text)
	}
	return err
}
