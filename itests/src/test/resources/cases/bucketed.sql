-- Joins beside or in place of a sort-merge-bucket join.
-- engines: tez mr
CREATE TABLE dim STORED AS ORC AS
SELECT k, concat('n', k) name FROM (SELECT posexplode(split(space(899), ' ')) AS (k, unused)) numbered;
CREATE TABLE left_buckets(k int, x int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS;
CREATE TABLE right_buckets(k int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS;
INSERT INTO left_buckets SELECT k, if(k % 10 < 6, 7, k) FROM dim;
INSERT INTO right_buckets SELECT k FROM dim;
SET hive.disable.unsafe.external.table.operations=false;
-- only: mr
SET hive.optimize.bucketmapjoin=true;
-- only: mr
SET hive.optimize.bucketmapjoin.sortedmerge=true;

-- Vectorized, the text reader would ignore the encoding.
CREATE TABLE latin1_a(k int, city string) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS
  ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('serialization.encoding'='ISO-8859-1');
CREATE TABLE latin1_b(k int, city string) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS
  ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('serialization.encoding'='ISO-8859-1');
INSERT INTO latin1_a VALUES (1, 'Zürich'), (1, 'Zürich'), (2, 'Bern');
INSERT INTO latin1_b VALUES (1, 'Köln'), (2, 'Bonn');
-- output: Zürich|Köln
-- skipped: presorted inputs
SELECT /*+ skewjoin(a) */ a.city, b.city FROM latin1_a a JOIN latin1_b b ON a.k = b.k;

-- On MapReduce, that join names its mapper's files after the bucket.
SET hive.cbo.enable=false;
-- output: 900
-- plan: Sorted Merge Bucket Map Join Operator|Map Operator Tree:(?:(?!Reducer \d+ \n)[\s\S])*?Merge Join
SELECT /*+ skewjoin(a(x)(7)) */ count(*) FROM left_buckets a JOIN right_buckets b ON a.k = b.k JOIN dim d ON a.x = d.k;
-- The job that reads the build side's hot rows writes columns of other types than the table's.
CREATE TABLE dated STORED AS ORC AS SELECT k, k n, date_add(DATE '2020-01-01', k) d FROM dim;
-- output: 900
SELECT /*+ skewjoin(a(x)(7)) */ count(*) FROM left_buckets a JOIN right_buckets b ON a.k = b.k
JOIN dated t ON a.x = t.k WHERE datediff(t.d, DATE '2020-01-01') + a.k >= 0;
SET hive.exec.reducers.bytes.per.reducer=2000;
SET hive.exec.reducers.max=3;
SET skewjoin.auto=true;
-- With several reducers, stock Hive 3 loses rows here on MapReduce.
-- only: hive4
-- output: 900
SELECT count(*) FROM left_buckets a JOIN right_buckets b ON a.k = b.k JOIN dim d ON a.x = d.k;
