package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"portico/config"
)

// Action is what a version did to an object. Its values are stored.
type Action string

// The actions.
const (
	Added   Action = "added"
	Changed Action = "changed"
	Removed Action = "removed"
)

// Change is how one object differs between two versions.
type Change struct {
	Ref
	Action        Action
	before, after object
}

func (c Change) String() string { return string(c.Action) + " " + c.Ref.String() }

func changesBetween(before, after objects) (changes []Change) {
	for ref, o := range after {
		if was, ok := before[ref]; !ok {
			changes = append(changes, Change{ref, Added, was, o})
		} else if !was.equal(o) {
			changes = append(changes, Change{ref, Changed, was, o})
		}
	}
	for ref, was := range before {
		if _, ok := after[ref]; !ok {
			changes = append(changes, Change{Ref: ref, Action: Removed, before: was})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return a.compare(b.Ref) })
	return changes
}

// Diff gives the lines that differ, as in a unified diff. Of a secret it says only that it changed.
func (c Change) Diff() (lines []string) {
	if c.Kind == config.ScriptKind { // a script may hold credentials
		return nil
	}
	unified := diff.Diff("", []byte(shown(c.before)), "", []byte(shown(c.after)))
	for line := range strings.Lines(string(unified)) {
		if line = strings.TrimRight(line, "\r\n"); !strings.HasPrefix(line, "@@") && lines != nil {
			lines = append(lines, line)
		} else if lines != nil {
			lines = append(lines, "  ...")
		} else if strings.HasPrefix(line, "@@") { // the header ends
			lines = []string{}
		}
	}
	if c.Action != Changed {
		return lines
	}
	for _, name := range slices.Sorted(maps.Keys(c.after.Variables)) {
		if was, ok := c.before.Variables[name]; ok && was != c.after.Variables[name] {
			lines = append(lines, fmt.Sprintf("~ ${%s} has a new value", name))
		}
	}
	if c.before.verifier != c.after.verifier {
		lines = append(lines, "~ the password is new")
	}
	if c.before.Place != c.after.Place {
		lines = append(lines, fmt.Sprintf("~ it moves from place %d to %d among its dataset's gates", c.before.Place+1, c.after.Place+1))
	}
	return lines
}

// shown is empty for an object that is absent or damaged.
func shown(o object) string {
	text, _ := o.Text()
	return text
}
