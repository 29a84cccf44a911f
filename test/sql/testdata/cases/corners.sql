-- case: guards over many rows
SELECT count(*) FROM teams, generate_series(1, 100000) g WHERE id = 1 AND g % 7 <> 0 AND 100 / (g % 7) > 60;
SELECT count(*) FROM (SELECT CASE WHEN g % 50 = 0 THEN 'x' ELSE g::text END AS t FROM generate_series(1, 100000) g) x, teams WHERE id = 1 AND t ~ '^\d+$' AND t::int < 5;
SELECT count(*), sum(n), min(t) FROM (SELECT g / 3.0 AS n, to_char(g, '000000') AS t FROM generate_series(1, 20000) g, teams WHERE id = 1 ORDER BY 2 DESC LIMIT 5000) x;

-- case: volatile expressions
SELECT count(*) FROM (SELECT nullif(floor(random() * 2), 1) AS x FROM generate_series(1, 200), teams) r WHERE x = 1;
SELECT count(*) FROM (SELECT CASE floor(random() * 2)::int WHEN 0 THEN 0 WHEN 1 THEN 1 END AS x FROM generate_series(1, 200), teams) r WHERE x IS NULL;
SELECT count(*) FROM (SELECT random() AS x FROM generate_series(1, 200), teams) r WHERE x <> x;
SELECT count(DISTINCT random()::numeric::text) > 1, count(DISTINCT md5(random()::text)), count(DISTINCT to_char(random(), '0.999999999999')) FROM teams;
SELECT count(*) FROM (SELECT id FROM teams ORDER BY random() LIMIT 3) x;
SELECT now() = current_timestamp, clock_timestamp() >= now() - interval '1 minute', current_date = now()::date FROM teams;

-- case: constants that Go does not fold
SELECT id, id = ANY (coalesce('{1}'::int[], '{2}')), id > coalesce(1 + 1, 3), left(name, CASE WHEN true THEN 2 END), round(budget, least(1, 2)) FROM teams;

-- case: empty inputs
SELECT t.id, x.n, x.s FROM teams t LEFT JOIN (SELECT id, count(*) n, 'seen' || count(*) s FROM nothing GROUP BY id) x USING (id);
SELECT id, (SELECT avg(qty) FROM sales WHERE false), (SELECT count(*) FROM sales WHERE seller = t.id GROUP BY seller), ARRAY(SELECT 1 WHERE t.id > 3) FROM teams t;
SELECT id, (SELECT rank(1) WITHIN GROUP (ORDER BY qty) FROM sales WHERE seller = t.id), (SELECT sum(qty) IS NULL FROM sales WHERE seller = t.id) FROM teams t;
SELECT id, NULL IN (SELECT id FROM nothing), NULL::int = ALL (SELECT id FROM nothing), (id, parent) NOT IN (SELECT id, id FROM nothing) FROM teams;
SELECT t.id, x.* FROM teams t LEFT JOIN LATERAL (SELECT count(*) n, concat(max(name), '!') s FROM staff WHERE team = t.id) x ON n > 1;
SELECT t.id, x.* FROM teams t LEFT JOIN (SELECT team, concat(avg(grade), '!') s, coalesce(avg(pay), 0) FROM staff GROUP BY team) x ON team = t.id;
SELECT id, b, x.n FROM teams LEFT JOIN (SELECT b, min(id) AS id, count(*) n FROM docs WHERE id < 6 GROUP BY b) x USING (id);

