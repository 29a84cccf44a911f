package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
)

// bothSizes runs some work at its usual size, and at ten times that.
func bothSizes(b *testing.B, usual int, work func(b *testing.B, size int)) {
	for _, size := range []int{sized(usual), sized(10 * usual)} {
		b.Run(strconv.Itoa(size), func(b *testing.B) { work(b, size) })
	}
}

func BenchmarkIdle(b *testing.B) {
	portico, count := startPortico(b, writeFiles(b, newShop(b).files)), sized(5000)
	open := func() { overWire(b, portico.connect(b, "postgres"), withID(ourLookup, 1))() }
	open()
	growth := portico.growth(func() {
		for range count {
			open()
		}
	})
	reportFigure(b, fmt.Sprintf("each of %d connections", count), "KB", growth*1024/float64(count), target{most: 40})
}

func BenchmarkLogins(b *testing.B) {
	s := newShop(b)
	portico := startPortico(b, writeFiles(b, s.files))
	bouncer, _ := startPgBouncer(b, s.postgres)
	bothSizes(b, 100, func(b *testing.B, count int) {
		logins := func(url, lookup string) func() float64 {
			return timed(func() {
				for range count {
					conn := pgtest.Connect(b, url)
					overWire(b, conn, withID(lookup, 1))()
					check(b, conn.Close(b.Context()))
				}
			})
		}
		times := medians(3, logins(portico.analystURL("postgres"), ourLookup), logins(bouncer.url("postgres", "transaction"), theirLookup))
		reportRatio(b, "each with one lookup", "ms", times[0], "PgBouncer", times[1], target{})
	})
}

const datasetColumns = 20

// manyDatasets has a Data Key on each dataset, and no warehouse.
func manyDatasets(count int) porticotest.Files {
	columnTypes := []string{"integer", "text", "numeric", "timestamptz", "boolean"}
	var datasets, keys strings.Builder
	for i := range count {
		fmt.Fprintf(&datasets, "  - name: table_%d\n    columns:\n", i)
		for c := range datasetColumns {
			fmt.Fprintf(&datasets, "      - {name: column_%d, type: %s}\n", c, columnTypes[c%len(columnTypes)])
		}
		fmt.Fprintf(&keys, "  - {name: own_%d, dataset: table_%[1]d, filter: column_1 = user_attribute('region')}\n", i)
	}
	return porticotest.Files{
		"datasets.portico.yaml": "datasets:\n" + datasets.String(),
		"keys.portico.yaml":     "data_keys:\n" + keys.String(),
		"portico.yaml": `workspace: many
deployments: [{name: production}]
roles: [{name: everything, deployments: "*", read: "*"}]
users: [{name: analyst, password: "${PASSWORD}", roles: [everything], attributes: {region: north}}]
`}
}

func BenchmarkDatasets(b *testing.B) {
	bothSizes(b, 2000, func(b *testing.B, count int) {
		dir := writeFiles(b, manyDatasets(count))
		var portico *server
		reportFigure(b, "start-up", "ms", timed(func() { portico = startPortico(b, dir) })(), target{})

		conn := pgtest.Connect(b, portico.url(analyst, "many"))
		columns := timed(func() {
			drain(b, conn, "SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = 'datasets'", 0, count*datasetColumns)
		})
		reportFigure(b, "information_schema.columns, at first", "ms", columns(), target{})
		reportFigure(b, "information_schema.columns, again", "ms", medians(3, columns)[0], target{})

		reportFigure(b, "reload, with the wait for files to settle", "ms", timed(func() {
			check(b, os.WriteFile(filepath.Join(dir, "role.portico.yaml"), []byte("roles: [{name: newcomer}]\n"), 0o644))
			portico.await("published")
		})(), target{})
		reportFigure(b, "peak memory", "MB", portico.megabytes("VmHWM"), target{})
	})
}

func BenchmarkInList(b *testing.B) {
	s := newShop(b)
	ours, direct := startPortico(b, writeFiles(b, s.files)).connect(b, "postgres"), pgtest.Connect(b, s.postgres)
	bothSizes(b, 100_000, func(b *testing.B, count int) {
		// Each call has a list of its own, which no cache can know.
		listing := func(from string) func() string {
			calls := 0
			return func() string {
				calls++
				list := fmt.Appendf(nil, "SELECT count(*), sum(amount) FROM %s id IN (%d", from, -calls)
				for i := 1; i < count; i++ {
					list = strconv.AppendInt(append(list, ','), int64(3*i), 10)
				}
				return string(list) + ")"
			}
		}
		ourList, theirList := listing("datasets.orders WHERE"), listing("orders WHERE "+inRegions+" AND")
		var first oracle.Answer
		elapsed := timed(func() { first = oracle.MustAsk(b, ours, oracle.Simple, ourList()) })()
		if strings.HasPrefix(first.Code(), "54") {
			reportFigure(b, "refused: "+first.Err.Message, "ms", elapsed, target{})
			return
		}
		times := race(b, 3, func() []string { return overWire(b, ours, ourList())() }, func() []string { return overWire(b, direct, theirList())() })
		reportRatio(b, "an unseen list", "ms", times[0], "PostgreSQL", times[1], target{})
	})
}

// BenchmarkShapes sends lookups that differ in more than their literals, so that each is compiled.
func BenchmarkShapes(b *testing.B) {
	s := newShop(b)
	bouncer, _ := startPgBouncer(b, s.postgres)
	bothSizes(b, 10_000, func(b *testing.B, count int) {
		portico := startPortico(b, writeFiles(b, s.files))
		ours, theirs := portico.connect(b, "postgres"), pgtest.Connect(b, bouncer.url("postgres", "transaction"))
		var ourTime, theirTime float64
		growth := portico.growth(func() {
			for first := 0; first < count; first += 100 {
				var got, want []string
				shape := func(lookup string, i int) string {
					return strings.Replace(withID(lookup, i%s.customers), "credit", fmt.Sprint("credit AS credit_", i), 1)
				}
				ourTime += timed(func() {
					for i := range 100 {
						got = append(got, overWire(b, ours, shape(ourLookup, first+i))()...)
					}
				})()
				theirTime += timed(func() {
					for i := range 100 {
						want = append(want, overWire(b, theirs, shape(theirLookup, first+i))()...)
					}
				})()
				agree(b, func() []string { return got }, func() []string { return want })
			}
		})
		reportRatio(b, "each sent once", "ms", ourTime, "PgBouncer", theirTime, target{})
		reportFigure(b, "growth of memory", "MB", growth, target{})
	})
}
