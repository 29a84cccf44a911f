package value

import (
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// inputName is how PostgreSQL's input functions call their type.
func inputName(t *types.Type) string {
	if t == types.Time || t == types.Timestamp {
		return t.Name
	}
	return t.SQLName
}

func invalidSyntax(t *types.Type, text string) error {
	code := pgerrcode.InvalidTextRepresentation
	if t.Category == types.DateTimeCategory || t == types.Interval {
		code = pgerrcode.InvalidDatetimeFormat
	}
	return sqlerr.New(code, `invalid input syntax for type %s: "%s"`, inputName(t), text)
}

// OutOfRange reports a result that t cannot hold.
func OutOfRange(t *types.Type) error {
	switch {
	case t == types.TimestampTZ:
		return OutOfRange(types.Timestamp)
	case t == types.Numeric:
		return sqlerr.New(pgerrcode.NumericValueOutOfRange, "value overflows numeric format")
	case t.Category == types.NumericCategory:
		return sqlerr.New(pgerrcode.NumericValueOutOfRange, "%s out of range", t)
	}
	return sqlerr.New(pgerrcode.DatetimeFieldOverflow, "%s out of range", inputName(t))
}
