package pgcatalog_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"portico/internal/porticotest"
)

// ownOID matches the OIDs of tables, types, roles and databases: Portico's are hashes, and PostgreSQL's count from 16384.
var ownOID = regexp.MustCompile(`\b(16[3-9]\d\d|\d{7,10})\b`)

func withoutOIDs(a answer, inOrder bool) []string {
	lines := strings.Split(ownOID.ReplaceAllString(a.String(), "OID"), "\n")
	if !inOrder {
		slices.Sort(lines[1:])
	}
	return lines
}

// TestCases compares ann's answers with PostgreSQL's. The keys are compared with what their owner is told.
func TestCases(t *testing.T) {
	portico := porticotest.Start(t, project(t))
	conn, asUser, asOwner := portico.Connect(t, "ann", "shop"), judge(t, "ann"), judge(t, "portico")
	all := cases(t)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.Run(name, func(t *testing.T) {
			sql, reference := all[name], asUser
			if strings.HasPrefix(name, "keys/") {
				reference = asOwner
			}
			got, want := ask(t, conn, sql), ask(t, reference, sql)
			if fails := strings.Contains(name, "fails"); fails != (want.err != nil) {
				t.Fatalf("PostgreSQL says: %v", want.err)
			}
			inOrder := endsInOrder.MatchString(sql)
			gotLines, wantLines := withoutOIDs(got, inOrder), withoutOIDs(want, inOrder)
			for i := range max(len(gotLines), len(wantLines)) {
				if g, w := append(gotLines[i:], "the end")[0], append(wantLines[i:], "the end")[0]; g != w {
					t.Fatalf("line %d (%v)\n got %s\nwant %s", i, got.err, g, w)
				}
			}
		})
	}
}

// TestEveryRelationHasItsColumns also runs every source of rows.
func TestEveryRelationHasItsColumns(t *testing.T) {
	conn, reference := porticotest.Start(t, project(t)).Connect(t, "ann", "shop"), judge(t, "postgres")
	for _, name := range ask(t, reference, systemRelations).rows() {
		got, want := ask(t, conn, "TABLE "+name), ask(t, reference, "SELECT * FROM "+name+" LIMIT 0")
		// The one column that is an array of rows is described as anyarray.
		if header := strings.Replace(want.lines[0], "stxdexpr:10028", "stxdexpr:2277", 1); got.lines[0] != header {
			t.Errorf("%s (%v)\n got %s\nwant %s", name, got.err, got.lines[0], header)
		}
	}
}

const systemRelations = `SELECT relnamespace::regnamespace || '.' || relname FROM pg_class WHERE oid < 16384 AND relkind IN ('r', 'v')`
