package dialect

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"portico/internal/builtin"
	"portico/internal/physical"
	"portico/internal/quote"
	"portico/internal/types"
	"portico/rewrite/digits"
	"portico/rewrite/fold"
	"portico/rewrite/plan"
	"portico/rewrite/secure"
)

// DuckDB prints a plan for one run on DuckDB, with the values of its parameters in the text.
//
// DuckDB's own functions are used only where they give PostgreSQL's answer. Everything else calls back into
// the folder's Go functions.
func DuckDB(secured *secure.Plan, folder *fold.Folder) (*Statement, error) {
	d := &duckdb{
		folder: folder, calls: map[string]*builtin.Call{}, keys: map[string]string{},
		sizes: digits.Sizer{Root: secured.Root(), Constant: folder.Value},
	}
	d.printer = newPrinter("DuckDB", d)
	root := *secured.Root()
	if len(root.Outputs) == 0 { // the driver ignores it
		root.Outputs = []plan.Output{plan.NewOutput("", plan.NewConst(types.Bool, true))}
	}
	sql, err := d.print(&root)
	return &Statement{SQL: sql, Calls: d.calls}, err
}

// duckdb holds a numeric as a DECIMAL if its size is exact, and otherwise as a DOUBLE rounded to 15 digits.
type duckdb struct {
	printer
	folder *fold.Folder
	sizes  digits.Sizer
	calls  map[string]*builtin.Call
	// keys give equal calls one key, so that DuckDB sees equal expressions as equal.
	keys map[string]string
	// equated has the columns that are compared with others, once that is needed.
	equated map[*plan.Column]bool
	// lambdas and depth count the lambdas and the expressions around the expression that is being printed.
	lambdas, depth int
}

func (d *duckdb) table(t physical.Table) string {
	if t.Database != "" && t.Schema == "" { // or a schema of the database's name would be meant
		t.Schema = "main"
	}
	return quote.Path(t.Database, t.Schema, t.Name)
}

var nestedType = regexp.MustCompile(`^(STRUCT|MAP)\(|\]$`)

func (d *duckdb) stored(sql string, c plan.TableColumn) string {
	declared, actual := c.Column.Type, c.Physical.Type
	switch {
	case (declared.Type == types.JSON || declared.Type == types.JSONB) && nestedType.MatchString(c.Physical.NativeType):
		sql, actual = cast(call("to_json", sql), "VARCHAR"), types.Text.Plain()
	case actual.Type == nil && isText(declared.Type), isFlag(c):
		sql, actual = cast(sql, "VARCHAR"), types.Text.Plain()
	case actual.Type != declared.Type && isMoment(cmp.Or(actual.Type, c.Physical.Nearest.Type)) && isMoment(declared.Type):
		sql, actual = cast(sql, DuckDBType(declared)), declared.Plain() // in UTC, or the session's zone could shift a policy
	case actual.Type == nil || digits.IsNumeric(declared.Type) && actual.Type == declared.Type && actual.Mod < 0:
		return d.represented(sql, c.Column)
	}
	if c.Physical.LooseEquality && actual.Type == types.Text {
		sql = infix(sql, "COLLATE", `"binary"`)
	}
	if actual == declared {
		return sql
	}
	raw := d.standIn(sql, actual, digits.OfType(actual))
	conversion := &plan.Cast{Typed: c.Column.Typed, Arg: raw}
	return d.widened(d.expr(conversion), conversion, c.Column)
}

func (d *duckdb) isConstant(e plan.Expr) bool {
	_, constant := d.folder.Value(e)
	return constant
}

// standIn is an expression for SQL that is already printed.
func (d *duckdb) standIn(sql string, t types.Spec, size digits.Size) *plan.Column {
	column := plan.NewColumn("", t)
	d.define(column, sql)
	d.sizes.Assume(column, size)
	return column
}

// let lets body repeat its arguments, while each is printed and evaluated once.
func (d *duckdb) let(args []plan.Expr, body func(args []plan.Expr) string) string {
	args = slices.Clone(args)
	var names, values []string
	for i, arg := range args {
		if _, isColumn := d.resolved(arg).(*plan.Column); !isColumn && !d.isConstant(arg) {
			values, names = append(values, d.expr(arg)), append(names, d.lambdaName()+"_"+strconv.Itoa(i))
			args[i] = d.standIn(names[len(names)-1], arg.Spec(), d.sizes.Of(arg))
		}
	}
	if names == nil {
		return body(args)
	}
	return call("invoke", append([]string{d.lambda(commas(names), func() string { return body(args) })}, values...)...)
}

// letSQL is let for one value that is already printed.
func (d *duckdb) letSQL(sql string, body func(name string) string) string {
	name := d.lambdaName()
	return call("invoke", d.lambda(name, func() string { return body(name) }), sql)
}

func (d *duckdb) lambdaName() string { return "x" + strconv.Itoa(d.lambdas) }

func (d *duckdb) lambda(parameters string, body func() string) string {
	d.lambdas++
	defer func() { d.lambdas-- }()
	return "lambda " + parameters + ": " + body()
}
