package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// source is a bound part of FROM, and the names that it brings.
type source struct {
	relation plan.Relation
	items    []*item
}

// fromClause leaves all of the clause's items in s. While it works, s holds those that LATERAL can see.
func (b *binder) fromClause(s *scope, nodes []*pg.Node) plan.Relation {
	defer s.enter(inFrom)()
	var relation plan.Relation
	for _, node := range nodes {
		next := b.fromItem(s, node)
		b.checkAliases(s.items, next.items)
		s.items = append(s.items, next.items...)
		if relation == nil {
			relation = next.relation
		} else {
			relation = &plan.Join{Kind: plan.InnerJoin, Left: relation, Right: next.relation}
		}
	}
	if len(s.items) > maxOutputs {
		b.fail(nowhere, pgerrcode.ProgramLimitExceeded, "FROM can have at most %d entries", maxOutputs)
	}
	return relation
}

func (b *binder) checkAliases(earlier, later []*item) {
	if !b.spend(len(earlier) * len(later) / 16) {
		return
	}
	for _, it := range later {
		clashes := func(other *item) bool {
			return other.name == it.name && it.name != "" && (it.schema == "" || other.schema == "" || it.schema == other.schema)
		}
		if slices.ContainsFunc(earlier, clashes) {
			b.fail(nowhere, pgerrcode.DuplicateAlias, "table name %q specified more than once", it.name)
		}
	}
}

func (b *binder) fromItem(s *scope, node *pg.Node) source {
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		return b.namedRelation(s, n.RangeVar)
	case *pg.Node_RangeSubselect:
		visible := s.items
		if !n.RangeSubselect.Lateral {
			s.items = nil
		}
		query := b.subquery(s, n.RangeSubselect.Subquery)
		s.items = visible
		return b.leaf(query, &item{}, n.RangeSubselect.Alias)
	case *pg.Node_RangeFunction:
		return b.functions(s, n.RangeFunction)
	case *pg.Node_JoinExpr:
		return b.join(s, n.JoinExpr)
	}
	b.refuse(start(node), "%s", construct(node))
	return source{relation: &plan.Select{}}
}

// leaf names a relation's columns.
func (b *binder) leaf(relation plan.Relation, it *item, alias *pg.Alias) source {
	it.query = plan.Wrap(relation)
	it.fields = make([]field, len(it.query.Outputs))
	for i, output := range it.query.Outputs {
		it.fields[i] = field{output.Column.Name, output.Column}
	}
	b.spend(len(it.fields))
	b.applyAlias(it, alias)
	return source{it.query, []*item{it}}
}

func (b *binder) applyAlias(it *item, alias *pg.Alias) {
	if alias == nil {
		return
	}
	it.name, it.schema = alias.Aliasname, ""
	if len(alias.Colnames) > len(it.fields) {
		b.fail(nowhere, pgerrcode.InvalidColumnReference, "table %q has %d columns available but %d columns specified",
			it.name, len(it.fields), len(alias.Colnames))
		return
	}
	for i, name := range names(alias.Colnames) {
		it.fields[i].name = name
	}
}

var joinKinds = map[pg.JoinType]plan.JoinKind{
	pg.JoinType_JOIN_INNER: plan.InnerJoin, pg.JoinType_JOIN_LEFT: plan.LeftJoin,
	pg.JoinType_JOIN_RIGHT: plan.RightJoin, pg.JoinType_JOIN_FULL: plan.FullJoin,
}

func (b *binder) join(s *scope, node *pg.JoinExpr) source {
	kind, outside := joinKinds[node.Jointype], s.items
	defer func() { s.items = outside }()

	left := b.fromItem(s, node.Larg)
	s.items = slices.Concat(outside, left.items)
	bar(left.items, kind == plan.RightJoin || kind == plan.FullJoin)
	right := b.fromItem(s, node.Rarg)
	bar(left.items, false)
	b.checkAliases(left.items, right.items)
	b.forbidRecursion(s, left.relation, kind == plan.RightJoin || kind == plan.FullJoin, "an outer join")
	b.forbidRecursion(s, right.relation, kind == plan.LeftJoin || kind == plan.FullJoin, "an outer join")

	join, items := &plan.Join{Kind: kind, Left: left.relation, Right: right.relation}, slices.Concat(left.items, right.items)
	if node.Quals != nil {
		s.items = items
		leave := s.enter(inJoin)
		join.On = b.condition(s, node.Quals, "JOIN/ON")
		b.forbidMeasures(join.On, "JOIN conditions", start(node.Quals))
		leave()
	}
	if !node.IsNatural && node.UsingClause == nil && node.Alias == nil {
		return source{join, items}
	}

	using := names(node.UsingClause)
	leftFields, rightFields := visibleFields(left.items), visibleFields(right.items)
	b.spend(len(leftFields) + len(rightFields))
	if node.IsNatural {
		for _, f := range leftFields {
			if slices.ContainsFunc(rightFields, func(other field) bool { return other.name == f.name }) {
				using = append(using, f.name)
			}
		}
	}
	merged := b.merge(s, join, using, &leftFields, &rightFields)
	whole := &item{fields: slices.Concat(merged, leftFields, rightFields)}
	if node.Alias != nil {
		b.applyAlias(whole, node.Alias)
		return source{join, []*item{whole}}
	}
	for _, it := range items {
		it.qualifiedOnly = true
	}
	if alias := node.JoinUsingAlias; alias != nil {
		items = append(items, &item{name: alias.Aliasname, fields: merged, qualifiedOnly: true})
	}
	return source{join, append(items, whole)}
}

