-- The joins that get no broadcast, or no route at all, since that could change their rows.
CREATE TABLE a(id int, k int, x int) STORED AS ORC;
INSERT INTO a VALUES (1,1,10),(2,1,20),(3,1,30),(4,2,10),(5,NULL,10),(6,NULL,20),(7,9,10);
CREATE TABLE b(k int, v int) STORED AS ORC;
INSERT INTO b VALUES (1,15),(1,25),(2,5),(3,5),(NULL,5);
CREATE TABLE c STORED AS ORC AS SELECT k, v w FROM b;

-- skipped: ON clause is not deterministic
SELECT /*+ skewjoin(a) */ * FROM a FULL JOIN b ON a.k = b.k AND a.x + b.v + rand() > 0;
-- only: hive4
-- skipped: a key is an array, map or struct
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON array(a.k) = array(b.k);
-- skipped: a TRANSFORM script reads
SELECT TRANSFORM(id) USING 'cat' FROM (SELECT /*+ skewjoin(a) */ id FROM a JOIN b ON a.k = b.k) joined;
-- skipped: no join has a key from the columns k
SELECT /*+ skewjoin(g(k)) */ * FROM (SELECT k, count(*) n FROM a GROUP BY k) g JOIN b ON g.n = b.k;
-- skipped: evaluating its key on the literal values failed
SELECT /*+ skewjoin(a(k)((99))) */ * FROM a JOIN b ON reflect2('0123456789', 'substring', coalesce(a.k, 0)) = CAST(b.k AS string);
CREATE EXTERNAL TABLE handled(k int) STORED BY 'org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler';
-- skipped: straight into a storage handler's table
EXPLAIN INSERT INTO handled SELECT /*+ skewjoin(a) */ id FROM a JOIN b ON a.k = b.k;
SET hive.execution.mode=llap;
-- broadcasts: 0
-- notice: does not run on LLAP
EXPLAIN SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET hive.execution.mode=container;

SET hive.cbo.enable=false;
SET hive.exec.reducers.bytes.per.reducer=1;
SET hive.exec.reducers.max=2;
SET hive.tez.cartesian-product.enabled=true;
-- skipped: a cross product reads
SELECT /*+ skewjoin(a(k)) */ * FROM a JOIN b ON a.k = b.k CROSS JOIN c;
-- route: SALT_EVERY_KEY
-- salted: a cross product reads
SELECT /*+ skewjoin(a(k)) */ * FROM a JOIN b ON a.k = b.k CROSS JOIN c;

SET hive.merge.nway.joins=true;
-- skipped: Hive merged a full outer join
SELECT /*+ skewjoin(a) */ * FROM a FULL JOIN b ON a.k = b.k FULL JOIN c ON a.k = c.k;
-- only: hive4
SELECT /*+ skewjoin(a) */ * FROM b RIGHT JOIN a ON a.k = b.k LEFT JOIN c ON b.k = c.k AND b.v > 15;
-- only: hive3
-- skipped: Hive 3's shuffle join is unreliable
SELECT /*+ skewjoin(a) */ * FROM b RIGHT JOIN a ON a.k = b.k LEFT JOIN c ON b.k = c.k AND b.v > 15;
SET hive.merge.nway.joins=false;

SET hive.auto.convert.join=true;
SET hive.auto.convert.join.noconditionaltask.size=200;
-- Hive 3 plans a bucket MapJoin on the full join's partitions.
-- only: hive3
-- skipped: relies on how its rows are partitioned
SELECT /*+ skewjoin(a(k)((1))) */ id FROM a FULL JOIN b ON a.k = b.k WHERE b.k IN (SELECT k FROM c);
SET hive.auto.convert.join.noconditionaltask.size=10000000;
SET hive.auto.convert.join=false;

SET hive.exec.dynamic.partition.mode=nonstrict;
CREATE TABLE p(id int) PARTITIONED BY (k int) STORED AS ORC;
INSERT INTO p PARTITION (k) SELECT id, k FROM a;
-- skipped: prune or share each other's input
SELECT /*+ skewjoin(g(k)((1))) */ * FROM (SELECT k, count(*) n FROM b WHERE v > 0 GROUP BY k) g JOIN p ON g.k = p.k;

SET hive.execution.engine=mr;
SET hive.exec.reducers.max=1;
-- skipped: the build side is not deterministic
SELECT /*+ skewjoin(a) */ * FROM a JOIN (SELECT * FROM b WHERE rand() < 2) r ON a.k = r.k;
-- route: SALT_EVERY_KEY
-- salted: may differ in a retried task
SELECT /*+ skewjoin(a) */ * FROM a JOIN (SELECT * FROM b TABLESAMPLE (100 ROWS)) r ON a.k = r.k;
-- skipped: a STREAMTABLE hint has reordered
SELECT /*+ skewjoin(a), streamtable(a) */ * FROM a JOIN b ON a.k = b.k;
SET hive.exec.infer.bucket.sort=true;
-- skipped: hive.exec.infer.bucket.sort
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET hive.exec.infer.bucket.sort=false;
SET hive.optimize.skewjoin=true;
-- skipped: hive.optimize.skewjoin has rewritten
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET hive.optimize.skewjoin=false;
SET hive.optimize.correlation=true;
-- skipped: hive.optimize.correlation has merged
SELECT /*+ skewjoin(a) */ a.k, count(*) FROM a JOIN b ON a.k = b.k GROUP BY a.k;
SET hive.optimize.correlation=false;

SET hive.execution.engine=tez;
SET hive.cbo.enable=true;
SET hive.auto.convert.join=true;
SET hive.stats.fetch.column.stats=false;
SET hive.exec.reducers.bytes.per.reducer=256000000;
ALTER TABLE a UPDATE STATISTICS SET ('numRows'='100000000', 'rawDataSize'='10000000000');
ALTER TABLE b UPDATE STATISTICS SET ('numRows'='100000000', 'rawDataSize'='10000000000');
-- only: hive4
SELECT /*+ skewjoin(a(k)) */ id FROM a LEFT JOIN b ON a.k = b.k WHERE NOT EXISTS (SELECT 1 FROM c WHERE c.w = b.v);

SET hive.auto.convert.join.hashtable.max.entries=1;
SET hive.optimize.dynamic.partition.hashjoin=true;
SET hive.stats.fetch.column.stats=true;
SET hive.exec.reducers.bytes.per.reducer=1;
SET hive.exec.reducers.max=2;
SET hive.auto.convert.join.noconditionaltask.size=300;
-- only: hive4
-- skipped: as a dynamically partitioned hash join
SELECT /*+ skewjoin(p) */ * FROM p FULL JOIN c ON p.id = c.k;
