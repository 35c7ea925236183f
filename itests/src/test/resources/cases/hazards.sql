-- Faults that other skew-join rewrites have shipped.
-- engines: tez mr
CREATE TABLE a(id int, k int, x int) STORED AS ORC;
INSERT INTO a VALUES (1,1,10),(2,1,20),(3,1,30),(4,2,10),(5,NULL,10),(6,NULL,20),(7,9,10);
CREATE TABLE b(k int, v int) STORED AS ORC;
INSERT INTO b VALUES (1,15),(1,25),(2,5),(3,5),(NULL,5);

-- Hot rows are dropped.
-- rows: 7
-- notice: 3 rows took the MapJoin and 2 the shuffle join; the broadcast had 2 rows
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a JOIN b ON a.k = b.k;

-- NULL keys fall between the branches. Here they skip the shuffle, listed or not.
-- rows: 10
-- notice: 5 rows took the MapJoin and 2 the shuffle join
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a LEFT JOIN b ON a.k = b.k;
-- rows: 10
SELECT /*+ skewjoin(a(k)((1), (NULL))) */ * FROM a LEFT JOIN b ON a.k = b.k;
-- rows: 10
-- notice: 2 rows took the MapJoin and 5 the shuffle join
SELECT /*+ skewjoin(a(k)((NULL))) */ * FROM a LEFT JOIN b ON a.k = b.k;

-- The preserved side is replicated.
-- rows: 10
-- skipped: not the preserved side
SELECT /*+ skewjoin(b(k)((9))) */ * FROM a LEFT JOIN b ON a.k = b.k;

-- NULL does match under <=>.
-- rows: 9
-- notice: 2 rows took the MapJoin
SELECT /*+ skewjoin(a(k)((NULL))) */ * FROM a JOIN b ON a.k <=> b.k;

-- Hot rows take both branches, or the union removes duplicates.
-- rows: 7
-- notice: 1 hot key,
SELECT /*+ skewjoin(a(k)((1), (1))) */ a.k FROM a JOIN b ON a.k = b.k;

-- The two sides break a tie in the top N differently.
SET skewjoin.topk=1;
-- notice: 1 hot key,
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k WHERE a.id > 2;
SET skewjoin.topk=20;

-- An aggregate, window or LIMIT runs once for each branch.
-- output: 7|3|3
SELECT /*+ skewjoin(a(k)((1))) */ count(*), count(DISTINCT v), count(DISTINCT x) FROM a JOIN b ON a.k = b.k;
SELECT /*+ skewjoin(a(k)((1))) */ id, v, rank() OVER (ORDER BY v, id) FROM a JOIN b ON a.k = b.k;
-- output: 3
SELECT count(*) FROM (SELECT /*+ skewjoin(a(k)((1))) */ id FROM a JOIN b ON a.k = b.k LIMIT 3) t;
-- rows: 3
SELECT /*+ skewjoin(a(k)((1))) */ 1 FROM a JOIN b ON a.k = b.k LIMIT 3;

-- An ON filter is lost in the MapJoin.
-- rows: 9
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a LEFT JOIN b ON a.k = b.k AND a.x > 15;
-- rows: 8
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a LEFT JOIN b ON a.k = b.k AND a.x > b.v;

-- A hot key has no partner in a full join.
-- rows: 12
-- notice: 5 rows took the MapJoin
SELECT /*+ skewjoin(a(k)((1), (3), (77))) */ * FROM a FULL JOIN b ON a.k = b.k;
-- rows: 12
SELECT /*+ skewjoin(b(k)((1), (3), (9))) */ * FROM a FULL JOIN b ON a.k = b.k;

-- A listed key has the same hash as NULL, which is what an unmatched row of b has for a's key.
-- output: NULL|3
SELECT /*+ skewjoin(p(k)(6616326155283851669)) */ * FROM (SELECT CAST(k AS bigint) k FROM a WHERE k > 0) p
FULL JOIN (SELECT CAST(k AS bigint) k FROM b) q ON p.k <=> q.k;

