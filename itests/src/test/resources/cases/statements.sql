-- The statements that a hint may stand in.
CREATE TABLE a(id int, k int, x int) STORED AS ORC;
INSERT INTO a VALUES (1,1,10),(2,1,20),(3,1,30),(4,2,10),(5,NULL,10),(6,NULL,20),(7,9,10);
CREATE TABLE b(k int, v int) STORED AS ORC;
INSERT INTO b VALUES (1,15),(1,25),(2,5),(3,5),(NULL,5);

-- output: Skew Join Operator
-- output: Map Join Operator [MAPJOIN_
-- output: rewrote the join of a in Reducer 2 with a broadcast, if sampling finds hot keys
EXPLAIN SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
-- skipped: not the preserved side
-- output: did not rewrite the join of b in Reducer 2: the alias is not the preserved side
EXPLAIN SELECT /*+ skewjoin(b) */ * FROM a LEFT JOIN b ON a.k = b.k;
SET hive.explain.user=false;
-- output: Skew Router Operator
-- output: className: VectorReduceSinkLongOperator
EXPLAIN VECTORIZATION DETAIL SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
-- output: Skew Router Operator
EXPLAIN FORMATTED SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
-- output: Skew Router Operator
EXPLAIN EXTENDED SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;

-- Once for the run and once for the plan.
-- broadcasts: 2
-- notice: 3 rows took the MapJoin
-- output: Skew Router Operator
EXPLAIN ANALYZE SELECT /*+ skewjoin(a(k)((1))) */ * FROM a JOIN b ON a.k = b.k;

-- Hive 3 has no PREPARE, and on Tez stock Hive 4.0.1 cannot EXECUTE a join. A second
-- EXECUTE would return the first one's rows too, with or without the plug-in.
SET hive.execution.engine=mr;
-- only: hive4
-- broadcasts: 0
PREPARE joined FROM SELECT /*+ skewjoin(a(k)((1))) */ id, v FROM a JOIN b ON a.k = b.k WHERE a.x > ?;
-- only: hive4
-- rows: 4
-- notice: 2 rows took the MapJoin
EXECUTE joined USING 15;
SET hive.execution.engine=tez;

-- A view is stored without the hint.
-- broadcasts: 0
-- notice: dropped the hint: a view is stored without it
CREATE VIEW both_tables AS SELECT /*+ skewjoin(a) */ id, v FROM a JOIN b ON a.k = b.k;
SET hive.semantic.analyzer.hook=;
-- broadcasts: 0
-- rows: 7
SELECT * FROM both_tables;
SET hive.semantic.analyzer.hook=io.skewjoin.hooks.SkewJoinHook;

-- A CTE that Hive stores in a temporary table.
SET hive.optimize.cte.materialize.threshold=1;
-- only: hive4
SET hive.optimize.cte.materialize.full.aggregate.only=false;
-- notice: hot keys of w: (1) 60.0%
WITH w AS (SELECT * FROM a) SELECT /*+ skewjoin(w) */ * FROM w JOIN b ON w.k = b.k;
WITH w AS (SELECT /*+ skewjoin(a) */ id, v FROM a JOIN b ON a.k = b.k) SELECT count(*) FROM w;
SET hive.optimize.cte.materialize.threshold=-1;

-- The hook parses a view's text, and the statement under EXPLAIN ANALYZE, by itself.
CREATE VIEW all_keys AS SELECT k, x `quoted name` FROM a UNION ALL SELECT k, v FROM b;
SELECT /*+ skewjoin(u) */ count(*) FROM all_keys u JOIN b ON u.k = b.k;
-- broadcasts: 2
EXPLAIN ANALYZE SELECT /*+ skewjoin(u(k)(1)) */ count(*) FROM (SELECT k FROM a UNION ALL SELECT v FROM b) u JOIN b ON u.k = b.k;

-- In terms of the table's column, the key grows fourfold with each CTE.
-- skipped: its key has more than 10,000 expression nodes
EXPLAIN WITH c0 AS (SELECT id, k, 1 r FROM a),
c1 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c0 WHERE r = 1),
c2 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c1 WHERE r = 1),
c3 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c2 WHERE r = 1),
c4 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c3 WHERE r = 1),
c5 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c4 WHERE r = 1),
c6 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c5 WHERE r = 1),
c7 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c6 WHERE r = 1)
SELECT /*+ skewjoin(t) */ count(v) FROM c7 t LEFT JOIN b ON t.k = b.k WHERE r = 1;
SET skewjoin.auto=true;
SET hive.exec.reducers.bytes.per.reducer=1;
-- skipped: its key has more than 10,000 expression nodes
EXPLAIN WITH c0 AS (SELECT id, k, 1 r FROM a),
c1 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c0 WHERE r = 1),
c2 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c1 WHERE r = 1),
c3 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c2 WHERE r = 1),
c4 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c3 WHERE r = 1),
c5 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c4 WHERE r = 1),
c6 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c5 WHERE r = 1),
c7 AS (SELECT id, CASE WHEN k IS NULL THEN 0 WHEN k < 0 THEN -k ELSE k END k, rank() OVER (PARTITION BY id ORDER BY k) r FROM c6 WHERE r = 1)
SELECT count(v) FROM c7 t LEFT JOIN b ON t.k = b.k WHERE r = 1;
SET hive.exec.reducers.bytes.per.reducer=256000000;

-- An invalid setting fails only hinted statements.
SET skewjoin.auto=on;
-- broadcasts: 0
-- notice: skewjoin.auto is 'on'; set it to true or false
SELECT * FROM a JOIN b ON a.k = b.k;
-- error: skewjoin.auto is 'on'
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;

-- Switched off, the plug-in only removes its hints, whatever they and the settings say.
SET skewjoin.enabled=false;
SET skewjoin.topk=0;
-- broadcasts: 0
-- no notice: skewjoin
SELECT * FROM b ORDER BY k, v LIMIT 1;
-- broadcasts: 0
-- notice: dropped the hint: skewjoin.enabled is false
SELECT /*+ skewjoin(absent) */ * FROM a JOIN b ON a.k = b.k;
-- broadcasts: 0
SELECT /*+ skewjoin(a(k)(1 + 1)), mapjoin(b) */ * FROM a JOIN b ON a.k = b.k;
-- broadcasts: 0
SELECT /*+ skewjoin(a( */ * FROM a JOIN b ON a.k = b.k;
