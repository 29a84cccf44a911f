-- case: keys
SELECT team, count(*), count(pay), count(DISTINCT grade) FROM staff GROUP BY team;
SELECT grade / 2 AS half, sum(pay) FROM staff GROUP BY half ORDER BY half;
SELECT grade / 2 + 1, upper(left(name, 1)) FROM staff GROUP BY grade / 2, left(name, 1);
SELECT grade AS team, count(*) FROM staff GROUP BY team, grade;
SELECT 'all', 5, count(*) FROM staff GROUP BY 1, 2;
SELECT 'all', count(*) FROM nothing GROUP BY 1;
SELECT count(*), sum(id), max(t), avg(n), array_agg(id), string_agg(t, ','), bool_or(id > 0), json_agg(t) FROM nothing;
SELECT 1 FROM staff HAVING count(*) > 3;
SELECT 1 FROM nothing HAVING true;
SELECT count(*) FROM staff GROUP BY ();
SELECT team FROM staff GROUP BY team, team HAVING sum(pay) > 5000 AND team > 1 ORDER BY max(hired);
SELECT rate * 2, nullif(qty + 1, 11), extract(year FROM sold), count(*) FROM sales GROUP BY 1, 2, 3;
SELECT date_trunc('month', sold)::date, sum(qty * price) FROM sales GROUP BY date_trunc('month', sold) ORDER BY 1;
SELECT CASE WHEN qty > 5 THEN 'many' ELSE 'few' END, avg(price) FROM sales GROUP BY 1;
SELECT c, count(*) FROM words GROUP BY c;
SELECT ints, count(*) FROM lists GROUP BY ints;
SELECT count(*) FROM moments GROUP BY span;
SELECT count(*) FROM docs GROUP BY b;
SELECT d, count(*) FROM extremes GROUP BY d;
SELECT price / 3, count(*) FROM sales GROUP BY 1;
SELECT (team, grade), count(*) FROM staff GROUP BY 1;
SELECT team, grade FROM staff GROUP BY (team, grade);

-- case: sets
SELECT team, grade, sum(pay), grouping(team), grouping(team, grade) FROM staff GROUP BY ROLLUP (team, grade);
SELECT team, remote, count(*) FROM staff GROUP BY CUBE (team, remote) HAVING grouping(remote) = 1 OR count(*) > 1;
SELECT team, grade, remote, count(*) FROM staff GROUP BY team, GROUPING SETS ((grade), (remote), ());
SELECT team, count(*) FROM staff GROUP BY GROUPING SETS (team, team, (), ());
SELECT team, grade, count(*) FROM staff GROUP BY DISTINCT ROLLUP (team, grade), ROLLUP (team);
SELECT id, count(*) FROM nothing GROUP BY ROLLUP (id);
SELECT count(*) FROM nothing GROUP BY GROUPING SETS ((), ());
SELECT coalesce(item, 'all'), extract(year FROM sold), sum(qty), grouping(extract(year FROM sold)) FROM sales GROUP BY ROLLUP (item, extract(year FROM sold));
SELECT upper(item), rate * 2, count(*), grouping(upper(item), rate * 2) FROM sales GROUP BY CUBE (1, 2);
SELECT team, team + 1, sum(team) FROM staff GROUP BY ROLLUP (team, team + 1);
SELECT team, grade, remote, count(*) FROM staff GROUP BY ROLLUP ((team, grade), remote);
SELECT 'x' AS k, team, count(*) FROM staff GROUP BY ROLLUP (1, 2);
SELECT a, b, count(*) FROM (SELECT team a, team b FROM staff) x GROUP BY GROUPING SETS (a, b);
SELECT name, name::text, count(*) FROM staff GROUP BY GROUPING SETS (name, name::text);
SELECT team, grouping(team) FROM staff GROUP BY team;
SELECT * FROM (SELECT team, count(*) FROM staff GROUP BY ROLLUP (team)) x WHERE team IS NULL;
SELECT team, sum(pay), rank() OVER (PARTITION BY grouping(team) ORDER BY sum(pay)) FROM staff GROUP BY ROLLUP (team);
SELECT team, string_agg(name, ',' ORDER BY id), count(DISTINCT grade), mode() WITHIN GROUP (ORDER BY grade) FROM staff GROUP BY ROLLUP (team);

