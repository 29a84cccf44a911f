// Package serve checks projects and serves them: from a folder as its files change, or from a store as it gets versions.
package serve

import (
	"context"
	"sync"
	"time"

	"portico/catalog/store"
	"portico/proxy/drift"
	"portico/proxy/engine"
	"portico/proxy/pgwire"
)

// DefaultAddress is next to PostgreSQL's own port, and on loopback, where TLS is optional.
const DefaultAddress = "127.0.0.1:5433"

// Options need an Address and a Log.
type Options struct {
	pgwire.Options
	Validation drift.Schedule
	// MaxStale is how long a stored workspace is served after its version was last known to be the newest.
	MaxStale time.Duration
}

// Folder serves the project in dir until ctx ends and the connections have drained.
func Folder(ctx context.Context, dir string, options Options) error {
	watcher := newWatcher(dir, options.Log)
	defer watcher.close()
	workspace, err := watcher.first(ctx)
	if workspace == nil {
		return err
	}
	e := engine.New(workspace, options.Log)
	defer e.Close()
	server, err := pgwire.Listen(e, options.Options)
	if err != nil {
		return err
	}
	saved, err := store.Open(ctx, dir, store.Options{Create: true})
	if err != nil {
		options.Log.Warn("validation results and metric usage will not outlast this process", "error", err)
	} else {
		defer saved.Close()
	}
	defer attend(e, saved, options)()
	defer background(func(ctx context.Context) { watcher.run(ctx, e.Publish) })()
	options.Log.Info("serving", "workspace", workspace.Name, "address", server.Addr().String())
	return server.Serve(ctx)
}

// attend starts the work that goes with serving a workspace. saved may be nil.
func attend(e *engine.Engine, saved *store.Store, options Options) (stop func()) {
	return background(
		func(ctx context.Context) { drift.Watch(ctx, e, options.Validation, saved, options.Log) },
		func(ctx context.Context) { recordUsage(ctx, e, saved, options.Log) },
	)
}

// background runs jobs until stop, which waits for them.
func background(jobs ...func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(func() { job(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}
