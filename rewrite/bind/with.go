package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/rewrite/plan"
)

// cte is a WITH query. Under RECURSIVE it is bound when it is first needed, since any of its siblings may read it.
type cte struct {
	node  *pg.CommonTableExpr
	owner *scope
	// list collects the owner's CTEs, each after those that it reads.
	list *[]*plan.CTE
	plan *plan.CTE
	// seed is the left side of the query's UNION, which gives a recursive CTE its columns.
	seed    *plan.Select
	columns []*plan.Column
	// body is the scope of the query while it is being bound.
	body *scope
	done bool
	// recursesAt is where the query reads itself.
	recursesAt int32
}

func (b *binder) with(s *scope, clause *pg.WithClause) []*plan.CTE {
	var list []*plan.CTE
	var all []*cte
	seen := map[string]bool{}
	for _, node := range clause.GetCtes() {
		c := &cte{node: node.GetCommonTableExpr(), owner: s, list: &list}
		if seen[c.node.Ctename] {
			b.fail(c.node.Location, pgerrcode.DuplicateAlias, "WITH query name %q specified more than once", c.node.Ctename)
		}
		all, seen[c.node.Ctename] = append(all, c), true
	}
	if len(all) > maxCTEs {
		b.fail(clause.Location, pgerrcode.ProgramLimitExceeded, "WITH can have at most %d queries", maxCTEs)
	}
	for i, c := range all {
		if s.ctes = all[:i]; clause.Recursive {
			s.ctes = all
		}
		b.define(c)
	}
	s.ctes = all
	return list
}

const maxCTEs = 1000

func (b *binder) define(c *cte) {
	if c.plan != nil || b.err != nil {
		return
	}
	c.plan = &plan.CTE{Materialized: c.node.Ctematerialized == pg.CTEMaterialize_CTEMaterializeAlways}
	c.body = c.owner.child()
	c.body.defines = c
	c.plan.Query = b.typed(b.queryIn(c.body, c.node.Ctequery))
	b.nameColumns(c, c.plan.Query)
	b.searchAndCycle(c)
	c.done, *c.list = true, append(*c.list, c.plan)
}

func (b *binder) nameColumns(c *cte, query *plan.Select) {
	aliases := names(c.node.Aliascolnames)
	if len(aliases) > len(query.Outputs) {
		b.fail(c.node.Location, pgerrcode.InvalidColumnReference, "WITH query %q has %d columns available but %d columns specified",
			c.node.Ctename, len(query.Outputs), len(aliases))
	}
	c.columns = query.Columns()
	for i, column := range c.columns[:min(len(aliases), len(c.columns))] {
		column.Name = aliases[i]
	}
}

// cteScan returns nil if no CTE in scope has the name.
func (b *binder) cteScan(s *scope, name string, at int32) plan.Relation {
	for level := s; level != nil; level = level.parent {
		i := slices.IndexFunc(level.ctes, func(c *cte) bool { return c.node.Ctename == name })
		if i < 0 {
			continue
		}
		c := level.ctes[i]
		if b.define(c); !c.done && b.err == nil {
			b.recurse(s, c, at)
		}
		scan := &plan.CTEScan{CTE: c.plan}
		for _, column := range c.columns {
			scan.Cols = append(scan.Cols, plan.NewColumn(column.Name, column.Type))
			b.inherit(last(scan.Cols), column)
			b.passMeasure(last(scan.Cols), column, true)
		}
		return scan
	}
	return nil
}

// recurse checks a CTE's reference to itself.
func (b *binder) recurse(s *scope, c *cte, at int32) {
	invalid := func(problem string) {
		b.fail(at, pgerrcode.InvalidRecursion, "recursive reference to query %q must not appear %s", c.node.Ctename, problem)
	}
	for level := s; level != c.body; level = level.parent {
		if level == c.owner {
			b.fail(at, pgerrcode.FeatureNotSupported, "mutual recursion between WITH items is not implemented")
			return
		}
		if level != s && level.clause != inFrom && level.clause != (clause{}) {
			invalid("within a subquery")
		}
	}
	switch query := c.node.Ctequery.GetSelectStmt(); {
	case query.Op != pg.SetOperation_SETOP_UNION:
		b.fail(c.node.Location, pgerrcode.InvalidRecursion,
			"recursive query %q does not have the form non-recursive-term UNION [ALL] recursive-term", c.node.Ctename)
	case c.seed == nil:
		invalid("within its non-recursive term")
	case c.plan.Recursive:
		invalid("more than once")
	case query.SortClause != nil || query.LimitCount != nil || query.LimitOffset != nil:
		b.refuse(at, "ORDER BY, LIMIT or OFFSET in a recursive query")
	default:
		b.nameColumns(c, b.typed(c.seed))
	}
	c.plan.Recursive, s.recurses, c.recursesAt = true, true, at
}

// forbidRecursion reports, if forbidden is set, a CTE that reads itself inside a relation.
func (b *binder) forbidRecursion(s *scope, relation plan.Relation, forbidden bool, construct string) {
	for level := s; level != nil && forbidden && b.err == nil; level = level.parent {
		if c := level.defines; c != nil && c.plan.Recursive {
			plan.Visitor{Relation: func(inner plan.Relation) {
				if scan, ok := inner.(*plan.CTEScan); b.spend(1) && ok && scan.CTE == c.plan {
					b.fail(c.recursesAt, pgerrcode.InvalidRecursion, "recursive reference to query %q must not appear within %s", c.node.Ctename, construct)
				}
			}}.Walk(relation)
		}
	}
}
