// Package security proves that nothing a user receives depends on data hidden from them.
package security

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"portico/drivers"
	"portico/drivers/drivertest"
	"portico/drivers/duckdb"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/internal/types"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func read(t testing.TB, name string) string {
	t.Helper()
	return string(drivertest.Must(os.ReadFile(filepath.Join("testdata", name)))(t))
}

// store is a deployment, and the one connection that holds its tables.
type store struct {
	name string
	// planner has the settings of a PostgreSQL connection.
	planner string
}

var stores = []store{
	{"postgres", "jit=off"},
	{"indexed", "jit=off&plan_cache_mode=force_generic_plan&enable_seqscan=off&enable_mergejoin=off"},
	{"parallel", "jit=off&parallel_setup_cost=0&parallel_tuple_cost=0&min_parallel_table_scan_size=64kB&max_parallel_workers_per_gather=1&enable_hashjoin=off"},
	{name: "duckdb"},
	{name: "parquet"},
}

func (s store) isDuckDB() bool { return s.planner == "" }

// warehouses hold the same tables, each named canary_schema.canary_DATASET.
type warehouses struct {
	url, dir string
	datasets []string
}

// load runs a script on PostgreSQL and on DuckDB, and copies DuckDB's tables to Parquet.
func load(t testing.TB, postgres, duck string, datasets ...string) warehouses {
	t.Helper()
	w := warehouses{pgtest.Database(t, postgres, "ANALYZE"), t.TempDir(), datasets}
	duck = fmt.Sprintf("ATTACH '%s/canary.duckdb'; USE canary; %s;", w.dir, duck)
	for _, dataset := range datasets {
		duck += fmt.Sprintf("COPY canary_schema.canary_%[1]s TO '%[2]s/canary_%[1]s.parquet';", dataset, w.dir)
	}
	writer := drivertest.Must(duckdb.Open(duckdb.Options{Init: []duckdb.Script{{Name: "fixture", SQL: duck + "USE memory; DETACH canary"}}}))(t)
	defer writer.Close()
	drivertest.Must(drivers.Collect(t.Context(), writer, drivertest.Request("SELECT 1", types.Int4)))(t)
	return w
}

// files map every dataset in every store, and give the role reader all of them.
func (w warehouses) files(readable ...string) porticotest.Files {
	var connections, deployments, mappings string
	views := "CREATE SCHEMA canary_schema;"
	for _, dataset := range w.datasets {
		views += fmt.Sprintf("CREATE VIEW canary_schema.canary_%[1]s AS FROM '%[2]s/canary_%[1]s.parquet';", dataset, w.dir)
	}
	for i, s := range stores {
		settings := fmt.Sprintf("type: postgres, url: '%s&%s'", w.url, s.planner)
		switch s.name {
		case "duckdb":
			settings = fmt.Sprintf("type: duckdb, path: '%s/canary.duckdb'", w.dir)
		case "parquet":
			settings = "type: duckdb, init: [views.sql]"
		}
		connections += fmt.Sprintf("  - {name: canary_%s, schema: canary_schema, %s}\n", s.name, settings)
		deployments += fmt.Sprintf("  - {name: %s, default: %t}\n", s.name, i == 0)
		for _, dataset := range w.datasets {
			mappings += fmt.Sprintf("  - {deployment: %[1]s, connection: canary_%[1]s, dataset: %[2]s, physical_table: canary_%[2]s}\n", s.name, dataset)
		}
	}
	return porticotest.Files{"views.sql": views, "stores.portico.yaml": fmt.Sprintf(
		"connections:\n%sdeployments:\n%smappings:\n%sroles: [{name: reader, deployments: '*', read: [%s]}]\n",
		connections, deployments, mappings, strings.Join(readable, ", "))}
}

// keyed is a user, and the key that binds that user alone. In filter, $dataset is the dataset's name.
type keyed struct {
	user, filter, attributes string
}

// access declares the users, and their keys on each of the datasets. The user unbound has no key.
// Each user has a twin, such as member_luminary, who may read the warehouse's SQL.
func access(users []keyed, datasets ...string) string {
	roles, logins, keys := "  - {name: unbound}\n", "  - {name: unbound, password: '${PASSWORD}', roles: [reader, unbound]}\n", ""
	for _, u := range users {
		roles += fmt.Sprintf("  - {name: %s}\n", u.user)
		for suffix, role := range map[string]string{"": "", "_luminary": ", luminary"} {
			logins += fmt.Sprintf("  - {name: %s%s, password: '${PASSWORD}', roles: [reader, %[1]s%[3]s], attributes: {%s}}\n", u.user, suffix, role, u.attributes)
		}
		except := "unbound"
		for _, other := range users {
			if other != u {
				except += ", " + other.user
			}
		}
		for _, dataset := range datasets {
			keys += fmt.Sprintf("  - {name: canary_%s_%s, dataset: %[2]s, filter: %q, except: [%s]}\n",
				u.user, dataset, strings.ReplaceAll(u.filter, "$dataset", dataset), except)
		}
	}
	return "roles:\n" + roles + "users:\n" + logins + "data_keys:\n" + keys
}

// restricted all see tenants 1 to 8, through keys that a planner treats differently.
var restricted = []keyed{
	{"listed", "tenant = ANY(user_attribute('tenants'))", "tenants: [1, 2, 3, 4, 5, 6, 7, 8]"},
	{"costly", "md5(md5(lower(tenant::text))) NOT IN (md5(md5(user_attribute('rival'))), 'canary', 'canary 2')", "rival: '9'"},
	{"member", "tenant IN (SELECT tenant FROM grants WHERE login = 'member')", ""},
	{"correlated", "EXISTS (SELECT FROM grants g WHERE g.tenant = $dataset.tenant AND g.login = user_attribute('login'))", "login: correlated"},
	{"scalar", "tenant <= (SELECT tenant FROM grants WHERE login = 'scalar')", ""},
}

// firm serves testdata/warehouse.sql, or its twin that lacks all that is hidden.
type firm struct {
	*porticotest.Portico
	warehouses
}

var hiddenLines = regexp.MustCompile(`(?m)^.*# hidden$`)

func startFirm(t testing.TB, full bool) firm {
	t.Helper()
	script, project := strings.ReplaceAll(read(t, "warehouse.sql"), "$full", fmt.Sprint(full)), read(t, "project.yaml")
	datasets := []string{"accounts", "entries", "kinds", "grants", "payroll"}
	if !full {
		project, datasets = hiddenLines.ReplaceAllString(project, ""), datasets[:4]
	}
	w := load(t, script+`CREATE INDEX ON canary_schema.canary_accounts (id); CREATE INDEX ON canary_schema.canary_accounts (seen);
		CREATE INDEX ON canary_schema.canary_accounts (code); CREATE INDEX ON canary_schema.canary_entries (account_id)`, script, datasets...)
	files := w.files("accounts", "entries", "kinds")
	files["portico.yaml"], files["access.portico.yaml"] = project, access(restricted, "accounts", "entries")
	return firm{porticotest.Start(t, files), w}
}