-- case: sizes of numerics
SELECT sum(w * 1000), sum(n * n), max(w * n) FROM numbers WHERE id > 1;
SELECT sum(price * price * price * qty * 0.0001 * 1.075) FROM sales;
SELECT id FROM numbers WHERE w * n > 100 OR w * w < 1e-15;
SELECT x + y, x - y, greatest(x, y) FROM (SELECT n::numeric(38,0) x, n::numeric(38,20) y FROM numbers) s;
SELECT n::numeric(38,30) * 2, n::numeric(5,5), (n / 1e9)::numeric(3,8) FROM numbers WHERE id IN (3, 6);
SELECT sum(x), max(x), count(DISTINCT x) FROM (SELECT b + 0.5 AS x FROM extremes UNION ALL SELECT 0.25) s;
SELECT id FROM extremes WHERE b::numeric / 1 = 9223372036854775807 OR b / 1.0 = -1;
SELECT id, b::numeric % 1000, floor(b / 1000.0), (b * 1.0 / 10)::bigint, round(b / 7.0)::text FROM extremes;
SELECT x FROM (SELECT round(b / 7.0)::text AS x FROM extremes) s ORDER BY 1;
SELECT power(10, s)::numeric * n, 10::numeric ^ s, sum(2::numeric ^ 62) OVER () FROM numbers;
SELECT (-0.5 * s)::int, round(-0.5 * s), round(-0.004 * s, 2)::text, ceil(-0.5 * s)::text, trunc(-0.1 * s, 1)::text, (-0.0 * d)::text, (d * -1)::numeric FROM numbers;
SELECT array_agg(n * 2 ORDER BY id), max(ARRAY[n, w]), (array_agg(w ORDER BY id))[1]::text, percentile_disc(0.99) WITHIN GROUP (ORDER BY w)::text FROM numbers;
SELECT x::text FROM numbers, unnest(ARRAY[w]) x;
SELECT lag(w, 1, n) OVER (ORDER BY id), first_value(w) OVER (ORDER BY id)::text, sum(w) OVER (ORDER BY id)::text FROM numbers;
SELECT n::real::text, w::float8::text, (n * 1.1)::float8::text, r::float8::text, (r + r)::text, (i / 7::real)::text FROM numbers;
SELECT sum(r)::text, sum(r) OVER () FROM numbers GROUP BY r;

-- case: types that DuckDB holds alike
SELECT id::oid, id::oid = 2, id::oid::int, id::oid::text, name::"char", name::"char" < 'C', name::name = 'Board' FROM teams;
SELECT max(name::varchar(3)), min(id::text), bool_and(id::text < '3'), max(id::smallint) * 1000::smallint FROM teams;
SELECT t::json::text, to_json(t) #>> '{}' FROM (SELECT j::text AS t FROM docs) x;
SELECT tt::text, min(tt) OVER (), tt + interval '13 hours', t - interval '25 hours', t::interval * 2 FROM moments;
SELECT DISTINCT span FROM (SELECT span FROM moments WHERE id <> 4 UNION ALL SELECT -span FROM moments WHERE id <> 4) x ORDER BY 1;
SELECT a.id, b.id FROM moments a JOIN moments b ON a.span = b.span OR a.span < -b.span;
SELECT id FROM (SELECT id, span - interval '1 month' + id * interval '-7 days' + interval '100 hours' AS s FROM moments) x ORDER BY s, id;
SELECT id, s > interval '0', s < interval '-1 day', s = interval '-12 hours' FROM (SELECT id, interval '1 day' - id * interval '18 hours' AS s FROM moments) x;
SELECT ts::date + t, (ts - day)::text, tz - interval '1 day' * id, date_trunc('day', ts) = day, day BETWEEN ts - interval '1 day' AND tz FROM moments;
SELECT date_trunc('day', day + 1000000), (day + 1000000)::timestamp, day + 100000000 > ts FROM moments;

-- case: rows and arrays in every clause
SELECT tags, count(*) FROM staff GROUP BY tags ORDER BY tags DESC;
SELECT id, tags = ARRAY['lab', 'lab'], tags[1] || tags[2], array_length(tags, 1), tags || name::text, name::text || tags, tags::text, tags::varchar(2)[] FROM staff;
SELECT id FROM lists WHERE ints IN (SELECT ints FROM lists WHERE id IN (4, 5)) OR ints > ALL (SELECT ints FROM lists WHERE id = 2);
SELECT id, ints NOT IN (SELECT ints FROM lists WHERE id = 4), ints <> ints, ints <= '{1,NULL}', greatest(ints, '{1,5}'), nullif(ints, '{1,NULL,1,4}') FROM lists;
SELECT id, CASE WHEN id > 2 THEN nums ELSE '{1.25}' END, coalesce(ints, '{}'), coalesce(days, ARRAY[date '2000-01-01']), ints[1:2] = '{3,1}' FROM lists;
SELECT count(*) FILTER (WHERE r IS NULL), count(r), count(*) FILTER (WHERE r IS NOT NULL), count(DISTINCT r) FROM (SELECT ROW(team, name) r FROM staff) x;
SELECT id, coalesce(r, ROW(0, 0::smallint)), r IS DISTINCT FROM NULL FROM (SELECT id, ROW(team, grade) r FROM staff) x;
SELECT s.id, (SELECT t FROM teams t WHERE id = s.team)::text, (SELECT json_agg(x ORDER BY id) FROM (SELECT id, price FROM sales WHERE seller = s.id) x) FROM staff s;
SELECT json_agg(json_build_object('team', to_jsonb(t) - 'budget', 'staff', (SELECT coalesce(json_agg(s ORDER BY id), '[]') FROM staff s WHERE team = t.id)) ORDER BY id) FROM teams t;
SELECT array_to_json(array_agg(row_to_json(t) ORDER BY id)) FROM teams t;

