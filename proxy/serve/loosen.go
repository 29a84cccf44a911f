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
	if exposesMore(current, next) {
		return true
	}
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

// exposesMore reports whether next has a new column, whose policies may be still to come,
// or has lost a mapping, so that the dataset's fallback serves in its place.
func exposesMore(current, next *catalog.Workspace) bool {
	had := map[[2]string]bool{}
	for _, dataset := range current.Datasets {
		for _, column := range dataset.Columns {
			had[[2]string{dataset.Name, column.Name}] = true
		}
	}
	for _, dataset := range next.Datasets {
		if slices.ContainsFunc(dataset.Columns, func(c *catalog.Column) bool { return !had[[2]string{dataset.Name, c.Name}] }) {
			return true
		}
		for _, now := range next.Deployments {
			wasMapped := func(was *catalog.Deployment) bool {
				return was.Name == now.Name && was.Mappings[current.Dataset(dataset.Name)] != nil
			}
			if dataset.Fallback != nil && now.Mappings[dataset] == nil && slices.ContainsFunc(current.Deployments, wasMapped) {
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
