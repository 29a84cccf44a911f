package drift

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"sync"
	"time"

	"portico/catalog"
	"portico/catalog/store"
	"portico/proxy/engine"
)

// Schedule says how often a server validates, beside at each publishing.
type Schedule struct {
	// Every is the time between readings of the tables' columns. Zero means never.
	Every time.Duration
	// ScanEvery is the time between scans of a key that passed its last one. Zero turns scans off.
	ScanEvery time.Duration
}

// DefaultSchedule reads columns often, since that touches only a warehouse's catalog.
var DefaultSchedule = Schedule{Every: 5 * time.Minute, ScanEvery: 24 * time.Hour}

// Watch validates each version that the engine serves, until ctx ends. It logs what changes,
// and saves the results if there is a store. The engine must outlive the call.
func Watch(ctx context.Context, e *engine.Engine, schedule Schedule, saved *store.Store, log *slog.Logger) {
	w := &watcher{Schedule: schedule, saved: saved, log: log, scans: newScans(), said: map[topic]string{}}
	for whole := false; ctx.Err() == nil; {
		inspector := e.Inspect()
		w.scans.age(w.ScanEvery, whole)
		whole = w.validate(ctx, inspector)
		var due <-chan time.Time
		if w.Every > 0 {
			due = time.After(w.Every)
		}
		select {
		case <-ctx.Done():
		case <-inspector.Superseded:
		case <-due:
		}
	}
}

type watcher struct {
	Schedule
	saved *store.Store
	log   *slog.Logger
	scans *scans

	mu sync.Mutex
	// said has the last complaint on each topic that has one.
	said map[topic]string
}

// topic is a connection, a dataset in a deployment, or a node's key there.
type topic struct{ connection, deployment, dataset, node string }

// validate stops early if another version is published, and reports whether it got to the end.
func (w *watcher) validate(ctx context.Context, inspector *engine.Inspector) bool {
	var waiting sync.WaitGroup
	defer waiting.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	waiting.Go(func() {
		select {
		case <-inspector.Superseded:
			stop()
		case <-ctx.Done():
		}
	})
	log := w.log.With("workspace", inspector.Workspace.Name)
	r := &round{
		Options: Options{SkipScans: w.ScanEvery <= 0, Log: log}, inspector: inspector, scans: w.scans, inBackground: true,
		report: func(v *catalog.Validation) { w.announce(v, log) },
	}
	results, err := r.run(ctx, inspector.Workspace.Placements())
	if err == nil && w.saved != nil {
		if err := Save(ctx, w.saved, inspector.Workspace, results); err != nil && ctx.Err() == nil {
			log.Warn("the results of validation could not be saved", "error", err)
		}
	}
	return err == nil
}

// announce logs what differs from the last result. Nothing is said of what has always been well.
func (w *watcher) announce(v *catalog.Validation, log *slog.Logger) {
	w.mu.Lock()
	defer w.mu.Unlock()
	say := func(about topic, complaint string, level slog.Level, bad, good string, attributes ...any) {
		switch complaint {
		case w.said[about]:
		case "":
			delete(w.said, about)
			log.Info(good, attributes...)
		default:
			w.said[about] = complaint
			log.Log(context.Background(), level, bad, append(attributes, "detail", complaint)...)
		}
	}
	outage := ""
	if v.Problem == catalog.Unreachable {
		outage = v.Detail
	}
	say(topic{connection: v.Connection}, outage, slog.LevelWarn, "a warehouse is unreachable", "a warehouse is reachable again", "connection", v.Connection)
	if outage != "" {
		return
	}
	say(topic{deployment: v.Deployment, dataset: v.Dataset}, strings.Join(columnFaults(v), "; "), slog.LevelWarn,
		"a table has drifted from its dataset", "a table matches its dataset again",
		"deployment", v.Deployment, "dataset", v.Dataset, "status", v.Status, "compatibility_pct", v.CompatibilityPct)
	for _, key := range v.Keys {
		if key.Status != catalog.KeyUntested {
			say(topic{deployment: v.Deployment, node: key.Node}, keyFault(key), slog.LevelError,
				"a primary key does not tell rows apart, so measures can be wrong", "a primary key is sound again", "deployment", v.Deployment, "node", key.Node)
		}
	}
}

// Save keeps results in a store, in place of the earlier ones for the same mappings.
func Save(ctx context.Context, saved *store.Store, workspace *catalog.Workspace, results []*catalog.Validation) error {
	rows := make([]store.Validation, len(results))
	for i, v := range results {
		text, err := json.Marshal(v)
		if err != nil {
			return err
		}
		rows[i] = store.Validation{Deployment: v.Deployment, Dataset: v.Dataset, Result: text, At: v.LastValidatedAt}
	}
	return saved.SaveValidations(ctx, workspace.Name, rows)
}
