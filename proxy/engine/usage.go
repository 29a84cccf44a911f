package engine

import (
	"sync"
	"time"

	"portico/catalog"
)

// Use is how often statements ran with a metric, and when the last one did.
type Use struct {
	Node, Metric string
	Count        int64
	Last         time.Time
}

type metricName struct{ node, metric string }

// usage counts by name, so that counts outlast versions.
type usage struct {
	mutex sync.Mutex
	// stored are the totals that a store has, and fresh the uses that it has not taken yet.
	stored, fresh map[metricName]Use
}

func add(uses map[metricName]Use, use Use) map[metricName]Use {
	if uses == nil {
		uses = map[metricName]Use{}
	}
	name := metricName{use.Node, use.Metric}
	if use.Count += uses[name].Count; uses[name].Last.After(use.Last) {
		use.Last = uses[name].Last
	}
	uses[name] = use
	return uses
}

func (u *usage) count(metrics []*catalog.Field) {
	if len(metrics) == 0 {
		return
	}
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for _, metric := range metrics {
		u.fresh = add(u.fresh, Use{metric.Node.Name, metric.Name, 1, time.Now()})
	}
}

// of is all the use of a metric that this server knows of.
func (u *usage) of(metric *catalog.Field) (count int64, last time.Time) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	stored, fresh := u.stored[metricName{metric.Node.Name, metric.Name}], u.fresh[metricName{metric.Node.Name, metric.Name}]
	if last = stored.Last; fresh.Last.After(last) {
		last = fresh.Last
	}
	return stored.Count + fresh.Count, last
}

// TakeUsage hands over the uses since the last call, for a store to add to its totals.
func (e *Engine) TakeUsage() []Use {
	e.usage.mutex.Lock()
	defer e.usage.mutex.Unlock()
	var uses []Use
	for _, use := range e.usage.fresh {
		uses, e.usage.stored = append(uses, use), add(e.usage.stored, use)
	}
	clear(e.usage.fresh)
	return uses
}

// SetUsage tells the engine the store's totals, which include other servers' uses.
func (e *Engine) SetUsage(totals []Use) {
	e.usage.mutex.Lock()
	defer e.usage.mutex.Unlock()
	clear(e.usage.stored)
	for _, use := range totals {
		e.usage.stored = add(e.usage.stored, use)
	}
}
