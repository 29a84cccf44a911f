package config

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Tree is the layout of a project's folder, as paths from it, in the order of their names.
type Tree struct {
	Folders, Files []string
	// Unreadable has the folders that could not be listed.
	Unreadable map[string]error
}

// Walk finds a project's files. It skips names that start with a dot, and follows symbolic links,
// because a file that is passed over in silence could be the one that holds the policies.
func Walk(fsys fs.FS) *Tree {
	tree := &Tree{Unreadable: map[string]error{}}
	var seen []fs.FileInfo
	var visit func(name string)
	visit = func(name string) {
		info, err := fs.Stat(fsys, name)
		if err != nil || !info.IsDir() {
			if IsProjectFile(name) {
				tree.Files = append(tree.Files, name)
			}
			return
		}
		if slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			return
		}
		seen, tree.Folders = append(seen, info), append(tree.Folders, name)
		entries, err := fs.ReadDir(fsys, name)
		if err != nil {
			tree.Unreadable[name] = err
		}
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") && (!entry.Type().IsRegular() || IsProjectFile(entry.Name())) {
				visit(path.Join(name, entry.Name()))
			}
		}
	}
	visit(".")
	return tree
}

// IsProjectFile reports whether a file of this name is part of a project.
func IsProjectFile(name string) bool {
	base := "." + strings.ToLower(path.Base(name))
	return !strings.HasPrefix(base, "..") &&
		(strings.HasSuffix(base, ".portico.yaml") || strings.HasSuffix(base, ".portico.yml") || isModelFile(base))
}

func isModelFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".cml" || extension == ".celiq"
}
