-- Lets DuckDB run warehouse.sql.
CREATE TYPE xid AS UINTEGER;
CREATE TYPE name AS VARCHAR;
CREATE TYPE jsonb AS JSON;
