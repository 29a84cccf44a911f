package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// session runs queries, whose parameters are written $1, on the pool or in a transaction.
type session struct {
	on interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		QueryRowContext(context.Context, string, ...any) *sql.Row
	}
	sqlite bool
}

// spell numbers the parameters for SQLite, to which $1 is a name.
func (s session) spell(query string) string {
	if s.sqlite {
		return strings.ReplaceAll(query, "$", "?")
	}
	return query
}

func (s session) exec(ctx context.Context, query string, args ...any) error {
	_, err := s.on.ExecContext(ctx, s.spell(query), args...)
	return err
}

func (s session) row(ctx context.Context, query string, args ...any) *sql.Row {
	return s.on.QueryRowContext(ctx, s.spell(query), args...)
}

// collect reads each row into a T, through the pointers that fields gives.
func collect[T any](ctx context.Context, s session, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := s.on.QueryContext(ctx, s.spell(query), args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var one T
		if err := rows.Scan(fields(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

const rowsPerInsert = 100

// insert puts the rows in place of the statement's %s, many at a time.
func (s session) insert(ctx context.Context, statement string, rows [][]any) error {
	for chunk := range slices.Chunk(rows, rowsPerInsert) {
		var args []any
		tuples := make([]string, len(chunk))
		for i, row := range chunk {
			marks := make([]string, len(row))
			for j := range row {
				marks[j] = fmt.Sprint("$", len(args)+j+1)
			}
			args, tuples[i] = append(args, row...), "("+strings.Join(marks, ",")+")"
		}
		if err := s.exec(ctx, fmt.Sprintf(statement, strings.Join(tuples, ",")), args...); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) transact(ctx context.Context, options sql.TxOptions, do func(session) error) error {
	tx, err := s.db.BeginTx(ctx, &options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(session{tx, s.sqlite}); err != nil {
		return err
	}
	return tx.Commit()
}

// reading sees one state of the store throughout.
func (s *Store) reading(ctx context.Context, do func(session) error) error {
	return s.transact(ctx, sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, do)
}

// writing waits for the writers before it, and commits all or nothing.
func (s *Store) writing(ctx context.Context, do func(session) error) error {
	return s.transact(ctx, sql.TxOptions{Isolation: sql.LevelReadCommitted}, func(tx session) error {
		if err := tx.exec(ctx, `UPDATE portico_store SET id = id`); err != nil {
			return err
		}
		return do(tx)
	})
}
