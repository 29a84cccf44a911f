package postgres_test

import (
	"strings"
	"testing"

	"portico/drivers"
	"portico/drivers/drivertest"
	"portico/drivers/postgres"
	"portico/internal/pgtest"
)

func TestInventoryOfWhatOnlyPostgreSQLHas(t *testing.T) {
	url := pgtest.Database(t, `
		CREATE DOMAIN price AS numeric(8,2); CREATE DOMAIN prices AS price[]; CREATE DOMAIN ints AS int[];
		CREATE TABLE domains (a price, b price[], c prices, d ints, e ints[]);
		CREATE TABLE events (id int, day date, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
		CREATE TABLE events_rest PARTITION OF events DEFAULT;
		CREATE TABLE notes (id int, day date, FOREIGN KEY (id, day) REFERENCES events);
		CREATE TABLE elder (id int PRIMARY KEY); CREATE TABLE heir () INHERITS (elder);
		CREATE TABLE indexes (a int NOT NULL, b int NOT NULL, c int);
		CREATE UNIQUE INDEX ON indexes (a) WHERE a > 0; CREATE UNIQUE INDEX ON indexes (a, (b + 1)); CREATE UNIQUE INDEX ON indexes (b, a) INCLUDE (c);
		CREATE MATERIALIZED VIEW stale AS SELECT 1 AS a WITH NO DATA;
		CREATE ROLE stocktaker LOGIN PASSWORD '`+pgtest.Password+`'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO stocktaker;
		CREATE TABLE partly (a int, b int); GRANT SELECT (a) ON partly TO stocktaker; CREATE TABLE vault (a int);
		CREATE SCHEMA shut; CREATE TABLE shut.t (a int); GRANT SELECT ON shut.t TO stocktaker`)
	w := open(t, postgres.Options{URL: strings.Replace(url, "//postgres:", "//stocktaker:", 1)})
	drivertest.WantOutline(t, drivertest.Must(w.Inventory(t.Context(), nil))(t),
		"public.domains, a:numeric(8,2), b~numeric(8,2)[], c~numeric(8,2)[], d:integer[], e:public.ints[], key[]",
		"public.elder, id:integer!, key[]",
		"public.events, id:integer!, day:date!, key[id day]",
		"public.heir, id:integer!, key[]",
		"public.indexes, a:integer!, b:integer!, c:integer, key[b a]",
		"public.notes, id:integer, day:date, key[], [id day]>public.events[id day]",
		"public.partly, a:integer, b:integer denied, key[]",
		"public.stale, it has never been refreshed, a:integer, key[]",
		"public.vault, the login may not read it, a:integer denied, key[]",
		"shut.t, the login may not use its schema, a:integer, key[]")
}

func TestReasons(t *testing.T) {
	url := pgtest.Shared(t).URL("postgres")
	for url, want := range map[string]string{
		strings.Replace(url, pgtest.Password, "wrong", 1): "it refused the user's name or password",
		pgtest.Shared(t).URL("absent"):                    "it has no database of that name",
		strings.Replace(url, "disable", "require", 1):     "TLS could not be set up",
	} {
		if _, err := open(t, postgres.Options{URL: url}).Inventory(t.Context(), nil); err == nil || drivers.Reason(err) != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
