package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"portico/config"
)

// format is how objects are written: bodies under the keys of the project files, and secrets as in keys.go.
// A change that an earlier release would misread needs the next number, and code that still reads this one.
const format = 1

// ErrNoWorkspace is in the error for a workspace that the store does not have.
var ErrNoWorkspace = errors.New("the store has no workspace")

// Head is a workspace and its newest version. Versions count from 1.
type Head struct {
	Workspace string
	// ID tells a workspace from a deleted one of the same name.
	ID      string
	Version int64
}

// Heads lists the workspaces by name.
func (s *Store) Heads(ctx context.Context) ([]Head, error) {
	return collect(ctx, s.session, func(h *Head) []any { return []any{&h.Workspace, &h.ID, &h.Version} },
		`SELECT workspace, id, version FROM portico_workspaces ORDER BY 1`)
}

// snapshot is one version of a workspace.
type snapshot struct {
	Head
	objects objects
	// wrapped is the workspace's data key.
	wrapped string
}

// Newest stands for a workspace's newest version.
const Newest = 0

func readHead(ctx context.Context, tx session, workspace string) (head snapshot, err error) {
	head = snapshot{Head: Head{Workspace: workspace}, objects: objects{}}
	err = tx.row(ctx, `SELECT id, version, data_key FROM portico_workspaces WHERE workspace = $1`, workspace).
		Scan(&head.ID, &head.Version, &head.wrapped)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("%w %q", ErrNoWorkspace, workspace)
	}
	return head, err
}

// readSealed needs no key, and gives objects without their Variables.
func (s *Store) readSealed(ctx context.Context, workspace string, version int64) (v snapshot, err error) {
	err = s.reading(ctx, func(tx session) error {
		if v, err = readHead(ctx, tx, workspace); err != nil {
			return err
		}
		if version < 0 || version > v.Version {
			return fmt.Errorf("workspace %s has no version %d; its newest is %d", workspace, version, v.Version)
		} else if version != Newest {
			v.Version = version
		}
		var written int
		err := tx.row(ctx, `SELECT max(format) FROM portico_versions WHERE workspace = $1 AND version <= $2`, workspace, v.Version).Scan(&written)
		if err != nil {
			return err
		}
		if written > format {
			return fmt.Errorf("workspace %s is in format %d, and this Portico knows only up to %d; upgrade Portico", workspace, written, format)
		}
		all, err := collect(ctx, tx, func(o *object) []any { return []any{&o.Kind, &o.Name, &o.Place, &o.Body, &o.verifier, &o.sealed} },
			`SELECT kind, name, place, body, verifier, secrets FROM portico_objects o
			WHERE workspace = $1 AND action <> 'removed' AND version = (SELECT max(version) FROM portico_objects
				WHERE workspace = $1 AND kind = o.kind AND name = o.name AND version <= $2)`, workspace, v.Version)
		for _, o := range all {
			v.objects.put(o)
		}
		return err
	})
	return v, err
}

func (s *Store) read(ctx context.Context, workspace string, version int64) (snapshot, error) {
	v, err := s.readSealed(ctx, workspace, version)
	if err != nil || v.wrapped == "" {
		return v, err
	}
	d, err := s.dataKey(workspace, v.wrapped)
	if err != nil {
		return v, err
	}
	for _, o := range v.objects {
		if o.sealed == "" {
			continue
		}
		if err := o.unseal(d, workspace); err != nil {
			return v, err
		}
		v.objects.put(o)
	}
	return v, nil
}

// Load gives a version of a workspace, secrets and all, to be built and served.
func (s *Store) Load(ctx context.Context, workspace string, version int64) (*config.Project, Head, error) {
	v, err := s.read(ctx, workspace, version)
	if err != nil {
		return nil, v.Head, err
	}
	project, err := v.objects.project(workspace)
	return project, v.Head, err
}

// Note is what a version says of itself.
type Note struct {
	Author, Message string
	// Commit is the Git commit that the version came from, if any.
	Commit string
}

// Version is an entry of a workspace's history.
type Version struct {
	Number int64
	Note
	At time.Time
	// Changes have no Diff.
	Changes []Change
}

// History gives at most limit versions, the newest first. It needs no key.
func (s *Store) History(ctx context.Context, workspace string, limit int64) (versions []Version, err error) {
	err = s.reading(ctx, func(tx session) error {
		head, err := readHead(ctx, tx, workspace)
		if err == nil {
			versions, err = versionsAfter(ctx, tx, workspace, head.Version-limit)
		}
		return err
	})
	slices.Reverse(versions)
	return versions, err
}

func versionsAfter(ctx context.Context, tx session, workspace string, after int64) ([]Version, error) {
	versions, err := collect(ctx, tx, func(v *Version) []any { return []any{&v.Number, &v.Author, &v.Message, &v.Commit, moment{&v.At}} },
		`SELECT version, author, message, git_commit, made_at FROM portico_versions WHERE workspace = $1 AND version > $2 ORDER BY 1`,
		workspace, after)
	if err != nil {
		return nil, err
	}
	type row struct {
		Change
		version int64
	}
	rows, err := collect(ctx, tx, func(r *row) []any { return []any{&r.version, &r.Kind, &r.Name, &r.Action} },
		`SELECT version, kind, name, action FROM portico_objects WHERE workspace = $1 AND version > $2 ORDER BY 2, 3`, workspace, after)
	changes := map[int64][]Change{}
	for _, r := range rows {
		changes[r.version] = append(changes[r.version], r.Change)
	}
	for i := range versions {
		versions[i].Changes = changes[versions[i].Number]
	}
	return versions, err
}
