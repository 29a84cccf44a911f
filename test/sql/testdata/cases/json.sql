-- case: reading
SELECT j -> 'name', j ->> 'name', j -> 'in', j ->> 'n', j -> 1, j ->> -1, j #> '{in,a}', j #>> '{tags,0}', j -> 'in' ->> 'b', j #>> '{}', json_typeof(j) FROM docs;
SELECT b -> 'name', b ->> 'name', b -> 'in', b ->> 'n', b -> 1, b ->> -1, b #> '{2,k}', b #>> '{tags,0}', b -> 0, jsonb_typeof(b), b::text, b::json, j::jsonb FROM docs;
SELECT b['name'], b['in']['a'], b[1], json_extract_path(j, 'in', 'a'), jsonb_extract_path_text(b, 'tags', '1'), jsonb_array_length(b -> 'tags') FROM docs;
SELECT (b ->> 'n')::numeric, (b -> 'n')::numeric, (b -> 'n')::int, (b -> 'n')::float8, (b -> 'ok')::boolean FROM docs;
SELECT sum((b ->> 'n')::numeric), max(b ->> 'name') FROM docs;
SELECT b ->> 'name', count(*) FROM docs GROUP BY 1;

-- case: tests
SELECT b ? 'name', b ?| ARRAY['ok', 'two'], b ?& '{n,name}', b @> '{"in": {"a": 1}}', b @> '[1]', b <@ '[12, null]', b -> 'tags' ? 'x' FROM docs;
SELECT b = '12', b <> '12.00', b -> 'n' = '1.5', b IN ('12', 'null'), b IS DISTINCT FROM '12', b > '5', b -> 'n' >= '2' FROM docs;
SELECT a.id, b.id FROM docs a JOIN docs b ON a.b = b.b;

-- case: building
SELECT b || '{"z": 1}', jsonb_strip_nulls(b), json_strip_nulls(j), jsonb_pretty(b) FROM docs;
SELECT b - 'name', b - ARRAY['n', 'in'], b #- '{in,a}', jsonb_set(b, '{in,c}', to_jsonb(id)), jsonb_insert(b, '{tags,1}', '"new"') FROM docs WHERE id IN (1, 7);
SELECT json_build_object('id', id, 'pay', pay, 'on', hired, 'tags', tags, 'r', remote), jsonb_build_array(id, name, NULL, pay / 3), json_build_array(), jsonb_object(ARRAY['k', name]) FROM staff;
SELECT to_json(m), to_jsonb(span) FROM moments m;
SELECT to_json(n), to_jsonb(w), to_json(r) FROM numbers n;
SELECT to_json(x), to_jsonb(x) FROM words x;
SELECT to_json(d), json_build_object('j', j, 'b', b), to_json(ARRAY[b]) FROM docs d;
SELECT item, json_build_object('mean', avg(price), 'total', sum(price), 'n', coalesce(sum(price), 0)) FROM sales GROUP BY item;

-- case: sets
SELECT id, e.* FROM docs, json_each(j) e WHERE id = 1;
SELECT id, e.* FROM (SELECT * FROM docs WHERE jsonb_typeof(b) = 'object') d, jsonb_each_text(b) WITH ORDINALITY e;
SELECT id, jsonb_object_keys(b), (jsonb_each(b)).* FROM docs WHERE id IN (1, 7);
SELECT id, jsonb_each(b) FROM docs WHERE id = 7;
SELECT id, value FROM docs, jsonb_array_elements(b -> 'tags');
SELECT id, e, e ->> 'k' FROM docs, jsonb_array_elements(b) e WHERE jsonb_typeof(b) = 'array';
SELECT id, tag FROM docs LEFT JOIN json_array_elements_text(j -> 'tags') tag ON true;

-- case: records
SELECT r.* FROM docs, jsonb_to_record(b) AS r (name text, n numeric(5,1), tags text[], "in" jsonb, ok boolean) WHERE id IN (1, 7);
SELECT r.* FROM docs, json_to_recordset(json_build_array(j, j)) AS r (name varchar(5), n numeric, "in" json) WHERE id IN (1, 7);
SELECT x.*, y.* FROM docs, jsonb_to_record(b) AS x (name text), jsonb_to_record(b) AS y (n text) WHERE id IN (1, 3, 7);
SELECT id, r.* FROM docs LEFT JOIN json_to_recordset(j) AS r (k int[]) ON true WHERE id = 3;

-- case: paths
SELECT jsonb_path_query_array(b, '$.tags[*]'), b @? '$.n ? (@ > 2)' FROM docs;

-- case: errors
-- fails
SELECT j = j FROM docs;
SELECT j @> '{}' FROM docs;
SELECT b = '{' FROM docs;
SELECT jsonb_array_length(b) FROM docs;
SELECT jsonb_each(b) FROM docs;
SELECT b::int FROM docs;
SELECT json_build_object('a') FROM docs;
SELECT json_build_object(NULL, id) FROM docs;
SELECT * FROM docs, jsonb_to_record(b);
