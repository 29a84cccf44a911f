SELECT n.name AS country, g.name AS category, date_trunc('month', o.day::timestamp) AS month,
	count(*) AS orders, count(DISTINCT c.id) AS buyers, sum(o.amount) AS revenue,
	round(avg(o.amount - p.price), 2) AS margin,
	sum(CASE WHEN o.status = 'returned' THEN o.amount ELSE 0 END) AS returned,
	coalesce(max(t.minutes), 0) AS longest_ticket, min(c.day) AS first_signed_up,
	rank() OVER (PARTITION BY n.name ORDER BY sum(o.amount) DESC) AS place
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN countries n ON n.id = c.country_id
JOIN products p ON p.id = o.product_id
JOIN categories g ON g.id = p.category_id
LEFT JOIN tickets t ON t.customer_id = c.id AND t.day = o.day
WHERE o.day >= DATE '2024-03-01' AND o.day < DATE '2024-09-01' AND o.status IN ('paid', 'shipped', 'returned')
	AND c.credit > 100 AND lower(p.name) NOT LIKE '%sample%'
GROUP BY n.name, g.name, date_trunc('month', o.day::timestamp)
HAVING sum(o.amount) > 50
ORDER BY country, category, month
