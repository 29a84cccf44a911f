-- case: numbers
SELECT sum(s), sum(i), sum(b), sum(d), sum(n), sum(w) FROM numbers;
SELECT avg(s), avg(i), avg(b), avg(r), avg(d), avg(n), avg(w) FROM numbers;
SELECT sum(r) FROM numbers;
SELECT min(s), max(i), min(b), max(r), min(d), max(n), max(w) FROM numbers;
SELECT sum(s), sum(i), sum(b), avg(b), min(d), max(d), max(r), min(day), max(ts) FROM extremes;
SELECT sum(b), avg(b), sum(i) FROM extremes WHERE b > 0;
SELECT sum(d), avg(d) FROM extremes WHERE id > 3;
SELECT stddev(i), stddev_pop(n), variance(d), var_pop(s), var_samp(b), stddev_samp(r) FROM numbers;
SELECT id, stddev(i), var_pop(n), variance(d) FROM numbers GROUP BY id;
SELECT stddev(d), var_pop(d) FROM extremes WHERE id > 2;
SELECT corr(qty, rate), covar_pop(qty, rate), covar_samp(qty, rate), regr_slope(qty, rate), regr_intercept(qty, rate), regr_r2(qty, rate) FROM sales;
SELECT regr_count(qty, rate), regr_avgx(qty, rate), regr_avgy(qty, rate), regr_sxx(qty, rate), regr_syy(qty, rate), regr_sxy(qty, rate) FROM sales;
SELECT id, corr(qty, rate), regr_slope(qty, rate), regr_r2(qty, rate), regr_intercept(qty, rate), covar_samp(qty, rate), regr_sxx(qty, rate) FROM sales GROUP BY id;
SELECT corr(1, rate), regr_r2(1, rate), regr_slope(1, rate), regr_r2(rate, 1) FROM sales;
SELECT bit_and(i), bit_or(s), bit_xor(b), bool_and(i > 0), bool_or(i > 0), every(i IS NOT NULL) FROM numbers;
SELECT sum(DISTINCT qty), avg(DISTINCT price), count(DISTINCT (seller, item)), count(DISTINCT rate * 2) FROM sales;
SELECT sum(qty * price) / sum(qty), round(avg(price), 2), sum(price / 3), sum(rate * qty), max(nullif(qty + 1, 26)) FROM sales;
SELECT round(100.0 * count(*) FILTER (WHERE qty > 5) / count(*), 1), sum(qty) / count(*), sum(qty)::float / 7 FROM sales;
SELECT item, avg(qty)::text, avg(price)::text, (sum(price) / count(*))::text, 'mean ' || avg(qty) FROM sales GROUP BY item;
SELECT item, round(avg(price), 2)::text, avg(qty)::int, avg(price)::numeric(10,3)::text, floor(avg(qty))::text FROM sales GROUP BY item;
SELECT round(avg(w), 2)::text, round(sum(w) / 3, 4)::text FROM numbers;
SELECT item, concat(avg(qty), ' ', avg(price) FILTER (WHERE qty > 1), ' ', avg(DISTINCT qty)) FROM sales GROUP BY item HAVING avg(qty) > 0 ORDER BY avg(qty);
SELECT id, (avg(price) OVER (ORDER BY id))::text FROM sales;
SELECT t.id, x.mean, x.mean * 2 > 9 FROM teams t LEFT JOIN (SELECT team, avg(grade) AS mean FROM staff GROUP BY team) x ON team = t.id;

-- case: other types
SELECT min(t), max(v), min(c), max(c), min(nm), count(DISTINCT c), count(u) FROM words;
SELECT min(day), max(t), max(tt), min(ts), max(tz), min(span), max(span), sum(span), avg(span), avg(t) FROM moments;
SELECT min(ints), max(ints), max(nums), min(days) FROM lists;
SELECT count(j), count(DISTINCT b) FROM docs;
SELECT count(s), count(s.*), count(NULL), count(1), count('a') FROM teams t LEFT JOIN staff s ON team = t.id;

