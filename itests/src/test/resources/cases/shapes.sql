-- The joins that people write.
CREATE TABLE a(id int, k int, x int) STORED AS ORC;
INSERT INTO a VALUES (1,1,10),(2,1,20),(3,1,30),(4,2,10),(5,NULL,10),(6,NULL,20),(7,9,10);
CREATE TABLE b(k int, v int) STORED AS ORC;
INSERT INTO b VALUES (1,15),(1,25),(2,5),(3,5),(NULL,5);
CREATE TABLE c(k int, s string, n int, tags array<int>) STORED AS ORC;
INSERT INTO c SELECT k, concat('s', x), x, array(1, 1, k) FROM a;

-- The probe side stays vectorized, and each table is scanned once.
-- plan: (?s)alias: a(?:(?!alias:).)*Map Join Operator(?:(?!alias:).)*Execution mode: vectorized
-- not in plan: (?s)alias: a.*alias: a|alias: b.*alias: b
SELECT /*+ skewjoin(a) */ sum(a.x * b.v) FROM a JOIN b ON a.k = b.k;
SELECT /*+ skewjoin(b) */ * FROM a JOIN b ON a.k = b.k;
SELECT /*+ skewjoin(a) */ * FROM b RIGHT JOIN a ON a.k = b.k;
SELECT /*+ skewjoin(a) */ * FROM a LEFT SEMI JOIN b ON a.k = b.k;
-- The vectorized anti MapJoin would lose the NULL keys.
-- only: hive4
-- rows: 3
-- plan: Anti Join
-- notice: 7 rows took the MapJoin
SELECT /*+ skewjoin(a) */ a.* FROM a LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL;
SELECT /*+ skewjoin(a) */ * FROM a JOIN b USING (k);
SELECT /*+ skewjoin(a) */ * FROM a, b WHERE a.k = b.k;
SELECT /*+ skewjoin(a) */ * FROM a WHERE k IN (SELECT k FROM b);
SELECT /*+ skewjoin(a) */ * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k);
SELECT /*+ skewjoin(a) */ * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k);

