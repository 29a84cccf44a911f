-- case: scalar
SELECT id, (SELECT name FROM teams WHERE id = team) FROM staff;
SELECT id, (SELECT count(*) FROM sales WHERE seller = s.id), (SELECT sum(qty * price) FROM sales WHERE seller = s.id) FROM staff s;
SELECT id FROM staff s WHERE pay > (SELECT avg(pay) FROM staff WHERE team = s.team);
SELECT id, (SELECT item FROM sales WHERE seller = s.id ORDER BY sold DESC NULLS LAST LIMIT 1) FROM staff s;
SELECT (SELECT id FROM nothing), (SELECT max(n) FROM nothing), (SELECT (SELECT t.id + 1)) FROM teams t;
SELECT id FROM staff s ORDER BY (SELECT budget FROM teams WHERE id = s.team), id;
SELECT (SELECT name FROM teams WHERE id = team), count(*) FROM staff GROUP BY 1;
SELECT team, (SELECT count(*) FROM teams WHERE id <= team) FROM staff GROUP BY team;
SELECT team, (SELECT max(s.pay) + t.id FROM teams t WHERE t.id = 1) FROM staff s GROUP BY team;
SELECT sum((SELECT budget FROM teams WHERE id = team)) FROM staff;
SELECT id, (SELECT sum(qty + s.grade) FROM sales) FROM staff s;
SELECT id, (SELECT count(*) + 1 FROM sales WHERE seller = s.id HAVING count(*) < 1) FROM staff s;
SELECT id, (SELECT coalesce(sum(qty), 0) + count(item) FROM sales WHERE seller = s.id) FROM staff s;
SELECT id, (SELECT regr_count(qty, rate) FROM sales WHERE seller = s.id), (SELECT json_agg(item ORDER BY id) FROM sales WHERE seller = s.id) FROM staff s;
SELECT id FROM staff ORDER BY id LIMIT (SELECT count(*) FROM teams) OFFSET (SELECT 1);
SELECT id, rank() OVER (ORDER BY (SELECT budget FROM teams WHERE id = team)) FROM staff;
SELECT id, (SELECT rate * 2 + s.id FROM sales WHERE id = s.id) * 1.5::float8 FROM staff s;
SELECT id, nullif((SELECT count(*) FROM sales WHERE seller = s.id), 0), upper((SELECT name FROM teams WHERE id = team)) FROM staff s;
SELECT id, (SELECT nullif(s.grade + qty, 15) FROM sales WHERE id = s.id) FROM staff s;

-- case: guarded scalar
SELECT id, CASE WHEN id = 1 THEN (SELECT name FROM staff WHERE team = t.id) END FROM teams t;
SELECT id, CASE WHEN id > 100 THEN (SELECT name FROM staff) END FROM teams t;
SELECT id, coalesce(name, (SELECT name FROM staff)) FROM teams;
SELECT (SELECT name FROM staff) FROM nothing;

-- case: exists
SELECT id FROM teams t WHERE EXISTS (SELECT FROM staff WHERE team = t.id);
SELECT id FROM teams t WHERE NOT EXISTS (SELECT 1 FROM staff WHERE team = t.id AND pay > t.budget);
SELECT id, EXISTS (SELECT * FROM staff s WHERE team = t.id AND EXISTS (SELECT FROM sales WHERE seller = s.id AND qty > t.id)) FROM teams t;
SELECT id FROM teams t WHERE id = 5 OR EXISTS (SELECT max(id) FROM nothing WHERE id = t.id);
SELECT EXISTS (SELECT 1 / 0 FROM teams), EXISTS (SELECT FROM teams LIMIT 0);

-- case: in, any and all
SELECT id, id IN (SELECT seller FROM sales), id NOT IN (SELECT seller FROM sales), grade IN (SELECT id FROM nothing) FROM staff;
SELECT id FROM staff WHERE id NOT IN (SELECT seller FROM sales WHERE seller IS NOT NULL);
SELECT id, pay > ALL (SELECT pay FROM staff WHERE team = 2), pay < ANY (SELECT pay FROM staff), pay = ALL (SELECT n FROM nothing) FROM staff;
SELECT id, grade >= ALL (SELECT grade FROM staff WHERE team = s.team), grade <> ANY (SELECT grade FROM staff WHERE team = s.team) FROM staff s;
SELECT id, grade IN (SELECT qty FROM sales WHERE seller = s.id), grade NOT IN (SELECT qty FROM sales WHERE seller = s.id) FROM staff s;
SELECT id, t LIKE ANY (SELECT pattern FROM words), t NOT ILIKE ALL (SELECT pattern FROM words WHERE id < 3) FROM words;
SELECT id, c IN (SELECT c FROM words WHERE id = 4), v IN (SELECT c FROM words), c IN (SELECT t FROM words) FROM words;
SELECT id FROM numbers WHERE n IN (SELECT d FROM numbers) OR w IN (SELECT avg(rate)::numeric FROM sales GROUP BY id);
SELECT id, w IN (SELECT n FROM extremes WHERE id > 2), w > ANY (SELECT n / 3 FROM numbers) FROM numbers;

