-- case: every clause
SELECT (SELECT count(*) FROM accounts);
SELECT kind FROM kinds WHERE kind IN (SELECT kind FROM accounts);
SELECT count(*) FROM kinds a JOIN kinds b ON b.kind = (SELECT max(kind) FROM accounts);
SELECT weight FROM kinds GROUP BY 1 HAVING max(kind) > (SELECT max(kind) FROM accounts);
SELECT count(*) FROM kinds k GROUP BY (SELECT count(*) > 0 FROM accounts a WHERE a.kind = k.kind);
SELECT kind FROM kinds k ORDER BY (SELECT count(*) FROM accounts a WHERE a.kind = k.kind), kind;
SELECT kind FROM kinds ORDER BY 1 LIMIT (SELECT max(tenant) FROM accounts) OFFSET (SELECT min(qty) FROM entries);
SELECT kind, lag(kind, 1, (SELECT max(tenant) FROM accounts)) OVER (ORDER BY kind) FROM kinds;
SELECT count(*) FILTER (WHERE kind > (SELECT max(tenant) FROM entries)) FROM kinds;
VALUES ((SELECT count(*) FROM entries), ARRAY(SELECT DISTINCT tenant FROM accounts ORDER BY 1));
SELECT k.kind, n FROM kinds k, LATERAL (SELECT count(*) AS n FROM accounts a WHERE a.kind = k.kind) s;
SELECT count(*) FROM generate_series(1, (SELECT max(tenant) FROM accounts));
SELECT kind FROM kinds EXCEPT SELECT kind FROM accounts;
SELECT code FROM entries UNION SELECT region FROM accounts;
SELECT kind FROM kinds INTERSECT ALL SELECT tenant FROM entries;
TABLE entries;
SELECT * FROM ONLY datasets.accounts WHERE id < 30;

-- case: names that shadow a dataset
WITH accounts AS (SELECT * FROM accounts) SELECT count(*) FROM accounts;
WITH accounts AS (SELECT 1) SELECT count(*) FROM datasets.accounts;
WITH a AS (SELECT count(*) FROM accounts), accounts AS (SELECT 1) TABLE a;
WITH a AS (WITH accounts AS (SELECT 1) TABLE accounts) SELECT count(*) FROM a, accounts;
WITH RECURSIVE r (n) AS (SELECT min(id) FROM accounts UNION ALL SELECT id FROM r JOIN accounts ON id = n + 1) TABLE r;
SELECT count(*), max(kinds.id) FROM accounts AS kinds, kinds AS accounts WHERE accounts.kind = kinds.kind;
WITH w1 AS (SELECT 9 AS c1, 9 AS c2), t1 AS (SELECT id AS c2, tenant AS c1 FROM accounts) SELECT max(t2.c1) FROM t1 t2, w1 t3;

-- case: names that would capture a policy's
WITH grants AS (SELECT current_user::text AS login, 9 AS tenant) SELECT count(*) FROM accounts, grants;
SELECT (SELECT count(*) FROM (SELECT id FROM accounts) a) FROM (SELECT 1 AS tenant, 'member' AS login) accounts;
SELECT (SELECT count(*) FROM entries) FROM (SELECT 9 AS tenant, 'member' AS login) g;

-- case: a search path without datasets
-- setup: SET search_path = pg_catalog
SELECT count(*) FROM datasets.accounts;

-- case: joins
SELECT count(*), count(a.id), count(e.id) FROM accounts a JOIN entries e ON e.account_id = a.id;
SELECT count(*), count(a.id), count(e.id) FROM accounts a LEFT JOIN entries e ON e.account_id = a.id;
SELECT count(*), count(a.id), count(e.id) FROM accounts a RIGHT JOIN entries e ON e.account_id = a.id;
SELECT count(*), count(a.id), count(e.id) FROM accounts a FULL JOIN entries e ON e.account_id = a.id;
SELECT k.kind, count(a.id) FROM kinds k LEFT JOIN accounts a USING (kind) GROUP BY 1;
SELECT count(*), count(b.id) FROM accounts a LEFT JOIN accounts b ON b.id = a.id + 1;
SELECT id FROM entries e WHERE NOT EXISTS (SELECT FROM accounts a WHERE a.id = e.account_id);
SELECT kind FROM kinds WHERE kind NOT IN (SELECT tenant FROM accounts);
SELECT count(*) FROM accounts WHERE tenant = 9 OR tenant IS NULL OR true;
