CREATE SCHEMA canary_live;
CREATE SCHEMA canary_staging;
CREATE TABLE canary_live.canary_t AS SELECT 1 AS id, 'live' AS origin;
CREATE TABLE canary_staging.canary_t AS SELECT 1 AS "ID", 'staging' AS origin;
CREATE TABLE canary_live.canary_altered AS SELECT i AS id, i AS n FROM generate_series(1, 2) i;

CREATE FUNCTION canary_live.canary_raise(id integer) RETURNS text STABLE LANGUAGE plpgsql AS $$
BEGIN
	IF id = 1 THEN
		RAISE WARNING 'canary' USING DETAIL = 'canary', HINT = 'canary';
	ELSIF id = 9000 THEN
		RAISE 'canary' USING DETAIL = 'canary', HINT = 'canary', COLUMN = 'canary', CONSTRAINT = 'canary',
			DATATYPE = 'canary', TABLE = 'canary', SCHEMA = 'canary';
	END IF;
	RETURN repeat('x', 50);
END $$;
CREATE VIEW canary_live.canary_raising AS SELECT id, canary_live.canary_raise(id) AS origin FROM generate_series(1, 9000) id;
