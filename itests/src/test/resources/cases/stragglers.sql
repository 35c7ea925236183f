-- 80% of the rows have one key, and each of the eight files has a task of its own.
SET hive.exec.dynamic.partition.mode=nonstrict;
CREATE TABLE n STORED AS ORC AS SELECT i FROM (SELECT posexplode(split(space(7999), ' ')) AS (i, unused)) numbered;
CREATE TABLE shop STORED AS ORC AS SELECT i shop, -i size FROM n WHERE i < 500;
CREATE TABLE sale(id int, shop int, buyer int) PARTITIONED BY (lot int) STORED AS ORC;
INSERT INTO sale PARTITION (lot) SELECT i, if(i % 10 < 8, 7, i % 500), if(i % 10 < 8, NULL, i % 500), i DIV 1000 FROM n;
SET hive.exec.reducers.bytes.per.reducer=1000;
SET hive.exec.reducers.max=4;
SET tez.grouping.min-size=1;
SET tez.grouping.max-size=2;

-- straggler: gone
SELECT /*+ skewjoin(s) */ count(*), sum(id + size) FROM sale s JOIN shop p ON s.shop = p.shop;
-- straggler: gone
SELECT /*+ skewjoin(s(shop)(7)) */ id, size FROM sale s FULL JOIN shop p ON s.shop = p.shop;
-- straggler: gone
SELECT /*+ skewjoin(s(buyer)) */ count(*), sum(size) FROM sale s LEFT JOIN shop p ON s.buyer = p.shop;
-- straggler: gone
SELECT /*+ skewjoin(s) */ sum(id) FROM sale s LEFT SEMI JOIN shop p ON s.shop = p.shop;
SET skewjoin.auto=true;
-- straggler: gone
SELECT count(*), sum(id + size) FROM sale s JOIN shop p ON s.shop = p.shop;

-- A stale literal relieves nothing, and must make nothing worse.
SELECT /*+ skewjoin(s(id)(-1)) */ count(*), sum(size) FROM sale s LEFT JOIN shop p ON s.id = p.shop;

-- One task would join the keys of all three reducers.
CREATE TABLE balanced STORED AS ORC AS SELECT i id, i % 40 shop FROM n;
SET hive.exec.reducers.max=3;
SET tez.grouping.min-size=52428800;
SET tez.grouping.max-size=1073741824;
-- notice: only the first keys are hot
SELECT /*+ skewjoin(b) */ count(*), sum(id + size) FROM balanced b JOIN shop p ON b.shop = p.shop;
