CREATE SCHEMA stored;
CREATE TYPE stored.mood AS ENUM ('sad', 'fine', 'happy');
CREATE DOMAIN stored.count AS smallint CHECK (VALUE >= 0);
CREATE COLLATION stored.nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);

CREATE TABLE stored.things (
  "ID" bigint, mood stored.mood, few stored.count, huge numeric, amount numeric(14,4), loose numeric(9,3), counted text, price float8, doc json,
  code text, label text, nocase text COLLATE stored.nocase, day timestamp, stamp date, flag smallint, u text, ratio numeric(6,3), whole numeric(4,1),
  shown integer, shown_day date, shown_float float8, shown_flag boolean, extra point);
INSERT INTO stored.things VALUES
  (1, 'happy', 200, 18446744073709551615, 1.005, 2.5, '42', 0.125, '{"b": 1,  "a": [1.0]}', 'ab', 'abcdefg', 'Abc', '2024-02-29 23:59:59', '2024-01-01', 1,
    'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 0.1, 2.6, -7, '2024-03-01', 100, true),
  (2, 'sad', 0, 0, -1.005, -0.001, '-7', 2.675, '[]', 'abcdef', 'é', 'abc', '1969-12-31 12:00:00', '1999-12-31', 0,
    '00000000-0000-0000-0000-000000000000', -12.345, -2.6, 10, '1999-01-02', 0.00001, false),
  (3, 'fine', 255, 12345, 99.9949, 1000, '1000', 1000000, '"x"', 'ab', 'ab', 'ABD', '2024-02-29 00:00:00', '2024-01-01', 1,
    'ffffffff-ffff-ffff-ffff-ffffffffffff', 3, 3.4, 9, '2000-10-10', 1e20, true);
INSERT INTO stored.things ("ID") VALUES (4);

CREATE VIEW things AS SELECT
  "ID"::integer AS id, mood::text, few::bigint, huge::numeric, amount::numeric(10,2), loose::numeric, counted::integer, price::numeric(10,2), doc::jsonb,
  code::char(4), label::varchar(5), nocase COLLATE "default" AS nocase, day::date, stamp::timestamp, flag <> 0 AS flag, u::uuid, ratio::float8, whole::integer,
  shown::text, shown_day::text, shown_float::text, shown_flag::text
FROM stored.things;

CREATE TABLE stored.bags (id smallint, moods stored.mood[], counts smallint[], pair integer[], words text[] COLLATE stored.nocase, doc jsonb, fine timestamp, nested json, broken text);
INSERT INTO stored.bags VALUES
  (1, '{sad,happy}', '{1,200}', '{1,2}', '{Abc}', '{"a": 1}', '2024-01-01 00:00:00.123456', '{"a":1,"b":"x"}', '1'),
  (2, '{}', '{NULL}', '{3,4}', '{abc}', '[1, 2]', '1969-12-31 23:59:59.5', NULL, 'one');

CREATE VIEW bags AS SELECT
  id::integer, moods::text[], counts::bigint[], pair::numeric(5,1)[], words COLLATE "default" AS words, doc::json, fine::timestamp(3), nested::jsonb, broken::integer
FROM stored.bags;
