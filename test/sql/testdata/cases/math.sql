-- case: operators
SELECT s + s, s * i, i - b, -s, +i, i / 2, i % 4, b / -7, b % -7, s / 2::smallint, @ i FROM numbers;
SELECT n + w, n - 1, n * n, n * i, n * 0.001, -n, n % 0.7, w % 7, b * n, b * 1.5 FROM numbers;
SELECT n / 3, i / 3.0, w / 7, 1 / nullif(n, 0), n / 3 * 3, (n / 3) * 3 = n, b / 1e3 FROM numbers WHERE id IN (3, 5);
SELECT n / 3, i / 3.0, w / 7, 1 / nullif(n, 0), n / 3 * 3, b / 1e3 FROM numbers;
SELECT w * w, w * n * n * n FROM numbers;
SELECT d + r, d * i, d / 3, r * r, r / 3, r + 1, r * 2.5, n + d, -d, d ^ 2, i ^ 2, n ^ 2, |/ abs(d), ||/ d FROM numbers;
SELECT i & 5, i | s, b # 255, ~ i, i << 2, i >> 1, b << 40, s << 15::int, i << 33 FROM numbers;
SELECT d + 1, d * 0, d - d, -r, abs(d), 1 / d, sign(d), floor(d), round(d), ceil(r) FROM extremes;
SELECT i % -1, b % -1, s % -1::smallint, i::bigint + 1, b::numeric + 1, s + 1, n - 1 FROM extremes WHERE id > 1 AND n > -5 OR id = 1;
SELECT i % -1, b % -1 FROM extremes;
SELECT n + 1, n * 10 FROM extremes;
SELECT id FROM sales WHERE qty * price / 7 * 7 > 3 AND price / 0.05 = 7;
SELECT qty * price * (1 - 0.075) * (1 + 0.2), price * 100 / 3, (price - 0.35) / 0.35 FROM sales;
SELECT id, (n + 0.001) / 3 - n / 3 FROM numbers;

-- case: rounding
SELECT round(n), round(n, 1), round(n, 5), round(n, -2), trunc(n), trunc(n, 2), trunc(n, -1), ceil(n), floor(n), round(w, 9), round(i, 1) FROM numbers;
SELECT round(n)::text, round(n, 5)::text, trunc(n, 1)::text, ceil(n)::text, round(n / 7, 3)::text, round(n, s)::text, round(i / 2.0)::text FROM numbers;
SELECT round(d), trunc(d), ceil(d), floor(r), round(i), round(d::numeric, 2), sign(n), sign(i), abs(n), abs(r), abs(s) FROM numbers;
SELECT scale(n), min_scale(n), trim_scale(n)::text, div(n, 2), mod(n, 2), mod(i, 3), gcd(i, 21), lcm(i, 4), factorial(abs(s)), scale(n / 3) FROM numbers;
SELECT width_bucket(n, 0, 10, 5), width_bucket(d, -5, 5, 4), width_bucket(i, ARRAY[0, 5, 100]) FROM numbers;
SELECT sum(round(price / 3, 2))::text, sum(round(price * 1.075, 2))::text, sum(floor(rate)) FROM sales;

-- case: functions
SELECT sqrt(d), ln(d), log(d), log10(d), exp(d / 1e5), power(d, 0.5), cbrt(d), sqrt(i), pow(i, -1) FROM numbers WHERE d > 0;
SELECT sqrt(n), ln(n), log(n), log(2, n), exp(n / 1e6), power(n, 0.5), power(n, 3), power(2, s::numeric) FROM numbers WHERE n > 0;
SELECT sin(d), cos(d), tan(d), atan(d), atan2(d, i), degrees(d), radians(d), pi(), tanh(d), asinh(d), sind(i * 30), cosd(i * 60), acos(sign(d)) FROM numbers;
SELECT random() < 1, gen_random_uuid() IS NULL FROM numbers;
SELECT count(DISTINCT x) FROM (SELECT random() AS x FROM numbers) r;
SELECT to_hex(i), to_hex(b), pg_size_pretty(b), pg_size_pretty(n) FROM numbers;

-- case: formats
SELECT to_char(n, '9,999,999.99'), to_char(n, 'FM0000000.0'), to_char(i, 'S9999'), to_char(d, '999999D99PR'), to_char(b, '9.99EEEE'), to_char(s, 'FMRN'), to_char(i, '9999th'), to_char(n / 3, 'L9999990.000') FROM numbers;
SELECT to_number(digits, 'S9999999999'), to_number(id || ',234.5', '9,999.9') FROM words;

-- case: errors
-- fails
SELECT i + 1 FROM extremes;
SELECT s * s FROM extremes;
SELECT b - 1 FROM extremes;
SELECT -i FROM extremes;
SELECT abs(b) FROM extremes;
SELECT i / -1 FROM extremes;
SELECT i + 1 - 1 FROM extremes;
SELECT d * 10 FROM extremes;
SELECT r * r FROM extremes WHERE id = 1;
SELECT d * d FROM extremes WHERE id = 2;
SELECT 1 / i FROM numbers;
SELECT 1 % i FROM numbers;
SELECT 1 / n FROM numbers;
SELECT sum(1 / n) FROM numbers;
SELECT 1 % n FROM numbers;
SELECT 1 / d FROM numbers;
SELECT d / d FROM numbers;
SELECT sqrt(d) FROM numbers;
SELECT sqrt(n) FROM numbers;
SELECT ln(d) FROM numbers;
SELECT power(d, 0.5) FROM numbers;
SELECT exp(d) FROM numbers;
SELECT asin(d) FROM numbers;
SELECT d % 2 FROM numbers;
