package onboard

import (
	"cmp"
	"slices"
	"strings"

	"portico/catalog"
	"portico/internal/builtin"
	"portico/internal/physical"
)

type join struct {
	from, to *node
	columns  []string
	on       string
	// name is set only where two joins have the same ends.
	name string
}

// addJoins makes a join of each foreign key, but of none that would close a cycle: any set of the nodes can then be a domain.
func (m *model) addJoins() {
	all := m.foreignKeys()
	// A cycle is best broken at a reference that may be absent.
	slices.SortStableFunc(all, func(a, b *join) int { return cmp.Compare(a.optionalColumns(), b.optionalColumns()) })
	between := map[[2]*node]int{}
	for _, j := range all {
		if j.to.reaches(j.from, map[*node]bool{}) {
			j.from.cycles = append(j.from.cycles, j)
			m.omit("the join on %s: it would close a cycle; give one end a node of its own", j.on)
			continue
		}
		j.from.joins = append(j.from.joins, j)
		between[[2]*node{j.from, j.to}]++
	}
	names := namespace{}
	for _, n := range m.nodes {
		for _, j := range n.joins {
			if between[[2]*node{j.from, j.to}] > 1 {
				j.name = names.claim(cmp.Or(plainName(n.name+" "+strings.Join(j.columns, " "), catalog.MaxNameBytes), "join"))
			}
		}
	}
}

func (m *model) foreignKeys() (joins []*join) {
	byTable, seen := map[physical.Table]*node{}, map[string]bool{}
	for _, n := range m.nodes {
		byTable[n.table.Table] = n
	}
	for _, n := range m.nodes {
		for _, key := range n.table.ForeignKeys {
			if !n.hasAll(key.Columns) {
				continue
			}
			for _, name := range key.Columns {
				n.byName[name].refers = true
			}
			if to := byTable[key.Target]; to != nil && to.hasAll(key.TargetColumns) {
				if j := m.newJoin(n, to, key); j != nil && !seen[j.on] {
					joins, seen[j.on] = append(joins, j), true
				}
			}
		}
	}
	return joins
}

func (m *model) newJoin(from, to *node, key physical.ForeignKey) *join {
	var conditions []string
	comparable := true
	for i, name := range key.Columns {
		source, target := from.byName[name], to.byName[key.TargetColumns[i]]
		target.referred = true
		comparable = comparable && source.declared.Category == target.declared.Category
		conditions = append(conditions, from.reference(source)+" = "+to.reference(target))
	}
	on := strings.Join(conditions, " AND ")
	if !comparable {
		m.omit("the join on %s: its columns are read as types that do not compare", on)
		return nil
	}
	return &join{from: from, to: to, columns: key.Columns, on: on}
}

func (n *node) reference(c *column) string {
	return builtin.QuoteIdent(n.name) + "." + builtin.QuoteIdent(c.Name)
}

func (j *join) optionalColumns() (count int) {
	for _, name := range j.columns {
		if !j.from.byName[name].NotNull {
			count++
		}
	}
	return count
}

func (n *node) reaches(goal *node, visited map[*node]bool) bool {
	visited[n] = true
	return n == goal || slices.ContainsFunc(n.joins, func(j *join) bool { return !visited[j.to] && j.to.reaches(goal, visited) })
}
