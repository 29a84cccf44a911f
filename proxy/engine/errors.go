package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/sqlerr"
)

// messages stand in for a warehouse's own, by SQLSTATE or by its class.
var messages = map[string]string{
	pgerrcode.CardinalityViolation:                   "more than one row returned by a subquery used as an expression",
	pgerrcode.DivisionByZero:                         "division by zero",
	pgerrcode.NumericValueOutOfRange:                 "numeric value out of range",
	pgerrcode.InvalidTextRepresentation:              "invalid input syntax in a conversion from text",
	pgerrcode.InvalidDatetimeFormat:                  "invalid input syntax for a date, time or interval",
	pgerrcode.DatetimeFieldOverflow:                  "date/time value out of range",
	pgerrcode.StringDataRightTruncationDataException: "value too long for its type",
	pgerrcode.SubstringError:                         "negative substring length not allowed",
	pgerrcode.InvalidParameterValue:                  "invalid argument for a function",
	pgerrcode.InvalidEscapeSequence:                  "invalid escape in a pattern",
	pgerrcode.InvalidRegularExpression:               "invalid regular expression",
	pgerrcode.InvalidArgumentForLogarithm:            "cannot take logarithm of zero or a negative number",
	pgerrcode.InvalidArgumentForPowerFunction:        "invalid argument for a power or a square root",
	pgerrcode.InvalidRowCountInLimitClause:           "LIMIT must not be negative",
	pgerrcode.InvalidRowCountInResultOffsetClause:    "OFFSET must not be negative",
	pgerrcode.InsufficientPrivilege:                  "the warehouse denied Portico's own login access to a table",
	pgerrcode.SerializationFailure:                   "the warehouse could not keep the transaction's snapshot",
	pgerrcode.TooManyConnections:                     "no connection to the warehouse is free",
	pgerrcode.OutOfMemory:                            "the warehouse ran out of memory",

	"08": "the warehouse cannot be reached",
	"22": "a value is invalid for the operation on it",
	"53": "the warehouse ran out of resources",
	"54": "the statement exceeds a limit of the warehouse",
	"57": "the warehouse stopped the statement",
}

// distrust marks as the warehouse's an error that Portico's own functions raised on a dataset's rows, since its text
// may quote a raw value. A refusal or a limit keeps its text, unless a policy could have met it.
func (r *run) distrust(err error) error {
	own, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || len(r.plan.Plan.Reads) == 0 {
		return err
	}
	if isRefusal := own.Code == pgerrcode.FeatureNotSupported || own.Code[0] == '5'; isRefusal && !r.plan.Plan.PolicyCanFail {
		return err
	}
	return &drivers.Error{Code: own.Code, Err: err}
}

// forClient logs a warehouse's error, and gives the client only its code and an id that finds it in the log.
func (r *run) forClient(err error) error {
	if _, own := err.(*sqlerr.Error); own || err == nil { //nolint:errorlint // a wrapped one is the warehouse's
		return err
	}
	if cause := context.Cause(r.ctx); cause != nil && errors.Is(err, cause) {
		return cause
	}
	code := drivers.Code(err)
	id, kind := rand.Text()[:12], "DuckDB"
	if r.plan.postgres != nil {
		kind = "PostgreSQL"
	}
	r.engine.log.Warn("statement failed", "id", id, "user", r.caller.User, "sqlstate", code, "error", err)
	message := cmp.Or(messages[code], messages[code[:2]], "the warehouse could not run the statement")
	if code == pgerrcode.FeatureNotSupported {
		message = "a construct in the statement is not supported on " + kind
	}
	return sqlerr.New(code, "%s", message).WithDetail("The server's log has more under error id %s.", id)
}
