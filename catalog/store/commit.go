package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"portico/config"
)

// Outcome is what an edit did, or in a dry run would do.
type Outcome struct {
	// Head is the new version. If there are no changes, it is the one that was there.
	Head
	Changes []Change
	// Unset are the variables that an applied project lacked, whose stored values were kept.
	Unset []string
}

// edit is a way to make a workspace's next version.
type edit struct {
	workspace string
	note      Note
	// next gives the objects of the new version, and leaves head's as they are.
	// It is called again whenever another edit commits first.
	next func(head snapshot) (objects, error)
	// creates allows a workspace that does not exist, whose head then has version 0.
	creates, dryRun bool
	// sources are recorded as equal to the result.
	sources []string
}

var errOvertaken = errors.New("another edit committed first")

// perform holds no lock while it reads and checks, and commits only on top of the version that it read.
func (s *Store) perform(ctx context.Context, e edit) (Outcome, error) {
	for {
		if outcome, err := s.attempt(ctx, e); !errors.Is(err, errOvertaken) {
			return outcome, err
		}
	}
}

func (s *Store) attempt(ctx context.Context, e edit) (Outcome, error) {
	head, err := s.read(ctx, e.workspace, Newest)
	if errors.Is(err, ErrNoWorkspace) && e.creates {
		err = checkWorkspaceName(e.workspace)
	}
	if err != nil {
		return Outcome{}, err
	}
	next, err := e.next(head)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Head: head.Head, Changes: changesBetween(head.objects, next)}
	if len(outcome.Changes) > 0 {
		if err := s.verify(e.workspace, next); err != nil {
			return Outcome{}, err
		}
		outcome.ID, outcome.Version = cmp.Or(head.ID, rand.Text()), head.Version+1
	}
	if e.dryRun {
		_, _, err := s.sealingKey(ctx, s.session, outcome, head.wrapped)
		return outcome, err
	}
	return outcome, s.writing(ctx, func(tx session) error {
		now, err := readHead(ctx, tx, e.workspace)
		if err != nil && !errors.Is(err, ErrNoWorkspace) {
			return err
		}
		if now.Head != head.Head {
			return errOvertaken
		}
		if len(outcome.Changes) > 0 {
			if err := s.save(ctx, tx, outcome, e.note, now.wrapped); err != nil {
				return err
			}
		}
		return markSources(ctx, tx, outcome.Head, e.sources)
	})
}

// checkWorkspaceName keeps a database name such as a___b from meaning two workspaces.
func checkWorkspaceName(name string) error {
	if name == "" || strings.HasSuffix(name, "_") {
		return errors.New("the name of a stored workspace cannot be empty or end with an underscore")
	}
	return nil
}

// verify checks a version in the form in which servers will read it.
func (s *Store) verify(workspace string, next objects) error {
	project, err := next.project(workspace)
	if err != nil {
		return err
	}
	return Explain(s.check(project))
}

// Explain words the mistakes in a stored version, whose entries are in no file. Other errors stay as they are.
func Explain(err error) error {
	mistakes, ok := errors.AsType[config.Mistakes](err)
	if !ok {
		return err
	}
	lines := make([]string, len(mistakes))
	for i, m := range mistakes {
		if lines[i] = m.String(); !config.IsProjectFile(m.At.File) {
			lines[i] = m.At.File + ": " + m.Message
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (s *Store) save(ctx context.Context, tx session, outcome Outcome, note Note, wrapped string) error {
	workspace := outcome.Workspace
	d, wrapped, err := s.sealingKey(ctx, tx, outcome, wrapped)
	if err != nil {
		return err
	}
	rows := make([][]any, len(outcome.Changes))
	for i, c := range outcome.Changes {
		o := c.after
		rows[i] = []any{workspace, c.Kind, c.Name, outcome.Version, string(c.Action), o.Place, o.Body, o.verifier, o.seal(d, workspace)}
	}
	err = tx.insert(ctx, `INSERT INTO portico_objects (workspace, kind, name, version, action, place, body, verifier, secrets) VALUES %s`, rows)
	if err != nil {
		return err
	}
	err = tx.insert(ctx, `INSERT INTO portico_versions (workspace, version, format, author, message, git_commit, made_at) VALUES %s`,
		[][]any{{workspace, outcome.Version, format, oneLine(note.Author), oneLine(note.Message), note.Commit, time.Now().UnixMicro()}})
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO portico_workspaces (workspace, id, version, data_key) VALUES ($1, $2, $3, $4)
		ON CONFLICT (workspace) DO UPDATE SET version = excluded.version, data_key = excluded.data_key`,
		workspace, outcome.ID, outcome.Version, wrapped)
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", " "), "?")), " ")
}

// sealingKey is a workspace's data key, plain and wrapped. It makes one for the first secret.
func (s *Store) sealingKey(ctx context.Context, tx session, outcome Outcome, wrapped string) (dataKey, string, error) {
	workspace := outcome.Workspace
	if !slices.ContainsFunc(outcome.Changes, func(c Change) bool { return len(c.after.Variables) > 0 }) {
		return dataKey{}, wrapped, nil
	}
	if wrapped != "" {
		d, err := s.dataKey(workspace, wrapped)
		return d, wrapped, err
	}
	outer, err := s.outerKey(ctx, tx)
	if err != nil {
		return dataKey{}, "", err
	}
	d := newDataKey()
	return d, d.wrap(outer, workspace), nil
}

// DeleteWorkspace removes a workspace with all its versions, for good.
func (s *Store) DeleteWorkspace(ctx context.Context, workspace string) error {
	return s.writing(ctx, func(tx session) error {
		_, err := readHead(ctx, tx, workspace)
		for _, table := range []string{"workspaces", "versions", "objects", "sources", "validations", "usage"} {
			if err == nil {
				err = tx.exec(ctx, fmt.Sprintf(`DELETE FROM portico_%s WHERE workspace = $1`, table), workspace)
			}
		}
		return err
	})
}
