package store

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"time"
)

const (
	// HeartbeatInterval is how often a server must call Heartbeat.
	HeartbeatInterval = 10 * time.Second
	// silence is how long a server may miss its heartbeats, or its clock lag, before it counts as gone.
	silence = 5 * time.Minute
)

// Instance is a running server's place among those that share the store.
type Instance struct {
	store *Store
	// Number is this server's alone.
	Number int
	// LoginSecret is the same for all servers, so that they invent the same salt for a user who does not exist.
	LoginSecret string
}

// Join takes a number below limit: one that was never used, or else the one that has been silent the longest.
func (s *Store) Join(ctx context.Context, limit int) (*Instance, error) {
	in, now := &Instance{store: s}, time.Now()
	return in, s.writing(ctx, func(tx session) error {
		err := tx.row(ctx, `UPDATE portico_store SET login_secret = coalesce(nullif(login_secret, ''), $1) RETURNING login_secret`,
			rand.Text()).Scan(&in.LoginSecret)
		if err == nil {
			err = tx.row(ctx, `SELECT count(*) FROM portico_instances`).Scan(&in.Number)
		}
		var seen time.Time
		if err == nil && in.Number >= limit {
			err = tx.row(ctx, `SELECT instance, seen_at FROM portico_instances ORDER BY seen_at LIMIT 1`).Scan(&in.Number, moment{&seen})
		}
		if err != nil {
			return err
		}
		if now.Sub(seen) < silence {
			return fmt.Errorf("%d servers already share the store", limit)
		}
		return tx.exec(ctx, `INSERT INTO portico_instances (instance, seen_at) VALUES ($1, $2)
			ON CONFLICT (instance) DO UPDATE SET seen_at = excluded.seen_at`, in.Number, now.UnixMicro())
	})
}

// Heartbeat keeps the number.
func (in *Instance) Heartbeat(ctx context.Context) error { return in.seen(ctx, time.Now()) }

// Leave gives the number up.
func (in *Instance) Leave(ctx context.Context) error { return in.seen(ctx, time.Now().Add(-silence)) }

func (in *Instance) seen(ctx context.Context, at time.Time) error {
	return in.store.exec(ctx, `UPDATE portico_instances SET seen_at = $1 WHERE instance = $2`, at.UnixMicro(), in.Number)
}

const cancelPoll = 40 * time.Millisecond

// SendCancel leaves a request for another server, if that is running, and waits until it has been served.
// If ctx ends first it withdraws the request, which could otherwise hit a later statement.
func (in *Instance) SendCancel(ctx context.Context, to int, pid int32, secret []byte) error {
	s, id := in.store, rand.Text()
	err := s.exec(ctx, `INSERT INTO portico_cancels (id, instance, pid, secret)
		SELECT $1, instance, $2, $3 FROM portico_instances WHERE instance = $4 AND seen_at > $5`,
		id, pid, hex.EncodeToString(secret), to, time.Now().Add(-silence).UnixMicro())
	for waiting := 0; err == nil; time.Sleep(cancelPoll) {
		if err = s.row(ctx, `SELECT count(*) FROM portico_cancels WHERE id = $1`, id).Scan(&waiting); err == nil && waiting == 0 {
			return nil
		}
	}
	withdrawal, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = in.dropCancel(withdrawal, id) // after an outage the receiver drops it
	return err
}

// ReceiveCancels serves the requests that other servers have left for this one.
func (in *Instance) ReceiveCancels(ctx context.Context, serve func(pid int32, secret []byte)) error {
	type request struct {
		id, secret string
		pid        int32
	}
	requests, err := collect(ctx, in.store.session, func(r *request) []any { return []any{&r.id, &r.pid, &r.secret} },
		`SELECT id, pid, secret FROM portico_cancels WHERE instance = $1`, in.Number)
	for _, r := range requests {
		if secret, err := hex.DecodeString(r.secret); err == nil {
			serve(r.pid, secret)
		}
		if err := in.dropCancel(ctx, r.id); err != nil {
			return err
		}
	}
	return err
}

func (in *Instance) dropCancel(ctx context.Context, id string) error {
	return in.store.exec(ctx, `DELETE FROM portico_cancels WHERE id = $1`, id)
}
