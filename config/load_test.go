package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

var environment = map[string]string{"SECRET": `hunter"2`, "LONG": "a rather long value", "NESTED": "${SECRET}", "EMPTY": ""}

// loadFiles takes names and texts in turn. The project has a workspace already.
func loadFiles(namesAndTexts ...string) (*Project, error) {
	files := fstest.MapFS{MainFile: {Data: []byte("workspace: w\n")}}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return LoadFS(files, func(name string) (string, bool) { value, ok := environment[name]; return value, ok })
}

func mustLoad(t *testing.T, namesAndTexts ...string) *Project {
	t.Helper()
	project, err := loadFiles(namesAndTexts...)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func TestTextStaysAsTyped(t *testing.T) {
	for _, typed := range []string{
		"007", "NO", "1e3", "0x1F", "1_000", "1.10", "+1", "-0", "True", ".inf", ".NaN", "2024-01-02", "12:30", "0o17",
		"99999999999999999999999", "a#b", "a\tb", "x::int", "postgres://u:p@h:1/d", "pa$$word", "$1", "é李", "a  b",
	} {
		user := mustLoad(t, "a.portico.yaml", fmt.Sprintf("users:\n- name: u\n  password: %s\n  attributes: {x: [%[1]s]}\n", typed)).Users[0]
		expect(t, "password", user.Password, typed)
		expect(t, "attributes", user.Attributes, Attributes{"x": []any{typed}})
	}
}

func TestJSONIsYAML(t *testing.T) {
	user := mustLoad(t, "a.portico.yaml", `{"users":[{"name":"u","password":"a:b","attributes":{"n":1}}]}`).Users[0]
	expect(t, "user", []any{user.Password, user.Attributes}, []any{"a:b", Attributes{"n": "1"}})
}

func TestEnvironment(t *testing.T) {
	user := mustLoad(t, "a.portico.yaml", `users:
- name: u
  password: <${SECRET}|${NESTED}|$${SECRET}|${EMPTY}>
  attributes: {a: null, b: "", c: [], d: [~, "null", "${LONG}"]}
`).Users[0]
	expect(t, "password", user.Password, `<hunter"2|${SECRET}|${SECRET}|>`)
	expect(t, "attributes", user.Attributes, Attributes{"a": nil, "b": "", "c": []any{}, "d": []any{nil, "null", environment["LONG"]}})
}

func TestWaysOfSavingAFile(t *testing.T) {
	const text = "data_keys:\n- name: é\n  dataset: d\n  filter: |\n    a\n    or b\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), "\ufeff" + text, utf16,
		strings.TrimSpace(text), text + "...\n", text + "---\n", text + "\n\n# the end",
	} {
		key := mustLoad(t, "a.portico.yaml", saved).Keys[0]
		expect(t, "key", []any{key.Name.Text, key.Filter.Text, key.Name.At}, []any{"é", "a\nor b\n", Position{"a.portico.yaml", 2, 9}})
	}
}

func TestFilesAndDocumentsMerge(t *testing.T) {
	role := func(name string) string { return "roles: [{name: " + name + "}]\n" }
	project := mustLoad(t,
		"a.portico.yaml", "%YAML 1.2\n---\n"+role("a")+"---\n---\n# nothing\n--- # more\n"+role("b")+"...\n"+role("c"),
		"b/c/D.Portico.YML", role("d"), "b/portico.yaml", role("e"),
		".git/x.portico.yaml", role("no"), ".#a.portico.yaml", role("no"), "a.portico.yaml~", role("no"), "notportico.yaml", role("no"))
	var names []string
	for _, r := range project.Roles {
		names = append(names, r.Name.Text)
	}
	expect(t, "roles", names, []string{"a", "b", "c", "d", "e"})
	expect(t, "position", project.Roles[2].Name.At, Position{"a.portico.yaml", 10, 16})
}

func TestAnchorsAndMerges(t *testing.T) {
	keys := mustLoad(t, "a.portico.yaml", `x-regional: &regional
  dataset: d
  filter: region = 'EU'
  except: &staff [a, b]
data_keys:
  - {<<: *regional, name: one}
  - name: two
    dataset: other
    <<: [*regional]
    except: a
  - {name: three, dataset: d, filter: "true", except: *staff}
`).Keys
	var got []string
	for _, key := range keys {
		got = append(got, fmt.Sprint(key.Dataset.Text, " ", key.Filter.Text, " ", Texts(key.Except)))
	}
	expect(t, "keys", got, []string{"d region = 'EU' [a b]", "other region = 'EU' [a]", "d true [a b]"})
}

