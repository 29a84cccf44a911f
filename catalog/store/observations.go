package store

import (
	"context"
	"fmt"
	"time"
)

// Validation is the last comparison of a dataset with its table in a deployment.
type Validation struct {
	Deployment, Dataset string
	// Result is JSON, which the store does not read.
	Result []byte
	At     time.Time
}

// SaveValidations replaces the earlier results for the same datasets and deployments, and keeps the others.
// No two of the results may be for the same pair.
func (s *Store) SaveValidations(ctx context.Context, workspace string, results []Validation) error {
	rows := make([][]any, len(results))
	for i, v := range results {
		rows[i] = []any{workspace, v.Deployment, v.Dataset, string(v.Result), v.At.UnixMicro()}
	}
	return s.writing(ctx, func(tx session) error {
		return tx.insert(ctx, `INSERT INTO portico_validations (workspace, deployment, dataset, result, validated_at) VALUES %s
			ON CONFLICT (workspace, deployment, dataset) DO UPDATE SET result = excluded.result, validated_at = excluded.validated_at
			WHERE excluded.validated_at >= portico_validations.validated_at`, rows)
	})
}

// Validations may include results for datasets and deployments that have since been removed.
func (s *Store) Validations(ctx context.Context, workspace string) ([]Validation, error) {
	return collect(ctx, s.session, func(v *Validation) []any { return []any{&v.Deployment, &v.Dataset, &v.Result, moment{&v.At}} },
		`SELECT deployment, dataset, result, validated_at FROM portico_validations WHERE workspace = $1 ORDER BY 1, 2`, workspace)
}

// Use counts the uses of a metric.
type Use struct {
	Node, Metric string
	Count        int64
	Last         time.Time
}

// AddUsage adds to the totals, so that those of several servers sum. No two of the uses may be of the same metric.
func (s *Store) AddUsage(ctx context.Context, workspace string, uses []Use) error {
	rows := make([][]any, len(uses))
	for i, u := range uses {
		rows[i] = []any{workspace, u.Node, u.Metric, u.Count, u.Last.UnixMicro()}
	}
	return s.writing(ctx, func(tx session) error {
		return tx.insert(ctx, `INSERT INTO portico_usage (workspace, node, metric, uses, used_at) VALUES %s
			ON CONFLICT (workspace, node, metric) DO UPDATE SET uses = portico_usage.uses + excluded.uses,
			used_at = CASE WHEN excluded.used_at > portico_usage.used_at THEN excluded.used_at ELSE portico_usage.used_at END`, rows)
	})
}

// Usage gives the totals.
func (s *Store) Usage(ctx context.Context, workspace string) ([]Use, error) {
	return collect(ctx, s.session, func(u *Use) []any { return []any{&u.Node, &u.Metric, &u.Count, moment{&u.Last}} },
		`SELECT node, metric, uses, used_at FROM portico_usage WHERE workspace = $1 ORDER BY 1, 2`, workspace)
}

// moment reads a stored time.
type moment struct{ into *time.Time }

func (m moment) Scan(stored any) error {
	micros, ok := stored.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", stored)
	}
	*m.into = time.UnixMicro(micros)
	return nil
}