-- A limit in the hot branch would make Hive 4 skip tasks, and their rows' partners would seem unmatched.
-- only: tez
-- not in plan: (?s)role: probe(?:(?!Reducer \d+ \n).)*Limit
SELECT /*+ skewjoin(a(k)((1))) */ 1 FROM a FULL JOIN b ON a.k = b.k LIMIT 3;

-- Hot rows of the other side fail the rest of ON.
-- rows: 11
-- output: NULL|NULL|NULL|1|25
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a FULL JOIN b ON a.k = b.k AND a.x > b.v + 10;
-- only: hive4
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a FULL JOIN b ON a.k = b.k AND a.x > 25 AND b.v > 20;
-- only: hive3
-- only: tez
-- skipped: Hive 3's shuffle join is unreliable
SELECT /*+ skewjoin(a(k)((1))) */ * FROM a FULL JOIN b ON a.k = b.k AND a.x > 25 AND b.v > 20;

-- Keys are classified before the cast.
SET hive.strict.checks.type.safety=false;
CREATE TABLE texts(s string);
INSERT INTO texts VALUES ('1'), ('01'), ('1.0'), ('x'), (''), ('9007199254740992'), ('-0'), ('0');
CREATE TABLE numbers(n bigint);
INSERT INTO numbers VALUES (1), (9007199254740992), (9007199254740993), (0);
-- notice: 5 rows took the MapJoin
SELECT /*+ skewjoin(texts(s)(('01'))) */ * FROM texts LEFT JOIN numbers ON s = n;

-- A string and a bigint compare as doubles.
-- notice: the broadcast had 2 rows
SELECT /*+ skewjoin(texts(s)(('9007199254740992'))) */ * FROM texts JOIN numbers ON s = n;

-- The merge join takes -0.0 for 0.0, and the MapJoin does not.
-- skipped: floating-point zero or NaN
SELECT /*+ skewjoin(texts(s)(('0'))) */ * FROM texts JOIN numbers ON s = n;
-- skipped: floating-point zero or NaN
SELECT /*+ skewjoin(numbers(n)((0))) */ * FROM texts JOIN numbers ON s = n;

-- An input is evaluated twice.
-- only: tez
-- output: 7|7
SELECT /*+ skewjoin(r(k)((1))) */ count(*), count(d.k)
FROM (SELECT id, if(rand() < 0.5, 1, 2) k FROM a) r LEFT JOIN (SELECT DISTINCT k FROM b) d ON r.k = d.k;
-- On Hive 3, the aggregate would hand its rows to the join without a shuffle.
-- only: hive3
-- only: tez
-- route: SALT_EVERY_KEY
-- skipped: shares its partitioning
SELECT /*+ skewjoin(r(k)((1))) */ r.id, d.k > 0
FROM (SELECT id, if(rand() < 0.5, 1, 2) k FROM a) r LEFT JOIN (SELECT DISTINCT k FROM b) d ON r.k = d.k;
SET hive.optimize.joinreducededuplication=false;
-- rows: 7
-- route: SALT_EVERY_KEY
-- salted: may differ in a retried task
SELECT /*+ skewjoin(r(k)((1))) */ r.id, d.k > 0
FROM (SELECT id, if(rand() < 0.5, 1, 2) k FROM a) r LEFT JOIN (SELECT DISTINCT k FROM b) d ON r.k = d.k;
SET hive.optimize.joinreducededuplication=true;

