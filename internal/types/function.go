package types

import (
	"cmp"
	"strings"
)

// FunctionKind says how a function is called.
type FunctionKind byte

// The kinds of function. The last two are aggregates that need WITHIN GROUP.
const (
	Scalar       FunctionKind = 'f'
	Window       FunctionKind = 'w'
	Aggregate    FunctionKind = 'a'
	OrderedSet   FunctionKind = 'o'
	Hypothetical FunctionKind = 'h'
)

// Volatility is pg_proc.provolatile.
type Volatility byte

// The volatilities.
const (
	Immutable Volatility = 'i'
	Stable    Volatility = 's'
	Volatile  Volatility = 'v'
)

// Function is a row of pg_proc. Operators and casts are functions too.
type Function struct {
	OID          uint32
	Schema, Name string
	// Signature identifies the function in tables: to_char(timestamptz,text).
	Signature  string
	Kind       FunctionKind
	Volatility Volatility
	Strict     bool
	ReturnsSet bool
	Args       []*Type
	ArgNames   []string // empty, or one for each of Args
	// Defaults are the values of the last arguments, as text.
	Defaults []string
	// Variadic is the type of each of the values that the last argument collects.
	Variadic *Type
	// DirectArgs counts the arguments that come before WITHIN GROUP.
	DirectArgs int
	Result     *Type
	// Outputs are the OUT arguments.
	Outputs []Field
}

// Operator is a row of pg_operator. A prefix operator has one argument.
type Operator struct {
	Name     string
	Args     []*Type
	Function *Function
}

// CastContext says where a cast applies without being written. Later ones include earlier ones.
type CastContext int

// The contexts.
const (
	Implicit CastContext = iota
	Assignment
	Explicit
)

// Cast is a row of pg_cast.
type Cast struct {
	Context CastContext
	// Function is nil when the value is only relabelled, or goes through text.
	Function *Function
	ViaText  bool
}

const pgCatalogOID = 11

var (
	functionsByOID, functionsByName = loadFunctions()
	operatorsByName                 = loadOperators()
	casts                           = loadCasts()
)

// Functions lists the overloads of a name.
func Functions(name string) []*Function { return functionsByName[name] }

// FunctionByOID finds a function, or returns nil.
func FunctionByOID(oid uint32) *Function { return functionsByOID[oid] }

// FunctionBySignature finds a function, or returns nil.
func FunctionBySignature(signature string) *Function {
	name, _, _ := strings.Cut(signature, "(")
	for _, f := range functionsByName[name] {
		if f.Signature == signature {
			return f
		}
	}
	return nil
}

// Operators lists the overloads of a symbol.
func Operators(name string) []*Operator { return operatorsByName[name] }

// FindCast looks in pg_cast, which leaves out the casts through text and those between arrays.
func FindCast(from, to *Type) (Cast, bool) {
	cast, ok := casts[[2]uint32{from.OID, to.OID}]
	return cast, ok
}

// Signature joins a function's or an operator's name to its argument types.
func Signature(name string, args ...*Type) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Name
	}
	return name + "(" + strings.Join(names, ",") + ")"
}

// typeList takes the row type of a system table for record.
func typeList(oids string) []*Type {
	var list []*Type
	for oid := range strings.FieldsSeq(oids) {
		list = append(list, cmp.Or(ByOID(uint32(atoi(oid))), Record))
	}
	return list
}

func loadFunctions() (map[uint32]*Function, map[string][]*Function) {
	byOID, byName := map[uint32]*Function{}, map[string][]*Function{}
	for row := range Rows("pg_proc") {
		f := readFunction(row)
		byOID[f.OID], byName[f.Name] = f, append(byName[f.Name], f)
	}
	for row := range Rows("pg_aggregate") {
		if kind := row.Text("aggkind"); kind != "n" {
			f := byOID[row.OID("aggfnoid")]
			f.Kind, f.DirectArgs = FunctionKind(kind[0]), row.Number("aggnumdirectargs")
		}
	}
	return byOID, byName
}

func readFunction(row Row) *Function {
	f := &Function{
		OID: row.OID("oid"), Schema: "pg_catalog", Name: row.Text("proname"),
		Kind: FunctionKind(row.Text("prokind")[0]), Volatility: Volatility(row.Text("provolatile")[0]),
		Strict: row.Flag("proisstrict"), ReturnsSet: row.Flag("proretset"),
		Args: typeList(row.Text("proargtypes")), Variadic: ByOID(row.OID("provariadic")), Result: ByOID(row.OID("prorettype")),
	}
	f.Signature = Signature(f.Name, f.Args...)
	if row.OID("pronamespace") != pgCatalogOID {
		f.Schema = "information_schema"
	}
	if defaults := row.Text("defaults"); defaults != "" {
		f.Defaults = strings.Split(defaults, ", ")
	}
	if row.Text("proargnames") == "" {
		return f
	}
	modes, all := strings.Fields(row.Text("proargmodes")), typeList(row.Text("proallargtypes"))
	for i, name := range strings.Split(row.Text("proargnames"), " ") {
		if len(modes) > 0 && modes[i] == "o" {
			f.Outputs = append(f.Outputs, Field{name, all[i].Plain()})
		} else {
			f.ArgNames = append(f.ArgNames, name)
		}
	}
	return f
}

func loadOperators() map[string][]*Operator {
	byName := map[string][]*Operator{}
	for row := range Rows("pg_operator") {
		op := &Operator{Name: row.Text("oprname"), Function: functionsByOID[row.OID("oprcode")]}
		if left := ByOID(row.OID("oprleft")); left != nil {
			op.Args = append(op.Args, left)
		}
		op.Args = append(op.Args, ByOID(row.OID("oprright")))
		byName[op.Name] = append(byName[op.Name], op)
	}
	return byName
}

func loadCasts() map[[2]uint32]Cast {
	byPair := map[[2]uint32]Cast{}
	for row := range Rows("pg_cast") {
		byPair[[2]uint32{row.OID("castsource"), row.OID("casttarget")}] = Cast{
			Context:  CastContext(strings.Index("iae", row.Text("castcontext"))),
			Function: functionsByOID[row.OID("castfunc")],
			ViaText:  row.Text("castmethod") == "i",
		}
	}
	return byPair
}
