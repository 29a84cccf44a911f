-- classes
SELECT oid, relname, relnamespace::regnamespace, reltype::regtype, reloftype, pg_get_userbyid(relowner), relam, reltablespace, relallvisible,
  relhasindex, relisshared, relpersistence, relkind, relnatts, relchecks, relhasrules, relhastriggers, relhassubclass, relrowsecurity,
  relforcerowsecurity, relispopulated, relreplident, relispartition, relrewrite, relacl, reloptions, relpartbound
FROM pg_class WHERE relnamespace IN ('datasets'::regnamespace, 2200)

-- no statistics
SELECT relname, relpages, reltuples FROM pg_class WHERE relnamespace = 'datasets'::regnamespace

-- attributes
SELECT attrelid::regclass, a.* FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid WHERE relnamespace IN ('datasets'::regnamespace, 2200)

-- types
SELECT oid, typname, typnamespace, typlen, typbyval, typtype, typcategory, typispreferred, typisdefined, typdelim, typrelid, typsubscript,
  typelem, typarray, typinput, typoutput, typreceive, typsend, typmodin, typmodout, typanalyze, typalign, typstorage, typnotnull,
  typbasetype, typtypmod, typndims, typcollation, typacl, format_type(oid, NULL), format_type(oid, -1), oid::regtype, pg_type_is_visible(oid)
FROM pg_type

-- system relations list themselves
SELECT oid, relname, relnamespace, reltype, relkind, relnatts, relisshared, relam, reltablespace, relhasrules, relreplident, oid::regclass
FROM pg_class WHERE oid < 16384 AND relkind IN ('r', 'v')

-- and their columns
SELECT attrelid, attname, atttypid, attlen, attnum, atttypmod, attnotnull, attbyval FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
WHERE c.oid < 16384 AND relkind IN ('r', 'v')

-- functions
SELECT oid, proname, pronamespace, prolang, procost, prorows, provariadic, prokind, prosecdef, proleakproof, proisstrict, proretset, provolatile,
  proparallel, pronargs, pronargdefaults, prorettype, proargtypes, proallargtypes, proargmodes, proargnames, oid::regproc, oid::regprocedure,
  pg_get_function_arguments(oid), pg_get_function_identity_arguments(oid), pg_get_function_result(oid), oidvectortypes(proargtypes),
  pg_function_is_visible(oid)
FROM pg_proc

-- operators
SELECT *, oid::regoper, oid::regoperator, pg_operator_is_visible(oid) FROM pg_operator

-- each: built-in rows
TABLE pg_am
TABLE pg_cast
TABLE pg_opclass
TABLE pg_opfamily
TABLE pg_range
TABLE pg_tablespace
SELECT * FROM pg_language WHERE NOT lanispl
SELECT * FROM pg_collation WHERE oid < 1000
SELECT * FROM pg_get_keywords()
SELECT * FROM pg_timezone_names WHERE name IN ('UTC', 'Asia/Kolkata', 'America/New_York')
SELECT n, pg_encoding_to_char(n), pg_char_to_encoding(pg_encoding_to_char(n)), pg_encoding_max_length(n) FROM generate_series(-1, 43) n

-- each: the workspace
SELECT oid, nspname FROM pg_namespace WHERE nspname <> 'pg_toast'
SELECT * FROM pg_namespace WHERE nspname = 'none'
SELECT nspacl FROM pg_namespace WHERE nspname = 'datasets'
SELECT * FROM pg_tables WHERE schemaname IN ('datasets', 'public')
SELECT schemaname, viewname FROM pg_views
SELECT objoid::regclass, * FROM pg_description WHERE objoid > 16383
SELECT * FROM pg_stat_user_tables WHERE schemaname = 'datasets'
SELECT relname, heap_blks_read FROM pg_statio_all_tables WHERE schemaname = 'datasets'
SELECT * FROM pg_user WHERE usename = current_user
SELECT * FROM pg_roles WHERE rolname IN ('ann', 'sales')
SELECT roleid::regrole, member::regrole, admin_option FROM pg_auth_members WHERE member = 'ann'::regrole
SELECT datname, encoding, datlocprovider, datistemplate, datallowconn, datconnlimit, dattablespace, datcollate FROM pg_database WHERE datname = 'shop'

-- each: information_schema
SELECT * FROM information_schema.tables WHERE table_schema IN ('datasets', 'public')
SELECT table_name, table_type FROM information_schema.tables WHERE table_name IN ('pg_class', 'columns')
SELECT * FROM information_schema.schemata WHERE schema_name = 'datasets'
SELECT * FROM information_schema.table_privileges WHERE table_schema = 'datasets'
SELECT * FROM information_schema.role_table_grants WHERE table_schema = 'datasets'
SELECT * FROM information_schema.column_privileges WHERE table_schema = 'datasets'
TABLE information_schema.enabled_roles
TABLE information_schema.applicable_roles
TABLE information_schema.information_schema_catalog_name
SELECT character_set_name, character_repertoire, form_of_use FROM information_schema.character_sets
SELECT * FROM information_schema.collations WHERE collation_name = 'C'

-- standard columns
SELECT * FROM information_schema.columns
WHERE table_schema IN ('datasets', 'public') OR table_name IN ('pg_index', 'tables')

-- each: tableoid
SELECT tableoid, tableoid::regclass FROM pg_class WHERE relname = 'orders'
SELECT c.relname, d.description FROM pg_class c JOIN pg_description d ON (d.objoid, d.classoid) = (c.oid, c.tableoid) WHERE c.oid > 16383
SELECT a.tableoid, b.tableoid, e.tableoid FROM pg_am a LEFT JOIN pg_am b ON false LEFT JOIN pg_enum e ON true

