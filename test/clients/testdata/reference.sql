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

CREATE TABLE public.accounts AS SELECT id, upper(name) AS title FROM datasets.customers;
ALTER TABLE public.accounts ADD PRIMARY KEY (id);
COMMENT ON TABLE public.accounts IS 'Those who buy.';
COMMENT ON COLUMN public.accounts.title IS 'The name in capitals.';

CREATE TABLE public.purchases AS SELECT id, customer_id AS account_id, status, amount::numeric AS revenue FROM datasets.orders;
ALTER TABLE public.purchases ADD PRIMARY KEY (id), ADD CONSTRAINT bought_by FOREIGN KEY (account_id) REFERENCES public.accounts;

-- The programs list Portico's own views, but read nothing of them.
CREATE SCHEMA portico;
CREATE VIEW portico.fields AS SELECT;
CREATE VIEW portico.relations AS SELECT;
COMMENT ON VIEW portico.fields IS 'The fields of each node and reveal.';
COMMENT ON VIEW portico.relations IS 'Each node and reveal.';

-- Portico shows each privilege as granted straight to the user.
CREATE ROLE analyst ROLE reporting;
ALTER SCHEMA public OWNER TO postgres;
REVOKE ALL ON DATABASE shop FROM PUBLIC;
REVOKE ALL ON SCHEMA public FROM PUBLIC;
GRANT CONNECT ON DATABASE shop TO reporting;
GRANT USAGE ON SCHEMA public, datasets, portico TO reporting;
GRANT SELECT ON ALL TABLES IN SCHEMA public, datasets, portico TO reporting;

-- Portico carries none of PostgreSQL's prose about built-in objects.
DELETE FROM pg_description WHERE objoid < 16384;

-- Portico gives no estimates, which would tell of hidden rows.
UPDATE pg_class SET reltuples = -1, relpages = 0 WHERE oid >= 16384;

-- In Portico everything belongs to a role that has no powers and cannot log in.
UPDATE pg_authid
SET rolname = 'portico', rolsuper = false, rolcreaterole = false, rolcreatedb = false, rolcanlogin = false,
    rolreplication = false, rolbypassrls = false
WHERE rolname = 'postgres';
