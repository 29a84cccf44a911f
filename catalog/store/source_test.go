package store

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

type repository struct {
	fixture
	dir string
}

func (f fixture) repository() repository {
	project := maps.Clone(garden)
	delete(project, ".env")
	for _, name := range []string{"SOIL_URL", "IVY", "SALT", "PART"} {
		f.Setenv(name, "host=canary")
	}
	r := repository{f, f.TempDir()}
	f.write(filepath.Join(r.dir, "inner"), project)
	f.replace(r.dir, "inner/portico.yaml", "data/pot", "/data/pot")
	r.git("init", "--initial-branch=main")
	return r
}

func (r repository) git(args ...string) string {
	r.Helper()
	output, err := git{"-C", r.dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}.run(r.Context(), args...)
	r.must(err)
	return output
}

func (r repository) commit() string {
	r.git("add", "-A")
	r.git("commit", "-m", "change")
	return r.git("rev-parse", "HEAD")
}

func (r repository) applyRef(ref string) (Outcome, error) {
	source, err := OpenGit(r.Context(), r.dir, ref, "inner")
	if err != nil {
		return Outcome{}, err
	}
	defer source.Close()
	return r.Apply(r.Context(), source, ApplyOptions{})
}

func TestApplyFromGit(t *testing.T) {
	onBothStores(t, func(f fixture) {
		r := f.repository()
		first := r.commit()
		r.git("tag", "-a", "-m", "first", "v1")
		f.replace(r.dir, "inner/portico.yaml", "pool_size: 3", "pool_size: 4")
		second := r.commit()
		f.expect(anything)(r.applyRef("v1"))
		f.expect("2 [changed connection soil]")(r.applyRef("main"))
		_, err := r.applyRef(first)
		f.fails(err, "changed connection soil, in version 2")

		out := f.TempDir()
		_, err = f.Export(f.Context(), "garden", Newest, out)
		f.must(err)
		f.applies(out, "2 []")

		// A checkout that the store has never met has seen what its commit has.
		f.replace(r.dir, "inner/portico.yaml", "pool_size: 4", "pool_size: 5")
		f.applies(filepath.Join(r.dir, "inner"), "3 [changed connection pot changed connection soil]")
		history, err := f.History(f.Context(), "garden", 3)
		f.must(err)
		f.same([]string{history[2].Commit, history[1].Commit, history[0].Commit}, []string{first, second, second + "-dirty"})
	})
}

func TestACheckoutStaysWithinItself(t *testing.T) {
	f := fixture{T: t, location: Memory}.withKeys(testKey)
	outside := f.folder(files{"x.portico.yaml": "roles: [{name: canary}]\n"})
	link := func(target, name string) func(repository) {
		return func(r repository) { f.must(os.Symlink(target, filepath.Join(r.dir, "inner", name))) }
	}
	edit := func(old, with string) func(repository) {
		return func(r repository) { f.replace(r.dir, "inner/portico.yaml", old, with) }
	}
	for want, spoil := range map[string]func(repository){
		"x.portico.yaml is a symbolic link": link(outside+"/x.portico.yaml", "x.portico.yaml"),
		"folder is a symbolic link":         link(outside, "folder"),
		"up is a symbolic link":             link("../../git", "up"),
		`init script "/`:                    edit("sql/seed.sql", outside+"/x.portico.yaml"),
		`init script "../`:                  edit("sql/seed.sql", "../../git/HEAD"),
		"needs an absolute path":            edit("/data/pot", "data/pot"),
		"inner/part is a submodule": func(r repository) {
			part := repository{f, f.write(filepath.Join(r.dir, "inner/part"), files{"a": "a"})}
			part.git("init")
			part.commit()
		},
	} {
		r := f.repository()
		spoil(r)
		r.commit()
		_, err := r.applyRef("")
		f.fails(err, want)
	}
	r := f.repository()
	f.write(r.dir, files{"shared.yaml": "roles: [{name: linked}]\n"})
	link("../shared.yaml", "shared.portico.yaml")(r)
	r.commit()
	f.expect(anything)(r.applyRef(""))
	_, err := f.edit(SetUser(UserChange{Name: "oak", Roles: []string{"linked"}}))
	f.must(err)
}

func TestGitArguments(t *testing.T) {
	f := fixture{T: t}
	r := f.repository()
	r.commit()
	for _, c := range [][4]string{
		{"--version", "", "", "start with a dash"},
		{r.dir, "--dry-run", "", "not the name of a branch"},
		{r.dir, "main:other", "", "not the name of a branch"},
		{r.dir, "absent", "", "git fetch: "},
		{r.dir, "", "../x", "not a folder within"},
		{r.dir, "", "absent", "has no folder"},
		{"ext::true", "", "", "not allowed"},
		{"file://u:canary@/absent?token=canary", "", "", "git fetch: "},
	} {
		_, err := OpenGit(t.Context(), c[0], c[1], c[2])
		f.fails(err, c[3])
	}
}