-- case: filter and order
SELECT team, count(*) FILTER (WHERE remote), sum(pay) FILTER (WHERE grade > 4), array_agg(id ORDER BY id) FILTER (WHERE id > 3) FROM staff GROUP BY team;
SELECT count(*) FILTER (WHERE id IN (SELECT seller FROM sales)) FROM staff;
SELECT sum(100 / qty) FILTER (WHERE qty <> 0), avg(price / qty) FILTER (WHERE qty > 0) FROM sales;
SELECT string_agg(name, ', ' ORDER BY pay DESC, id), string_agg(DISTINCT grade::text, '' ORDER BY grade::text DESC), string_agg(name, NULL ORDER BY id) FROM staff;
SELECT string_agg(t, digits ORDER BY id), string_agg(raw, '\x2c' ORDER BY id), string_agg(c, '|' ORDER BY id) FROM words;
SELECT array_agg(DISTINCT grade), array_agg(DISTINCT team ORDER BY team DESC), array_agg(pay ORDER BY id), string_agg(DISTINCT name, ',') FROM staff;
SELECT (array_agg(name ORDER BY hired DESC NULLS LAST))[1], array_agg(pay / 3 ORDER BY id) FROM staff;
SELECT array_agg((id, name) ORDER BY id), array_agg(t ORDER BY id)::text FROM teams t;
SELECT json_agg(name ORDER BY id), jsonb_agg(budget ORDER BY id), json_object_agg(name, budget ORDER BY id), jsonb_object_agg(id, name) FROM teams;
SELECT jsonb_agg(DISTINCT b - 'x'::text), array_agg(DISTINCT b -> 'n' ORDER BY b -> 'n' DESC) FROM docs WHERE id IN (1, 2, 7);
SELECT jsonb_agg(DISTINCT jsonb_build_object('n', qty)), array_agg(id ORDER BY to_jsonb(qty), id) FROM sales;
SELECT json_agg(t ORDER BY id), jsonb_agg(t ORDER BY id), jsonb_agg(DISTINCT parent) FROM teams t;
SELECT team, json_agg(json_build_object('n', name, 'p', pay) ORDER BY id) FILTER (WHERE pay > 0) FROM staff GROUP BY team;
SELECT array_agg(name), string_agg(name, ',') FROM (SELECT name FROM teams ORDER BY name DESC) x;

-- case: ordered sets
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY pay), percentile_disc(0.5) WITHIN GROUP (ORDER BY pay), mode() WITHIN GROUP (ORDER BY grade) FROM staff;
SELECT team, percentile_cont(0.9) WITHIN GROUP (ORDER BY grade DESC), percentile_disc(0.25) WITHIN GROUP (ORDER BY name) FILTER (WHERE id > 1) FROM staff GROUP BY team;
SELECT percentile_cont(ARRAY[0, 0.25, 1]) WITHIN GROUP (ORDER BY rate), percentile_disc(ARRAY[0.1, NULL, 0.75]) WITHIN GROUP (ORDER BY price) FROM sales;
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY span), percentile_disc(0.5) WITHIN GROUP (ORDER BY day), percentile_cont(NULL::float8) WITHIN GROUP (ORDER BY id) FROM moments;
SELECT rank(5) WITHIN GROUP (ORDER BY grade), dense_rank(5, 'C') WITHIN GROUP (ORDER BY grade DESC, name), percent_rank(4000) WITHIN GROUP (ORDER BY pay), cume_dist(3) WITHIN GROUP (ORDER BY grade) FROM staff;
SELECT team, percentile_disc(team / 10.0) WITHIN GROUP (ORDER BY id) FROM staff GROUP BY team;
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY n), mode() WITHIN GROUP (ORDER BY t), rank(1) WITHIN GROUP (ORDER BY id) FROM nothing;

-- case: errors
-- fails
SELECT sum(name) FROM staff;
SELECT max(remote) FROM staff;
SELECT sum('1') FROM staff;
SELECT count() FROM staff;
SELECT percentile_cont(0.5) FROM staff;
SELECT percentile_cont(2) WITHIN GROUP (ORDER BY pay) FROM staff;
SELECT lower(name) FILTER (WHERE true) FROM staff;
SELECT array_agg(DISTINCT id ORDER BY pay) FROM staff;
SELECT json_object_agg(name, id) FROM staff;
SELECT count(DISTINCT j) FROM docs;
