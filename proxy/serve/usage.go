package serve

import (
	"context"
	"log/slog"
	"time"

	"portico/catalog/store"
	"portico/proxy/engine"
)

const usageInterval = 3 * time.Second

// recordUsage adds an engine's uses of metrics to the store's totals until ctx ends, and once more then.
func recordUsage(ctx context.Context, e *engine.Engine, saved *store.Store, log *slog.Logger) {
	if saved == nil {
		return
	}
	r := &usageRecorder{engine: e, store: saved}
	for failing, last := false, false; ; {
		err := r.flush()
		if err != nil && (!failing || last) {
			log.Warn("metric usage could not be saved", "workspace", e.Workspace().Name, "error", err)
		}
		if failing = err != nil; last {
			return
		}
		select {
		case <-ctx.Done():
			last = true
		case <-time.After(usageInterval):
		}
	}
}

type usageRecorder struct {
	engine *engine.Engine
	store  *store.Store
	// unsaved were taken from the engine. While there are any, newer uses gather in the engine.
	unsaved []store.Use
}

// flush is not cut short by a shutdown, which would leave it unknown whether the uses were added.
func (r *usageRecorder) flush() error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	workspace := r.engine.Workspace()
	if err := r.save(ctx, workspace.Name); err != nil {
		return err
	}
	for _, use := range r.engine.TakeUsage() {
		r.unsaved = append(r.unsaved, store.Use(use))
	}
	if err := r.save(ctx, workspace.Name); err != nil || len(workspace.Nodes) == 0 {
		return err
	}
	stored, err := r.store.Usage(ctx, workspace.Name)
	if err != nil {
		return err
	}
	totals := make([]engine.Use, len(stored))
	for i, use := range stored {
		totals[i] = engine.Use(use)
	}
	r.engine.SetUsage(totals)
	return nil
}

func (r *usageRecorder) save(ctx context.Context, workspace string) error {
	if len(r.unsaved) == 0 {
		return nil
	}
	err := r.store.AddUsage(ctx, workspace, r.unsaved)
	if err == nil {
		r.unsaved = nil
	}
	return err
}

// storeTimeout bounds a small exchange with the store.
const storeTimeout = 5 * time.Second
