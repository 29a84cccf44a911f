package engine_test

import (
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/porticotest"
	"portico/internal/sqlerr"
	"portico/proxy/engine"
)

// What the engine does for security and resolution is tested from the outside, in test/security.
var project = porticotest.Files{
	"init.sql": "CREATE TABLE stored AS SELECT i::int AS id, 'n' || i AS name, date '2024-01-01' + i::int AS day FROM range(1, 40) t (i)",
	"portico.yaml": `
workspace: shop
connections: [{name: duck, type: duckdb, init: [init.sql]}]
deployments: [{name: live, default: true}, {name: staging}]
datasets:
  - {name: items, primary_connection: duck, table: stored, columns: [{name: id, type: integer}, {name: name, type: text}, {name: day, type: date}]}
roles: [{name: reader, deployments: [live], read: "*"}]
users: [{name: reader, password: "${PASSWORD}", roles: [reader]}]
`}

func TestStatementsOfOneShapeKeepTheirOwnMeaning(t *testing.T) {
	conn := porticotest.Start(t, project).Connect(t, "reader", "shop")
	for range 2 { // cold, then from the cache
		for _, c := range [][2]string{
			{"SELECT name FROM items WHERE id = 1", "n1"},
			{"SELECT name FROM items WHERE id = 2", "n2"},
			{"SELECT name FROM items WHERE id = 2.0", "n2"},
			{"SELECT name FROM items WHERE id = '3'", "n3"},
			{"SELECT name FROM items WHERE id = 'x'", "22P02"},
			{"SELECT id + 1 FROM items WHERE id = 1", "2"},
			{"SELECT id + 5 FROM items WHERE id = 1", "6"},
			{"SELECT id + 5 FROM items WHERE id = 2", "7"},
			{"SELECT id, -id FROM items WHERE id < 3 ORDER BY 1", "1"},
			{"SELECT id, -id FROM items WHERE id < 3 ORDER BY 2", "2"},
			{"SELECT id FROM items WHERE day = '02/01/2024'", "31"},
			{"SET DateStyle = DMY", ""},
			{"SELECT id FROM items WHERE day = '02/01/2024'", "1"},
			{"SET search_path = public", ""},
			{"SELECT name FROM items WHERE id = 1", "42P01"},
			{"RESET ALL", ""},
		} {
			answer := oracle.MustAsk(t, conn, oracle.Simple, c[0])
			got := answer.Code()
			if len(answer.Rows) > 0 {
				got = string(answer.Rows[0][0])
			}
			if got != c[1] {
				t.Errorf("%s gives %s; want %s", c[0], answer, c[1])
			}
		}
	}
}

func TestWarehouseSQL(t *testing.T) {
	workspace := porticotest.Workspace(t, project)
	if sql, err := engine.WarehouseSQL(workspace, "reader", "", "SELECT id FROM items"); err != nil || !strings.Contains(sql, `"stored"`) {
		t.Errorf("got %q, %v", sql, err)
	}
	for _, c := range [][4]string{
		{"nobody", "", "SELECT 1", "42704"},
		{"reader", "staging", "SELECT 1", "3D000"},
		{"reader", "", "SELECT 1; SELECT 2", "0A000"},
		{"reader", "", "SHOW ALL", "0A000"},
	} {
		if _, err := engine.WarehouseSQL(workspace, c[0], c[1], c[2]); sqlerr.Code(err) != c[3] {
			t.Errorf("%v gives %v", c, err)
		}
	}
}
