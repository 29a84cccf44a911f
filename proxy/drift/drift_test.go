package drift

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"portico/catalog"
	"portico/catalog/store"
	"portico/drivers/drivertest"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/proxy/engine"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const tables = `
CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE whole (a int PRIMARY KEY, "B" varchar(9), c numeric(6,2), d mood, e date, spare int);
CREATE TABLE most (a int, b text, c numeric(6,2), d text);
CREATE TABLE few (a text PRIMARY KEY, b text, c numeric(8,3));
CREATE VIEW seen AS SELECT * FROM whole;
INSERT INTO whole VALUES (1, 'x', 1, 'calm', NULL, 1), (2, 'X', 1, 'calm', NULL, 1);
INSERT INTO most VALUES (1, 'hidden', 1, ''), (1, 'hidden', 1, ''), (1, 'p', 1, ''), (NULL, 'q', 1, ''), (NULL, NULL, 1, ''), (2, 'r', 1, '');
INSERT INTO few VALUES ('1', 'x', 1), ('01', 'y', 1);`

// model maps one dataset to each table, in a deployment of the table's name. Its policies hide the rows that break the keys.
const model = `
workspace: w
deployments: [{name: whole, default: true}, {name: seen}, {name: most}, {name: few}, {name: gone}, {name: unmapped}]
datasets:
  - name: d
    primary_connection: c
    table: whole
    columns: [{name: a, type: int}, {name: b, type: text}, {name: c, type: "numeric(6,2)"}, {name: d, type: text}, {name: e, type: date}]
  - {name: nowhere, columns: [{name: a, type: int}]}
mappings:
  - {deployment: whole, dataset: d, connection: c, physical_table: whole}
  - {deployment: seen, dataset: d, connection: c, physical_table: seen}
  - {deployment: most, dataset: d, connection: c, physical_table: most}
  - {deployment: few, dataset: d, connection: c, physical_table: few}
  - {deployment: gone, dataset: d, connection: c, physical_table: gone}
data_keys: [{name: k, dataset: d, filter: b <> 'hidden', except: [trusted]}]
data_gates: [{name: g, dataset: d, columns: [a], mask: "0", except: [trusted]}]
roles: [{name: reader, deployments: [whole], read: ["*"]}, {name: trusted, deployments: ["*"]}]
users:
  - {name: lumi, password: "${PASSWORD}", roles: [reader, trusted, luminary]}
  - {name: wendy, password: "${PASSWORD}", roles: [reader, weaver]}
  - {name: plain, password: "${PASSWORD}", roles: [reader, trusted]}
