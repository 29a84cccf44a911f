\set ON_ERROR_STOP on
\pset null (null)
SELECT * FROM customers ORDER BY id;
SELECT * FROM every_type ORDER BY id \gx
TABLE "Price List" ORDER BY 1;
SELECT title, sum(revenue) FROM purchases JOIN accounts a ON a.id = account_id GROUP BY 1 ORDER BY 1;
SELECT current_user, current_database(), current_schema, current_schemas(true);

SELECT * FROM every_type \gdesc
SELECT c.name, sum(o.amount), avg(o.id), count(*), 1.5 AS n, 'x' FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1 \gdesc

\copy customers TO STDOUT
\copy (SELECT * FROM every_type ORDER BY id) TO STDOUT
\copy (SELECT * FROM every_type ORDER BY id) TO STDOUT WITH (FORMAT csv, HEADER)
\copy "Price List" ("select", "Item No.") TO STDOUT CSV FORCE QUOTE *

\set FETCH_COUNT 7
SELECT * FROM orders WHERE id <= 40 ORDER BY id;
BEGIN;
SELECT id FROM orders WHERE id < 0;
COMMIT;
\unset FETCH_COUNT

SELECT max(id) AS last FROM orders \gset
SELECT status, amount FROM orders WHERE id = :last;
\echo :ROW_COUNT :SQLSTATE
SELECT region, status, count(*) FROM orders JOIN customers c ON c.id = customer_id GROUP BY 1, 2 ORDER BY 1, 2 \crosstabview
SELECT format('SELECT count(*) AS %I FROM %1$I', tablename) FROM pg_tables WHERE schemaname = 'datasets' ORDER BY 1 \gexec
SET TIME ZONE 'America/New_York' \; SELECT a_timestamptz FROM every_type ORDER BY id;

\connect
SHOW TimeZone;
