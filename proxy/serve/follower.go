package serve

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/catalog/store"
	"portico/internal/sqlerr"
	"portico/proxy/engine"
)

const (
	loadTimeout = 30 * time.Second
	// A version that failed to load is tried again after a wait that doubles between these.
	firstRetry, lastRetry = 200 * time.Millisecond, 30 * time.Second
)

// sighting says that a version was a workspace's newest, at a moment or later.
type sighting struct {
	version int64
	at      time.Time
}

// follower serves one workspace's newest version. It has a goroutine of its own, so that a slow one delays no other.
type follower struct {
	fleet *fleet
	log   *slog.Logger
	// news holds the last sighting, and tried is closed after the first attempt to load.
	news  chan sighting
	tried chan struct{}
	stop  context.CancelCauseFunc

	// The rest is the goroutine's. served has no Version, and engine is nil, until a version has loaded.
	served  store.Head
	engine  *engine.Engine
	retire  func(deleted bool)
	failed  int64
	wait    time.Duration
	retryAt time.Time
}

func (f *fleet) follow(head store.Head) *follower {
	ctx, stop := context.WithCancelCause(context.Background())
	w := &follower{
		fleet: f, log: f.Log.With("workspace", head.Workspace), news: make(chan sighting, 1), tried: make(chan struct{}), stop: stop,
		served: store.Head{Workspace: head.Workspace, ID: head.ID},
	}
	f.following.Go(func() { w.run(ctx) })
	return w
}

func (w *follower) tell(s sighting) {
	select {
	case <-w.news:
	default:
	}
	w.news <- s
}

func (w *follower) run(ctx context.Context) {
	tried := sync.OnceFunc(func() { close(w.tried) })
	defer tried()
	stale := sqlerr.New(pgerrcode.CannotConnectNow, "this server has not been able to confirm the workspace's newest version for %s", w.fleet.MaxStale).
		WithDetail("Its store is unreachable, or that version cannot be loaded; its log says which.").
		WithHint("Statements run again as soon as that is mended.")
	for {
		select {
		case <-ctx.Done():
			if w.engine != nil {
				w.retire(errors.Is(context.Cause(ctx), store.ErrNoWorkspace))
			}
			return
		case s := <-w.news:
			if s.version != w.served.Version {
				w.catchUp(ctx, s.version)
			}
			if s.version == w.served.Version {
				w.engine.TrustUntil(s.at.Add(w.fleet.MaxStale), stale)
			}
			tried()
		}
	}
}

func (w *follower) catchUp(ctx context.Context, version int64) {
	if version == w.failed && time.Now().Before(w.retryAt) {
		return
	}
	workspace, err := w.load(ctx, version)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		if version != w.failed {
			w.log.Error("a version cannot be loaded; the last good one, if any, keeps serving",
				"version", version, "for", w.fleet.MaxStale, "error", store.Explain(err))
			w.failed, w.wait = version, 0
		}
		w.wait = min(max(2*w.wait, firstRetry), lastRetry)
		w.retryAt = time.Now().Add(w.wait)
	default:
		w.publish(ctx, workspace)
		w.served.Version, w.failed = version, 0
		w.log.Info("published", "version", version)
	}
}

func (w *follower) load(ctx context.Context, version int64) (*catalog.Workspace, error) {
	select {
	case w.fleet.loads <- struct{}{}:
		defer func() { <-w.fleet.loads }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	project, head, err := w.fleet.store.Load(ctx, w.served.Workspace, version)
	if err != nil {
		return nil, err
	}
	if head.ID != w.served.ID {
		return nil, errors.New("the workspace has been deleted and made anew")
	}
	return Build(project)
}

func (w *follower) publish(ctx context.Context, workspace *catalog.Workspace) {
	if w.engine != nil {
		w.engine.Publish(workspace)
		return
	}
	e := engine.New(workspace, w.log)
	remove, stopAttending := w.fleet.add(ctx, e), attend(e, w.fleet.store, w.fleet.Options)
	w.engine, w.retire = e, func(deleted bool) {
		if remove(); deleted {
			e.TakeUsage() // so that none is saved for it
			w.log.Info("the workspace was deleted")
		}
		stopAttending()
		e.Close()
	}
}