-- Skew made by an earlier outer join is in no table.
-- only: tez
-- rows: 12
-- route: SALT_EVERY_KEY
-- skipped: not the preserved side
-- salted: hot key
SELECT /*+ skewjoin(b) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN b c ON b.v = c.v;
-- only: tez
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
SELECT /*+ skewjoin(b(v)((77))) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN b c ON b.v = c.v;
-- only: mr
-- only: hive4
-- rows: 12
-- route: SALT_EVERY_KEY
-- skipped: not the preserved side
-- salted: hot key
SELECT /*+ skewjoin(b) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN b c ON b.v = c.v;
-- only: mr
-- only: hive4
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
SELECT /*+ skewjoin(b(v)((77))) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN b c ON b.v = c.v;
-- With several reducers, stock Hive 3 loses two of the 12 rows on MapReduce.
-- only: mr
-- only: hive3
-- route: SALT_EVERY_KEY
-- skipped: its sides hash keys differently
SELECT /*+ skewjoin(b(v)((77))) */ * FROM a LEFT JOIN b ON a.k = b.k LEFT JOIN b c ON b.v = c.v;

-- A vectorized outer MapJoin leaves stale values, or mistakes DATE and DECIMAL keys.
CREATE TABLE many STORED AS ORC AS
SELECT n, if(n < 2048, DATE '2020-01-01', date_add(DATE '2020-01-01', n % 3)) d, CAST(if(n < 2048, 0, n % 3) / 2 AS decimal(9, 2)) m
FROM (SELECT posexplode(split(space(3000), ' ')) AS (n, unused)) numbered;
CREATE TABLE few STORED AS ORC AS SELECT DISTINCT d, m, CAST(d AS string) s FROM many WHERE m > 0;
SELECT /*+ skewjoin(many(d)(('2020-01-01'), ('2020-01-02'))) */ n, few.d, s FROM many LEFT JOIN few ON many.d = few.d;
SELECT /*+ skewjoin(many) */ n, few.m, s FROM many LEFT JOIN few ON many.m = few.m;
SET hive.vectorized.execution.enabled=false;
SELECT /*+ skewjoin(many) */ n, few.m, s FROM many LEFT JOIN few ON many.d = few.d AND many.m = few.m;

-- A later shuffle's NULL key comes from both branches, and Hive 3 hashes it by the sender's mode.
SET hive.vectorized.execution.enabled=true;
SET hive.exec.reducers.bytes.per.reducer=1;
SET hive.exec.reducers.max=3;
CREATE TABLE grouped STORED AS ORC AS
SELECT stack(4, 1, CAST(NULL AS int), 2, CAST(NULL AS int), 1, 5, 2, 5) AS (k, g);
SELECT /*+ skewjoin(s(k)((1))) */ g, count(*) FROM grouped s JOIN b ON s.k = b.k GROUP BY g;
SELECT /*+ skewjoin(s(k)((1))) */ DISTINCT CAST(g AS string) FROM grouped s JOIN b ON s.k = b.k;
SELECT /*+ skewjoin(s(k)((1))) */ v, count(*) OVER (PARTITION BY g) FROM grouped s JOIN b ON s.k = b.k;
SELECT /*+ skewjoin(s(k)((1))) */ g, v FROM grouped s JOIN b ON s.k = b.k GROUP BY g, v WITH ROLLUP;

-- Hive 3 evaluates an ON term once for each key if no column of its side is selected.
-- only: hive3
-- skipped: Hive 3's shuffle join is unreliable
SELECT /*+ skewjoin(a) */ v FROM a LEFT JOIN b ON a.k = b.k AND x > 15;
-- only: hive4
-- rows: 9
SELECT /*+ skewjoin(a) */ v FROM a LEFT JOIN b ON a.k = b.k AND x > 15;
-- Which row that is depends on their order, which the rewrite of an earlier join would change.
-- only: hive3
-- only: tez
-- skipped: Hive 3's shuffle join is unreliable
SELECT /*+ skewjoin(s(k)((1))) */ c.v FROM grouped s JOIN a ON s.k = a.k LEFT JOIN b c ON s.g = c.v AND a.x > 15;

