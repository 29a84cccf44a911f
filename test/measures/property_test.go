package measures_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/porticotest"
)

var (
	caseCount = flag.Int("cases", 500, "how many queries to draw")
	seed      = flag.Uint64("seed", 1, "the first seed")
)

const worldsInBatch, queriesInWorld = 25, 20

func TestMeasuresAgreeWithTheRule(t *testing.T) {
	for batch := range max(*caseCount/worldsInBatch/queriesInWorld, 1) {
		t.Run(fmt.Sprint("seed ", *seed+uint64(batch)), func(t *testing.T) { runBatch(t, rand.New(rand.NewPCG(*seed+uint64(batch), 0))) })
	}
}

func runBatch(t *testing.T, r *rand.Rand) {
	var p project
	var queries []*query
	for i := range worldsInBatch {
		w := drawWorld(r, fmt.Sprint("w", i))
		p.add(w)
		for range queriesInWorld {
			queries = append(queries, drawQuery(r, w))
		}
	}
	portico, _ := serve(t, porticotest.Files{
		"model.cml": p.cml.String(),
		"access.portico.yaml": "roles: [{name: all, deployments: ['*'], read: ['public.*']}]\nusers: [{name: u, password: '${PASSWORD}', roles: [all]}]\n" +
			"datasets:\n" + p.datasets.String() + "data_keys:\n" + p.keys.String(),
	}, p.script.String(), p.tables)
	for warehouse, database := range databases {
		conn, failures := portico.Connect(t, "u", database), 0
		for _, q := range queries {
			answer := oracle.MustAsk(t, conn, oracle.Simple, q.sql)
			if got, want := rowsOf(answer), q.expected(); answer.Err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %s\n got %v %v\nwant %v", warehouse, q.sql, got, answer.Err, want)
				if failures++; failures == 3 {
					break
				}
			}
		}
	}
}

// query is drawn SQL, and its meaning.
type query struct {
	*world
	sql      string
	inReveal bool
	rows     *table
	keys     []groupKey
	// grouping is none, plain or rollup.
	grouping string
	where    *condition
	measures []measureUse
	counts   bool
	// having is a node of which a group must have more than one row, or nil.
	having *node
}

type groupKey struct {
	*node
	column int
}

// condition is `label <> value`, which is not true of NULL.
type condition struct {
	node  *node
	value int
}

func (c *condition) holds(row joined) bool {
	return c == nil || row.cell(c.node, label) != null && row.cell(c.node, label) != c.value
}

func (c *condition) keep(rows []joined) []joined {
	return slices.DeleteFunc(slices.Clone(rows), func(row joined) bool { return !c.holds(row) })
}

func (c *condition) String() string { return fmt.Sprintf("label%d <> %d", c.node.index, c.value) }

type measureUse struct {
	kind   string
	node   *node
	filter *condition
}

func drawQuery(r *rand.Rand, w *world) *query {
	q := &query{world: w, inReveal: r.IntN(3) > 0, grouping: pick(r, "none", "plain", "plain", "plain", "plain", "rollup")}
	from, nodes := w.name, w.nodes
	if !q.inReveal {
		from, nodes = q.drawJoins(r)
	}
	var dimensions []*node
	maybeCondition := func(oneIn int) *condition {
		if r.IntN(oneIn) > 0 {
			return nil
		}
		dimensions = append(dimensions, pick(r, nodes...))
		return &condition{dimensions[len(dimensions)-1], r.IntN(3)}
	}
	for _, i := range r.Perm(len(nodes))[:r.IntN(min(len(nodes), 2)+1)] {
		q.keys, dimensions = append(q.keys, groupKey{nodes[i], pick(r, label, label, id)}), append(dimensions, nodes[i])
	}
	if q.grouping == "rollup" && q.keys == nil {
		q.grouping = "plain"
	}
	q.where, q.counts = maybeCondition(3), q.grouping != "none" && r.IntN(3) == 0
	if q.grouping != "none" && r.IntN(5) == 0 {
		q.having = pick(r, nodes...)
	}
	for range 1 + r.IntN(4) {
		use := measureUse{kind: pick(r, measureKinds...), node: pick(r, nodes...)}
		if q.grouping != "none" {
			use.filter = maybeCondition(5)
		}
		q.measures = append(q.measures, use)
	}
	if q.inReveal {
		q.rows = w.reveal(dimensions)
	}
	q.write(r, from)
	return q
}

