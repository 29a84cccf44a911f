package serve

import (
	"strings"
	"testing"
)

// Each of these last lines restricts somebody, and the file is valid without it.
func TestEveryCutOfAFileIsRejectedOrHeld(t *testing.T) {
	f := newFolder(t)
	f.write("portico.yaml", strings.Replace(physical, "{name: d,", "{name: d, primary_connection: c, table: live,", 1)+"connections: [{name: c, type: duckdb}]\n")
	files := map[string]string{
		".env":                 "# The house that the user may not see\nBARRED=reptiles\n",
		"barred.portico.yaml":  "users:\n- name: u\n  password: x\n  attributes:\n    barred:\n    - ${BARRED}\n    - birds\n",
		"mapping.portico.yaml": "mappings:\n- deployment: p\n  dataset: d\n  connection: c\n  physical_table: t\n  schema_override: scrubbed\n",
		"node.cml":             "node: n\ndataset: d\ndimensions:\n- name: a\n  sql: md5(a)\n",
	}
	for name, text := range files {
		f.write(name, text)
	}
	whole, err := load(f.dir)
	f.must(err)
	for name, text := range files {
		for size := range len(text) {
			f.write(name, text[:size])
			if cut, err := load(f.dir); err == nil && !cut.project.LooksCutShort(whole.project) {
				t.Errorf("%s would be published at once as %q", name, text[:size])
			}
		}
		f.write(name, text)
	}

	for name, text := range map[string]string{
		"mapping.portico.yaml": "mappings: []\n",
		"more.portico.yaml":    "datasets: [{name: unguarded, columns: [{name: a, type: text}]}]\n",
	} {
		f.write(name, text)
		next, err := Check(f.dir)
		f.must(err)
		if !loosens(whole.workspace, next) {
			t.Errorf("%s loosens nothing", name)
		}
		whole.workspace = next
	}
}

func TestTheEnvFileIsWatched(t *testing.T) {
	f := watch(t, never, never)
	f.write("access.portico.yaml", renamed(`"${KEEPER}"`))
	f.awaitLog("KEEPER is not set")
	f.write(".env", "KEEPER=saved\n")
	f.expectNext("keys:1 gates:1 saved")
	f.write(".env", "KEEPER='open\n")
	f.awaitLog(".env:1:1")
	f.write(".env", "KEEPER=cut")
	f.awaitLog("holding")
	f.write(".env", "KEEPER=changed\n")
	f.expectNext("keys:1 gates:1 changed")
}
