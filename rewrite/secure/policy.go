package secure

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/config"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/bind"
	"portico/rewrite/parse"
	"portico/rewrite/plan"
)

// policies applies keys and masks to one read of a dataset.
type policies struct {
	view   *catalog.View
	system bind.System
	// raw gains the dataset's columns as they are needed.
	raw *plan.Scan
}

func (p *policies) read(field *catalog.Column) *plan.Column {
	i := slices.Index(p.raw.Fields, field)
	if i < 0 {
		i = len(p.raw.Fields)
		p.raw.Fields, p.raw.Cols = append(p.raw.Fields, field), append(p.raw.Cols, plan.NewColumn(field.Name, field.Type))
	}
	return p.raw.Cols[i]
}

func (p *policies) key(key *catalog.Key) (plan.Expr, error) {
	return p.bind(key.Filter, types.Bool.Plain())
}

// column is what the user reads for a column. Under two masks it is NULL, since each may show what the other hides.
func (p *policies) column(column *catalog.Column) (plan.Expr, error) {
	if column.Unmasks != nil {
		return p.read(column.Unmasks), nil
	}
	switch masks := p.view.Masks(p.raw.Dataset, column); len(masks) {
	case 0:
		return p.read(column), nil
	case 1:
		return p.bind(masks[0].Mask, column.Type)
	}
	return &plan.Const{Typed: plan.Typed{Type: column.Type}}, nil
}

// boundPolicy is a policy as one user has it. Each read of the dataset takes a copy.
type boundPolicy struct {
	expr plan.Expr
	// row stands for the dataset's columns, and reads has the indexes of those that expr needs.
	row   []*plan.Column
	reads []int
}

type policyName struct {
	schema, dataset, sql string
	want                 types.Spec
}

func (p *policies) bind(sql config.SQL, want types.Spec) (plan.Expr, error) {
	dataset := p.raw.Dataset
	name := policyName{dataset.Schema, dataset.Name, sql.Text, want}
	known, ok := p.view.Memo.Load(name)
	if !ok {
		bound, err := p.bindAnew(sql, want)
		if err != nil {
			return nil, err
		}
		known, _ = p.view.Memo.LoadOrStore(name, bound)
	}
	bound, cloner := known.(*boundPolicy), plan.NewCloner()
	for _, i := range bound.reads {
		cloner.Substitute(bound.row[i], p.read(dataset.Columns[i]))
	}
	return cloner.Expr(bound.expr), nil
}

func (p *policies) bindAnew(sql config.SQL, want types.Spec) (*boundPolicy, error) {
	node, err := parse.Expression(sql.Text)
	if err != nil {
		return nil, err
	}
	scope := bind.Policy{
		Row:       plan.NewScan(p.raw.Dataset, p.raw.Dataset.Columns, true),
		Attribute: func(name string, as *types.Type, _ int32) (any, error) { return attribute(p.view.User, name, as) },
		IsList:    func(name string) bool { return isList(p.view.User, name) },
	}
	bound := &boundPolicy{row: scope.Row.Cols}
	if bound.expr, err = scope.Expression(node, want, p.view, p.system); err != nil {
		return nil, err
	}
	plan.Prune(&plan.Select{Where: bound.expr})
	plan.Reads(bound.expr, func(column *plan.Column) {
		if i := slices.Index(bound.row, column); i >= 0 {
			bound.reads = append(bound.reads, i)
		}
	})
	return bound, nil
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
	p := bind.Policy{Row: plan.NewScan(dataset, dataset.Columns, true)}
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
	node, err := parse.Expression(sql.Text)
	if err == nil {
		_, err = p.Expression(node, want, &catalog.View{Workspace: workspace, User: &catalog.User{}}, nil)
	}
	if err != nil {
		mistakes = append(mistakes, parse.Mistake(sql, err))
	}
	return mistakes
}
