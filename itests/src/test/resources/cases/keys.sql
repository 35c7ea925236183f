-- The types of keys that the differential test lacks.
-- engines: tez mr
CREATE TABLE t AS
SELECT n, CAST(concat('2020-01-0', n % 3 + 1, ' 00:00:00.5') AS timestamp) ts, date_add(DATE '2020-01-01', n % 3) d,
  CAST(concat('2020-01-0', n % 3 + 1, ' 00:00:00') AS timestamp with local time zone) z
FROM (SELECT posexplode(split(space(5), ' ')) AS (n, unused)) numbered;
SET skewjoin.topk=1;

-- rows: 12
-- notice: 2 rows took the MapJoin
SELECT /*+ skewjoin(p) */ p.n, q.n FROM t p JOIN t q ON p.z = q.z;
-- rows: 12
-- notice: 2 rows took the MapJoin
SELECT /*+ skewjoin(p) */ p.n, q.n FROM t p JOIN t q ON p.ts - TIMESTAMP '2020-01-01 00:00:00' = q.ts - TIMESTAMP '2020-01-01 00:00:00';
-- rows: 12
-- notice: 2 rows took the MapJoin
SELECT /*+ skewjoin(p) */ p.n, q.n FROM t p JOIN t q ON interval_year_month(concat('0-', p.n % 3)) = interval_year_month(concat('0-', q.n % 3));
-- rows: 12
-- notice: 2 rows took the MapJoin
SELECT /*+ skewjoin(p) */ p.n, q.n FROM t p JOIN t q ON p.d = CAST(q.d AS string);
