-- Turns a database that ran warehouse.sql into one that holds just what `reporting` may see through Portico.
CREATE SCHEMA datasets;

CREATE TABLE datasets.customers (id integer NOT NULL, name text NOT NULL, email text, region varchar(10) NOT NULL, signed_up date);
INSERT INTO datasets.customers
SELECT id, name, '***@' || split_part(email, '@', 2), region, signed_up FROM canary_schema.canary_customers WHERE id <> 3;
COMMENT ON TABLE datasets.customers IS 'One row for each business that buys.';
COMMENT ON COLUMN datasets.customers.name IS 'The buyer''s trading name.';
COMMENT ON COLUMN datasets.customers.email IS 'Where invoices go.';

CREATE TABLE datasets.orders AS SELECT * FROM canary_schema.canary_orders WHERE customer_id <> 3;
ALTER TABLE datasets.orders ALTER id SET NOT NULL, ALTER customer_id SET NOT NULL;

CREATE TABLE datasets."Price List" AS TABLE canary_schema.canary_prices;
COMMENT ON TABLE datasets."Price List" IS 'Names that need quotes: "é", ''x'' and \.';

CREATE TABLE datasets.every_type AS TABLE canary_schema.canary_every_type;
ALTER TABLE datasets.every_type ALTER id SET NOT NULL;

DROP SCHEMA canary_schema CASCADE;

GRANT USAGE ON SCHEMA datasets TO reporting;
GRANT SELECT ON ALL TABLES IN SCHEMA datasets TO reporting;
ALTER DATABASE shop SET search_path = public, datasets;
