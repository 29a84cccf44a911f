package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"portico/catalog"
	"portico/internal/physical"
)

const (
	// tableWait is how long a publish waits for the tables that nodes name. Those nodes are served once theirs answer.
	tableWait  = 2 * time.Second
	tableRetry = 5 * time.Second
)

// readTables gives a workspace's implicit datasets the columns of their tables, as far as those can be read now.
func (e *Engine) readTables(workspace *catalog.Workspace, warehouses map[string]*warehouse) *catalog.Workspace {
	ctx, cancel := context.WithTimeout(context.Background(), tableWait)
	defer cancel()
	var mutex sync.Mutex
	var reading sync.WaitGroup
	tables, gained, now := map[string]*physical.Shape{}, false, time.Now()
	for _, dataset := range workspace.Datasets {
		if !dataset.Implicit {
			continue
		}
		reading.Go(func() {
			w, table := warehouses[dataset.Fallback.Connection.Name], dataset.Fallback.Table
			if w.failure == nil {
				_, _ = w.shape(ctx, table, now) // the shape that was last read serves as well
			}
			if shape := w.known(table).shape.Load(); shape != nil && shape.Columns != nil {
				mutex.Lock()
				defer mutex.Unlock()
				tables[dataset.Name], gained = shape, gained || dataset.AwaitsColumns()
			}
		})
	}
	if reading.Wait(); !gained {
		return workspace
	}
	complete, err := workspace.WithTables(tables)
	if err != nil {
		e.log.Error("nodes on tables are not served", "mistakes", err)
		return workspace
	}
	return complete
}

// awaitTables publishes a version again when more of its tables can be read, until another version replaces it.
func (e *Engine) awaitTables(v *version, warehouses map[string]*warehouse) {
	if !slices.ContainsFunc(v.workspace.Datasets, (*catalog.Dataset).AwaitsColumns) {
		return
	}
	e.log.Warn("a node's table cannot be read yet; the node is served once it can")
	e.retiring.Go(func() {
		for workspace := v.workspace; workspace == v.workspace; {
			select {
			case <-v.superseded:
				return
			case <-e.closing:
				return
			case <-time.After(tableRetry):
			}
			if workspace = e.readTables(workspace, warehouses); workspace != v.workspace {
				e.publish(workspace, v)
			}
		}
	})
}
