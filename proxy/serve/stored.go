package serve

import (
	"cmp"
	"context"
	"sync"
	"time"

	"portico/catalog/store"
	"portico/proxy/engine"
	"portico/proxy/pgwire"
)

const (
	// DefaultMaxStale outlasts a store's failover or restart.
	DefaultMaxStale = 5 * time.Minute
	// LeastMaxStale leaves room for several polls.
	LeastMaxStale = time.Second

	pollInterval = 100 * time.Millisecond
	// maxLoads leaves some of the store's connections for polling.
	maxLoads = 4
)

// Store serves every workspace in a store until ctx ends and the connections have drained.
func Store(ctx context.Context, s *store.Store, options Options) error {
	options.MaxStale = cmp.Or(options.MaxStale, DefaultMaxStale)
	if err := s.CheckKey(ctx); err != nil {
		return err
	}
	p, err := joinPeers(ctx, s, options.Log)
	if err != nil {
		return err
	}
	defer p.leave()
	options.Peers = pgwire.Peers{Instance: p.Number, LoginSecret: p.LoginSecret, Cancel: p.forward}
	f := &fleet{Options: options, store: s, followers: map[string]*follower{}, loads: make(chan struct{}, maxLoads)}
	if f.server, err = pgwire.Listen(nil, options.Options); err != nil {
		return err
	}
	defer f.close()
	if err = f.poll(ctx); err != nil {
		ended, end := context.WithCancel(ctx)
		end()
		return cmp.Or(f.server.Serve(ended), err) // which only closes the listener
	}
	first := f.firstLoads()
	defer background(f.watch, func(ctx context.Context) { p.listen(ctx, f.server.Cancel) })()
	for _, loaded := range first { // or else their users would be told that their passwords are wrong
		select {
		case <-loaded:
		case <-ctx.Done():
		}
	}
	options.Log.Info("serving", "workspaces", len(first), "address", f.server.Addr().String(), "instance", p.Number)
	return f.server.Serve(ctx)
}

// fleet has a follower for each of the store's workspaces. One goroutine at a time polls.
type fleet struct {
	Options
	store  *store.Store
	server *pgwire.Server
	// loads has a token for each load under way.
	loads     chan struct{}
	followers map[string]*follower // by the workspace's id
	following sync.WaitGroup
	adding    sync.Mutex
}

// every repeats a step until ctx ends, giving each a bounded time.
func every(ctx context.Context, interval time.Duration, step func(context.Context)) {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			bounded, cancel := context.WithTimeout(ctx, storeTimeout)
			step(bounded)
			cancel()
		}
	}
}

func (f *fleet) watch(ctx context.Context) {
	down := false
	every(ctx, pollInterval, func(bounded context.Context) {
		err := f.poll(bounded)
		if err != nil && !down && ctx.Err() == nil {
			f.Log.Error("the store cannot be read; the last versions keep serving", "for", f.MaxStale, "error", err)
		} else if err == nil && down {
			f.Log.Info("the store is back")
		}
		down = err != nil
	})
}

func (f *fleet) poll(ctx context.Context) error {
	asked := time.Now()
	heads, err := f.store.Heads(ctx)
	if err != nil {
		return err
	}
	present := make(map[string]bool, len(heads))
	for _, head := range heads {
		present[head.ID] = true
	}
	for id, gone := range f.followers {
		if !present[id] {
			gone.stop(store.ErrNoWorkspace)
			delete(f.followers, id)
		}
	}
	for _, head := range heads {
		if f.followers[head.ID] == nil {
			f.followers[head.ID] = f.follow(head)
		}
		f.followers[head.ID].tell(sighting{head.Version, asked})
	}
	return nil
}

// add does nothing for a follower that has been stopped, which could displace a new workspace of the same name.
func (f *fleet) add(ctx context.Context, e *engine.Engine) (remove func()) {
	f.adding.Lock()
	defer f.adding.Unlock()
	if ctx.Err() != nil {
		return func() {}
	}
	return f.server.Add(e)
}

func (f *fleet) firstLoads() (loaded []chan struct{}) {
	for _, w := range f.followers {
		loaded = append(loaded, w.tried)
	}
	return loaded
}

func (f *fleet) close() {
	for _, w := range f.followers {
		w.stop(nil)
	}
	f.following.Wait()
}
