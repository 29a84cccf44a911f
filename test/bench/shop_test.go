package bench

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/test/twins"
)

const (
	// analyst is the user whom the Data Keys bind.
	analyst = "analyst"
	// byRegion is the Data Key on most tables, and inRegions is what a peer writes in its place.
	byRegion  = "region = ANY(user_attribute('regions'))"
	inRegions = "region IN ('north', 'south', 'east')"
)

// keyed is a project of every table in the warehouses, with a Data Key on some.
func keyed(b *testing.B, warehouses twins.Warehouses, filters map[string]string) porticotest.Files {
	files := twins.Project(b, warehouses)
	files["keys.portico.yaml"] = `users:
  - name: ` + analyst + `
    password: ${PASSWORD}
    roles: [everything]
    attributes:
      regions: [north, south, east]
      modes: [AIR, MAIL, SHIP, TRUCK, RAIL]
      segments: [BUILDING, AUTOMOBILE, MACHINERY, HOUSEHOLD]
      priorities: [1-URGENT, 2-HIGH, 3-MEDIUM, 5-LOW]
data_keys:
`
	for table, filter := range filters {
		files["keys.portico.yaml"] += fmt.Sprintf("  - {name: own_%s, dataset: %[1]s, filter: %q}\n", table, filter)
	}
	return files
}

// byHand filters the tables that a query reads. Both warehouses plan such a WITH as they would a subquery in its place.
func byHand(statement, schema string, filters map[string]string) string {
	var with []string
	for _, table := range slices.Sorted(maps.Keys(filters)) {
		with = append(with, fmt.Sprintf("%s AS NOT MATERIALIZED (SELECT * FROM %s.%[1]s WHERE %[3]s)", table, schema, filters[table]))
	}
	if rest, ok := strings.CutPrefix(strings.TrimSpace(statement), "WITH"); ok {
		statement = "," + rest
	}
	return "WITH " + strings.Join(with, ", ") + " " + statement
}

func onShopTables(filter string) map[string]string {
	return map[string]string{"customers": filter, "orders": filter, "tickets": filter}
}

// shop is testdata/shop.sql on PostgreSQL, and a project that serves it.
type shop struct {
	postgres  string
	customers int
	files     porticotest.Files
}

func newShop(b *testing.B) shop {
	s := shop{customers: sized(100_000)}
	s.postgres = pgtest.Database(b, strings.ReplaceAll(testdata(b, "shop.sql"), ":customers", strconv.Itoa(s.customers)), "VACUUM ANALYZE", "CHECKPOINT")
	s.files = keyed(b, twins.Warehouses{Postgres: s.postgres}, onShopTables(byRegion))
	s.files["shop.cml"] = testdata(b, "shop.cml")
	return s
}

func (s *server) analystURL(deployment string) string {
	return s.url(analyst, twins.Database(deployment))
}

func (s *server) connect(b *testing.B, deployment string) *pgconn.PgConn {
	return pgtest.Connect(b, s.analystURL(deployment))
}
