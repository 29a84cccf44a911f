-- What every restricted user sees, as plain tables.
CREATE SCHEMA datasets;

CREATE TABLE datasets.accounts AS
SELECT id, tenant, region, kind, code, qty, big, amount, ratio, day, seen, tags, score::integer,
	'***@' || split_part(email, '@', 2) AS email, (salary::integer / 1000 * 1000)::text AS salary, NULL::text AS phone,
	CASE WHEN id % 2 = 0 THEN bonus END AS bonus
FROM canary_schema.canary_accounts WHERE tenant < 9;

CREATE TABLE datasets.entries AS SELECT * FROM canary_schema.canary_entries WHERE tenant < 9;
CREATE TABLE datasets.kinds AS TABLE canary_schema.canary_kinds;
CREATE INDEX ON datasets.accounts (id);
ANALYZE;
