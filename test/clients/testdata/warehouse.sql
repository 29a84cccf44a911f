-- The physical tables, in SQL that both PostgreSQL and DuckDB run.
CREATE SCHEMA canary_schema;

CREATE TABLE canary_schema.canary_customers (
    id integer, name text, canary_tax_number text, email text, region varchar(10), signed_up date, canary_undeclared text
);
INSERT INTO canary_schema.canary_customers VALUES
    (1, 'Acorn & Oak', 'canary 1', 'canary@acorn.example', 'north', '2021-03-01', 'canary'),
    (2, 'L''Étoile', 'canary 2', 'canary@etoile.example', 'south', '2022-12-31', 'canary'),
    (3, 'Canary Wharf', 'canary 3', 'canary@canary.example', 'canary', '2020-01-01', 'canary'),
    (4, 'Quiet "Co"', NULL, NULL, 'north', NULL, NULL);

CREATE TABLE canary_schema.canary_orders (id bigint, customer_id integer, status text, amount numeric(10,2), ordered_at timestamptz);
INSERT INTO canary_schema.canary_orders
SELECT n, n % 4 + 1,
    CASE WHEN n % 4 = 2 THEN 'canary' WHEN n % 7 = 0 THEN NULL WHEN n % 3 = 0 THEN 'open' ELSE 'paid' END,
    n * 1.25, CAST(TIMESTAMP '2024-03-01 00:00:00' + n * INTERVAL '7 hours' AS text)::timestamp AT TIME ZONE 'UTC'
FROM generate_series(1, 400) AS series(n);

CREATE TABLE canary_schema.canary_prices ("Item No." integer, "select" text, "größe_%" numeric(5,1));
INSERT INTO canary_schema.canary_prices VALUES (1, 'small', 0.5), (2, 'large', 1234.5);

CREATE TABLE canary_schema.canary_payroll (canary_salary integer);
INSERT INTO canary_schema.canary_payroll VALUES (1);

CREATE TABLE canary_schema.canary_every_type (
    id integer NOT NULL, a_boolean boolean, a_smallint smallint, an_integer integer, a_bigint bigint,
    a_real real, a_double double precision, a_numeric numeric, a_wide_numeric numeric(38,10), an_oid oid, an_xid xid,
    a_text text, a_varchar varchar(8), a_char char(4), a_name name, a_byte "char",
    a_date date, a_time time, a_timetz timetz, a_timestamp timestamp, a_short_timestamp timestamp(3), a_timestamptz timestamptz,
    an_interval interval, a_uuid uuid, a_json json, a_jsonb jsonb, a_bytea bytea,
    integers integer[], bigints bigint[], texts text[], numerics numeric(6,2)[], dates date[]
);
-- An ordinary row. DuckDB's plain numeric has three decimals, so each of its values is written with three.
INSERT INTO canary_schema.canary_every_type VALUES (
    1, true, 7, 42, 9007199254740993,
    '1.5', '0.1', '12.345', '1234.5', 16384, '7',
    'plain', 'short', 'ab', 'a_name', 'r',
    '2024-02-29', '13:14:15.123456', '13:14:15+05:30', '2024-02-29 13:14:15.123456', '2024-02-29 13:14:15.123', '2024-07-01 12:00:00+02',
    '1 year 2 months 3 days 04:05:06.789', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": 1,  "a": [true, null]}', '{"a": [true, null], "b": 1}', 'abc',
    ARRAY[1, 2, 3], ARRAY[9007199254740993], ARRAY['a', 'b'], ARRAY[1.5, 2.25], ARRAY[DATE '2024-02-29']
);
-- The lowest and the empty.
INSERT INTO canary_schema.canary_every_type VALUES (
    2, false, -32768, -2147483648, -9223372036854775808,
    '-3.4028235e38', '5e-324', '-0.001', '-9999999999999999999999999999.9999999999', 0, '0',
    '', '', '', '', ' ',
    '0001-01-01', '00:00:00', '00:00:00-12:00', '0001-01-01 00:00:00', '1969-12-31 23:59:59.999', '1901-12-13 20:45:51+00',
    '-1 days -00:00:00.000001', '00000000-0000-0000-0000-000000000000', 'null', '[]', '',
    ARRAY[]::integer[], ARRAY[]::bigint[], ARRAY[]::text[], ARRAY[]::numeric[], ARRAY[]::date[]
);
-- The highest and the awkward.
INSERT INTO canary_schema.canary_every_type VALUES (
    3, true, 32767, 2147483647, 9223372036854775807,
    '3.4028235e38', '1.7976931348623157e308', '999999999999999.999', '9999999999999999999999999999.9999999999', 4294967295, '4294967295',
    'tab' || chr(9) || 'line' || chr(10) || '\N ''q'' "é" 日本 🙂', 'éééééééé', 'wxyz', 'Ünï', '"',
    '9999-12-31', '23:59:59.999999', '23:59:59.999999+14:00', '9999-12-31 23:59:59.999999', '2038-01-19 03:14:08', '2262-04-12 00:00:00+00',
    '100000 hours', 'ffffffff-ffff-ffff-ffff-ffffffffffff', '"\u00e9\n"', '{"é": {"n": 1.10}}', '\xff',
    ARRAY[NULL, -2147483648], ARRAY[NULL, 9223372036854775807], ARRAY['', NULL, 'NULL', 'a,b', '{"\}'], ARRAY[NULL, -9999.99], ARRAY[NULL, DATE '0001-01-01']
);
INSERT INTO canary_schema.canary_every_type (id) VALUES (4);
INSERT INTO canary_schema.canary_every_type (id, a_real, a_double, a_bytea) VALUES (5, 'NaN', '-Infinity', '\x00');
-- From id 6 on, values that some languages cannot hold.
INSERT INTO canary_schema.canary_every_type (id, a_date, a_time, a_timestamp, a_timestamptz) VALUES
    (6, 'infinity', '24:00:00', '-infinity', 'infinity');
INSERT INTO canary_schema.canary_every_type (id, a_date, a_timestamp) VALUES
    (7, DATE '0001-01-01' - 400, '12345-06-07 08:09:10');
