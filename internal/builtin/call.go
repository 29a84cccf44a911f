// Package builtin is PostgreSQL's functions, operators and casts, written in Go. They fold constants,
// and DuckDB calls them where it has nothing that gives PostgreSQL's answer.
package builtin

import "portico/internal/types"

// Call is a function at one place in a statement, where its types and the session's settings are known.
type Call struct {
	// Args are the types of the values passed. A variadic function's are spread out.
	Args []types.Spec
	// Result is the type of one result. A set-returning function's Run gives a value.Array of them.
	Result     types.Spec
	ReturnsSet bool
	// Strict says that a NULL argument gives NULL, or no rows, without a call of Run.
	Strict bool
	// Run is safe to call from several goroutines. It neither changes nor keeps args.
	// Its errors are *sqlerr.Error.
	Run func(args []any) (any, error)
}
