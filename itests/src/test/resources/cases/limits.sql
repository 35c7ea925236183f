-- What stock Hive finishes within its limits, the plug-in finishes too. Each of sale's four files has a task of its own.
SET hive.exec.dynamic.partition.mode=nonstrict;
CREATE TABLE n STORED AS ORC AS SELECT i FROM (SELECT posexplode(split(space(7999), ' ')) AS (i, unused)) numbered;
CREATE TABLE shop STORED AS ORC AS SELECT i shop, md5(CAST(i AS string)) name FROM n WHERE i < 500;
CREATE TABLE sale(id int, shop int, amount decimal(16, 2)) PARTITIONED BY (lot int) STORED AS ORC;
INSERT INTO sale PARTITION (lot) SELECT i, if(i % 10 < 8, 7, i % 500), crc32(CAST(i AS string)) / 100, i DIV 2000 FROM n;
SET hive.exec.reducers.bytes.per.reducer=1000;
SET hive.exec.reducers.max=4;
SET tez.grouping.min-size=1;
SET tez.grouping.max-size=2;

-- The hot branch keeps the top-N filter of a decimal order.
-- straggler: gone
SELECT /*+ skewjoin(s) */ id, amount, name FROM sale s JOIN shop p ON s.shop = p.shop ORDER BY amount DESC, id LIMIT 10;

-- Six rewritten joins stay within Hadoop's default of 120 counters.
-- broadcasts: 1
-- salted: 1 hot key
-- salted: 1 hot key
-- salted: 1 hot key
-- salted: 1 hot key
-- salted: 1 hot key
-- straggler: gone
SELECT /*+ skewjoin(s) */ count(*), max(concat(a.name, b.name, c.name, d.name, e.name, f.name)) FROM sale s
LEFT JOIN shop a ON s.shop = a.shop LEFT JOIN shop b ON s.shop + 1 = b.shop LEFT JOIN shop c ON s.shop + 2 = c.shop
LEFT JOIN shop d ON s.shop + 3 = d.shop LEFT JOIN shop e ON s.shop + 4 = e.shop LEFT JOIN shop f ON s.shop + 5 = f.shop;

-- A vertex keeps at least a megabyte for each output.
SET tez.runtime.io.sort.mb=1;
-- salted: too many outputs
-- straggler: gone
SELECT /*+ skewjoin(s) */ count(*), max(concat(name, id)) FROM sale s JOIN shop p ON s.shop = p.shop;