-- The three forms, on two and three columns. Named columns may be a subset, in any order.
-- notice: skewjoin(a(k, x)(
SELECT /*+ skewjoin(a) */ * FROM a JOIN c ON a.k = c.k AND a.x = c.n;
SELECT /*+ skewjoin(a(x, k)) */ * FROM a JOIN c ON a.k = c.k AND a.x = c.n;
-- notice: 1 rows took the MapJoin
SELECT /*+ skewjoin(a(x, k)((20, 1))) */ * FROM a JOIN c ON a.k = c.k AND a.x = c.n;
SELECT /*+ skewjoin(l) */ * FROM c l JOIN c r ON l.k = r.k AND l.s = r.s AND l.n = r.n;
-- notice: hot keys of l: ('s10') 60.0%
SELECT /*+ skewjoin(l(s)) */ * FROM c l JOIN c r ON l.k = r.k AND l.s = r.s AND l.n = r.n;
-- notice: 2 rows took the MapJoin
SELECT /*+ skewjoin(l(n, s, k)((10, "s10", 1), (30, "s30", 1))) */ * FROM c l JOIN c r ON l.k = r.k AND l.s = r.s AND l.n = r.n;

-- Listed values go through the key's expression.
-- notice: 3 rows took the MapJoin
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a JOIN b ON a.k + 1 = b.k;

-- Derived inputs. Sampling finds their keys in the tables under them.
-- notice: hot keys of s: (1) 100.0%
-- notice: skewjoin(s(key)((1)))
SELECT /*+ skewjoin(s) */ * FROM (SELECT k key, id FROM a WHERE x > 15) s JOIN b ON s.key = b.k;
-- notice: 3 rows took the MapJoin
SELECT /*+ skewjoin(s(twice)((2))) */ * FROM (SELECT k * 2 twice FROM a) s JOIN b ON s.twice = b.k;
-- notice: hot keys of w: (1) 60.0%
WITH w AS (SELECT * FROM a) SELECT /*+ skewjoin(w(k)) */ * FROM w JOIN b ON w.k = b.k;
WITH w AS (SELECT /*+ skewjoin(a) */ id, v FROM a JOIN b ON a.k = b.k) SELECT * FROM w;
CREATE VIEW va(key, value) AS SELECT k, x FROM a;
SELECT /*+ skewjoin(va(key)((1))) */ * FROM va JOIN b ON va.key = b.k;
-- notice: hot keys of u: (1) 60.0%
SELECT /*+ skewjoin(u) */ * FROM (SELECT k FROM a UNION ALL SELECT k FROM c) u JOIN b ON u.k = b.k;
SELECT /*+ skewjoin(a) */ * FROM a JOIN (SELECT k FROM b UNION ALL SELECT k FROM c) u ON u.k = a.k;
SELECT /*+ skewjoin(g(n)((1))) */ * FROM (SELECT k, count(*) n FROM a GROUP BY k) g JOIN b ON g.n = b.k;
-- skipped: no table that could be sampled
SELECT /*+ skewjoin(g) */ * FROM (SELECT k, count(*) n FROM a GROUP BY k) g JOIN b ON g.n = b.k;
-- notice: hot keys of e: (1)
SELECT /*+ skewjoin(e) */ * FROM (SELECT tag FROM c LATERAL VIEW explode(tags) t AS tag) e JOIN b ON e.tag = b.k;
-- The join inside the hinted subquery is not the one that is meant.
SELECT /*+ skewjoin(j) */ * FROM (SELECT a.x, b.v FROM a LEFT JOIN b ON a.k = b.k) j LEFT JOIN c ON j.x = c.n;

-- An alias hints all its joins, unless columns narrow them.
-- broadcasts: 2
SELECT /*+ skewjoin(a) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN c ON a.x = c.n;
SELECT /*+ skewjoin(a(x)) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN c ON a.x = c.n;
-- broadcasts: 2
SELECT /*+ skewjoin(a(k)((1))), skewjoin(c) */ * FROM a JOIN b ON a.k = b.k RIGHT JOIN c ON b.v = c.n + 5;
-- broadcasts: 2
SELECT /*+ skewjoin(a) */ id FROM a JOIN b ON a.k = b.k UNION ALL SELECT /*+ skewjoin(c) */ n FROM c JOIN b d ON c.n = d.v + 5;
-- skipped: an earlier hint already applies to it
-- broadcasts: 1
SELECT /*+ skewjoin(a, b) */ * FROM a JOIN b ON a.k = b.k;

-- The rewrites' operators must not take the DAG past Hadoop's default of 120 counters.
-- route: MIX_ROUTES
-- broadcasts: 2
-- salted: too many outputs
SELECT /*+ skewjoin(a) */ a.id, count(b.v), max(c.s), min(d.x) FROM a LEFT JOIN b ON a.k = b.k
LEFT JOIN c ON a.x = c.n LEFT JOIN (SELECT DISTINCT k id, v x FROM b WHERE v > 10) d ON a.id = d.id GROUP BY a.id;

-- Three tables on one key, as one join and as two.
SET hive.merge.nway.joins=true;
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k JOIN c ON a.k = c.k;
SELECT /*+ skewjoin(a) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN c ON a.k = c.k;
SET hive.merge.nway.joins=false;
-- broadcasts: 2
SELECT /*+ skewjoin(a) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN c ON a.k = c.k;

-- A hint wins over a sort-merge-bucket join and over a dynamically partitioned hash join.
CREATE TABLE ba(k int, x int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC;
CREATE TABLE bb(k int, v int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC;
INSERT INTO ba SELECT k, x FROM a;
INSERT INTO bb SELECT k, v FROM b;
SET hive.disable.unsafe.external.table.operations=false;
-- broadcasts: 0
-- not in plan: SIMPLE_EDGE
SELECT * FROM ba JOIN bb ON ba.k = bb.k;
SELECT /*+ skewjoin(ba) */ * FROM ba JOIN bb ON ba.k = bb.k;
SET hive.auto.convert.join=true;
-- skipped: Hive already runs the join as a MapJoin
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET hive.stats.fetch.column.stats=true;
SET hive.auto.convert.join.hashtable.max.entries=1;
SET hive.optimize.dynamic.partition.hashjoin=true;
-- route: SALT_EVERY_KEY
-- salted: dynamically partitioned hash join
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a LEFT JOIN b ON a.k = b.k;
SET hive.optimize.dynamic.partition.hashjoin=false;

SET hive.auto.convert.join=false;

-- Hive 3 applies an offset in each task. Hive 4 applies it in a reducer of its own.
-- only: hive3
-- rows: 5
-- skipped: LIMIT's offset
SELECT /*+ skewjoin(a(k)((1))) */ 1 FROM a JOIN b ON a.k = b.k LIMIT 2, 100;
-- only: hive4
-- rows: 5
SELECT /*+ skewjoin(a(k)((1))) */ 1 FROM a JOIN b ON a.k = b.k LIMIT 2, 100;

-- A hint that does not apply says why.
-- skipped: no equality key left
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k < b.k;
-- skipped: no join has a key from the columns x
SELECT /*+ skewjoin(a(x)) */ * FROM a JOIN b ON a.k = b.k;
-- skipped: the plan has no join of that alias
SELECT /*+ skewjoin(a) */ * FROM a;
-- skipped: columns that the hint gives no values for
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a JOIN b ON a.k + a.x = b.v;
SET skewjoin.enabled=false;
-- broadcasts: 0
-- notice: dropped the hint: skewjoin.enabled is false
-- not in plan: skewjoin
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
