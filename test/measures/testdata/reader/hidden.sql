-- case: fields on a hidden column do not exist
SELECT is_well_paid FROM authors;
SELECT MEASURE(royalties) FROM authors;
SELECT is_well_paid FROM catalogue;
SELECT royalties FROM catalogue;
-- fails 42703

-- case: nor a reveal whose filter is on one, nor what is not granted
SELECT * FROM well_paid;
SELECT * FROM reviews;
SELECT * FROM datasets.books;
-- fails 42P01

-- case: masks apply
SELECT name, MEASURE(author_count) n FROM authors GROUP BY 1
-- is
SELECT name, count(*) n FROM authors GROUP BY 1

-- case: a masked key is no key
SELECT MEASURE(a.author_count) n FROM authors a JOIN coded_authors c ON c.code = '?' GROUP BY c.code
-- is
SELECT count(*) n FROM authors

-- case: and stands for no row
SELECT code, country FROM coded_authors GROUP BY code
-- fails 42803

-- case: a hidden row raises nothing
SELECT MEASURE(days_lent) d FROM catalogue WHERE 1 / (id - 4) <> 7
-- is
SELECT sum(days) d FROM loans JOIN books ON id = book_id
