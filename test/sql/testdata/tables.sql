-- Both warehouses run this script.

CREATE TABLE teams (id integer, name text, parent integer, budget numeric(12,2));
INSERT INTO teams VALUES
  (1, 'Board', NULL, 1000000.00), (2, 'Sales', 1, 250000.50), (3, 'Research', 1, NULL),
  (4, 'Field', 2, 0.00), (5, 'Empty', 3, -12.75);

CREATE TABLE staff (id integer, team integer, name varchar(20), grade smallint, pay numeric(8,2), hired date, remote boolean, tags text[]);
INSERT INTO staff VALUES
  (1, 1, 'Ada', 9, 9000.00, '2015-03-01', false, ARRAY['chair', 'audit']),
  (2, 2, 'Bo', 5, 4200.50, '2019-11-30', true, ARRAY['sales']),
  (3, 2, 'Cy', 5, 4200.50, '2020-02-29', NULL, CAST(ARRAY[] AS text[])),
  (4, 2, 'Di', 3, 3100.25, '2021-01-31', true, NULL),
  (5, 3, 'Eli', 7, NULL, '2018-07-04', false, ARRAY['audit', NULL, 'lab']),
  (6, 3, 'fay', NULL, 5150.75, NULL, true, ARRAY['lab', 'lab']),
  (7, 4, 'Gus', 3, 2999.99, '2023-12-31', false, ARRAY['sales', 'a b']),
  (8, NULL, NULL, 1, 0.00, '2024-01-01', NULL, ARRAY['']);

CREATE TABLE sales (id bigint, seller integer, item text, qty integer, price numeric(10,2), rate double precision, sold timestamp);
INSERT INTO sales VALUES
  (1, 2, 'bolt', 10, 0.35, 0.1, '2024-01-05 09:15:00'), (2, 2, 'nut', 25, 0.10, 0.25, '2024-01-05 17:45:30.5'),
  (3, 3, 'bolt', 7, 0.35, NULL, '2024-01-31 23:59:59.999999'), (4, 3, 'gear', 1, 19.99, 1.5, '2024-02-29 00:00:00'),
  (5, 4, 'gear', -2, 21.50, 2.5, '2024-03-10 02:30:00'), (6, 4, NULL, 0, NULL, 0, '2024-03-31 12:00:00'),
  (7, 7, 'Axle', 3, 120.00, -0.75, '2024-11-03 01:30:00'), (8, 7, 'nut', NULL, 0.12, 0.25, NULL),
  (9, NULL, 'bolt', 10, 0.40, 3.5, '2024-12-30 08:00:00'), (10, 99, 'gear', 4, 19.99, 12.125, '2025-01-01 00:00:00');

-- Ordinary values of each kind of number.
CREATE TABLE numbers (id integer, s smallint, i integer, b bigint, r real, d double precision, n numeric(12,3), w numeric(30,10));
INSERT INTO numbers VALUES
  (1, 1, 7, 10000000000, 1.5, 2.5, 2.500, 12345678901234567890.0123456789), (2, -3, -7, -3, -0.25, -3.5, -2.500, -0.0000000001),
  (3, 0, 0, 0, 0, 0, 0.000, 0), (4, 12, 1000, 123456789, 1024.125, 0.001, 1234567.891, 1.5),
  (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL), (6, 2, 3, 5, 0.1, 123456.789, 0.005, 99999.9999999999);

CREATE TABLE extremes (id integer, s smallint, i integer, b bigint, r real, d double precision, n numeric(38,0), day date, ts timestamp, tz timestamptz);
INSERT INTO extremes VALUES
  (1, 32767, 2147483647, 9223372036854775807, '3.4e38', '1.7e308', '99999999999999999999999999999999999999', '9999-12-31', '9999-12-31 23:59:59.999999', '9999-12-31 00:00:00+00'),
  (2, '-32768', '-2147483648', '-9223372036854775808', '1e-37', '1e-307', '-99999999999999999999999999999999999999', '0001-01-01', '0001-01-01 00:00:00', '0001-01-01 00:00:00+00'),
  (3, 0, 0, 0, 'NaN', 'NaN', 0, '1582-10-10', '1969-12-31 23:59:59.5', '1900-01-01 00:00:00+00'),
  (4, -1, -1, -1, 'Infinity', 'Infinity', 1, 'infinity', 'infinity', 'infinity'),
  (5, 1, 1, 1, '-Infinity', '-Infinity', -1, '-infinity', '-infinity', '-infinity');

