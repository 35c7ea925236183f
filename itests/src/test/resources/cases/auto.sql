-- Automatic mode.
-- engines: tez mr
CREATE TABLE numbers STORED AS TEXTFILE AS SELECT n FROM (SELECT posexplode(split(space(9999), ' ')) AS (n, unused)) numbered;
CREATE TABLE skewed STORED AS TEXTFILE AS SELECT n, if(n % 10 < 8, 7000, n) k FROM numbers;
CREATE TABLE declared(n int, k int) SKEWED BY (k) ON (7000, 9) STORED AS TEXTFILE;
INSERT INTO declared SELECT * FROM skewed;
SET skewjoin.auto=true;

-- A small join is not touched.
-- broadcasts: 0
-- no notice: skewjoin
-- not in plan: skewjoin
SELECT count(*) FROM skewed JOIN numbers ON skewed.k = numbers.n;

SET hive.exec.reducers.bytes.per.reducer=30000;
SET tez.grouping.min-size=1000;
-- notice: 1 hot key, found by sampling (skewjoin.auto)
-- notice: skewjoin(skewed(k)((7000)))
-- output: 10000
SELECT count(*) FROM numbers JOIN skewed ON skewed.k = numbers.n;
-- notice: 2 hot keys, from SKEWED BY (skewjoin.auto)
SELECT count(numbers.n) FROM declared LEFT JOIN numbers ON declared.k = numbers.n;
-- skipped: no key holds
SELECT count(*) FROM numbers JOIN skewed ON skewed.n = numbers.n;

-- A key need not be a whole reducer's load to hold it up.
SET hive.exec.reducers.bytes.per.reducer=38000;
-- notice: skewjoin(skewed(k)((7000)))
SELECT count(*) FROM numbers JOIN skewed ON skewed.k = numbers.n;

-- A hint overrides it, or exempts the query.
-- notice: 1 hot key, listed in the hint
SELECT /*+ skewjoin(numbers(n)((1))) */ count(*) FROM skewed JOIN numbers ON skewed.k = numbers.n;
-- broadcasts: 0
-- no notice: skewjoin
-- output: 10000
SELECT /*+ no_skewjoin */ count(*) FROM skewed JOIN numbers ON skewed.k = numbers.n;
-- broadcasts: 0
-- no notice: skewjoin
EXPLAIN ANALYZE SELECT /*+ no_skewjoin */ count(*) FROM skewed JOIN numbers ON skewed.k = numbers.n;
SET skewjoin.enabled=false;
-- broadcasts: 0
-- no notice: skewjoin
SELECT count(*) FROM skewed JOIN numbers ON skewed.k = numbers.n;
