-- A task whose first attempt fails after it has committed its files.
CREATE TEMPORARY FUNCTION fail_first_attempt AS 'io.skewjoin.itests.probes.FailFirstAttempt';
CREATE TABLE a STORED AS ORC AS SELECT stack(4, 1, 1, 2, 1, 3, 2, 4, 9) AS (id, k);
CREATE TABLE b STORED AS ORC AS SELECT stack(2, 1, 15, 2, 5) AS (k, v);
SET hive.cbo.enable=false;

-- Only a value differs between the attempts.
-- rows: 4
SELECT /*+ skewjoin(r(k)(1)) */ id, v, noise < 1
FROM (SELECT fail_first_attempt(id) id, k, rand() noise FROM a) r LEFT JOIN b ON r.k = b.k;

-- The key is hot in the first attempt only.
-- rows: 4
-- route: SALT_EVERY_KEY
-- salted: may differ in a retried task
SELECT /*+ skewjoin(r(k)(1)) */ id, v FROM (SELECT id, fail_first_attempt(1 + 0 * id, 2) k FROM a) r LEFT JOIN b ON r.k = b.k;
-- A shuffle takes both branches' rows from one attempt.
-- output: 4|20
SELECT /*+ skewjoin(r(k)(1)) */ count(*), sum(v) FROM (SELECT id, fail_first_attempt(1 + 0 * id, 2) k FROM a) r LEFT JOIN b ON r.k = b.k;

-- Which rows pass depends on the order in which they reach the task.
-- route: SALT_EVERY_KEY
-- salted: may differ in a retried task
SELECT /*+ skewjoin(r(k)(1)) */ id, v
FROM (SELECT id, k, row_number() OVER (PARTITION BY id ORDER BY k) n FROM a) r LEFT JOIN b ON r.k = b.k WHERE n = 1;

-- No route needs an atomic rename.
SET hive.blobstore.supported.schemes=file;
SELECT /*+ skewjoin(a(k)(1)) */ id, v FROM a JOIN b ON a.k = b.k;
