package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MainFile is where a project usually names its workspace.
const MainFile = "portico.yaml"

const maxFileBytes = 64 << 20

// Load reads the project in a folder, with the process's environment and then the folder's EnvFile.
// If the error is Mistakes, the project holds what could be read, so that catalog.Build can list the rest.
func Load(dir string) (*Project, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(absolute); err != nil {
		return nil, fmt.Errorf("project folder %s: %w", dir, cause(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; give the project's folder", dir)
	}
	l := &loader{fsys: os.DirFS(absolute), dir: absolute}
	l.lookup = l.environment()
	return l.load()
}

// LoadFS is Load for a project that is not a folder on disk, with lookup as its environment.
func LoadFS(fsys fs.FS, lookup func(name string) (string, bool)) (*Project, error) {
	return (&loader{fsys: fsys, lookup: lookup}).load()
}

type loader struct {
	fsys    fs.FS
	dir     string // empty unless fsys is this folder on disk
	lookup  func(name string) (string, bool)
	project *Project
	digest  hash.Hash
	// texts stands in for fsys in a project that is assembled from parts.
	texts map[string]string
	// typed is nil unless the project is to be split into parts.
	typed *typed
}

func (l *loader) load() (*Project, error) {
	l.project, l.digest = &Project{endings: map[string]ending{}}, sha256.New()
	tree := Walk(l.fsys)
	for name, err := range tree.Unreadable {
		l.lose(Position{name, 1, 1}, "%v", cause(err))
	}
	for _, name := range tree.Files {
		l.decode(name)
	}
	if start := (Position{MainFile, 1, 1}); len(tree.Files) == 0 {
		l.lose(start, "no such file: this folder holds no project")
	} else if l.project.Workspace.At == (Position{}) && !l.project.Partial {
		l.mistake(start, `missing key "workspace", the name that clients connect to`)
	}
	l.digest.Sum(l.project.Digest[:0])
	return l.project, l.project.Mistakes.Err()
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (l *loader) decode(name string) {
	text, err := l.read(name)
	if err != nil {
		l.lose(Position{name, 1, 1}, "%v", err)
		return
	}
	d := &decoder{
		loader: l, file: &file{name, strings.Split(lineEnds.Replace(text), "\n")},
		anchors: map[string]*node{}, meant: map[*node]string{},
	}
	l.noteEnding(name, text)
	before, empty := len(l.project.Mistakes), true
	for _, document := range d.file.documents(isModelFile(name)) {
		root := d.parse(document)
		if root == nil {
			continue
		}
		if empty = false; isModelFile(name) {
			d.model(root)
		} else {
			d.document(root, l.project)
		}
		l.typed.keep(name, text, root)
	}
	if empty && len(l.project.Mistakes) == before { // as it is midway through being saved
		l.lose(Position{name, 1, 1}, "the file is empty or all comments; delete it if it is not needed")
	}
}

// read gives the text of a project file or a script, and lists it among the project's files.
func (l *loader) read(name string) (string, error) {
	name = path.Clean(filepath.ToSlash(name))
	l.project.Files = append(l.project.Files, name)
	return l.text(name)
}

// text reads a file and adds it to the digest. Its errors leave out the name.
func (l *loader) text(name string) (string, error) {
	fsys := l.fsys
	if text, ok := l.texts[name]; ok {
		return text, nil
	} else if fsys == nil {
		return "", fs.ErrNotExist
	}
	if l.dir != "" && !fs.ValidPath(name) { // a script outside the project's folder
		if !filepath.IsAbs(name) {
			name = filepath.Join(l.dir, name)
		}
		fsys, name = os.DirFS(filepath.Dir(name)), filepath.Base(name)
	}
	switch info, err := fs.Stat(fsys, name); {
	case err != nil:
		return "", cause(err)
	case !info.Mode().IsRegular():
		return "", errors.New("not a regular file")
	case info.Size() > maxFileBytes:
		return "", fmt.Errorf("the file is larger than %d MiB", maxFileBytes>>20)
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return "", cause(err)
	}
	fmt.Fprintf(l.digest, "%q %d %s", name, len(data), data)
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", errors.New("the file is not UTF-8 text; save it as UTF-8")
	}
	return text, nil
}

// cause drops the operation and the path from a file system's error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
