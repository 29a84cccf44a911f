package parse

import (
	"errors"
	"fmt"

	"portico/config"
	"portico/internal/sqlerr"
)

// Mistake places an error that came of Expression's tree in the project's file.
func Mistake(sql config.SQL, err error) config.Mistake {
	message, offset := err.Error(), -1
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		if offset = e.Position - 1 - len(expressionPrefix); e.Hint != "" {
			message = fmt.Sprintf("%s. %s", message, e.Hint)
		}
	}
	return sql.Mistake(offset, message)
}
