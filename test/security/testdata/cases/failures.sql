-- Every statement here would fail on a hidden row, and fails on no visible one.

-- case: conditions
SELECT count(*) FROM accounts WHERE code::int > 2;
SELECT count(*) FROM accounts WHERE 12 / qty > 2;
SELECT count(*) FROM accounts WHERE big + 1 > 2;
SELECT count(*) FROM accounts WHERE -qty < -2;
SELECT count(*) FROM accounts WHERE ratio * 10 > 20;
SELECT count(*) FROM accounts WHERE ratio::int > 2;
SELECT count(*) FROM accounts WHERE amount::numeric(5,2) > 2;
SELECT count(*) FROM accounts WHERE day + interval '1 day' > '2024-01-10';
SELECT count(*) FROM accounts WHERE day < timestamp '2024-01-10 12:00';
SELECT count(*) FROM accounts WHERE day < seen;
SELECT count(*) FROM accounts WHERE seen + interval '100 years' > '2124-01-03';
SELECT count(*) FROM accounts WHERE '3' ~ code;
SELECT count(*) FROM accounts WHERE 'CANARYX' LIKE code;
SELECT count(*) FROM accounts WHERE substr('abc', 1, qty) = 'ab';
SELECT count(*) FROM accounts WHERE tags[1]::text = 'a' AND tags[2]::int > 0 AND length(code)::text::int = 1;
SELECT count(*) FROM accounts WHERE id = 3 AND code::int > 0;
SELECT count(*) FROM accounts WHERE CASE WHEN region LIKE 'CAN%' THEN 1 / (id - id) ELSE 1 END = 1;

-- case: a declared cast
SELECT count(*) FROM accounts WHERE score > 3;
SELECT count(*) FROM accounts WHERE id = 3 AND score = 3;
SELECT count(*) FROM accounts a JOIN kinds k ON k.kind = a.score;
SELECT sum(score) FROM accounts;

-- case: a mask that can fail
SELECT count(*) FROM accounts WHERE salary = '2000';
SELECT salary, count(*) FROM accounts GROUP BY 1 HAVING salary > '1000';

-- case: the outermost query
SELECT code::int FROM accounts WHERE id < 20;
SELECT DISTINCT 12 / qty FROM accounts;
SELECT id FROM accounts ORDER BY code::int, id LIMIT 3;
SELECT DISTINCT ON (code::int) id FROM accounts ORDER BY code::int, id;
SELECT min(code::int), max(big + 1), count(*) FILTER (WHERE 12 / qty > 2) FROM accounts;
SELECT code::int, count(*) FROM accounts GROUP BY 1;
SELECT code::int, count(*) FROM accounts GROUP BY 1 HAVING code::int > 2;
SELECT code, count(*) FROM accounts GROUP BY 1 HAVING code::int > 2;
SELECT code::int, count(*) FROM accounts GROUP BY ROLLUP (1);
SELECT rank() OVER (PARTITION BY code::int ORDER BY id) FROM accounts WHERE id < 20;
SELECT k.label, sum(a.code::int) FROM accounts a JOIN kinds k USING (kind) GROUP BY 1;
SELECT a.id, 6 / k.weight FROM accounts a JOIN kinds k USING (kind) WHERE a.id < 40;
SELECT (SELECT label FROM kinds WHERE kind = 1 OR a.region LIKE 'CAN%') FROM accounts a WHERE id < 20;

-- case: subqueries and joins
SELECT count(*) FROM (SELECT code::int AS n FROM accounts) s WHERE n > 2;
WITH c AS (SELECT code::int AS n FROM accounts) SELECT count(*) FROM c WHERE n > 2;
SELECT count(*) FROM (SELECT code FROM accounts UNION ALL SELECT code FROM entries) s WHERE code::int > 2;
SELECT count(*) FROM (SELECT DISTINCT code FROM accounts) s WHERE code::int > 2;
SELECT count(*) FROM (SELECT code, rank() OVER (PARTITION BY code ORDER BY id) FROM entries) s WHERE code::int > 2;
SELECT count(*) FROM accounts a JOIN kinds k ON k.kind = a.code::int;
SELECT count(*) FROM kinds k LEFT JOIN accounts a ON k.kind = a.code::int AND k.kind = 2;
SELECT kind FROM kinds WHERE kind IN (SELECT code::int FROM accounts);
SELECT kind FROM kinds k WHERE EXISTS (SELECT FROM entries e WHERE e.kind = k.kind AND e.code::int > 2);
SELECT count(*) FROM entries e, LATERAL generate_series(1, e.code::int);
SELECT count(*) FROM entries e WHERE (SELECT true FROM kinds WHERE kind = 1 OR e.code LIKE 'CAN%');

-- case: statistics
SELECT count(*) FROM accounts WHERE code LIKE '%ANARY\';
SELECT count(*) FROM accounts WHERE code::varchar NOT ILIKE '%anary\';
SELECT count(*) FROM accounts WHERE code LIKE ANY (ARRAY['%ANARY\']);
SELECT count(*) FROM accounts WHERE code LIKE ANY (SELECT '%ANARY\');
SELECT count(*) FROM accounts WHERE CASE WHEN true THEN code END LIKE '%ANARY\';
SELECT count(*) FROM accounts WHERE textlike(code COLLATE "C", '%ANARY\');
SELECT count(*) FROM (SELECT code LIKE '%ANARY\' AS hit FROM accounts) s WHERE hit;

-- case: constants that fail only once a row reaches them
SELECT count(*) FROM entries WHERE (CASE WHEN code LIKE 'CAN%' THEN 1e-400 ELSE 0 END)::float8 = 0;
SELECT count(*) FROM entries WHERE (CASE WHEN code LIKE 'CAN%' THEN 9999999999.9::numeric(50,40) ELSE 0::numeric(50,40) END)::numeric(10,0) = 0;
SELECT count(*) FROM entries WHERE (CASE WHEN code LIKE 'CAN%' THEN 99::numeric(2,0) ELSE 0::numeric(2,0) END)::numeric(1,-1) = 0;

-- case: lifted literals, harmless and then not
SELECT count(*) FROM accounts WHERE code LIKE 'CANARY%';
SELECT count(*) FROM accounts WHERE code LIKE '%ANARY\';

-- case: a harmless pattern
-- args: CANARY%
SELECT count(*) FROM accounts WHERE code LIKE $1;

-- case: a pattern that ends in its escape
-- args: %ANARY\
SELECT count(*) FROM accounts WHERE code LIKE $1;

-- case: a harmless count
-- args: 1
SELECT count(*) FROM entries WHERE CASE WHEN code LIKE 'CAN%' THEN substr(code, 1, $1) END IS NULL;
SELECT count(*) FROM entries WHERE CASE WHEN code LIKE 'CAN%' THEN split_part(code, 'A', $1 + 1) END IS NULL;

-- case: a negative count
-- args: -1
SELECT count(*) FROM entries WHERE CASE WHEN code LIKE 'CAN%' THEN substr(code, 1, $1) END IS NULL;
SELECT count(*) FROM entries WHERE CASE WHEN code LIKE 'CAN%' THEN split_part(code, 'A', $1 + 1) END IS NULL;

-- case: a visible row still fails
-- fails
SELECT count(*) FROM accounts WHERE 1 / (id - 4) > 0;
SELECT max(email::int) FROM accounts;
SELECT (SELECT id FROM accounts);
