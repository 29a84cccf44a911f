package serve

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/catalog/store"
	"portico/internal/pgtest"
)

func TestTwoServersOnOneStore(t *testing.T) {
	onBothStores(t, func(s site) {
		s.apply(shop("shop", warehouse(t, ""), "old"))
		a, b := s.serve(0), s.serve(0)
		onA, onB := a.connect("shop"), b.connect("shop")
		if onA.PID() == onB.PID() {
			s.Errorf("both sessions have process id %d", onA.PID())
		}
		quickest := patience // a busy machine may delay some
		for _, table := range []string{"new", "old", "new"} {
			s.edit("shop", repoint("a", table))
			start := time.Now()
			s.await(onA, "TABLE a", table)
			s.await(onB, "TABLE a", table)
			quickest = min(quickest, time.Since(start))
		}
		if quickest > time.Second {
			s.Errorf("a change took %s to reach both", quickest)
		}

		answer := a.startSlowQuery(onA)
		if b.cancel(onA.PID(), onB.SecretKey()); len(answer) > 0 {
			s.Fatalf("a wrong secret ended the query with %s", <-answer)
		}
		b.cancel(onA.PID(), onA.SecretKey())
		s.expectCancelled(answer)
		b.cancel(onA.PID(), onA.SecretKey()) // once it has returned, it can hit no later statement
		s.expect(onA, "SELECT count(*) FROM numbers a, numbers b, numbers c WHERE c.n < 5", "4000000")
	})
}

func TestOnlySoManyCancelsReachTheStore(t *testing.T) {
	s := openSite(t, t.TempDir(), storeKey)
	running := s.serve(0)
	var sending sync.WaitGroup
	for range 4 * cancelBurst {
		sending.Go(func() { running.cancel(1<<30, []byte("none")) })
	}
	sending.Wait()
	running.awaitLog("some are dropped")
}

func TestAnOutageOfTheStore(t *testing.T) {
	const maxStale = 2 * time.Second
	s := openSite(t, pgtest.Database(t), storeKey)
	s.apply(shop("shop", warehouse(t, ""), "old"))
	r, far := s.relay(), s
	far.location = r.location
	running := far.serve(maxStale)
	conn, reader := running.connect("shop"), running.connect("shop")
	for _, outage := range []struct {
		begin, end    func()
		before, after string
	}{
		{func() { r.refuse(true) }, func() { r.refuse(false) }, "old", "new"},
		{r.gate.Lock, r.gate.Unlock, "new", "old"},
	} {
		s.expect(reader, "BEGIN; DECLARE c CURSOR FOR TABLE numbers; MOVE c", "")
		func() {
			outage.begin()
			defer outage.end()
			began := time.Now()
			s.edit("shop", repoint("a", outage.after))
			s.expect(running.connect("shop"), "TABLE a", outage.before)
			for asked := time.Now(); ask(conn, "TABLE a") == outage.before; asked = time.Now() {
				if asked.Sub(began) > maxStale {
					t.Fatalf("a query ran %s into the outage", asked.Sub(began))
				}
			}
			if lasted := time.Since(began); lasted < maxStale/2 {
				t.Errorf("queries ran for only %s", lasted)
			}
			s.expect(conn, "TABLE a", "57P03")
			s.expect(reader, "FETCH c", "57P03")
			s.expect(reader, "ROLLBACK", "")
			if got := running.logIn("canary-shop", "shop"); !strings.HasPrefix(got, "57P03") {
				t.Errorf("a login got %s", got)
			}
		}()
		s.await(conn, "TABLE a", outage.after)
	}
	running.awaitLog("the store cannot be read")
	running.awaitLog("the store is back")
}

const useMetric = "SELECT MEASURE(total) FROM tally"

func (s site) expectUses(want int64) {
	s.Helper()
	uses, err := s.Usage(s.Context(), "shop")
	if s.must(err); len(uses) != 1 || uses[0].Count != want || uses[0].Metric != "total" {
		s.Fatalf("got %v, want %d uses", uses, want)
	}
}

