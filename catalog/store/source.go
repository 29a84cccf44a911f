package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Source is a project's files, and what is known of their past. It must be closed.
type Source struct {
	files fs.FS
	// dir is empty unless the files stay on disk.
	dir           string
	label, commit string
	// names are what the store knows these very files by, and ancestors the names of the commits that they descend from.
	names     []string
	ancestors map[string]bool
	close     func()
}

// Close deletes a checkout.
func (s *Source) Close() { s.close() }

// OpenFolder is a project on disk. If Git tracks it, it has also seen whatever its commit's ancestors had.
func OpenFolder(ctx context.Context, dir string) (*Source, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	name, err := folderName(dir)
	if err != nil {
		return nil, err
	}
	_, dir, _ = strings.Cut(name, ":")
	s := &Source{files: os.DirFS(dir), dir: dir, label: dir, names: []string{name}, close: func() {}}
	repository := git{"-C", dir}
	if _, err := repository.run(ctx, "rev-parse", "--verify", "HEAD:./"); err == nil {
		inside, _ := repository.run(ctx, "rev-parse", "--show-prefix")
		changes, err := repository.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--", ".")
		_ = s.readHistory(ctx, repository, "HEAD", inside, err == nil && changes == "") // without one it has seen less
	}
	return s, nil
}

func folderName(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	host, _ := os.Hostname()
	return host + ":" + dir, err
}

const maxAncestors = "--max-count=10000"

func (s *Source) readHistory(ctx context.Context, repository git, revision, inside string, clean bool) error {
	listed, err := repository.run(ctx, "rev-list", maxAncestors, revision, "--")
	if err != nil {
		return err
	}
	commits, place := strings.Fields(listed), ":"+path.Clean("/"+inside)
	s.ancestors = map[string]bool{}
	for _, commit := range commits {
		s.ancestors[commit+place] = true
	}
	if s.commit = commits[0]; clean {
		s.names = append(s.names, s.commit+place)
	} else {
		s.commit += "-dirty"
	}
	return nil
}

var (
	// A ref cannot be an option, nor a refspec with more than a source.
	plainRef = regexp.MustCompile(`^[^-+^:*\s][^:*\s]*$`)
	login    = regexp.MustCompile(`://[^/\s]*@|\?[^\s']*`)
)

// withoutLogin drops the user, the password and the query from the URLs in a text.
func withoutLogin(text string) string {
	return login.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '?' {
			return ""
		}
		return "://"
	})
}

// OpenGit checks out a branch, a tag or a whole commit id. inside is the project's folder within the repository.
func OpenGit(ctx context.Context, url, ref, inside string) (*Source, error) {
	ref, inside = cmp.Or(ref, "HEAD"), path.Clean(filepath.ToSlash(inside))
	switch {
	case url == "" || strings.HasPrefix(url, "-"):
		return nil, errors.New("a Git URL cannot be empty or start with a dash")
	case !plainRef.MatchString(ref):
		return nil, fmt.Errorf("%q is not the name of a branch, a tag or a commit", ref)
	case !fs.ValidPath(inside):
		return nil, fmt.Errorf("%q is not a folder within the repository", inside)
	}
	scratch, err := os.MkdirTemp("", "portico-git-")
	if err != nil {
		return nil, err
	}
	s := &Source{label: withoutLogin(url) + " at " + ref, close: func() { _ = os.RemoveAll(scratch) }}
	if err := s.checkOut(ctx, scratch, url, ref, inside); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Source) checkOut(ctx context.Context, scratch, url, ref, inside string) error {
	const fetched = "FETCH_HEAD^{commit}"
	tree := filepath.Join(scratch, "tree")
	if err := os.Mkdir(tree, 0o700); err != nil {
		return err
	}
	repository := git{"--git-dir", filepath.Join(scratch, "git"), "--work-tree", tree, "-c", "core.autocrlf=false", "-c", "core.symlinks=true"}
	for _, step := range [][]string{
		{"init", "--quiet", "--template="},
		{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow", "--", url, ref},
		{"read-tree", "--reset", "-u", fetched},
	} {
		if _, err := repository.run(ctx, step...); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(tree)
	if err != nil {
		return err
	}
	remove := s.close
	s.close = func() { root.Close(); remove() }
	if info, err := root.Stat(inside); err != nil || !info.IsDir() {
		return fmt.Errorf("the repository has no folder %q at %s", inside, ref)
	}
	if s.files, err = fs.Sub(root.FS(), inside); err != nil {
		return err
	}
	entries, err := repository.run(ctx, "ls-tree", "-r", "-z", "--full-tree", fetched)
	if err == nil {
		err = refuseGaps(root, entries, inside)
	}
	if err != nil {
		return err
	}
	return s.readHistory(ctx, repository, fetched, inside, true)
}

// refuseGaps fails for what a checkout cannot follow: passed over in silence, it could be what holds the policies.
func refuseGaps(root *os.Root, entries, inside string) error {
	folder := strings.TrimPrefix(inside+"/", "./")
	for entry := range strings.SplitSeq(strings.TrimSuffix(entries, "\x00"), "\x00") {
		_, name, _ := strings.Cut(entry, "\t")
		if within, ok := strings.CutPrefix(name, folder); !ok || name == "" || strings.Contains("/"+within, "/.") {
			continue
		}
		if strings.HasPrefix(entry, "160000") {
			return fmt.Errorf("%s is a submodule, which is not fetched; apply from a folder that has it", name)
		}
		if _, err := root.Stat(name); err != nil {
			return fmt.Errorf("%s is a symbolic link that leads to nothing inside the repository", name)
		}
	}
	return nil
}

// withheld are the keys, and the variables that inside a Git hook would lead to the hook's own repository.
var withheld = []string{
	KeyVariable, NewKeyVariable, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_QUARANTINE_PATH",
}

// git is the arguments that choose a repository.
type git []string

func (g git) run(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", slices.Concat(g, []string{"-c", "core.fsmonitor=false"}, args)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(withheld, name)
	})
	command.Env = append(command.Env, "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], withoutLogin(cmp.Or(strings.TrimSpace(complaint.String()), err.Error())))
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}
