package security

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"portico/internal/porticotest"
)

const notes = `workspace: firm
datasets:
  - name: notes
    columns: [{name: id, type: integer}, {name: team, type: text}, {name: org, type: text}, {name: level, type: text},
      {name: created, type: timestamptz}, {name: naive, type: timestamptz}, {name: zoned, type: date}, {name: day, type: date},
      {name: written, type: date}, {name: stamp, type: text}, {name: token, type: uuid}, {name: amount, type: "numeric(6,2)"},
      {name: open, type: boolean}, {name: span, type: interval}, {name: ratio, type: float}, {name: letter, type: integer}]
`

func startNotes(t *testing.T, users []keyed, gates string) *porticotest.Portico {
	script := read(t, "notes.sql")
	postgres := `CREATE EXTENSION citext; CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);` +
		strings.NewReplacer("$loose", "loose", "$citext", "citext", "$rival", `COLLATE "POSIX"`).Replace(script) + "CREATE INDEX ON canary_schema.canary_notes (id)"
	duck := strings.NewReplacer("$loose", "nocase.noaccent", "$citext", "text COLLATE nocase", "$rival", "").Replace(script)
	files := load(t, postgres, duck, "notes").files("notes")
	files["portico.yaml"], files["access.portico.yaml"] = notes+gates, access(users, "notes")
	return porticotest.Start(t, files)
}

var shifts = [][2]string{
	{"TimeZone", "UTC"}, {"TimeZone", "Pacific/Kiritimati"}, {"TimeZone", "Etc/GMT+12"},
	{"DateStyle", "ISO, DMY"}, {"IntervalStyle", "iso_8601"}, {"extra_float_digits", "-14"},
}

func TestKeys(t *testing.T) {
	t.Parallel()
	var users []keyed
	var rows [][]string
	for i, line := range lines(t, "keys.txt") {
		row := strings.Split(line+"|", "|")
		for i := range row {
			row[i] = strings.TrimSpace(row[i])
		}
		users, rows = append(users, keyed{fmt.Sprint("user", i), row[0], row[1]}), append(rows, row)
	}
	p := startNotes(t, users, "")
	for _, deployment := range []string{"indexed", "duckdb"} {
		for i, user := range users {
			t.Run(deployment+"/"+user.filter, func(t *testing.T) {
				c, seen, refused := connect(t, p, user.user, deployment), rows[i][2], rows[i][3]
				for j, shift := range shifts {
					want := seen
					if j > 0 && strings.Contains(refused, shift[0]) {
						want = "42501 permission denied: a policy on this data holds only under the standard " + shift[0]
					}
					c.want(fmt.Sprintf("RESET ALL; SET %s = '%s'; SELECT id FROM notes ORDER BY id", shift[0], shift[1]), want)
				}
				if strings.HasSuffix(seen, "*") {
					c.want("SELECT id FROM notes WHERE id = 1", seen)
					c.want("SELECT id FROM notes WHERE id = 99", seen)
					c.want("SELECT id FROM notes JOIN (VALUES (1), (2)) v (id) USING (id)", seen)
				}
			})
		}
	}
}

func TestAnOpenTransactionDoesNotKeepAKeyInThePast(t *testing.T) {
	t.Parallel()
	p := startNotes(t, []keyed{{"user", "now() < user_attribute('until')", "until: infinity"}}, "")
	c := connect(t, p, "user", "postgres")
	c.want("BEGIN; SELECT count(*) FROM notes", "4")
	until := "until: " + time.Now().Format(time.RFC3339Nano)
	p.Publish(t, porticotest.Files{"access.portico.yaml": access([]keyed{{"user", "now() < user_attribute('until')", until}}, "notes")})
	c.want("SELECT count(*) FROM notes", "0")
}

// PostgreSQL finds these failures only as it evaluates a row, so the client could choose a hidden one.
func TestLazyFailuresReachNoHiddenRow(t *testing.T) {
	t.Parallel()
	p := startNotes(t, []keyed{{user: "user", filter: strings.Repeat("md5(", 9) + "id::text" + strings.Repeat(")", 9) + " = '' OR id < 3"}}, "")
	c := connect(t, p, "user", "postgres")
	for _, failure := range []string{
		"level = 'a'::name",
		"(CASE WHEN id = 3 THEN '" + strings.Repeat("a", 100_000) + "' END) LIKE '" + strings.Repeat("%a", 100_000) + "'",
	} {
		c.want("SELECT count(*) FROM notes WHERE CASE WHEN id = 3 THEN "+failure+" END", "0")
	}
}

