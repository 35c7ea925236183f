-- Pruning, pushdown and shared work stay as they are without the hint.
CREATE TABLE a(id int, k int, x int) STORED AS ORC;
INSERT INTO a VALUES (1,1,10),(2,1,20),(3,1,30),(4,2,10),(5,NULL,10),(6,NULL,20),(7,9,10);
CREATE TABLE b(k int, v int) STORED AS ORC;
INSERT INTO b VALUES (1,15),(1,25),(2,5),(3,5),(NULL,5);
SET hive.exec.dynamic.partition.mode=nonstrict;
CREATE TABLE p(id int, x int) PARTITIONED BY (k int) STORED AS ORC;
INSERT INTO p PARTITION (k) SELECT id, x, k FROM a;

-- Twin scans with different pruning must not be merged.
-- rows: 7
-- plan: Dynamic Partitioning Event Operator
SELECT /*+ skewjoin(p(k)((1))) */ * FROM p JOIN b ON p.k = b.k WHERE b.v > 0;

-- The skewed side prunes the other, which cannot wait for it.
-- rows: 7
-- plan: Dynamic Partitioning Event Operator
-- route: SALT_EVERY_KEY
-- salted: prune or share each other's input
SELECT /*+ skewjoin(b(k)((1))) */ * FROM p JOIN b ON p.k = b.k WHERE b.v > 0;

-- The join's output prunes a third table.
-- plan: Dynamic Partitioning Event Operator
-- route: SALT_EVERY_KEY
-- salted: prunes another table
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN p ON b.v - 14 = p.k WHERE a.x > 0;

CREATE TABLE p2(id int) PARTITIONED BY (k int, j int) STORED AS ORC;
INSERT INTO p2 PARTITION (k, j) SELECT id, k, x FROM a WHERE k IS NOT NULL;
-- plan: (?s)Target column: k.*Target column: j|Target column: j.*Target column: k
-- route: SALT_EVERY_KEY
-- salted: prunes another table
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a LEFT JOIN b ON a.k = b.k
LEFT JOIN p2 ON b.v - 14 = p2.k AND b.v - 5 = p2.j WHERE a.x > 0;

-- Sampling reads only the partitions that the query does.
-- notice: hot keys of p: (10) 100.0%
SELECT /*+ skewjoin(p) */ * FROM p LEFT JOIN a ON p.x = a.x WHERE p.k = 2;

-- plan: predicate: .*x > 15
-- plan: predicate: .*v < 20
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k WHERE a.x > 15 AND b.v < 20;

-- A table that is scanned twice once sent the shared work optimizer into an endless loop.
SELECT /*+ skewjoin(a) */ a.id, b.v FROM a JOIN b ON a.k = b.k UNION ALL SELECT id, x FROM a;
-- only: hive4
-- route: SALT_EVERY_KEY
-- salted: hot key
SELECT /*+ skewjoin(a) */ * FROM a JOIN (SELECT k, count(*) n FROM a GROUP BY k) g ON a.k = g.k;
-- only: hive3
-- route: SALT_EVERY_KEY
SELECT /*+ skewjoin(a) */ * FROM a JOIN (SELECT k, count(*) n FROM a GROUP BY k) g ON a.k = g.k;

-- Scans that the rewrite does not touch are still shared.
-- only: hive4
-- not in plan: (?s)alias: p.*alias: p
SELECT /*+ skewjoin(a(k)) */ * FROM a JOIN b ON a.k = b.k
JOIN (SELECT x, count(*) n FROM p GROUP BY x) g ON a.x = g.x JOIN (SELECT x, max(id) m FROM p GROUP BY x) h ON a.id = h.m;

SET hive.optimize.shared.work=false;
-- rows: 7
-- plan: Dynamic Partitioning Event Operator
SELECT /*+ skewjoin(p(k)((1))) */ * FROM p JOIN b ON p.k = b.k WHERE b.v > 0;
SET hive.optimize.shared.work=true;

-- Semijoin reduction, in either direction.
SET hive.tez.bigtable.minsize.semijoin.reduction=0;
SET hive.tez.dynamic.semijoin.reduction.threshold=-999999999999;
SET hive.tez.min.bloom.filter.entries=1;
SET hive.disable.unsafe.external.table.operations=false;
SET hive.stats.fetch.column.stats=true;
-- notice: 3 rows took the MapJoin and 0 the shuffle join
-- only: hive4
-- plan: in_bloom_filter
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a JOIN b ON a.k = b.k WHERE b.v > 10;
-- only: hive4
-- plan: in_bloom_filter
-- route: SALT_EVERY_KEY
-- salted: prune or share each other's input
SELECT /*+ skewjoin(b(k)((1))) */ * FROM a JOIN b ON a.k = b.k WHERE b.v > 10;
