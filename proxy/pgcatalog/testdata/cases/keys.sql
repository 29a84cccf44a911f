-- each: pg_catalog
SELECT *, conrelid::regclass, confrelid::regclass, conindid::regclass FROM pg_constraint WHERE connamespace = 2200
SELECT pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) FROM pg_constraint WHERE connamespace = 2200
SET search_path = datasets; SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 2200; RESET search_path
SELECT i.*, indexrelid::regclass, indkey[0], indkey[1], array_length(indkey, 1) FROM pg_index i JOIN pg_class c ON c.oid = indrelid WHERE relnamespace = 2200
SELECT pg_get_indexdef(oid), pg_get_indexdef(oid, 0, true), pg_get_indexdef(oid, 1, false), pg_get_indexdef(oid, 2, false) FROM pg_class WHERE relnamespace = 2200
SELECT * FROM pg_indexes WHERE schemaname = 'public'
SELECT relname, indexrelname FROM pg_stat_user_indexes
SELECT classid, refclassid, refobjid::regclass, refobjsubid, deptype, conname FROM pg_depend JOIN pg_constraint c ON c.oid = objid WHERE connamespace = 2200
SELECT 'sales_pkey'::regclass, pg_table_is_visible('sales_pkey'::regclass), information_schema._pg_index_position('customers_pkey'::regclass, 1::int2)

-- each: information_schema
SELECT * FROM information_schema.table_constraints WHERE table_schema = 'public' AND constraint_type <> 'CHECK'
SELECT * FROM information_schema.key_column_usage WHERE table_schema = 'public'
SELECT * FROM information_schema.referential_constraints
SELECT * FROM information_schema.constraint_column_usage
SELECT * FROM information_schema.constraint_table_usage

-- Metabase finds foreign keys
SELECT fk_ns.nspname, fk_table.relname, fk_column.attname, pk_table.relname, pk_column.attname
FROM pg_constraint c
  JOIN pg_class fk_table ON c.conrelid = fk_table.oid JOIN pg_namespace fk_ns ON c.connamespace = fk_ns.oid
  JOIN pg_attribute fk_column ON c.conrelid = fk_column.attrelid
  JOIN pg_class pk_table ON c.confrelid = pk_table.oid JOIN pg_attribute pk_column ON c.confrelid = pk_column.attrelid
WHERE fk_ns.nspname !~ '^information_schema|catalog_history|pg_' AND c.contype = 'f'::char
  AND fk_column.attnum = ANY (c.conkey) AND pk_column.attnum = ANY (c.confkey)

-- Metabase finds indexed columns
SELECT tmp.relname, trim(BOTH '"' FROM pg_get_indexdef(tmp.ci_oid, tmp.pos, false)) AS "field-name"
FROM (SELECT ct.relname, ci.oid AS ci_oid, (information_schema._pg_expandarray(i.indkey)).n AS pos
  FROM pg_class ct JOIN pg_index i ON ct.oid = i.indrelid JOIN pg_class ci ON ci.oid = i.indexrelid
  WHERE pg_get_expr(i.indpred, i.indrelid) IS NULL AND ct.relnamespace = 2200) tmp WHERE tmp.pos = 1

-- Power BI finds relationships
SELECT pk.column_name, fk.table_schema, fk.table_name, fk.column_name, fk.ordinal_position, fk.constraint_schema || '_' || fk.constraint_name AS "FK_NAME"
FROM (SELECT DISTINCT constraint_catalog, constraint_schema, unique_constraint_schema, constraint_name, unique_constraint_name
    FROM information_schema.referential_constraints) r
  INNER JOIN information_schema.key_column_usage fk ON r.constraint_schema = fk.constraint_schema AND r.constraint_name = fk.constraint_name
  INNER JOIN information_schema.key_column_usage pk ON r.unique_constraint_schema = pk.constraint_schema AND r.unique_constraint_name = pk.constraint_name
WHERE pk.table_name = 'customers' AND pk.ordinal_position = fk.position_in_unique_constraint ORDER BY "FK_NAME", fk.ordinal_position

-- Superset reads the columns of keys in order
SELECT conname, array_agg(attname::text ORDER BY ord) AS cols
FROM (SELECT conrelid, conname, unnest(indkey) AS attnum, generate_subscripts(indkey, 1) AS ord
  FROM pg_constraint JOIN pg_index ON conindid = indexrelid WHERE contype = 'p' AND connamespace = 2200) con
  JOIN pg_attribute a ON a.attnum = con.attnum AND a.attrelid = con.conrelid
GROUP BY conname ORDER BY conname

-- DBeaver reads indexes
SELECT i.*, i.indkey AS keys, c.relname, c.relam, tc.relname AS tabrelname, dsc.description, pg_get_expr(i.indpred, i.indrelid) AS pred_expr,
  pg_get_expr(i.indexprs, i.indrelid, true) AS expr
FROM pg_index i INNER JOIN pg_class c ON c.oid = i.indexrelid INNER JOIN pg_class tc ON tc.oid = i.indrelid
  LEFT OUTER JOIN pg_description dsc ON i.indexrelid = dsc.objoid
WHERE tc.relnamespace = 2200 ORDER BY tabrelname, c.relname

-- Tableau reads imported keys through JDBC
SELECT pkc.relname, pka.attname, fkc.relname, fka.attname, pos.n, CASE con.confupdtype WHEN 'c' THEN 0 WHEN 'a' THEN 3 END, pkic.relname
FROM pg_namespace pkn, pg_class pkc, pg_attribute pka, pg_class fkc, pg_attribute fka, pg_constraint con, generate_series(1, 32) pos(n), pg_class pkic
WHERE pkn.oid = pkc.relnamespace AND pkc.oid = pka.attrelid AND pka.attnum = con.confkey[pos.n] AND con.confrelid = pkc.oid
  AND fkc.oid = fka.attrelid AND fka.attnum = con.conkey[pos.n] AND con.conrelid = fkc.oid AND con.contype = 'f'
  AND pkic.relkind IN ('i', 'I') AND pkic.oid = con.conindid AND fkc.relname = 'sales' ORDER BY pos.n
