-- Hive's two modes give different values, and a rewrite must not change which ones a query gets.
CREATE TABLE b(k int, v int) STORED AS ORC;
INSERT INTO b VALUES (1,15),(2,25),(3,35);
CREATE TABLE s(n int, k int, g int, d double, m decimal(10,2), big bigint) STORED AS ORC;
INSERT INTO s SELECT n, if(n < 10, 1, 2), n % 10, CAST(if(n % 3 = 2, 'NaN', n) AS double), n % 10 + 0.5, 4294967297
FROM (SELECT posexplode(split(space(19), ' ')) AS (n, unused)) numbered;

-- A vectorized top-N filter takes all short decimals for one partition.
SET hive.vectorized.execution.ptf.enabled=false;
SELECT * FROM (SELECT /*+ skewjoin(s(k)((1))) */ n, m, v, rank() OVER (PARTITION BY m ORDER BY n) r FROM s JOIN b ON s.k = b.k) ranked
WHERE r <= 1;
SET hive.vectorized.execution.ptf.enabled=true;

-- The shuffle cuts a vector's value to its type.
SET hive.cbo.enable=false;
-- output: 20
SELECT /*+ skewjoin(b(k)((1))) */ count(*) FROM b JOIN s ON b.k = CAST(s.big AS int);
SELECT /*+ skewjoin(s) */ count(*), count(b.k) FROM s FULL JOIN b ON b.k = CAST(s.big AS int);
SELECT /*+ skewjoin(x(k)((1))) */ sum(t), sum(h), sum(i), max(w), sum(big), sum(f)
FROM (SELECT k, big, CAST(big AS tinyint) t, CAST(big AS smallint) h, CAST(big AS int) i, n * 1073741824 w, CAST(big AS float) f FROM s) x
JOIN b ON x.k = b.k;
-- That cut must not take the scan out of vector mode, where w keeps its 64 bits.
SET hive.vectorized.adaptor.usage.mode=chosen;
SELECT /*+ skewjoin(x(k)((1))) */ w, v FROM (SELECT k, n * 1073741824 w FROM s WHERE n * 1073741824 > 0) x JOIN b ON x.k = b.k;
SET hive.vectorized.adaptor.usage.mode=none;
SELECT /*+ skewjoin(x(k)((1))) */ w + v, upper(CAST(v AS string)) FROM (SELECT k, n * 1073741824 w FROM s WHERE n * 1073741824 > 0) x JOIN b ON x.k = b.k;
SET hive.vectorized.adaptor.usage.mode=all;

-- Arithmetic on short decimals misreads a constant's trailing zeros, and a cast that overflows.
SELECT /*+ skewjoin(s(k)((1))) */ m * CAST(0.9 AS decimal(3, 2)), m * 0.90, m * 10.0, m * 10, m * 0.25, 1.50 - m, m + 2, m - 0.125,
  CAST(v AS decimal(3, 2)) + m, CAST(v AS decimal(12, 2)) + m, v * m
FROM s JOIN b ON s.k = b.k;
SET hive.cbo.enable=true;
SELECT /*+ skewjoin(s(k)((1))) */ m * CAST(0.9 AS decimal(3, 2)) * v, (m + v) * 0.90, (m + v) * 10.0, (m - v) * 10, (1 - m) * v, 1.50 - m * v,
  CAST(v AS decimal(3, 2)) + m, CAST(v AS decimal(12, 2)) + m
FROM s JOIN b ON s.k = b.k;

-- And it mistakes the form of one call's result in another.
CREATE TABLE rates(k int, rate decimal(5, 2), ts timestamp) STORED AS ORC;
INSERT INTO rates VALUES (1, 2, '2020-01-01 00:00:00'), (2, 3, '2021-01-01 00:00:00');
CREATE TABLE sales(k int, price decimal(7, 2), off decimal(7, 2), fee decimal(10, 6), total decimal(12, 2)) STORED AS ORC;
INSERT INTO sales VALUES (1, 100, 0.1, 1, 100), (1, 50, 0.2, 2, 50), (2, 10, 0.3, 3, 10);
SET hive.cbo.enable=false;
SELECT /*+ skewjoin(s(k)((1))) */ (price - off) * rate, price + off + rate, price * 0.075 + fee, price + 0.125 - fee
FROM sales s JOIN rates r ON s.k = r.k;
SELECT /*+ skewjoin(s(k)((1))) */ rate, sum(total * (1 - off)), sum((price - off) * rate) FROM sales s JOIN rates r ON s.k = r.k GROUP BY rate;

-- Aggregates of a value that fills a whole batch: a large one, a missing partner's NULL, and a text after a NULL.
CREATE TABLE flat STORED AS ORC AS SELECT n, 1 k, 9 lonely, 1700000000000000000 nanos, 2000000000 large, n DIV 1024 g
FROM (SELECT posexplode(split(space(2047), ' ')) AS (n, unused)) numbered;
SELECT /*+ skewjoin(f(k)((1))) */ avg(nanos) BETWEEN 1.6e18 AND 1.8e18, max(v) FROM flat f JOIN b ON f.k = b.k;
SELECT /*+ skewjoin(f(lonely)((9))) */ n % 3, min(ts), max(rate), count(ts), sum(rate), avg(rate), min(r.k)
FROM flat f LEFT JOIN rates r ON f.lonely = r.k WHERE n > 0 GROUP BY n % 3;
SELECT /*+ skewjoin(f(k)((1))) */ g, v, max(CASE WHEN g = 1 THEN 'x' END) FROM flat f JOIN b ON f.k = b.k GROUP BY g, v;
SELECT /*+ skewjoin(f(k)((1))) */ sum(large * 9999999BD), max(v) FROM flat f JOIN b ON f.k = b.k;

