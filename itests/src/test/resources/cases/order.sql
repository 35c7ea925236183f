-- The order that a query promises. DISTRIBUTE BY, SORT BY and CLUSTER BY are checked in files.
-- engines: tez mr
CREATE TABLE a STORED AS ORC AS
SELECT id, if(id % 2 = 0, 7, id) k FROM (SELECT posexplode(split(space(29), ' ')) AS (id, unused)) numbered;
CREATE TABLE b STORED AS ORC AS SELECT id k, -id v FROM a;
SET mapreduce.job.reduces=2;

SELECT /*+ skewjoin(a(k)(7, 19)) */ id, v FROM a JOIN b ON a.k = b.k ORDER BY v, id DESC;
SELECT /*+ skewjoin(a(k)(7, 19)) */ id, v FROM a JOIN b ON a.k = b.k DISTRIBUTE BY v SORT BY id;
SELECT /*+ skewjoin(a(k)(7, 19)) */ a.k FROM a JOIN b ON a.k = b.k CLUSTER BY a.k;

-- With these settings Hive lets the join's shuffle do the sorting.
SET hive.auto.convert.join.noconditionaltask=false;
SET hive.convert.join.bucket.mapjoin.tez=false;
SET hive.optimize.reducededuplication.min.reducer=1;
-- skipped: relies on how its rows are partitioned or sorted
SELECT /*+ skewjoin(a(k)(7, 19)) */ a.k FROM a JOIN b ON a.k = b.k DISTRIBUTE BY a.k SORT BY a.k;
-- only: hive3
-- skipped: relies on how its rows are partitioned or sorted
SELECT /*+ skewjoin(a(k)(7, 19)) */ a.k FROM a JOIN b ON a.k = b.k CLUSTER BY a.k;
SELECT /*+ skewjoin(a(k)(7, 19)) */ id, v FROM a JOIN b ON a.k = b.k SORT BY id;
