// Package physical names warehouse tables and describes their real columns.
// The compiler and the drivers both speak of these, and neither imports the other.
package physical

import "portico/internal/types"

// Table is a table's name in the warehouse's own letter case, unquoted.
// A part that is empty is left to the connection's default.
type Table struct {
	Database, Schema, Name string
}

// Shape is what a table holds now.
type Shape struct {
	Columns []Column
	// Unversioned marks rows that a snapshot cannot hold still, such as those of a view on files.
	Unversioned bool
	// Key has columns that the warehouse itself keeps unique and free of NULLs, if it has any.
	Key []string
}

// Column is a column as the warehouse has it.
type Column struct {
	Name string
	// Type is the SQL type that holds exactly this column's values and behaves like them in the warehouse.
	// Its Type is nil if there is none, as for an enum or an unsigned integer: such a column needs a cast.
	Type types.Spec
	// Nearest is set only where Type is not, if the values cast to something better than text.
	Nearest types.Spec
	// NativeType is the warehouse's own name for the type.
	NativeType string
	// LooseEquality marks text whose collation may call different strings equal.
	LooseEquality bool
	// RivalCollation marks text whose collation can clash with another's, which fails a comparison only once a row reaches it.
	RivalCollation bool
}