-- Hive labels keys of one kind with their common type, and does not cast them.
CREATE TABLE narrow(m decimal(10, 2), c char(2), s varchar(2)) STORED AS ORC;
INSERT INTO narrow VALUES (1, 'a', 'a'), (1, 'a', 'a'), (1.5, 'bb', 'bb');
CREATE TABLE wide(m decimal(16, 4), c char(5), s varchar(5)) STORED AS ORC;
INSERT INTO wide VALUES (1, 'a', 'a'), (1.5, 'bb', 'bb'), (0.01, 'bbb', 'bbb'), (1.0001, 'a b', 'a ');
SELECT /*+ skewjoin(n) */ * FROM narrow n LEFT JOIN wide w ON n.m = w.m;
SET hive.cbo.enable=false;
-- rows: 3
SELECT /*+ skewjoin(n(m)((1))) */ * FROM narrow n JOIN wide w ON n.m = w.m;
SELECT /*+ skewjoin(w) */ * FROM narrow n RIGHT JOIN wide w ON n.m = w.m;
SELECT /*+ skewjoin(n) */ * FROM narrow n LEFT JOIN wide w ON n.m + n.m = w.m + w.m;
SELECT /*+ skewjoin(n) */ * FROM narrow n LEFT JOIN wide w ON n.c = w.c AND n.s = w.s;
SELECT /*+ skewjoin(w) */ * FROM narrow n RIGHT JOIN wide w ON n.c = w.c AND n.s = w.s;

-- Hive's bucket hash of a BINARY depends on the buffer that holds it.
CREATE TABLE blobs STORED AS ORC AS SELECT k, id, CAST(CAST(x AS string) AS binary) bytes FROM a;
-- only: tez
-- skipped: hash of a BINARY column is unreliable
SELECT /*+ skewjoin(s) */ id, rank() OVER (PARTITION BY bytes ORDER BY id) FROM blobs s JOIN b ON s.k = b.k;
-- only: tez
SELECT /*+ skewjoin(s(k)((1))) */ bytes, count(*) FROM blobs s JOIN b ON s.k = b.k GROUP BY bytes;
-- only: mr
-- skipped: hash of a BINARY column is unreliable
SELECT /*+ skewjoin(s) */ s.id, t.id FROM blobs s JOIN blobs t ON s.bytes = t.bytes;

-- For every other type, that hash is the same in both branches.
CREATE TABLE typed STORED AS ORC AS
SELECT n, n % 2 + 1 k, CAST(n % 5 AS tinyint) t, CAST(n % 5 / 10 AS float) f, CAST(n % 5 / 2 AS decimal(9, 2)) m,
  CAST(repeat('x', n % 5) AS char(5)) c, CAST(concat('2020-01-01 00:00:00.', n % 5) AS timestamp) ts, date_add(DATE '1969-12-30', n % 5) d,
  if(n % 5 = 0, NULL, n % 5 > 2) o
FROM (SELECT posexplode(split(space(29), ' ')) AS (n, unused)) numbered;
SELECT /*+ skewjoin(s(k)((1))) */ n, rank() OVER (PARTITION BY t, f, m, c, ts, d, o ORDER BY n) FROM typed s JOIN b ON s.k = b.k;

-- Hive 3's vectorized select skips a widening cast together with its argument.
SELECT /*+ skewjoin(a(k)((1))) */ CAST(x + v AS bigint), +(x * 2), CAST(x > v AS int), CAST(CAST(x AS float) AS double)
FROM a JOIN b ON a.k = b.k;
-- notice: 3 rows took the MapJoin
SELECT /*+ skewjoin(a(k)((1))) */ id, n FROM a JOIN numbers ON a.k * 1 = numbers.n;

