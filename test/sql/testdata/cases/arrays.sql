-- case: subscripts
SELECT ints[1], ints[0], ints[-1], ints[9], ints[id], ints[NULL], nums[2], days[1], ints[1.6] FROM lists;
SELECT ints[2:3], ints[:2], ints[2:], ints[:], ints[3:1], ints[-1:2], ints[2:99], ints[NULL:2], nums[1:1] FROM lists;
SELECT (ints || 5)[2], (string_to_array('a,b', ','))[id] FROM lists;

-- case: functions
SELECT cardinality(ints), array_length(ints, 1), array_length(ints, 2), array_lower(ints, 1), array_upper(ints, 1), array_ndims(ints), array_dims(ints) FROM lists;
SELECT ints || 9, 0 || ints, ints || ints, ints || NULL, ints || '{7}', array_append(nums, 1.125), array_prepend(NULL, days), array_cat(ints, ARRAY[1.5]) FROM lists WHERE id <> 9;
SELECT array_position(ints, 1), array_position(ints, NULL), array_positions(ints, 1), array_remove(ints, 1), array_remove(ints, NULL), array_replace(ints, 1, 0), array_fill(id, ARRAY[2]), trim_array(ints || 0, 1) FROM lists;
SELECT array_to_string(ints, ','), array_to_string(ints, ',', '?'), array_to_string(nums, ' '), array_to_string(days, ';'), array_to_json(nums), to_jsonb(days) FROM lists;
SELECT ARRAY[id, NULL, 2.5], ARRAY[name, 'x'], ARRAY[]::int[], ARRAY[NULL], ARRAY[budget, budget / 3], ARRAY['1', '2']::int[] FROM teams;

-- case: comparisons
SELECT ints = '{3,1,2}', ints <> ARRAY[1, NULL, 1, 4], ints < ARRAY[3], ints > ARRAY[1, 5], ints = ints, ints IS DISTINCT FROM '{}', ints IN ('{}', '{1,NULL,1,4}'), nums = '{1.5,2.25}' FROM lists;
SELECT ints @> '{1}', ints <@ '{1,2,3,4}', ints && ARRAY[4, 9], ints @> '{NULL}', ints @> '{}', nums @> '{1.5}' FROM lists;
SELECT 1 = ANY (ints), 9 = ANY (ints), 9 <> ALL (ints), 0 < ALL (ints), id >= ANY (ints), NULL::int = ANY (ints), 1.5 = ANY (nums), 2 = ANY (floats), id = ANY ('{}'), id = ANY (NULL::int[]) FROM lists;
SELECT id FROM staff WHERE 'audit' = ANY (tags) OR tags && '{sales}' OR name = ANY ('{Di,fay}');
SELECT id, id = ANY ((SELECT ints FROM lists WHERE id = 1)::int[]), count(*) FILTER (WHERE 'lab' = ANY (tags)) OVER () FROM staff;

-- case: sets in the select list
SELECT id, unnest(ints) FROM lists;
SELECT id, unnest(ints), unnest(nums), generate_series(1, 2) FROM lists;
SELECT id, unnest(ints) * 2 + 1, upper(unnest(ARRAY['a', 'b'])), unnest(floats) * 2 FROM lists;
SELECT unnest(tags) AS tag, count(*) FROM staff GROUP BY 1;
SELECT DISTINCT unnest(tags) FROM staff ORDER BY 1 LIMIT 4;
SELECT generate_series(1, count(*)), max(id) FROM teams;
SELECT id, unnest(ints), count(*) OVER () FROM lists;
SELECT id, generate_subscripts(ints, 1) FROM lists;
SELECT id FROM lists ORDER BY unnest(ints), id;
SELECT count(*) FROM (SELECT id, unnest(ints) FROM lists) x;
SELECT DISTINCT ON (id) id, unnest(ints) FROM lists ORDER BY id, 2;

-- case: sets in from
SELECT id, x, n FROM lists, unnest(ints) WITH ORDINALITY AS u (x, n);
SELECT id, u.* FROM lists LEFT JOIN unnest(ints, nums, days) WITH ORDINALITY u ON true;
SELECT * FROM teams, ROWS FROM (generate_series(1, id), unnest(ARRAY['a', 'b'])) WITH ORDINALITY;
SELECT id, g FROM teams, generate_series(id, 1, -2) g;
SELECT id, g, n FROM teams, generate_series(parent, id) WITH ORDINALITY x (g, n);
SELECT g FROM teams, generate_series(0, id, 0.75) g WHERE id = 2;
SELECT day::date, count(id) FROM generate_series(date '2024-01-01', date '2024-04-01', '1 month') day LEFT JOIN sales ON date_trunc('month', sold) = day GROUP BY 1 ORDER BY 1;
SELECT g FROM generate_series((SELECT min(sold) FROM sales), (SELECT max(sold) FROM sales), '100 days') g;
SELECT g FROM generate_series(1, (SELECT max(id) FROM teams)) g;
SELECT count(*), sum(g) FROM teams, generate_series(1, 100000) g;
SELECT id, (SELECT sum(x) FROM unnest(nums) x), EXISTS (SELECT FROM unnest(ints) x WHERE x > 3) FROM lists;
SELECT * FROM teams, lower(name), coalesce(parent, 0) p, abs(-1) WITH ORDINALITY a;
SELECT x.* FROM (SELECT array_agg(t ORDER BY id) AS all_rows FROM teams t) a, unnest(all_rows) x;
SELECT id, string_agg(tag, '+' ORDER BY n) FROM staff, unnest(tags) WITH ORDINALITY u (tag, n) GROUP BY id;

-- case: two dimensions
SELECT ARRAY[[id, 2], [3, 4]], (ARRAY[[id, 2], [3, 4]])[2][1], array_length(ARRAY[[id, 2]], 2) FROM teams;

-- case: aggregate of arrays
SELECT array_agg(ARRAY[id, parent] ORDER BY id) FROM teams;

-- case: nested sets
SELECT id, generate_series(1, unnest(ints)) FROM lists;

-- case: errors
-- fails
SELECT id[1] FROM lists;
SELECT ints['a'] FROM lists;
SELECT ARRAY[] FROM lists;
SELECT ARRAY[id, 'x'::text] FROM lists;
SELECT ints = nums FROM lists;
SELECT id = ANY (id) FROM lists;
SELECT ints || '{a}' FROM lists;
SELECT id FROM lists WHERE unnest(ints) = 1;
SELECT sum(unnest(ints)) FROM lists;
SELECT CASE WHEN true THEN unnest(ints) END FROM lists;
SELECT generate_series(1, 5, id - 1) FROM lists;
SELECT * FROM lists, generate_series(1, 5, id - 1);
SELECT unnest(NULL) FROM lists;
