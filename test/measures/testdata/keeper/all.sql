-- case: a reveal's filter joins its node
SELECT genre, MEASURE(worth) w FROM well_paid GROUP BY 1
-- is
SELECT genre, sum(price) w FROM books JOIN authors a ON a.id = author_id WHERE royalty > 5 GROUP BY 1

-- case: equal values on the one side
SELECT MEASURE(royalties) r FROM catalogue WHERE branch IS DISTINCT FROM 'west'
-- is
SELECT sum(royalty) r FROM authors WHERE id IN (SELECT author_id FROM books)

-- case: a dataset repeats a node's rows too
SELECT MEASURE(worth) w FROM books b JOIN datasets.stock s ON s.book_id = b.id
-- is
SELECT sum(price) w FROM books WHERE id IN (SELECT book_id FROM stock)
