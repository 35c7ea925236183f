-- The salted route. 80% of the rows of sale have one shop, and another 80% have no buyer.
-- engines: tez mr
CREATE TEMPORARY FUNCTION fail_first_attempt AS 'io.skewjoin.itests.probes.FailFirstAttempt';
CREATE TABLE n STORED AS ORC AS SELECT i FROM (SELECT posexplode(split(space(3999), ' ')) AS (i, unused)) numbered;
CREATE TABLE shop STORED AS ORC AS SELECT i % 200 shop, -i size FROM n WHERE i < 400;
CREATE TABLE sale STORED AS ORC AS
SELECT i id, if(i % 10 < 8, 7, i % 300) shop, if(i % 10 > 1, NULL, i % 300) buyer, md5(CAST(i AS string)) note FROM n;
SET mapreduce.job.reduces=4;
SET tez.grouping.min-size=1;
SET io.skewjoin.test.route=PREFER_SALTING;

-- salted: 1 hot key over up to 4 reducers
-- straggler: gone
-- notice: to list them, write /*+ skewjoin(s(shop)((7)
-- plan: salt: 4\s+role: probe by row
-- plan: salt: 4\s+role: build
-- not in plan: Map Join|Union
SELECT /*+ skewjoin(s) */ id, note, size FROM sale s JOIN shop p ON s.shop = p.shop;
-- salted: 1 hot key
-- straggler: gone
SELECT /*+ skewjoin(s(buyer)) */ id, size FROM sale s LEFT JOIN shop p ON s.buyer = p.shop;
-- salted: 1 hot key
-- straggler: gone
SELECT /*+ skewjoin(s(shop)(7)) */ note, size FROM shop p RIGHT JOIN sale s ON s.shop = p.shop AND s.id + p.size > 1000;
-- salted: 1 hot key
SELECT /*+ skewjoin(s) */ count(note) FROM sale s WHERE EXISTS (SELECT 1 FROM shop p WHERE s.shop = p.shop);
-- salted: 1 hot key
SELECT /*+ skewjoin(s) */ count(note), sum(size) FROM sale s JOIN shop p ON s.buyer <=> nullif(p.shop, 3);

-- The number of salts would tell how frequent a key is behind the view.
CREATE VIEW shop_view AS SELECT * FROM shop;
-- salted: no broadcast
-- no notice: reducers
-- straggler: gone
SELECT /*+ skewjoin(s) */ note, size FROM sale s JOIN shop_view p ON s.shop = p.shop;

-- A literal that only the build side has would be copied for nothing.
SET io.skewjoin.test.route=DEFAULT;
SET hive.auto.convert.join.noconditionaltask.size=1;
-- skipped: no salting, since the samples predict no gain
SELECT /*+ skewjoin(p(shop)(7)) */ count(note), sum(size) FROM shop p JOIN sale s ON s.shop = p.shop;

-- Spreading a lesser key would add to the reducer of the largest one.
-- skipped: no salting, since the samples predict no gain
SELECT /*+ skewjoin(s(shop)(8)) */ count(note), sum(size)
FROM (SELECT if(id % 10 < 2, 8, shop) shop, note FROM sale) s JOIN shop p ON s.shop = p.shop;

-- The build rows do not fit in the broadcast.
-- salted: build rows exceed
-- straggler: gone
SELECT /*+ skewjoin(s) */ id, size FROM sale s JOIN shop p ON s.shop = p.shop;
-- salted: build rows exceed
-- straggler: gone
SELECT /*+ skewjoin(s(shop)(7)) */ id, size FROM sale s FULL JOIN shop p ON s.shop = p.shop;

-- Hive's estimate has no room for these rows, so the key overflows while the job runs.
SET hive.auto.convert.join.noconditionaltask.size=20000;
CREATE TABLE manual STORED AS ORC AS SELECT shop, if(shop = 7, repeat('x', 20000), '') text FROM shop;
-- notice: 3,200 hot rows were salted
-- straggler: gone
SELECT /*+ skewjoin(s(shop)(7)) */ count(*), sum(instr(text, note)) FROM sale s JOIN manual m ON s.shop = m.shop;
-- notice: hot rows were salted
-- straggler: gone
SELECT /*+ skewjoin(s) */ count(*), count(id), sum(instr(text, note)) FROM sale s FULL JOIN manual m ON s.shop = m.shop;
SET hive.auto.convert.join.noconditionaltask.size=10000000;

-- One task would do the work of four reducers.
SET tez.grouping.min-size=52428800;
-- only: tez
-- salted: too few tasks read the probe side
-- straggler: gone
SELECT /*+ skewjoin(s) */ id, size FROM sale s JOIN shop p ON s.shop = p.shop;
SET tez.grouping.min-size=1;

-- Hive's merge join matches 0.0 with -0.0, whose bytes differ.
CREATE TABLE zeros STORED AS ORC AS SELECT stack(5, 1, 0D, 2, 0D, 3, CAST('-0.0' AS double), 4, 1D, 5, 1D) AS (id, d);
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
SELECT /*+ skewjoin(a(d)(0, 1)) */ a.id, b.id FROM zeros a JOIN (SELECT * FROM zeros WHERE id > 1) b ON a.d = b.d;
-- The hint names one of two key columns.
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
SELECT /*+ skewjoin(s(shop)(7)) */ note FROM sale s LEFT JOIN shop p ON s.id = -p.size AND s.shop = p.shop;

-- One join is broadcast, and the next one salted, since both read one scan.
-- broadcasts: 1
-- only: tez
-- salted: 1 hot key
SELECT /*+ skewjoin(s(shop)(7)), skewjoin(s(buyer)(NULL)) */ count(note), sum(p.size), sum(q.size)
FROM sale s FULL JOIN shop p ON s.shop = p.shop LEFT JOIN (SELECT * FROM shop WHERE size < -5) q ON s.buyer = q.shop;

-- A task that runs again gives each row the same salt, whatever its values are.
SET io.skewjoin.test.route=PREFER_SALTING;
SET hive.cbo.enable=false;
-- only: tez
-- salted: 1 hot key
-- straggler: gone
SELECT /*+ skewjoin(r(shop)(7)) */ id, size, noise < 1
FROM (SELECT fail_first_attempt(id) id, shop, rand() noise FROM sale) r JOIN shop p ON r.shop = p.shop;

-- A key that may differ in a retry rules out a broadcast, and a salt by row.
SET io.skewjoin.test.route=DEFAULT;
-- salted: no broadcast, since a row's route may differ in a retried task
-- plan: salt: 4\s+role: probe by task
SELECT /*+ skewjoin(r(shop)(7)) */ note, size FROM (SELECT note, shop + CAST(rand() AS int) shop FROM sale) r JOIN shop p ON r.shop = p.shop;
