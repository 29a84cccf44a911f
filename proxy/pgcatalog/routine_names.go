package pgcatalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// routine is a function or an operator. A prefix operator's first argument is zero.
type routine struct {
	oid  uint32
	name qualified
	args []uint32
}

func isOperatorKind(kind string) bool { return strings.HasPrefix(kind, "regoper") }

// hasArguments reports whether a reg* type's text lists the arguments.
func hasArguments(kind string) bool { return kind == "regprocedure" || kind == "regoperator" }

func routineByOID(kind string, oid uint32) (routine, bool) {
	if row, ok := operatorFacts()[oid]; ok && isOperatorKind(kind) {
		return routine{oid, qualified{pgCatalog, row.Text("oprname")}, []uint32{row.OID("oprleft"), row.OID("oprright")}}, true
	}
	if fn := types.FunctionByOID(oid); fn != nil && !isOperatorKind(kind) {
		args := oidsOf(fn.Args)
		if strings.HasPrefix(fn.Name, "_pg_truetyp") { // package types has record in place of these row types
			args = []uint32{system().byOID[attributeClassOID].rowType, system().byOID[typeClassOID].rowType}
		}
		return routine{oid, qualified{fn.Schema, fn.Name}, args}, true
	}
	return routine{}, false
}

func overloads(kind string, schemas []string, name string) (routines []routine) {
	add := func(oid uint32) {
		if r, ok := routineByOID(kind, oid); ok && r.name.name == name && slices.Contains(schemas, r.name.schema) {
			routines = append(routines, r)
		}
	}
	if isOperatorKind(kind) {
		for oid := range operatorFacts() {
			add(oid)
		}
		return routines
	}
	for _, fn := range types.Functions(name) {
		add(fn.OID)
	}
	return routines
}

func (s *Session) routineName(kind string, oid uint32) string {
	r, ok := routineByOID(kind, oid)
	if !ok {
		return ""
	}
	name := either(isOperatorKind(kind), r.name.name, quotedPath(r.name.name))
	if n := len(overloads(kind, s.path(), r.name.name)); n == 0 || n > 1 && !hasArguments(kind) {
		name = r.name.schema + "." + name
	}
	if !hasArguments(kind) {
		return name
	}
	args := make([]string, len(r.args))
	for i, arg := range r.args {
		args[i] = either(arg == 0, "NONE", s.typeName(arg, nil))
	}
	return name + "(" + strings.Join(args, ",") + ")"
}

var (
	withArguments = regexp.MustCompile(`(?s)^((?:"[^"]*"|[^"(])*)\((.*)\)\s*$`)
	argument      = regexp.MustCompile(`(?:"[^"]*"|\([^)]*\)|[^,])+`)
)

func (s *Session) routineNamed(kind, text string) (uint32, error) {
	name, args := text, []uint32(nil)
	if hasArguments(kind) {
		match := withArguments.FindStringSubmatch(text)
		if match == nil {
			return 0, sqlerr.New(pgerrcode.InvalidTextRepresentation, "expected a list of argument types in parentheses")
		}
		var err error
		if args, err = s.argumentTypes(match[2]); err != nil {
			return 0, err
		}
		name = match[1]
	}
	wanted, err := s.seek(name)
	if err != nil {
		return 0, err
	}
	matches := slices.DeleteFunc(overloads(kind, wanted.schemas, wanted.name), func(r routine) bool {
		return hasArguments(kind) && !slices.Equal(r.args, args)
	})
	switch noun := either(isOperatorKind(kind), "operator", "function"); len(matches) {
	case 0:
		return found(0, pgerrcode.UndefinedFunction, noun, text)
	case 1:
		return matches[0].oid, nil
	default:
		return 0, sqlerr.New(pgerrcode.AmbiguousFunction, `more than one %s named "%s"`, noun, text)
	}
}

func (s *Session) argumentTypes(list string) (oids []uint32, err error) {
	for _, text := range argument.FindAllString(strings.TrimSpace(list), -1) {
		var oid uint32
		if !strings.EqualFold(strings.TrimSpace(text), "none") {
			if oid, err = s.typeNamed(text); err != nil {
				return nil, err
			}
		}
		oids = append(oids, oid)
	}
	return oids, nil
}
