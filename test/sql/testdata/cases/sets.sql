-- case: operations
SELECT team FROM staff UNION SELECT parent FROM teams;
SELECT team FROM staff UNION ALL SELECT parent FROM teams ORDER BY 1 DESC LIMIT 5 OFFSET 1;
SELECT team FROM staff INTERSECT SELECT seller FROM sales;
SELECT team FROM staff INTERSECT ALL SELECT seller FROM sales;
SELECT team FROM staff EXCEPT SELECT parent FROM teams;
SELECT team FROM staff EXCEPT ALL SELECT parent FROM teams;
SELECT id FROM teams UNION SELECT id FROM staff INTERSECT SELECT seller FROM sales EXCEPT SELECT 2;
(SELECT id FROM staff ORDER BY pay DESC, id LIMIT 2) UNION ALL (SELECT id FROM teams ORDER BY id DESC LIMIT 1) ORDER BY id;
SELECT count(*) FROM (SELECT id, name FROM teams UNION SELECT team, 'Sales' FROM staff) x;
SELECT a FROM (SELECT id a, name FROM teams UNION ALL SELECT id, name FROM staff) x WHERE a > 3;
SELECT count(*) FROM (SELECT FROM teams UNION SELECT FROM staff) x;
(WITH w AS (SELECT id FROM teams) SELECT * FROM w) UNION (WITH w AS (SELECT id + 3 FROM teams) SELECT * FROM w);

-- case: types
SELECT s FROM numbers UNION SELECT b FROM numbers UNION SELECT n FROM numbers;
SELECT n FROM numbers UNION SELECT d FROM numbers;
SELECT r FROM numbers UNION SELECT i FROM numbers;
SELECT pay FROM staff UNION ALL SELECT avg(pay) FROM staff;
SELECT pay FROM staff UNION ALL SELECT pay FROM staff;
SELECT w FROM numbers UNION ALL SELECT avg(n) FROM numbers;
SELECT NULL UNION SELECT id FROM teams UNION SELECT '7';
SELECT 'a' UNION SELECT 'b' UNION SELECT name FROM staff;
SELECT day FROM moments UNION SELECT ts FROM moments UNION SELECT tz FROM moments;
SELECT c FROM words INTERSECT SELECT c FROM words WHERE id = 4;
SELECT count(*) FROM (SELECT c FROM words UNION SELECT 'ab') x;
SELECT count(*) FROM (SELECT span FROM moments UNION SELECT interval '720 hours') x;
SELECT ints FROM lists UNION SELECT ARRAY[id] FROM lists;
SELECT count(*) FROM (SELECT b FROM docs UNION SELECT b FROM docs) x;
SELECT id, c FROM words INTERSECT SELECT id, v::char(9) FROM words;
SELECT b, id * 1.5 FROM docs EXCEPT SELECT '12.00', 9.000;
SELECT count(*) FROM (SELECT DISTINCT b FROM docs) x;
SELECT b::text, grouping(b), count(*) FROM docs WHERE id <> 6 GROUP BY ROLLUP (b);
SELECT DISTINCT ON (b) id FROM docs ORDER BY b DESC, id DESC;

-- case: with
WITH paid AS (SELECT team, sum(pay) total FROM staff GROUP BY team) SELECT a.team, b.team FROM paid a JOIN paid b ON a.total > b.total;
WITH a (x) AS (SELECT id, name FROM teams), b AS (SELECT x + 1 AS y FROM a) SELECT * FROM a JOIN b ON x = y;
WITH teams AS (SELECT id * 10 AS id FROM teams) SELECT * FROM teams;
WITH a AS MATERIALIZED (SELECT * FROM staff), b AS NOT MATERIALIZED (SELECT * FROM a) SELECT name FROM b WHERE id < 3;
WITH unused AS (SELECT 1 / 0) SELECT id FROM teams;
WITH a AS (SELECT 1 AS n) SELECT (WITH a AS (SELECT n + id AS n FROM a) SELECT n FROM a) FROM teams;
WITH r AS (SELECT random() AS x FROM teams WHERE id = 1) SELECT a.x = b.x FROM r a, r b;
WITH t1 AS (SELECT id AS c1 FROM teams), w1 AS (SELECT c1 AS c2 FROM t1) SELECT t2.c2 FROM w1 t2;
WITH v (a, b) AS (VALUES (1, 'x'), (2, 'y')) SELECT b, name FROM v JOIN teams ON id = a;

-- case: recursive
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10) SELECT sum(i), count(*) FROM n, teams;
WITH RECURSIVE tree AS (SELECT id, name AS path, 0 AS depth FROM teams WHERE parent IS NULL
  UNION ALL SELECT t.id, path || '/' || t.name, depth + 1 FROM teams t JOIN tree ON t.parent = tree.id) SELECT * FROM tree ORDER BY path;
