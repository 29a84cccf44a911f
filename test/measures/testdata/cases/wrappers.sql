-- case: kinds
SELECT genre, MEASURE(book_count), SUM(worth), COUNT(DISTINCT genres), AVG(mean_price), percentile_cont(0.5) WITHIN GROUP (ORDER BY median_pages), MAX(newest), SUM(newest), any_rare FROM books GROUP BY 1
-- is
SELECT genre, count(*) AS measure, sum(price), count(DISTINCT genre), avg(price), percentile_cont(0.5) WITHIN GROUP (ORDER BY pages), max(added), max(added) AS sum, bool_or(rare) AS any_rare FROM books GROUP BY 1

-- case: filtered and derived
SELECT MEASURE(long_worth) a, MEASURE(density) b, MEASURE(worth_each) c, MEASURE(poetry_worth_each) d, MEASURE(price_spread) e FROM books
-- is
SELECT sum(price) FILTER (WHERE pages >= 200) a, sum(1000 / nullif(pages, 0)) b, round(sum(price) / count(*), 2) c, round(avg(price) FILTER (WHERE genre = 'poetry'), 2) d, stddev_pop(price) e FROM books

-- case: a cast applies to the result
SELECT SUM(worth::integer) a, SUM(w) b FROM (SELECT worth, CAST(worth AS numeric(8,0)) w FROM books) t
-- is
SELECT sum(price)::integer a, sum(price)::numeric(8,0) b FROM books

-- case: conditions narrow
SELECT SUM(CASE genre WHEN 'poetry' THEN worth ELSE 0 END) a, SUM(CASE WHEN genre = 'none' THEN book_count END) b, MEASURE(worth) FILTER (WHERE id IN (SELECT book_id FROM loans)) c FROM books
-- is
SELECT sum(price) FILTER (WHERE genre = 'poetry') a, 0::bigint b, sum(price) FILTER (WHERE id IN (SELECT book_id FROM loans)) c FROM books

-- case: having and order
SELECT genre, worth + 1 AS w FROM books GROUP BY 1 HAVING book_count > 1 OR worth IS NULL ORDER BY worth DESC, 1
-- is
SELECT genre, sum(price) + 1 AS w FROM books GROUP BY 1 HAVING count(*) > 1 OR sum(price) IS NULL ORDER BY sum(price) DESC, 1

-- case: windows over groups
SELECT genre, sum(worth) OVER (ORDER BY genre) a, rank() OVER (ORDER BY book_count) b FROM books GROUP BY 1
-- is
SELECT genre, sum(sum(price)) OVER (ORDER BY genre) a, rank() OVER (ORDER BY count(*)) b FROM books GROUP BY 1

-- case: a key stands for its row
SELECT id, genre, length, MEASURE(worth) w FROM books GROUP BY id
-- is
SELECT id, genre, CASE WHEN pages >= 200 THEN 'long' ELSE 'short' END AS length, sum(price) w FROM books GROUP BY 1, 2, 3

-- case: dimensions on dimensions and subqueries
SELECT blurb, is_reviewed FROM books
-- is
SELECT CASE WHEN pages >= 200 THEN 'long' ELSE 'short' END || ' ' || genre AS blurb, id IN (SELECT book_id FROM reviews) AS is_reviewed FROM books

-- case: misuse
SELECT avg(worth) FROM books;
SELECT count(worth) FROM books;
SELECT sum(DISTINCT worth) FROM books;
SELECT sum(worth * 2) FROM books;
SELECT sum(w) FROM (SELECT worth + 0 AS w FROM books) t;
SELECT sum(worth) FROM (SELECT DISTINCT genre, worth FROM books) t;
SELECT sum(worth) FROM (SELECT worth FROM books UNION ALL SELECT worth FROM books) t;
SELECT sum(worth) OVER () FROM books;
SELECT sum(w) FROM (SELECT lag(worth) OVER () w FROM books) t;
SELECT sum((SELECT worth FROM books b WHERE b.id = l.book_id)) FROM loans l;
SELECT sum(x) FROM books, LATERAL (VALUES (worth)) v(x);
SELECT sum(CASE WHEN genre = 'atlas' THEN worth ELSE 1 END) FROM books;
SELECT array_agg(genre ORDER BY worth) FROM books;
SELECT count(*) FILTER (WHERE worth > 1) FROM books;
SELECT count(*) FILTER (WHERE worth > 1) OVER () FROM books;
SELECT count(DISTINCT b) FROM books b;
SELECT MEASURE(genre) FROM books;
SELECT MEASURE(worth) OVER () FROM books;
SELECT MEASURE(w) FROM (SELECT MEASURE(worth) w FROM books) t;
SELECT id FROM books WHERE worth > 1;
SELECT 1 FROM (SELECT worth * 2 w FROM books) t WHERE w > 1;
SELECT 1 FROM books b JOIN loans l ON l.days_lent = b.id;
SELECT 1 FROM books a JOIN books b USING (worth);
SELECT genre, worth FROM books GROUP BY 1, 2;
SELECT genre, MEASURE(worth) FROM books;
-- fails 42803
