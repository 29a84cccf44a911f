package bench

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"portico/catalog"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/internal/value"
	"portico/proxy/engine"
	"portico/rewrite/parse"
)

// request asks for SQL, or for measures by a dimension, to be compiled once for each limit. A limit of 0 is none.
type request struct {
	SQL       string   `json:"sql"`
	Dimension string   `json:"dimension"`
	Measures  []string `json:"measures"`
	Limits    []int    `json:"limits"`
}

// reply has the last SQL, which is empty for a refusal, and the time for them all.
type reply struct {
	SQL     string
	Seconds float64
}

// compiler times itself, so that no exchange between processes is counted.
type compiler func(request) reply

var semanticPeers = []string{"Malloy", "MetricFlow", "Sidemantic", "Sidemantic-rs"}

// startCompiler runs a peer, which reads each request and writes each reply as a line of JSON.
func startCompiler(b *testing.B, name string) compiler {
	command := exec.CommandContext(b.Context(), filepath.Join(tools, "peers", "python", "bin", "python"), "python/peers.py", name)
	if name == "Malloy" {
		command = exec.CommandContext(b.Context(), "node", "node/malloy.js")
		command.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(tools, "peers", "node", "node_modules"))
	}
	command.Stderr = os.Stderr
	requests, err := command.StdinPipe()
	check(b, err)
	stdout, err := command.StdoutPipe()
	check(b, err)
	check(b, command.Start())
	b.Cleanup(func() { _ = command.Wait() })
	replies := json.NewDecoder(stdout)
	return func(r request) (answer reply) {
		check(b, json.NewEncoder(requests).Encode(r))
		check(b, replies.Decode(&answer))
		return answer
	}
}

func (c compiler) sqlFor(r request) string {
	r.Limits = []int{0}
	return c(r).SQL
}

// unseen is the milliseconds to compile a text that is new each time, by its LIMIT. The compiler is warmed first.
func (c compiler) unseen(r request, count int) func() float64 {
	limit := 10_000
	round := func() float64 {
		r.Limits = nil
		for range max(1, sized(count)) {
			limit++
			r.Limits = append(r.Limits, limit)
		}
		return c(r).Seconds * 1000 / float64(len(r.Limits))
	}
	for range 3 {
		round()
	}
	return round
}

// databaseOnly is all that compiling these queries asks of a session.
type databaseOnly struct{ engine.Session }

func (databaseOnly) Database() string { return "twins" }

// ownCompiler parses, binds, expands measures, secures and prints. Its replies have no SQL.
func ownCompiler(b *testing.B, files porticotest.Files, searchPath ...string) compiler {
	e := engine.New(porticotest.Workspace(b, files), slog.New(slog.DiscardHandler))
	b.Cleanup(e.Close)
	caller := &engine.Caller{User: analyst, SearchPath: searchPath, Env: value.Standard, Session: databaseOnly{}}
	return func(r request) reply {
		return reply{Seconds: timed(func() {
			for _, limit := range r.Limits {
				statements, err := parse.Statements(fmt.Sprint(r.SQL, " LIMIT ", limit))
				if err == nil {
					_, err = e.Prepare(caller, statements[0], nil)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})() / 1000}
	}
}

func BenchmarkCompileSQL(b *testing.B) {
	s, sqlglot := newShop(b), startCompiler(b, "sqlglot")
	ours := request{SQL: testdata(b, "report.sql")}
	filtered := strings.NewReplacer(
		"\nWHERE ", "\nWHERE o."+inRegions+" AND c."+inRegions+" AND ", "t.day = o.day", "t.day = o.day AND t."+inRegions)
	theirs := request{SQL: filtered.Replace(ours.SQL)}
	portico := pgtest.Connect(b, startPortico(b, writeFiles(b, s.files)).analystURL("postgres")+"&search_path=datasets")
	agree(b, overWire(b, portico, ours.SQL), overWire(b, pgtest.Connect(b, s.postgres), sqlglot.sqlFor(theirs)))

	times := medians(15, ownCompiler(b, s.files, catalog.DatasetSchema).unseen(ours, 300), sqlglot.unseen(theirs, 40))
	reportSpeedup(b, fmt.Sprintf("%d bytes, five joins", len(ours.SQL)), times[0], "sqlglot", times[1], target{least: 10})
}

// BenchmarkCompileMeasures leaves it to BenchmarkRunMeasures to check that the peers' SQL gives Portico's answers.
func BenchmarkCompileMeasures(b *testing.B) {
	ours, peers := ownCompiler(b, newShop(b).files, catalog.ModelSchema), startSemanticPeers(b)
	for _, q := range measureQueries {
		r := q.request()
		names, sides := []string{"Portico"}, []func() float64{ours.unseen(r, 300)}
		for i, peer := range peers {
			if peer.sqlFor(r) != "" {
				names, sides = append(names, semanticPeers[i]), append(sides, peer.unseen(r, 15))
			}
		}
		times := medians(9, sides...)
		for i := 1; i < len(times); i++ {
			var goal target
			if times[i] == slices.Min(times[1:]) {
				goal.least = 10
			}
			reportSpeedup(b, q.name, times[0], names[i], times[i], goal)
		}
	}
}

func startSemanticPeers(b *testing.B) (peers []compiler) {
	for _, name := range semanticPeers {
		peers = append(peers, startCompiler(b, name))
	}
	return peers
}
