// Package sqlerr is the error that a client may see: a SQLSTATE and a message in logical names.
// Any other error that reaches a front door is a bug, and its text goes only to the log.
package sqlerr

import (
	"errors"
	"fmt"

	"github.com/jackc/pgerrcode"
)

// Error carries the fields of PostgreSQL's ErrorResponse that Portico fills.
type Error struct {
	Code    string
	Message string
	Detail  string
	Hint    string
	// Position counts bytes of the client's text from 1. Zero means that there is none.
	Position int
}

// New makes an error with one of pgerrcode's codes.
func New(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unsupported refuses the construct that the format names.
func Unsupported(format string, args ...any) *Error {
	return New(pgerrcode.FeatureNotSupported, format+" is not supported", args...)
}

func (e *Error) Error() string { return e.Message }

// At points the error at a byte offset, counted from 0 as the parser does. A negative one is ignored.
func (e *Error) At(offset int32) *Error {
	if offset >= 0 {
		e.Position = int(offset) + 1
	}
	return e
}

// WithHint adds advice on how to mend the statement.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithDetail adds a second sentence on the cause.
func (e *Error) WithDetail(format string, args ...any) *Error {
	e.Detail = fmt.Sprintf(format, args...)
	return e
}

// Locate gives err a position unless it has one already.
func Locate(err error, offset int32) error {
	if e, ok := errors.AsType[*Error](err); ok && e.Position == 0 {
		located := *e
		return located.At(offset)
	}
	return err
}

// Code is err's SQLSTATE: empty for nil, and XX000 for an error of another kind.
func Code(err error) string {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return pgerrcode.InternalError
}
