package serve

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"portico/catalog"
)

const (
	physical = `workspace: w
deployments: [{name: p}]
datasets: [{name: d, columns: [{name: a, type: text}, {name: b, type: text}]}]
roles: [{name: r}, {name: s}]
`
	users  = "users: [{name: first, password: x}]\n"
	key    = "data_keys: [{name: k, dataset: d, filter: a = 'x' AND b = 'y', except: [r]}]\n"
	gate   = "data_gates: [{name: g, dataset: d, columns: [a, b], except: [r]}]\n"
	access = users + key + gate
)

const never = time.Hour

// watched is a folder with a running watcher.
type watched struct {
	*testing.T
	dir       string
	published chan *catalog.Workspace
	log       logLines
}

type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func newFolder(t *testing.T) *watched {
	f := &watched{t, t.TempDir(), make(chan *catalog.Workspace, 100), make(logLines, 100)}
	f.write("portico.yaml", physical)
	f.write("access.portico.yaml", access)
	return f
}

func watch(t *testing.T, hold, poll time.Duration) *watched {
	f := newFolder(t)
	w := newWatcher(f.dir, slog.New(slog.NewTextHandler(f.log, nil)))
	w.pace = pace{20 * time.Millisecond, hold, poll}
	_, err := w.first(t.Context())
	f.must(err)
	var running sync.WaitGroup
	running.Go(func() { w.run(t.Context(), func(workspace *catalog.Workspace) { f.published <- workspace }) })
	t.Cleanup(func() { running.Wait(); w.close() })
	return f
}

func (f *watched) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *watched) write(name, text string) {
	f.Helper()
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o755))
	f.must(os.WriteFile(path, []byte(text), 0o644))
}

// expectNext checks the next version to be published, which also shows that none came before it.
func (f *watched) expectNext(want string) {
	f.Helper()
	select {
	case w := <-f.published:
		got := fmt.Sprintf("keys:%d gates:%d", len(w.Datasets[0].Keys), len(w.Datasets[0].Gates))
		for _, user := range w.Users {
			got += " " + user.Name
		}
		if got != want {
			f.Fatalf("published %q, want %q", got, want)
		}
	case <-time.After(time.Minute):
		f.Fatalf("%q was not published", want)
	}
}

func (f *watched) awaitLog(text string) {
	f.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case line := <-f.log:
			if strings.Contains(line, text) {
				return
			}
		case <-timeout:
			f.Fatalf("%q was not logged", text)
		}
	}
}

func renamed(user string) string { return strings.Replace(access, "first", user, 1) }

func TestEditsArePublished(t *testing.T) {
	f := watch(t, never, never)
	f.write("access.portico.yaml", renamed("edited"))
	f.expectNext("keys:1 gates:1 edited")

	f.write(".access.swp", renamed("swapped"))
	f.must(os.Rename(filepath.Join(f.dir, ".access.swp"), filepath.Join(f.dir, "access.portico.yaml")))
	f.expectNext("keys:1 gates:1 swapped")

	for _, user := range []string{"added", "again"} {
		f.write("new/deeper/more.portico.yaml", strings.Replace(users, "first", user, 1))
		f.expectNext("keys:1 gates:1 swapped " + user)
	}
	f.must(os.RemoveAll(filepath.Join(f.dir, "new")))
	f.expectNext("keys:1 gates:1 swapped")
}

func TestPollingFindsWhatIsNotAnnounced(t *testing.T) {
	f := watch(t, never, 20*time.Millisecond)
	f.write(".elsewhere/more", strings.Replace(users, "first", "linked", 1))
	f.must(os.Symlink(".elsewhere/more", filepath.Join(f.dir, "more.portico.yaml")))
	f.expectNext("keys:1 gates:1 first linked")
	f.write(".elsewhere/more", strings.Replace(users, "first", "unannounced", 1))
	f.expectNext("keys:1 gates:1 first unannounced")
}

func TestABadVersionIsNotPublished(t *testing.T) {
	f := watch(t, 0, never)
	f.write("access.portico.yaml", strings.Replace(access, "data_keys", "data_kyes", 1))
	f.awaitLog("access.portico.yaml:2:1")
	f.write("access.portico.yaml", "")
	f.awaitLog("the file is empty")
	f.write("access.portico.yaml", renamed("mended"))
	f.expectNext("keys:1 gates:1 mended")
}

func TestAFileCutShortIsHeld(t *testing.T) {
	for _, part := range []string{users, users + key, strings.TrimSpace(renamed("cut"))} {
		f := watch(t, never, never)
		f.write("access.portico.yaml", part)
		f.awaitLog("holding")
		f.write("access.portico.yaml", renamed("whole"))
		f.expectNext("keys:1 gates:1 whole")
	}
}

func TestALooserVersionIsPublishedAfterTheHold(t *testing.T) {
	const hold = 200 * time.Millisecond
	f := watch(t, hold, never)
	start := time.Now()
	f.write("access.portico.yaml", users)
	f.expectNext("keys:0 gates:0 first")
	if waited := time.Since(start); waited < hold {
		t.Errorf("published after %v", waited)
	}
}

func TestAnOpenFileIsNotRead(t *testing.T) {
	f := watch(t, 0, never)
	file, err := os.Create(filepath.Join(f.dir, "access.portico.yaml"))
	f.must(err)
	defer file.Close()
	if runtime.GOOS != "linux" {
		if openForWriting(file.Name()) {
			t.Error("only Linux can tell")
		}
		return
	}
	_, err = file.WriteString(strings.Replace(users, "first", "slow", 1))
	f.must(err)
	f.awaitLog("waiting for a file")

	starting := newWatcher(f.dir, slog.New(slog.DiscardHandler))
	defer starting.close()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if workspace, err := starting.first(ended); workspace != nil || err != nil {
		t.Errorf("a server started on a half-written file: %v", err)
	}

	_, err = file.WriteString(key + gate)
	f.must(err)
	f.must(file.Close())
	f.expectNext("keys:1 gates:1 slow")
}

func TestLoosens(t *testing.T) {
	f := newFolder(t)
	current, err := Check(f.dir)
	f.must(err)
	for _, c := range []struct {
		old, new string
		want     bool
	}{
		{"first", "other", false},
		{"name: k", "name: renamed", false},
		{"'y', except: [r]", "'y'", false},
		{"[{name: k,", "[{name: more, dataset: d, filter: a > b}, {name: k,", false},
		{key, "", true},
		{gate, "", true},
		{" AND b = 'y'", "", true},
		{"'y', except: [r]", "'y', except: [r, s]", true},
		{"b], except: [r]", "b], except: [s]", true},
		{"[a, b]", "[a]", true},
		{"[a, b]", "[a, b], mask: upper(a)", true},
	} {
		f.write("access.portico.yaml", strings.Replace(access, c.old, c.new, 1))
		next, err := Check(f.dir)
		f.must(err)
		if got := loosens(current, next); got != c.want {
			t.Errorf("%q to %q: loosens = %v", c.old, c.new, got)
		}
	}
}