`

const nodes = `
node: by_a
dataset: d
dimensions: [{name: a, primary_key: true}]
---
node: by_pair
dataset: d
primary_key: [c, folded]
dimensions: [{name: c}, {name: folded, sql: lower(b)}]
`

func project(connection string) porticotest.Files {
	return porticotest.Files{"portico.yaml": model, "c.portico.yaml": "connections: [{name: c, " + connection + "}]\n", "n.cml": nodes, "seed.sql": tables}
}

func postgres(url string) string { return fmt.Sprintf("type: postgres, url: %q", url) }

func start(t *testing.T, files porticotest.Files) *engine.Engine {
	e := engine.New(porticotest.Workspace(t, files), slog.New(slog.DiscardHandler))
	t.Cleanup(e.Close)
	return e
}

func validate(t *testing.T, e *engine.Engine, options Options) []*catalog.Validation {
	options.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	return drivertest.Must(Validate(t.Context(), e.Inspect(), e.Workspace().Placements(), options))(t)
}

func outline(v *catalog.Validation) string {
	text := fmt.Sprintf("%s %d %s %v %v %v %s", v.Deployment, v.CompatibilityPct, v.Status, v.MissingColumns, v.ExtraColumns, v.TypeMismatches, v.Problem)
	for _, key := range v.Keys {
		text += fmt.Sprintf("|%s %d %d", key.Status, key.Duplicates, key.Nulls)
	}
	return text
}

func TestValidate(t *testing.T) {
	for _, connection := range []string{postgres(pgtest.Database(t, tables)) + ", pool_size: 1", "type: duckdb, init: [seed.sql]"} {
		e := start(t, project(connection))
		results := validate(t, e, Options{})
		for i, want := range []string{
			"whole 100 green [] [spare] [] |enforced 0 0|broken 1 0",
			"seen 100 green [] [spare] [] |unique 0 0|broken 1 0",
			"most 80 orange [e] [] [] |broken 1 2|broken 1 1",
			"few 60 red [d e] [] [a is text, not integer c is numeric(8,3), not numeric(6,2)] |broken 1 0|unique 0 0",
			"gone 0 red [a b c d e] [] [] missing_table|untested 0 0|untested 0 0",
			"unmapped 100 green [] [spare] [] |enforced 0 0|broken 1 0",
		} {
			if got := outline(results[i]); got != want || results[i].Fallback != (i == 5) || time.Since(results[i].LastValidatedAt) > time.Minute {
				t.Errorf("%s:\ngot  %s\nwant %s", connection, got, want)
			}
		}
		if text := drivertest.Must(json.Marshal(results))(t); strings.Contains(string(text), ":null") {
			t.Errorf("a list is null in %s", text)
		}
		unscanned := validate(t, e, Options{SkipScans: true})[:1]
		if got := outline(unscanned[0]); !strings.HasSuffix(got, "|enforced 0 0|untested 0 0") || !Passed(unscanned) || Passed(results[:1]) {
			t.Errorf("without scans: %s", got)
		}
	}
}

func TestSelect(t *testing.T) {
	w := porticotest.Workspace(t, project("type: duckdb"))
	for names, want := range map[[2]string]string{
		{"", ""}: "6 <nil>", {"most", ""}: "1 <nil>", {"", "d"}: "6 <nil>", {"unmapped", "d"}: "1 <nil>",
		{"mots", ""}:        `0 unknown deployment "mots"; did you mean "most"?`,
		{"", "nowehre"}:     `0 unknown dataset "nowehre"; did you mean "nowhere"?`,
		{"most", "nowhere"}: `0 DATASET_NOT_MAPPED: dataset "nowhere" has no table in deployment "most"`,
	} {
		if found, err := Select(w, names[0], names[1]); fmt.Sprint(len(found), " ", err) != want {
			t.Errorf("%q: got %d, %v; want %s", names, len(found), err, want)
		}
	}
}

func TestTable(t *testing.T) {
	results := []*catalog.Validation{
		{Deployment: "live", Dataset: "a", Connection: "c", PhysicalTable: "t", CompatibilityPct: 100, Status: catalog.Green},
		{Deployment: "live", Dataset: "é", Connection: "c", PhysicalTable: "u", CompatibilityPct: 85, Status: catalog.Orange,
			MissingColumns: []string{"x"}, ExtraColumns: []string{"\x1b[2J"}, Keys: []catalog.KeyTest{{Node: "n", Status: catalog.KeyBroken, Duplicates: 2}}},
	}
	var plain, decorated strings.Builder
	_, _ = PrintTable(&plain, results, false), PrintTable(&decorated, results, true)
	if want := `DEPLOYMENT  DATASET  TABLE  COMPATIBILITY  NOTES
