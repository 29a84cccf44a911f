package dialect

import (
	"github.com/jackc/pgerrcode"

	"portico/internal/builtin"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

// rule is a check that PostgreSQL makes on a value, and that DuckDB lacks or reports otherwise.
type rule struct {
	code, message string
	// forbids takes -1, 0 or 1.
	forbids func(sign int) bool
	// forbidsNull makes NULL an error too, with its own code.
	forbidsNull bool
}

func isNegative(sign int) bool { return sign < 0 }

var (
	stepRule      = rule{code: pgerrcode.InvalidParameterValue, message: "step size cannot equal zero", forbids: func(sign int) bool { return sign == 0 }}
	offsetRule    = rule{code: pgerrcode.InvalidRowCountInResultOffsetClause, message: "OFFSET must not be negative", forbids: isNegative}
	limitRule     = rule{code: pgerrcode.InvalidRowCountInLimitClause, message: "LIMIT must not be negative", forbids: isNegative}
	frameRule     = rule{pgerrcode.InvalidPrecedingOrFollowingSize, "frame offset must not be negative", isNegative, true}
	nthValueRule  = rule{code: pgerrcode.InvalidArgumentForNthValueFunction, message: "argument of nth_value must be greater than zero", forbids: func(sign int) bool { return sign <= 0 }}
	singleRowRule = rule{code: pgerrcode.CardinalityViolation, message: "more than one row returned by a subquery used as an expression", forbids: func(int) bool { return true }}
)

// checked is e, made to fail at run time if it breaks the rule. It is nil if e is.
func (d *duckdb) checked(e plan.Expr, r rule) plan.Expr {
	if e == nil {
		return nil
	}
	t := e.Spec().Type
	check := func(args []any) (any, error) {
		zero, err := value.Parse(t, "0", value.Standard)
		switch {
		case args[0] == nil && r.forbidsNull:
			return nil, sqlerr.New(pgerrcode.NullValueNotAllowedDataException, "frame offset must not be null")
		case err == nil && args[0] != nil && r.forbids(value.Compare(t, args[0], zero)):
			return nil, sqlerr.New(r.code, "%s", r.message)
		}
		return args[0], err
	}
	if v, constant := d.folder.Value(e); constant {
		if _, err := check([]any{v}); err == nil {
			return e
		}
	}
	run := &builtin.Call{Args: []types.Spec{e.Spec()}, Result: e.Spec(), Run: check}
	return d.standIn(d.fromText(d.invoke("check"+r.code, run, []plan.Expr{e}), e), e.Spec(), d.sizes.Of(e))
}
