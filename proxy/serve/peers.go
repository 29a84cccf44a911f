package serve

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"portico/catalog/store"
	"portico/proxy/session"
)

// Anyone who can connect can ask to cancel, so only so many requests reach the store, each for only so long.
const (
	cancelsPerSecond, cancelBurst = 20, 50
	cancelWait                    = 3 * time.Second
)

// peers carries requests to cancel between the servers that share a store.
type peers struct {
	*store.Instance
	log     *slog.Logger
	limiter *rate.Limiter
	warning rate.Sometimes
}

func joinPeers(ctx context.Context, s *store.Store, log *slog.Logger) (*peers, error) {
	instance, err := s.Join(ctx, session.Instances)
	return &peers{instance, log, rate.NewLimiter(cancelsPerSecond, cancelBurst), rate.Sometimes{Interval: time.Minute}}, err
}

func (p *peers) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = p.Leave(ctx) // silence has the same effect
}

func (p *peers) forward(instance int, pid int32, secret []byte) {
	if !p.limiter.Allow() {
		p.warning.Do(func() { p.log.Warn("too many requests to cancel on other servers; some are dropped") })
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cancelWait)
	defer cancel()
	if err := p.SendCancel(ctx, instance, pid, secret); err != nil {
		p.warning.Do(func() { p.log.Warn("a request to cancel did not reach its server", "instance", instance, "error", err) })
	}
}

// listen serves other servers' requests until ctx ends. The fleet's own polling reports an outage.
func (p *peers) listen(ctx context.Context, cancel func(pid int32, secret []byte)) {
	heard, beaten := time.Now(), time.Now()
	every(ctx, pollInterval, func(ctx context.Context) {
		err := p.ReceiveCancels(ctx, func(pid int32, secret []byte) {
			if time.Since(heard) < cancelWait { // an older one could hit a later statement
				cancel(pid, secret)
			}
		})
		if err == nil {
			heard = time.Now()
		}
		if time.Since(beaten) > store.HeartbeatInterval && p.Heartbeat(ctx) == nil {
			beaten = time.Now()
		}
	})
}
