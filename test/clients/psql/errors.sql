-- What is hidden fails as what never existed. Its name is put together here, since no transcript may hold it.
\set VERBOSITY sqlstate
\set payroll 'can' 'ary_payroll'
\set tax_number 'can' 'ary_tax_number'
SELECT * FROM :payroll;
SELECT :tax_number FROM customers;
SELECT to_regclass(:'payroll') IS NULL AS absent;
\dt *payroll

\set VERBOSITY default
SELECT * FROM nowhere;
SELECT id,
    nothing FROM orders;
SELECT FROM WHERE;

\set VERBOSITY sqlstate
BEGIN;
SELECT 1 / (id - id) FROM customers;
SELECT 1;
COMMIT;

\set ON_ERROR_ROLLBACK on
BEGIN;
SET LOCAL application_name = 'kept';
SELECT name::integer FROM customers;
SELECT count(*), current_setting('application_name') FROM customers;
COMMIT;
