package onboard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"portico/config"
	"portico/proxy/serve"
)

// entries are all that a new project puts in its folder, beside .gitignore. The one that makes it a project is last.
var entries = []string{config.EnvFile, datasetsFolder, modelFolder, accessFile, config.MainFile}

const ignoreFile = ".gitignore"

// checkVacant allows a folder that holds other things, such as a new Git repository.
func checkVacant(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is a file; give a folder for the project", dir)
	}
	for _, name := range slices.Concat(config.Walk(os.DirFS(dir)).Files, entries) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists already, and init overwrites nothing; give a new folder", filepath.Join(dir, name))
		}
	}
	return nil
}

// install writes the files in a hidden folder, checks them there, and moves them into place. After an error none is left.
func install(ctx context.Context, options Options, files map[string]string) (err error) {
	dir, made := options.Dir, missingFolders(options.Dir)
	var moved []string
	defer func() {
		if err != nil {
			for _, path := range moved {
				_ = os.RemoveAll(path)
			}
			for _, folder := range made {
				_ = os.Remove(folder)
			}
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, ".portico-init-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := write(ctx, stage, files, options.Progress); err != nil {
		return err
	}
	options.Progress("Checking the project", 0, 0)
	if _, err := serve.Check(stage); err != nil {
		return fmt.Errorf("the project would have mistakes, so it was not written:\n%s", err.Error())
	}
	if err := errors.Join(context.Cause(ctx), checkVacant(dir)); err != nil {
		return err
	}
	if err := ignoreSecrets(dir); err != nil {
		return err
	}
	for _, name := range entries {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(dir, name)); err != nil {
			return err
		}
		moved = append(moved, filepath.Join(dir, name))
	}
	return nil
}

// missingFolders lists dir and its parents, as far up as they do not exist.
func missingFolders(dir string) (missing []string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

func write(ctx context.Context, stage string, files map[string]string, progress func(string, int, int)) error {
	// If the process is killed the stage is left behind, and Git must not pick up its secrets.
	err := errors.Join(os.WriteFile(filepath.Join(stage, ignoreFile), []byte("*\n"), 0o666),
		os.Mkdir(filepath.Join(stage, datasetsFolder), 0o777), os.Mkdir(filepath.Join(stage, modelFolder), 0o777))
	done := 0
	for name, text := range files {
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			break
		}
		mode := fs.FileMode(0o666)
		if name == config.EnvFile {
			mode = 0o600
		}
		err = os.WriteFile(filepath.Join(stage, name), []byte(text), mode)
		done++
		progress("Writing the files", done, len(files))
	}
	return err
}

// ignoreSecrets adds to a .gitignore that is there already.
func ignoreSecrets(dir string) error {
	path := filepath.Join(dir, ignoreFile)
	existing, _ := os.ReadFile(path)
	lines := strings.FieldsFunc(string(existing), func(r rune) bool { return r == '\n' || r == '\r' })
	addition := when(len(existing) > 0 && existing[len(existing)-1] != '\n', "\n")
	for _, pattern := range []string{config.EnvFile, ".portico/"} {
		addition += when(!slices.Contains(lines, pattern), pattern+"\n")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(addition)
	return errors.Join(err, file.Close())
}
