package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"portico/config"
)

// Export writes a version as a project, into a folder that holds none. It needs no key.
// The folder has then seen that version.
func (s *Store) Export(ctx context.Context, workspace string, version int64, dir string) (Head, error) {
	v, err := s.readSealed(ctx, workspace, version)
	if err != nil {
		return Head{}, err
	}
	var parts []config.Part
	for _, o := range v.objects.sorted() {
		parts = append(parts, o.Part)
	}
	files, err := config.Files(workspace, parts)
	if err == nil {
		err = writeProject(dir, files)
	}
	if err != nil {
		return Head{}, err
	}
	name, err := folderName(dir)
	if err != nil {
		return Head{}, err
	}
	return v.Head, s.writing(ctx, func(tx session) error {
		if now, err := readHead(ctx, tx, workspace); err != nil || now.ID != v.ID {
			return err
		}
		return markSources(ctx, tx, v.Head, []string{name})
	})
}

func writeProject(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	present := config.Walk(os.DirFS(dir)).Files
	for name := range files {
		if _, err := root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			present = append(present, name)
		}
	}
	if len(present) > 0 {
		return fmt.Errorf("%s already has %s; export into a folder that holds no project", dir, present[0])
	}
	// The file that names the workspace goes last, so that an export cut short is no project.
	write := func(name string) error {
		return cmp.Or(root.MkdirAll(filepath.Dir(name), 0o755), root.WriteFile(name, []byte(files[name]), 0o644))
	}
	for name := range files {
		if name != config.MainFile && err == nil {
			err = write(name)
		}
	}
	if err != nil {
		return err
	}
	return write(config.MainFile)
}
