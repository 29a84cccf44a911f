package catalog

import (
	"strings"

	"portico/config"
)

func (b *builder) addRoles() {
	b.roles = newScope[*role](b, "role")
	for _, declared := range b.project.Roles {
		r := &role{deployments: map[string]bool{}, read: map[relation]bool{}}
		for _, name := range declared.Deployments {
			if name.Text != wildcard {
				b.deployments.find(name)
			}
			r.deployments[name.Text] = true
		}
		for _, grant := range declared.Read {
			for _, granted := range b.relations(grant) {
				r.read[granted] = true
			}
		}
		if name := declared.Name.Text; name == Luminary || name == Weaver {
			b.mistake(declared.Name, "role %q is built in and takes no grants; put them in a role of your own", name)
			continue
		}
		b.roles.declare(declared.Name, r)
	}
	b.roles.declare(config.Name{Text: Luminary}, &role{})
	b.roles.declare(config.Name{Text: Weaver}, &role{})
}

// relations reads a grant. A name without a schema must mean only one thing.
func (b *builder) relations(grant config.Name) []relation {
	schema, name, _ := strings.Cut(grant.Text, ".")
	qualified, asDataset, asModel := relation{schema, name}, relation{DatasetSchema, grant.Text}, relation{ModelSchema, grant.Text}
	switch w := b.workspace; {
	case grant.Text == wildcard:
		return []relation{asDataset, asModel}
	case w.has(qualified) || name == wildcard && (schema == DatasetSchema || schema == ModelSchema):
		return []relation{qualified}
	case w.has(asDataset) && w.has(asModel):
		b.mistake(grant, "%[1]q could be %[2]s.%[1]s or %[3]s.%[1]s; write the one that you mean", grant.Text, DatasetSchema, ModelSchema)
	case w.has(asDataset):
		return []relation{asDataset}
	case w.has(asModel):
		return []relation{asModel}
	default:
		b.unknown("relation", grant, func() []string { return b.grantable(name != "") })
	}
	return nil
}

func (b *builder) grantable(qualified bool) []string {
	if !qualified {
		return append(append([]string{DatasetSchema + ".*", ModelSchema + ".*"}, b.datasets.names...), b.model.names...)
	}
	names := []string{DatasetSchema + ".*", ModelSchema + ".*"}
	for _, name := range b.datasets.names {
		names = append(names, DatasetSchema+"."+name)
	}
	for _, name := range b.model.names {
		names = append(names, ModelSchema+"."+name)
	}
	return names
}

func (b *builder) addUsers() {
	users := newScope[*View](b, "user")
	b.workspace.views = users.values
	for _, declared := range b.project.Users {
		user := &User{Name: declared.Name.Text, Password: declared.Password, Roles: config.Texts(declared.Roles), Attributes: declared.Attributes}
		users.declare(declared.Name, &View{Workspace: b.workspace, User: user, roles: b.roles.findAll(declared.Roles)})
		b.workspace.Users = append(b.workspace.Users, user)
	}
}

func (b *builder) addKeys() {
	keys := newScope[*Key](b, "data key")
	for _, declared := range b.project.Keys {
		key := &Key{Name: declared.Name.Text, Filter: declared.Filter, Except: config.Texts(declared.Except)}
		keys.declare(declared.Name, key)
		b.roles.findAll(declared.Except)
		if dataset := b.datasets.find(declared.Dataset); dataset != nil {
			dataset.Keys = append(dataset.Keys, key)
		}
	}
}

func (b *builder) addGates() {
	gates := newScope[*Gate](b, "data gate")
	for _, declared := range b.project.Gates {
		gate := &Gate{Name: declared.Name.Text, Mask: declared.Mask, Except: config.Texts(declared.Except)}
		gates.declare(declared.Name, gate)
		b.roles.findAll(declared.Except)
		if dataset := b.datasets.find(declared.Dataset); dataset != nil {
			if columns := b.columns[dataset]; columns != nil { // an implicit dataset may await its columns
				gate.Columns = columns.findAll(declared.Columns)
			}
			dataset.Gates = append(dataset.Gates, gate)
		}
	}
}
