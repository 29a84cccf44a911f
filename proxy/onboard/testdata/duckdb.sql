CREATE TABLE kinds (
  a TINYINT, b UINTEGER, c UBIGINT, d HUGEINT, e STRUCT(a INT), f MAP(TEXT, INT), g INT[][], h INT[2], i TIMESTAMP_MS, j BIT, k FLOAT, l TIME,
  m TINYINT[], n DECIMAL(38,10), "a column whose name is longer than the sixty-three bytes that PostgreSQL allows" INT
);
INSERT INTO kinds VALUES (1, 4000000000, 18446744073709551615, 12345678901234567890123, {a: 1}, MAP {'a': 1}, [[1]], [1, 2], '2024-01-01 10:00:00.5',
  '101', 1.5, '10:00', [1], 1.5, 1);
CREATE TABLE "a table whose name is longer than the sixty-three bytes that PostgreSQL allows" (a INT);
