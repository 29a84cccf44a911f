-- case: literals
SELECT 1, 2147483648, -2147483648, 9223372036854775808, 1.50, 1e3, 1.5e-3, .5, 'a', NULL, true FROM teams WHERE id = 1;
SELECT 1 + 1, 7 / 2, -7 % 3, 2 * 3.0, 2 ^ 10, 1 - 2::bigint, 3::smallint * 4::smallint, 1 / 3.0, 0.1 + 0.2;
SELECT id FROM staff WHERE pay > '4200.495' AND hired < '2020-03-01' AND remote = 'yes' AND id IN ('2', 3);
SELECT id + '1', '2' * budget, name || 1, 1 || name, name || NULL, name || true, name || budget FROM teams;
SELECT coalesce(NULL, NULL), CASE WHEN id = 1 THEN NULL END, greatest('a', 'b'), NULL = NULL, 'a' < 'b' FROM teams;
SELECT 'NaN'::numeric, 'Infinity'::numeric, '-0'::float8, 'infinity'::date, '0044-03-15 BC'::date, '24:00'::time, 1e40, 1e-40 FROM teams WHERE id = 1;
SELECT id FROM numbers WHERE n < 'Infinity' AND n <> 'NaN' AND w < 1e50 AND w > -1e-50;
SELECT 'a'::"char", 'abc'::name, 12::oid, '\x00ff'::bytea, 'a\000'::bytea, 'abcdef'::varchar(3), 'a'::char(3) FROM teams WHERE id = 1;

-- case: choices
SELECT coalesce(s, i, b), coalesce(i, n), coalesce(n, d), coalesce(r, i), coalesce(n, 0), coalesce(n, w), coalesce(n, n) FROM numbers;
SELECT greatest(s, i, 2), least(n, w, 1), greatest(d, n), least(NULL, i), nullif(i, 7), nullif(n, 2.5), nullif(i, 7.0), nullif(s, b) FROM numbers;
SELECT greatest(d, 0), least(d, 0), greatest(day, '2000-01-01'), d = 'NaN', d > 1e308, r = d FROM extremes;
SELECT CASE WHEN i > 0 THEN n WHEN i < 0 THEN i ELSE 0.12345 END, CASE s WHEN 1 THEN 'one' WHEN 2.0 THEN 'two' WHEN NULL THEN 'null' END FROM numbers;
SELECT coalesce(c, v), coalesce(v, t), coalesce(v, 'x'), coalesce(nm, t), greatest(c, 'ab'), nullif(c, 'ab'), CASE c WHEN 'ab' THEN 1 END FROM words;
SELECT coalesce(day, ts), coalesce(ts, tz), least(day, tz), day = ts, day < tz, ts >= tz FROM moments;
SELECT coalesce(n, 0)::text, (CASE WHEN i > 0 THEN n ELSE 1 END)::text, coalesce(n, 0) || '' FROM numbers;
SELECT coalesce(w, n / 3)::numeric(30,5)::text, CASE WHEN id = 1 THEN w ELSE n / 3 END = w FROM numbers;

-- case: logic
SELECT id, remote AND grade > 4, remote OR grade > 4, NOT remote, remote IS TRUE, remote IS NOT FALSE, remote IS UNKNOWN, (remote OR NULL) IS NULL, remote > false FROM staff;
SELECT id, grade IN (3, 5), grade NOT IN (3, NULL), grade IN (team, 9.0), grade BETWEEN 3 AND 5, grade NOT BETWEEN SYMMETRIC 7 AND team, grade IS DISTINCT FROM team FROM staff;
SELECT id, n IN (2.5, 0.0050, 1e30), w IN (1.5, 1e25), n / 2 IN (1.25, 0), d IN (2.5, 0.001), r IN (0.1, 1.5), r = 0.1, n IS DISTINCT FROM w, i = n, b > d FROM numbers;
SELECT id, b = 9223372036854775807.0, b > 9223372036854775806, n > 1.5, n IN (1, 0), i = 2147483647::real, b = 9223372036854775806::float8 FROM extremes;
SELECT num_nulls(team, grade, pay), num_nonnulls(name, hired), remote::int, grade::int::boolean, remote::text FROM staff;

-- case: guards
SELECT id, CASE WHEN qty <> 0 THEN 100 / qty END, CASE WHEN qty = 0 THEN 0 ELSE price / qty END, 100 / nullif(qty, 0) FROM sales;
SELECT id, CASE WHEN qty <> 0 THEN 100 / qty END, CASE WHEN qty > 0 THEN 100 / qty + 1 END FROM sales;
SELECT id, CASE WHEN rate > 0 THEN ln(rate) END, CASE WHEN rate <> 0 THEN 1 / rate + 1 / rate END FROM sales;
SELECT id, coalesce(qty, 1 / (id - 1)), coalesce(id, 1 / (id - id)) FROM sales;
SELECT id, qty <> 0 AND 100 / qty > 5, qty = 0 OR 100 / qty > 5 FROM sales;
SELECT id FROM sales WHERE qty <> 0 AND 100 / qty > 5;
SELECT id FROM sales WHERE qty = 0 OR 100 / qty > 5;
SELECT id FROM words WHERE v ~ '^\d+$' AND v::int > 0;
SELECT id FROM sales WHERE item LIKE '%e%' AND 100 / qty > 5;
SELECT id, CASE WHEN t ~ '^\d+$' THEN t::int END FROM words;
SELECT sum(CASE WHEN qty <> 0 THEN 100 / qty END), avg(CASE WHEN qty <> 0 THEN 100 / qty END) FROM sales;
SELECT 100 / qty FROM sales WHERE qty <> 0;
SELECT x FROM (SELECT 100 / qty AS x FROM sales WHERE qty <> 0) s WHERE x > 5;
SELECT CASE WHEN true THEN id ELSE 1 / 0 END FROM teams;
SELECT item FROM sales GROUP BY item HAVING sum(qty) <> 0 AND 100 / sum(qty) > 5;
SELECT id, NULL::int / 0, n / NULL FROM numbers;