func (s site) awaitValidations() {
	s.eventually("validation results are saved", func() bool {
		results, err := s.Validations(s.Context(), "shop")
		return err == nil && len(results) == 3
	})
}

func TestUsageSumsOverServers(t *testing.T) {
	s := openSite(t, pgtest.Database(t), storeKey)
	s.apply(shop("shop", warehouse(t, ""), "old"))
	a, b := s.serve(0), s.serve(0)
	onA, onB := a.connect("shop"), b.connect("shop")
	for _, conn := range []*pgconn.PgConn{onA, onA, onB} {
		s.expect(conn, useMetric, "500500")
	}
	b.stop()
	s.eventually("the running server has saved its uses", func() bool {
		uses, _ := s.Usage(s.Context(), "shop")
		return len(uses) == 1 && uses[0].Count == 3
	})
	s.expect(onA, useMetric, "500500")
	s.awaitValidations()
	a.stop()
	s.expectUses(4)
}

func (s site) serveFolder() *server {
	return s.start(func(ctx context.Context, options Options) error { return Folder(ctx, s.dir, options) })
}

func TestAFolderKeepsWhatItObserves(t *testing.T) {
	s := site{TB: t, dir: t.TempDir()}
	s.write(shop("shop", warehouse(t, ""), "old"))
	for run := range int64(2) {
		running := s.serveFolder()
		s.expect(running.connect("shop"), useMetric, "500500")
		saved := openSite(t, s.dir, "")
		saved.awaitValidations()
		running.stop()
		saved.expectUses(run + 1)
		if heads, err := saved.Heads(t.Context()); err != nil || len(heads) > 0 || strings.Contains(running.logged(), "published") {
			t.Errorf("the store has %v (%v), or writing to it republished the folder", heads, err)
		}
	}
}

func TestAFolderThatCannotBeWrittenServes(t *testing.T) {
	s := site{TB: t, dir: t.TempDir()}
	s.write(shop("shop", warehouse(t, ""), "old"))
	s.must(os.WriteFile(filepath.Join(s.dir, store.Folder), nil, 0o400)) // permissions alone would not stop root
	running := s.serveFolder()
	running.awaitLog("will not outlast this process")
	s.expect(running.connect("shop"), "TABLE a", "old")
}

// BenchmarkLargeWorkspace has 2,000 datasets of 50 columns, each with a mapping.
func BenchmarkLargeWorkspace(b *testing.B) {
	var text strings.Builder
	for _, list := range []string{"datasets", "mappings"} {
		fmt.Fprintf(&text, "%s:\n", list)
		for i := range 2000 {
			if list == "mappings" {
				fmt.Fprintf(&text, "  - {deployment: live, dataset: d%d, connection: c, physical_table: public.old}\n", i)
				continue
			}
			fmt.Fprintf(&text, "  - name: d%d\n    columns:\n      - {name: label, type: text}\n", i)
			for j := range 49 {
				fmt.Fprintf(&text, "      - {name: column_%d, type: text}\n", j)
			}
		}
	}
	project := shop("shop", warehouse(b, ""), "old")
	project["large.portico.yaml"] = text.String()
	for name, location := range map[string]string{"SQLite": b.TempDir(), "PostgreSQL": pgtest.Database(b)} {
		b.Run(name, func(b *testing.B) {
			s, spent := openSite(b, location, storeKey), map[string]time.Duration{}
			timed := func(what string, step func()) {
				start := time.Now()
				step()
				spent[what] += time.Since(start)
			}
			for b.Loop() {
				var running *server
				timed("apply", func() { s.apply(project) })
				timed("start", func() { running = s.serve(0) })
				conn := running.connect("shop")
				for _, table := range []string{"new", "old"} {
					timed("edit", func() { s.edit("shop", repoint("d0", table)) })
					timed("reload", func() { s.await(conn, "SELECT label FROM d0", table) })
				}
				running.stop()
				s.must(s.DeleteWorkspace(b.Context(), "shop"))
			}
			spent["edit"], spent["reload"] = spent["edit"]/2, spent["reload"]/2
			for what, total := range spent {
				b.ReportMetric(total.Seconds()/float64(b.N), "s/"+what)
			}
		})
	}
}
