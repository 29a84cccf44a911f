-- each: names
SELECT 'orders'::regclass, 'DATASETS.Customers'::regclass, ' public . customers '::regclass, 'shop.datasets.orders'::regclass, '"Odd Name"'::regclass
SELECT 'pg_class'::regclass::oid, 1259::regclass, '1259'::regclass, 0::regclass, 5::regclass, 'information_schema.tables'::regclass, regclass('orders'::text)
SET search_path = datasets, public; SELECT 'customers'::regclass = 'datasets.customers'::regclass, 'public.customers'::regclass; RESET search_path
SET search_path = ''; SELECT 'datasets.orders'::regclass, 'datasets.orders'::regtype, to_regclass('orders'); RESET search_path
SELECT relname, pg_table_is_visible(oid), pg_type_is_visible(reltype) FROM pg_class WHERE relname IN ('customers', 'orders', 'pg_am', 'tables')
SELECT name::regclass FROM (VALUES ('orders'), ('pg_type')) t(name)
SELECT '{orders,pg_type}'::regclass[], '{int,text}'::regtype[], ARRAY[23, 25]::oid[]::regtype[]::text
SELECT 'int'::regtype, 'varchar(3)'::regtype, 'double precision[]'::regtype, '_int4'::regtype, '"char"'::regtype, 'char'::regtype, 'pg_catalog.bit'::regtype
SELECT 'orders'::regtype, 'orders[]'::regtype, 'datasets._customers'::regtype, 'information_schema.sql_identifier'::regtype, 'pg_class'::regtype::oid
SELECT 'now'::regproc, 'pg_catalog.array_in'::regproc::oid, 'abs(integer)'::regprocedure, 'round(numeric(3,1), int4)'::regprocedure, 'pi()'::regprocedure
SELECT '+(int,int)'::regoperator, '-(NONE,int8)'::regoperator, '||/'::regoper, '"C"'::regcollation, 'datasets'::regnamespace, 'ann'::regrole
SELECT to_regclass('none'), to_regclass('none.orders'), to_regtype('absent'), to_regtype('int4'), to_regproc('abs'), to_regnamespace('none'), to_regrole('none')
SELECT typname FROM pg_type WHERE typinput = 'array_in'::regproc AND typelem = 'int4'::regtype AND typinput::text = 'array_in'
SELECT pg_typeof(1), pg_typeof('a'::varchar)::text, pg_typeof(oid) FROM pg_am LIMIT 1

-- each: fails
SELECT 'none'::regclass
SELECT 'none.orders'::regclass
SELECT 'other.datasets.orders'::regclass
SELECT 'a.b.c.d'::regclass
SELECT 'Odd Name'::regclass
SELECT ''::regclass
SELECT amname::text::regclass FROM pg_am
SELECT 'absent'::regtype
SELECT 'none'::regtype
SELECT 'int + 1'::regtype
SELECT 'text(3)'::regtype
SELECT 'abs'::regproc
SELECT 'none'::regproc
SELECT 'abs'::regprocedure
SELECT 'abs(text)'::regprocedure
SELECT 'none'::regnamespace
SELECT 'a.b'::regrole
SELECT has_table_privilege('none', 'select')
SELECT has_table_privilege('orders', 'fly')
SELECT has_table_privilege('none', 'orders', 'select')
SELECT has_column_privilege('orders', 'none', 'select')
SELECT has_schema_privilege('none', 'usage')
SELECT has_database_privilege('none', 'connect')
SELECT pg_get_serial_sequence('orders', 'none')
SELECT pg_get_viewdef('none')
SELECT current_setting('none')
SELECT current_setting(amname) FROM pg_am
SELECT set_config('none', '1', false)
SELECT set_config(NULL, '1', false)
SELECT set_config('TimeZone', 'Nowhere', false)
SELECT pg_no_such_function()
TABLE pg_catalog.pg_no_such_relation

-- format_type
SELECT format_type(t, m) FROM (VALUES (1043, 24), (1042, 5), (1042, -1), (1042, NULL), (1700, 655366), (1015, 9), (1114, 3), (1184, 0), (1186, 470286337),
  (1560, 3), (1560, -1), (1560, NULL), (23, 4), (25, 4), (0, NULL), (5, NULL), (NULL, 1), (22, NULL), (18, -1)) v(t, m)

