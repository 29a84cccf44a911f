package catalog

import (
	"strings"
	"unicode"

	"portico/config"
)

const (
	// MaxNameBytes is where PostgreSQL and its clients cut a name short.
	MaxNameBytes = 63
	// maxAdvised bounds the searches for a near name, each of which reads all the known ones.
	maxAdvised = 200
)

// scope holds the names of one kind, and reports those that are invalid, repeated or unknown.
type scope[T any] struct {
	*builder
	kind   string
	values map[string]T
	places map[string]config.Position
	names  []string
}

func newScope[T any](b *builder, kind string) *scope[T] {
	return &scope[T]{builder: b, kind: kind, values: map[string]T{}, places: map[string]config.Position{}}
}

func (s *scope[T]) declare(name config.Name, value T) {
	if name.Text == "" {
		return
	}
	s.checkName(s.kind, name)
	if first, taken := s.places[name.Text]; taken {
		s.mistake(name, "%s %q is already declared at %s", s.kind, name.Text, first)
		return
	}
	s.values[name.Text], s.places[name.Text], s.names = value, name.At, append(s.names, name.Text)
}

// find gives the zero value for a name that is unknown, or whose absence was reported when it was read.
func (s *scope[T]) find(name config.Name) T {
	value, ok := s.values[name.Text]
	if !ok {
		s.unknown(s.kind, name, func() []string { return s.names })
	}
	return value
}

func (b *builder) unknown(kind string, name config.Name, known func() []string) {
	if len(b.project.Mistakes) > 0 && (b.project.Partial || name.Text == "") {
		return
	}
	advice := ""
	if len(b.mistakes) < maxAdvised {
		advice = config.Advice(name.Text, known())
	}
	b.mistake(name, "unknown %s %q%s", kind, name.Text, advice)
}

// IsValidName reports whether a project can give something this name.
func IsValidName(text string) bool {
	return len(text) <= MaxNameBytes && text != wildcard && strings.TrimSpace(text) == text && !strings.ContainsFunc(text, unicode.IsControl)
}

func (b *builder) checkName(kind string, name config.Name) {
	switch text := name.Text; {
	case IsValidName(text):
	case len(text) > MaxNameBytes:
		b.mistake(name, "a %s's name can be at most %d bytes long", kind, MaxNameBytes)
	case text == wildcard:
		b.mistake(name, "a %s cannot be named %q", kind, wildcard)
	default:
		b.mistake(name, "%s name %q has a control character, or a space at one end", kind, text)
	}
}

// findAll finds each name of a list, in which a repeat is probably a slip for another name.
func (s *scope[T]) findAll(names []config.Name) []T {
	values, listed := make([]T, len(names)), map[string]bool{}
	for i, name := range names {
		if listed[name.Text] && name.Text != "" {
			s.mistake(name, "%s %q is listed twice", s.kind, name.Text)
		}
		values[i], listed[name.Text] = s.find(name), true
	}
	return values
}
