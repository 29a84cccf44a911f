// Package onboard writes a working project from a warehouse's tables and keys.
package onboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"portico/config"
	"portico/proxy/serve"
)

// Options say what to read and where to write.
type Options struct {
	Dir string
	// From is a PostgreSQL URL or the path of a DuckDB file.
	From string
	// Schemas are all of the warehouse's if there are none.
	Schemas []string
	// Workspace is made from the database's name if it is empty.
	Workspace string
	// Progress is told what is being done, and how much of it if total is not zero.
	Progress func(what string, done, total int)
}

// Project is what was written.
type Project struct {
	Dir, Workspace  string
	User, Password  string
	Datasets, Joins int
	Measures        int
	// Omissions say what was left out, and why.
	Omissions []string
	// SampleQuery reads one of the nodes.
	SampleQuery string
}

const firstUser = "admin"

var workspaceName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// Init writes a project that passes its checks, or nothing.
func Init(ctx context.Context, options Options) (*Project, error) {
	if name := options.Workspace; name != "" && (!workspaceName.MatchString(name) || strings.Contains(name, "__") || len(name) > maxWorkspaceBytes) {
		return nil, fmt.Errorf("a workspace's name has at most %d bytes of letters, digits, dots, dashes and single underscores", maxWorkspaceBytes)
	}
	connection, err := connectionTo(options.From)
	if err == nil {
		err = checkVacant(options.Dir)
	}
	if err != nil {
		return nil, err
	}
	options.Progress("Reading the tables", 0, 0)
	inventory, err := takeInventory(ctx, connection, options.Schemas)
	if err != nil {
		return nil, err
	}
	m := newModel(inventory)
	if len(m.nodes) == 0 {
		return nil, errors.New(strings.Join(append([]string{"the database has no table that can be read"}, m.omissions...), "\n  "))
	}
	p := &Project{
		Dir: options.Dir, Workspace: cmp.Or(options.Workspace, plainName(inventory.Database, maxWorkspaceBytes), "workspace"),
		User: firstUser, Password: strings.ToLower(rand.Text()), Omissions: m.omissions, Datasets: len(m.nodes), SampleQuery: m.sampleQuery(),
	}
	for _, n := range m.nodes {
		p.Joins, p.Measures = p.Joins+len(n.joins), p.Measures+len(n.measures)
	}
	files, err := p.files(connection, m)
	if err == nil {
		err = install(ctx, options, files)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

const nextSteps = `Serve it:

  %s serve %s

Then, from another terminal:

  psql %s -c %s

The secrets are in %s, which Git ignores. User %s can read everything;
add roles, users and policies in %s.
`

// PrintNextSteps prints commands that can be pasted into a shell, given the one that runs this program.
func (p *Project) PrintNextSteps(out io.Writer, program string) {
	dir := p.Dir
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	login := fmt.Sprintf("postgres://%s:%s@%s/%s", p.User, p.Password, serve.DefaultAddress, p.Workspace)
	fmt.Fprintf(out, nextSteps, shellWord(program), shellWord(dir), shellWord(login), shellWord(p.SampleQuery),
		filepath.Join(dir, config.EnvFile), p.User, filepath.Join(dir, accessFile))
}

var safeInShell = regexp.MustCompile(`^[\w@:/.+,-]+$`)

func shellWord(word string) string {
	if safeInShell.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
