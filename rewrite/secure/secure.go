// Package secure applies a user's Data Keys and Data Gates to a plan, and resolves its datasets to tables.
// It is the only maker of the plans that a dialect prints.
package secure

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/config"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/rewrite/bind"
	"portico/rewrite/plan"
)

// Context is who reads, and where.
type Context struct {
	View       *catalog.View
	Deployment *catalog.Deployment
	System     bind.System
	// Shape is what a table is known to hold: no columns if it does not exist,
	// and nil if it has not been read, in which case it is taken to be as declared.
	Shape func(*catalog.Mapping) *physical.Shape
	// Cautious assumes nothing of the parameters' values, so the plan has no Assumptions.
	Cautious bool
}

// Plan is a query that reads only what its user may see.
type Plan struct {
	root *plan.Select
	// Connection is nil if the query reads no dataset.
	Connection *catalog.Connection
	// ReadsCatalog says that the query reads pg_catalog or its kin, and so no dataset.
	ReadsCatalog bool
	Reads        []Read
	// Assumptions must all hold for the parameters of a run. If one does not, use a Cautious plan.
	Assumptions []Assumption
	// PolicyCanFail says that the text of an error from the warehouse may quote a raw value.
	PolicyCanFail bool
	// follows are the settings on which a policy's value depends.
	follows map[*setting]bool
}

// Read is a table that a plan reads, and the shape that it was taken to have.
type Read struct {
	Mapping *catalog.Mapping
	Shape   *physical.Shape
}

// Root is the query. It must not be changed.
func (p *Plan) Root() *plan.Select { return p.root }

type securer struct {
	Context
	plan *Plan
	err  error
	// first is the dataset that chose the connection.
	first  *catalog.Dataset
	tables []resolved
	// filters are the queries that apply Data Keys, each directly over a table.
	filters []*plan.Select
	// policies are the keys and masks, as they stand in the plan.
	policies []plan.Expr
}

// Apply takes over a bound plan.
func Apply(root *plan.Select, context Context) (*Plan, error) {
	s := &securer{Context: context, plan: &Plan{root: root}}
	plan.Prune(root) // so that a mask or a table that nothing reads is not needed
	plan.Visitor{Relation: func(r plan.Relation) {
		plan.Sources(r, func(source *plan.Relation) {
			if scan, ok := (*source).(*plan.Scan); ok && s.err == nil {
				*source = s.guard(scan)
			}
		})
	}}.Walk(root)
	if s.err != nil {
		return nil, s.err
	}
	if s.matchColumns(); s.err != nil {
		return nil, s.err
	}
	if len(s.policies)+len(s.filters) > 0 {
		definitions := plan.Define(root)
		s.inspectPolicies(definitions)
		s.fence(definitions)
	}
	if s.plan.ReadsCatalog { // its tables are small, so planning is most of its time
		plan.Flatten(root)
	}
	return s.plan, nil
}

func (s *securer) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// guard replaces a scan with a query that filters the raw rows and then masks them.
func (s *securer) guard(scan *plan.Scan) plan.Relation {
	if scan.Raw {
		return s.resolve(scan)
	}
	policies := &policies{s.View, s.System, plan.NewScan(scan.Dataset, nil, true)}
	masked := &plan.Select{Outputs: make([]plan.Output, len(scan.Fields))}
	for i, field := range scan.Fields {
		masked.Outputs[i] = plan.Output{Column: scan.Cols[i], Expr: s.bound(policies.column(field))}
	}
	filter := plan.Wrap(policies.raw) // before the keys add the columns that only they read
	for _, key := range s.View.Keys(scan.Dataset) {
		filter.Where = plan.AllOf(filter.Where, s.bound(policies.key(key)))
	}
	if masked.From = s.resolve(policies.raw); filter.Where != nil {
		filter.From, masked.From, s.filters = masked.From, filter, append(s.filters, filter)
	}
	return masked
}

// bound blocks the query if a policy cannot be applied. The reason would show the policy, so only a luminary gets it.
func (s *securer) bound(e plan.Expr, err error) plan.Expr {
	if err != nil {
		denied := sqlerr.New(pgerrcode.InsufficientPrivilege, "permission denied: a policy cannot be applied to user %q", s.View.User.Name).
			WithHint("The user may lack an attribute that the policy needs.")
		if s.View.HasRole(catalog.Luminary) {
			denied.Detail = err.Error()
		}
		s.fail(denied)
		return plan.NewConst(types.Bool, false)
	}
	if !plan.IsColumn(e) {
		s.policies = append(s.policies, e)
	}
	return e
}

func (s *securer) isPostgres() bool {
	return s.plan.Connection != nil && s.plan.Connection.Type == config.Postgres
}

// inspectPolicies finds what the engine must watch for when it runs them.
func (s *securer) inspectPolicies(definitions *plan.Definitions) {
	r := newRisk(s.plan.root, definitions, s.isPostgres(), true)
	s.plan.PolicyCanFail = slices.ContainsFunc(s.policies, r.canFail)
	s.plan.follows = settingsOf(s.policies, r.definitions)
}
