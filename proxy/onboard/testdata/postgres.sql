CREATE DOMAIN price AS numeric(8,2) CHECK (VALUE >= 0);
CREATE TYPE pair AS (a int, b text);
CREATE TABLE kinds (
  a price, b price[], c pair, d point, e int4range, f tsvector, g bit(3), h cidr, i macaddr[], j char(4), k varchar(5), l time(2), m timetz,
  n timestamp(0), o interval day to second(1), p jsonb, q int[], r "char", s name, t oid, u numeric, v numeric(3,-1), w varchar(3)[], x bpchar
);
INSERT INTO kinds VALUES (1.5, '{1,2}', '(1,x)', '(1,2)', '[1,3)', 'a b', '101', '10.0.0.0/8', '{08:00:2b:01:02:03}', 'ab', 'abc', '10:00', '10:00+02',
  '2024-01-01', '1 day', '{"a": [1]}', '{{1,2},{3,4}}', 'c', 'n', 5, 1.000, 120, '{a}', 'b');

CREATE TABLE events (id int, day date, cost numeric, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE events_rest PARTITION OF events DEFAULT;
INSERT INTO events VALUES (1, '2024-01-01', 2.5);
CREATE MATERIALIZED VIEW revenue AS SELECT buyer, sum(amount) AS revenue FROM orders GROUP BY 1;

CREATE TABLE staff (id int PRIMARY KEY, team int NOT NULL);
CREATE TABLE teams (id int PRIMARY KEY, code text UNIQUE, lead int REFERENCES staff);
ALTER TABLE staff ADD FOREIGN KEY (team) REFERENCES teams, ADD FOREIGN KEY (team) REFERENCES teams;
CREATE TABLE badges (team_code text REFERENCES teams (code));
CREATE TABLE "Staff" (a int, "A" int);
INSERT INTO "Staff" VALUES (1, 2);
CREATE TABLE hollow ();

CREATE TABLE vault (id int PRIMARY KEY);
CREATE TABLE partly (id int PRIMARY KEY, shown int REFERENCES vault);
CREATE ROLE onboarder LOGIN PASSWORD 'p@ss $HOME''"\!';
GRANT USAGE ON SCHEMA "Old Sales" TO onboarder;
GRANT SELECT ON ALL TABLES IN SCHEMA public, "Old Sales" TO onboarder;
REVOKE SELECT ON vault, partly FROM onboarder;
GRANT SELECT (shown) ON partly TO onboarder;
