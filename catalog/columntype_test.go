package catalog

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/pgtest"
)

func TestColumnTypesAreReadAsPostgreSQLReadsThem(t *testing.T) {
	cases, err := os.ReadFile("testdata/types.txt")
	if err != nil {
		t.Fatal(err)
	}
	server, err := pgtest.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	conn, err := pgconn.Connect(t.Context(), server.URL("postgres"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	for name := range strings.SplitSeq(strings.TrimSpace(string(cases)), "\n") {
		got, want := "an error", "an error"
		if described, err := conn.Prepare(t.Context(), "", "SELECT CAST(NULL AS "+name+")", nil); err == nil {
			want = fmt.Sprint(described.Fields[0].DataTypeOID, described.Fields[0].TypeModifier)
		}
		if spec, err := parseType(name); err == nil {
			got = fmt.Sprint(spec.OID, spec.Mod)
		}
		if got != want {
			t.Errorf("%s is %s, and in PostgreSQL %s", name, got, want)
		}
	}
}

func TestColumnTypesOfCML(t *testing.T) {
	for name, want := range map[string]string{"String": "text", "string[]": "text[]", "datetime(3)": "timestamp(3) without time zone"} {
		if spec, err := parseType(name); err != nil || spec.String() != want {
			t.Errorf("%s is %v (%v), want %s", name, spec, err, want)
		}
	}
}
