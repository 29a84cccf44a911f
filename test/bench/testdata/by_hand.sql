-- The forms that a person might write for each measure query. The fastest counts.

-- case: fan
SELECT segment, sum(credit), sum(revenue)
FROM customers c LEFT JOIN (SELECT customer_id, sum(amount) AS revenue FROM orders GROUP BY 1) o ON o.customer_id = c.id
GROUP BY 1;
SELECT segment, credit, revenue
FROM (SELECT segment, sum(credit) AS credit FROM customers GROUP BY 1) a
LEFT JOIN (SELECT segment, sum(amount) AS revenue FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1) b USING (segment);
SELECT segment, sum(credit), sum((SELECT sum(amount) FROM orders o WHERE o.customer_id = c.id)) FROM customers c GROUP BY 1;

-- case: fan_by_child
SELECT status, sum(credit), sum(revenue)
FROM customers c LEFT JOIN (SELECT customer_id, status, sum(amount) AS revenue FROM orders GROUP BY 1, 2) o ON o.customer_id = c.id
GROUP BY 1;
SELECT status, credit, revenue
FROM (SELECT status, sum(credit) AS credit FROM customers c JOIN (SELECT DISTINCT customer_id, status FROM orders) o ON o.customer_id = c.id GROUP BY 1) a
JOIN (SELECT status, sum(amount) AS revenue FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1) b USING (status);

-- case: chasm
SELECT segment, sum(revenue), sum(effort)
FROM customers c
LEFT JOIN (SELECT customer_id, sum(amount) AS revenue FROM orders GROUP BY 1) o ON o.customer_id = c.id
LEFT JOIN (SELECT customer_id, sum(minutes) AS effort FROM tickets GROUP BY 1) t ON t.customer_id = c.id
GROUP BY 1;
SELECT segment, revenue, effort
FROM (SELECT segment, sum(amount) AS revenue FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY 1) a
JOIN (SELECT segment, sum(minutes) AS effort FROM customers c LEFT JOIN tickets t ON t.customer_id = c.id GROUP BY 1) b USING (segment);
SELECT segment, revenue, effort
FROM (SELECT segment, sum(amount) AS revenue FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1) a
FULL JOIN (SELECT segment, sum(minutes) AS effort FROM customers c JOIN tickets t ON t.customer_id = c.id GROUP BY 1) b USING (segment);
