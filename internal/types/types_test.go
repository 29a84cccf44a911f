package types_test

import (
	"fmt"
	"testing"

	"portico/internal/pgtest"
	"portico/internal/types"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestModifiersAreEncodedAndPrintedAsPostgreSQLDoes(t *testing.T) {
	conn := pgtest.Connect(t, pgtest.Database(t))
	for _, c := range []struct {
		name    string
		numbers []int32
	}{
		{"numeric", []int32{10, 2}}, {"numeric", []int32{5}}, {"numeric", []int32{3, -2}}, {"_numeric", []int32{7, 7}},
		{"varchar", []int32{9}}, {"bpchar", []int32{1}}, {"bpchar", nil}, {"bit", []int32{3}}, {"bit", nil}, {"char", nil},
		{"timestamptz", []int32{0}}, {"time", []int32{3}}, {"int2vector", nil}, {"_int4", nil},
		{"interval", []int32{7176, 2}}, {"interval", []int32{6}}, {"interval", []int32{types.AllIntervalFields, 1}},
	} {
		spec, err := types.Named(c.name).With(c.numbers...)
		if err != nil {
			t.Fatal(err)
		}
		result := conn.ExecParams(t.Context(), fmt.Sprintf("SELECT NULL::%s, format_type(%d, %d)", spec, spec.OID, spec.Mod), nil, nil, nil, nil).Read()
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		field, printed := result.FieldDescriptions[0], string(result.Rows[0][1])
		if field.DataTypeOID != spec.OID || field.TypeModifier != spec.Mod || printed != spec.String() {
			t.Errorf("%s has modifier %d; PostgreSQL has %s and %d", spec, spec.Mod, printed, field.TypeModifier)
		}
	}
}