-- case: rows
SELECT id FROM staff WHERE (team, pay) IN (SELECT team, max(pay) FROM staff GROUP BY team);
SELECT id, (team, grade) IN (SELECT team, grade FROM staff WHERE id > 4), (team, grade) NOT IN (SELECT team, grade FROM staff WHERE id > 4) FROM staff;
SELECT id, (team, grade) IN (SELECT team, grade FROM staff WHERE id > s.id) FROM staff s;
SELECT id FROM staff WHERE (team, grade) NOT IN (SELECT seller, qty FROM sales);
SELECT id, (team, grade) = (SELECT 2, 5), (team, grade) < (SELECT id, parent FROM teams WHERE id = 3) FROM staff;
SELECT id, (team, grade) > ALL (SELECT id, parent FROM teams WHERE id < 3), (team, grade) <= ANY (SELECT id, parent FROM teams) FROM staff;
SELECT id, (id, c) IN (SELECT id, c FROM words WHERE id > 3) FROM words;

-- case: array
SELECT id, ARRAY(SELECT name FROM staff WHERE team = t.id ORDER BY hired DESC) FROM teams t;
SELECT ARRAY(SELECT pay FROM staff ORDER BY 1 DESC, id LIMIT 3), ARRAY(SELECT id FROM nothing);
SELECT ARRAY(SELECT DISTINCT grade FROM staff ORDER BY grade NULLS FIRST);
SELECT ARRAY(SELECT id FROM teams UNION SELECT seller FROM sales ORDER BY 1 DESC);
SELECT id, ARRAY(SELECT x * 2 FROM unnest(ints) x) FROM lists;
SELECT id, ARRAY(SELECT DISTINCT unnest(ints) ORDER BY 1) FROM lists;
SELECT ARRAY(SELECT sum(qty) FROM sales GROUP BY item ORDER BY item);
SELECT ARRAY(SELECT name FROM (SELECT * FROM teams ORDER BY name DESC) x);
SELECT id FROM staff WHERE id = ANY (ARRAY(SELECT seller FROM sales));
SELECT id, ARRAY(SELECT id FROM staff WHERE team = t.id ORDER BY -id LIMIT 2) FROM teams t;

-- case: in from
SELECT * FROM (SELECT id, id, name FROM teams) x;
SELECT b FROM (SELECT id, name FROM teams ORDER BY name LIMIT 3) x (a, b) WHERE a > 1;
SELECT count(*) FROM (SELECT DISTINCT team, grade FROM staff) x;
SELECT count(*) FROM (SELECT FROM staff) x;
SELECT count(*) FROM (SELECT max(id) FROM nothing) x;
SELECT id FROM (SELECT id, 1 / 0 AS never FROM teams) x;
SELECT * FROM (VALUES (1, 'a', 1.5), (2.25, NULL, 2), (NULL, 'c', 1e3)) v ORDER BY 1;
VALUES (1, 'x'), (2, 'y') ORDER BY 1 DESC LIMIT 1;
SELECT * FROM (VALUES (1)) v (x) JOIN teams ON id = x;

-- case: errors
-- fails
SELECT (SELECT id FROM staff) FROM teams;
SELECT (SELECT id FROM staff WHERE team = t.id) FROM teams t;
SELECT (SELECT id, name FROM teams);
SELECT 1 FROM staff WHERE id IN (SELECT id, name FROM teams);
SELECT 1 FROM staff WHERE (id, team) IN (SELECT id FROM teams);
SELECT 1 FROM staff WHERE id IN (SELECT name FROM teams);
SELECT (SELECT s.pay) FROM staff s GROUP BY team;
SELECT * FROM (VALUES (1), (1, 2)) v;
SELECT * FROM (VALUES (1), (true)) v;
