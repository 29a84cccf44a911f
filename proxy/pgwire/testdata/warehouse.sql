CREATE TABLE books (id integer, title text, shelf text, price numeric(8,2), weight double precision, added timestamptz, lent boolean);
INSERT INTO books VALUES
  (1, 'Plain', 'a', 10.50, 0.1, '2024-01-01 10:00:00+00', true),
  (2, 'Comma, and "quotes"', 'a', 7.00, 1.25, '2024-06-01 23:30:00+00', false),
  (3, 'Back\slash|bar', 'b', NULL, NULL, NULL, NULL),
  (4, 'Tab' || chr(9) || 'and' || chr(10) || 'line' || chr(13), 'b', 0.99, 3, '2023-12-31 00:00:00+00', true),
  (5, '', 'c', 120.00, 2.5, '2024-02-29 12:00:00+00', false),
  (6, NULL, 'c', 3.10, 0.75, '2024-03-01 08:15:00+00', true),
  (7, '\.', 'é', 5.00, 1e20, '2024-04-01 00:00:00+00', false);
CREATE TABLE numbers (n integer, filler text);
INSERT INTO numbers SELECT n, repeat('x', n % 300) FROM generate_series(1, 2000) AS series(n);
