package bind

import (
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
)

// TypeOf resolves a type's name.
func TypeOf(name *pg.TypeName) (types.Spec, error) {
	b := &binder{}
	spec := b.typeName(name)
	return spec, b.err
}

// informationSchemaTypes are the domains of information_schema, which Portico treats as their base types.
var informationSchemaTypes = map[string]string{
	"sql_identifier": "name", "character_data": "varchar", "yes_or_no": "varchar", "cardinal_number": "int4", "time_stamp": "timestamptz",
}

func (b *binder) typeName(node *pg.TypeName) types.Spec {
	path := names(node.Names)
	var t *types.Type
	switch schema, name := b.qualified(path, node.Location); schema {
	case "", systemSchema:
		t = types.Named(name)
	case "information_schema":
		t = types.Named(informationSchemaTypes[name])
	}
	if t != nil && node.ArrayBounds != nil {
		t = t.Array
	}
	if t == nil || node.Setof || node.PctType {
		b.fail(node.Location, pgerrcode.UndefinedObject, "type %q does not exist", strings.Join(path, "."))
		return types.Text.Plain()
	}
	numbers := make([]int32, len(node.Typmods))
	for i, modifier := range node.Typmods {
		if modifier.GetAConst().GetIval() == nil {
			b.fail(node.Location, pgerrcode.SyntaxError, "type modifiers must be integers")
		}
		numbers[i] = modifier.GetAConst().GetIval().GetIval()
	}
	spec, err := t.With(numbers...)
	if err != nil {
		b.report(node.Location, err)
		return t.Plain()
	}
	return spec
}
