// Package config reads a project's files strictly, and says where each mistake is.
//
// The structs are the file format. A field's `key` tag gives its key, other spellings after a `|`, and options:
//
//	required   the key must be there, and a list must have an entry
//	explicit   a list may be left out or be [], but not be blank, as a file cut short would leave it
//	prose      the text may be empty
//
// Its `enum` tag lists the words it may hold, and its `doc` tag goes into the JSON Schema.
package config

import (
	"regexp"
	"strings"
)

// Project is all of a project's files, merged. Package catalog checks the names that they refer to.
type Project struct {
	Workspace   Name         `key:"workspace" doc:"The database name that clients connect to. Set it in one file."`
	Connections []Connection `key:"connections" doc:"Warehouses."`
	Deployments []Deployment `key:"deployments" doc:"Environments, such as production and staging."`
	Datasets    []Dataset    `key:"datasets" doc:"Logical tables."`
	Mappings    []Mapping    `key:"mappings" doc:"The physical table of a dataset in a deployment."`
	Roles       []Role       `key:"roles" doc:"Sets of grants."`
	Users       []User       `key:"users" doc:"Logins."`
	Keys        []Key        `key:"data_keys,explicit" doc:"Row filters."`
	Gates       []Gate       `key:"data_gates,explicit" doc:"Masked and hidden columns."`
	Nodes       []Node
	Domains     []Domain

	// Files are the project's files and init scripts, as paths from the project's folder.
	Files []string
	// Digest differs between two loads if the names or bytes of Files do, or those of an EnvFile that was needed.
	Digest [32]byte
	// Mistakes are those found while reading. A project that has any never builds.
	Mistakes Mistakes
	// Partial says that a mistake may have hidden declarations, so a name that is not found proves nothing.
	Partial bool

	endings map[string]ending
}

// Deployment is an environment.
type Deployment struct {
	Name        Name   `key:"name,required"`
	Description string `key:"description,prose"`
	Default     bool   `key:"default" doc:"Serves the workspace's plain name. A lone deployment is the default."`
}

// Dataset is a name and typed columns.
type Dataset struct {
	Name              Name     `key:"name,required"`
	Description       string   `key:"description,prose"`
	PrimaryConnection Name     `key:"primary_connection" doc:"With table, serves the deployments that have no mapping."`
	Table             Name     `key:"table" doc:"A table of the primary connection, in that warehouse's notation."`
	Columns           []Column `key:"columns,required"`
}

func (s *Dataset) finish(d *decoder, n *node) {
	if d.has(n, "table") != d.has(n, "primary_connection") {
		d.mistake(n.at, "primary_connection and table go together: give both or neither")
	}
}

// Column is a dataset's column.
type Column struct {
	Name        Name   `key:"name,required"`
	Type        Name   `key:"type,required" doc:"A PostgreSQL type, or string, float or datetime."`
	Description string `key:"description,prose"`
	// Nullable is nil if the file does not say.
	Nullable *bool `key:"nullable" doc:"True unless set."`
}

// Mapping ties a dataset in a deployment to a table.
type Mapping struct {
	Deployment       Name `key:"deployment,required"`
	Dataset          Name `key:"dataset,required"`
	Connection       Name `key:"connection,required"`
	PhysicalTable    Name `key:"physical_table,required" doc:"[[database.]schema.]table, in the warehouse's notation."`
	DatabaseOverride Name `key:"database_override" doc:"Replaces the connection's database if physical_table names none."`
	SchemaOverride   Name `key:"schema_override" doc:"Replaces the connection's schema if physical_table names none."`
}

// Role is a set of grants.
type Role struct {
	Name        Name   `key:"name,required"`
	Description string `key:"description,prose"`
	Deployments []Name `key:"deployments" doc:"Names of deployments, or \"*\"."`
	Read        []Name `key:"read" doc:"\"*\", datasets.*, public.*, datasets.NAME or public.NAME."`
}

// User is a login.
type User struct {
	Name       Name       `key:"name,required"`
	Password   string     `key:"password,required" doc:"The password, usually ${NAME}, or a SCRAM-SHA-256 verifier."`
	Roles      []Name     `key:"roles"`
	Attributes Attributes `key:"attributes" doc:"Values for user_attribute('name') in policies."`
}

// Attributes are values as typed: each is a string, nil for NULL, or an []any of those.
type Attributes map[string]any

var verifier = regexp.MustCompile(`^SCRAM-SHA-256\$[1-9]\d*:[A-Za-z0-9+/]+=*\$[A-Za-z0-9+/]{43}=:[A-Za-z0-9+/]{43}=$`)

func (u *User) finish(d *decoder, n *node) {
	if strings.HasPrefix(u.Password, "SCRAM-SHA-256$") && !verifier.MatchString(u.Password) {
		d.mistake(n.place("password"), "password starts like a SCRAM-SHA-256 verifier but is not a whole one")
	}
}

// Key is a Data Key.
type Key struct {
	Name        Name   `key:"name,required"`
	Description string `key:"description,prose"`
	Dataset     Name   `key:"dataset,required"`
	Filter      SQL    `key:"filter,required" doc:"A SQL condition that a row must meet to be seen."`
	Except      []Name `key:"except" doc:"The roles that this key does not bind."`
}

// Gate is a Data Gate.
type Gate struct {
	Name        Name   `key:"name,required"`
	Description string `key:"description,prose"`
	Dataset     Name   `key:"dataset,required"`
	Columns     []Name `key:"columns,required"`
	Mask        SQL    `key:"mask" doc:"A SQL expression shown in each column's place. Without one the columns are hidden."`
	Except      []Name `key:"except" doc:"The roles that this gate does not bind."`
}