-- case: distinct
SELECT DISTINCT team, remote FROM staff;
SELECT DISTINCT grade % 2 FROM staff ORDER BY grade % 2 DESC;
SELECT DISTINCT ON (team) team, name FROM staff ORDER BY team, pay DESC, id;
SELECT DISTINCT ON (grade % 2, remote) id FROM staff ORDER BY remote, grade % 2, id DESC LIMIT 4;
SELECT DISTINCT ON (team) team FROM staff;
SELECT DISTINCT ON (1) item, sum(qty) FROM sales GROUP BY item, seller ORDER BY 1, 2 DESC NULLS LAST;
SELECT DISTINCT count(*) OVER (PARTITION BY team) FROM staff;
SELECT DISTINCT ON (seller) seller, price / 3, rate FROM sales ORDER BY seller, id;
SELECT DISTINCT 1, 'a' FROM staff;

-- case: order and limit
SELECT id, grade FROM staff ORDER BY grade, id;
SELECT id, grade FROM staff ORDER BY grade DESC, 1;
SELECT id FROM staff ORDER BY remote NULLS FIRST, name DESC NULLS LAST;
SELECT -id AS id FROM staff ORDER BY id;
SELECT -id AS id FROM staff ORDER BY id + 0;
SELECT id FROM staff ORDER BY pay USING >, id USING <;
SELECT id FROM words ORDER BY t, id;
SELECT id FROM words ORDER BY c, id;
SELECT id FROM words ORDER BY u, id;
SELECT id FROM words ORDER BY raw DESC, id;
SELECT id FROM words ORDER BY v COLLATE "C" DESC, id;
SELECT id FROM extremes ORDER BY d;
SELECT id FROM moments ORDER BY span, id;
SELECT id FROM moments ORDER BY tt, id;
SELECT id FROM lists ORDER BY ints, id;
SELECT id FROM lists ORDER BY nums DESC, id;
SELECT id FROM docs ORDER BY b, id;
SELECT id FROM staff ORDER BY (team, grade) DESC, id;
SELECT id FROM staff ORDER BY 1 + 1, 'a'::text, NULL::int, id;
SELECT id FROM staff ORDER BY id LIMIT ALL OFFSET NULL;
SELECT id FROM staff ORDER BY id LIMIT NULL OFFSET 6;
SELECT id FROM staff ORDER BY id LIMIT 2.5;
SELECT id FROM staff ORDER BY id LIMIT '2' OFFSET 1 + 1;
SELECT id FROM staff ORDER BY id LIMIT 9223372036854775807 OFFSET 1;
SELECT id FROM staff ORDER BY id OFFSET 9223372036854775807;
SELECT id FROM staff ORDER BY id OFFSET 2 ROWS FETCH NEXT ROW ONLY;
SELECT id FROM staff LIMIT 0;

-- case: with ties
SELECT grade FROM staff ORDER BY grade FETCH FIRST 2 ROWS WITH TIES;
SELECT grade FROM staff ORDER BY grade OFFSET 2 FETCH FIRST 2 ROWS WITH TIES;
SELECT count(*) FROM staff GROUP BY team ORDER BY 1 FETCH FIRST 1 ROW WITH TIES;
SELECT rank() OVER (ORDER BY grade) FROM staff ORDER BY 1 FETCH FIRST 2 ROWS WITH TIES;
SELECT grade FROM (SELECT DISTINCT grade, team FROM staff ORDER BY grade FETCH FIRST 2 ROWS WITH TIES) x;

-- case: no columns
SELECT FROM staff;
SELECT;

-- case: errors
-- fails
SELECT name, count(*) FROM staff;
SELECT grade + 1 FROM staff GROUP BY grade + 2;
SELECT * FROM staff GROUP BY team;
SELECT team FROM staff GROUP BY team HAVING pay > 0;
SELECT team FROM staff GROUP BY team ORDER BY pay;
SELECT count(*) FROM staff GROUP BY 1;
SELECT team FROM staff GROUP BY 2;
SELECT team FROM staff GROUP BY 'a';
SELECT team FROM staff WHERE count(*) > 1;
SELECT sum(count(*)) FROM staff;
SELECT grouping(grade) FROM staff GROUP BY team;
SELECT j FROM docs GROUP BY j;
SELECT DISTINCT j FROM docs;
SELECT id FROM docs ORDER BY j;
SELECT DISTINCT team FROM staff ORDER BY pay;
SELECT DISTINCT ON (team) id FROM staff ORDER BY pay;
SELECT id FROM staff ORDER BY 0;
SELECT id AS x, team AS x FROM staff ORDER BY x;
SELECT id AS x FROM staff ORDER BY x + 1;
SELECT id FROM staff LIMIT -1;
SELECT id FROM staff OFFSET -1;
SELECT id FROM staff OFFSET (SELECT -1);
SELECT id FROM staff LIMIT (SELECT -1);
SELECT id FROM staff LIMIT id;
SELECT id FROM staff LIMIT 'x';
SELECT id FROM staff FETCH FIRST 1 ROW WITH TIES;
