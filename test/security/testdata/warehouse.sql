-- Read by both PostgreSQL and DuckDB. $full is false for the twin, which has no hidden row and other hidden values.
-- Tenants 1 to 7 are visible. Every hidden value and physical name that a client must not learn holds "canary".
CREATE SCHEMA canary_schema;

CREATE TABLE canary_schema.canary_accounts (
	id integer, tenant integer, region text, ssn text, kind integer, code text, qty integer, big bigint,
	amount numeric(12,2), ratio float8, day date, seen timestamp, tags text[],
	score text, email text, salary text, phone text, bonus integer, canary_extra text
);

INSERT INTO canary_schema.canary_accounts
SELECT i, 1 + i % 7, CASE WHEN i % 11 = 0 THEN NULL WHEN i % 3 = 0 THEN 'east' ELSE 'west' END, 'canary' || $full::text,
	i % 10, (1 + i % 5)::text, 1 + i % 6, i % 9, (i % 40) * 1.25, 1 + i % 8, date '2024-01-01' + (i % 30)::integer,
	timestamp '2024-01-01 12:00' + (i % 5) * interval '1 day', ARRAY['a', (i % 3)::text], (i % 13)::text,
	'canary' || (CASE WHEN $full THEN i ELSE 9000 - i END)::text || '@host' || (i % 3)::text,
	(1000 * (i % 5) + CASE WHEN $full THEN i % 997 ELSE 0 END)::text, 'canary' || $full::text,
	CASE WHEN i % 2 = 0 OR $full THEN i % 4 + i % 2 * (i % 3 - 1) ELSE 77 END, 'canary'
FROM generate_series(1, 2400) AS s (i) WHERE i % 4 <> 3
UNION ALL
SELECT i, CASE WHEN i % 5 > 0 THEN 9 END, 'CANARY', 'canary', i % 12, CASE WHEN i % 3 = 0 THEN 'CANARY\' ELSE 'CANARY(' END,
	CASE WHEN i % 3 = 0 THEN 0 WHEN i % 3 = 1 THEN -2147483648 ELSE 2147483647 END, 9223372036854775807,
	CASE WHEN i % 3 = 0 THEN 0 ELSE -9999999999.99 END, CAST(CASE i % 3 WHEN 0 THEN 'NaN' WHEN 1 THEN '-Infinity' ELSE '1e308' END AS float8),
	CASE WHEN i % 3 = 0 THEN date 'infinity' ELSE date '5000000-01-01' END,
	CASE WHEN i % 3 = 0 THEN timestamp '-infinity' ELSE timestamp '294246-12-31' END, ARRAY['CANARY', NULL],
	'CANARY', 'canary@canary', 'CANARY', 'canary', 0, 'canary'
FROM generate_series(1, 2400) AS s (i) WHERE i % 4 = 3 AND $full
ORDER BY 1;

-- Some visible entries point at hidden accounts, and some hidden entries at visible ones.
CREATE TABLE canary_schema.canary_entries AS
SELECT i::integer AS id, (CASE WHEN i % 5 = 0 THEN 9 ELSE 1 + i % 7 END)::integer AS tenant,
	(CASE WHEN i % 17 > 0 THEN 1 + i % 90 END)::integer AS account_id, (i % 10)::integer AS kind,
	CASE WHEN i % 5 = 0 THEN 'CANARY\' ELSE (1 + i % 4)::text END AS code, (i % 5)::integer AS qty
FROM generate_series(1, 200) AS s (i) WHERE i % 5 > 0 OR $full;

CREATE TABLE canary_schema.canary_kinds AS
SELECT i::integer AS kind, 'kind ' || i::text AS label, (CASE WHEN i < 10 THEN 1 + i % 3 ELSE 0 END)::integer AS weight
FROM generate_series(0, 11) AS s (i);

CREATE TABLE canary_schema.canary_grants AS
SELECT login, i::integer AS tenant FROM generate_series(1, 8) AS s (i), (VALUES ('member'), ('correlated')) AS l (login)
UNION ALL SELECT 'scalar', 8
UNION ALL SELECT 'canary', 9 WHERE $full;

CREATE TABLE canary_schema.canary_payroll AS SELECT 1 AS id, 'canary' AS note WHERE $full;
