CREATE TABLE a STORED AS ORC AS SELECT id, if(id % 4 = 0, id, 7) k, concat('t', id) tag, CAST(id / 8 AS decimal(9, 2)) price, array(id, 1) ids
FROM (SELECT posexplode(split(space(39), ' ')) AS (id, unused)) numbered;
CREATE TABLE b STORED AS ORC AS SELECT id k, id % 3 segment, tag name, ids FROM a WHERE id < 20;
-- No table fits in a MapJoin, so Hive's default settings give a shuffle join.
SET hive.auto.convert.join=true;
SET hive.auto.convert.join.noconditionaltask.size=1;

-- route: SALT_EVERY_KEY
-- salted: 1 hot key
-- plan: (?s)column blocks: true.*Shuffle Hash Join Operator.*Compiled Operator
-- plan: evaluated by Hive: .*concat
-- not in plan: Merge Join
SELECT /*+ skewjoin(a(k)((7))) */ segment, sum(id * segment), avg(price), count(a.ids[segment]), sum(1 + length(concat(tag, name)))
FROM a LEFT JOIN b ON a.k = b.k AND id > segment GROUP BY segment;

-- The merge join parses a build row's array once.
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
-- plan: Merge Join
SELECT /*+ skewjoin(a(k)((7))) */ b.ids[id % 2] FROM a JOIN b ON a.k = b.k;

-- A retried hash join would give other rows these random numbers.
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
-- plan: Merge Join
SELECT /*+ skewjoin(a(k)((7))) */ id, name, floor(rand(1)) FROM a JOIN b ON a.k = b.k;

-- Parquet's vectors keep a CHAR's trailing spaces.
CREATE TABLE padded STORED AS PARQUET AS SELECT if(id < 5, 'ab   ', 'x') code FROM a;
ALTER TABLE padded CHANGE code code char(5);
CREATE TABLE codes STORED AS ORC AS SELECT CAST(code AS char(5)) code FROM (SELECT stack(2, 'ab', 'x') AS (code)) listed;
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
-- plan: Merge Join
SELECT /*+ skewjoin(p(code)(('x'))) */ count(*) FROM padded p JOIN codes c ON p.code = c.code;
