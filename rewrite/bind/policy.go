package bind

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/internal/suggest"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

const attributeFunction = "user_attribute"

// Policy is the scope of a Data Key or a mask: the raw row, the workspace's datasets and the user's attributes.
// Nothing that the client writes or sets is in it.
type Policy struct {
	// Row is the raw scan of the dataset that the policy guards.
	Row *plan.Scan
	// Attribute gives an attribute as a value of a type. It is asked for at an offset in the policy's text.
	Attribute func(name string, as *types.Type, at int32) (any, error)
	// IsList reports whether an attribute is a list, for the places that take any type.
	IsList func(name string) bool
}

// Expression binds a policy's SQL as a value of the wanted type.
func (p *Policy) Expression(node *pg.Node, want types.Spec, view *catalog.View, system System) (plan.Expr, error) {
	b := newBinder(Env{View: view, SearchPath: []string{catalog.DatasetSchema}, Values: value.Standard, System: system})
	b.policy, b.attributes = p, map[*plan.Const]string{}
	s := &scope{clause: inPolicy}
	row := &item{name: p.Row.Dataset.Name, schema: p.Row.Dataset.Schema}
	for _, column := range p.Row.Cols {
		row.fields = append(row.fields, field{column.Name, column})
	}
	s.items = []*item{row}
	e := b.expr(s, node)
	if !canCoerce(e.Spec().Type, want.Type, types.Assignment) {
		b.fail(start(node), pgerrcode.DatatypeMismatch, "the expression must be of type %s, not %s", want.Type, e.Spec().Type)
	}
	e = b.cast(e, want, nowhere)
	if p.Row.Dataset.Schema == catalog.DatasetSchema {
		b.checkSelfContained("a policy")
	}
	return e, b.err
}

// userAttribute is an untyped constant, like a quoted literal, so that it takes its type from where it stands.
func (b *binder) userAttribute(node *pg.FuncCall) plan.Expr {
	if len(node.Args) != 1 || node.Args[0].GetAConst().GetSval() == nil {
		return b.fail(node.Location, pgerrcode.UndefinedFunction, "%s takes one quoted name", attributeFunction)
	}
	placeholder := plan.NewConst(types.Unknown, nil)
	b.attributes[placeholder], b.written[placeholder] = node.Args[0].GetAConst().GetSval().Sval, node.Location
	return placeholder
}

func (b *binder) isListAttribute(e plan.Expr) bool {
	placeholder, _ := e.(*plan.Const)
	name, ok := b.attributes[placeholder]
	return ok && b.policy.IsList(name)
}

func (b *binder) attributeAs(placeholder *plan.Const, t *types.Type) plan.Expr {
	v, err := b.policy.Attribute(b.attributes[placeholder], t, b.written[placeholder])
	if err != nil {
		return b.report(nowhere, err)
	}
	return plan.NewConst(t, v)
}

// noRelation suggests a name only in a policy, whose author may see every dataset.
func (b *binder) noRelation(at int32, name string) {
	err := sqlerr.New(pgerrcode.UndefinedTable, "relation %q does not exist", name)
	if b.policy != nil {
		var known []string
		for _, dataset := range b.View.Workspace.Datasets {
			known = append(known, dataset.Name)
		}
		if near := suggest.Nearest(name, known); near != "" {
			err = err.WithHint("Perhaps you meant the dataset %q.", near)
		}
	}
	b.report(at, err)
}

// The user chooses the session's time zone, so a policy that followed it could be shifted by days.
// These make a policy compute on the clock of UTC. Package secure refuses other zones for what they cannot pin.

// pinZone makes timestamps of the timestamptz arguments of a function that would read the zone. It reports whether it did.
func (b *binder) pinZone(fn *types.Function, args []plan.Expr) (pinned bool) {
	readsZone := fn.Volatility == types.Stable && fn.Name != "timezone" && (fn.Name != "date_trunc" || len(args) == 2) || fn.Name == "age"
	for i, arg := range args {
		given := arg.Spec().Type
		isZoned := given == types.TimestampTZ || given == types.Date && i < len(fn.Args) && fn.Args[i] == types.TimestampTZ
		if b.policy != nil && b.err == nil && readsZone && isZoned {
			args[i], pinned = b.coerce(arg, types.Timestamp), true
		}
	}
	return pinned
}

// unpinZone gives back its type to the result of a call whose arguments pinZone changed.
func (b *binder) unpinZone(hadZone bool, call *plan.Call) plan.Expr {
	if b.policy != nil && hadZone && call.Type.Type == types.Timestamp && call.Func.Name != "timezone" {
		return b.coerce(call, types.TimestampTZ)
	}
	return call
}

// convertsInUTC leaves out text and timetz, whose own offsets a timestamp would drop.
func (b *binder) convertsInUTC(from, to *types.Type) bool {
	return b.policy != nil && from != to && (from == types.TimestampTZ && to != types.TimeTZ || to == types.TimestampTZ && from.Category != types.StringCategory)
}

func (b *binder) convertInUTC(e plan.Expr, to types.Spec) plan.Expr {
	utc := plan.NewConst(types.Text, "UTC")
	if to.Type == types.TimestampTZ {
		return b.cast(b.apply("timezone(text,timestamp)", utc, e), to, nowhere)
	}
	return b.cast(b.apply("timezone(text,timestamptz)", utc, e), to, nowhere)
}

// clock is the source of now(). A policy reads the statement's, since a client can hold a transaction's still.
func (b *binder) clock() plan.Source {
	if b.policy != nil {
		return plan.StatementTime
	}
	return plan.TransactionTime
}