func TestMasks(t *testing.T) {
	t.Parallel()
	p := startNotes(t, []keyed{{user: "user", filter: "true"}}, `data_gates:
  - {name: canary_level, dataset: notes, columns: [level], mask: "level::int / 5 * 5"}
  - {name: canary_letter, dataset: notes, columns: [letter], mask: "length(chr(letter))"}
  - {name: canary_created, dataset: notes, columns: [created], mask: "date_trunc('month', created)"}
  - {name: canary_team, dataset: notes, columns: [team], mask: "user_attribute('canary')"}
  - {name: canary_org, dataset: notes, columns: [org], mask: "(SELECT max(n.org) FROM notes n WHERE n.id = notes.id + 1 AND n.id < 3)"}
`)
	for _, deployment := range []string{"postgres", "duckdb"} {
		c := connect(t, p, "user", deployment)
		c.want("SELECT level, org FROM notes WHERE id = 1", "0 ACME")
		c.want("SELECT max(level) FROM notes", "22P02 invalid input syntax in a conversion from text")
		c.want("SELECT max(letter) FROM notes", "54000 the statement exceeds a limit of the warehouse")
		c.want("SELECT team FROM notes", `42501 permission denied: a policy cannot be applied to user "user"`)
		c.want("SET TimeZone = 'Etc/GMT-14'; SELECT created FROM notes WHERE id = 2", "2024-02-01 14:00:00+14")
	}
}

// The two users of a role differ only in their attributes.
func TestUsersRacingOnOneStatementKeepTheirOwnRows(t *testing.T) {
	t.Parallel()
	p := startNotes(t, []keyed{{"first", "id = user_attribute('id')", "id: 1"}}, `users:
  - {name: second, password: "${PASSWORD}", roles: [reader, first], attributes: {id: 2}}
`)
	const sql = "SELECT id FROM notes WHERE id < 9"
	for _, deployment := range []string{"postgres", "duckdb"} {
		t.Run(deployment, func(t *testing.T) {
			for user, want := range map[string]string{"first": "1", "second": "2", "unbound": "1 2 3 4"} {
				connect(t, p, user, deployment).want(sql, want)
				t.Run(user, func(t *testing.T) {
					t.Parallel()
					c := connect(t, p, user, deployment)
					for range 40 {
						c.want(sql, want)
						c.want("DEALLOCATE ALL; PREPARE p AS "+sql+"; EXECUTE p", want)
					}
				})
			}
		})
	}
}

func TestANewVersionReachesCachedAndOpenStatements(t *testing.T) {
	t.Parallel()
	p := startNotes(t, []keyed{{user: "user", filter: "id < 3"}}, "")
	c := connect(t, p, "user", "postgres")
	c.want("SELECT count(*) FROM notes", "2")
	c.want("PREPARE p AS SELECT count(*) FROM notes; EXECUTE p", "2")
	c.want("BEGIN; DECLARE c CURSOR FOR SELECT id FROM notes ORDER BY id; FETCH 1 c", "1")
	p.Publish(t, porticotest.Files{"access.portico.yaml": access([]keyed{{user: "user", filter: "id < 2"}}, "notes")})
	c.want("SELECT count(*) FROM notes", "1")
	c.want("EXECUTE p", "1")
	c.want("FETCH 1 c", "42501*")
}

func TestOnlyALuminaryLearnsOfPoliciesAndTables(t *testing.T) {
	t.Parallel()
	p := startNotes(t, []keyed{{user: "user", filter: "team <> 'canary'"}, {user: "lacking", filter: "id = user_attribute('canary')"}}, "")
	connect(t, p, "user", "postgres").want("EXPLAIN (VERBOSE, COSTS off) SELECT id FROM notes", "Select*")
	connect(t, p, "lacking", "postgres").want("SELECT id FROM notes", "42501*")
	if got := summary(ask(t, p.Connect(t, "user_luminary", "firm"), "EXPLAIN SELECT id FROM notes")); !strings.Contains(got, "canary_notes") {
		t.Errorf("a luminary's plan is %s", got)
	}
	if got := ask(t, p.Connect(t, "lacking_luminary", "firm"), "SELECT id FROM notes"); got.Err == nil || !strings.Contains(got.Err.Detail, `attribute "canary"`) {
		t.Errorf("a luminary's error is %+v", got.Err)
	}
}
