package settings

import (
	"maps"
	"strconv"
	"strings"
	"time"

	"portico/internal/value"
)

// Values is the state of every setting at one moment. It never changes, so a savepoint is a pointer.
type Values struct {
	// changed holds the settings that differ from their defaults, by their definition's name.
	changed map[string]string

	// The settings that each statement needs, decoded.
	Style                                                   Style
	SearchPath                                              []string
	StatementTimeout, IdleTimeout, IdleInTransactionTimeout time.Duration
	DefaultIsolation                                        string
}

// Style is the settings that govern the text of values.
type Style struct {
	Zone                     *time.Location
	DateOrder, IntervalStyle string
	ExtraFloatDigits         int
}

var defaults = func() *Values {
	v := &Values{Style: Style{Zone: time.UTC}}
	for _, d := range all {
		if d.Name != "TimeZone" {
			v.decode(d.Name, d.Default)
		}
	}
	return v
}()

// Text is what SHOW gives for the setting with exactly this name.
func (v *Values) Text(name string) string {
	if text, ok := v.changed[name]; ok {
		return text
	}
	if d := Find(name); d != nil {
		return d.Default
	}
	return ""
}

// with takes text that its kind has normalized.
func (v *Values) with(name, text string) *Values {
	if old, ok := v.changed[name]; ok && old == text {
		return v
	}
	next := *v
	next.changed = make(map[string]string, len(v.changed)+1)
	maps.Copy(next.changed, v.changed)
	next.changed[name] = text
	next.decode(name, text)
	return &next
}

func (v *Values) decode(name, text string) {
	switch name {
	case "TimeZone":
		if zone, err := value.LoadZone(text); err == nil {
			v.Style.Zone = zone
		}
	case "DateStyle":
		v.Style.DateOrder = strings.TrimPrefix(text, "ISO, ")
	case "IntervalStyle":
		v.Style.IntervalStyle = text
	case "extra_float_digits":
		v.Style.ExtraFloatDigits, _ = strconv.Atoi(text)
	case SearchPath:
		v.SearchPath, _ = splitNames(text)
	case "statement_timeout":
		v.StatementTimeout = timeout(text)
	case "idle_session_timeout":
		v.IdleTimeout = timeout(text)
	case "idle_in_transaction_session_timeout":
		v.IdleInTransactionTimeout = timeout(text)
	case "default_" + Isolation:
		v.DefaultIsolation = text
	}
}

func timeout(text string) time.Duration {
	amount, _ := measure(text, milliseconds)
	return time.Duration(amount) * time.Millisecond
}
