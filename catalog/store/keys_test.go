package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"portico/internal/pgtest"
)

// dump is everything that a copy of the store would hold. SQLite's is its files' bytes.
func (f fixture) dump() string {
	f.Helper()
	if f.sqlite {
		f.must(f.exec(f.Context(), `PRAGMA wal_checkpoint(TRUNCATE)`))
		return f.contents(f.location)
	}
	program, err := pgtest.Program("pg_dump")
	f.must(err)
	text, err := exec.Command(program, "--data-only", f.location).Output()
	f.must(err)
	return string(text)
}

func (f fixture) contents(dir string) string {
	var all strings.Builder
	f.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := exec.Command("cat", dir+"/"+name).Output() // closing a database here would drop this process's locks on it
		all.Write(data)
		return err
	}))
	return all.String()
}

func TestNoSecretIsStoredOrShown(t *testing.T) {
	onBothStores(t, func(f fixture) {
		var shown strings.Builder
		dir, out := f.folder(garden), f.TempDir()
		first := f.applies(dir, anything)
		for _, c := range append(first.Changes, f.expect(anything)(f.edit(SetUser(UserChange{Name: "oak", Password: "canary-2"}))).Changes...) {
			fmt.Fprintln(&shown, c, c.Diff())
		}
		_, err := f.Export(f.Context(), "garden", Newest, out)
		f.must(err)
		shown.WriteString(f.contents(out))
		stored := f.dump()
		if strings.Contains(shown.String(), canary) || strings.Contains(shown.String(), "SCRAM") || !strings.Contains(shown.String(), "${SOIL_URL}") {
			f.Error(shown.String())
		}
		if strings.Contains(stored, canary) || strings.Contains(stored, testKey) || !strings.Contains(stored, "SCRAM-SHA-256$4096:") {
			f.Error("the store holds a secret, or no verifier")
		}
	})
	for _, location := range []string{"postgres://u:canary@127.0.0.1:1/x", "postgres://u:canary@127.0.0.1:port/x", "mysql://u:canary@127.0.0.1/x"} {
		if _, err := Open(t.Context(), location, Options{}); err == nil || strings.Contains(err.Error(), canary) {
			t.Errorf("%s: %v", location, err)
		}
	}
}

func TestAMissingOrWrongKeyChangesNothing(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir := f.folder(garden)
		_, err := f.withKeys("").apply(dir, ApplyOptions{})
		f.fails(err, "ENCRYPTION_KEY is not set")
		f.same(f.heads(), "")
		f.applies(dir, anything)
		other := f.folder(garden)
		f.replace(other, "portico.yaml", "garden", "yard")
		for keys, want := range map[string]error{"": ErrNoKey, GenerateKey(): ErrWrongKey} {
			g := f.withKeys(keys)
			_, _, loading := g.Load(f.Context(), "garden", Newest)
			_, applying := g.apply(dir, ApplyOptions{})
			_, creating := g.apply(other, ApplyOptions{})
			_, trying := g.apply(other, ApplyOptions{DryRun: true})
			_, editing := g.edit(DeleteUser("oak"))
			_, rotating := g.RotateKey(f.Context(), GenerateKey(), false)
			for i, err := range []error{loading, applying, creating, trying, editing, rotating} {
				if !errors.Is(err, want) {
					f.Errorf("step %d: got %v, want %v", i, err, want)
				}
			}
		}
		f.same(f.heads(), "garden@1")
		f.workspace("garden")
		_, err = Open(f.Context(), f.location, Options{Keys: "canary"})
		f.fails(err, "must be 32 bytes")
	})
}

func TestSecretsCannotBeMoved(t *testing.T) {
	const copySecrets = `UPDATE portico_objects SET secrets = (SELECT secrets FROM portico_objects WHERE workspace = 'garden' AND name = 'soil') WHERE `
	for want, statements := range map[string][]string{
		"connection Old-Shed in workspace garden": {copySecrets + `name = 'Old-Shed' AND workspace = 'garden'`},
		"connection soil in workspace yard":       {copySecrets + `name = 'soil' AND workspace = 'yard'`},
		"is not the key": {
			copySecrets + `name = 'soil' AND workspace = 'yard'`,
			`UPDATE portico_workspaces SET data_key = (SELECT data_key FROM portico_workspaces WHERE workspace = 'garden')`,
		},
	} {
		onBothStores(t, func(f fixture) {
			dir := f.planted()
			f.replace(dir, "portico.yaml", "garden", "yard")
			f.applies(dir, anything)
			for _, statement := range statements {
				f.must(f.exec(f.Context(), statement))
			}
			_, _, inGarden := f.Load(f.Context(), "garden", Newest)
			_, _, inYard := f.Load(f.Context(), "yard", Newest)
			f.fails(errors.Join(inGarden, inYard), want)
		})
	}
}

func TestRotation(t *testing.T) {
	for _, reencrypt := range []bool{false, true} {
		onBothStores(t, func(running fixture) {
			dir, next := running.planted(), GenerateKey()
			running.replace(dir, ".env", "canary-url", "canary-second")
			running.applies(dir, "2 [changed connection soil]")
			prepared := running.withKeys(testKey + "," + next)
			n, err := running.withKeys(testKey).RotateKey(running.Context(), next, reencrypt)
			running.must(err)
			running.same(n, 1)

			f := running.withKeys(next)
			f.expect("3 [changed connection soil]")(f.Rollback(f.Context(), "garden", 1, Note{}))
			for _, g := range []fixture{f, prepared} {
				f.same(g.workspace("garden").Connections[2].Settings.URL, "postgres://u:canary-url@127.0.0.1:1/soil")
			}
			_, _, err = f.withKeys(testKey).Load(f.Context(), "garden", Newest)
			f.fails(err, "is not the key")
			if _, _, err = running.Load(f.Context(), "garden", Newest); (err != nil) != reencrypt {
				f.Errorf("reencrypt is %v, and a process with only the old key got %v", reencrypt, err)
			}
		})
	}
}
