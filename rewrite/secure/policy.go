package secure

import (
	"slices"

	"github.com/jackc/pgerrcode"
	"github.com/maypok86/otter/v2"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/config"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/bind"
	"portico/rewrite/parse"
	"portico/rewrite/plan"
)

// policies binds the keys and masks of one read of a dataset.
type policies struct {
	bind.Policy
	view   *catalog.View
	system bind.System
}

func forUser(raw *plan.Scan, view *catalog.View, system bind.System) *policies {
	return &policies{view: view, system: system, Policy: bind.Policy{
		Row:       raw,
		Attribute: func(name string, as *types.Type, _ int32) (any, error) { return attribute(view.User, name, as) },
		IsList:    func(name string) bool { return isList(view.User, name) },
	}}
}

func (p *policies) key(key *catalog.Key) (plan.Expr, error) {
	return p.bind(key.Filter, types.Bool.Plain())
}

// column is what the user reads for a column. Under two masks it is NULL, since each may show what the other hides.
func (p *policies) column(column *catalog.Column) (plan.Expr, error) {
	if column.Unmasks != nil {
		return p.Row.Cols[slices.Index(p.Row.Fields, column.Unmasks)], nil
	}
	switch masks := p.view.Masks(p.Row.Dataset, column); len(masks) {
	case 0:
		return p.Row.Cols[slices.Index(p.Row.Fields, column)], nil
	case 1:
		return p.bind(masks[0].Mask, column.Type)
	}
	return &plan.Const{Typed: plan.Typed{Type: column.Type}}, nil
}

// parsed saves parsing a policy for each statement. The binder only reads the trees.
var parsed = otter.Must(&otter.Options[string, *pg.Node]{MaximumSize: 10_000})

func (p *policies) bind(sql config.SQL, want types.Spec) (plan.Expr, error) {
	node, ok := parsed.GetIfPresent(sql.Text)
	if !ok {
		var err error
		if node, err = parse.Expression(sql.Text); err != nil {
			return nil, err
		}
		parsed.Set(sql.Text, node)
	}
	return p.Expression(node, want, p.view, p.system)
}

func isList(user *catalog.User, name string) bool {
	_, is := user.Attributes[name].([]any)
	return is
}

// attribute reads a user's attribute as a type. One value serves as a list of one.
func attribute(user *catalog.User, name string, as *types.Type) (any, error) {
	given, ok := user.Attributes[name]
	read := func(t *types.Type) func(any) (any, error) {
		return func(text any) (any, error) {
			v, err := value.Parse(t, text.(string), value.Standard)
			if err != nil {
				return nil, sqlerr.New(sqlerr.Code(err), "attribute %q of user %q is not of type %s", name, user.Name, t)
			}
			return v, nil
		}
	}
	switch list, isList := given.([]any); {
	case !ok:
		return nil, sqlerr.New(pgerrcode.InsufficientPrivilege, "user %q has no attribute %q", user.Name, name)
	case given == nil:
		return nil, nil
	case as.Elem != nil && isList:
		return append(value.Array{}, list...).Map(read(as.Elem))
	case as.Elem != nil:
		return value.Array{given}.Map(read(as.Elem))
	case isList:
		return nil, sqlerr.New(pgerrcode.DatatypeMismatch, "attribute %q of user %q is a list, so compare it with = ANY(...)", name, user.Name)
	}
	return read(as)(given)
}

// Check binds every policy of a workspace, and tries the attributes of each user whom it binds.
func Check(workspace *catalog.Workspace) (mistakes config.Mistakes) {
	for _, dataset := range workspace.Datasets {
		if dataset.AwaitsColumns() {
			continue
		}
		for _, key := range dataset.Keys {
			mistakes = append(mistakes, check(workspace, dataset, key.Filter, types.Bool.Plain(), key.Except)...)
		}
		for _, gate := range dataset.Gates {
			for _, column := range gate.Columns {
				if !gate.Hides() {
					mistakes = append(mistakes, check(workspace, dataset, gate.Mask, column.Type, gate.Except)...)
				}
			}
		}
	}
	return slices.Compact(mistakes)
}

func check(workspace *catalog.Workspace, dataset *catalog.Dataset, sql config.SQL, want types.Spec, except []string) (mistakes config.Mistakes) {
	users := slices.DeleteFunc(slices.Clone(workspace.Users), func(user *catalog.User) bool {
		return slices.ContainsFunc(except, workspace.View(user.Name).HasRole)
	})
	p := forUser(plan.NewScan(dataset, dataset.Columns, true), &catalog.View{Workspace: workspace, User: &catalog.User{}}, nil)
	p.IsList = func(name string) bool {
		return slices.ContainsFunc(workspace.Users, func(user *catalog.User) bool { return isList(user, name) })
	}
	p.Attribute = func(name string, as *types.Type, at int32) (any, error) {
		for _, user := range users { // a missing attribute is no mistake: it denies the user
			if _, err := attribute(user, name, as); err != nil && sqlerr.Code(err) != pgerrcode.InsufficientPrivilege {
				mistakes = append(mistakes, parse.Mistake(sql, sqlerr.Locate(err, at)))
			}
		}
		return nil, nil
	}
	if _, err := p.bind(sql, want); err != nil {
		mistakes = append(mistakes, parse.Mistake(sql, err))
	}
	return mistakes
}
