package store

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"portico/internal/pgtest"
)

func TestAFolderGetsAPrivateStoreThatGitIgnores(t *testing.T) {
	f := fixture{T: t, location: filepath.Join(t.TempDir(), "a b?#%é")}
	f.must(os.Mkdir(f.location, 0o755))
	f.withKeys("")
	info, err := os.Stat(filepath.Join(f.location, Folder, "store.db"))
	f.must(err)
	f.same([]any{info.Mode().Perm(), info.Size() > 0}, "[-rw------- true]")
	r := repository{f, f.location}
	r.git("init")
	f.same(r.git("status", "--porcelain"), "")
}

func TestAStoreIsMadeOnlyOnRequest(t *testing.T) {
	for _, location := range []string{t.TempDir(), pgtest.Database(t)} {
		if _, err := Open(t.Context(), location, Options{}); !errors.Is(err, ErrNoStore) {
			t.Error(err)
		}
	}
}

func TestANewerStoreIsRefused(t *testing.T) {
	onBothStores(t, func(f fixture) {
		f.planted()
		f.must(f.exec(f.Context(), `UPDATE portico_versions SET format = format + 1`))
		_, _, err := f.Load(f.Context(), "garden", Newest)
		f.fails(err, "is in format 2")
		f.must(f.exec(f.Context(), `INSERT INTO portico_schema (version_id, is_applied) VALUES (1000, true)`))
		_, err = Open(f.Context(), f.location, Options{})
		f.fails(err, "schema has version 1000")
	})
}

var record = flag.Bool("record", false, "write testdata/formatN.db for a new format")

// The files in testdata stand for the stores that people have. They are never written again.
func TestEveryEarlierFormatOpens(t *testing.T) {
	file := func(n int) string { return fmt.Sprintf("testdata/format%d.db", n) }
	if *record {
		f := fixture{T: t, location: Memory}.withKeys(testKey)
		dir := f.folder(garden)
		f.replace(dir, "portico.yaml", "type: duckdb", "type: duckdb, dir: /srv")
		f.expect(anything)(f.apply(dir, ApplyOptions{Message: "plant"}))
		f.expect(anything)(f.edit(DeleteUser("oak")))
		f.must(f.exec(t.Context(), `DELETE FROM portico_sources; PRAGMA page_size = 512; VACUUM INTO $1`, file(format)))
	}
	for n := 1; n <= format; n++ {
		f := fixture{T: t}
		data, err := os.ReadFile(file(n))
		f.must(err)
		f.location = "sqlite:" + filepath.Join(f.folder(files{"old.db": string(data)}), "old.db")
		f = f.withKeys(testKey)
		f.expect("3 [added user oak]")(f.Rollback(t.Context(), "garden", 1, Note{}))
		w := f.workspace("garden")
		f.same(w.Connections[0].Settings.URL, "postgres://u:canary-typedcanary-part@127.0.0.1:1/shed")
		f.same(w.Connections[1].Settings.Path, "/srv/data/pot.duckdb")
		f.same(w.Dataset("plants").Gates[0].Mask.Text, "md5(bed || 'canary-salt')")
		f.same(verifierFor("canary-oak", w.View("oak").User.Password), w.View("oak").User.Password)
	}
}

func TestUsageAddsUp(t *testing.T) {
	onBothStores(t, func(f fixture) {
		early, late := time.Unix(1000, 0), time.Unix(2000, 0)
		f.must(f.AddUsage(f.Context(), "a", []Use{{"n", "m", 2, late}, {"n", "o", 1, early}}))
		f.must(f.withKeys("").AddUsage(f.Context(), "a", []Use{{"n", "m", 3, early}, {"n", "o", 1, late}}))
		f.must(f.AddUsage(f.Context(), "b", []Use{{"n", "m", 100, late}}))
		uses, err := f.Usage(f.Context(), "a")
		f.must(err)
		f.same(uses, []Use{{"n", "m", 5, late}, {"n", "o", 2, late}})
	})
}

func TestTheNewestValidationIsKept(t *testing.T) {
	onBothStores(t, func(f fixture) {
		result := func(dataset string, second int64) Validation {
			return Validation{"live", dataset, fmt.Append(nil, second), time.Unix(second, 0)}
		}
		f.must(f.SaveValidations(f.Context(), "a", []Validation{result("x", 2), result("y", 2), result("z", 2)}))
		f.must(f.SaveValidations(f.Context(), "a", []Validation{result("x", 3), result("y", 1)}))
		f.must(f.SaveValidations(f.Context(), "b", []Validation{result("z", 4)}))
		results, err := f.Validations(f.Context(), "a")
		f.must(err)
		f.same(results, []Validation{result("x", 3), result("y", 2), result("z", 2)})
	})
}

func TestInstances(t *testing.T) {
	onBothStores(t, func(f fixture) {
		ctx := f.Context()
		join := func() *Instance {
			in, err := f.Join(ctx, 2)
			f.must(err)
			return in
		}
		a, b := join(), join()
		f.same([]any{a.Number, b.Number, a.LoginSecret != "", a.LoginSecret == b.LoginSecret}, "[0 1 true true]")
		_, err := f.Join(ctx, 2)
		f.fails(err, "2 servers already")

		var received []string
		receive := func() {
			f.must(b.ReceiveCancels(ctx, func(pid int32, secret []byte) { received = append(received, fmt.Sprintf("%d %v", pid, secret)) }))
		}
		brief, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		defer cancel()
		if a.SendCancel(brief, b.Number, 6, []byte{1}) == nil {
			f.Error("a request that nobody took was reported as served")
		}
		sent := make(chan error, 1)
		go func() { sent <- a.SendCancel(ctx, b.Number, 7, []byte{0, 255}) }()
		for len(sent) == 0 {
			receive()
		}
		f.must(<-sent)
		f.same(strings.Join(received, ";"), "7 [0 255]")

		f.must(b.Leave(ctx))
		f.must(a.SendCancel(ctx, b.Number, 8, []byte{1}))
		f.same(join().Number, b.Number)
	})
}
