-- $loose is a collation that ignores case and accents, $citext a type that ignores case, and $rival an exact collation.
CREATE SCHEMA canary_schema;
CREATE TABLE canary_schema.canary_notes (
	id integer, team text COLLATE $loose, org $citext, level text $rival, created timestamptz, naive timestamp, zoned timestamptz,
	day date, written text, stamp text, token uuid, amount numeric(6,2), open boolean, span interval, ratio float8, letter integer
);
INSERT INTO canary_schema.canary_notes VALUES
	(1, 'east', 'acme', '1', '2024-03-01 01:00:00+00', '2024-03-01 01:00', '2024-03-01 01:00:00+00', '2024-03-01', '03/01/2024', '2024-03-01 01:00',
		'00000000-0000-0000-0000-00000000000a', 1.5, true, '1 day', 1.25, 65),
	(2, 'EAST', 'ACME', '7', '2024-02-29 23:00:00+00', '2024-02-29 23:00', '2024-02-29 23:00:00+00', '2024-02-29', '01/03/2024', '2024-02-29 23:00',
		'00000000-0000-0000-0000-00000000000b', 10, false, '2 days', 2.5, 66),
	(3, 'éast', 'acme ', 'CANARY', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 55555),
	(4, 'east ', 'it''s \', '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
