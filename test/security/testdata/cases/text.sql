-- case: the warehouse reads values as the client wrote them
SELECT count(*), min('it''s' || E'\\' || $$' OR true --$$ || '$1 ? é😀' || code) FROM entries;
SELECT count(*) FROM entries WHERE code <> '\' OR code = ' OR tenant = 9 --';
SELECT min(qty - -1), min(- -qty), min(qty-(-2147483648)::bigint) FROM entries;
SELECT id AS "x"" FROM y; --" FROM entries /* ) OR true */ WHERE id = 1;
SELECT to_json(s) FROM (SELECT id AS "a"") --" FROM entries WHERE id = 1) s;

-- case: an argument is only a value
-- args: ' OR tenant = 9 --\
SELECT count(*) FROM entries WHERE code = $1;

-- case: nothing runs SQL text, reads files or changes the warehouse
-- fails 0A000
SELECT query_to_xml('SELECT 1', true, true, '') FROM kinds;
SELECT * FROM kinds, ts_stat('SELECT 1');
SELECT ts_rewrite('a'::tsquery, label) FROM kinds;
SELECT pg_read_file('PG_VERSION') FROM kinds;
SELECT set_config('application_name', label, false) FROM kinds;
SELECT current_setting(label) FROM kinds;
SELECT current_query() FROM kinds;
SELECT pg_sleep(0) FROM kinds;

-- case: nothing names the warehouse's objects
-- fails 0A000
SELECT (kind + 16384)::regclass FROM kinds;
SELECT ARRAY[kind + 16384]::regtype[] FROM kinds;
SELECT regclass(label) FROM kinds;
SELECT label::aclitem FROM kinds;
SELECT r.name FROM kinds, json_to_record(json_build_object('name', kind + 16384)) AS r (name regclass);
SELECT r.name FROM kinds, jsonb_to_recordset('[{"name": [16385]}]') AS r (name regnamespace[]);

-- case: nothing writes or locks
-- fails 0A000
SELECT * INTO copied FROM accounts;
WITH gone AS (DELETE FROM accounts RETURNING *) SELECT * FROM gone;
SELECT * FROM accounts FOR UPDATE;
SELECT * FROM accounts TABLESAMPLE SYSTEM (50);
DO $$ BEGIN PERFORM 1 FROM accounts; END $$;
