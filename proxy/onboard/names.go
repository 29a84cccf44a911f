package onboard

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"portico/catalog"
)

// maxWorkspaceBytes leaves room for a deployment's name in that of a database.
const maxWorkspaceBytes = 40

var (
	wordStart  = regexp.MustCompile(`([\p{Ll}\pN])(\p{Lu})`)
	separators = regexp.MustCompile(`[^\pL\pN\pM]+`)
)

// words splits a name at punctuation and at changes of case, and lowers it.
func words(name string) []string {
	return strings.Fields(strings.ToLower(separators.ReplaceAllString(wordStart.ReplaceAllString(name, "$1 $2"), " ")))
}

// plainName is a name in snake case, or empty if it has no letter or digit.
func plainName(name string, maxBytes int) string {
	return strings.TrimRight(clip(strings.Join(words(name), "_"), maxBytes), "_")
}

func clip(name string, maxBytes int) string {
	return strings.ToValidUTF8(name[:min(len(name), maxBytes)], "")
}

// holdable is the name itself if a project can hold it, and otherwise something like it.
func holdable(name string) string {
	if catalog.IsValidName(name) {
		return name
	}
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '*' }), " ")
	if name == "" {
		return "unnamed"
	}
	return strings.TrimSpace(clip(name, catalog.MaxNameBytes))
}

// namespace gives out names that differ by more than their letter case.
// For each that is taken, it has the last number that was tried after it.
type namespace map[string]int

func (n namespace) has(name string) bool { return n[strings.ToLower(name)] > 0 }

func (n namespace) reserve(name string) { n[strings.ToLower(name)] = 1 }

// claim takes the wanted name, or else that name and a number.
func (n namespace) claim(wanted string) string {
	name, key := wanted, strings.ToLower(wanted)
	for n.has(name) {
		n[key]++
		suffix := "_" + strconv.Itoa(n[key])
		name = clip(wanted, catalog.MaxNameBytes-len(suffix)) + suffix
	}
	n.reserve(name)
	return name
}

// newFileNames starts with the names that Windows keeps for devices.
func newFileNames() namespace {
	names := namespace{"con": 1, "prn": 1, "aux": 1, "nul": 1}
	for i := range 10 {
		names.reserve("com" + strconv.Itoa(i))
		names.reserve("lpt" + strconv.Itoa(i))
	}
	return names
}