-- case: casts between numbers
SELECT n::int, d::int, r::smallint, n::bigint, (n + 1)::smallint, (n / 1)::int FROM numbers WHERE id <> 4 AND id <> 6;
SELECT i::real, b::float8, n::real, n::float8, w::float8, d::real, r::float8, r::numeric, d::numeric FROM numbers;
SELECT n::numeric(10,1), w::numeric(25,2), d::numeric(10,2), i::numeric(8,2), n::numeric(7,-2), n::numeric(50,20), (n / 7)::numeric(12,4), r::numeric(9,3) FROM numbers;
SELECT s::text, b::text, r::text, d::text, n::text, w::text, n::varchar(4), i::char(3), d::numeric::text, (n * n)::text, (n / 7)::text FROM numbers;
SELECT r::text, d::text, n::text, n::float8, day::text, ts::text, tz::text, b::real FROM extremes;
SELECT d::numeric, r::numeric FROM extremes WHERE id > 2;
SELECT digits::int, digits::bigint, digits::numeric, digits::float8, digits::numeric(12,1), digits::numeric + 0.5, digits::oid FROM words WHERE id <> 2;
SELECT (digits || '.50')::numeric::text, sum((digits || '.25')::numeric) OVER () FROM words WHERE id <> 2;

-- case: other casts
SELECT u::text, u::text::uuid, raw::text, t::bytea, t::varchar(3), t::char(3), t::name, c::text, c::varchar, c::char(2), v::char(7), t::"char" FROM words WHERE id < 5;
SELECT day::text, t::text, tt::text, ts::text, tz::text, span::text, day::text::date, ts::text::timestamp, span::text::interval FROM moments;
SELECT ts::date, ts::time, tz::date, tz::time, tz::timetz, day::timestamp, day::timestamptz, t::interval, span::time, tt::time, t::timetz FROM moments;
SELECT ts::timestamp(0), t::time(1), tz::timestamptz(0), span::interval(0), span::interval day, span::interval year FROM moments;
SELECT ts::date, day::timestamp, tz::date, ts::timestamptz FROM extremes;
SELECT ints::text, ints::text[], ints::numeric[], nums::int[], nums::text, days::timestamp[], ints::text::int[], floats::numeric[] FROM lists;
SELECT date(sold), text(qty), float8(qty), int4(price), "numeric"(qty) FROM sales;

-- case: parameters
-- args: 2 | Bo
SELECT id FROM staff WHERE id = $1 AND name = $2;
SELECT $1 + 1, $2, id FROM teams WHERE id = $1 + 1;
SELECT $1::numeric / 3, $2::varchar(1) FROM teams LIMIT $1;
SELECT id FROM staff WHERE grade IN ($1, 5) OR name LIKE $2 || '%';
SELECT coalesce($1, pay), CASE WHEN remote THEN $2 END FROM staff;
SELECT id, sum(pay * $1) OVER (ORDER BY id), concat(name, $2::text) FROM staff;
SELECT round(pay, $1), string_agg(name, $2 ORDER BY id) FROM staff GROUP BY round(pay, $1);

-- case: parameters of other types
-- args: {1,3,NULL} | 2020-02-29 | NULL | 1 year
SELECT id, id = ANY ($1), hired >= $2, pay = $3, hired + $4::interval FROM staff;

-- case: parameter errors
-- args: x
-- fails
SELECT id FROM teams WHERE id = $1;
SELECT $1 IS NULL;
SELECT $2::int;
SELECT $1 + $1;

-- case: errors
-- fails
SELECT id + name FROM teams;
SELECT id FROM teams WHERE name = 1;
SELECT id FROM teams WHERE id = 'one';
SELECT id FROM teams WHERE id = '1.5';
SELECT id FROM teams WHERE id;
SELECT id FROM staff WHERE hired = '2023-02-29';
SELECT '1' + '2';
SELECT coalesce(id, name) FROM teams;
SELECT CASE WHEN true THEN id ELSE name END FROM teams;
SELECT CASE WHEN id THEN 1 END FROM teams;
SELECT id IN (1, name) FROM teams;
SELECT hired::int FROM staff;
SELECT lower(id) FROM teams;
SELECT round(rate, 2) FROM sales;
SELECT NOT id FROM teams;
SELECT t::int FROM words;
SELECT t::date FROM words WHERE id = 1;
SELECT t::uuid FROM words;
SELECT t::boolean FROM words;
SELECT t::json FROM words;
SELECT price::text::int FROM sales;
SELECT digits::smallint FROM words;
SELECT b::int FROM numbers;
SELECT n::numeric(4,1) FROM numbers;
SELECT d::int FROM extremes WHERE id = 3;
SELECT d::real FROM extremes WHERE id = 1;
SELECT d::numeric(10,2) FROM extremes WHERE id = 4;
SELECT 1::numeric(0);
SELECT 2147483647 + 1;
SELECT 1 / 0;
