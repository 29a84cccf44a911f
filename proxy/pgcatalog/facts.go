package pgcatalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"portico/catalog"
	"portico/internal/types"
)

const (
	pgCatalog         = "pg_catalog"
	informationSchema = "information_schema"
)

// OIDs that are the same in every PostgreSQL.
const (
	heapOID              = 2
	ownerOID             = 10
	pgCatalogOID         = 11
	btreeOID             = 403
	cCollationOID        = 950
	typeClassOID         = 1247
	attributeClassOID    = 1249
	relationClassOID     = 1259
	databaseClassOID     = 1262
	defaultTablespaceOID = 1663
	globalTablespaceOID  = 1664
	constraintClassOID   = 2606
	schemaClassOID       = 2615
	utf8Encoding         = 6
)

// facts is a generated table, by the OID in its first column.
type facts map[uint32]types.Row

func readFacts(tables ...string) func() facts {
	return sync.OnceValue(func() facts {
		byOID := facts{}
		for _, table := range tables {
			for row := range types.Rows(table) {
				byOID[row.OID(row.Columns()[0])] = row
			}
		}
		return byOID
	})
}

var (
	typeFacts       = readFacts("pg_type", "domains")
	signatureFacts  = readFacts("signatures")
	operatorFacts   = readFacts("pg_operator")
	collationFacts  = readFacts("pg_collation")
	opclassFacts    = readFacts("pg_opclass")
	opfamilyFacts   = readFacts("pg_opfamily")
	languageFacts   = readFacts("pg_language")
	tablespaceFacts = readFacts("pg_tablespace")
	schemaFacts     = readFacts("pg_namespace")
	encodingFacts   = readFacts("encodings")
)

// find gives the OID of the row that has a text in a column, or zero.
func (f facts) find(column, text string) uint32 {
	for oid, row := range f {
		if row.Text(column) == text {
			return oid
		}
	}
	return 0
}

type qualified struct{ schema, name string }

// systemRelation is one of PostgreSQL's own relations.
type systemRelation struct {
	Relation
	rowType, arrayType uint32
	isShared           bool
	// declared are the columns' types in pg_attribute. A query sees a domain as its base type.
	declared []uint32
	dataset  *catalog.Dataset
}

type systemRelations struct {
	all    []*systemRelation
	byName map[qualified]*systemRelation
	byOID  map[uint32]*systemRelation
}

var system = sync.OnceValue(func() systemRelations {
	s := systemRelations{byName: map[qualified]*systemRelation{}, byOID: map[uint32]*systemRelation{}}
	for row := range types.Rows("relations") {
		r := &systemRelation{
			Relation: Relation{OID: row.OID("oid"), Schema: row.Text("nspname"), Name: row.Text("relname"), Kind: Kind(row.Text("relkind"))},
			rowType:  row.OID("reltype"), arrayType: row.OID("typarray"), isShared: row.Flag("relisshared"),
		}
		s.all, s.byName[qualified{r.Schema, r.Name}], s.byOID[r.OID] = append(s.all, r), r, r
	}
	for row := range types.Rows("columns") {
		r, declared := s.byOID[row.OID("attrelid")], row.OID("atttypid")
		r.Columns = append(r.Columns, &catalog.Column{Name: row.Text("attname"), Type: baseType(declared), NotNull: row.Flag("attnotnull")})
		r.declared = append(r.declared, declared)
	}
	for _, r := range s.all {
		r.dataset = &catalog.Dataset{OID: r.OID, Schema: r.Schema, Name: r.Name, Columns: r.Columns}
	}
	return s
})

// baseType reads the one array of rows that a system relation has as anyarray.
func baseType(oid uint32) types.Spec {
	if row, ok := typeFacts()[oid]; ok && row.Text("typtype") == "d" {
		return types.Spec{Type: types.ByOID(row.OID("typbasetype")), Mod: int32(row.Number("typtypmod"))}
	}
	return cmp.Or(types.ByOID(oid), types.Named("anyarray")).Plain()
}

// btreeClasses are the operator classes that order keys, by type.
var btreeClasses = sync.OnceValue(func() map[uint32]uint32 {
	byType := map[uint32]uint32{}
	for oid, row := range opclassFacts() {
		if row.OID("opcmethod") == btreeOID && row.Flag("opcdefault") {
			byType[row.OID("opcintype")] = oid
		}
	}
	return byType
})

// keyType is the type whose operators compare a key column.
func keyType(column *catalog.Column) *types.Type {
	switch t := column.Type.Type; {
	case t == types.Varchar:
		return types.Text
	case t.Elem != nil:
		return types.Named("anyarray")
	default:
		return t
	}
}

var equalityOperators = sync.OnceValue(func() map[[2]uint32]uint32 {
	byTypes := map[[2]uint32]uint32{}
	for oid, row := range operatorFacts() {
		if row.Text("oprname") == "=" {
			byTypes[[2]uint32{row.OID("oprleft"), row.OID("oprright")}] = oid
		}
	}
	return byTypes
})

func isSystemSchema(schema string) bool { return schema == pgCatalog || schema == informationSchema }

// isAmong reports whether a list of words has one.
func isAmong(word, words string) bool { return slices.Contains(strings.Fields(words), word) }
