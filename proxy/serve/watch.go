package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"portico/catalog"
	"portico/config"
)

// pace is how long the watcher waits for each thing.
type pace struct {
	// settle is the quiet before a changed folder is read.
	settle time.Duration
	// hold is the further quiet before a version that may be half written is believed.
	hold time.Duration
	// poll is the time between looks when nothing is announced, as on network file systems and behind symbolic links.
	poll time.Duration
}

// watcher republishes a folder. One goroutine at a time uses it.
type watcher struct {
	dir    string
	log    *slog.Logger
	pace   pace
	notify *fsnotify.Watcher // nil if the system gave none

	current version
	scripts []string  // the files that the last load read
	stamp   string    // the files' names, sizes and times at the last look
	due     time.Time // when to read the folder; zero if nothing has changed
	held    [32]byte  // the digest of the version that is being held
	said    string    // the last complaint, which is not repeated
}

func newWatcher(dir string, log *slog.Logger) *watcher {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		log.Warn("changes to the project are found by polling only", "error", err)
	}
	return &watcher{dir: dir, log: log, notify: notify, pace: pace{200 * time.Millisecond, 3 * time.Second, 2 * time.Second}}
}

func (w *watcher) close() {
	if w.notify != nil {
		w.notify.Close()
	}
}

// first loads the version to start with, once no file is being written. It gives nil if ctx ends before that.
func (w *watcher) first(ctx context.Context) (workspace *catalog.Workspace, err error) {
	for {
		if stamp, files := w.look(); !w.beingWritten(files) {
			w.current, err = load(w.dir)
			if after, _ := w.look(); after == stamp {
				if err == nil {
					w.scripts = w.current.project.Files
				}
				return w.current.workspace, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, nil
		case <-time.After(w.pace.settle):
		}
	}
}

// run publishes each good new version until ctx ends.
func (w *watcher) run(ctx context.Context, publish func(*catalog.Workspace)) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.notify != nil {
		events, failures = w.notify.Events, w.notify.Errors
	}
	for wake := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if config.IsProjectFile(filepath.ToSlash(event.Name)) {
				w.stamp = "" // a copy may keep a file's size and time
			}
			if soon := time.Now().Add(w.pace.settle / 4); soon.Before(wake) {
				wake = soon
			}
		case err := <-failures:
			w.log.Warn("changes to the project may have gone unannounced", "error", err)
			w.stamp = ""
		case <-time.After(time.Until(wake)):
			w.step(publish)
			if wake = w.due; wake.IsZero() {
				wake = time.Now().Add(w.pace.poll)
			}
		}
	}
}

func (w *watcher) step(publish func(*catalog.Workspace)) {
	stamp, files := w.look()
	switch {
	case stamp != w.stamp:
		w.stamp, w.held, w.due = stamp, [32]byte{}, time.Now().Add(w.pace.settle)
	case w.due.IsZero() || time.Now().Before(w.due):
	case w.beingWritten(files):
		w.due = time.Now().Add(w.pace.settle)
	default:
		w.due = time.Time{}
		w.reload(publish)
	}
}

func (w *watcher) reload(publish func(*catalog.Workspace)) {
	next, err := load(w.dir)
	if next.project != nil {
		w.scripts = next.project.Files
	}
	if err != nil {
		w.reject(err)
		return
	}
	w.said = ""
	switch digest := next.project.Digest; {
	case digest == w.current.project.Digest:
	case digest != w.held && (next.project.LooksCutShort(w.current.project) || loosens(w.current.workspace, next.workspace)):
		w.held, w.due = digest, time.Now().Add(w.pace.hold)
		w.log.Info("holding a version that loosens a policy or looks cut short, in case it is half written", "for", w.pace.hold)
	default:
		w.current = next
		publish(next.workspace)
		w.log.Info("published", "workspace", next.workspace.Name, "version", next.workspace.Version)
	}
}

func (w *watcher) reject(err error) {
	if !w.isNews(err.Error()) {
		return
	}
	const outcome = "the project has a mistake; the last good version keeps serving"
	mistakes, ok := errors.AsType[config.Mistakes](err)
	if !ok {
		w.log.Error(outcome, "mistake", err)
	}
	for _, m := range mistakes {
		w.log.Error(outcome, "at", m.At.String(), "mistake", m.Message)
	}
}

func (w *watcher) isNews(complaint string) bool {
	news := complaint != w.said
	w.said = complaint
	return news
}

func (w *watcher) beingWritten(files []string) bool {
	i := slices.IndexFunc(files, openForWriting)
	if i >= 0 && w.isNews(files[i]) {
		w.log.Info("waiting for a file to be closed by its writer", "file", files[i])
	}
	return i >= 0
}

// look lists the project's files as they are now, and watches any folder that is new.
func (w *watcher) look() (stamp string, files []string) {
	tree := config.Walk(os.DirFS(w.dir))
	for _, folder := range tree.Folders {
		if w.notify != nil {
			_ = w.notify.Add(filepath.Join(w.dir, folder)) // polling covers a folder that cannot be watched
		}
	}
	var text strings.Builder
	fmt.Fprintln(&text, tree.Unreadable)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(tree.Files, w.scripts, []string{config.EnvFile})))) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(w.dir, name)
		}
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			target, _ := filepath.EvalSymlinks(name)
			fmt.Fprintln(&text, name, target, info.Size(), info.Mode(), info.ModTime().UnixNano())
			files = append(files, name)
		}
	}
	return text.String(), files
}
