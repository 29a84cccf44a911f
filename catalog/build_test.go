package catalog

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"portico/config"
	"portico/internal/physical"
)

var update = flag.Bool("update", false, "rewrite the expected mistakes in testdata")

const secret = "hunter2"

func build(files ...txtar.File) (*Workspace, error) {
	fsys := fstest.MapFS{}
	for _, file := range files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	project, _ := config.LoadFS(fsys, func(name string) (string, bool) {
		value, ok := map[string]string{"SECRET": secret, "EMPTY": ""}[name]
		return value, ok
	})
	return Build(project)
}

func mustBuild(t testing.TB, text string, more ...txtar.File) *Workspace {
	t.Helper()
	w, err := build(append(more, txtar.File{Name: config.MainFile, Data: []byte(text)})...)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// Each archive is a project, and its last file is the whole list of its mistakes.
func TestMistakes(t *testing.T) {
	paths, _ := filepath.Glob("testdata/mistakes/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			_, err = build(archive.Files...)
			if err == nil || strings.Contains(err.Error(), secret) {
				t.Fatalf("want mistakes that hold no secret, got %v", err)
			}
			got, want := err.Error()+"\n", &archive.Files[len(archive.Files)-1].Data
			if *update {
				*want = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(*want) {
				t.Errorf("got:\n%swant:\n%s", got, *want)
			}
		})
	}
}

func TestTableNames(t *testing.T) {
	for _, c := range []struct {
		connection, mapping string
		want                physical.Table
	}{
		{"type: postgres, url: host=h", "Sales.ÉTÉ", physical.Table{Schema: "sales", Name: "ÉtÉ"}},
		{"type: postgres, url: host=h", `'DB . "a.b"."Say ""hi"""'`, physical.Table{Database: "db", Schema: "a.b", Name: `Say "hi"`}},
		{"type: postgres, url: host=h, schema: Base", "t", physical.Table{Schema: "base", Name: "t"}},
		{"type: postgres, url: host=h, schema: base, database: d", `t, schema_override: '"Own"'`, physical.Table{Database: "d", Schema: "Own", Name: "t"}},
		{"type: postgres, url: host=h, schema: base", "s.t, schema_override: S, database_override: o", physical.Table{Database: "o", Schema: "s", Name: "t"}},
		{"type: duckdb", "Main.Orders, schema_override: MAIN", physical.Table{Schema: "Main", Name: "Orders"}},
	} {
		w := mustBuild(t, fmt.Sprintf(`
workspace: w
deployments: [{name: p}]
connections: [{name: c, %s}]
datasets: [{name: d, columns: [{name: a, type: text}]}]
mappings: [{deployment: p, dataset: d, connection: c, physical_table: %s}]`, c.connection, c.mapping))
		if got := w.Default.Mappings[w.Dataset("d")].Table; got != c.want {
			t.Errorf("%s on {%s} = %+v, want %+v", c.mapping, c.connection, got, c.want)
		}
	}
}

func TestOIDsAreStableAndDistinct(t *testing.T) {
	oids := func(names []string) map[string]uint32 {
		w := &Workspace{}
		for _, name := range names {
			w.Datasets = append(w.Datasets, &Dataset{Name: name})
		}
		w.assignOIDs()
		byName, taken := map[string]uint32{}, map[uint32]bool{}
		for _, d := range w.Datasets {
			if taken[d.OID] || d.OID < firstOID || d.OID >= 1<<31 {
				t.Fatalf("%s has OID %d", d.Name, d.OID)
			}
			byName[d.Name], taken[d.OID] = d.OID, true
		}
		return byName
	}
	if got := oids([]string{"orders"})["orders"]; got != 381756904 {
		t.Errorf("the OID of orders changed to %d; clients may have stored it", got)
	}
	// These two hash alike.
	pair := []string{"t606592", "t1443280"}
	forward := oids(pair)
	if oids(pair[:1])[pair[0]] != oids(pair[1:])[pair[1]] {
		t.Fatal("the names do not collide")
	}
	slices.Reverse(pair)
	if backward := oids(pair); backward[pair[0]] != forward[pair[0]] {
		t.Error("OIDs depend on the order of declaration")
	}
}

func largeProject(datasets, users int) string {
	var text strings.Builder
	text.WriteString("workspace: w\ndeployments: [{name: p}]\nroles: [{name: r, read: ['*']}]\ndatasets:\n")
	for d := range datasets {
		fmt.Fprintf(&text, "- name: d%d\n  columns:\n", d)
		for c := range 50 {
			fmt.Fprintf(&text, "  - {name: c%d, type: integer}\n", c)
		}
	}
	text.WriteString("users:\n")
	for u := range users {
		fmt.Fprintf(&text, "- {name: u%d, password: x, roles: [r]}\n", u)
	}
	return text.String()
}

func TestWorkGrowsWithTheProject(t *testing.T) {
	allocations := func(datasets int) float64 {
		text := largeProject(datasets, datasets/2)
		return testing.AllocsPerRun(1, func() { mustBuild(t, text) })
	}
	if small, large := allocations(20), allocations(200); large > 11*small {
		t.Errorf("ten times the project takes %.1f times the allocations", large/small)
	}
}

func BenchmarkLargeProject(b *testing.B) {
	text := largeProject(2000, 1000)
	for b.Loop() {
		mustBuild(b, text)
	}
}