-- case: subqueries in every clause
SELECT team FROM staff s GROUP BY team HAVING count(*) > (SELECT count(*) FROM sales WHERE seller = s.team) OR EXISTS (SELECT FROM teams WHERE budget > sum(s.pay) * 100);
SELECT id, (SELECT min(id) FROM staff WHERE id > t.id) IN (SELECT seller FROM sales WHERE id > t.id), (SELECT id FROM teams WHERE id = t.parent) IS NULL FROM teams t;
SELECT id, (SELECT (SELECT name FROM staff WHERE id = t.id + u.id) FROM teams u WHERE u.id = t.parent) FROM teams t;
SELECT id, (SELECT count(DISTINCT item) FROM sales WHERE qty > t.id), (SELECT string_agg(name, ',' ORDER BY id - t.id DESC) FROM staff) FROM teams t;
SELECT id, (SELECT sum(n) FROM (SELECT row_number() OVER (ORDER BY id) AS n FROM staff WHERE team = t.id) x) FROM teams t;
SELECT id, (SELECT count(*) FROM (SELECT team FROM staff WHERE id > t.id INTERSECT SELECT parent FROM teams WHERE id <> t.id) x) FROM teams t;
SELECT id, (SELECT count(*) FROM staff s FULL JOIN (SELECT * FROM sales WHERE qty > t.id) x ON seller = s.id) FROM teams t;
SELECT id, (SELECT count(*) FROM staff s LEFT JOIN sales x ON seller = s.id AND qty > t.id WHERE x.id IS NULL) FROM teams t;
SELECT id, (SELECT DISTINCT team FROM staff WHERE team = t.id), (SELECT grade FROM staff WHERE team = t.id ORDER BY id OFFSET 2) FROM teams t;
SELECT id, 2 = ANY (ARRAY[(SELECT max(id) FROM teams), id]), (SELECT max(id) FROM teams) > ALL (ints), ints[(SELECT 1)] FROM lists;
SELECT id, id > 1 AND (SELECT 10 / (t.id + 1)) > 2, nullif((SELECT id), 2) * 1.5::float8 FROM teams t;
SELECT id, row_number() OVER (ORDER BY id) IN (SELECT parent FROM teams), sum(id) OVER () > (SELECT 1) FROM teams;
SELECT (WITH w AS MATERIALIZED (SELECT id FROM staff WHERE team = t.id) SELECT count(*) FROM w a, w b) FROM teams t;
SELECT * FROM teams WHERE id IN (SELECT grade FROM staff ORDER BY grade FETCH FIRST 2 ROWS WITH TIES) OR id IN (VALUES (parent + 1));

-- case: a result of no columns
SELECT FROM staff UNION SELECT FROM teams;
SELECT FROM staff GROUP BY team ORDER BY team LIMIT 2;

-- case: greatest jsonb
SELECT greatest(b, '1') FROM docs WHERE id <> 6;

-- case: multiset of jsonb
SELECT b FROM docs EXCEPT ALL SELECT '"a"';

-- case: long numeric from text
SELECT sum((digits || '000000000.5')::numeric) FROM words WHERE id > 3;

-- case: rare function
SELECT unistr(v) FROM words;

-- case: a condition is not tried on the far side of a join
SELECT a.n FROM (VALUES (1), (2)) a(n) JOIN (VALUES (1), (3)) b(m) ON m = n WHERE 10 / (n - 3) <> 0;
SELECT a.n FROM (VALUES (1), (2)) a(n) LEFT JOIN (VALUES (1), (3)) b(m) ON m = n WHERE 10 / (n - 3) = -5;
SELECT a.n FROM (VALUES ('1'), ('2')) a(n), (VALUES ('1'), ('x')) b(m) WHERE m = n AND n::integer <> 0;
SELECT a.n FROM (VALUES (1), (2)) a(n) JOIN (VALUES (1), (3)) b(m) ON m = n AND 10 / (n - 3) <> 0;
SELECT * FROM (SELECT n FROM (VALUES (1), (2)) a(n) JOIN (VALUES (1), (3)) b(m) ON m = n) t WHERE 10 / (n - 3) <> 0;
SELECT * FROM (SELECT n, 10 / (n - 3) AS q FROM (VALUES (1), (2)) a(n) JOIN (VALUES (1), (3)) b(m) ON m = n) t WHERE q <> 0;