live        a        c:t    100% green
live        é        c:u     85% orange    missing: x; extra: ` + "\ufffd" + `[2J; BROKEN KEY of n

1 green, 1 orange
BROKEN KEY: the measures of node n in live can be wrong (duplicated key values: 2, rows with NULL in the key: 0)
`; plain.String() != want {
		t.Errorf("got\n%swant\n%s", &plain, want)
	}
	if !strings.Contains(decorated.String(), "\x1b[33m████████░░  85% orange\x1b[0m  missing") {
		t.Errorf("got\n%s", &decorated)
	}
}

// journal is a log that a test can wait on.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(line []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(line)
}

func (j *journal) count(text string) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Count(j.text.String(), text)
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func (j *journal) await(t *testing.T, text string) {
	t.Helper()
	await(t, text, func() bool { return j.count(text) > 0 })
}

func watch(t *testing.T, e *engine.Engine, schedule Schedule, saved *store.Store) *journal {
	log := &journal{}
	var running sync.WaitGroup
	running.Go(func() { Watch(t.Context(), e, schedule, saved, slog.New(slog.NewTextHandler(log, nil))) })
	t.Cleanup(running.Wait)
	return log
}

// latest is the result for a deployment, by its place in the model.
func latest(e *engine.Engine, deployment int) *catalog.Validation {
	inspector := e.Inspect()
	return inspector.Validations.Get(inspector.Workspace.Placements()[deployment])
}

func TestWatchLogsChangesAndScansOnce(t *testing.T) {
	url := pgtest.Database(t, tables)
	files := project(postgres(url))
	e, saved := start(t, files), drivertest.Must(store.Open(t.Context(), store.Memory, store.Options{}))(t)
	t.Cleanup(saved.Close)
	log := watch(t, e, Schedule{Every: 10 * time.Millisecond, ScanEvery: time.Hour}, saved)
	log.await(t, `level=ERROR msg="a primary key does not tell rows apart, so measures can be wrong" workspace=w deployment=most node=by_a`)
	await(t, "saved results", func() bool { return len(drivertest.Must(saved.Validations(t.Context(), "w"))(t)) == 6 })

	pgtest.Exec(t, url, "ALTER TABLE most ADD e date; DELETE FROM most WHERE c = 1; UPDATE few SET a = '2' WHERE a = '01'")
	log.await(t, `msg="a table matches its dataset again" workspace=w deployment=most`)
	log.await(t, `msg="a primary key is sound again" workspace=w deployment=most node=by_a`)
	if log.count("deployment=few dataset=d") != 1 || log.count("deployment=whole dataset=d") != 0 {
		t.Error("drift should be logged once, and health never")
	}

	files["portico.yaml"] = strings.Replace(model, "physical_table: gone", "physical_table: whole", 1)
	e.Publish(porticotest.Workspace(t, files))
	log.await(t, `msg="a table matches its dataset again" workspace=w deployment=gone`)
	await(t, "a result", func() bool { return latest(e, 3) != nil })
	if key := latest(e, 3).Keys[0]; key.Status != catalog.KeyBroken {
		t.Errorf("a table whose columns are the same was scanned again before its time: %+v", key)
	}
}

func TestScansAreRepeatedInTime(t *testing.T) {
	url := pgtest.Database(t, tables)
	log := watch(t, start(t, project(postgres(url))), Schedule{Every: 10 * time.Millisecond, ScanEvery: time.Millisecond}, nil)
	log.await(t, "deployment=few node=by_a")
	pgtest.Exec(t, url, "UPDATE few SET a = '2' WHERE a = '01'")
	log.await(t, `sound again" workspace=w deployment=few node=by_a`)
}

// silentWarehouse takes connections and says nothing, until hangUp.
func silentWarehouse(t *testing.T) (connection string, hangUp func()) {
	listener := drivertest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { listener.Close() })
	return postgres("postgres://secret_user:secret_word@" + listener.Addr().String() + "/secret_db?sslmode=disable"), func() { listener.Close() }
}

func TestAnUnreachableWarehouseHoldsUpNothing(t *testing.T) {
	silent, hangUp := silentWarehouse(t)
	files := project(silent + "}, {name: up, " + postgres(pgtest.Database(t, tables)))
	files["portico.yaml"] = strings.Replace(model, "connection: c, physical_table: most", "connection: up, physical_table: most", 1)
	e := start(t, files)
	log := watch(t, e, Schedule{ScanEvery: time.Hour}, nil)
	log.await(t, "deployment=most node=by_a")
	if v := latest(e, 0); v != nil {
		t.Fatalf("the other warehouse waited for the silent one: %+v", v)
	}
	hangUp()
	log.await(t, `msg="a warehouse is unreachable" workspace=w connection=c`)

	results := validate(t, e, Options{})
	if v := results[0]; outline(v) != "whole 0 red [] [] [] unreachable" || !strings.HasSuffix(v.Detail, "nothing listens at its address") {
		t.Errorf("got %+v", v)
	}
	if text := string(drivertest.Must(json.Marshal(results))(t)); strings.Contains(text, "secret") || log.count("secret_word") > 0 {
		t.Errorf("a secret is in the log or in %s", text)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Validate(ended, e.Inspect(), e.Workspace().Placements(), Options{}); err == nil {
		t.Error("an interrupted validation gave results")
	}
}
