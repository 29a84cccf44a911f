package serve

import (
	"slices"

	"portico/catalog"
)

// restriction is one thing that a key, a gate or a reveal's filter keeps from users.
type restriction struct{ kind, relation, column, sql string }

// loosens reports whether next lacks one of current's restrictions, or exempts another role from it.
// SQL that changed counts as loosened: a filter cut short can still parse.
func loosens(current, next *catalog.Workspace) bool {
	kept := restrictions(next)
	for r, exemptions := range restrictions(current) {
		for _, was := range exemptions {
			if !slices.ContainsFunc(kept[r], func(now []string) bool { return isSubset(now, was) }) {
				return true
			}
		}
	}
	return false
}

// restrictions has the exempt roles of each policy that imposes a restriction.
func restrictions(w *catalog.Workspace) map[restriction][][]string {
	all := map[restriction][][]string{}
	add := func(r restriction, except []string) { all[r] = append(all[r], except) }
	for _, dataset := range w.Datasets {
		for _, key := range dataset.Keys {
			add(restriction{"key", dataset.Name, "", key.Filter.Text}, key.Except)
		}
		for _, gate := range dataset.Gates {
			for _, column := range gate.Columns {
				add(restriction{"gate", dataset.Name, column.Name, gate.Mask.Text}, gate.Except)
			}
		}
	}
	for _, reveal := range w.Reveals {
		for _, filter := range reveal.Filters {
			add(restriction{"reveal", reveal.Name, "", filter.Text}, nil)
		}
	}
	return all
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}
