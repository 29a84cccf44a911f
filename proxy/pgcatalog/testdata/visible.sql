-- What ann sees of the project and of the tests' model, as PostgreSQL's tables.
CREATE SCHEMA datasets;
CREATE SCHEMA portico;
CREATE TABLE datasets.customers (id integer NOT NULL, name varchar(40), region text);
CREATE TABLE datasets.orders (id bigint NOT NULL, customer_id integer, amount numeric(10,2), ordered_at timestamptz);
CREATE TABLE datasets."Odd Name" ("select" text, "Quo""te" text);
CREATE TABLE datasets.every_type (
  a boolean, b smallint, c real, d double precision, e numeric, f varchar(20), g char(3), h bytea, i date, j time(2), k timestamp(3),
  l interval day to second(1), m uuid, n json, o jsonb, p integer[], q varchar(5)[], r name, s timetz, t oid
);
COMMENT ON TABLE datasets.orders IS 'One row for each order.';
COMMENT ON COLUMN datasets.orders.customer_id IS 'Who ordered.';
COMMENT ON COLUMN datasets.customers.name IS 'The trading name.';
COMMENT ON COLUMN datasets."Odd Name"."Quo""te" IS 'It''s quoted.';

CREATE TABLE public.customers (region text, id integer, PRIMARY KEY (id, region));
CREATE TABLE public.sales (
  id integer PRIMARY KEY, customer integer, region text,
  CONSTRAINT sold_to FOREIGN KEY (region, customer) REFERENCES public.customers (region, id)
);
CREATE TABLE public.notes (id integer);

GRANT USAGE ON SCHEMA datasets TO ann;
GRANT SELECT ON ALL TABLES IN SCHEMA datasets, public TO ann;
