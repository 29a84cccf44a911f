-- case: functions
SELECT length(t), char_length(v), octet_length(t), bit_length(t), lower(t), upper(t), initcap(t), reverse(t), ascii(t), md5(t) FROM words;
SELECT left(t, 3), left(t, -3), right(t, 4), right(t, -2), left(t, 0), left(t, id), right(t, -id), right(t, 100), left(t, -2147483647) FROM words;
SELECT substr(t, 2), substr(t, 2, 3), substr(t, 0, 3), substr(t, -2), substr(t, id, id), substring(t FOR 2), substr(t, 9, 1), substr(t, 2, 2147483647) FROM words;
SELECT trim(t), ltrim(t), rtrim(t), btrim(t, ' pH'), trim(LEADING 'H' FROM t), trim(TRAILING FROM v), lpad(v, 8, '*-'), rpad(v, 3), lpad(v, id, ''), repeat(v, id - 2) FROM words;
SELECT strpos(t, 'o'), position('' IN t), strpos(t, 'e'), replace(t, 'l', 'LL'), replace(t, '', 'x'), translate(t, 'lo', '1'), overlay(t PLACING v FROM 2 FOR 3), starts_with(t, ''), t ^@ 'He' FROM words;
SELECT split_part(v, ',', 2), split_part(v, ',', -1), split_part(v, '', 1), split_part(t, ' ', id), string_to_array(v, ','), string_to_array(v, NULL), string_to_array(v, ',', '') FROM words;
SELECT concat(t, id, NULL, c, u), concat_ws('-', v, NULL, id, true), concat_ws(v, 1, 2), t || v, t || id, format('%s|%I|%L|%5s|%-5s|%1$s', t, coalesce(v, 'x'), v, id, id) FROM words;
SELECT quote_ident(t), quote_literal(t), quote_nullable(t), quote_literal(id), chr(64 + id), concat(VARIADIC ARRAY[t, v]), concat_ws(',', VARIADIC ARRAY[id, 2]) FROM words;
SELECT normalize(t), normalize(t, NFD), t IS NFC NORMALIZED FROM words;
SELECT t < v, t >= 'Hello', v = 'ab', nm = 'ab', nm < t, t BETWEEN 'A' AND 'Z', nm || t, length(nm) FROM words;

-- case: quoting
SELECT t || 'it''s \ $1 $2 ? -- /* "x" é' || E'\\''\n' || $q$ $$ $q$, id - -1, - - id, replace(t, '$1', '$2'), left('$2', id) FROM words;
SELECT to_json(x) FROM (SELECT id AS "a""b", t AS "; --" FROM words) x;

-- case: padded characters
SELECT c, length(c), octet_length(c), c || '|', upper(c), c = 'ab', c = 'ab  '::text, c = v, c = t, c < 'ab!', c LIKE 'ab', c LIKE 'ab%', c ~ 'b$', c IN ('ab', 'x'), concat(c, '|'), to_json(c) FROM words;
SELECT a.id, b.id FROM words a JOIN words b ON a.c = b.v::char(8);
SELECT count(DISTINCT v::bpchar), count(DISTINCT CASE WHEN id = 1 THEN c ELSE 'ab' END) FROM words;
SELECT id, c = ANY (ARRAY['ab', 'x']::char(3)[]), ARRAY[c] FROM words;

-- case: like
SELECT t LIKE 'H%', t LIKE '_ello%', t NOT LIKE '%o%', t ILIKE '%WORLD', t LIKE '', t LIKE '%\%%', t LIKE '%a\\b%', t LIKE '%!_%' ESCAPE '!', t LIKE '%\b%' ESCAPE '', t LIKE 'one_two%' FROM words;
SELECT t LIKE pattern, t ILIKE pattern, t NOT ILIKE '%école%', t ILIKE '%STRASSE%', t ILIKE '%i%', v LIKE '_and_', t LIKE NULL, nm LIKE 'f%', raw LIKE 'a%' FROM words;
SELECT t LIKE ANY (ARRAY['H%', '%pad%']), t NOT ILIKE ALL (ARRAY['h%', NULL]), t ~ ANY ('{^H,d$}') FROM words;
SELECT t SIMILAR TO '%(World|two)%', v SIMILAR TO '[a-h]+l{2}o', v NOT SIMILAR TO 'a_', substring(t SIMILAR '%#"W___#"%' ESCAPE '#') FROM words;

-- case: regular expressions
SELECT t ~ '^H', t ~* 'WORLD$', t !~ '\s', t !~* '[[:upper:]]', t ~ 'one.two', t ~ '^two', t ~ '\d{2}%', t ~ '\w+ße', t ~ '\mWorld\M', t ~ '', t ~ v FROM words;
SELECT t ~ '\yWorld\y', t ~ '(?i)hello', v ~ '^\w+$' FROM words;
SELECT regexp_replace(t, '[aeiou]', '*'), regexp_replace(t, '(\w)(\w)', '\2\1', 'g'), regexp_replace(t, 'L+', '[\&]', 'gi'), regexp_replace(t, '', '-', 'g'), regexp_replace(t, '\s+', ' ', 'g') FROM words;
SELECT regexp_match(t, '(\w+)\W+(\w+)'), (regexp_match(t, '\d+'))[1], substring(t FROM '[A-Z]\w+'), substring(t FROM ', (.*)'), regexp_split_to_array(t, '\s+') FROM words;
SELECT regexp_count(t, 'o'), regexp_instr(t, 'o', 1, 2), regexp_like(t, 'hello', 'i'), regexp_substr(t, '\w+', 1, 2) FROM words;
SELECT id, regexp_matches(t, '(o)(.)', 'g') FROM words;
SELECT id, regexp_split_to_table(v, ',') FROM words;
SELECT id, part FROM words, string_to_table(v, ',') part;

-- case: back references
SELECT t ~ '(.)\1' FROM words;

-- case: lookahead
SELECT regexp_replace(digits, '(\d)(?=(\d{3})+$)', '\1,', 'g') FROM words;

-- case: bytes
SELECT length(raw), encode(raw, 'hex'), encode(raw, 'base64'), encode(raw, 'escape'), md5(raw), sha256(raw), raw || raw, substr(raw, 2), position('\x10' IN raw), raw = 'abc', raw < '\x80' FROM words;
SELECT decode(md5(t), 'hex'), convert_to(t, 'UTF8'), convert_from(convert_to(t, 'UTF8'), 'UTF8'), get_byte(raw || '\x01', 0), u > '7fffffff-0000-0000-0000-000000000001', md5(t)::uuid FROM words;

-- case: hash to integer
SELECT ('x' || substr(md5(t), 1, 8))::bit(32)::int FROM words;

-- case: text search
SELECT to_tsvector('english', t) @@ to_tsquery('english', 'world') FROM words;

-- case: network addresses
SELECT ('10.0.0.' || id)::inet << '10.0.0.0/30' FROM words;

-- case: ranges
SELECT int4range(1, 4) @> id FROM words;

-- case: errors
-- fails
SELECT substr(t, 1, -1) FROM words;
SELECT split_part(t, ',', 0) FROM words;
SELECT t ~ '(' FROM words;
SELECT t LIKE 'H\' FROM words;
SELECT t LIKE 'a' ESCAPE 'ab' FROM words;
SELECT chr(id - 1) FROM words;
SELECT format('%s %s', t) FROM words;
SELECT decode(t, 'hex') FROM words;
SELECT id LIKE '1' FROM words;
SELECT regexp_replace(t, 'a', 'b', 'z') FROM words;
