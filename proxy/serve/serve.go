// Package serve checks a project's folder, serves it, and republishes it as its files change.
package serve

import (
	"context"
	"sync"

	"portico/proxy/engine"
	"portico/proxy/pgwire"
)

// DefaultAddress is next to PostgreSQL's own port, and on loopback, where TLS is optional.
const DefaultAddress = "127.0.0.1:5433"

// Folder serves the project in dir until ctx ends and the connections have drained.
func Folder(ctx context.Context, dir string, options pgwire.Options) error {
	watcher := newWatcher(dir, options.Log)
	defer watcher.close()
	workspace, err := watcher.first(ctx)
	if workspace == nil {
		return err
	}
	e := engine.New(workspace, options.Log)
	defer e.Close()
	server, err := pgwire.Listen(e, options)
	if err != nil {
		return err
	}
	options.Log.Info("serving", "workspace", workspace.Name, "address", server.Addr().String())

	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watching.Go(func() { watcher.run(ctx, e.Publish) })
	return server.Serve(ctx)
}
