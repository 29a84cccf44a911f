package duckdb

import (
	"errors"
	"regexp"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/sqlerr"
)

var (
	// raised is what error('22012: division by zero') reports.
	raised       = regexp.MustCompile(`(?s)^Invalid Input Error: ([0-9][0-9A-Z]{4}|(?:P0|XX)[0-9A-Z]{3}): (.*)`)
	failedInCall = regexp.MustCompile(`^[\w ]+ Error: ` + failurePrefix + `(\d+)`)
	invalidated  = regexp.MustCompile(`^FATAL Error`)
)

type rule struct {
	code    string
	pattern *regexp.Regexp
}

// when matches the start of a message. Values are quoted later in one, so they cannot choose the rule.
func when(code, class, text string) rule {
	return rule{code, regexp.MustCompile(`(?is)^(?:` + class + `) Error: (?:` + text + `)`)}
}

const (
	anyClass = `[\w ]+`
	// A quoted number that failed to convert was too large, not malformed.
	wholeNumber   = `'\s*[-+]?\d+\s*'`
	decimalNumber = `['"]\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*['"]`
)

// rules give the SQLSTATE of the first that matches. DuckDB's own classes are too coarse, and Prepare reports only text.
var rules = []rule{
	when(pgerrcode.DivisionByZero, anyClass, `Division by zero|Modulo by zero`),
	when(pgerrcode.CardinalityViolation, anyClass, `More than one row returned by a subquery`),
	when(pgerrcode.InvalidEscapeSequence, anyClass, `Like pattern must not end with escape|Invalid escape string`),
	when(pgerrcode.InvalidArgumentForPowerFunction, anyClass, `cannot take square root|zero raised to a negative power|a negative number raised`),
	when(pgerrcode.InvalidArgumentForLogarithm, anyClass, `cannot take logarithm`),
	when(pgerrcode.InvalidArgumentForNtileFunction, anyClass, `Argument for ntile`),
	when(pgerrcode.InvalidRowCountInLimitClause, anyClass, `LIMIT/OFFSET cannot be negative`),
	when(pgerrcode.InvalidRowCountInLimitClause, "Invalid Input", `Type \w+ with value -\d+ can't be cast .* UINT64`),
	when(pgerrcode.StatementTooComplex, anyClass, `Max expression depth|Maximum recursion depth|memory exhausted`),
	when(pgerrcode.InvalidRegularExpression, "Invalid Input|Binder", `missing [)\]]|unexpected \)|trailing \\|no argument for repetition|bad repetition|`+
		`invalid (escape sequence|character class|repetition|perl operator|named capture)|pattern too large`),

	when(pgerrcode.InvalidDatetimeFormat, "Conversion", `invalid \w+ field format|time field value out of range: "\D|Could not convert string '.*' to INTERVAL`),
	when(pgerrcode.DatetimeFieldOverflow, "Conversion|Out of Range|Invalid Input", `(\w+ field value|date|time|timestamp|interval)( value)? out of (\w+ )?range|`+
		`Date and time not in|Overflow in (timestamp|date|interval)|Could not convert (Timestamp|Date)|Interval|Type \w+ with value \d+-\d\d-`),
	when(pgerrcode.NumericValueOutOfRange, "Conversion", `Could not convert string (`+wholeNumber+` to U?INT|`+decimalNumber+` to (DECIMAL|FLOAT|DOUBLE))`),
	when(pgerrcode.FeatureNotSupported, "Conversion", `Unimplemented type for cast`),
	when(pgerrcode.NumericValueOutOfRange, "Conversion|Invalid Input", `Type \w+ with value|Casting value|Could not cast value|Failed to cast (decimal )?value|\w+ is undefined outside|Overflow`),
	when(pgerrcode.InvalidTextRepresentation, "Conversion", ``),
	when(pgerrcode.InvalidTextRepresentation, "Invalid Input", `Malformed JSON`),
	when(pgerrcode.NumericValueOutOfRange, "Out of Range|Decimal", ``),
	when(pgerrcode.InvalidParameterValue, "Invalid Input", ``),

	when(pgerrcode.UndefinedTable, "Catalog|Binder", `(Table|Schema) with name|Catalog (with name )?\S+ does not exist`),
	when(pgerrcode.UndefinedColumn, "Binder", `Referenced column|(Table|Values list) \S+ does not have a column named`),
	when(pgerrcode.FeatureNotSupported, "Not implemented|Binder|Parser|Syntax|Catalog|Mismatch Type|Invalid type|Missing Extension", ``),
	when(pgerrcode.OutOfMemory, "Out of Memory", ``),
	when(pgerrcode.IOError, "IO|HTTP", ``),
	when(pgerrcode.InsufficientPrivilege, "Permission", ``),
	when(pgerrcode.IntegrityConstraintViolation, "Constraint", ``),
	when(pgerrcode.QueryCanceled, "INTERRUPT", ``),
}

// failure turns one of DuckDB's messages into an error, and notes when the database must be opened again.
func (c *conn) failure(message string) error {
	if invalidated.MatchString(message) {
		c.db.invalid.Store(true)
	}
	if match, running := failedInCall.FindStringSubmatch(message), c.calls.Load(); match != nil && running != nil {
		if err := running.recall(match[1]); err != nil {
			return err
		}
	}
	if match := raised.FindStringSubmatch(message); match != nil {
		text, _, _ := strings.Cut(match[2], "\n\nLINE ") // what follows quotes the statement
		return &sqlerr.Error{Code: match[1], Message: text}
	}
	for _, r := range rules {
		if r.pattern.MatchString(message) {
			return &drivers.Error{Code: r.code, Err: errors.New(message)}
		}
	}
	return internalError(errors.New(message))
}
