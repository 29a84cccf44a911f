package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"portico/config"
)

// Edit changes some objects of a version.
type Edit struct {
	// summary is the message of a version whose author gave none.
	summary string
	change  func(objects) error
}

// Edit publishes a version that differs from the newest by one edit, unless that changes nothing.
func (s *Store) Edit(ctx context.Context, workspace string, e Edit, note Note) (Outcome, error) {
	note.Message = cmp.Or(note.Message, e.summary)
	return s.perform(ctx, edit{workspace: workspace, note: note, next: func(head snapshot) (objects, error) {
		next := maps.Clone(head.objects)
		return next, e.change(next)
	}})
}

// Rollback publishes a version that equals an earlier one. Newest stands for the one before the newest.
func (s *Store) Rollback(ctx context.Context, workspace string, version int64, note Note) (Outcome, error) {
	if version == Newest {
		head, err := readHead(ctx, s.session, workspace)
		if err != nil {
			return Outcome{}, err
		}
		if version = head.Version - 1; version == 0 {
			return Outcome{}, fmt.Errorf("workspace %s has only one version", workspace)
		}
	}
	note.Message = cmp.Or(note.Message, fmt.Sprint("roll back to version ", version))
	return s.perform(ctx, edit{workspace: workspace, note: note, next: func(snapshot) (objects, error) {
		earlier, err := s.read(ctx, workspace, version)
		return earlier.objects, err
	}})
}

// CreateWorkspace makes one that has a deployment, production, and nothing else.
func (s *Store) CreateWorkspace(ctx context.Context, workspace string, note Note) (Outcome, error) {
	note.Message = cmp.Or(note.Message, "create the workspace")
	return s.perform(ctx, edit{workspace: workspace, note: note, creates: true, sources: []string{everySource},
		next: func(head snapshot) (objects, error) {
			if head.Version > 0 {
				return nil, fmt.Errorf("workspace %q already exists", workspace)
			}
			first := objects{}
			first.put(object{Part: config.NewPart(deployments, config.Fields{"name": "production"})})
			return first, nil
		}})
}

func (all objects) find(ref Ref) (object, error) {
	if o, ok := all[ref]; ok {
		return o, nil
	}
	return object{}, fmt.Errorf("there is no %s%s", ref, config.Advice(ref.Name, all.names(ref.Kind)))
}

func (all objects) names(kind string) (names []string) {
	for _, o := range all.sorted() {
		if o.Kind == kind {
			names = append(names, o.Name)
		}
	}
	return names
}

func remove(ref Ref) Edit {
	return Edit{"delete " + ref.String(), func(all objects) error {
		_, err := all.find(ref)
		delete(all, ref)
		return err
	}}
}

// Mapping is as in a project's file. No part of it is read as a reference.
type Mapping struct {
	Deployment, Dataset, PhysicalTable string
	// Connection may be empty if the mapping has one already, or the workspace has only one.
	Connection                       string
	DatabaseOverride, SchemaOverride string
}

// SetMapping adds a mapping or replaces it.
func SetMapping(m Mapping) Edit {
	ref := Ref{mappings, config.MappingName(m.Deployment, m.Dataset)}
	return Edit{"set " + ref.String(), func(all objects) error {
		changes := config.Fields{
			"deployment": literal(m.Deployment), "dataset": literal(m.Dataset), "physical_table": literal(m.PhysicalTable),
			"database_override": literal(m.DatabaseOverride), "schema_override": literal(m.SchemaOverride),
		}
		switch _, exists := all[ref]; {
		case m.Connection != "":
			changes["connection"] = literal(m.Connection)
		case !exists:
			known := all.names(connections)
			if len(known) != 1 {
				return fmt.Errorf("the workspace has %d connections, so a new mapping must name one", len(known))
			}
			changes["connection"] = literal(known[0])
		}
		return all.update(ref, changes)
	}}
}

// literal is a value for object.with, to which empty text is no value.
func literal(text string) any {
	if text == "" {
		return nil
	}
	return config.Literal(text)
}

// update changes an entry's fields, and makes the entry if there is none.
func (all objects) update(ref Ref, changes config.Fields) error {
	o, ok := all[ref]
	if !ok {
		o.Part = config.Part{Kind: ref.Kind, Name: ref.Name, Body: "{}"}
	}
	o, err := o.with(changes)
	all.put(o)
	return err
}

// DeleteMapping leaves the dataset to its fallback in that deployment.
func DeleteMapping(deployment, dataset string) Edit {
	return remove(Ref{mappings, config.MappingName(deployment, dataset)})
}

// SetDefaultDeployment chooses the deployment that the workspace's plain name leads to.
func SetDefaultDeployment(name string) Edit {
	chosen := Ref{deployments, name}
	return Edit{"make " + chosen.String() + " the default", func(all objects) error {
		_, err := all.find(chosen)
		for _, other := range all.names(deployments) {
			err = cmp.Or(err, all.update(Ref{deployments, other}, config.Fields{"default": nil}))
		}
		if err != nil {
			return err
		}
		return all.update(chosen, config.Fields{"default": "true"})
	}}
}
