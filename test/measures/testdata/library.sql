CREATE TABLE authors (id integer, name text, country text, royalty numeric(6,2), code text);
INSERT INTO authors VALUES (1, 'A', 'NO', 10, 'a1'), (2, 'B', 'NO', 10, 'b2'), (3, 'C', 'PE', 2.5, 'c3'), (4, 'D', NULL, NULL, 'd4');

CREATE TABLE books (id integer, author_id integer, genre text, price numeric(6,2), pages integer, shelf text, added date, rare boolean);
INSERT INTO books VALUES
  (1, 1, 'poetry', 20, 100, 'open', '2024-01-15', false), (2, 1, 'poetry', 20, 0, 'open', '2024-01-20', true),
  (3, 2, 'atlas', 55.5, 300, 'open', '2024-03-02', false), (4, 3, 'atlas', 9.99, 50, 'vault', '2024-04-30', true),
  (5, NULL, NULL, NULL, NULL, 'open', NULL, NULL), (6, 99, 'crime', 12, 240, 'open', '2024-04-01', false);

CREATE TABLE loans (book_id integer, seq integer, branch text, days integer, lent_at timestamptz);
INSERT INTO loans VALUES
  (1, 1, 'north', 7, '2024-01-31 23:30:00+00'), (1, 2, 'north', 7, '2024-03-31 00:30:00+00'), (1, 3, 'south', 14, '2024-03-31 22:30:00+00'),
  (2, 1, 'north', 3, '2024-04-02 10:00:00+00'), (4, 1, 'south', 30, '2024-04-03 10:00:00+00'), (42, 1, NULL, 1, NULL);

CREATE TABLE reviews (id integer, book_id integer, stars integer);
INSERT INTO reviews VALUES (1, 1, 5), (2, 1, 5), (3, 3, 2), (4, 4, 1);

CREATE TABLE stock (book_id integer, copies integer);
INSERT INTO stock VALUES (1, 2), (1, 2), (3, 1);

CREATE TABLE branches (name text, "Floor" smallint, rent numeric(8,1));
INSERT INTO branches VALUES ('north', 1, 100.5), ('south', 2, 80);
