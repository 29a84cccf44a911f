CREATE TYPE mood AS ENUM ('sad', 'fine', 'happy');

CREATE TABLE "THINGS" (
  "ID" UINTEGER, "Mood" mood, few UTINYINT, huge UBIGINT, amount DECIMAL(14,4), loose DECIMAL(9,3), counted VARCHAR, price DOUBLE, doc JSON,
  code VARCHAR, label VARCHAR, nocase VARCHAR COLLATE nocase, day TIMESTAMP_S, stamp DATE, flag TINYINT, u VARCHAR, ratio DECIMAL(6,3), whole DECIMAL(4,1),
  shown TINYINT, shown_day DATE, shown_float DOUBLE, shown_flag BOOLEAN, extra BLOB);
INSERT INTO things VALUES
  (1, 'happy', 200, 18446744073709551615, 1.005, 2.5, '42', 0.125, '{"b": 1,  "a": [1.0]}', 'ab', 'abcdefg', 'Abc', '2024-02-29 23:59:59', '2024-01-01', 1,
    'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 0.1, 2.6, -7, '2024-03-01', 100, true, NULL),
  (2, 'sad', 0, 0, -1.005, -0.001, '-7', 2.675, '[]', 'abcdef', 'é', 'abc', '1969-12-31 12:00:00', '1999-12-31', 0,
    '00000000-0000-0000-0000-000000000000', -12.345, -2.6, 10, '1999-01-02', 0.00001, false, NULL),
  (3, 'fine', 255, 12345, 99.9949, 1000, '1000', 1000000, '"x"', 'ab', 'ab', 'ABD', '2024-02-29 00:00:00', '2024-01-01', 1,
    'ffffffff-ffff-ffff-ffff-ffffffffffff', 3, 3.4, 9, '2000-10-10', 1e20, true, NULL);
INSERT INTO things (id) VALUES (4);

CREATE TABLE bags (id HUGEINT, moods mood[], counts UTINYINT[], pair INTEGER[2], words VARCHAR[], doc JSON, fine TIMESTAMP_NS, nested STRUCT(a INTEGER, b VARCHAR), broken VARCHAR);
INSERT INTO bags VALUES
  (1, ['sad', 'happy'], [1, 200], [1, 2], ['Abc'], '{"a": 1}', '2024-01-01 00:00:00.123456', {a: 1, b: 'x'}, '1'),
  (2, [], [NULL], [3, 4], ['abc'], '[1, 2]', '1969-12-31 23:59:59.5', NULL, 'one');
