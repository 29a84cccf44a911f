package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/proxy/serve"
)

type measureQuery struct {
	name, dimension string
	measures        []string
}

var measureQueries = []measureQuery{
	{"fan", "customers.segment", []string{"customers.total_credit", "orders.revenue"}},
	{"fan_by_child", "orders.status", []string{"customers.total_credit", "orders.revenue"}},
	{"chasm", "customers.segment", []string{"orders.revenue", "tickets.effort"}},
}

func (q measureQuery) request() request {
	_, list, _ := strings.Cut(q.dimension, ".")
	for _, measure := range q.measures {
		_, name, _ := strings.Cut(measure, ".")
		list += ", MEASURE(" + name + ")"
	}
	return request{SQL: "SELECT " + list + " FROM accounts GROUP BY 1", Dimension: q.dimension, Measures: q.measures}
}

// BenchmarkRunMeasures sends Portico's query through Portico, and the others' straight to PostgreSQL.
func BenchmarkRunMeasures(b *testing.B) {
	s, peers := newShop(b), startSemanticPeers(b)
	portico, postgres := startPortico(b, writeFiles(b, s.files)).connect(b, "postgres"), pgtest.Connect(b, s.postgres)
	for _, q := range measureQueries {
		b.Run(q.name, func(b *testing.B) {
			names, queries := []string{"Portico"}, []query{overWire(b, portico, q.request().SQL)}
			for i, peer := range peers {
				if statement := peer.sqlFor(q.request()); statement == "" {
					report(b, "its SQL", "", semanticPeers[i]+" refuses", "\t\t")
				} else {
					// PostgreSQL rejects Sidemantic's null-safe FULL JOIN. No group here is null, so = means the same.
					statement = strings.ReplaceAll(statement, " IS NOT DISTINCT FROM ", " = ")
					names, queries = append(names, semanticPeers[i]), append(queries, overWire(b, postgres, statement))
				}
			}
			for _, form := range oracle.Load(b, "testdata/by_hand.sql") {
				if strings.Contains(form.Name, "/"+q.name+"/") {
					queries = append(queries, overWire(b, postgres, byHand(form.SQL, "public", onShopTables(inRegions))))
				}
			}
			times := race(b, 7, queries...)
			for i := 1; i < len(names); i++ {
				goal := target{least: 1}
				if names[i] == "Malloy" {
					goal.least = 5
				}
				reportSpeedup(b, "its SQL", times[0], names[i], times[i], goal)
			}
			forms := times[len(names):]
			reportRatio(b, fmt.Sprintf("the best of %d forms", len(forms)), "ms", times[0], "by hand", slices.Min(forms), target{most: 1.5})
		})
	}
}

// BenchmarkCheck runs in this process, since a program's start would hide some of the smaller model's time.
func BenchmarkCheck(b *testing.B) {
	b.Setenv("PASSWORD", porticotest.Password)
	checking := func(nodes int) func() float64 {
		dir := writeFiles(b, treeModel(nodes))
		return timed(func() {
			_, err := serve.Check(dir)
			check(b, err)
		})
	}
	times := medians(11, checking(sized(1000)), checking(sized(100)))
	reportRatio(b, "1,000 nodes", "ms", times[0], "100 nodes", times[1], target{most: 10})
}

// treeModel is one domain in which each node joins its parent, and has a reveal that shows the parent's fields too.
func treeModel(nodes int) porticotest.Files {
	var cml, reveals strings.Builder
	var names []string
	for i := range nodes {
		names = append(names, fmt.Sprint("node_", i))
		fmt.Fprintf(&cml, `node: node_%d
dataset: table_%[1]d
dimensions: [{name: id, sql: column_0, role: primary_key}, {name: parent, sql: column_5}, {name: label, sql: upper(column_1)}]
measures:
  - {name: total, type: sum, sql: column_2}
  - {name: entries, type: count, filter: column_2 > 0}
  - {name: mean, type: derived, sql: "total / nullif(entries, 0)"}
`, i)
		fields := fmt.Sprintf("node_%d.label, node_%[1]d.mean", i)
		if parent := (i - 1) / 4; i > 0 {
			fmt.Fprintf(&cml, "joins: [{node: node_%d, on: node_%d.parent = node_%[1]d.id}]\n", parent, i)
			fields += fmt.Sprintf(", node_%d.total", parent)
		}
		cml.WriteString("---\n")
		fmt.Fprintf(&reveals, "  - {name: reveal_%d, node: node_%[1]d, fields: [%s]}\n", i, fields)
	}
	files := manyDatasets(nodes)
	files["model.cml"] = fmt.Sprintf("%sdomain: tree\nnodes: [%s]\nreveals:\n%s", &cml, strings.Join(names, ", "), &reveals)
	return files
}