WITH RECURSIVE up AS (SELECT id, parent, ARRAY[id] AS seen FROM teams
  UNION ALL SELECT up.id, t.parent, seen || t.id FROM up JOIN teams t ON t.id = up.parent WHERE t.id <> ALL (seen)) SELECT * FROM up;
WITH RECURSIVE loop (i) AS (SELECT id FROM teams WHERE id = 1 UNION SELECT i % 4 + 1 FROM loop) SELECT * FROM loop;
WITH RECURSIVE grow (y, x) AS (SELECT 0, budget::numeric FROM teams WHERE id = 2 UNION ALL SELECT y + 1, x * 1.05 FROM grow WHERE y < 5) SELECT * FROM grow;
WITH RECURSIVE f (n, x) AS (SELECT id, 1::numeric FROM teams WHERE id = 1 UNION ALL SELECT n + 1, x * (n + 1) FROM f WHERE n < 25) SELECT * FROM f;
WITH RECURSIVE d (day) AS (SELECT min(hired) FROM staff UNION ALL SELECT (day + interval '1 year')::date FROM d WHERE day < '2020-01-01') SELECT * FROM d;
WITH RECURSIVE b AS (SELECT * FROM a), a AS (SELECT id FROM teams) SELECT * FROM b;
WITH RECURSIVE n (i) AS (SELECT id FROM teams WHERE id = 1 UNION ALL SELECT i + 1 FROM n) SELECT * FROM n LIMIT 5;
SELECT id, (WITH RECURSIVE up AS (SELECT t.parent AS p UNION ALL SELECT parent FROM teams, up WHERE id = p) SELECT count(p) FROM up) FROM teams t;
WITH RECURSIVE s (id, total) AS (SELECT id::bigint, pay + 0 FROM staff WHERE id = 1 UNION ALL SELECT x.id, total + coalesce(price, 0) FROM s JOIN sales x ON x.id = s.id + 1) SELECT * FROM s;
WITH RECURSIVE n (i) AS (SELECT id FROM teams WHERE id < 3 UNION SELECT 7 UNION ALL SELECT i * 3 FROM n WHERE i < 20) SELECT * FROM n;

-- case: search and cycle
WITH RECURSIVE tree AS (SELECT id, name FROM teams WHERE id = 1 UNION ALL SELECT t.id, t.name FROM teams t JOIN tree ON t.parent = tree.id)
  SEARCH DEPTH FIRST BY name, id SET place SELECT * FROM tree ORDER BY place;
WITH RECURSIVE tree (n) AS (SELECT id FROM teams WHERE id = 1 UNION ALL SELECT id FROM tree, teams WHERE parent = n)
  SEARCH BREADTH FIRST BY n SET place SELECT * FROM tree ORDER BY place DESC;
WITH RECURSIVE ring AS (SELECT id FROM teams WHERE id < 3 UNION ALL SELECT id % 3 + 1 FROM ring) CYCLE id SET looped USING path SELECT * FROM ring;
WITH RECURSIVE ring AS (SELECT id, budget FROM teams WHERE id = 2 UNION SELECT t.id, t.budget FROM ring JOIN teams t ON t.id = ring.id % 3 + 1)
  SEARCH DEPTH FIRST BY id SET place CYCLE id, budget SET looped TO 'yes' DEFAULT 'no' USING path SELECT id, looped, cardinality(path) FROM ring ORDER BY place;

-- case: errors
-- fails
SELECT id FROM teams UNION SELECT id, name FROM teams;
SELECT id FROM teams UNION SELECT name FROM teams;
SELECT id FROM teams UNION SELECT 'x';
SELECT id FROM teams UNION SELECT id FROM staff ORDER BY id + 1;
SELECT id FROM teams UNION SELECT id FROM staff ORDER BY name;
SELECT j FROM docs UNION SELECT j FROM docs;
WITH a AS (SELECT 1), a AS (SELECT 2) SELECT * FROM a;
WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1) CYCLE i SET c USING p SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION SELECT i FROM a) CYCLE j SET c USING p SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION SELECT i FROM a) SEARCH BREADTH FIRST BY j SET p SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION SELECT 2 FROM a) SEARCH DEPTH FIRST BY i SET i SELECT * FROM a;
WITH a (x, y) AS (SELECT 1) SELECT * FROM a;
WITH RECURSIVE a AS (SELECT * FROM a) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION ALL SELECT i + 0.5 FROM a) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION ALL SELECT x.i FROM a x, a y) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION ALL SELECT max(i) FROM a) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION ALL SELECT id FROM teams LEFT JOIN a ON i = id) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION ALL SELECT id FROM teams WHERE id IN (SELECT i FROM a)) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT 1 UNION ALL (SELECT 2 EXCEPT SELECT i FROM a)) SELECT * FROM a;
WITH RECURSIVE a (i) AS (SELECT i FROM a UNION ALL SELECT 1) SELECT * FROM a;
