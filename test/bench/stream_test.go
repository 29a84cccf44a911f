package bench

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/internal/pgtest"
	"portico/test/twins"
)

const (
	ourEvents   = "SELECT id, account, note, amount, weight, happened FROM events"
	theirEvents = ourEvents + " WHERE " + inRegions
)

// events makes a table, on either warehouse, of which the key shows the given number of rows.
func events(visible int) string {
	return fmt.Sprintf(`CREATE TABLE events AS
		SELECT i::int8 AS id, (ARRAY['west', 'north', 'south', 'east'])[i %% 4 + 1] AS region, (i %% 1000)::int4 AS account,
			'event ' || i AS note, (i * 0.01)::numeric(12,2) AS amount, i * 0.25::float8 AS weight,
			timestamp '2024-01-01' + i * interval '1 second' AS happened
		FROM generate_series(1, %d) t (i)`, visible+(visible-1)/3)
}

func serveEvents(b *testing.B, warehouses twins.Warehouses) *server {
	return startPortico(b, writeFiles(b, keyed(b, warehouses, map[string]string{"events": byRegion})))
}

// drain runs a statement and only counts its rows, so that the client takes little of the machine.
func drain(b *testing.B, conn *pgconn.PgConn, statement string, format int16, want int) {
	conn.Frontend().SendParse(&pgproto3.Parse{Query: statement})
	conn.Frontend().SendBind(&pgproto3.Bind{ResultFormatCodes: []int16{format}})
	conn.Frontend().SendExecute(&pgproto3.Execute{})
	conn.Frontend().SendSync(&pgproto3.Sync{})
	check(b, conn.Frontend().Flush())
	var counts [256]int
	for in := bufio.NewReaderSize(conn.Conn(), 256<<10); counts['Z'] == 0; {
		header, err := in.Peek(5)
		if err == nil {
			counts[header[0]]++
			_, err = in.Discard(1 + int(binary.BigEndian.Uint32(header[1:])))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	if rows := counts['D'] + counts['d']; rows != want || counts['E'] > 0 {
		b.Fatalf("%s gave %d rows of %d, and %d errors", statement, rows, want, counts['E'])
	}
}

func BenchmarkStreamPostgres(b *testing.B) {
	rows := sized(2_000_000)
	postgres := pgtest.Database(b, events(rows), "VACUUM ANALYZE", "CHECKPOINT")
	portico := serveEvents(b, twins.Warehouses{Postgres: postgres})
	bouncer, _ := startPgBouncer(b, postgres)
	ours, theirs := portico.connect(b, "postgres"), pgtest.Connect(b, bouncer.url("postgres", "transaction"))
	agree(b, overWire(b, ours, ourEvents+" WHERE id < 1000"), overWire(b, theirs, theirEvents+" AND id < 1000"))
	b.Run("select", func(b *testing.B) {
		cpu := func(s *server, conn *pgconn.PgConn, statement string) func() float64 {
			return func() float64 {
				before := s.cpu()
				drain(b, conn, statement, 0, rows)
				return s.cpu() - before
			}
		}
		var times []float64
		growth := portico.growth(func() { times = medians(5, cpu(portico, ours, ourEvents), cpu(bouncer, theirs, theirEvents)) })
		reportRatio(b, fmt.Sprintf("CPU for %d rows", rows), "ms", times[0], "PgBouncer", times[1], target{most: 0.7})
		reportFigure(b, "growth of memory", "MB", growth, target{most: 64})
	})
	b.Run("copy", func(b *testing.B) {
		for _, count := range []int{rows / 10, rows} {
			copying := func(conn *pgconn.PgConn, statement string) func() float64 {
				return timed(func() {
					drain(b, conn, fmt.Sprintf("COPY (%s LIMIT %d) TO STDOUT (FORMAT csv)", statement, count), 0, count)
				})
			}
			times := medians(3, copying(ours, ourEvents), copying(theirs, theirEvents))
			reportRatio(b, fmt.Sprintf("%d rows as CSV", count), "ms", times[0], "PgBouncer", times[1], target{})
		}
	})
}

func BenchmarkStreamDuckDB(b *testing.B) {
	rows, path := sized(20_000_000), filepath.Join(b.TempDir(), "stream.duckdb")
	writer := openDuckDB(b, path, "read_write")
	_, err := writer.ExecContext(b.Context(), events(rows))
	check(b, err)
	check(b, writer.Close())
	portico := serveEvents(b, twins.Warehouses{Postgres: pgtest.Database(b, events(1)), DuckDBPath: path})
	ours, direct := portico.connect(b, "duckdb"), openDuckDB(b, path, "read_only")
	agree(b, overWire(b, ours, ourEvents+" WHERE id < 1000"), inProcess(b, direct, theirEvents+" AND id < 1000"))

	var times []float64
	first := portico.growth(func() { drain(b, ours, ourEvents, 0, rows) })
	later := portico.growth(func() {
		times = medians(3,
			timed(func() { drain(b, ours, ourEvents, 0, rows) }),
			timed(func() { drain(b, ours, ourEvents, 1, rows) }),
			timed(func() { scan(b, direct, theirEvents, func([]any) {}) }))
	})
	for i, format := range []string{"text", "binary"} {
		reportSpeedup(b, fmt.Sprintf("%d rows in %s", rows, format), times[i], "database/sql", times[2], target{least: 3})
	}
	reportFigure(b, "growth of memory, as DuckDB caches the file", "MB", first, target{})
	reportFigure(b, "growth of memory after that", "MB", later, target{most: 64})
}
