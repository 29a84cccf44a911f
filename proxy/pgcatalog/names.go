package pgcatalog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/builtin"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// OID implements value.ObjectNames.
func (s *Session) OID(kind *types.Type, text string) (int64, error) {
	var oid uint32
	var err error
	switch kind.Name {
	case "regclass":
		oid, err = s.relationNamed(text)
	case "regtype":
		oid, err = s.typeNamed(text)
	case "regproc", "regprocedure", "regoper", "regoperator":
		oid, err = s.routineNamed(kind.Name, text)
	case "regnamespace":
		oid, err = plainlyNamed(text, s.schemaNamed)
	case "regrole":
		oid, err = plainlyNamed(text, s.roleNamed)
	case "regcollation":
		oid, err = s.collationNamed(text)
	default:
		err = sqlerr.Unsupported("a name of type %s", kind)
	}
	return int64(oid), err
}

// Name implements value.ObjectNames. An object that does not exist is shown by its number.
func (s *Session) Name(kind *types.Type, number int64) string {
	name := ""
	switch oid := uint32(number); kind.Name {
	case "regclass":
		name = s.relationName(oid)
	case "regtype":
		name = s.typeName(oid, nil)
	case "regproc", "regprocedure", "regoper", "regoperator":
		name = s.routineName(kind.Name, oid)
	case "regnamespace":
		name = quotedPath(s.schemaName(oid))
	case "regrole":
		name = quotedPath(s.roleName(oid))
	case "regcollation":
		if row, ok := collationFacts()[oid]; ok {
			name = quotedPath(row.Text("collname"))
		}
	}
	return either(name != "", name, strconv.FormatInt(number, 10))
}

// quotedPath joins the parts that are not empty.
func quotedPath(parts ...string) string {
	var quoted []string
	for _, part := range parts {
		if part != "" {
			quoted = append(quoted, builtin.QuoteIdent(part))
		}
	}
	return strings.Join(quoted, ".")
}

var namePart = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|([^\s."][^\s.]*))\s*(\.|$)`)

// splitName reads a dotted name as the reg* types do, which take more characters unquoted than SQL does.
func splitName(text string) (parts []string, err error) {
	for more := true; more; {
		match := namePart.FindStringSubmatch(text)
		if match == nil {
			return nil, invalidName()
		}
		parts = append(parts, value.TruncateName(strings.ReplaceAll(match[1], `""`, `"`)+builtin.FoldName(match[2])))
		text, more = text[len(match[0]):], match[3] != ""
	}
	return parts, nil
}

func invalidName() error { return sqlerr.New(pgerrcode.InvalidName, "invalid name syntax") }

// sought is a name, and the schemas in which to look for it.
type sought struct {
	schemas       []string
	name, written string
}

func (s *Session) seek(text string) (sought, error) {
	parts, err := splitName(text)
	if err != nil {
		return sought{}, err
	}
	return s.seekParts(parts)
}

func (s *Session) seekParts(parts []string) (sought, error) {
	last, written := len(parts)-1, strings.Join(parts, ".")
	switch {
	case len(parts) > 3:
		return sought{}, sqlerr.New(pgerrcode.SyntaxError, "improper qualified name (too many dotted names): %s", written)
	case len(parts) == 3 && parts[0] != s.Connection.Database():
		return sought{}, sqlerr.New(pgerrcode.FeatureNotSupported, "cross-database references are not implemented: %s", written)
	case len(parts) == 1:
		return sought{s.path(), parts[0], written}, nil
	}
	_, err := s.schemaNamed(parts[last-1])
	return sought{parts[last-1 : last], parts[last], written}, err
}

// first gives the OID that the first of some schemas has for a name, or zero.
func first(schemas []string, name string, find func(qualified) uint32) uint32 {
	for _, schema := range schemas {
		if oid := find(qualified{schema, name}); oid != 0 {
			return oid
		}
	}
	return 0
}

// shortest names an object, with its schema only if the search path would not find it.
func (s *Session) shortest(oid uint32, name qualified, find func(qualified) uint32) string {
	return quotedPath(either(first(s.path(), name.name, find) == oid, "", name.schema), name.name)
}

func found(oid uint32, code, noun, name string) (uint32, error) {
	if oid == 0 {
		return 0, sqlerr.New(code, `%s "%s" does not exist`, noun, name)
	}
	return oid, nil
}

func plainlyNamed(text string, find func(string) (uint32, error)) (uint32, error) {
	parts, err := splitName(text)
	if err != nil || len(parts) > 1 {
		return 0, invalidName()
	}
	return find(parts[0])
}

func (s *Session) schemaNamed(name string) (uint32, error) {
	return found(s.index().schemas[name], pgerrcode.InvalidSchemaName, "schema", name)
}

func (s *Session) schemaName(oid uint32) string {
	for name, own := range s.index().schemas {
		if own == oid {
			return name
		}
	}
	return ""
}

func (s *Session) roleNamed(name string) (uint32, error) {
	return found(s.roleOID(name), pgerrcode.UndefinedObject, "role", name)
}

func (s *Session) collationNamed(text string) (uint32, error) {
	wanted, err := s.seek(text)
	if err != nil {
		return 0, err
	}
	oid := either(slices.Contains(wanted.schemas, pgCatalog), collationFacts().find("collname", wanted.name), 0)
	return found(oid, pgerrcode.UndefinedObject, "collation", wanted.written)
}

func (s *Session) findRelation(name qualified) uint32 {
	switch t := s.seen(s.index().byName[name]); {
	case t != nil && t.Name == name.name:
		return t.oid
	case t != nil && t.primary != nil:
		return t.keyIndex
	}
	return 0
}

func (s *Session) relationNamed(text string) (uint32, error) {
	wanted, err := s.seek(text)
	if err != nil {
		return 0, err
	}
	return found(first(wanted.schemas, wanted.name, s.findRelation), pgerrcode.UndefinedTable, "relation", wanted.written)
}

// classOf names a row of pg_class.
func (s *Session) classOf(oid uint32) (qualified, bool) {
	t := s.class(oid)
	if t == nil {
		return qualified{}, false
	}
	if t.oid != oid {
		return qualified{t.Schema, t.keyName()}, true
	}
	return qualified{t.Schema, t.Name}, true
}

func (s *Session) relationName(oid uint32) string {
	if name, ok := s.classOf(oid); ok {
		return s.shortest(oid, name, s.findRelation)
	}
	return ""
}
