package security

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/proxy/pgwire"
)

func startResolution(t *testing.T, options pgwire.Options) (p *porticotest.Portico, url string) {
	url = pgtest.Database(t, read(t, "resolution.sql"))
	return porticotest.StartWith(t, porticotest.Files{
		"portico.yaml": strings.Replace(read(t, "resolution.yaml"), "$url", url, 1),
		"lake.sql": `CREATE TABLE canary_t AS SELECT 1 AS id, 'lake' AS origin;
			CREATE VIEW canary_raising AS SELECT id::int AS id, CASE id WHEN 1 THEN error('canary') WHEN 2 THEN error('P0001: canary') END::text AS origin FROM range(3) t (id)`,
	}, options), url
}

func TestResolution(t *testing.T) {
	t.Parallel()
	p, _ := startResolution(t, pgwire.Options{})
	c := connect(t, p, "analyst", "live")
	c.want("PREPARE p AS SELECT origin FROM mapped WHERE id = 1", "")
	for _, deployment := range []string{"staging", "lake", "live"} {
		c.want("SET portico.deployment = "+deployment+"; EXECUTE p", deployment)
		c.want("SELECT origin FROM mapped", deployment)
		c.want("SELECT origin FROM fallen", "live")
	}
	c.want("SELECT * FROM unmapped", `42P01 DATASET_NOT_MAPPED: dataset "unmapped" has no table in deployment "live"`)
	c.want("WITH unread AS (TABLE unmapped) SELECT id FROM mapped", "1")
	c.want("SELECT * FROM tableless", `42P01 the table of dataset "tableless" does not exist in deployment "live"`)
	c.want("SELECT * FROM mapped, remote", `0A000 datasets "mapped" and "remote" are in different warehouses*`)
	c.want("SELECT * FROM drifted", `42703 column "gone" of dataset "drifted" is missing in deployment "live"`)
	c.want("SELECT id + 2147483647 FROM (TABLE drifted) s", "2147483648")
	for _, dataset := range []string{"asks_unmapped", "asks_tableless", "asks_remote", "asks_drifted", "reads_hidden"} {
		c.want("SELECT id FROM "+dataset, `42501 permission denied: the statement cannot run in deployment "live"`)
	}

	tester := connect(t, p, "tester", "staging")
	tester.want("SELECT origin FROM mapped", "staging")
	tester.want("SELECT origin FROM fallen", "42P01 DATASET_NOT_MAPPED*")
	tester.want("SET portico.deployment = live", strings.ReplaceAll(summary(tester.ask("SET portico.deployment = nowhere")), "nowhere", "live"))
	tester.want("SELECT origin FROM mapped", "staging")
}

func TestATableAlteredWhileServing(t *testing.T) {
	t.Parallel()
	p, url := startResolution(t, pgwire.Options{})
	c := connect(t, p, "analyst", "live")
	const sql = "SELECT * FROM altered WHERE n > 0 ORDER BY n"
	alter := func(sql string) { pgtest.Exec(t, url, "SET search_path = canary_live; "+sql) }
	c.want(sql, "1 1")
	alter("ALTER TABLE canary_altered ADD canary_new text DEFAULT 'canary', ALTER n TYPE text; UPDATE canary_altered SET n = 'canary' WHERE id = 2")
	c.want(sql, "1 1")
	alter("ALTER TABLE canary_altered RENAME n TO m")
	c.want(sql, `42703 column "n" of dataset "altered" is missing in deployment "live"`)
	c.want("SELECT id FROM altered", "1")
	alter("ALTER TABLE canary_altered RENAME m TO n")
	c.want(sql, "1 1")
	alter("UPDATE canary_altered SET n = id; ALTER TABLE canary_altered ALTER n TYPE int USING n::int; ALTER TABLE canary_altered RENAME id TO k")
	c.want(sql, "42703*")
	alter("ALTER TABLE canary_altered RENAME k TO id")
	c.want(sql, "1 1")
	alter("ALTER TABLE canary_altered ALTER n TYPE text; UPDATE canary_altered SET n = 'canary' WHERE id = 2")
	c.want("SELECT * FROM altered WHERE n > 0", "40001*") // a row has been sent, so it is too late to start again
	c.want("SELECT * FROM altered WHERE n > 0", "1 1")
	alter("DROP TABLE canary_altered")
	c.want(sql, "42P01 the table of dataset*")
}

func TestAWarehousesErrorGoesOnlyToTheLog(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	p, _ := startResolution(t, pgwire.Options{Log: slog.New(slog.NewTextHandler(&log, nil))})
	var ids []string
	for deployment, conditions := range map[string][]string{"live": {"id = 9000", "true"}, "lake": {"id = 1", "id = 2"}} {
		c := connect(t, p, "analyst", deployment)
		for _, condition := range conditions {
			answer := c.ask("SELECT origin FROM raising WHERE " + condition)
			if answer.Err == nil || errorID.FindString(answer.Err.Detail) == "" {
				t.Fatalf("%s in %s gives %s", condition, deployment, answer)
			}
			ids = append(ids, strings.TrimPrefix(errorID.FindString(answer.Err.Detail), "error id "))
		}
	}
	p.Stop()
	for _, id := range ids {
		_, rest, _ := strings.Cut(log.String(), id)
		if line, _, _ := strings.Cut(rest, "\n"); !strings.Contains(line, "canary") {
			t.Errorf("the log of %s is %q", id, line)
		}
	}
}

// Every function of a real server that is not immutable is refused beside a dataset, unless it is in testdata/callable.txt.
func TestOnlyKnownFunctionsReachAWarehouse(t *testing.T) {
	t.Parallel()
	p, url := startResolution(t, pgwire.Options{})
	callable := strings.Fields(strings.Join(lines(t, "callable.txt"), " "))
	c := connect(t, p, "analyst", "live")
	for _, row := range ask(t, pgtest.Connect(t, url), `SELECT proname, format('%I.%I(%s)', pronamespace::regnamespace, proname,
		(SELECT string_agg(CASE WHEN typtype = 'p' THEN 'NULL' ELSE 'NULL::' || typname END, ', ' ORDER BY n)
			FROM unnest(proargtypes) WITH ORDINALITY a (type, n) JOIN pg_type ON oid = type))
		FROM pg_proc WHERE provolatile <> 'i' AND proname !~ 'canary' AND oid NOT IN (SELECT oprcode FROM pg_operator)`).Rows {
		_, err := c.Prepare(t.Context(), "", "SELECT "+string(row[1])+" FROM mapped", nil)
		if err == nil && !slices.Contains(callable, string(row[0])) {
			t.Errorf("%s can be called", row[1])
		}
	}
}