-- each: empty relations
SELECT count(*), max(enumlabel) FROM pg_enum
SELECT enumtypid, count(*) FROM pg_enum GROUP BY 1
SELECT enumtypid, count(*) FROM pg_enum GROUP BY ROLLUP (enumtypid)
SELECT amname, enumlabel, e IS NULL, coalesce(e.oid, 7) FROM pg_am LEFT JOIN pg_enum e ON enumtypid = pg_am.oid
SELECT amname, enumlabel FROM pg_enum RIGHT JOIN pg_am ON enumtypid = pg_am.oid
SELECT amname, enumlabel FROM pg_am FULL JOIN pg_enum ON enumtypid = pg_am.oid
SELECT amname, enumlabel FROM pg_enum FULL JOIN pg_am ON enumtypid = pg_am.oid
SELECT amname FROM pg_am RIGHT JOIN pg_enum ON true
SELECT amname FROM pg_enum LEFT JOIN pg_am ON true
SELECT oid FROM pg_enum UNION SELECT oid FROM pg_am
SELECT oid FROM pg_am EXCEPT SELECT oid FROM pg_enum
SELECT oid FROM pg_enum EXCEPT SELECT oid FROM pg_am
SELECT oid FROM pg_am INTERSECT SELECT oid FROM pg_enum
SELECT (SELECT oid FROM pg_enum), EXISTS (TABLE pg_enum), ARRAY(SELECT oid FROM pg_enum), NULL IN (SELECT enumlabel FROM pg_enum), 1 <> ALL (SELECT oid FROM pg_enum)
SELECT amname, (SELECT count(*) FROM pg_enum WHERE enumtypid = a.oid) FROM pg_am a
SELECT amname, n FROM pg_am a LEFT JOIN pg_enum e ON true, LATERAL (SELECT coalesce(e.oid, a.oid) AS n) s
WITH e AS (TABLE pg_enum) SELECT count(*) FROM e
WITH RECURSIVE up AS (SELECT oid FROM pg_am UNION ALL SELECT inhparent FROM pg_inherits, up WHERE inhrelid = up.oid) TABLE up

-- each: joins that are simplified
SELECT a.amname FROM pg_am a LEFT JOIN pg_proc p ON p.oid = a.amhandler::oid LEFT JOIN pg_class c ON c.oid = a.oid
SELECT a.amname FROM pg_am a LEFT JOIN pg_opclass c ON c.opcmethod = a.oid
SELECT a.amname, c.oid FROM pg_am a LEFT JOIN pg_am c ON c.oid = a.amhandler::oid
SELECT a.amname, c.opcowner, c.opcname FROM pg_am a LEFT JOIN pg_opclass c ON c.opcmethod = a.oid AND opcname = 'bool_ops'
SELECT a.amname, c.opcname FROM pg_am a LEFT JOIN (SELECT * FROM pg_opclass WHERE opcname = 'bool_ops') c ON c.opcmethod = a.oid
SELECT a.amname, c.opcname FROM (SELECT * FROM pg_opclass WHERE opcname = 'bool_ops') c RIGHT JOIN pg_am a ON c.opcmethod = a.oid
SELECT a.amname, f.opfname, c.opcname FROM pg_am a LEFT JOIN ((SELECT * FROM pg_opfamily WHERE opfname = 'bool_ops') f JOIN pg_opclass c ON opcfamily = f.oid) ON opfmethod = a.oid
SELECT a.amname, s.name FROM pg_am a LEFT JOIN LATERAL (SELECT a.amname AS name FROM pg_opclass WHERE opcmethod = a.oid AND opcname = 'bool_ops') s ON true
SELECT DISTINCT ON (opcowner, opcmethod) opcowner, opcmethod, opcname FROM pg_opclass ORDER BY opcowner, opcmethod, opcname
SELECT opcowner, opcdefault, grouping(opcowner), count(*) FROM pg_opclass GROUP BY CUBE (opcowner, opcdefault)
SELECT opcowner, count(DISTINCT opcnamespace), max(opcowner) OVER (PARTITION BY opcowner ORDER BY opcowner) FROM pg_opclass GROUP BY opcowner
SELECT attname, (SELECT collname FROM pg_collation c, pg_type t WHERE c.oid = attcollation AND t.oid = atttypid AND attcollation <> typcollation) FROM pg_attribute WHERE attrelid = 1260
SELECT amname, (SELECT 'found' FROM pg_type t WHERE t.oid = a.oid), (SELECT e.typname FROM pg_type t, pg_type e WHERE t.oid = a.oid AND e.oid = t.typarray) FROM pg_am a
SELECT n, coalesce((SELECT typname FROM pg_type WHERE n = oid), 'none'), count(*) OVER () FROM unnest('{23,25,5,NULL}'::oid[]) n
SELECT (SELECT amname FROM pg_am WHERE oid = opcmethod), count(*) FROM pg_opclass GROUP BY opcmethod
SELECT amname, amname ~ '^(gin)$', amname ~ '^(g.n)$', amname !~ '^(gin)$', amname ~ '^(gi)', amname ~ NULL FROM pg_am

-- a subquery that is no look-up fails
SELECT (SELECT opcname FROM pg_opclass c, pg_am m WHERE m.oid = a.oid) FROM pg_am a
