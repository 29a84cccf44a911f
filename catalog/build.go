package catalog

import (
	"slices"
	"strings"
	"sync/atomic"

	"portico/config"
	"portico/internal/physical"
)

// MaxColumns is PostgreSQL's limit for a table.
const MaxColumns = 1600

var lastVersion atomic.Uint64

// Load reads and builds the project in a folder. If the error is config.Mistakes, it lists those of both steps.
func Load(dir string) (*Workspace, error) {
	project, err := config.Load(dir)
	if project == nil {
		return nil, err
	}
	return Build(project)
}

// Build resolves a project's names. Its error is config.Mistakes, and includes the project's own.
func Build(project *config.Project) (*Workspace, error) { return buildWith(project, nil) }

func newBuilder(project *config.Project, tables map[string]*physical.Shape) *builder {
	return &builder{
		project: project, mistakes: slices.Clone(project.Mistakes), types: map[string]parsedType{},
		tables: tables, columns: map[*Dataset]*scope[*Column]{}, fields: map[*Node]*scope[*Field]{},
		workspace: &Workspace{Name: project.Workspace.Text, Version: lastVersion.Add(1), project: project},
	}
}

func buildWith(project *config.Project, tables map[string]*physical.Shape) (*Workspace, error) {
	b := newBuilder(project, tables)
	b.addConnections()
	b.addDeployments()
	b.addDatasets()
	b.addImplicitDatasets()
	b.addMappings()
	b.checkImplicitTables()
	b.addModel()
	b.addRoles()
	b.addUsers()
	b.addKeys()
	b.addGates()
	if err := b.mistakes.Err(); err != nil {
		return nil, err
	}
	b.workspace.assignOIDs()
	return b.workspace, nil
}

// builder goes on after a mistake, so that all are found at once. The workspace is dropped if there was any.
type builder struct {
	project   *config.Project
	workspace *Workspace
	mistakes  config.Mistakes

	connections *scope[*Connection]
	defaults    map[*Connection]defaults
	deployments *scope[*Deployment]
	datasets    *scope[*Dataset]
	columns     map[*Dataset]*scope[*Column]
	tables      map[string]*physical.Shape
	model       *scope[*Reveal]
	nodes       *scope[*Node]
	fields      map[*Node]*scope[*Field]
	roles       *scope[*role]
	types       map[string]parsedType
}

func (b *builder) mistake(at config.Name, format string, args ...any) {
	b.mistakes = append(b.mistakes, at.Mistake(format, args...))
}

func (b *builder) addConnections() {
	b.connections, b.defaults = newScope[*Connection](b, "connection"), map[*Connection]defaults{}
	for _, settings := range b.project.Connections {
		c := &Connection{Name: settings.Name.Text, Type: settings.Type, Settings: settings}
		b.connections.declare(settings.Name, c)
		b.defaults[c] = defaults{b.identifier(c, settings.Database), b.identifier(c, settings.Schema)}
		b.workspace.Connections = append(b.workspace.Connections, c)
	}
}

func (b *builder) addDeployments() {
	w, workspaceName := b.workspace, b.project.Workspace
	b.deployments = newScope[*Deployment](b, "deployment")
	b.checkName("workspace", workspaceName)
	b.checkDatabasePart("workspace", workspaceName)
	for _, declared := range b.project.Deployments {
		d := &Deployment{Name: declared.Name.Text, Mappings: map[*Dataset]*Mapping{}}
		b.deployments.declare(declared.Name, d)
		b.checkDatabasePart("deployment", declared.Name)
		if database := w.Database(d); len(database) > MaxNameBytes && max(len(w.Name), len(d.Name)) <= MaxNameBytes {
			b.mistake(declared.Name, "the database name %q is longer than %d bytes", database, MaxNameBytes)
		}
		w.Deployments = append(w.Deployments, d)
		if declared.Default && w.Default != nil {
			b.mistake(declared.Name, "only one deployment can be the default, and %q already is", w.Default.Name)
		} else if declared.Default || len(b.project.Deployments) == 1 {
			w.Default = d
		}
	}
	switch {
	case w.Default != nil || b.project.Partial:
	case len(w.Deployments) > 0:
		b.mistake(b.project.Deployments[0].Name, "no deployment is the default; give one `default: true`")
	case workspaceName.Text != "" || len(b.mistakes) == 0:
		b.mistake(workspaceName, "the workspace has no deployment; add `deployments: [{name: production}]`")
	}
}

func (b *builder) checkDatabasePart(kind string, name config.Name) {
	if strings.Contains(name.Text, deploymentSeparator) {
		b.mistake(name, "a %s's name cannot hold %q, which separates workspace and deployment in a database name", kind, deploymentSeparator)
	}
}

func (b *builder) addDatasets() {
	b.datasets = newScope[*Dataset](b, "dataset")
	b.workspace.datasets = b.datasets.values
	for _, declared := range b.project.Datasets {
		d := &Dataset{Schema: DatasetSchema, Name: declared.Name.Text, Description: declared.Description}
		b.datasets.declare(declared.Name, d)
		b.addColumns(d, declared)
		if declared.Table.Text != "" {
			d.Fallback = b.mapping(config.Mapping{Connection: declared.PrimaryConnection, PhysicalTable: declared.Table})
		}
		b.workspace.Datasets = append(b.workspace.Datasets, d)
	}
}

func (b *builder) addColumns(d *Dataset, declared config.Dataset) {
	if len(declared.Columns) > MaxColumns {
		b.mistake(declared.Name, "a dataset can have at most %d columns", MaxColumns)
	}
	columns := newScope[*Column](b, "column")
	for _, c := range declared.Columns {
		column := &Column{
			Name: c.Name.Text, Description: c.Description, Type: b.columnType(c.Type), NotNull: c.Nullable != nil && !*c.Nullable,
		}
		columns.declare(c.Name, column)
		d.Columns = append(d.Columns, column)
	}
	b.columns[d] = columns
}

func (b *builder) addMappings() {
	first := map[[2]string]config.Position{}
	for _, declared := range b.project.Mappings {
		deployment, dataset, mapping := b.deployments.find(declared.Deployment), b.datasets.find(declared.Dataset), b.mapping(declared)
		if deployment == nil || dataset == nil {
			continue
		}
		pair := [2]string{deployment.Name, dataset.Name}
		if at, mapped := first[pair]; mapped {
			b.mistake(declared.Dataset, "dataset %q is already mapped in deployment %q at %s", dataset.Name, deployment.Name, at)
			continue
		}
		first[pair], deployment.Mappings[dataset] = declared.Dataset.At, mapping
	}
}
