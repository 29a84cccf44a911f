package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

// Version is what version() gives.
const Version = "PostgreSQL 15.0 (Portico) on portico, 64-bit"

func sessionValue(source plan.Source, t *types.Type) *plan.Param {
	return &plan.Param{Typed: plan.Of(t), Source: source}
}

// sessionFunction replaces a call about the session with its answer, so that it works on every warehouse.
// It returns nil for any other call.
func (b *binder) sessionFunction(call *plan.Call, at int32) plan.Expr {
	switch call.Func.Signature {
	case "now()", "transaction_timestamp()":
		return b.keyword("current_timestamp")
	case "statement_timestamp()":
		return sessionValue(plan.StatementTime, types.TimestampTZ)
	case "age(timestamp)", "age(timestamptz)":
		t := call.Func.Args[0]
		return b.apply(types.Signature("age", t, t), b.keyword("current_date"), call.Args[0])
	case "current_user()", "session_user()", "getpgusername()":
		return b.keyword("current_user")
	case "version()":
		return plan.NewConst(types.Text, Version)
	case "pg_typeof(any)":
		return plan.NewConst(types.Named("regtype"), int64(call.Args[0].Spec().OID))
	}
	e := b.connectionFunction(call)
	if e != nil && b.definition != nil {
		return b.refuse(at, "%s in the model", call.Func.Name)
	}
	if e != nil && b.policy != nil {
		return b.refuse(at, "%s in a policy, where users could choose its value,", call.Func.Name)
	}
	return e
}

// connectionFunction answers the calls whose values the client controls.
func (b *binder) connectionFunction(call *plan.Call) plan.Expr {
	switch call.Func.Signature {
	case "current_database()":
		return plan.NewConst(types.Name, b.Database)
	case "pg_backend_pid()":
		return sessionValue(plan.ProcessID, types.Int4)
	case "current_schema()":
		return plan.NewConst(types.Name, append(b.existingSchemas(b.SearchPath), nil)[0])
	case "current_schemas(bool)":
		list := func(path []string) plan.Expr { return plan.NewConst(types.Name.Array, b.existingSchemas(path)) }
		return &plan.Form{Typed: call.Typed, Kind: plan.SimpleCase, Args: []plan.Expr{
			call.Args[0], plan.NewConst(types.Bool, true), list(b.schemas("")), plan.NewConst(types.Bool, false), list(b.SearchPath),
			plan.NewConst(types.Name.Array, nil),
		}}
	case "current_setting(text)", "current_setting(text,bool)":
		name, _ := call.Args[0].(*plan.Const)
		if final, _ := last(call.Args).(*plan.Const); name != nil && name.Value != nil && final != nil && final.Value != nil {
			return &plan.Param{Typed: call.Typed, Source: plan.Setting, Name: name.Value.(string), MissingOK: final.Value == true}
		}
	}
	return nil
}

func (b *binder) existingSchemas(path []string) value.Array {
	existing := value.Array{}
	for _, schema := range path {
		if slices.Contains(catalog.Schemas, schema) && !slices.Contains(existing, any(schema)) {
			existing = append(existing, schema)
		}
	}
	return existing
}

var keywordTypes = map[string]*types.Type{
	"current_timestamp": types.TimestampTZ, "localtimestamp": types.Timestamp, "current_date": types.Date,
	"current_time": types.TimeTZ, "localtime": types.Time,
}

func (b *binder) keyword(name string) plan.Expr {
	if t := keywordTypes[name]; t != nil {
		return b.coerce(sessionValue(b.clock(), types.TimestampTZ), t)
	}
	return b.currentUser()
}

func (b *binder) valueFunction(node *pg.SQLValueFunction) plan.Expr {
	switch name := valueFunctionName(node); name {
	case "current_catalog":
		return b.sessionFunction(&plan.Call{Func: types.FunctionBySignature("current_database()")}, node.Location)
	case "current_schema":
		return b.sessionFunction(&plan.Call{Func: types.FunctionBySignature("current_schema()")}, node.Location)
	default:
		e := b.keyword(name)
		if node.Typmod >= 0 {
			rounded, _ := e.Spec().With(node.Typmod)
			return b.cast(e, rounded, node.Location)
		}
		return e
	}
}