func bar(items []*item, barred bool) {
	for _, it := range items {
		it.barred = barred
	}
}

func visibleFields(items []*item) []field {
	var fields []field
	for _, it := range items {
		if !it.qualifiedOnly {
			fields = append(fields, it.fields...)
		}
	}
	return fields
}

// merge joins on the USING columns, takes them out of both sides and returns the columns that replace them.
func (b *binder) merge(s *scope, join *plan.Join, using []string, left, right *[]field) []field {
	var merged []field
	for i, name := range using {
		if slices.Contains(using[:i], name) {
			b.fail(nowhere, pgerrcode.DuplicateColumn, "column name %q appears more than once in USING clause", name)
		}
		l, r := b.take(left, name, "left"), b.take(right, name, "right")
		both := []plan.Expr{b.copyOf(l), b.copyOf(r)}
		spec := b.unify(both, "JOIN/USING", nil)
		join.On = plan.AllOf(join.On, b.operator(s, "=", nowhere, l, r))
		e := both[0]
		switch join.Kind {
		case plan.RightJoin:
			e = both[1]
		case plan.FullJoin:
			e = &plan.Form{Typed: plan.Typed{Type: spec}, Kind: plan.Coalesce, Args: both}
		}
		merged = append(merged, field{name, e})
	}
	if using != nil {
		b.forbidMeasures(join.On, "JOIN conditions", nowhere)
	}
	return merged
}

func (b *binder) take(fields *[]field, name, side string) plan.Expr {
	named := func(f field) bool { return f.name == name }
	i := slices.IndexFunc(*fields, named)
	if i < 0 {
		return b.fail(nowhere, pgerrcode.UndefinedColumn, "column %q specified in USING clause does not exist in %s table", name, side)
	}
	e := (*fields)[i].expr
	if *fields = slices.Delete(*fields, i, i+1); slices.ContainsFunc(*fields, named) {
		return b.fail(nowhere, pgerrcode.AmbiguousColumn, "common column name %q appears more than once in %s table", name, side)
	}
	return e
}

func (b *binder) functions(s *scope, node *pg.RangeFunction) source {
	defer s.enter(inFunction)()
	relation, it := &plan.Functions{}, &item{}
	for i, entry := range node.Functions {
		call, definitions := entry.GetList().Items[0], append(entry.GetList().Items[1].GetList().GetItems(), node.Coldeflist...)
		for _, single := range splitUnnest(call) {
			e := b.expr(s, single)
			plan.Operands(e, func(arg *plan.Expr) {
				if plan.Contains(*arg, plan.ReturnsSet) {
					b.fail(start(call), pgerrcode.FeatureNotSupported, "set-returning functions must appear at top level of FROM")
				}
			})
			name, _ := b.columnName(call)
			if i == 0 {
				it.name = name
			}
			if node.Alias != nil && len(node.Functions) == 1 && single == call {
				name = node.Alias.Aliasname
			}
			relation.Calls = append(relation.Calls, b.tableCall(b.known(e), name, definitions, start(call)))
			for _, column := range last(relation.Calls).Cols {
				b.passMeasure(column, e, false)
			}
		}
	}
	if node.Ordinality {
		relation.Ordinality = plan.NewColumn("ordinality", types.Int8.Plain())
	}
	it.isScalar = len(relation.Calls) == 1 && !node.Ordinality && !relation.Calls[0].Expr.Spec().IsRecord()
	return b.leaf(relation, it, node.Alias)
}

// splitUnnest makes unnest(a, b), which only FROM allows, one call for each array.
func splitUnnest(node *pg.Node) []*pg.Node {
	call := node.GetFuncCall()
	if len(call.GetArgs()) < 2 || last(names(call.Funcname)) != "unnest" || call.Over != nil || call.AggDistinct || call.FuncVariadic {
		return []*pg.Node{node}
	}
	var calls []*pg.Node
	for _, arg := range call.Args {
		calls = append(calls, pg.MakeFuncCallNode(call.Funcname, []*pg.Node{arg}, call.Location))
	}
	return calls
}

func (b *binder) tableCall(e plan.Expr, name string, definitions []*pg.Node, at int32) plan.TableCall {
	call, _ := e.(*plan.Call)
	spec := e.Spec()
	switch open := spec.IsRecord() && spec.Fields == nil && call != nil; {
	case open && definitions == nil:
		b.fail(at, pgerrcode.SyntaxError, `a column definition list is required for functions returning "record"`)
	case open:
		var fields []types.Field
		for _, node := range definitions {
			if collation := node.GetColumnDef().CollClause; collation != nil {
				b.refuse(collation.Location, "COLLATE in a column definition list")
			}
			fields = append(fields, types.Field{Name: node.GetColumnDef().Colname, Type: b.typeName(node.GetColumnDef().TypeName)})
			b.noteType(last(fields).Type.Type)
		}
		spec = types.RecordOf(fields).Plain()
		call.Type = spec
	case definitions != nil:
		b.fail(at, pgerrcode.SyntaxError, `a column definition list is only allowed for functions returning "record"`)
	}
	if !spec.IsRecord() {
		if call != nil && len(call.Func.Outputs) == 1 {
			name = call.Func.Outputs[0].Name
		}
		return plan.TableCall{Expr: e, Cols: []*plan.Column{plan.NewColumn(name, spec)}}
	}
	spread := plan.TableCall{Expr: e}
	for _, f := range spec.Fields {
		spread.Cols = append(spread.Cols, plan.NewColumn(f.Name, f.Type))
	}
	return spread
}
