package pgcatalog

import (
	"regexp"
	"slices"

	"portico/catalog"
	"portico/internal/types"
	"portico/rewrite/plan"
)

// Lower implements bind.System. It leaves only scans of stored tables, with the keys that guard them.
func (s *Session) Lower(root *plan.Select) {
	plan.Prune(root)
	plan.DropEmpty(root, func(scan *plan.Scan) bool {
		return isSystemSchema(scan.Dataset.Schema) && s.source(scan.Dataset.OID) == nil
	})
	plan.Prune(root)
	byOID.DropIdleJoins(root)
	byOID.JoinLookups(root)
	plan.Prune(root)
	var scans []*plan.Relation
	plan.Visitor{Relation: func(r plan.Relation) {
		plan.Sources(r, func(place *plan.Relation) {
			if scan, ok := (*place).(*plan.Scan); ok && scan.Dataset.Schema != catalog.DatasetSchema {
				scans = append(scans, place)
			}
		})
	}}.Walk(root)
	for _, place := range scans {
		*place = s.read((*place).(*plan.Scan))
	}
	plan.Visitor{Expr: matchExactly}.Walk(root)
	orderEffects(root)
}

var byOID plan.Unique = func(scan *plan.Scan, column int) bool {
	return scan.Dataset.Schema == pgCatalog && scan.Fields[column].Name == "oid"
}

// source is nil for a relation that is always empty.
func (s *Session) source(oid uint32) *source {
	if relation := system().byOID[oid]; relation != nil {
		return sources()[relation]
	}
	relation := s.index().byOID[oid]
	return &source{columns: relation.Columns, live: relation.Rows}
}

// read makes a scan's columns of the rows that its source gives and of the values that it fixes.
func (s *Session) read(scan *plan.Scan) plan.Relation {
	source := s.source(scan.Dataset.OID)
	given := &plan.Scan{}
	query := &plan.Select{}
	for i, field := range scan.Fields {
		output := plan.Output{Column: scan.Cols[i], Expr: scan.Cols[i]}
		_, isFixed := source.fixed[field.Name]
		constant := func() plan.Expr { return &plan.Const{Typed: output.Column.Typed, Value: source.constant(s, field)} }
		switch isGiven := slices.Contains(source.columns, field); {
		case !isGiven:
			output.Expr = constant()
		case isFixed:
			mark := plan.NewColumn(field.Name, field.Type)
			output.Expr = &plan.Form{Typed: mark.Typed, Kind: plan.Case, Args: []plan.Expr{plan.Test(plan.IsNull, mark), mark, constant()}}
			given.Cols, given.Fields = append(given.Cols, mark), append(given.Fields, field)
		default:
			given.Cols, given.Fields = append(given.Cols, output.Column), append(given.Fields, field)
		}
		query.Outputs = append(query.Outputs, output)
	}
	if source.live != nil {
		query.From = liveColumns(scan.Dataset, source, given)
		return query
	}
	given.Dataset = &catalog.Dataset{Schema: scan.Dataset.Schema, Name: scan.Dataset.Name, Columns: source.stored()}
	if !source.isPublic {
		given.Dataset.Keys = s.index().keys(s.audience())
	}
	query.From = given
	return query
}

// liveColumn takes a relation's OID and the index of a given column, and returns that column's values.
var liveColumn = &types.Function{
	Name: "live_column", Args: []*types.Type{types.OID, types.Int4}, Kind: types.Scalar, Volatility: types.Stable, ReturnsSet: true,
}

func liveColumns(dataset *catalog.Dataset, source *source, given *plan.Scan) plan.Relation {
	if len(given.Fields) == 0 { // the rows still count
		given = plan.NewScan(dataset, source.columns[:1], false)
	}
	calls := &plan.Functions{}
	for i, field := range given.Fields {
		args := []plan.Expr{plan.NewConst(types.OID, int64(dataset.OID)), plan.NewConst(types.Int4, int64(slices.Index(source.columns, field)))}
		calls.Calls = append(calls.Calls, plan.TableCall{Expr: &plan.Call{Typed: given.Cols[i].Typed, Func: liveColumn, Args: args}, Cols: given.Cols[i : i+1]})
	}
	return calls
}

var exactPattern = regexp.MustCompile(`^\^\((\w+)\)\$$`)

// matchExactly makes an equality of a match with a pattern that only one name has. It is cheaper, and needs no fence.
func matchExactly(place *plan.Expr) bool {
	call, _ := (*place).(*plan.Call)
	if call == nil || call.Func.Name != "nameregexeq" {
		return true
	}
	if pattern, ok := call.Args[1].(*plan.Const); ok && pattern.Value != nil {
		if match := exactPattern.FindStringSubmatch(pattern.Value.(string)); match != nil {
			equals := types.Operators("=")
			call.Operator = equals[slices.IndexFunc(equals, func(op *types.Operator) bool { return slices.Equal(op.Args, call.Func.Args) })]
			call.Func, call.Args[1] = call.Operator.Function, plan.NewConst(types.Text, match[1])
		}
	}
	return true
}

// orderEffects keeps the calls that change something from being computed ahead of their turn, or for rows that
// do not exist, as calls on constants would be. It gives them a last argument that is not constant.
// A statement that has such a call must also read settings in their turn.
func orderEffects(root *plan.Select) {
	var effects, readings []*plan.Expr
	plan.Visitor{Expr: func(place *plan.Expr) bool {
		switch e := (*place).(type) {
		case *plan.Param:
			if e.Source == plan.Setting {
				readings = append(readings, place)
			}
		case *plan.Call:
			if e.Func.Name == "current_setting" {
				readings = append(readings, place)
			} else if actions[e.Func.Name] != nil {
				effects = append(effects, place)
			}
		}
		return true
	}}.Walk(root)
	if effects == nil {
		return
	}
	for _, place := range append(effects, readings...) {
		if param, ok := (*place).(*plan.Param); ok {
			args := []plan.Expr{plan.NewConst(types.Text, param.Name), plan.NewConst(types.Bool, param.MissingOK)}
			*place = &plan.Call{Typed: param.Typed, Func: types.FunctionBySignature("current_setting(text,bool)"), Args: args}
		}
		call := (*place).(*plan.Call)
		call.Args = append(call.Args, &plan.Call{Typed: plan.Of(types.Float8), Func: types.FunctionBySignature("random()")})
	}
}