-- Hive 3's vectorized nvl fails on arguments of two types.
SET hive.cbo.enable=true;
SELECT /*+ skewjoin(a(k)((1))) */ id, nvl(m, 0), nvl(f, 0.5), c FROM a LEFT JOIN typed s ON a.k = s.k AND s.n < 4;
SELECT /*+ skewjoin(a(k)((1))) */ o, sum(nvl(m, 0)) FROM a LEFT JOIN typed s ON a.k = s.k GROUP BY o;
SET hive.exec.reducers.max=1;
-- broadcasts: 2
SELECT /*+ skewjoin(a(k)((1))), skewjoin(s(t)((1))) */ id, nvl(m, 0), v
FROM a JOIN typed s ON a.k = s.k JOIN b ON s.t = b.k;
SET hive.exec.reducers.max=3;
ALTER TABLE a UPDATE STATISTICS SET ('numRows'='100000000', 'rawDataSize'='10000000000');
ALTER TABLE typed UPDATE STATISTICS SET ('numRows'='100000000', 'rawDataSize'='10000000000');
SET hive.auto.convert.join=true;
SET hive.cbo.enable=false;
-- only: tez
SELECT /*+ skewjoin(a(k)((1))) */ id, nvl(m, 0), v FROM a JOIN typed s ON a.k = s.k LEFT JOIN b ON s.t = b.k;
SET hive.auto.convert.join=false;
ANALYZE TABLE a COMPUTE STATISTICS;
ANALYZE TABLE typed COMPUTE STATISTICS;

-- What follows the join keeps row mode's values. Vectorized, NaN differs from itself, max skips it,
-- an int does not wrap around, and a function of constants is called once for a whole batch.
CREATE TABLE odd STORED AS ORC AS
SELECT n, n % 2 + 1 k, CAST(if(n % 3 = 2, 'NaN', n) AS double) d, 2000000000 big
FROM (SELECT posexplode(split(space(11), ' ')) AS (n, unused)) numbered;
SELECT /*+ skewjoin(s(k)((1))) */ s.n, s.d = t.d, s.d < t.d, s.big + t.big > 0 FROM odd s JOIN odd t ON s.k = t.k;
SELECT /*+ skewjoin(s(k)((1))) */ s.k, max(s.d), max(t.d), sum(s.big + t.big) FROM odd s JOIN odd t ON s.k = t.k GROUP BY s.k;
-- output: 72
SELECT count(DISTINCT id) FROM (
  SELECT /*+ skewjoin(s(k)((1))) */ reflect('java.util.UUID', 'randomUUID') id FROM odd s JOIN odd t ON s.k = t.k) ids;
-- So do the ON terms of an outer join, on either side.
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM odd s LEFT JOIN odd t ON s.k = t.k AND s.d > 5;
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM odd s LEFT JOIN odd t ON s.k = t.k AND t.d > 5;
-- only: hive4
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM odd s FULL JOIN odd t ON s.k = t.k AND t.d > 5;
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM typed s LEFT JOIN odd t ON s.k = t.k AND nvl(s.m, 0) < 1;
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM odd s LEFT JOIN odd t ON s.k = t.k AND s.d = t.d + 0 * s.n;
SET hive.auto.convert.join=true;
SET hive.auto.convert.join.noconditionaltask.size=1;
SET hive.stats.fetch.column.stats=true;
ANALYZE TABLE odd COMPUTE STATISTICS FOR COLUMNS;
-- only: tez
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM odd s LEFT JOIN odd t ON s.k = t.k AND s.d > 5;
SET hive.auto.convert.join=false;
SET hive.auto.convert.join.noconditionaltask.size=10000000;
-- And a top-N filter's partitions. Hive's vectorized window is wrong for these by itself.
SET hive.vectorized.execution.ptf.enabled=false;
SELECT * FROM (
  SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n m, rank() OVER (PARTITION BY s.d = t.d ORDER BY s.n DESC, t.n) r
  FROM odd s JOIN odd t ON s.k = t.k) ranked
WHERE r <= 4;
-- And the second scan of the other side on MapReduce. Vectorized, Parquet's NULL elements become 0.
CREATE TABLE lists STORED AS PARQUET AS SELECT n, k, d, array(if(n < 6, NULL, n), 1) items FROM odd;
-- only: mr
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.items FROM odd s JOIN lists t ON s.k = t.k;
-- only: mr
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM odd s JOIN odd t ON s.k = t.k WHERE t.d > 5;
-- And fields, on which the vectorizer may fail.
CREATE TABLE nested STORED AS ORC AS
SELECT n, k, named_struct('a', n, 'b', array(n, k)) s, array(named_struct('price', n), named_struct('price', k)) items,
  map('x', named_struct('d', d)) m
