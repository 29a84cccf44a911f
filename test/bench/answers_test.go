package bench

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/oracle"
)

// query runs one statement and gives its rows, in a form in which two systems' answers can be compared.
type query func() []string

func overWire(b *testing.B, conn *pgconn.PgConn, statement string) query {
	return func() (rows []string) {
		answer := oracle.MustAsk(b, conn, oracle.Simple, statement)
		if answer.Err != nil {
			b.Fatalf("%s\n%.2000s", answer, statement)
		}
		for _, row := range answer.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = string(cell)
			}
			rows = append(rows, strings.Join(cells, "\t"))
		}
		return rows
	}
}

func openDuckDB(b *testing.B, path, mode string) *sql.DB {
	db, err := sql.Open("duckdb", path+"?autoinstall_known_extensions=false&autoload_known_extensions=false&access_mode="+mode)
	check(b, err)
	b.Cleanup(func() { _ = db.Close() })
	return db
}

// scan hands over each row as database/sql gives it.
func scan(b *testing.B, db *sql.DB, statement string, take func(row []any)) {
	rows, err := db.QueryContext(b.Context(), statement)
	check(b, err)
	defer rows.Close()
	names, err := rows.Columns()
	check(b, err)
	row, into := make([]any, len(names)), make([]any, len(names))
	for i := range row {
		into[i] = &row[i]
	}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			b.Fatal(err)
		}
		take(row)
	}
	check(b, rows.Err())
}

func inProcess(b *testing.B, db *sql.DB, statement string) query {
	return func() (rows []string) {
		scan(b, db, statement, func(row []any) {
			cells := make([]string, len(row))
			for i, cell := range row {
				switch cell := cell.(type) {
				case nil:
				case time.Time:
					cells[i] = cell.Format(time.DateTime)
				case duckdb.Decimal:
					cells[i] = cell.String()
				default:
					cells[i] = fmt.Sprint(cell)
				}
			}
			rows = append(rows, strings.Join(cells, "\t"))
		})
		return rows
	}
}

// canonical sorts the rows, keeps ten digits of each number, and reads a date as its midnight.
func canonical(rows []string) []string {
	for r, row := range rows {
		cells := strings.Split(row, "\t")
		for i, cell := range cells {
			cells[i] = strings.TrimSuffix(cell, " 00:00:00")
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				cells[i] = fmt.Sprintf("%.10g", number)
			}
		}
		rows[r] = strings.Join(cells, "\t")
	}
	slices.Sort(rows)
	return rows
}

// agree ends the benchmark unless the queries all give the same rows.
func agree(b *testing.B, queries ...query) {
	b.Helper()
	want := canonical(queries[0]())
	for i, other := range queries[1:] {
		if got := canonical(other()); !slices.Equal(got, want) {
			b.Fatalf("side %d gives %d rows, and side 0 gives %d, which differ:\n%.600s\n\n%.600s",
				i+1, len(got), len(want), strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

// race gives the median milliseconds of queries that agree.
func race(b *testing.B, rounds int, queries ...query) []float64 {
	b.Helper()
	agree(b, queries...)
	sides := make([]func() float64, len(queries))
	for i, q := range queries {
		sides[i] = timed(func() { q() })
	}
	return medians(rounds, sides...)
}
