package dialect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/builtin"
	"portico/internal/quote"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

func describe(e plan.Expr) (name string, args []plan.Expr) {
	if c, ok := e.(*plan.Call); ok {
		if c.Variadic {
			return "VARIADIC " + c.Func.Name, c.Args
		}
		return c.Func.Name, c.Args
	}
	return "cast", []plan.Expr{e.(*plan.Cast).Arg}
}

// callback computes a call or a cast in Go.
func (d *duckdb) callback(e plan.Expr) string {
	run := d.folder.InGo(e)
	if run == nil {
		return d.missing(e)
	}
	name, args := describe(e)
	if name == "extract" && !d.sizes.Of(e).Inexact {
		name, run = "finite "+name, refusing(run, func(n *apd.Decimal) error {
			if n.Form != apd.Finite {
				return sqlerr.Unsupported("on DuckDB, computing with the epoch of an infinite date or timestamp")
			}
			return nil
		})
	}
	if !e.Spec().IsRecord() {
		return d.fromText(d.invoke(name, run, args), e)
	}
	fields := make([]string, len(e.Spec().Fields))
	for i := range fields {
		fields[i] = d.fieldCallback(e.(*plan.Call), run, i)
	}
	return structOf(fields)
}

func (d *duckdb) missing(e plan.Expr) string {
	switch e := e.(type) {
	case *plan.Cast:
		return d.refuse("a cast from %s to %s", e.Arg.Spec().Type, e.Type.Type)
	case *plan.Call:
		if e.Operator != nil {
			return d.refuse("operator %s", types.Signature(e.Operator.Name, e.Operator.Args...))
		}
		return d.refuse("function %s", e.Func.Signature)
	}
	return d.unknown(e)
}

// fieldCallback computes one field of a function that gives rows.
func (d *duckdb) fieldCallback(c *plan.Call, run *builtin.Call, index int) string {
	pick := func(row any) any { return row.(value.Record)[index] }
	field := *run
	field.Result = c.Type.Fields[index].Type
	field.Run = func(args []any) (any, error) {
		result, err := run.Run(args)
		if err != nil || result == nil {
			return nil, err
		}
		if rows, ok := result.(value.Array); ok {
			return value.Array(mapped(rows, pick)), nil
		}
		return pick(result), nil
	}
	shape := plan.Expr(&plan.FieldOf{Typed: plan.Typed{Type: field.Result}, Row: c, Index: index})
	sql := d.invoke(c.Func.Name+"."+fieldName(index)+" of "+describeTypes([]types.Spec{c.Type}), &field, c.Args)
	if run.ReturnsSet && digits.IsNumeric(field.Result.Type) {
		return cast(sql, d.typeOf(shape)+"[]")
	}
	return d.fromText(sql, shape)
}

// fromText converts a numeric, which Go hands over as text, to e's representation.
func (d *duckdb) fromText(sql string, e plan.Expr) string {
	switch {
	case !digits.IsNumeric(e.Spec().Type):
		return sql
	case plan.ReturnsSet(e):
		return cast(sql, d.typeOf(e)+"[]")
	}
	return d.represented(sql, e)
}

func (d *duckdb) invoke(name string, run *builtin.Call, args []plan.Expr) string {
	return d.invokeSQL(name, run, mapped(args, d.result))
}

// invokeSQL calls the driver's function for run's kind of result, with a key that finds run.
// Calls with the same name and types must do the same.
func (d *duckdb) invokeSQL(name string, run *builtin.Call, args []string) string {
	result, lists := run.Result.Type, ""
	if run.ReturnsSet {
		lists = "_list"
	}
	if result.Elem != nil {
		result, lists = result.Elem, lists+"_list"
	}
	if result.IsRecord() || result.Elem != nil {
		return d.refuse("function %s with a result of type %s", name, run.Result.Type)
	}
	kind := "varchar"
	if result != types.Numeric {
		kind = strings.ToLower(DuckDBType(result.Plain()))
	}
	identity := name + describeTypes(append(slices.Clone(run.Args), run.Result))
	if d.keys[identity] == "" {
		word, _, _ := strings.Cut(name, " ") // the rest may hold a client's names
		d.keys[identity] = word + "#" + strconv.Itoa(len(d.keys))
		d.calls[d.keys[identity]] = run
	}
	return call("portico_"+kind+lists, append([]string{quote.Text(d.keys[identity])}, args...)...)
}

func describeTypes(specs []types.Spec) string {
	return commas(mapped(specs, func(s types.Spec) string {
		row := s.Type
		if row.Elem != nil {
			row = row.Elem
		}
		return s.String() + commas(mapped(row.Fields, func(f types.Field) string {
			return fmt.Sprintf("(%q %s)", f.Name, describeTypes([]types.Spec{f.Type}))
		}))
	}))
}

// parsedNumeric is a cast to a numeric with no declared scale. It refuses a value that a DOUBLE would change.
func (d *duckdb) parsedNumeric(c *plan.Cast) string {
	parse := d.folder.InGo(c)
	if parse == nil {
		return d.missing(c)
	}
	return d.fromText(d.invoke("cast15", refusing(parse, func(n *apd.Decimal) error {
		if reduced, _ := new(apd.Decimal).Reduce(n); n.Form == apd.Finite && reduced.NumDigits() > 15 {
			return sqlerr.Unsupported("on DuckDB, a cast of over 15 digits to numeric with no precision").WithHint("Cast to numeric(precision, scale).")
		}
		return nil
	}), []plan.Expr{c.Arg}), c)
}

// refusing is run, but for the numeric results that DuckDB could not hold.
func refusing(run *builtin.Call, check func(*apd.Decimal) error) *builtin.Call {
	checked := *run
	checked.Run = func(args []any) (any, error) {
		v, err := run.Run(args)
		if n, ok := v.(*apd.Decimal); ok {
			err = check(n)
		}
		return v, err
	}
	return &checked
}
