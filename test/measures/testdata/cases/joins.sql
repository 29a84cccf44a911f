-- case: fan and chasm
SELECT branch, worth, days_lent, mean_stars, author_count, any_rare, id_list, median_pages, count(*) n, jsonb_agg(DISTINCT genre) g FROM catalogue GROUP BY 1
-- is
WITH j AS (SELECT b.*, branch, days FROM books b LEFT JOIN loans ON book_id = id), d AS (SELECT DISTINCT branch, id, author_id, price, rare, pages FROM j)
SELECT branch, sum(price) worth, (SELECT sum(days) FROM j WHERE branch IS NOT DISTINCT FROM d.branch) days_lent,
  (SELECT avg(stars) FROM reviews WHERE book_id = ANY (array_agg(d.id))) mean_stars, (SELECT count(*) FROM authors WHERE id = ANY (array_agg(d.author_id))) author_count,
  bool_or(rare) any_rare, string_agg(id::text, ',' ORDER BY id) id_list, percentile_cont(0.5) WITHIN GROUP (ORDER BY pages) median_pages,
  (SELECT count(*) FROM j WHERE branch IS NOT DISTINCT FROM d.branch) n, (SELECT jsonb_agg(DISTINCT genre) FROM j WHERE branch IS NOT DISTINCT FROM d.branch) g
FROM d GROUP BY 1

-- case: cube
SELECT genre, branch, grouping(genre, branch) g, MEASURE(worth) w FROM catalogue GROUP BY CUBE (genre, branch)
-- is
WITH d AS (SELECT DISTINCT genre, branch, id, price FROM books LEFT JOIN loans ON book_id = id)
SELECT genre, branch, 0 g, sum(price) w FROM d GROUP BY 1, 2 UNION ALL SELECT genre, NULL, 1, sum(price) FROM books GROUP BY 1
UNION ALL SELECT NULL, branch, 2, sum(price) FROM d GROUP BY 2 UNION ALL SELECT NULL, NULL, 3, sum(price) FROM books

-- case: a grouping set written twice
SELECT branch, MEASURE(worth) w FROM catalogue GROUP BY GROUPING SETS ((branch), (), ())
-- is
SELECT branch, sum(price) w FROM (SELECT DISTINCT branch, id, price FROM books LEFT JOIN loans ON book_id = id) d GROUP BY 1
UNION ALL SELECT NULL, sum(price) FROM books UNION ALL SELECT NULL, sum(price) FROM books

-- case: derived across nodes
SELECT country, MEASURE(books_each) e FROM authors GROUP BY 1
-- is
SELECT country, count(b.id)::numeric / count(DISTINCT a.id) e FROM authors a LEFT JOIN books b ON author_id = a.id GROUP BY 1

-- case: rows repeated without a join
SELECT MEASURE(worth) a, count(*) b FROM (SELECT worth, generate_series(1, 3) FROM books) t, (VALUES (1), (2)) v
-- is
SELECT sum(price) a, count(*) * 6 b FROM books

-- case: a self join keeps its sides apart
SELECT SUM(a.worth) x, SUM(b.worth) y FROM books a JOIN books b ON a.genre = b.genre AND a.id <= b.id AND b.id <> 1
-- is
SELECT sum(price) FILTER (WHERE genre IS NOT NULL) x, sum(price) FILTER (WHERE genre IS NOT NULL AND id <> 1) y FROM books

-- case: one cte read twice
WITH c AS (SELECT genre, worth FROM books) SELECT a.genre, SUM(a.worth) x, SUM(b.worth) y FROM c a, c b GROUP BY 1
-- is
SELECT genre, sum(price) x, (SELECT sum(price) FROM books) y FROM books GROUP BY 1

-- case: correlated
SELECT a.id, (SELECT MEASURE(worth) FROM books b JOIN loans l ON l.book_id = b.id WHERE b.author_id = a.id) w, t.d FROM authors a,
  LATERAL (SELECT MEASURE(days_lent) + MEASURE(book_count) d FROM catalogue c WHERE c.country = a.country) t
-- is
SELECT a.id, (SELECT sum(price) FROM books WHERE author_id = a.id AND id IN (SELECT book_id FROM loans)) w,
  (SELECT sum(days) FROM loans JOIN books b ON b.id = book_id JOIN authors x ON x.id = author_id WHERE x.country = a.country)
  + (SELECT count(*) FROM books JOIN authors x ON x.id = author_id WHERE x.country = a.country) d FROM authors a

