// Package measure replaces a plan's nodes, reveals and measures with plain queries on datasets.
//
// It keeps one rule: in a group, a measure is its aggregate over the distinct rows of its own node that reach that group.
// A measure's column is only a promise. Where it is aggregated, the node's key and inputs are carried up to the grouping
// in further columns. Where it is read as it stands, its value over one row is.
package measure

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/rewrite/model"
	"portico/rewrite/plan"
)

// maxCopied bounds the growth of a plan from the parts of it that are written more than once.
const maxCopied = 1 << 20

// expander keeps the first error.
type expander struct {
	model *model.Model
	view  *catalog.View
	err   error

	// origins say where each measure column comes from.
	origins map[*plan.Column]*origin
	// scans are the queries that read one node each.
	scans   map[*plan.Select]*nodeScan
	metrics []*catalog.Field
	copied  int
	// groupings are rewritten last, inner ones first, since that copies what is below them.
	groupings []*grouping
}

// Expand changes a bound plan in place, and lists the metrics that it uses.
func Expand(root *plan.Select, m *model.Model, view *catalog.View) (metrics []*catalog.Field, err error) {
	x := &expander{model: m, view: view, origins: map[*plan.Column]*origin{}, scans: map[*plan.Select]*nodeScan{}}
	plan.Prune(root) // a reveal joins only what is read
	if x.inlineCTEs(root); x.err != nil {
		return nil, x.err
	}
	selects, results := x.survey(root)
	for _, query := range selects {
		if aggregate, ok := query.From.(*plan.Aggregate); ok {
			x.group(query, aggregate)
		}
	}
	x.readValues(root, results)
	for _, g := range slices.Backward(x.groupings) {
		if x.err == nil {
			g.rewrite()
		}
	}
	return x.metrics, x.err
}

func (x *expander) fail(err error) {
	if x.err == nil {
		x.err = err
	}
}

// copyOf returns r itself once the plan has grown too large.
func (x *expander) copyOf(r *plan.Select) *plan.Select {
	if x.copied += plan.Size(r); x.copied > maxCopied {
		x.fail(sqlerr.New(pgerrcode.StatementTooComplex, "the statement's measures expand to more than %d terms", maxCopied))
		return r
	}
	return plan.NewCloner().Select(r)
}

func isMeasure(column *plan.Column) bool { return column.Measure != nil }

// inlineCTEs writes a CTE that passes on measures where it is read, so that each read can carry up what it needs.
func (x *expander) inlineCTEs(root *plan.Select) {
	inlined := map[*plan.CTE]bool{}
	plan.Visitor{Relation: func(r plan.Relation) {
		plan.Sources(r, func(source *plan.Relation) {
			scan, ok := (*source).(*plan.CTEScan)
			if !ok || x.err != nil || !slices.ContainsFunc(scan.Cols, isMeasure) {
				return
			}
			if inlined[scan.CTE] && plan.Holds(scan.CTE.Query, plan.IsVolatile) {
				x.fail(sqlerr.Unsupported("reading twice a WITH query that has both measures and a volatile function"))
			}
			query := x.copyOf(scan.CTE.Query)
			renamed := &plan.Select{From: query}
			for i, column := range scan.Cols {
				renamed.Outputs = append(renamed.Outputs, plan.Output{Column: column, Expr: query.Outputs[i].Column})
			}
			*source, inlined[scan.CTE] = renamed, true
		})
	}}.Walk(root)
	if len(inlined) > 0 && x.err == nil {
		plan.Prune(root)
	}
}

// survey expands the reveals and finds each measure column's origin. It lists the Selects, outermost first,
// and marks those whose outputs are read by position, which makes values of their measures.
func (x *expander) survey(root *plan.Select) (selects []*plan.Select, results map[*plan.Select]bool) {
	results = map[*plan.Select]bool{root: true}
	expanded := map[plan.Relation]bool{}
	plan.Visitor{
		Relation: func(r plan.Relation) {
			plan.Sources(r, func(source *plan.Relation) {
				if reveal, ok := (*source).(*plan.Reveal); ok {
					*source = x.instantiate(reveal)
					expanded[*source] = true
				}
			})
			switch r := r.(type) {
			case *plan.SetOp:
				results[r.Left], results[r.Right] = true, true
			case *plan.Select:
				if selects = append(selects, r); !expanded[r] {
					x.noteOutputs(r)
				}
				for _, cte := range r.With {
					results[cte.Query] = true
				}
			}
		},
		Expr: func(place *plan.Expr) bool {
			if subquery, ok := (*place).(*plan.Subquery); ok {
				results[subquery.Query] = true
			}
			return true
		},
	}.Walk(root)
	return selects, results
}

// readValues replaces each read of a measure's column with the measure's value over one row.
// An output that only passes a measure on is left for pruning to remove.
func (x *expander) readValues(root *plan.Select, results map[*plan.Select]bool) {
	passing := map[*plan.Expr]bool{}
	plan.Visitor{
		Relation: func(r plan.Relation) {
			query, ok := r.(*plan.Select)
			if !ok {
				return
			}
			sorted := map[plan.Expr]bool{}
			for i, key := range query.OrderBy {
				if query.OutputIndex(key.Expr) >= 0 {
					sorted[key.Expr], passing[&query.OrderBy[i].Expr] = true, true
				}
			}
			for i, output := range query.Outputs {
				if isMeasure(output.Column) && !results[query] && !sorted[output.Column] {
					passing[&query.Outputs[i].Expr] = true
				}
			}
		},
		Expr: func(place *plan.Expr) bool { return !passing[place] && x.readValue(place) },
	}.Walk(root)
}

// readValue replaces a measure's column, and says whether to look inside any other expression.
func (x *expander) readValue(place *plan.Expr) bool {
	column, ok := (*place).(*plan.Column)
	if ok && isMeasure(column) {
		*place = x.oneRowValue(column)
	}
	return !ok
}
