package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// UnseenEdits are those that an apply would have undone.
type UnseenEdits struct {
	Head
	// Versions have only the changes in question.
	Versions []Version
}

const maxNamedEdits = 20

func (u *UnseenEdits) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "workspace %s has edits that these files have not seen, and would undo:\n", u.Workspace)
	named := 0
	for _, v := range u.Versions {
		for _, c := range v.Changes {
			if named++; named <= maxNamedEdits {
				fmt.Fprintf(&text, "  %s, in version %d by %s at %s\n", c, v.Number, v.Author, v.At.UTC().Format(time.RFC3339))
			}
		}
	}
	if named > maxNamedEdits {
		fmt.Fprintf(&text, "  and %d more\n", named-maxNamedEdits)
	}
	fmt.Fprintf(&text, "To keep them, copy them from `portico export`. To undo them, apply with --seen %d.", u.Version)
	return text.String()
}

// guardEdits fails if next changes an object that is no longer as it was in the version seen.
func (s *Store) guardEdits(ctx context.Context, head snapshot, next objects, seen int64) (err error) {
	if seen >= head.Version {
		return nil
	}
	var base snapshot
	if seen > 0 {
		if base, err = s.read(ctx, head.Workspace, seen); err != nil {
			return err
		}
	}
	edited, undone := map[Ref]bool{}, map[Ref]bool{}
	for _, c := range changesBetween(base.objects, head.objects) {
		edited[c.Ref] = true
	}
	for _, c := range changesBetween(head.objects, next) {
		if edited[c.Ref] {
			undone[c.Ref] = true
		}
	}
	if len(undone) == 0 {
		return nil
	}
	versions, err := versionsAfter(ctx, s.session, head.Workspace, seen)
	if err != nil {
		return err
	}
	unseen := &UnseenEdits{Head: head.Head}
	for _, v := range slices.Backward(versions) {
		v.Changes = slices.DeleteFunc(v.Changes, func(c Change) bool { return !undone[c.Ref] })
		if v.Number <= head.Version && len(v.Changes) > 0 {
			unseen.Versions = append(unseen.Versions, v)
		}
	}
	return unseen
}

// everySource marks a version that holds nothing worth keeping.
const everySource = "*"

func lastSeen(ctx context.Context, tx session, workspace string, source *Source) (seen int64, err error) {
	type mark struct {
		source  string
		version int64
	}
	marks, err := collect(ctx, tx, func(m *mark) []any { return []any{&m.source, &m.version} },
		`SELECT source, version FROM portico_sources WHERE workspace = $1`, workspace)
	for _, m := range marks {
		if m.source == everySource || slices.Contains(source.names, m.source) || source.ancestors[m.source] {
			seen = max(seen, m.version)
		}
	}
	return seen, err
}

func markSources(ctx context.Context, tx session, head Head, sources []string) error {
	rows := make([][]any, len(sources))
	for i, source := range sources {
		rows[i] = []any{head.Workspace, source, head.Version}
	}
	return tx.insert(ctx, `INSERT INTO portico_sources (workspace, source, version) VALUES %s
		ON CONFLICT (workspace, source) DO UPDATE SET version = excluded.version`, rows)
}
