package pgcatalog

import (
	"fmt"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/rewrite/bind"
	"portico/rewrite/parse"
)

// typeOf names a row of pg_type, and gives its element if it is an array.
func (s *Session) typeOf(oid uint32) (name qualified, element uint32, ok bool) {
	if row, ok := typeFacts()[oid]; ok {
		schema := either(row.OID("typnamespace") == pgCatalogOID, pgCatalog, informationSchema)
		isArray := row.Text("typname")[0] == '_'
		return qualified{schema, row.Text("typname")}, either(isArray, row.OID("typelem"), 0), true
	}
	switch t := s.owning(oid); {
	case t != nil && oid == t.rowType:
		return qualified{t.Schema, t.Name}, 0, true
	case t != nil && oid == t.arrayType:
		return qualified{t.Schema, t.arrayName()}, t.rowType, true
	}
	return qualified{}, 0, false
}

func (s *Session) findType(name qualified) uint32 {
	if t := types.Named(name.name); t != nil && name.schema == pgCatalog {
		return t.OID
	}
	if t := s.seen(s.index().byType[name]); t != nil {
		return either(t.Name == name.name, t.rowType, t.arrayType)
	}
	if name.schema == informationSchema && types.Named(name.name) == nil {
		return typeFacts().find("typname", name.name)
	}
	return 0
}

// typeName is format_type's text, or empty for a type that does not exist. The modifier may be nil.
func (s *Session) typeName(oid uint32, modifier *int32) string {
	name, element, ok := s.typeOf(oid)
	switch t := types.ByOID(oid); {
	case !ok:
		return ""
	case element != 0:
		return s.typeName(element, modifier) + "[]"
	case t == nil:
		return s.shortest(oid, name, s.findType)
	case modifier == nil:
		return t.SQLName
	case *modifier < 0 || typeFacts()[oid].OID("typmodout") != 0:
		return types.Spec{Type: t, Mod: *modifier}.String()
	case t.SQLName == t.Name:
		return fmt.Sprintf("%s(%d)", t.SQLName, *modifier)
	default:
		return t.SQLName
	}
}

func (s *Session) typeNamed(text string) (uint32, error) {
	node, err := parse.Expression("NULL::" + text)
	if err != nil || !node.GetTypeCast().GetArg().GetAConst().GetIsnull() {
		return 0, sqlerr.New(pgerrcode.SyntaxError, `invalid type name "%s"`, text)
	}
	written := node.GetTypeCast().TypeName
	var parts []string
	for _, part := range written.Names {
		parts = append(parts, part.GetString_().GetSval())
	}
	wanted, err := s.seekParts(parts)
	if err != nil {
		return 0, err
	}
	oid := first(wanted.schemas, wanted.name, s.findType)
	if types.ByOID(oid) != nil {
		written.Location, written.Names = -1, written.Names[len(parts)-1:]
		if _, err := bind.TypeOf(written); err != nil { // its modifiers must be valid
			return 0, err
		}
	}
	if written.ArrayBounds != nil {
		oid = s.arrayOf(oid)
	}
	return found(oid, pgerrcode.UndefinedObject, "type", wanted.written)
}

func (s *Session) arrayOf(oid uint32) uint32 {
	if row, ok := typeFacts()[oid]; ok {
		return row.OID("typarray")
	}
	if t := s.owning(oid); t != nil && oid == t.rowType {
		return t.arrayType
	}
	return 0
}
