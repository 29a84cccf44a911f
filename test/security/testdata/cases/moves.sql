-- Each statement has a cast that fences it, and conditions that must or must not move inside.

-- case: outer joins
SELECT count(*), count(e.id) FROM accounts a LEFT JOIN entries e ON e.account_id = a.id AND a.kind = 2 WHERE a.code::int > 0;
SELECT count(*) FROM accounts a LEFT JOIN entries e ON e.account_id = a.id WHERE e.id IS NULL AND a.code::int > 0;
SELECT count(*) FROM accounts a RIGHT JOIN entries e ON e.account_id = a.id AND e.kind = 2 WHERE a.id IS NULL AND e.code::int > 0;
SELECT count(*) FROM accounts a FULL JOIN entries e ON e.account_id = a.id AND e.kind = 2 WHERE a.kind IS NULL AND e.code::int > 0;

-- case: a constant in the ON of an outer join binds only that join
SELECT count(*), count(e.id) FROM accounts a LEFT JOIN entries e ON e.account_id = 8 AND a.id = e.account_id WHERE a.code::int > 0;
SELECT count(*), count(a.id) FROM accounts a RIGHT JOIN entries e ON a.id = 8 AND a.id = e.account_id WHERE e.code::int > 0;
SELECT count(*), count(k.kind) FROM accounts a JOIN entries e ON e.account_id = a.id LEFT JOIN kinds k ON a.id = 8 WHERE a.code::int > 0;

-- case: a constant in WHERE spreads
SELECT a.id, e.id FROM accounts a LEFT JOIN entries e ON e.account_id = a.id WHERE a.id = 8 AND a.code::int > 0;
SELECT a.id, e.id FROM entries e LEFT JOIN accounts a ON e.account_id = a.id WHERE e.account_id = 7 AND e.code::int > 0;

-- case: subqueries
SELECT id FROM (SELECT * FROM accounts WHERE code::int > 0 ORDER BY id LIMIT 10) s WHERE kind = 2;
SELECT n FROM (SELECT id, row_number() OVER (ORDER BY id) AS n FROM accounts WHERE code::int > 0) s WHERE id = 8;
SELECT id FROM (SELECT DISTINCT ON (kind) * FROM accounts WHERE code::int > 0 ORDER BY kind, id) s WHERE tenant = 2;
SELECT kind, count(*) FROM accounts WHERE code::int > 0 GROUP BY ROLLUP (kind) HAVING kind IS NULL;
SELECT count(*) FROM accounts WHERE code::int > 0 HAVING 1 = 2;
SELECT kind, count(*) FROM accounts WHERE code::int > 0 GROUP BY kind HAVING kind = 2 AND count(*) > 1;
SELECT k.kind, s.n FROM kinds k LEFT JOIN LATERAL (SELECT count(*) AS n FROM entries e WHERE e.kind = k.kind AND k.weight = 1 AND code::int > 1) s ON true;

-- case: CTEs and set operations
WITH c AS (SELECT * FROM accounts) SELECT (SELECT count(*) FROM c), count(*) FROM c WHERE kind = 2 AND code::int > 0;
WITH c AS (SELECT * FROM entries) SELECT (SELECT count(*) FROM c WHERE c.kind = k.kind AND code::int > 1) FROM kinds k;
WITH RECURSIVE r AS (SELECT id FROM entries WHERE id = 1 AND code::int > 0 UNION ALL SELECT id + 1 FROM r WHERE id < 5) SELECT * FROM r WHERE id = 3;
SELECT count(*) FROM (SELECT kind, code FROM accounts UNION ALL SELECT qty + 1, code FROM entries) s WHERE kind = 2 AND code::int > 0;
SELECT * FROM (SELECT kind FROM accounts WHERE code::int > 1 EXCEPT SELECT qty FROM entries) s WHERE kind < 7;
