package onboard

import (
	"slices"
	"strings"

	"portico/catalog"
	"portico/config"
	"portico/internal/builtin"
	"portico/internal/types"
)

type measure struct {
	name string
	kind config.MeasureKind
	sql  string
}

// What the words in a number's name say of it. A label is no amount, and a level has an average but no meaningful sum.
var (
	labelWords = strings.Fields(`id key pk fk sk no nr num number code zip postcode phone year month day week quarter hour
		version status type rank position lat latitude lon lng longitude at date time timestamp`)
	levelWords = strings.Fields(`price rate ratio pct percent percentage score rating age temperature avg average mean median
		min max per unit limit`)
	amountWords = strings.Fields(`amount amt total subtotal sum quantity qty units count cost revenue sales profit margin income
		spend fee tax discount freight balance budget salary pay paid charge value weight volume duration seconds minutes hours
		bytes cents points views clicks impressions visits stock`)
)

// isAmong also knows plurals.
func isAmong(list []string) func(word string) bool {
	return func(word string) bool {
		return slices.Contains(list, word) || slices.Contains(list, strings.TrimSuffix(word, "s"))
	}
}

// aggregates are those that make sense for a column. A fraction is taken for an amount, and a whole number only by its name.
func (n *node) aggregates(c *column) []config.MeasureKind {
	parts, whole := words(c.Name), c.declared.IsInteger()
	if _, scale, declared := c.declared.Digits(); declared && scale <= 0 {
		whole = true
	}
	isNumber := whole || c.declared.IsFloat() || c.declared.Type == types.Numeric
	switch {
	case !isNumber || len(parts) == 0 || c.refers || c.referred || slices.Contains(n.table.Key, c.Name):
	case slices.Contains(labelWords, parts[len(parts)-1]) && !slices.Contains(parts, "per") || parts[0] == "id":
	case slices.ContainsFunc(parts, func(word string) bool { return slices.Contains(levelWords, word) }) && !slices.Contains(parts, "total"):
		return []config.MeasureKind{config.Avg}
	case !whole || slices.ContainsFunc(parts, isAmong(amountWords)):
		return []config.MeasureKind{config.Sum, config.Avg}
	}
	return nil
}

func (n *node) addMeasures() {
	fields := namespace{}
	for _, c := range n.columns {
		fields.reserve(c.Name)
	}
	add := func(name string, kind config.MeasureKind, sql string) {
		if len(n.columns)+len(n.measures) < catalog.MaxColumns {
			n.measures = append(n.measures, measure{fields.claim(plainName(name, catalog.MaxNameBytes)), kind, sql})
		}
	}
	add(plainName(n.name, catalog.MaxNameBytes-len("_count"))+"_count", config.Count, "")
	for _, c := range n.columns {
		for _, kind := range n.aggregates(c) {
			prefix := string(kind)
			if kind == config.Sum && !slices.Contains(words(c.Name), "total") && !fields.has(plainName("total_"+c.Name, catalog.MaxNameBytes)) {
				prefix = "total"
			}
			add(prefix+"_"+c.Name, kind, builtin.QuoteIdent(c.Name))
		}
	}
}