FROM odd;
SELECT /*+ skewjoin(p(k)((1))) */ p.items.price, q.items.price, p.s.a + q.s.b[1], q.m['x'].d, p.s.b FROM nested p JOIN nested q ON p.k = q.k;
-- The scan keeps its mode too, in which NaN > 5 is false, whatever runs after the join.
SELECT /*+ skewjoin(s(k)((1))) */ s.n, t.n FROM odd s LEFT JOIN odd t ON s.k = t.k AND s.n < t.n WHERE s.d > 5;
-- only: tez
SELECT /*+ skewjoin(s(k)((1))) */ count(DISTINCT t.n, s.k), sum(s.n) FROM odd s JOIN odd t ON s.k = t.k WHERE s.d > 5;
-- only: tez
SELECT item FROM (SELECT /*+ skewjoin(s(k)((1))) */ array(s.n, t.n) pair FROM odd s JOIN odd t ON s.k = t.k WHERE s.d > 5) pairs
LATERAL VIEW explode(pair) items AS item;
CREATE TABLE zoned AS SELECT n, k, CAST('2020-01-01 00:00:00' AS timestamp with local time zone) z FROM odd;
-- only: tez
-- output: 24
SELECT /*+ skewjoin(s(k)((1))) */ count(z) FROM odd s JOIN zoned t ON s.k = t.k WHERE s.d > 5;
-- So does a scan that both sides shared, in row mode for one side's sake.
SET hive.cbo.enable=true;
-- only: tez
-- route: SALT_EVERY_KEY
-- salted: 1 hot key
SELECT /*+ skewjoin(s(k)((1))) */ s.n, r FROM odd s
JOIN (SELECT k, collect_list(d)[0] r FROM odd GROUP BY n, k) t ON s.k = t.k WHERE s.d > 5;
SET hive.cbo.enable=false;

-- The ends of each type.
CREATE TABLE ends STORED AS ORC AS
SELECT 1 k, CAST(t AS tinyint) t, CAST(i AS int) i, CAST(l AS bigint) l, CAST(m AS decimal(10, 2)) m, CAST(w AS decimal(18, 0)) w
FROM (SELECT stack(3,
  '127', '2147483647', '9223372036854775807', '99999999.99', '999999999999999999',
  '-128', '-2147483648', '-9223372036854775808', '-0.01', '-7',
  '', '', '', '', '') AS (t, i, l, m, w)) texts;
SELECT /*+ skewjoin(p) */ p.l < q.l, p.l = q.i, p.t * p.t < q.i FROM ends p JOIN ends q ON p.k = q.k;
SELECT /*+ skewjoin(p) */ p.t + q.t, p.i * q.i, p.l - q.l, p.m * p.m, p.w + p.w, p.m - q.w, p.i * q.m, if(p.i < q.t, p.i, 0),
  coalesce(p.t, q.t), CASE WHEN p.l IS NULL THEN q.l WHEN q.i > 0 THEN p.l END
FROM ends p JOIN ends q ON p.k = q.k;

-- Hive 3 hashes a table's keys and a union's differently, and the hot branch would find the lost matches.
-- only: hive3
-- only: mr
-- skipped: its sides hash keys differently
SELECT /*+ skewjoin(s) */ s.n, t.n FROM odd s JOIN (SELECT n FROM odd UNION ALL SELECT n FROM typed) t ON s.n = t.n;
-- only: hive4
SELECT /*+ skewjoin(s) */ s.n, t.n FROM odd s JOIN (SELECT n FROM odd UNION ALL SELECT n FROM typed) t ON s.n = t.n;
