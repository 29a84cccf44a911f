package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"portico/config"
	"portico/internal/password"
)

// UserChange leaves alone whatever it does not give. No part of it is read as a reference.
type UserChange struct {
	Name string
	// Password may be a SCRAM verifier.
	Password string
	// Roles replace the user's own, unless they are nil.
	Roles []string
	// Attributes are added or replaced, and Unset ones are removed.
	Attributes config.Attributes
	Unset      []string
}

// AddUser needs a password.
func AddUser(u UserChange) Edit {
	ref := Ref{users, u.Name}
	return Edit{"add " + ref.String(), func(all objects) error {
		if _, taken := all[ref]; taken {
			return fmt.Errorf("%s already exists", ref)
		}
		return u.applyTo(all, object{Part: config.NewPart(users, config.Fields{"name": config.Literal(u.Name)})})
	}}
}

// SetUser changes a user who exists.
func SetUser(u UserChange) Edit {
	ref := Ref{users, u.Name}
	return Edit{"set " + ref.String(), func(all objects) error {
		o, err := all.find(ref)
		if err != nil {
			return err
		}
		return u.applyTo(all, o)
	}}
}

// DeleteUser also ends the user's connections, at their next statement.
func DeleteUser(name string) Edit { return remove(Ref{users, name}) }

func (u UserChange) applyTo(all objects, o object) error {
	fields, err := o.Fields()
	if err != nil {
		return err
	}
	changes := config.Fields{}
	if u.Password != "" {
		if verifier := verifierFor(u.Password, o.verifier); verifier != o.verifier {
			o.verifier, changes["password"] = verifier, inventedReference(o, "password")
		}
	}
	if u.Roles != nil {
		var roles []any
		for _, role := range u.Roles {
			roles = append(roles, config.Literal(role))
		}
		if changes["roles"] = nil; len(roles) > 0 {
			changes["roles"] = roles
		}
	}
	attributes := config.Fields{}
	if own, ok := fields["attributes"].(config.Fields); ok {
		maps.Copy(attributes, own)
	}
	for name, value := range u.Attributes {
		attributes[name] = literalAttribute(value)
	}
	for _, name := range u.Unset {
		if _, ok := attributes[name]; !ok {
			return fmt.Errorf("%s has no attribute %q", o.ref(), name)
		}
		delete(attributes, name)
	}
	if changes["attributes"] = nil; len(attributes) > 0 {
		changes["attributes"] = attributes
	}
	o, err = o.with(changes)
	all.put(o)
	return err
}

func literalAttribute(value any) any {
	switch value := value.(type) {
	case string:
		return config.Literal(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = literalAttribute(item)
		}
		return items
	}
	return value
}

// verifierFor keeps the stored verifier if the password is the same, since a new one would have another salt.
func verifierFor(given, stored string) string {
	if password.LooksLikeVerifier(given) {
		return given
	}
	if was, ok := password.ReadVerifier(stored); ok && bytes.Equal(password.Derive(given, was.KeyFactors).StoredKey, was.StoredKey) {
		return stored
	}
	return password.NewVerifier(given)
}

// User is a login as it is listed.
type User struct {
	Name string
	// Roles and Attributes show what came from the environment as ${NAME}.
	Roles      []string
	Attributes config.Attributes
}

// Users lists a workspace's logins by name. It needs no key.
func (s *Store) Users(ctx context.Context, workspace string) (list []User, err error) {
	v, err := s.readSealed(ctx, workspace, Newest)
	if err != nil {
		return nil, err
	}
	for _, o := range v.objects.sorted() {
		if o.Kind == users {
			list = append(list, User{})
			if err := json.Unmarshal([]byte(o.Body), &list[len(list)-1]); err != nil {
				return nil, fmt.Errorf("%s is damaged", o.ref())
			}
		}
	}
	return list, nil
}
