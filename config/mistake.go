package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"portico/internal/suggest"
)

// Position is a place in a project. File is a path from the project's folder. Line and Column count
// from 1, and Column counts characters.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Mistake is something wrong in a project. Its message holds no secret.
type Mistake struct {
	At      Position
	Message string
}

func (m Mistake) String() string { return m.At.String() + ": " + m.Message }

// Mistakes is the error of a project that fails its checks.
type Mistakes []Mistake

// Error has one line for each mistake.
func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		lines[i] = mistake.String()
	}
	return strings.Join(lines, "\n")
}

// Err is nil if there are no mistakes. Otherwise it is the Mistakes, sorted by position and without repeats.
func (m Mistakes) Err() error {
	if len(m) == 0 {
		return nil
	}
	return Mistakes(slices.Compact(slices.SortedFunc(slices.Values(m), func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line),
			cmp.Compare(a.At.Column, b.At.Column), cmp.Compare(a.Message, b.Message))
	})))
}

// maxListed is how many known names still help as a list.
const maxListed = 16

// Advice ends a message about an unknown name: with the nearest known one, or else with all of them if they are few.
func Advice(name string, known []string) string {
	if nearest := suggest.Nearest(name, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(known) == 0 || len(known) > maxListed {
		return ""
	}
	return "; expected one of: " + strings.Join(known, ", ")
}
