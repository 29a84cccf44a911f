package physical

// Inventory is what a database holds.
type Inventory struct {
	Database string
	// DefaultSchema is where a name without a schema is looked for.
	DefaultSchema string
	// Tables include views, and are in the order of their schemas and names. A partitioned table stands for its partitions.
	Tables []*Definition
}

// Definition is a table as its warehouse declares it.
type Definition struct {
	// Table names no database.
	Table   Table
	Comment string
	// Unreadable says why the login can read none of it, or is empty.
	Unreadable string
	Columns    []DefinedColumn
	// Key is the primary key, or else a unique one whose columns are all NOT NULL.
	Key         []string
	ForeignKeys []ForeignKey
}

// DefinedColumn is a column of a Definition.
type DefinedColumn struct {
	// Column may leave LooseEquality unset.
	Column
	Comment string
	NotNull bool
	// Denied marks a column that the login may not read.
	Denied bool
}

// ForeignKey pairs each of a table's Columns with one of the Target's.
type ForeignKey struct {
	Columns       []string
	Target        Table
	TargetColumns []string
}
