// Package catalog is a published workspace, which never changes, and what one user sees of it.
package catalog

import (
	"strings"

	"portico/config"
	"portico/internal/physical"
	"portico/internal/types"
)

// The schemas that hold a workspace's relations.
const (
	DatasetSchema = "datasets"
	ModelSchema   = "public"
	// PorticoSchema holds views of the workspace itself.
	PorticoSchema = "portico"
)

// The built-in roles. Neither grants data or a deployment.
const (
	Luminary = "luminary"
	Weaver   = "weaver"
)

const deploymentSeparator = "__"

// Schemas are all that exist.
var Schemas = []string{ModelSchema, DatasetSchema, PorticoSchema, "pg_catalog", "information_schema"}

// Workspace is one version of a project, with every name resolved.
type Workspace struct {
	Name string
	// Version differs between any two workspaces that one process builds.
	Version     uint64
	Connections []*Connection
	Deployments []*Deployment
	Default     *Deployment
	Datasets    []*Dataset
	Users       []*User
	Nodes       []*Node
	Domains     []*Domain
	// Reveals are all the relations of schema public, each node's own included.
	Reveals []*Reveal

	project  *config.Project
	datasets map[string]*Dataset
	nodes    map[string]*Node
	reveals  map[string]*Reveal
	views    map[string]*View
}

// Dataset finds a dataset, whoever may read it, or returns nil.
func (w *Workspace) Dataset(name string) *Dataset { return w.datasets[name] }

// Node finds a node, whoever may read it, or returns nil.
func (w *Workspace) Node(name string) *Node { return w.nodes[name] }

// Reveal finds a relation of schema public, whoever may read it, or returns nil.
func (w *Workspace) Reveal(name string) *Reveal { return w.reveals[name] }

// View is what a user sees, or nil if there is no such user.
func (w *Workspace) View(user string) *View { return w.views[user] }

// DeploymentOf reads a database name: the workspace's own gives "", for the default deployment, and
// workspace__name gives that name. Whether the deployment exists is for a user's View to say.
func (w *Workspace) DeploymentOf(database string) (deployment string, ok bool) {
	if database == w.Name {
		return "", true
	}
	deployment, ok = strings.CutPrefix(database, w.Name+deploymentSeparator)
	if !ok || deployment == "" {
		return "", false
	}
	return deployment, true
}

// WorkspaceOf is the workspace that a database name asks for, among those whose names end in no underscore.
func WorkspaceOf(database string) string {
	workspace, _, _ := strings.Cut(database, deploymentSeparator)
	return workspace
}

// Database is the name by which a client reaches a deployment.
func (w *Workspace) Database(deployment *Deployment) string {
	if deployment == w.Default {
		return w.Name
	}
	return w.Name + deploymentSeparator + deployment.Name
}

// Connection is a warehouse and the way to log in to it.
type Connection struct {
	Name string
	// Type is postgres or duckdb.
	Type string
	// Settings hold secrets, and are for the driver alone.
	Settings config.Connection
}

// Deployment is an environment: a choice of physical table for each dataset.
type Deployment struct {
	// OID is that of the database that the deployment appears as.
	OID      uint32
	Name     string
	Mappings map[*Dataset]*Mapping
}

// Mapping is where a dataset's rows are, with defaults and overrides applied.
type Mapping struct {
	Connection *Connection
	Table      physical.Table
}

// Dataset is a name and typed columns, with the policies that guard them.
type Dataset struct {
	OID          uint32
	Schema, Name string
	Description  string
	Columns      []*Column
	// Fallback serves the deployments that have no mapping. It may be nil.
	Fallback *Mapping
	Keys     []*Key
	Gates    []*Gate
	// Implicit marks the dataset of a node on a table. Nobody can read it but through the node.
	Implicit bool
}

// Column is a dataset's column as declared.
type Column struct {
	Name        string
	Description string
	Type        types.Spec
	NotNull     bool
	// Unmasks is set on a stand-in that reads another column as no gate had touched it. It serves only to tell rows apart.
	Unmasks *Column
}

// Key is a Data Key: a filter on a dataset's rows.
type Key struct {
	Name   string
	Filter config.SQL
	Except []string
}

// Gate is a Data Gate: it masks columns, or hides them if its Mask has no text.
type Gate struct {
	Name    string
	Columns []*Column
	Mask    config.SQL
	Except  []string
}

// Hides reports whether the gate removes its columns instead of masking them.
func (g *Gate) Hides() bool { return g.Mask.Text == "" }

// User is a login.
type User struct {
	OID  uint32
	Name string
	// Password is the password itself, or a verifier in PostgreSQL's SCRAM-SHA-256$... form.
	Password string
	Roles    []string
	// Attributes are values as text, which take their type from where a policy uses them.
	// Each is a string, nil for NULL, or an []any of those.
	Attributes map[string]any
}