-- each: descriptions
SELECT obj_description('orders'::regclass), obj_description('orders'::regclass, 'pg_class'), obj_description('orders'::regclass, 'pg_type')
SELECT n, col_description('datasets.customers'::regclass, n), col_description('orders'::regclass, n) FROM generate_series(-1, 5) n
SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = 'shop'
SELECT pg_get_userbyid(5), pg_get_viewdef('orders'::regclass), pg_get_constraintdef(5), pg_get_indexdef(5), pg_get_triggerdef(5), pg_get_ruledef(5)
SELECT pg_get_serial_sequence('orders', 'id'), pg_get_partkeydef('orders'::regclass), pg_table_is_visible(5), pg_type_is_visible(5), pg_tablespace_location(1663)
SELECT pg_relation_size('orders'), pg_size_pretty(pg_total_relation_size('orders')), pg_table_size(5), pg_stat_get_numscans('orders'::regclass)
SELECT * FROM pg_partition_ancestors('orders')
SELECT pg_relation_is_publishable('orders'), pg_relation_is_publishable('pg_class'), pg_relation_is_publishable(5)
SELECT * FROM pg_options_to_table(ARRAY['a=1', 'b'])
SELECT pg_my_temp_schema(), pg_is_other_temp_schema(11), pg_is_in_recovery(), pg_advisory_unlock_all(), getdatabaseencoding(), pg_client_encoding()
SELECT current_query(), pg_postmaster_start_time() < now(), pg_blocking_pids(pg_backend_pid())

-- each: privileges
SELECT p, has_table_privilege('orders', p) FROM unnest(ARRAY['select', 'INSERT', 'update, Select', 'select with grant option', 'trigger']) p
SELECT has_table_privilege('ann', 'orders', 'select'), has_table_privilege('public', 'orders', 'select'), has_table_privilege('portico', 'orders', 'insert')
SELECT has_table_privilege(5, 'select'), has_table_privilege('orders'::regclass, 'select'), has_any_column_privilege('orders', 'select'), has_any_column_privilege('orders', 'update')
SELECT has_column_privilege('orders', 'id', 'select'), has_column_privilege('orders', 9::int2, 'select'), has_column_privilege('ann', 'orders', 1::int2, 'insert')
SELECT has_schema_privilege('datasets', 'usage'), has_schema_privilege('datasets', 'create'), has_schema_privilege(5, 'usage')
SELECT has_database_privilege('shop', 'connect'), has_database_privilege('shop', 'create'), has_tablespace_privilege('pg_default', 'create')
SELECT has_function_privilege('abs(int)', 'execute'), has_type_privilege('int', 'usage'), has_language_privilege('sql', 'usage'), row_security_active('orders')
SELECT pg_has_role('sales', 'member'), pg_has_role('portico', 'usage'), pg_has_role('ann', 'ann', 'usage'), pg_has_role('sales', 'ann', 'member'), pg_has_role('sales', 'member with admin option')
SELECT a.grantor::regrole, a.grantee::regrole, privilege_type, is_grantable FROM pg_class, aclexplode(relacl) a WHERE relname = 'orders'
SELECT acldefault('r', relowner), acldefault('d', relowner), array_to_string(relacl, E'\n') FROM pg_class WHERE relname = 'orders'

-- each: settings
SELECT current_setting('none.such', true), current_setting('timezone', false), current_setting('max_' || 'index_keys')
SELECT current_setting(name, true) FROM unnest(ARRAY['DateStyle', 'none', NULL]) name
SELECT set_config('my.value', 'a', true), current_setting('my.value'), set_config('my.value', 'b', true), current_setting('my.' || 'value')
SELECT set_config('application_name', 'x', true) FROM pg_am WHERE amname = 'none'; SHOW application_name
SELECT set_config('application_name', 'x', false); SELECT set_config('application_name', NULL, false)
SET LOCAL statement_timeout = '1min'; SELECT name, setting, unit, context, vartype, source, boot_val, reset_val FROM pg_settings WHERE name = 'statement_timeout'
SELECT name, setting, context FROM pg_show_all_settings() WHERE name IN ('max_index_keys', 'work_mem', 'role')
PREPARE p(int, text) AS SELECT $1, $2; SELECT name, parameter_types, from_sql FROM pg_prepared_statements; DEALLOCATE p
BEGIN; DECLARE c BINARY NO SCROLL CURSOR FOR SELECT 1; SELECT name, is_holdable, is_binary, is_scrollable FROM pg_cursors; ROLLBACK

-- each: vectors
SELECT ('3 4'::int2vector)[0], '3 4'::int2vector, array_lower('3 4'::int2vector, 1), array_upper('3 4'::oidvector, 1), 4 = ANY ('3 4'::int2vector)
SELECT proargtypes[0], proargtypes[1], array_lower(proargtypes, 1), array_upper(proargtypes, 1), array_to_string(proargtypes, ',') FROM pg_proc WHERE proname = 'strpos'
SELECT n, proargtypes[n] FROM pg_proc, generate_subscripts(proargtypes, 1) n WHERE proname = 'strpos'
SELECT proargtypes::text, proargtypes::regtype[]::text FROM pg_proc WHERE proname = 'pi'
