package builtin

import (
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

// The bounds on one result.
const (
	maxBytes    = 64 << 20
	maxElements = maxBytes / 16
	maxRows     = 10_000_000
)

func tooLarge() error {
	return sqlerr.New(pgerrcode.ProgramLimitExceeded, "requested length too large").WithDetail("A value holds at most %d MiB.", maxBytes>>20)
}

// checkWork refuses a match that could take minutes, because nothing can interrupt it.
func checkWork(textSize, patternSize int) error {
	if int64(textSize)*int64(patternSize) > 1<<31 {
		return sqlerr.New(pgerrcode.ProgramLimitExceeded, "the pattern is too long for a text of %d bytes", textSize)
	}
	return nil
}

func invalidParameter(format string, args ...any) error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, format, args...)
}

func outOfRange(format string, args ...any) error {
	return sqlerr.New(pgerrcode.NumericValueOutOfRange, format, args...)
}

func fieldOverflow(format string, args ...any) error {
	return sqlerr.New(pgerrcode.DatetimeFieldOverflow, format, args...)
}

func nullNotAllowed(format string, args ...any) error {
	return sqlerr.New(pgerrcode.NullValueNotAllowedDataException, format, args...)
}

func subscriptError(format string, args ...any) error {
	return sqlerr.New(pgerrcode.ArraySubscriptError, format, args...)
}

func divisionByZero() error { return sqlerr.New(pgerrcode.DivisionByZero, "division by zero") }
