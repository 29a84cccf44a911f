package dialect

import (
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/digits"
	"portico/rewrite/plan"
)

// inUTC says that DuckDB, whose zone is always UTC, converts timestamps as the session would.
func (d *duckdb) inUTC() bool { return d.folder.Env.InUTC() }

func isMoment(t *types.Type) bool {
	return t == types.Date || t == types.Timestamp || t == types.TimestampTZ
}

func isOID(t *types.Type) bool { return t == types.OID || t.IsObjectName() }

func (d *duckdb) cast(c *plan.Cast) string {
	from, to := c.Arg.Spec(), c.Type
	switch {
	case isRelabelling(from, to):
		return d.expr(c.Arg)
	case from.Type == types.BPChar && isRelabelling(types.Text.Plain(), to):
		return call("rtrim", d.expr(c.Arg), "' '")
	case to.Type == types.Numeric && to.Mod < 0 && from.Type == types.Float8:
		return round15(d.expr(c.Arg))
	case to.Type == types.Numeric && to.Mod < 0 && isText(from.Type):
		return d.parsedNumeric(c)
	case d.castsAlike(c):
		return cast(d.expr(c.Arg), d.typeOf(c))
	}
	return d.callback(c)
}

// isRelabelling reports whether a cast leaves DuckDB's value as it is.
func isRelabelling(from, to types.Spec) bool {
	if from.Elem != nil && to.Elem != nil {
		return isRelabelling(from.Element(), to.Element())
	}
	fromText := from.Type == types.Text || from.Type == types.Varchar || from.Type == types.Name || from.Type == types.Char ||
		from.Type == types.JSON || from.Type == types.JSONB || from.Elem == nil && value.IsOpaque(from.Type)
	return to.Mod < 0 && (from.Type == to.Type || isOID(from.Type) && isOID(to.Type) || from.Type == types.JSONB && to.Type == types.JSON ||
		fromText && (to.Type == types.Text || to.Type == types.Varchar || to.Type == types.BPChar))
}

// castsAlike reports whether DuckDB's cast has PostgreSQL's rounding, text and errors.
func (d *duckdb) castsAlike(c *plan.Cast) bool {
	from, to := c.Arg.Spec().Type, c.Type
	exact := from.IsInteger() || from == types.Numeric && !d.sizes.Of(c.Arg).Inexact
	switch {
	case to.IsInteger():
		return exact || from.IsFloat() || from == types.Bool || isOID(from) && to.Type == types.Int8
	case to.IsFloat():
		return from.IsInteger() || to.Type == types.Float8 && (from == types.Float4 || from == types.Numeric)
	case to.Type == types.Numeric:
		precision, scale, declared := to.Digits()
		return exact && (!declared || precision <= digits.Max && scale >= 0 && scale <= precision)
	case to.Mod >= 0:
		return false
	case to.Type == types.Text || to.Type == types.Varchar:
		return from.IsInteger() || from == types.OID || from == types.Bool || from == types.UUID
	case isMoment(to.Type):
		return isMoment(from) && (d.inUTC() || (from == types.TimestampTZ) == (to.Type == types.TimestampTZ))
	}
	return false
}
