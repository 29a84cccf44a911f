-- A few shapes of statement, each with many values of its literals.

<statement>
  SELECT id FROM staff WHERE id <op> <number> ¦ SELECT id FROM staff WHERE pay <op> <number> ¦ SELECT id FROM staff WHERE grade = -<number>
  SELECT id FROM staff WHERE grade <op> <string> ¦ SELECT id FROM staff WHERE name <op> <string> ¦ SELECT id FROM staff WHERE hired > <string>
  SELECT id FROM staff WHERE id IN (<small>, <number>, <string>) ¦ SELECT id FROM staff WHERE <small> BETWEEN team AND <number>
  SELECT id FROM staff WHERE pay::real < <number> ¦ SELECT id FROM staff WHERE name::char(2) = <string> ¦ SELECT id FROM staff WHERE name = <string>::varchar(1)
  SELECT id FROM staff WHERE pay > <number>::numeric(5,<small>) ¦ SELECT id FROM staff WHERE id = <small> + <small> ¦ SELECT id FROM staff WHERE (id, team) > (<small>, <small>)
  SELECT id FROM staff WHERE now() - hired > interval <string> year ¦ SELECT id FROM staff WHERE hired < date <string>
  SELECT <number>, <string>, id FROM staff WHERE id > <small> ¦ SELECT id, -id, name FROM staff ORDER BY <small>, 1 LIMIT <small>
  SELECT team, grade, count(*) FROM staff WHERE id <> <small> GROUP BY <small>, <small>
  SELECT id / <small>, count(*) FROM staff GROUP BY id / <small> ¦ SELECT id > <small>, count(*) FROM staff GROUP BY id > <small> HAVING count(*) > <small>
  SELECT (SELECT count(*) FROM sales WHERE qty > <small>) + id FROM staff GROUP BY (SELECT count(*) FROM sales WHERE qty > <small>) + id
  SELECT DISTINCT (SELECT max(qty) FROM sales WHERE id < <small>) FROM staff ORDER BY (SELECT max(qty) FROM sales WHERE id < <small>)
  SELECT count(*) FILTER (WHERE id > <small>), count(*) FILTER (WHERE id > <small>) FROM staff
  SELECT s.id, t.id FROM staff s LEFT JOIN teams t ON t.id = <small> AND 6 / (s.id - <small>) > 1
  SELECT id /* <small> <string> */ FROM staff WHERE id > <small> -- <string>
  SELECT id AS "<small>" FROM staff WHERE name > E<string> AND name <> $$<small>$$ AND id <> <small>e0

<op>
  = ¦ >

<small>
  1 ¦ 2 ¦ 2 ¦ 3

<number>
  0 ¦ 3 ¦ 5 ¦ 007 ¦ 40000 ¦ 2147483647 ¦ 2147483648 ¦ 9223372036854775808 ¦ 4200.50 ¦ 2999.99 ¦ 3. ¦ .5

<string>
  '3' ¦ '5' ¦ ' 7' ¦ '40000' ¦ 'Bo' ¦ 'Bo ' ¦ 'D' ¦ '' ¦ 'it''s' ¦ '2020-02-29' ¦ '2019-01-01' ¦ 'today' ¦ '-- /*'