-- case: an outer group's measure in a subquery
SELECT genre, (SELECT count(*) FROM loans WHERE seq < MEASURE(b.book_count)) n FROM books b GROUP BY 1
-- is
SELECT genre, (SELECT count(*) FROM loans WHERE seq < count(b.id)) n FROM books b GROUP BY 1

-- case: through a lateral
SELECT MEASURE(t.w) w FROM books b JOIN LATERAL (SELECT b.worth w FROM loans WHERE book_id = b.id) t ON true
-- is
SELECT sum(price) w FROM books WHERE id IN (SELECT book_id FROM loans)

-- case: after a limit
SELECT MEASURE(worth) w, MEASURE(mean_stars) s FROM (SELECT * FROM catalogue ORDER BY id, branch LIMIT 2) t
-- is
SELECT sum(price) w, (SELECT avg(stars) FROM reviews WHERE book_id = 1) s FROM books WHERE id = 1

-- case: a key that returns a set
SELECT unnest(ARRAY[1, 1, 2]) k, MEASURE(worth) w FROM books GROUP BY 1
-- is
SELECT k, sum(price) w FROM books, (VALUES (1), (2)) v(k) GROUP BY 1

-- case: rows are told apart by their raw key
SELECT MEASURE(coded_count) n FROM coded_authors, loans
-- is
SELECT count(*) n FROM authors

-- case: a node with no key works where nothing repeats it
SELECT genre, MEASURE(copies_held) c, (SELECT MEASURE(copies_held) FROM stock s JOIN books b ON b.id = s.book_id) t FROM catalogue GROUP BY 1
-- is
SELECT genre, sum(copies) c, (SELECT sum(copies) FROM stock) t FROM books LEFT JOIN stock ON book_id = id GROUP BY 1

-- case: and is refused where something could
SELECT branch, MEASURE(copies_held) FROM catalogue GROUP BY 1;
SELECT MEASURE(copies_held) FROM stock s JOIN loans l USING (book_id);
-- fails 0A000

-- case: both sides of a self-join
SELECT a.genre, MEASURE(a.worth) a, MEASURE(b.worth) b FROM books a JOIN books b ON a.length = b.length GROUP BY 1
-- is
SELECT genre, sum(price) a, (SELECT sum(price) FROM books WHERE coalesce(pages >= 200, false) = ANY (array_agg(coalesce(a.pages >= 200, false)))) b FROM books a GROUP BY 1

-- case: a lateral query that passes a measure on is padded
SELECT MEASURE(t.n) a, MEASURE(u.n) b FROM books b
LEFT JOIN LATERAL (SELECT b.book_count n FROM loans WHERE book_id = b.id) t ON true LEFT JOIN LATERAL (SELECT b.book_count n) u ON b.id < 3
-- is
SELECT count(*) FILTER (WHERE id IN (SELECT book_id FROM loans)) a, count(*) FILTER (WHERE id < 3) b FROM books

-- case: a full join of single rows has two
SELECT MEASURE(worth) w FROM books, ((SELECT 1) a FULL JOIN (SELECT 2) b ON false)
-- is
SELECT sum(price) w FROM books

-- case: a filter that reads only the outer row
SELECT id, (SELECT MEASURE(loan_count) FILTER (WHERE b.id = 1) FROM loans) n, (SELECT MEASURE(days_lent) FILTER (WHERE b.id = 1) FROM loans, (VALUES (1), (2)) v) d FROM books b
-- is
SELECT id, (SELECT count(*) FROM loans WHERE b.id = 1) n, (SELECT sum(days) FROM loans WHERE b.id = 1) d FROM books b

-- case: json in rows that repeat
SELECT MEASURE(carded_pages) p FROM books, (VALUES (1), (2)) v
-- is
SELECT sum(pages) p FROM books

-- case: whole rows can be counted
SELECT b.id, count(l.*) FROM books b LEFT JOIN loans l ON l.book_id = b.id GROUP BY 1

-- case: a padded column fixes no row
SELECT MEASURE(b.worth) w FROM books b CROSS JOIN authors x LEFT JOIN authors a ON a.id = b.author_id AND a.id = x.id + 0 WHERE x.id = coalesce(a.id, 4)
-- is
SELECT sum(price) w FROM books

-- case: nor does a grouped lateral
SELECT MEASURE(b.worth) w FROM books b, authors a, LATERAL (SELECT 1 AS k, max(a.id + seq - seq) AS id FROM loans GROUP BY 1) t WHERE t.k = 1 AND a.id = t.id
-- is
SELECT sum(price) w FROM books
