-- Statements in the manner of BI tools and analysts.

-- case: probes
SELECT 1 AS "probe" FROM (SELECT * FROM sales) "t0" WHERE 1 = 0;
SELECT "source"."item" AS "item" FROM (SELECT "sales"."item" AS "item" FROM "sales") AS "source" GROUP BY "source"."item" ORDER BY "source"."item" ASC LIMIT 1000;
SELECT COUNT(1) AS "n", MIN(sold), MAX(sold) FROM sales HAVING (COUNT(1) > 0);
SELECT CAST(NULL AS text) AS a, CAST(NULL AS numeric) AS b, CAST(NULL AS timestamptz) AS c, NULL::int[] FROM teams LIMIT 1;

-- case: generated expressions
SELECT CAST(TRUNC(EXTRACT(YEAR FROM sold)) AS INTEGER), SUM(CAST(qty AS BIGINT)), AVG(CAST(qty AS DOUBLE PRECISION)) FROM sales GROUP BY 1;
SELECT (CAST(DATE_TRUNC('DAY', CAST(sold AS DATE)) AS DATE) + (-EXTRACT(DOW FROM sold) * INTERVAL '1 DAY')), count(*) FROM sales GROUP BY 1;
SELECT CAST((DATE_TRUNC('week', (sold + INTERVAL '1 day')) + INTERVAL '-1 day') AS date), count(*) FROM sales GROUP BY 1 ORDER BY 1;
SELECT CAST(FLOOR((7 + EXTRACT(DOY FROM sold) - 1 + EXTRACT(DOW FROM DATE_TRUNC('YEAR', sold))) / 7) AS BIGINT) FROM sales;
SELECT (CASE WHEN SUM(qty) = 0 THEN NULL ELSE CAST(SUM(price) AS DOUBLE PRECISION) / SUM(qty) END) FROM sales GROUP BY item;
SELECT FLOOR(price / 12.5) * 12.5 AS bin, count(*) FROM sales GROUP BY FLOOR(price / 12.5) * 12.5 ORDER BY FLOOR(price / 12.5) * 12.5;
SELECT floor(extract(epoch FROM sold) / 86400) * 86400 AS "time", avg(rate) FROM sales GROUP BY 1 ORDER BY 1;
SELECT TO_CHAR(DATE_TRUNC('month', sold), 'YYYY-MM'), COALESCE(SUM(price), 0) FROM sales GROUP BY DATE_TRUNC('month', sold) ORDER BY 1 DESC FETCH NEXT 500 ROWS ONLY;
SELECT id FROM staff WHERE STRPOS(CAST(LOWER(CAST(name AS TEXT)) AS TEXT), CAST('d' AS TEXT)) > 0 OR LOWER(name) LIKE '%' || 'y' || '%' ESCAPE '\';
SELECT id, (CAST(sold AS date) - CAST('1900-01-01' AS date)) + 2, EXTRACT(EPOCH FROM (sold - timestamp '2024-01-01')) / (60.0 * 60 * 24) FROM sales;

-- case: analyses
WITH monthly AS (SELECT date_trunc('month', sold) m, sum(qty * price) total FROM sales GROUP BY 1)
SELECT m, total, round(100 * (total - lag(total) OVER w) / nullif(lag(total) OVER w, 0), 1)::text || '%', sum(total) OVER w / sum(total) OVER () FROM monthly WINDOW w AS (ORDER BY m) ORDER BY m;
SELECT min(id), max(id), count(*) FROM (SELECT id, id - row_number() OVER (ORDER BY id) AS run FROM sales WHERE qty > 0) x GROUP BY run;
SELECT seller, sum(CASE WHEN sold - previous > interval '1 hour' OR previous IS NULL THEN 1 ELSE 0 END) FROM (SELECT seller, sold, lag(sold) OVER (PARTITION BY seller ORDER BY sold) previous FROM sales) x GROUP BY 1;
SELECT id, (pay - avg(pay) OVER ()) / stddev(pay) OVER (), ntile(4) OVER (ORDER BY pay * 1.5::float8, id) FROM staff;
SELECT exp(sum(ln(price))), sum(price * qty) / nullif(sum(qty), 0), count(*) * 1.0 / (SELECT count(*) FROM sales) FROM sales WHERE price > 0;
SELECT item, avg(price) AS mean FROM sales GROUP BY item HAVING avg(price) >= (SELECT avg(price) FROM sales WHERE item = 'gear') ORDER BY mean DESC LIMIT 2;
SELECT DISTINCT avg(qty) FROM sales GROUP BY item ORDER BY 1;
SELECT avg(mean), max(mean), sum(mean) FROM (SELECT avg(price) mean FROM sales GROUP BY item) x;
SELECT item, avg(qty), rank() OVER (ORDER BY avg(qty)), (SELECT count(*) FROM staff WHERE grade > avg(qty)) FROM sales GROUP BY item;
SELECT avg(qty) FROM sales UNION ALL SELECT avg(price) FROM sales UNION ALL SELECT 1;
SELECT id FROM sales WHERE price / 3 * 3 > 19 AND (price / 3)::numeric(10,2) = 6.66;
SELECT sum(qty) / 3.0 > 19.333, 1.0 * sum(qty) / count(*) = 5.8, ceil(sum(price) / 0.01), floor(sum(qty) / 0.1), (sum(qty) / 4.0)::int FROM sales;
SELECT s.id, x.* FROM staff s, LATERAL (SELECT avg(qty) mean, sum(rate * s.id) FROM sales WHERE seller = s.id) x WHERE mean > 3 OR mean IS NULL;
SELECT id, rate = 0 OR 1 / rate > 2, qty > 0 AND sqrt(qty) > 2 AND ln(qty) > 2, NOT (qty = 0 OR 10 % qty = 0) FROM sales;
SELECT id FROM sales WHERE NOT (qty = 0 OR 10 / qty = 0) OR (qty <> 0 AND 5 / qty = 5) IS TRUE;
SELECT id, b, count(*) OVER (PARTITION BY b) FROM docs ORDER BY id;
SELECT id, ROW(ints[1], ints[2]) = ROW(1, NULL::int), x = y, x < y, x IN (y) FROM (SELECT *, ROW(ints[1], ints[2]) x, ROW(1, NULL::int) y FROM lists) l;
SELECT id, (span, tt) = (interval '720 hours', timetz '06:00+05:30'), span = interval '1 mon -1 day 24 hours', span < interval '23:59:59.5', -span > span FROM moments;
SELECT id, ts + interval '1 month -1 day 25 hours', day - interval '1.5 months', ts - interval '-1 year', ts - tz::timestamp, day + 0.5 * interval '1 day' FROM moments;
SELECT count(DISTINCT d * 0), count(DISTINCT -d) FROM numbers;
SELECT lower(t) = lower(upper(t)), t ILIKE upper(t), lower('İ' || t), upper('ǆ' || t) FROM words WHERE id <> 6;
