-- Each customer has six orders and two tickets, in the customer's own region. The key hides one region in four.
CREATE TABLE customers AS
SELECT i AS id, (ARRAY['north', 'south', 'east', 'west'])[i % 4 + 1] AS region, 'segment ' || i % 7 AS segment,
	i % 30 AS country_id, (i % 1000 * 2.5)::numeric AS credit, date '2024-01-01' + i % 700 AS day
FROM generate_series(1, :customers) i;

CREATE TABLE orders AS
SELECT (n - 1) * :customers + id AS id, region, id AS customer_id, (id + n) % 500 AS product_id,
	(ARRAY['open', 'paid', 'shipped', 'returned', 'lost'])[(id + n * n) % 5 + 1] AS status,
	((id * n) % 9000 * 0.01)::numeric AS amount, day + n AS day
FROM customers, generate_series(1, 6) n ORDER BY md5(id || ' ' || n);

CREATE TABLE tickets AS
SELECT (n - 1) * :customers + id AS id, region, id AS customer_id, (id + n) % 90 AS minutes, day + n AS day
FROM customers, generate_series(1, 2) n ORDER BY md5(id || ' ' || n);

CREATE TABLE products AS SELECT i AS id, i % 12 AS category_id, 'product ' || i AS name, i * 0.5 AS price FROM generate_series(0, 499) i;
CREATE TABLE categories AS SELECT i AS id, 'category ' || i AS name FROM generate_series(0, 11) i;
CREATE TABLE countries AS SELECT i AS id, 'country ' || i AS name FROM generate_series(0, 29) i;

ALTER TABLE customers ADD PRIMARY KEY (id);
ALTER TABLE orders ADD PRIMARY KEY (id);
ALTER TABLE tickets ADD PRIMARY KEY (id);
ALTER TABLE products ADD PRIMARY KEY (id);
ALTER TABLE categories ADD PRIMARY KEY (id);
ALTER TABLE countries ADD PRIMARY KEY (id);
CREATE INDEX ON orders (customer_id);
CREATE INDEX ON tickets (customer_id);
