package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"portico/internal/pgtest"
	"portico/test/tpc"
)

var (
	tpchKeys = map[string]string{
		"customer": "c_mktsegment = ANY(user_attribute('segments'))",
		"orders":   "o_orderpriority = ANY(user_attribute('priorities'))",
		"lineitem": "l_shipmode = ANY(user_attribute('modes'))",
	}
	tpchFilters = map[string]string{
		"customer": "c_mktsegment IN ('BUILDING', 'AUTOMOBILE', 'MACHINERY', 'HOUSEHOLD')",
		"orders":   "o_orderpriority IN ('1-URGENT', '2-HIGH', '3-MEDIUM', '5-LOW')",
		"lineitem": "l_shipmode IN ('AIR', 'MAIL', 'SHIP', 'TRUCK', 'RAIL')",
	}
)

// series has each query's time, Portico's and a peer's.
type series struct{ ours, theirs []float64 }

func (s *series) add(ours, theirs float64) {
	s.ours, s.theirs = append(s.ours, ours), append(s.theirs, theirs)
}

func (s *series) report(b *testing.B, peer string, mean, worst target) {
	ratios := make([]float64, len(s.ours))
	for i := range ratios {
		ratios[i] = s.ours[i] / s.theirs[i]
		if testing.Verbose() {
			reportRatio(b, fmt.Sprint("query ", i+1), "ms", s.ours[i], peer, s.theirs[i], target{})
		}
	}
	reportRatio(b, "geometric mean", "ms", geometricMean(s.ours), peer, geometricMean(s.theirs), mean)
	i := slices.Index(ratios, slices.Max(ratios))
	reportRatio(b, fmt.Sprint("the worst: query ", i+1), "ms", s.ours[i], peer, s.theirs[i], worst)
}

func geometricMean(figures []float64) float64 {
	sum := 0.0
	for _, figure := range figures {
		sum += math.Log(figure)
	}
	return math.Exp(sum / float64(len(figures)))
}

func BenchmarkTPCH(b *testing.B) {
	fixture := tpc.H.Load(b, max(0.01, float64(sized(10))/100))
	pgtest.Exec(b, fixture.Postgres, "VACUUM")
	portico := startPortico(b, writeFiles(b, keyed(b, fixture.Warehouses, tpchKeys)))
	b.Run("postgres", func(b *testing.B) {
		pgtest.Exec(b, fixture.Postgres, rowSecurity())
		ours, direct, secured := portico.connect(b, "postgres"), pgtest.Connect(b, fixture.Postgres), pgtest.Connect(b, fixture.Postgres+"&role=pg_read_all_data")
		var hand, rls series
		for _, q := range fixture.Queries {
			times := race(b, 5, overWire(b, ours, q), overWire(b, direct, byHand(q, "public", tpchFilters)), overWire(b, secured, q))
			hand.add(times[0], times[1])
			rls.add(times[0], times[2])
		}
		hand.report(b, "by hand", target{most: 1.1}, target{})
		rls.report(b, "RLS", target{most: 1.1}, target{most: 2})
	})
	b.Run("duckdb", func(b *testing.B) {
		ours, direct := portico.connect(b, "duckdb"), openDuckDB(b, fixture.DuckDBPath, "read_only")
		var hand series
		for _, q := range fixture.Queries {
			times := race(b, 7, overWire(b, ours, q), inProcess(b, direct, byHand(q, "tpch.main", tpchFilters)))
			hand.add(times[0], times[1])
		}
		hand.report(b, "by hand", target{most: 1.1}, target{})
	})
}

// rowSecurity binds everyone but the superuser, as whom the other sides run.
func rowSecurity() string {
	var script strings.Builder
	for table, filter := range tpchFilters {
		fmt.Fprintf(&script, "ALTER TABLE %s ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON %[1]s USING (%s);", table, filter)
	}
	return script.String()
}
