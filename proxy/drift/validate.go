// Package drift compares datasets with their real tables, on demand and while serving.
package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"
	"golang.org/x/sync/errgroup"

	"portico/catalog"
	"portico/config"
	"portico/drivers"
	"portico/internal/physical"
	"portico/proxy/engine"
)

const (
	// maxReaders bounds the tables of one warehouse that are read at once.
	maxReaders  = 4
	readTimeout = 30 * time.Second
)

// Select finds the placements of a deployment, of a dataset, or of both. An empty name stands for all.
func Select(w *catalog.Workspace, deployment, dataset string) ([]catalog.Placement, error) {
	var deployments, datasets []string
	for _, d := range w.Deployments {
		deployments = append(deployments, d.Name)
	}
	for _, d := range w.Datasets {
		datasets = append(datasets, d.Name)
	}
	if err := errors.Join(checkKnown("deployment", deployment, deployments), checkKnown("dataset", dataset, datasets)); err != nil {
		return nil, err
	}
	selected := slices.DeleteFunc(w.Placements(), func(p catalog.Placement) bool {
		return deployment != "" && p.Deployment.Name != deployment || dataset != "" && p.Dataset.Name != dataset
	})
	switch {
	case len(selected) > 0 || dataset == "":
		return selected, nil
	case deployment == "":
		return nil, fmt.Errorf("DATASET_NOT_MAPPED: dataset %q has no table in any deployment", dataset)
	}
	return nil, fmt.Errorf("DATASET_NOT_MAPPED: dataset %q has no table in deployment %q", dataset, deployment)
}

func checkKnown(kind, name string, known []string) error {
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	return fmt.Errorf("unknown %s %q%s", kind, name, config.Advice(name, known))
}

// Options say how to validate.
type Options struct {
	// SkipScans leaves untested the keys that a warehouse does not enforce.
	SkipScans bool
	// Progress may be nil. It is called from several goroutines, as the work on each placement ends.
	Progress func(done, total int)
	// Log gets the warehouse's text of a failure whose cause a result cannot name.
	Log *slog.Logger
}

// Validate gives a result for each placement, in order, and records it in the inspector's Validations.
// It fails only if ctx ends.
func Validate(ctx context.Context, inspector *engine.Inspector, placements []catalog.Placement, options Options) ([]*catalog.Validation, error) {
	r := &round{Options: options, inspector: inspector, scans: newScans(), report: func(*catalog.Validation) {}}
	return r.run(ctx, placements)
}

// round validates some placements once.
type round struct {
	Options
	inspector *engine.Inspector
	scans     *scans
	// inBackground says that clients' statements share the pools.
	inBackground bool
	// report gets each result, and gets it again once its keys have been scanned.
	report func(*catalog.Validation)

	started time.Time
	nodes   map[*catalog.Dataset][]*catalog.Node
	done    atomic.Int64
	total   int
}

// subject is a placement and what has been found of it. One goroutine at a time uses it.
type subject struct {
	catalog.Placement
	shape  *physical.Shape
	result *catalog.Validation
	// unscanned are the nodes whose keys await a scan.
	unscanned []*catalog.Node
}

// run gives each warehouse goroutines of its own, so that none waits for another.
func (r *round) run(ctx context.Context, placements []catalog.Placement) ([]*catalog.Validation, error) {
	r.started, r.total, r.nodes = time.Now(), len(placements), map[*catalog.Dataset][]*catalog.Node{}
	for _, node := range r.inspector.Workspace.Nodes {
		if len(node.Key) > 0 {
			r.nodes[node.Dataset] = append(r.nodes[node.Dataset], node)
		}
	}
	subjects, byConnection := make([]subject, len(placements)), map[*catalog.Connection][]*subject{}
	for i, p := range placements {
		subjects[i].Placement = p
		byConnection[p.Mapping.Connection] = append(byConnection[p.Mapping.Connection], &subjects[i])
	}
	var warehouses sync.WaitGroup
	for connection, own := range byConnection {
		warehouses.Go(func() { r.examine(ctx, connection, own) })
	}
	if warehouses.Wait(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	results := make([]*catalog.Validation, len(subjects))
	for i, s := range subjects {
		results[i] = s.result
	}
	return results, nil
}

// examine reads all of a warehouse's columns before it scans any table. It takes at most half of the pool.
func (r *round) examine(ctx context.Context, connection *catalog.Connection, subjects []*subject) {
	poolSize := cmp.Or(connection.Settings.PoolSize, drivers.DefaultPoolSize)
	readers := min(maxReaders, max(poolSize/2, 1))
	scanners := readers
	if r.inBackground {
		scanners = min(poolSize-1, 1)
	}
	if r.SkipScans {
		scanners = 0
	}
	// Once the warehouse has proved unreachable, its other tables are not tried.
	reachable, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	inParallel(readers, subjects, func(s *subject) {
		if err := r.readColumns(reachable, s); err == nil {
			r.judgeKeys(s, scanners > 0)
		} else if ctx.Err() == nil {
			if r.fail(s, err, reachable.Err() == nil); s.result.Problem == catalog.Unreachable {
				giveUp(err)
			}
		}
		r.record(ctx, s)
	})
	subjects = slices.DeleteFunc(subjects, func(s *subject) bool { return s.unscanned == nil })
	inParallel(scanners, subjects, func(s *subject) {
		r.scanKeys(ctx, s)
		r.record(ctx, s)
	})
}

func inParallel(limit int, subjects []*subject, work func(*subject)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, s := range subjects {
		group.Go(func() error { work(s); return nil })
	}
	_ = group.Wait()
}

func (r *round) readColumns(ctx context.Context, s *subject) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if s.shape, err = r.inspector.Shape(ctx, s.Mapping, r.started); err == nil {
		s.result = compare(s.Placement, s.shape)
	}
	return err
}

// fail keeps the warehouse's own text out of the result, since it can quote the connection's settings.
func (r *round) fail(s *subject, err error, isNews bool) {
	s.result = newValidation(s.Placement)
	code, reason := drivers.Code(err), ""
	s.result.Problem, s.result.Detail = catalog.Unreadable, "the table's columns cannot be read"
	if pgerrcode.IsConnectionException(code) || code == pgerrcode.TooManyConnections || errors.Is(err, context.DeadlineExceeded) {
		s.result.Problem, s.result.Detail, reason = catalog.Unreachable, "the warehouse is unreachable", drivers.Reason(err)
	}
	if reason == "" {
		if reason = "SQLSTATE " + code; isNews {
			r.Log.Warn("validation failed", "connection", s.result.Connection, "dataset", s.Dataset.Name, "error", err)
		}
	}
	s.result.Detail += ": " + reason
}

func (r *round) record(ctx context.Context, s *subject) {
	if ctx.Err() != nil {
		return
	}
	r.inspector.Validations.Set(s.Placement, s.result)
	r.report(s.result)
	if s.unscanned == nil && r.Progress != nil {
		r.Progress(int(r.done.Add(1)), r.total)
	}
}
