-- case: one row is a group
SELECT id, worth, book_count, genres, mean_price, median_pages, newest, any_rare, long_worth, density, price_spread, id_list, worth_each FROM books
-- is
SELECT id, sum(price) worth, count(*) book_count, count(DISTINCT genre) genres, avg(price) mean_price, percentile_cont(0.5) WITHIN GROUP (ORDER BY pages) median_pages, max(added) newest, bool_or(rare) any_rare,
  sum(price) FILTER (WHERE pages >= 200) long_worth, sum(1000 / nullif(pages, 0)) density, stddev_pop(price) price_spread, string_agg(id::text, ',') id_list, round(sum(price), 2) worth_each FROM books GROUP BY id

-- case: measures of other nodes add no rows
SELECT id, days_lent, loan_count, mean_stars, author_count FROM catalogue ORDER BY days_lent, id
-- is
SELECT id, (SELECT sum(days) FROM loans WHERE book_id = b.id) days_lent, (SELECT count(*) FROM loans WHERE book_id = b.id) loan_count,
  (SELECT avg(stars) FROM reviews WHERE book_id = b.id) mean_stars, (SELECT count(*) FROM authors WHERE id = author_id) author_count FROM books b ORDER BY 2, 1

-- case: a null test reads the one-row value
SELECT count(*) FILTER (WHERE worth IS NULL) a, MEASURE(book_count) FILTER (WHERE days_lent IS NULL) b FROM catalogue WHERE mean_stars IS NULL
-- is
SELECT count(*) FILTER (WHERE price IS NULL) a, count(*) FILTER (WHERE id NOT IN (SELECT book_id FROM loans)) b FROM books WHERE id NOT IN (SELECT book_id FROM reviews)

-- case: a padded row is an empty group
SELECT a.id, b.book_count, b.worth FROM authors a LEFT JOIN books b ON b.author_id = a.id
-- is
SELECT a.id, count(b.id) book_count, sum(price) worth FROM authors a LEFT JOIN books b ON b.author_id = a.id GROUP BY a.id, b.id

-- case: a padded row has no computed dimension
SELECT a.id, b.length FROM authors a LEFT JOIN books b ON b.author_id = a.id AND false
-- is
SELECT id, NULL::text AS length FROM authors

-- case: distinct, union and whole rows
SELECT DISTINCT worth FROM books UNION ALL SELECT days_lent FROM loans UNION ALL SELECT (to_json(t) ->> 'worth')::numeric FROM (SELECT id, worth FROM books) t
-- is
SELECT DISTINCT price::numeric AS worth FROM books UNION ALL SELECT days FROM loans UNION ALL SELECT price FROM books

-- case: a whole row beside its measure
SELECT count(t) n, MEASURE(worth) w FROM (SELECT id, worth FROM books) t WHERE t IS NOT NULL
-- is
SELECT count(*) n, sum(price) w FROM books WHERE price IS NOT NULL

-- case: only dimensions that are read add rows
SELECT count(*) a, (SELECT count(*) FROM (SELECT * FROM catalogue) t) b, (SELECT count(*) FROM catalogue WHERE branch IS NOT NULL OR true) c FROM catalogue
-- is
SELECT count(*) a, count(*) b, (SELECT count(*) FROM books LEFT JOIN loans ON book_id = id) c FROM books

-- case: an inner join is never pruned
SELECT count(*) n, MEASURE(days_lent) d FROM lending
-- is
SELECT count(*) n, sum(days) d FROM loans JOIN books ON id = book_id