// drawJoins is the client's own join of some nodes, with the reveal's column names.
func (q *query) drawJoins(r *rand.Rand) (from string, nodes []*node) {
	nodes = []*node{pick(r, q.nodes...)}
	from, q.rows = nodes[0].name, scan(nodes[0])
	for range r.IntN(3) {
		for _, s := range q.stepsTo(nodes[0], pick(r, q.nodes...)) {
			if kind := pick(r, "inner", "left", "left", "right", "full"); !slices.Contains(nodes, s.child) {
				if r.IntN(2) == 0 { // a condition of the client's own
					s.edge = drawEdge(r, s.parent, s.child)
				}
				q.rows.join(s, kind)
				from, nodes = fmt.Sprintf("%s %s JOIN %s ON %s", from, kind, s.child.name, s.condition()), append(nodes, s.child)
			}
		}
	}
	var columns []string
	for _, n := range nodes {
		columns = append(columns, n.fields()...)
	}
	return fmt.Sprintf("(SELECT %s FROM %s) joined", strings.Join(columns, ", "), from), nodes
}

func (q *query) write(r *rand.Rand, from string) {
	var keys, outputs []string
	for _, key := range q.keys {
		keys = append(keys, fmt.Sprint(columnNames[key.column], key.index))
	}
	for _, use := range q.measures {
		forms := []string{"MEASURE(%s)", "SUM(%s)", "SUM(CAST(%s AS double precision))"}
		switch {
		case q.grouping == "none":
			forms = []string{"%s"}
		case use.filter != nil:
			forms = []string{"MEASURE(%s) FILTER (WHERE " + use.filter.String() + ")", "SUM(CASE WHEN " + use.filter.String() + " THEN %s END)"}
		case keys != nil:
			forms = append(forms, "%s")
		}
		outputs = append(outputs, fmt.Sprintf(pick(r, forms...), fmt.Sprint(use.kind, use.node.index)))
	}
	if q.counts {
		outputs = append(outputs, "count(*)")
	}
	if q.where != nil {
		from += " WHERE " + q.where.String()
	}
	layout := pick(r, "SELECT %s FROM %s", "SELECT %s FROM (SELECT * FROM %s) t", "WITH t AS (SELECT * FROM %[2]s) SELECT %[1]s FROM t",
		"SELECT %s FROM (SELECT * FROM %s LIMIT 100000) t")
	q.sql = fmt.Sprintf(layout, strings.Join(append(keys, outputs...), ", "), from)
	if q.grouping == "rollup" {
		q.sql += " GROUP BY ROLLUP (" + strings.Join(keys, ", ") + ")"
	} else if q.grouping == "plain" && keys != nil {
		q.sql += " GROUP BY " + strings.Join(keys, ", ")
	}
	if q.having != nil {
		q.sql += fmt.Sprintf(" HAVING rows_in%d > 1", q.having.index)
	}
}

func (q *query) expected() []string {
	rows := q.where.keep(q.rows.rows)
	var lines []string
	if q.grouping == "none" {
		for _, row := range rows {
			lines = append(lines, q.line([]joined{row}, len(q.keys)))
		}
	}
	for kept := len(q.keys); kept >= 0 && q.grouping != "none" && (kept == len(q.keys) || q.grouping == "rollup"); kept-- {
		groups := map[string][]joined{}
		if kept == 0 {
			groups[""] = nil
		}
		for _, row := range rows {
			key := ""
			for _, k := range q.keys[:kept] {
				key += fmt.Sprint(row.cell(k.node, k.column), " ")
			}
			groups[key] = append(groups[key], row)
		}
		for _, group := range groups {
			if q.having == nil || q.measure("rows_in", q.having, group, q.inReveal) > 1 {
				lines = append(lines, q.line(group, kept))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// line is the result's row for a group that has the first kept keys.
func (q *query) line(group []joined, kept int) string {
	var cells []float64
	for i, key := range q.keys {
		if cells = append(cells, math.NaN()); i < kept && group[0].cell(key.node, key.column) != null {
			cells[i] = float64(group[0].cell(key.node, key.column))
		}
	}
	for _, use := range q.measures {
		cells = append(cells, q.measure(use.kind, use.node, use.filter.keep(group), q.inReveal))
	}
	if q.counts {
		cells = append(cells, float64(len(group)))
	}
	return fmt.Sprintf("%.9g", cells)
}

func rowsOf(answer oracle.Answer) []string {
	var lines []string
	for _, row := range answer.Rows {
		cells := make([]float64, len(row))
		for i, cell := range row {
			if cells[i] = math.NaN(); cell != nil {
				cells[i], _ = strconv.ParseFloat(string(cell), 64)
			}
		}
		lines = append(lines, fmt.Sprintf("%.9g", cells))
	}
	slices.Sort(lines)
	return lines
}
