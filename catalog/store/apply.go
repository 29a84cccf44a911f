package store

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"portico/config"
)

// ApplyOptions adjust Apply.
type ApplyOptions struct {
	Author, Message string
	// Seen is a version whose edits, and those before it, may be overwritten.
	Seen   int64
	DryRun bool
}

// Apply makes a workspace equal a project, and creates it if need be. Mistakes in the project's files are
// config.Mistakes. If it would undo an edit that the source has not seen, the error is *UnseenEdits.
func (s *Store) Apply(ctx context.Context, source *Source, options ApplyOptions) (Outcome, error) {
	before, err := s.Heads(ctx)
	if err != nil {
		return Outcome{}, err
	}
	env := newEnvironment()
	project, parts, _ := config.Split(source.files, source.dir, env.vet) // the check repeats the mistakes
	workspace := project.Workspace.Text
	if len(env.unset) > 0 {
		stored, err := s.read(ctx, workspace, Newest)
		if err != nil && !errors.Is(err, ErrNoWorkspace) {
			return Outcome{}, err
		}
		env.borrow(stored.objects)
		project, parts, _ = config.Split(source.files, source.dir, env.vet)
	}
	if err := s.check(project); err != nil {
		return Outcome{}, err
	}
	outcome, err := s.perform(ctx, edit{
		workspace: workspace, creates: true, dryRun: options.DryRun, sources: source.names,
		note: Note{options.Author, cmp.Or(options.Message, "apply "+source.label), source.commit},
		next: func(head snapshot) (objects, error) {
			next := objects{}
			for _, part := range parts {
				o, err := env.conceal(part, head.objects[Ref{part.Kind, part.Name}])
				if err != nil {
					return nil, err
				}
				next.put(o)
			}
			seen, err := lastSeen(ctx, s.session, workspace, source)
			if err != nil {
				return nil, err
			}
			// What was applied after the files were read is news to them, even if it came from the same folder.
			return next, s.guardEdits(ctx, head, next, max(options.Seen, min(seen, versionAmong(before, head.ID))))
		},
	})
	outcome.Unset = slices.Sorted(maps.Keys(env.unset))
	return outcome, err
}

func versionAmong(heads []Head, id string) int64 {
	if i := slices.IndexFunc(heads, func(h Head) bool { return h.ID == id }); i >= 0 {
		return heads[i].Version
	}
	return 0
}
