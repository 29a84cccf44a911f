package bench

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"portico/internal/pgtest"
)

const (
	ourLookup   = "SELECT segment, credit, day FROM datasets.customers WHERE id = :id"
	theirLookup = "SELECT segment, credit, day FROM public.customers WHERE id = :id AND " + inRegions
)

func withID(lookup string, id int) string { return strings.Replace(lookup, ":id", strconv.Itoa(id), 1) }

func BenchmarkLookup(b *testing.B) {
	s := newShop(b)
	portico := startPortico(b, writeFiles(b, s.files))
	bouncer, preparedMode := startPgBouncer(b, s.postgres)
	ours, theirs := portico.connect(b, "postgres"), pgtest.Connect(b, bouncer.url("postgres", "transaction"))
	for id := range 20 {
		agree(b, overWire(b, ours, withID(ourLookup, id)), overWire(b, theirs, withID(theirLookup, id)))
	}
	for _, protocol := range []string{"simple", "extended", "prepared"} {
		for _, clients := range []int{16, 1} {
			b.Run(fmt.Sprint(protocol, "_", clients), func(b *testing.B) {
				database, peer, goal := "transaction", "PgBouncer", target{least: 0.9}
				if protocol == "prepared" {
					database, peer = "prepared", "PgBouncer, "+preparedMode+" pooling"
				} else if protocol == "simple" && clients > 1 {
					goal.least = 1
				}
				rates := medians(15,
					pgbench(b, portico.analystURL("postgres"), ourLookup, protocol, clients, s.customers),
					pgbench(b, bouncer.url("postgres", database), theirLookup, protocol, clients, s.customers))
				reportRatio(b, "throughput", "/s", rates[0], peer, rates[1], goal)
			})
		}
	}
}

var throughput = regexp.MustCompile(`tps = ([\d.]+) \(without initial connection time\)`)

// pgbench is the lookups in each second, of random keys. One run warms the pool first.
func pgbench(b *testing.B, url, lookup, protocol string, clients, keys int) func() float64 {
	path, err := pgtest.Program("pgbench")
	check(b, err)
	run := func() float64 {
		each := sized(3000) / min(clients, 6)
		command := exec.CommandContext(b.Context(), path, "--no-vacuum", "--file=-", "--protocol="+protocol,
			fmt.Sprint("--client=", clients), fmt.Sprint("--jobs=", min(clients, 2)), fmt.Sprint("--transactions=", each), url)
		command.Stdin = strings.NewReader(fmt.Sprintf("\\set id random(1, %d)\n%s\n", keys, lookup))
		output, err := command.CombinedOutput()
		match := throughput.FindSubmatch(output)
		if err != nil || match == nil {
			b.Fatalf("pgbench: %v\n%s", err, output)
		}
		rate, err := strconv.ParseFloat(string(match[1]), 64)
		check(b, err)
		return rate
	}
	run()
	return run
}
