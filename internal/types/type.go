// Package types is PostgreSQL's built-in types, functions, operators and casts, read from tables
// generated out of a real server. Everything in it is immutable.
package types

// Category is pg_type.typcategory, which steers the choice among overloads.
type Category byte

// The categories that Portico tells apart.
const (
	ArrayCategory    Category = 'A'
	DateTimeCategory Category = 'D'
	NumericCategory  Category = 'N'
	PseudoCategory   Category = 'P'
	StringCategory   Category = 'S'
)

// Type is a row of pg_type. Pointers to built-in types are unique, so == compares them;
// only the row types that RecordOf makes share an OID.
type Type struct {
	OID  uint32
	Name string // as in pg_type: int4
	// SQLName is the name in messages: integer.
	SQLName    string
	Len        int16
	Category   Category
	Preferred  bool
	Pseudo     bool
	Collatable bool
	// Elem is set for arrays, int2vector and oidvector. Array is the array of this type, if any.
	Elem, Array *Type
	// Subtype is a range's element, or a multirange's range. Multirange is set for ranges.
	Subtype, Multirange *Type
	// Fields are the columns of a row type whose shape is known.
	Fields []Field
}

// Field is a column of a row type.
type Field struct {
	Name string
	Type Spec
}

var typesByOID, typesByName = loadTypes()

// The types that code refers to by name.
var (
	Bool        = Named("bool")
	Bytea       = Named("bytea")
	Char        = Named("char")
	Name        = Named("name")
	Int2        = Named("int2")
	Int4        = Named("int4")
	Int8        = Named("int8")
	Float4      = Named("float4")
	Float8      = Named("float8")
	Numeric     = Named("numeric")
	Text        = Named("text")
	Varchar     = Named("varchar")
	BPChar      = Named("bpchar")
	Date        = Named("date")
	Time        = Named("time")
	TimeTZ      = Named("timetz")
	Timestamp   = Named("timestamp")
	TimestampTZ = Named("timestamptz")
	Interval    = Named("interval")
	UUID        = Named("uuid")
	JSON        = Named("json")
	JSONB       = Named("jsonb")
	Bit         = Named("bit")
	Varbit      = Named("varbit")
	OID         = Named("oid")
	Int2Vector  = Named("int2vector")
	OIDVector   = Named("oidvector")
	Record      = Named("record")
	Void        = Named("void")
	Unknown     = Named("unknown")
	Any         = Named("any")
)

func loadTypes() (map[uint32]*Type, map[string]*Type) {
	byOID, byName := map[uint32]*Type{}, map[string]*Type{}
	rows := Rows("pg_type")
	for row := range rows {
		t := &Type{
			OID: row.OID("oid"), Name: row.Text("typname"), SQLName: row.Text("sql_name"),
			Len: int16(row.Number("typlen")), Category: Category(row.Text("typcategory")[0]),
			Preferred: row.Flag("typispreferred"), Pseudo: row.Text("typtype") == "p",
			Collatable: row.OID("typcollation") != 0,
		}
		byOID[t.OID], byName[t.Name] = t, t
	}
	for row := range rows {
		t := byOID[row.OID("oid")]
		t.Array = byOID[row.OID("typarray")]
		if t.Len < 0 { // name and point have an element type without being arrays
			t.Elem = byOID[row.OID("typelem")]
		}
	}
	for row := range Rows("pg_range") {
		t := byOID[row.OID("rngtypid")]
		t.Subtype, t.Multirange = byOID[row.OID("rngsubtype")], byOID[row.OID("rngmultitypid")]
		t.Multirange.Subtype = t
	}
	return byOID, byName
}

// Named finds a type by its name in pg_type, or returns nil.
func Named(name string) *Type { return typesByName[name] }

// ByOID finds a type, or returns nil.
func ByOID(oid uint32) *Type { return typesByOID[oid] }

// RecordOf is the row type with these fields. Its Array is the array of such rows.
func RecordOf(fields []Field) *Type {
	record, array := *Record, *Record.Array
	record.Fields, record.Array, array.Elem = fields, &array, &record
	return &record
}

// IsRecord reports whether t is a row type.
func (t *Type) IsRecord() bool { return t.OID == Record.OID }

// IsInteger reports whether t is smallint, integer or bigint.
func (t *Type) IsInteger() bool { return t == Int2 || t == Int4 || t == Int8 }

// IsFloat reports whether t is real or double precision.
func (t *Type) IsFloat() bool { return t == Float4 || t == Float8 }

// IsObjectName reports whether t is regclass or one of its kin: an OID inside, a name as text.
func (t *Type) IsObjectName() bool { return len(t.Name) > 3 && t.Name[:3] == "reg" }

func (t *Type) String() string { return t.SQLName }
