package clients

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// pgxTranscript plays every scenario in each of pgx's ways of running a statement.
func pgxTranscript(ctx context.Context, login *url.URL) (string, error) {
	var out strings.Builder
	var failures error
	for _, mode := range []string{"cache_statement", "cache_describe", "describe_exec", "exec", "simple_protocol"} {
		conn, err := pgx.Connect(ctx, login.String()+"&default_query_exec_mode="+mode)
		if err != nil {
			return out.String(), err
		}
		s := pgxSession{conn, &out}
		fmt.Fprintln(&out, "##", mode)
		failures = errors.Join(failures, s.results(ctx), s.parameters(ctx), s.batch(ctx), s.savepoint(ctx), conn.Ping(ctx), conn.Close(ctx))
	}
	return out.String(), failures
}

type pgxSession struct {
	conn *pgx.Conn
	out  io.Writer
}

func (s pgxSession) print(rows pgx.Rows, err error) error {
	if err != nil {
		return err
	}
	values, err := pgx.CollectRows(rows, pgx.CollectableRow.Values)
	for _, row := range values {
		fmt.Fprintf(s.out, "%v\n", row)
	}
	fmt.Fprintln(s.out, rows.CommandTag())
	return err
}

// results runs twice, since the second run uses pgx's caches.
func (s pgxSession) results(ctx context.Context) error {
	const sql = "SELECT * FROM every_type WHERE id > $1 ORDER BY id"
	return errors.Join(s.print(s.conn.Query(ctx, sql, 0)), s.print(s.conn.Query(ctx, sql, 5)))
}

func (s pgxSession) parameters(ctx context.Context) error {
	return s.print(s.conn.Query(ctx, `
		SELECT id FROM every_type
		WHERE a_boolean = $1 AND a_bigint = $2 AND a_double = $3 AND a_numeric = $4 AND a_text = $5 AND a_timestamptz = $6
		  AND a_uuid = $7 AND a_bytea = $8 AND an_integer = ANY($9) AND texts = $10 AND an_interval > $11 AND a_smallint IS DISTINCT FROM $12`,
		true, int64(9007199254740993), 0.1, "12.345", "plain", time.Date(2024, 7, 1, 10, 0, 0, 0, time.UTC),
		"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", []byte("abc"), []int32{41, 42}, []string{"a", "b"}, time.Hour, nil))
}

func (s pgxSession) batch(ctx context.Context) error {
	var batch pgx.Batch
	show := func(rows pgx.Rows) error { return s.print(rows, nil) }
	for id := range 5 {
		batch.Queue("SELECT * FROM customers WHERE id = $1", id).Query(show)
	}
	batch.Queue("SELECT status, sum(amount) FROM orders GROUP BY 1 ORDER BY 1").Query(show)
	return s.conn.SendBatch(ctx, &batch).Close()
}

func (s pgxSession) savepoint(ctx context.Context) error {
	return pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		err := pgx.BeginFunc(ctx, tx, func(inner pgx.Tx) error {
			_, err := inner.Exec(ctx, "SELECT id / $1 FROM customers", 0)
			return err
		})
		refusal, refused := errors.AsType[*pgconn.PgError](err)
		if !refused {
			return errors.Join(errors.New("dividing by zero was not refused"), err)
		}
		fmt.Fprintln(s.out, "refused with", refusal.Code)
		return s.print(tx.Query(ctx, "SELECT count(*) FROM orders"))
	})
}
