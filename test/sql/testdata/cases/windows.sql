-- case: ranking
SELECT id, row_number() OVER (ORDER BY pay, id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM staff WINDOW w AS (ORDER BY grade DESC);
SELECT id, ntile(3) OVER (ORDER BY id), ntile(20) OVER (PARTITION BY team ORDER BY id), ntile(NULL) OVER () FROM staff;
SELECT id, rank() OVER (), count(*) OVER (), rank() OVER (PARTITION BY 1 ORDER BY 2) FROM staff;
SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY team ORDER BY pay DESC NULLS LAST, id) n FROM staff) x WHERE n = 1 AND id > 1;
SELECT id FROM staff ORDER BY rank() OVER (ORDER BY grade), id;
SELECT id, rank() OVER (ORDER BY c), count(*) OVER (PARTITION BY c) FROM words;

-- case: neighbours
SELECT id, lag(pay) OVER w, lead(pay, 2) OVER w, lag(pay, 1, 0) OVER w, lead(name, -1, 'none') OVER w, lag(id, NULL) OVER w FROM staff WINDOW w AS (ORDER BY id);
SELECT id, lag(id, grade) OVER (ORDER BY id), lead(grade, 1, id) OVER (ORDER BY id), lag(grade, 1, 0.5) OVER (ORDER BY id) FROM staff;
SELECT id, first_value(name) OVER w, last_value(name) OVER w, nth_value(name, 2) OVER w FROM staff WINDOW w AS (PARTITION BY team ORDER BY id);
SELECT id, sold - lag(sold) OVER (ORDER BY id), price / nullif(lag(price) OVER (ORDER BY id), 0) - 1, rate - lag(rate * 2) OVER (ORDER BY id) FROM sales;
SELECT id, lag(tags) OVER (ORDER BY id), first_value(tags) OVER (ORDER BY id), upper(lag(name) OVER (ORDER BY id)) FROM staff;

-- case: frames
SELECT id, sum(pay) OVER (ORDER BY grade), avg(pay) OVER (ORDER BY id ROWS 2 PRECEDING), min(pay) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) FROM staff;
SELECT id, count(*) OVER (ORDER BY grade RANGE BETWEEN 2 PRECEDING AND 2 FOLLOWING), sum(id) OVER (ORDER BY pay DESC RANGE 1100.255 PRECEDING) FROM staff;
SELECT id, sum(qty) OVER (ORDER BY sold RANGE BETWEEN interval '1 month' PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY rate RANGE 0.5 PRECEDING) FROM sales;
SELECT id, count(*) OVER (ORDER BY hired RANGE BETWEEN '400 days' PRECEDING AND '12 hours' FOLLOWING) FROM staff;
SELECT id, sum(id) OVER (ORDER BY grade GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING), sum(id) OVER (ORDER BY grade GROUPS 1 PRECEDING EXCLUDE TIES) FROM staff;
SELECT id, sum(id) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE GROUP), max(id) OVER (w RANGE UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) FROM staff WINDOW w AS (ORDER BY grade);
SELECT id, count(*) OVER w, sum(id) OVER w, array_agg(id) OVER w, first_value(id) OVER w FROM staff WINDOW w AS (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 5 PRECEDING);
SELECT id, count(*) OVER (ORDER BY i RANGE BETWEEN 5 PRECEDING AND 5 FOLLOWING), count(*) OVER (ORDER BY s RANGE 100000 PRECEDING) FROM extremes;
SELECT id, count(*) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND 9223372036854775806 FOLLOWING) FROM staff WHERE id = 1;
SELECT id, count(*) OVER (ORDER BY t RANGE '7 hours' PRECEDING), count(*) OVER (ORDER BY span RANGE '2 days' PRECEDING), count(*) OVER (ORDER BY tz RANGE '10 days' PRECEDING) FROM moments;
SELECT id, sum(id) OVER (ORDER BY id ROWS (SELECT 1) PRECEDING) FROM staff;

-- case: aggregates
SELECT team, sum(pay), sum(sum(pay)) OVER (ORDER BY team), round(100 * sum(pay) / sum(sum(pay)) OVER (), 2), rank() OVER (ORDER BY avg(pay) DESC) FROM staff GROUP BY team;
SELECT id, count(*) FILTER (WHERE remote) OVER w, string_agg(name, '-') OVER w, array_agg(grade) OVER w, bool_and(remote) OVER w, json_agg(id) OVER w FROM staff WINDOW w AS (ORDER BY id);
SELECT id, stddev(qty) OVER w, corr(qty, rate) OVER w, sum(rate * 2) OVER w, avg(nullif(qty + 0, 0)) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS 3 PRECEDING);
SELECT id, sum(span) OVER (ORDER BY id), avg(span) OVER (ORDER BY id) FROM moments;
SELECT id, sum(qty) OVER (PARTITION BY extract(year FROM sold), upper(item) ORDER BY rate * 2, id), rate / sum(rate) OVER () FROM sales;
SELECT id, sum(100 / qty) FILTER (WHERE qty <> 0) OVER () FROM sales;

-- case: errors
-- fails
SELECT rank() FROM staff;
SELECT id FROM staff WHERE rank() OVER () = 1;
SELECT rank() OVER () FROM staff GROUP BY 1;
SELECT sum(rank() OVER ()) FROM staff;
SELECT sum(rank() OVER ()) OVER () FROM staff;
SELECT rank() OVER missing FROM staff;
SELECT rank() OVER (w ORDER BY id) FROM staff WINDOW w AS (ORDER BY pay);
SELECT 1 FROM staff WINDOW w AS (), w AS ();
SELECT sum(id) OVER (ORDER BY id ROWS -1 PRECEDING) FROM staff;
SELECT sum(id) OVER (ORDER BY id RANGE -1 PRECEDING) FROM staff;
SELECT sum(id) OVER (ORDER BY id ROWS NULL PRECEDING) FROM staff;
SELECT sum(id) OVER (ORDER BY id, pay RANGE 1 PRECEDING) FROM staff;
SELECT sum(id) OVER (ORDER BY name RANGE 1 PRECEDING) FROM staff;
SELECT sum(id) OVER (GROUPS 1 PRECEDING) FROM staff;
SELECT sum(id) OVER (ORDER BY id ROWS id PRECEDING) FROM staff;
SELECT sum(id) OVER (ROWS UNBOUNDED FOLLOWING) FROM staff;
SELECT count(DISTINCT id) OVER () FROM staff;
SELECT ntile(0) OVER () FROM staff;
SELECT nth_value(id, 0) OVER () FROM staff;
SELECT lower(name) OVER () FROM staff;
