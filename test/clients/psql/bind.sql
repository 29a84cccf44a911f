-- The extended protocol, which psql 15 does not speak.
\set ON_ERROR_STOP on
SELECT name FROM customers WHERE id = $1 AND region = $2 \bind 1 north \g
SELECT count(*) FROM orders WHERE ordered_at < $1 \parse earlier
\bind_named earlier 2024-03-15 \g
\close_prepared earlier
\startpipeline
SELECT amount FROM orders WHERE id = $1 \bind 1 \sendpipeline
\syncpipeline
SELECT amount FROM orders WHERE id = $1 \bind 2 \sendpipeline
\endpipeline
