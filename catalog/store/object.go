package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"portico/config"
)

// The kinds of object that the store treats apart.
const (
	connections = "connections"
	deployments = "deployments"
	mappings    = "mappings"
	users       = "users"
)

// Ref names an object within a workspace.
type Ref struct{ Kind, Name string }

func (r Ref) String() string { return config.Label(r.Kind, r.Name) }

func (r Ref) compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Kind, other.Kind), cmp.Compare(r.Name, other.Name))
}

// object is a part whose body holds no secret. Its Variables are secrets, and are stored sealed.
type object struct {
	config.Part
	// verifier stands for a user's password, whatever the body's reference to it says.
	verifier string
	// sealed is Variables as they are stored.
	sealed string
}

func (o object) ref() Ref { return Ref{o.Kind, o.Name} }

func (o object) equal(other object) bool {
	return o.Body == other.Body && o.Place == other.Place && o.verifier == other.verifier && maps.Equal(o.Variables, other.Variables)
}

func (o object) seal(d dataKey, workspace string) string {
	if len(o.Variables) == 0 {
		return ""
	}
	plain, _ := json.Marshal(o.Variables) // strings always marshal
	return d.seal(plain, workspace, o.Kind, o.Name)
}

func (o *object) unseal(d dataKey, workspace string) error {
	plain, err := d.open(o.sealed, workspace, o.Kind, o.Name)
	if err != nil || json.Unmarshal(plain, &o.Variables) != nil {
		return fmt.Errorf("the secrets of %s in workspace %s are damaged, or were sealed for something else", o.ref(), workspace)
	}
	return nil
}

// with changes fields of an entry. A nil value removes its key.
func (o object) with(changes config.Fields) (object, error) {
	fields, err := o.Fields()
	if err != nil {
		return o, fmt.Errorf("%s is damaged", o.ref())
	}
	for key, value := range changes {
		if fields[key] = value; value == nil {
			delete(fields, key)
		}
	}
	o.Body = config.NewPart(o.Kind, fields).Body
	used := o.References()
	o.Variables = maps.Clone(o.Variables)
	maps.DeleteFunc(o.Variables, func(name, _ string) bool { return !slices.Contains(used, name) })
	return o, nil
}

// objects are the whole of a version.
type objects map[Ref]object

func (all objects) put(o object) { all[o.ref()] = o }

// sorted is the order in which objects are exported and assembled.
func (all objects) sorted() []object {
	return slices.SortedFunc(maps.Values(all), func(a, b object) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Place, b.Place), cmp.Compare(a.Name, b.Name))
	})
}

func (all objects) project(workspace string) (*config.Project, error) {
	parts := make([]config.Part, 0, len(all))
	for _, o := range all.sorted() {
		if o.Kind == users {
			var err error
			if o, err = o.with(config.Fields{"password": o.verifier}); err != nil {
				return nil, err
			}
		}
		parts = append(parts, o.Part)
	}
	return config.Assemble(workspace, parts), nil
}
