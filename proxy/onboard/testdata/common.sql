-- Runs on both warehouses.
CREATE SCHEMA "Old Sales";
CREATE TYPE mood AS ENUM ('calm', 'cross');

CREATE TABLE customers (
  id int PRIMARY KEY, name text NOT NULL, mood mood, moods mood[], tags text[], zip_code int, credit_limit numeric(8,2),
  token uuid, photo bytea, doc json, active boolean, joined date, seen timestamptz, wait interval, latitude float8, age smallint
);
INSERT INTO customers VALUES
  (1, 'Zoë', 'calm', ARRAY['calm', 'cross']::mood[], ARRAY['a', 'b c'], 1000, 10.50, '00000000-0000-0000-0000-000000000001', 'ab',
   '{"a": 1}', true, '2024-02-29', '2024-02-29 10:00:00+00', '1 day', 1.5, 30),
  (2, 'O''Hara', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
COMMENT ON TABLE customers IS 'Costs ${PRICE}, or $${ESCAPED}: it''s "quoted" # not a comment
--- second line	with a tab and a \ backslash';
COMMENT ON COLUMN customers.name IS '- [not, a, list]';
COMMENT ON COLUMN customers.tags IS 'null';
COMMENT ON COLUMN customers.mood IS '  spaces: "both" \ ends '' ';

CREATE TABLE orders (
  id int PRIMARY KEY, buyer int NOT NULL REFERENCES customers (id), payer int REFERENCES customers (id), replaces int REFERENCES orders (id),
  amount numeric(10,2), total_amount int, orders_count int, year int
);
INSERT INTO orders VALUES (1, 1, 2, NULL, 5.25, 7, 1, 2024), (2, 1, NULL, NULL, 4.75, 3, 1, 2025);

CREATE TABLE "Order Lines" ("OrderID" int REFERENCES orders (id), "Line No" int, "UnitPrice" numeric(6,2), "Qty" int, PRIMARY KEY ("OrderID", "Line No"));
INSERT INTO "Order Lines" VALUES (1, 1, 2.00, 3), (1, 2, 3.00, 1);

CREATE TABLE "select" ("from" int PRIMARY KEY, "order" int, line int, "user" text, FOREIGN KEY ("order", line) REFERENCES "Order Lines" ("OrderID", "Line No"));
INSERT INTO "select" VALUES (1, 1, 2, 'me');

CREATE TABLE "a: [b], #c ${D} 'e' ""f"".g/h" (
  "null" int PRIMARY KEY REFERENCES customers (id), "~" int, "true" int, "007" int, "*x" int, "&y" int, "a -- b cost" numeric(4,1), "${TOTAL}" numeric(4,1),
  "größe" float8, "日本" text, "<<" text, "it's" text, "x:y" text, "- z" text, "a\b" text, " padded " text, "*" text
);
INSERT INTO "a: [b], #c ${D} 'e' ""f"".g/h" VALUES (1, 2, 3, 4, 5, 6, 7.5, 8.5, 9.5, 'j', 'k', 'l', 'm', 'n', 'o', 'p', 'q');

CREATE TABLE "Old Sales".orders (id int PRIMARY KEY, amount numeric(10,2));
INSERT INTO "Old Sales".orders VALUES (9, 1.00);
CREATE TABLE "*" (a int);
CREATE TABLE con (a int);
CREATE TABLE order_lines (a int);
CREATE TABLE a_name_of_sixty_three_bytes_which_leaves_no_room_for_any_suffix (a_name_of_sixty_three_bytes_which_leaves_no_room_for_its_amount int);
CREATE VIEW big_orders AS SELECT id, amount FROM orders WHERE amount > 5;
