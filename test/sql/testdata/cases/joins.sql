-- case: every type
TABLE teams;
TABLE staff;
TABLE sales;
TABLE numbers;
TABLE extremes;
TABLE words;
TABLE moments;
TABLE lists;
TABLE docs;
TABLE nothing;

-- case: kinds
SELECT s.name, t.name FROM staff s JOIN teams t ON t.id = s.team;
SELECT s.name, t.name FROM staff s LEFT JOIN teams t ON t.id = s.team AND t.budget > 0;
SELECT s.name, t.name FROM staff s RIGHT JOIN teams t ON t.id = s.team WHERE s.id IS NULL;
SELECT s.name, t.name FROM staff s FULL JOIN teams t ON t.id = s.team AND s.grade > 3;
SELECT count(*) FROM staff CROSS JOIN teams, sales;
SELECT * FROM teams FULL JOIN nothing ON true;
SELECT * FROM teams a LEFT JOIN teams b ON false;
SELECT a.id, b.id FROM staff a JOIN staff b ON a.pay < b.pay OR a.team = b.team;
SELECT a.id, b.id FROM staff a LEFT JOIN staff b ON a.grade IS NOT DISTINCT FROM b.grade;
SELECT a.id, b.id FROM staff a LEFT JOIN sales b ON b.qty BETWEEN a.grade AND a.grade * 2;
SELECT a.id, b.id FROM sales a JOIN numbers b ON a.rate = b.n;
SELECT t.id, x.one FROM teams t LEFT JOIN (SELECT team, 1 AS one FROM staff) x ON x.team = t.id;

-- case: using and natural
SELECT * FROM staff JOIN teams USING (id);
SELECT * FROM staff FULL JOIN sales USING (id);
SELECT id, staff.id, sales.id FROM staff RIGHT JOIN sales USING (id);
SELECT * FROM staff NATURAL FULL JOIN teams;
SELECT * FROM teams NATURAL JOIN (SELECT 1 AS other) x;
SELECT j.id FROM staff JOIN teams USING (id) AS j;
SELECT * FROM teams a FULL JOIN staff b USING (id) FULL JOIN sales c USING (id);
SELECT id, count(*) FROM staff FULL JOIN sales USING (id) GROUP BY id;
SELECT * FROM numbers FULL JOIN nothing USING (n);

-- case: nested
SELECT t.name, s.name, x.item FROM teams t LEFT JOIN (staff s JOIN sales x ON x.seller = s.id) ON s.team = t.id;
SELECT j.* FROM (staff JOIN sales ON seller = staff.id) AS j (a, b, c);
SELECT t.id, s.id, x.id FROM teams t, staff s RIGHT JOIN sales x ON x.seller = s.id WHERE t.id < 3;
SELECT t.id, s.id, x.id FROM teams t CROSS JOIN staff s RIGHT JOIN sales x ON x.seller = s.id AND t.id = s.team;
SELECT t.id, s.id, x.id FROM teams t JOIN staff s JOIN sales x ON x.seller = s.id ON s.team = t.id;

-- case: subquery in on
SELECT t.id, s.id FROM teams t JOIN staff s ON s.pay = (SELECT max(pay) FROM staff WHERE team = t.id);
SELECT t.id, s.id FROM teams t LEFT JOIN staff s ON s.team = t.id AND s.id IN (SELECT seller FROM sales);
SELECT t.id, s.id FROM teams t LEFT JOIN staff s ON s.team = t.id AND s.pay = (SELECT max(pay) FROM staff WHERE team = t.id);
SELECT t.id, s.id FROM teams t LEFT JOIN staff s ON EXISTS (SELECT FROM sales WHERE seller = s.id AND qty > t.id);
SELECT t.id, s.id FROM teams t FULL JOIN staff s ON s.team = t.id AND EXISTS (SELECT FROM sales WHERE seller = s.id);

-- case: lateral
SELECT t.id, top.* FROM teams t, LATERAL (SELECT name, pay FROM staff WHERE team = t.id ORDER BY pay DESC NULLS LAST, id LIMIT 2) top;
SELECT t.id, top.* FROM teams t LEFT JOIN LATERAL (SELECT name FROM staff WHERE team = t.id ORDER BY id LIMIT 1 OFFSET 1) top ON true;
SELECT t.id, x.* FROM teams t CROSS JOIN LATERAL (SELECT count(*), sum(pay), avg(grade) FROM staff WHERE team = t.id) x;
SELECT t.id, x.* FROM teams t LEFT JOIN LATERAL (SELECT pay FROM staff WHERE team = t.id) x ON x.pay > 4000;
SELECT t.id, x.* FROM teams t LEFT JOIN LATERAL (SELECT pay, grade FROM staff WHERE team = t.id) x ON x.grade > t.id + 1 OR t.id = 1;
SELECT id, net, net * 2 FROM sales, LATERAL (SELECT qty * price AS net) a, LATERAL (SELECT net + 1 AS gross) b WHERE gross > 2;
SELECT id, k, v FROM numbers CROSS JOIN LATERAL (VALUES ('s', s), ('i', i), ('b', b)) x (k, v);
SELECT t.id, x.* FROM teams t, LATERAL (SELECT id FROM staff WHERE team = t.id UNION SELECT t.parent) x;
SELECT t.id, x.* FROM teams t, LATERAL (SELECT id, rank() OVER (ORDER BY pay) FROM staff WHERE team >= t.id) x;
SELECT t.id, s.id, x.n FROM teams t JOIN (staff s CROSS JOIN LATERAL (SELECT s.grade + t.id AS n) x) ON s.team = t.id;
SELECT t.id, x.* FROM teams t, LATERAL (SELECT DISTINCT ON (grade) grade, id FROM staff WHERE team = t.id ORDER BY grade, id) x;
SELECT s.id, tag FROM staff s LEFT JOIN LATERAL unnest(s.tags) tag ON tag <> 'lab';

-- case: correlated limit
SELECT t.id, x.* FROM teams t, LATERAL (SELECT id FROM staff ORDER BY id LIMIT t.id) x;

-- case: correlated rollup
SELECT t.id, x.* FROM teams t, LATERAL (SELECT grade, count(*) FROM staff WHERE team = t.id GROUP BY ROLLUP (grade)) x;

-- case: errors
-- fails
SELECT id FROM staff, teams;
SELECT * FROM staff, staff;
SELECT * FROM staff s JOIN teams t ON s.team;
SELECT * FROM staff JOIN teams USING (pay);
SELECT * FROM staff JOIN teams USING (id, id);
SELECT * FROM staff s, teams t JOIN sales x ON x.seller = s.id;
SELECT * FROM teams t, (SELECT t.id) x;
SELECT * FROM teams t RIGHT JOIN LATERAL (SELECT t.id) x ON true;
SELECT staff.id FROM (staff JOIN teams ON true) j;
SELECT * FROM staff s JOIN teams t ON count(*) > 1;
SELECT * FROM words JOIN moments USING (t);
SELECT * FROM teams t (a, b, c, d, e);
