package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"portico/catalog"
	"portico/config"
	"portico/internal/pgtest"
)

func TestMain(m *testing.M) {
	if location := os.Getenv(childStore); location != "" {
		applyAsChild(location, os.Args[1])
		return
	}
	pgtest.Main(m)
}

const testKey = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"

// Every secret starts with this.
const canary = "canary"

type files = map[string]string

var garden = files{
	".env": "SOIL_URL=postgres://u:canary-url@127.0.0.1:1/soil\nIVY=canary-ivy\nSALT=canary-salt\nPART=canary-part\n",
	"portico.yaml": `workspace: garden
connections:
  - {name: soil, type: postgres, url: "${SOIL_URL}", pool_size: 3}
  - {name: Old-Shed, type: postgres, url: "postgres://u:canary-typed${PART}@127.0.0.1:1/shed"}
  - {name: pot, type: duckdb, path: data/pot.duckdb, init: sql/seed.sql}
deployments: [{name: summer, default: yes}, {name: winter}]
datasets:
  - name: plants
    description: "Costs $${much}: \"a lot\"\nreally"
    columns: [{name: id, type: integer, nullable: no}, {name: bed, type: text}, {name: price, type: "numeric(8,2)"}]
mappings:
  - {deployment: summer, dataset: plants, connection: soil, physical_table: plants}
`,
	"people/access.portico.yaml": `x-both: &both [summer, winter]
roles: [{name: gardener, deployments: *both, read: "*"}]
users:
  - {name: ivy, password: "${IVY}", roles: gardener, attributes: {beds: [north, 007, null], none: [], nothing: null}}
  - {name: oak, password: canary-oak}
data_keys: [{name: own, dataset: plants, filter: "bed = ANY(user_attribute('beds'))"}]
data_gates:
  - {name: second_by_name, dataset: plants, columns: bed, mask: "md5(bed || '${SALT}')"}
  - {name: first_by_name, dataset: plants, columns: bed, mask: upper(bed)}
`,
	"model/plants.cml": "# ${NOT_READ}\nnode: plants\ndataset: plants\ndimensions: [{name: id, primary_key: true}]\n",
	"sql/seed.sql":     "CREATE TABLE t AS SELECT '${AS_TYPED}';\n",
}

func check(project *config.Project) error {
	_, err := catalog.Build(project)
	return err
}

// fixture is an empty store.
type fixture struct {
	*testing.T
	*Store
	location string
}

func onBothStores(t *testing.T, test func(f fixture)) {
	for name, location := range map[string]func(*testing.T) string{
		"SQLite":     func(t *testing.T) string { return t.TempDir() },
		"PostgreSQL": func(t *testing.T) string { return pgtest.Database(t) },
	} {
		t.Run(name, func(t *testing.T) { test(fixture{T: t, location: location(t)}.withKeys(testKey)) })
	}
}

// withKeys opens the same store again.
func (f fixture) withKeys(keys string) fixture {
	var err error
	f.Store, err = Open(f.Context(), f.location, Options{Create: true, Keys: keys, Check: check})
	f.must(err)
	f.Cleanup(f.Close)
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) fails(err error, text string) {
	f.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), canary) {
		f.Fatalf("got error %v, want %q and no secret", err, text)
	}
}

func (f fixture) write(dir string, project files) string {
	f.Helper()
	for name, text := range project {
		file := filepath.Join(dir, name)
		f.must(errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)))
	}
	return dir
}

func (f fixture) folder(project files) string { return f.write(f.TempDir(), project) }

func (f fixture) replace(dir, name, old, with string) {
	f.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if f.must(err); !strings.Contains(string(text), old) {
		f.Fatalf("%s lacks %q", name, old)
	}
	f.write(dir, files{name: strings.Replace(string(text), old, with, 1)})
}

func (f fixture) apply(dir string, options ApplyOptions) (Outcome, error) {
	source, err := OpenFolder(f.Context(), dir)
	if err != nil {
		return Outcome{}, err
	}
	defer source.Close()
	return f.Apply(f.Context(), source, options)
}

// expect compares an outcome, written as its version and changes.
func (f fixture) expect(want string) func(Outcome, error) Outcome {
	return func(outcome Outcome, err error) Outcome {
		f.Helper()
		f.must(err)
		if got := fmt.Sprint(outcome.Version, outcome.Changes); got != want && want != anything {
			f.Fatalf("got %s, want %s", got, want)
		}
		return outcome
	}
}

const anything = ""

func (f fixture) applies(dir, want string) Outcome {
	f.Helper()
	return f.expect(want)(f.apply(dir, ApplyOptions{Author: "files"}))
}

func (f fixture) edit(e Edit) (Outcome, error) {
	return f.Edit(f.Context(), "garden", e, Note{Author: "editor"})
}

// planted applies the garden, and gives its folder.
func (f fixture) planted() string {
	f.Helper()
	dir := f.folder(garden)
	f.applies(dir, anything)
	return dir
}

func (f fixture) workspace(name string) *catalog.Workspace {
	f.Helper()
	project, _, err := f.Load(f.Context(), name, Newest)
	f.must(err)
	workspace, err := catalog.Build(project)
	f.must(err)
	return workspace
}

func (f fixture) heads() string {
	f.Helper()
	heads, err := f.Heads(f.Context())
	f.must(err)
	var text []string
	for _, h := range heads {
		text = append(text, fmt.Sprint(h.Workspace, "@", h.Version))
	}
	return strings.Join(text, " ")
}

func (f fixture) same(got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Fatalf("got %v, want %v", got, want)
	}
}

var winterPlants = Mapping{Deployment: "winter", Dataset: "plants", Connection: "soil", PhysicalTable: "indoor"}
