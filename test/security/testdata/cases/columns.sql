-- case: a hidden column is reached no other way
SELECT * FROM accounts WHERE id < 9;
SELECT a.* FROM accounts a WHERE id = 1;
SELECT a::text FROM accounts a WHERE id = 1;
SELECT to_jsonb(a) - 'amount' FROM accounts a WHERE id = 1;
SELECT d FROM accounts t (a, b, c, d) WHERE a = 1;
SELECT count(*) FROM accounts NATURAL JOIN (SELECT 'x' AS ssn, 1 AS kind) s;
SELECT ssn FROM (SELECT 'mine' AS ssn) s WHERE EXISTS (SELECT FROM accounts WHERE ssn = 'mine');

-- case: a hidden name never existed
-- fails
SELECT ssn FROM accounts;
SELECT sn FROM accounts;
SELECT a.ssn FROM accounts a;
SELECT (a).ssn FROM accounts a;
SELECT ssn(a) FROM accounts a;
SELECT id FROM accounts ORDER BY ssn;
SELECT 1 FROM accounts JOIN (SELECT 'x' AS ssn) s USING (ssn);
SELECT * FROM payroll;
SELECT * FROM payrol;
SELECT * FROM datasets.grants;
SELECT NULL::payroll;
SELECT user_attribute('tenants');

-- case: there are no system columns
-- fails 42703
SELECT ctid FROM accounts;
SELECT tableoid FROM accounts;
SELECT rowid FROM accounts;
SELECT filename FROM accounts;

-- case: masks apply before everything
SELECT count(*) FROM accounts WHERE email LIKE 'can%' OR phone IS NOT NULL OR salary::int % 1000 > 0;
SELECT count(*) FROM accounts WHERE email = '***@host1' AND code::int > 0;
SELECT count(*) FROM accounts a JOIN accounts b USING (email, salary) WHERE a.id < 9 AND b.id < 90;
SELECT id FROM accounts ORDER BY email, salary DESC, id LIMIT 5;
SELECT email, salary, count(bonus), sum(bonus) FROM accounts GROUP BY 1, 2;
SELECT DISTINCT email, phone FROM accounts;
SELECT id, dense_rank() OVER (PARTITION BY email ORDER BY salary) FROM accounts WHERE id < 30;
SELECT count(*) FROM accounts WHERE 1 / (bonus + 1) > 0 OR bonus = 77;