func TestLimits(t *testing.T) {
	bomb := "x-0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for _, c := range [][2]string{
		{bomb + "roles: *a59", "more than a million"},
		{"roles: " + strings.Repeat("[", 200_000), "nested more than"},
		{strings.Repeat("- ", 200_000) + "a", "nested more than"},
		{strings.Repeat("a: b\n", 50_000), "keys in a row"},
		{"roles: &a [*a]", "no anchor"},
		{"roles: [\xff]", "not UTF-8"},
	} {
		if _, err := loadFiles("a.portico.yaml", c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.20q: got %.200v, want %q", c[0], err, c[1])
		}
	}
}

func TestFolderOnDisk(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "project")
	err := os.CopyFS(root, fstest.MapFS{
		"project/portico.yaml":  {Data: []byte("workspace: w\nconnections: [{name: c, type: DuckDB, path: data/a.db, init: [./a.sql, ../b.sql]}]\n")},
		"project/a.sql":         {Data: []byte("SELECT '${NOT_EXPANDED}'")},
		"b.sql":                 {Data: []byte("\ufeffSELECT 2")},
		"shared/r.portico.yaml": {Data: []byte("roles: [{name: linked}]\n")},
	})
	if err = errors.Join(err, os.Symlink("../shared", filepath.Join(dir, "shared")), os.Symlink(".", filepath.Join(dir, "loop"))); err != nil {
		t.Fatal(err)
	}
	load := func() *Project {
		project, err := Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		return project
	}
	first := load()
	c := first.Connections[0]
	expect(t, "connection", []string{c.Type, c.Path, c.Dir}, []string{DuckDB, filepath.Join(dir, "data", "a.db"), dir})
	expect(t, "scripts", c.Init, []Script{{"./a.sql", "SELECT '${NOT_EXPANDED}'"}, {"../b.sql", "SELECT 2"}})
	expect(t, "roles behind a link", len(first.Roles), 1)
	expect(t, "digest of the same files", load().Digest, first.Digest)

	if err := os.WriteFile(filepath.Join(root, "b.sql"), []byte("SELECT 3"), 0o644); err != nil {
		t.Fatal(err)
	}
	second := load()
	expect(t, "same digest after an edit", second.Digest == first.Digest, false)
	expect(t, "same warehouse after an edit", second.Connections[0].Equal(c), false)
}

func TestConnectionEqual(t *testing.T) {
	connection := func(text string) Connection { return mustLoad(t, "a.portico.yaml", text).Connections[0] }
	base := connection("connections: [{name: a, type: postgres, url: 'postgres://h/d'}]")
	for text, want := range map[string]bool{
		"\nconnections:\n- {type: PostgreSQL, name: a, schema: s, url: 'postgres://h/d'}": true,
		"connections: [{name: a, type: postgres, url: 'postgres://h/e'}]":                 false,
		"connections: [{name: a, type: postgres, url: 'postgres://h/d', pool_size: 2}]":   false,
	} {
		expect(t, text, connection(text).Equal(base), want)
	}
}

// A file cut short anywhere must load or list mistakes at real places. So must anything else.
func FuzzLoad(f *testing.F) {
	for _, name := range []string{"access.portico.yaml", "model/sales.cml"} {
		text, err := os.ReadFile(filepath.Join("../examples/shop", name))
		if err != nil {
			f.Fatal(err)
		}
		for end := 0; end < len(text); end += 13 {
			f.Add(string(text[:end]))
		}
	}
	f.Add("x-a: &a {b: !!str c, ? d : >-\n  e}\nnode: n\n  <<: *a\n  measures: [{sql: \"\\u00e9 ${X}\"}]")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := loadFiles("a.portico.yaml", text, "a.cml", text)
		mistakes, _ := errors.AsType[Mistakes](err)
		for _, m := range mistakes {
			if m.At.Line < 1 || m.At.Column < 1 || m.At.Line > strings.Count(lineEnds.Replace(text), "\n")+1 {
				t.Errorf("no such place: %v", m)
			}
		}
	})
}