-- What an expression leaves in a scratch column must not reach another.
CREATE TABLE words STORED AS ORC AS SELECT stack(2, 1, CAST(NULL AS string), 2, 'x') AS (k, word);
SELECT /*+ skewjoin(s(k)((1))) */ n, NOT (word = 'x' OR n > 0), CASE WHEN word = 'x' OR n > 0 THEN 1 ELSE 0 END
FROM s JOIN words w ON s.k = w.k WHERE n * 2 > 0;
SELECT /*+ skewjoin(f(k)((1))) */ n, CASE WHEN v > n THEN (lonely + 1) * n END FROM flat f JOIN b ON f.k = b.k
WHERE n * 2 + lonely * 3 + 1 < 99;

-- A later MapJoin with a computed key.
ALTER TABLE rates UPDATE STATISTICS SET ('numRows'='100000000', 'rawDataSize'='10000000000');
CREATE TABLE months STORED AS ORC AS SELECT stack(3, 100, 202001, 100, 202002, 100, 202003) AS (k, month_key);
ALTER TABLE months UPDATE STATISTICS SET ('numRows'='100000000', 'rawDataSize'='10000000000');
SET hive.auto.convert.join=true;
-- plan: (?s)Shuffle Hash Join.*Map Join
-- route: MIX_ROUTES
SELECT /*+ skewjoin(m(k)((100))) */ month_key, rate, v FROM months m LEFT JOIN rates r ON m.k = r.k * 100
LEFT JOIN b ON m.month_key - m.k * 2020 = b.k;
SET hive.auto.convert.join=false;
SET hive.cbo.enable=true;

-- The other side's scan stays vectorized if its ON term cannot be.
SET hive.vectorized.adaptor.usage.mode=chosen;
SELECT /*+ skewjoin(b(k)((1))) */ v, t.n FROM b LEFT JOIN (SELECT * FROM s WHERE d > 5) t ON b.k = t.k AND abs(t.n) > 0;
-- only: hive4
SELECT /*+ skewjoin(b(k)((1))) */ v, t.n FROM b FULL JOIN (SELECT * FROM s WHERE d > 5) t ON b.k = t.k AND abs(t.n) > 0;
SET hive.vectorized.adaptor.usage.mode=all;

-- A sort-merge-bucket join reads its tables in row mode.
SET hive.disable.unsafe.external.table.operations=false;
CREATE TABLE ba(k int, d double) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC;
CREATE TABLE bb(k int, v int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC;
INSERT INTO ba SELECT k, d FROM s;
INSERT INTO bb SELECT * FROM b;
-- skipped: presorted inputs
SELECT /*+ skewjoin(ba) */ d, v FROM ba JOIN bb ON ba.k = bb.k WHERE d > 5;

-- Hive's own hash join runs in either mode.
SET hive.auto.convert.join=true;
SET hive.stats.fetch.column.stats=true;
SET hive.auto.convert.join.hashtable.max.entries=1;
SET hive.optimize.dynamic.partition.hashjoin=true;
-- route: SALT_EVERY_KEY
-- salted: dynamically partitioned hash join
SELECT /*+ skewjoin(s(k)((1))) */ size(collect_list(v)) FROM s JOIN b ON s.k = b.k WHERE s.d > 5;
-- route: SALT_EVERY_KEY
-- salted: dynamically partitioned hash join
SELECT /*+ skewjoin(s(k)((1))) */ n, d > v FROM s JOIN b ON s.k = b.k;
SET hive.vectorized.execution.reduce.enabled=false;
-- route: SALT_EVERY_KEY
-- salted: dynamically partitioned hash join
SELECT /*+ skewjoin(s(k)((1))) */ n, d > v FROM s JOIN b ON s.k = b.k;
-- route: SALT_EVERY_KEY
-- salted: dynamically partitioned hash join
SELECT /*+ skewjoin(s(k)((1))) */ n, n > v FROM s JOIN b ON s.k = b.k;
SET hive.vectorized.execution.reduce.enabled=true;
SET hive.optimize.dynamic.partition.hashjoin=false;

-- Both branches must hash a later shuffle's key alike, and a limit must not cut another output.
SET hive.exec.reducers.bytes.per.reducer=1;
SET hive.exec.reducers.max=3;
-- rows: 10
SELECT * FROM (SELECT /*+ skewjoin(s(k)((1))) */ n, v, rank() OVER (PARTITION BY g ORDER BY n) r FROM s JOIN b ON s.k = b.k) ranked
WHERE r <= 1;
SET hive.exec.reducers.max=1;
INSERT INTO b VALUES (2, 26);
CREATE TABLE few(n int, v int);
CREATE TABLE many(n int, v int);
FROM s JOIN b ON s.k = b.k
INSERT INTO few SELECT /*+ skewjoin(s(k)((1))) */ n, v LIMIT 2
INSERT INTO many SELECT n, v WHERE n < v;
-- broadcasts: 0
-- rows: 30
SELECT * FROM many;

-- The vectorizer fails on a DAG that merges ORC files.
SET hive.merge.tezfiles=true;
CREATE TABLE merged(n int, v int) STORED AS ORC;
INSERT INTO merged SELECT /*+ skewjoin(s(k)((1))) */ n, v FROM s JOIN b ON s.k = b.k;
SET skewjoin.auto=true;
-- broadcasts: 0
INSERT INTO merged SELECT n, k FROM s;
-- broadcasts: 0
-- rows: 50
SELECT * FROM merged;