CREATE TABLE words (id integer, t text, v varchar(12), c char(5), nm name, pattern text, digits text, raw bytea, u uuid);
INSERT INTO words VALUES
  (1, 'Hello, World', 'hello', 'ab', 'first', 'H%', '42', from_hex('00ff10'), 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'),
  (2, '', '', '', '', '', ' -7 ', from_hex(''), '00000000-0000-0000-0000-000000000000'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (4, '  padded  ', 'ab ', 'ab ', 'ab', '%ad_ed%', '0', from_hex('616263'), 'ffffffff-ffff-ffff-ffff-ffffffffffff'),
  (5, 'Straße ÉCOLE İı ǅ', 'ñandú', 'éé', 'Ünï', '%ß%', '+15', from_hex('5c27'), '7fffffff-0000-0000-0000-000000000001'),
  (6, 'it''s 50% "off" a\b_c', 'a,b,,c', 'ABCDE', 'x y', '%50\%%', '007', from_hex('c3a9'), '80000000-0000-0000-0000-000000000000'),
  (7, 'one' || chr(10) || 'two 👍🏽 e' || chr(769), 'ab', 'ab' || chr(9), 'z', 'one_two%', '2147483647', from_hex('0a'), NULL);

CREATE TABLE moments (id integer, day date, t time, tt timetz, ts timestamp, tz timestamptz, span interval, zone text, unit text);
INSERT INTO moments VALUES
  (1, '2024-02-29', '13:45:30.25', '13:45:30+02', '2024-02-29 13:45:30.25', '2024-02-29 13:45:30.25+00', '1 year 2 months 3 days 04:05:06.5', 'Asia/Tokyo', 'month'),
  (2, '2023-01-01', '00:00:00', '00:00:00-08', '2023-01-01 00:00:00', '2024-03-10 07:30:00+00', '-36 hours', 'America/New_York', 'week'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (4, '1999-12-31', '23:59:59.999999', '11:45:30+00', '1999-12-31 23:59:59.999999', '2024-11-03 05:30:00+00', '1 month', 'UTC', 'day'),
  (5, '2021-01-31', '06:00:00', '06:00:00+05:30', '2024-03-10 02:30:00', '1969-07-20 20:17:40+00', '30 days', 'Asia/Kolkata', 'year'),
  (6, '1965-06-15', '12:00:00', '12:00:00+00', '1965-06-15 18:29:59.5', '2024-12-31 23:30:00+00', '1 day -1 second', 'Europe/London', 'hour');

CREATE TABLE lists (id integer, ints integer[], nums numeric(6,2)[], days date[], floats double precision[]);
INSERT INTO lists VALUES
  (1, ARRAY[3, 1, 2], ARRAY[1.50, 2.25], ARRAY[DATE '2024-01-01', DATE '2023-05-06'], ARRAY[0.5, 2]),
  (2, CAST(ARRAY[] AS integer[]), CAST(ARRAY[] AS numeric(6,2)[]), CAST(ARRAY[] AS date[]), CAST(ARRAY[] AS double precision[])),
  (3, NULL, NULL, NULL, NULL),
  (4, ARRAY[1, NULL, 1, 4], ARRAY[NULL, -0.01], ARRAY[NULL, DATE '2000-02-29'], ARRAY[NULL, -1.25]),
  (5, ARRAY[3, 1, 2], ARRAY[9999.99], ARRAY[DATE '2024-01-01'], ARRAY[1]);

CREATE TABLE docs (id integer, j json, b jsonb);
INSERT INTO docs VALUES
  (1, '{"name": "Ada",  "n": 1.50, "tags": ["x", "y"], "in": {"a": 1, "b": null}}', '{"name": "Ada",  "n": 1.50, "tags": ["x", "y"], "in": {"b": null, "a": 1}}'),
  (2, '[1, "two", {"k": [3]}, null]', '[1, "two", {"k": [3]}, null]'),
  (3, NULL, NULL), (4, 'null', 'null'), (5, '"a\"b"', '"a\"b"'), (6, '12.0', '12.0'),
  (7, '{"n":2,"name":"Bo","n":3,"ok":true}', '{"n":2,"name":"Bo","n":3,"ok":true}'), (8, '12', '12');

CREATE TABLE nothing (id integer, t text, n numeric(5,1));
