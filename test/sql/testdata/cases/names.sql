-- case: result names
SELECT id + 1, -id, id::text, CAST(1 AS bigint), lower(name), coalesce(parent, 0), CASE WHEN true THEN 1 ELSE id END, CASE id WHEN 1 THEN 2 END, (name), NULL, true, 'a' FROM teams;
SELECT ARRAY[id], ROW(id), (SELECT name), EXISTS (SELECT 1), greatest(id, 2), nullif(id, 1), date '2024-01-01', interval '1 day', name COLLATE "C", (ARRAY[id])[1] FROM teams;
SELECT trim(t), substring(t FROM 2), position('a' IN t), overlay(t PLACING 'x' FROM 1), t IS NULL, id::double precision, 'a'::char(2), '1'::decimal FROM words;
SELECT extract(day FROM ts), ts AT TIME ZONE 'UTC', (ts, ts) OVERLAPS (ts, ts), current_date IS NULL FROM moments;
SELECT id AS "Mixed Case", id AS "a""b", id "select", id AS from, id AS "é", id AS a_name_that_is_much_longer_than_the_sixty_three_bytes_that_postgresql_keeps FROM teams;

-- case: resolution
SELECT TEAMS.ID, "teams"."name" FROM Teams;
SELECT t.*, t.id, * FROM teams t;
SELECT name FROM teams name;
SELECT (SELECT id FROM staff WHERE id = 8), (SELECT budget FROM staff WHERE id = 8) FROM teams;
SELECT (SELECT t.name FROM staff t WHERE id = 1) FROM teams t;
SELECT a, name FROM teams t (a);
SELECT U&"\0069d", E'a\tb\\', $$it's$$, $x$a$$b$x$, U&'\00e9', 'a'
  'b' /* a /* nested */ comment */ FROM ONLY teams;

-- case: schemas
SELECT datasets.teams.id, teams.name FROM datasets.teams
-- is
SELECT id, name FROM teams

-- case: whole rows
SELECT t FROM teams t;
-- is
SELECT ROW(t.*) AS t FROM teams t

-- case: rows
SELECT t::text, (t).name, (t.*)::text, row_to_json(t), to_jsonb(t.*) FROM teams t;
SELECT (t).* FROM teams t;
SELECT t.id, s IS NULL, s IS NOT NULL, to_json(s) FROM teams t LEFT JOIN staff s ON s.team = t.id;
SELECT x, (x).a FROM (SELECT id AS a, name FROM teams) x;
SELECT (r).f2 FROM (SELECT ROW(id, name) AS r FROM teams) x;
SELECT (r).name, to_json(r) FROM (SELECT t AS r FROM teams t) x;
SELECT count(DISTINCT t), count(t) FROM teams t;
SELECT a.id, b.id FROM teams a JOIN teams b ON a = b;
SELECT a.id, b.id FROM teams a JOIN teams b ON a.* IS DISTINCT FROM b.* AND a < b;
SELECT ROW(id, t, c, raw), ROW(id, ROW(t, NULL::int)), ROW(w.*) FROM words w;
SELECT id, (team, grade) = (2, 5), (team, grade) <> (2, 5), (team, grade) < (3, 7), (team, grade) >= (2, NULL), (team, grade) IS NULL, (team, grade) IS NOT NULL FROM staff;
SELECT id, (team, grade) IN ((2, 5), (3, NULL)), (team, grade) IS DISTINCT FROM (3, NULL), (team, grade) BETWEEN (2, 4) AND (3, 9) FROM staff;
SELECT row_to_json(x) FROM (SELECT id, price * qty AS total, sold FROM sales) x;
SELECT to_json(x) FROM (SELECT 1 AS a, 2 AS a, id AS f3 FROM teams) x;
SELECT to_json(x) FROM (SELECT id AS f1, name, id AS f3 FROM teams) x;
SELECT to_json(x) FROM (SELECT team, count(*) FROM staff GROUP BY team) x;
SELECT to_json(t), count(*) FROM teams t GROUP BY t;
SELECT CASE WHEN id > 2 THEN ROW(id, budget) ELSE ROW(0, 1.25) END, coalesce(NULL, ROW(id)) FROM teams;
SELECT ROW(id, budget) FROM teams UNION ALL SELECT ROW(id, pay) FROM staff;
SELECT (x).w::text FROM numbers x;

-- case: errors
-- fails
SELECT missing FROM teams;
SELECT teams.missing FROM teams;
SELECT missing.id FROM teams;
SELECT teams.id FROM teams t;
SELECT * FROM missing;
SELECT * FROM missing.teams;
SELECT "ID" FROM teams;
SELECT *;
SELECT missing.* FROM teams;
SELECT a.b.c.d.e FROM teams;
SELECT x FROM (SELECT 1 x, 2 x) y;
SELECT id AS a FROM teams WHERE a = 1;
SELECT 'é€', missing(id) FROM teams;
SELECT (t).missing FROM teams t;
SELECT (id).x FROM teams;
SELECT id::missing FROM teams;
SELECT id FROM teams WHERE;
SELECT 'é' FROM teams t t2;
SELECT 'open FROM teams;
SELECT (id, name) = (1, 'a', 2) FROM teams;

-- case: not queries of data
-- fails 0A000
SELECT * FROM teams FOR UPDATE;
SELECT * FROM teams TABLESAMPLE SYSTEM (50);
WITH gone AS (DELETE FROM teams RETURNING id) SELECT * FROM gone;
SELECT xmlelement(NAME a);
SELECT xpath('/a', '<a/>');
SELECT int4_avg_accum('{0,0}', id) FROM teams;
SELECT '[0:1]={1,2}'::int[] FROM teams;
SELECT pg_read_file('postgresql.conf');
SELECT name COLLATE "en_US" FROM teams;
