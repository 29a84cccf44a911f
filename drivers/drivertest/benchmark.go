package drivertest

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"portico/internal/types"
)

// Benchmark times a point query, and streaming a table of six common types.
func Benchmark(b *testing.B, s Subject) {
	const size = 500_000
	w, load := s.Open(b, 1, 0)
	load(fmt.Sprintf(`CREATE SCHEMA shop;
		CREATE TABLE shop.orders (id int8 PRIMARY KEY, customer int4, note text, amount numeric(10,2), weight float8, placed timestamp);
		INSERT INTO shop.orders SELECT i, i %% 1000, 'order ' || i, i * 0.01, i * 0.25, '2024-01-01'::timestamp + i * '1 second'::interval
		FROM generate_series(1, %d) t (i)`, size))
	columns := []*types.Type{types.Int8, types.Int4, types.Text, types.Numeric, types.Float8, types.Timestamp}
	run := func(name, sql string, format int16, rows int) {
		b.Run(name, func(b *testing.B) {
			request := Request(sql, columns...)
			request.Formats = slices.Repeat([]int16{format}, len(columns))
			b.ReportAllocs()
			for b.Loop() {
				if n, err := Count(Must(w.Query(b.Context(), request))(b)); n != rows || err != nil {
					b.Fatal(n, err)
				}
			}
			b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "rows/s")
		})
	}
	run("Point", "SELECT * FROM shop.orders WHERE id = 400", 0, 1)
	run("StreamText", "SELECT * FROM shop.orders", 0, size)
	run("StreamBinary", "SELECT * FROM shop.orders", 1, size)
}

// residentBytes is the size of the whole process, since Go's own figures leave out what C has allocated.
func residentBytes(t testing.TB) int {
	if status, err := os.ReadFile("/proc/self/statm"); err == nil {
		return Must(strconv.Atoi(strings.Fields(string(status))[1]))(t) * os.Getpagesize()
	}
	kilobytes := Must(exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(os.Getpid())).Output())(t)
	return Must(strconv.Atoi(strings.TrimSpace(string(kilobytes))))(t) << 10
}
