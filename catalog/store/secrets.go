package store

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"portico/config"
)

// environment is the variables that a project asked for.
type environment struct {
	// standIns let a project be read although variables are unset. No stand-in is ever stored.
	standIns map[string]string
	set      map[string]string
	unset    map[string]bool
}

func newEnvironment() *environment {
	return &environment{standIns: map[string]string{}, set: map[string]string{}, unset: map[string]bool{}}
}

// vet notes a variable, and keeps the store's own keys from a project.
func (env *environment) vet(name, value string, set bool) (string, bool) {
	if set && name != KeyVariable && name != NewKeyVariable {
		env.set[name] = value
		return value, true
	}
	env.unset[name] = true
	value, set = env.standIns[name]
	return value, set
}

// borrow takes stand-ins from a stored version.
func (env *environment) borrow(stored objects) {
	for _, o := range stored {
		for _, name := range o.References() {
			if value, ok := o.Variables[name]; ok || o.Kind == users {
				env.standIns[name] = cmp.Or(value, o.verifier)
			}
		}
	}
}

var loneReference = regexp.MustCompile(`^\$\{(\w+)\}$`)

// conceal makes an object of a part. A variable that is unset keeps the value that the same object has stored.
func (env *environment) conceal(part config.Part, stored object) (o object, err error) {
	o.Part = part
	switch part.Kind {
	case connections:
		var url string
		if url, err = env.takeSecret(&o, "url", stored); url != "" {
			o.Variables = map[string]string{referenceAt(o, "url"): url}
		}
	case users:
		var given string
		if given, err = env.takeSecret(&o, "password", stored); err == nil {
			o.verifier = verifierFor(given, stored.verifier)
		}
	}
	if err != nil {
		return o, err
	}
	rest := o
	if part.Kind == users { // the password's own variable is not kept
		if rest, err = o.with(config.Fields{"password": nil}); err != nil {
			return o, err
		}
	}
	for _, name := range rest.References() {
		if _, done := o.Variables[name]; done || !env.wasRead(name) {
			continue
		}
		if o.Variables == nil {
			o.Variables = map[string]string{}
		}
		if o.Variables[name], err = env.value(name, o, stored); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (env *environment) wasRead(name string) bool {
	_, ok := env.set[name]
	return ok || env.unset[name]
}

func (env *environment) value(name string, o, stored object) (string, error) {
	if value, ok := env.set[name]; ok {
		return value, nil
	}
	if value, ok := stored.Variables[name]; ok {
		return value, nil
	}
	return "", fmt.Errorf("%s: environment variable %s is not set", o.ref(), name)
}

// takeSecret gives the value of a field that is secret however it was written, and leaves one reference in its place.
func (env *environment) takeSecret(o *object, key string, stored object) (secret string, err error) {
	typed := textAt(*o, key)
	if typed == "" {
		return "", nil
	}
	if name := referenceAt(*o, key); name != "" {
		if o.Kind == users && env.unset[name] && name == referenceAt(stored, key) {
			return stored.verifier, nil
		}
		return env.value(name, *o, stored)
	}
	secret = config.Expand(typed, func(name string) string {
		value, failure := env.value(name, *o, object{})
		err = cmp.Or(err, failure)
		return value
	})
	if err == nil {
		*o, err = o.with(config.Fields{key: inventedReference(*o, key)})
	}
	return secret, err
}

func textAt(o object, key string) string {
	fields, _ := o.Fields() // an object that is absent has none
	text, _ := fields[key].(string)
	return text
}

// referenceAt is the variable's name, if a field is one reference and nothing else.
func referenceAt(o object, key string) string {
	if match := loneReference.FindStringSubmatch(textAt(o, key)); match != nil {
		return match[1]
	}
	return ""
}

// inventedReference stands for a secret that had no variable of its own. No two names give the same one.
func inventedReference(o object, key string) string {
	var name strings.Builder
	for _, c := range []byte(o.Name) {
		if 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' {
			name.WriteString(strings.ToUpper(string(c)))
		} else {
			fmt.Fprintf(&name, "x%02X", c)
		}
	}
	return fmt.Sprintf("${PORTICO_%s_%s}", name.String(), strings.ToUpper(key))
}
