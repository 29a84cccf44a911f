-- The forms of random statements. An inexact quotient is always rounded, since its last digits may differ.

<statement>
  SELECT s.id, x.id, <any> FROM <from>
  SELECT s.id, x.id FROM <from> WHERE <bool>
  SELECT <any> AS k, <aggregate> FROM <from> GROUP BY 1
  SELECT <any> AS k, <aggregate> FROM <from> GROUP BY ROLLUP (1)
  SELECT <aggregate>, <aggregate> FILTER (WHERE <bool>) FROM <from>
  SELECT s.id, x.id, <aggregate> OVER (PARTITION BY <any> ORDER BY <any>) FROM <from>
  SELECT DISTINCT <any> FROM <from> ORDER BY 1 DESC LIMIT 4
  SELECT <number> FROM <from> UNION SELECT <number> FROM <from>
  SELECT <text> FROM <from> EXCEPT ALL SELECT <text> FROM <from>
  SELECT k, count(*) FROM (SELECT <number> AS k FROM <from> WHERE <bool>) d WHERE k <op> 3 GROUP BY k
  SELECT s.id, (SELECT <aggregate> FROM (SELECT s.*) s, sales x WHERE <bool>) FROM staff s
  SELECT s.id FROM staff s WHERE NOT EXISTS (SELECT FROM sales x WHERE x.seller = s.id AND <bool>)

<from>
  staff s JOIN sales x ON x.seller = s.id ¦ staff s FULL JOIN sales x ON x.seller = s.id ¦ staff s LEFT JOIN sales x ON x.id = s.grade

<aggregate>
  count(<any>) ¦ sum(<int>) ¦ sum(<number>) ¦ avg(<number>) ¦ min(<text>) ¦ max(<moment>) ¦ bool_or(<bool>) ¦ max(<float>)

<any>
  <int> ¦ <number> ¦ <float> ¦ <text> ¦ <moment> ¦ <bool>

<op>
  = ¦ <> ¦ < ¦ >=

<int>
  s.id ¦ s.team ¦ s.grade ¦ x.qty ¦ x.id ¦ (0 + 2) ¦ (0 - 3) ¦ nullif(s.id, s.id)
  ---
  (<int> + <int>) ¦ (<int> * <int>) ¦ (<int> / nullif(<int>, 0)) ¦ (<int> % nullif(<int>, 0)) ¦ (-<int>) ¦ abs(<int>)
  length(<text>) ¦ strpos(<text>, <text>) ¦ <number>::int ¦ <float>::bigint ¦ <bool>::int ¦ (<moment>::date - <moment>::date)
  coalesce(<int>, <int>) ¦ least(<int>, <int>) ¦ (CASE WHEN <bool> THEN <int> ELSE <int> END) ¦ (CASE <any>::text WHEN <text> THEN <int> END)
  (SELECT count(*) FROM teams t WHERE t.id <op> <int>) ¦ (ARRAY[<int>, <int>])[<int>] ¦ cardinality(s.tags)

<number>
  s.pay ¦ x.price ¦ 0.5 ¦ (-2.125) ¦ 100.0
  ---
  (<number> + <number>) ¦ (<number> - <int>) ¦ (<number> * <number>) ¦ round(<number> / nullif(<number>, 0), 3) ¦ (<number> % nullif(<number>, 0))
  round(<number>, 1) ¦ trunc(<number>) ¦ ceil(<number>) ¦ abs(<number>) ¦ sign(<number>) ¦ <int>::numeric ¦ <number>::numeric(14,1) ¦ <float>::numeric(16,3)
  extract(month FROM <moment>) ¦ extract(year FROM <moment>) ¦ extract(epoch FROM <moment>) ¦ nullif(<number>, <number>)
  coalesce(<number>, <int>) ¦ greatest(<number>, <number>) ¦ (CASE WHEN <bool> THEN <number> ELSE <number> END) ¦ (SELECT budget FROM teams t WHERE t.id = <int>)

<float>
  x.rate ¦ 1.5::float8
  ---
  (<float> + <int>) ¦ (<float> * <float>) ¦ (<float> / nullif(<float>, 0)) ¦ <number>::float8 ¦ round(<float>) ¦ floor(<float>) ¦ sqrt(abs(<float>))
  date_part('dow', <moment>) ¦ coalesce(<float>, <number>)

<text>
  s.name::text ¦ x.item ¦ 'bolt'::text ¦ ''::text ¦ s.tags[1]
  ---
  (<text> || <text>) ¦ upper(<text>) ¦ left(<text>, <int>::int) ¦ substr(<text>, <int>::int, 2) ¦ replace(<text>, <text>, <text>) ¦ concat(<int>, <text>, <bool>)
  <int>::text ¦ <moment>::text ¦ to_char(<moment>, 'Mon YY') ¦ <text>::char(3)::text ¦ nullif(<text>, <text>) ¦ coalesce(<text>, <text>)
  (to_jsonb(<text>) #>> '{}') ¦ (CASE WHEN <bool> THEN <text> END) ¦ round(<number>, 2)::text

<moment>
  s.hired ¦ x.sold ¦ date '2024-01-31' ¦ timestamptz '2024-02-29 12:00+05'
  ---
  (<moment> + interval '1 month') ¦ (<moment> - <int> * interval '7 hours') ¦ (<moment>::date + <int>::int) ¦ date_trunc('week', <moment>)
  <moment>::timestamp ¦ greatest(<moment>, <moment>) ¦ (<moment> AT TIME ZONE 'Asia/Tokyo')

<bool>
  s.remote ¦ (x.qty > 3) ¦ (s.team = 2)
  ---
  (<int> <op> <int>) ¦ (<number> <op> <number>) ¦ (<number> <op> <int>) ¦ (<float> <op> <number>) ¦ (<text> <op> <text>) ¦ (<moment> <op> <moment>)
  (<bool> AND <bool>) ¦ (<bool> OR <bool>) ¦ (NOT <bool>) ¦ (<any> IS NULL) ¦ (<bool> IS NOT TRUE) ¦ (<number> IS DISTINCT FROM <number>)
  (<int> IN (<int>, 5, <number>)) ¦ (<int> BETWEEN <int> AND <int>) ¦ (<text> LIKE '%o%') ¦ (<text> ~* '^[a-d]') ¦ (<text> = ANY (s.tags))
  (<int> NOT IN (SELECT parent FROM teams t WHERE t.id > <int>)) ¦ (<number> <op> ALL (SELECT budget FROM teams t WHERE t.id <> 3))
