-- What duckdb.sql holds, in PostgreSQL.
CREATE TABLE main.kinds AS SELECT 1 a, 4000000000 b, 18446744073709551615 c, 12345678901234567890123 d, '{''a'': 1}' e, '{a=1}' f, '[[1]]' g,
  ARRAY[1, 2] h, timestamp '2024-01-01 10:00:00.5' i, '101' j, 1.5::float4 k, time '10:00' l, ARRAY[1] m, 1.5::numeric(38,10) n;
CREATE TABLE main."a table whose name is longer than the sixty-three bytes that PostgreSQL allows" (a int);
