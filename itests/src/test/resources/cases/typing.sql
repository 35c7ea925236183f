-- Hints as people type them, and their mistakes.
CREATE TABLE a(id int, k int, x int) STORED AS ORC;
INSERT INTO a VALUES (1,1,10),(2,1,20),(3,1,30),(4,2,10),(5,NULL,10),(6,NULL,20),(7,9,10);
CREATE TABLE b(k int, v int) STORED AS ORC;
INSERT INTO b VALUES (1,15),(1,25),(2,5),(3,5),(NULL,5);
CREATE TABLE t(`my key` string, n int, d date, m decimal(4, 1), c varchar(2), f boolean, y binary) STORED AS ORC;
INSERT INTO t VALUES ('it\'s', -1, '2020-02-29', 1.5, 'ab', true, 'x'), ('a"b', 2, NULL, 2, '', false, 'y'), ('\') OR 1=1', 3, NULL, 3, 'c', NULL, NULL);

-- notice: 3 rows took the MapJoin
SELECT /*+SkewJoin ( `A` (
  K ) ( ( 1 ) ,(+1), (1.0), ("1"), (1L) ) )*/ * FROM a JOIN b ON a.k = b.k;
-- notice: 4 rows took the MapJoin
SELECT /*+ SKEWJOIN(a(a.k)(1, 2)) */ * FROM a JOIN b ON a.k = b.k;
-- notice: 3 rows took the MapJoin
SELECT /*+ skewjoin(t(`my key`)(('it\'s'), ("a\"b"), ("') OR 1=1"))) */ t.n FROM t JOIN t u ON t.`my key` = u.`my key`;
-- notice: 1 rows took the MapJoin
SELECT /*+ skewjoin(t(n, d, m, c, f, y)((-1, DATE '2020-02-29', 1.50, 'ab', TRUE, X'78'))) */ t.n
FROM t JOIN t u ON t.n = u.n AND t.d = u.d AND t.m = u.m AND t.c = u.c AND t.f = u.f AND t.y = u.y;

-- Other hints stay.
SELECT /*+ streamtable(b), skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SELECT /*+ skewjoin(a) mapjoin(b) */ DISTINCT v FROM a JOIN b ON a.k = b.k;

-- error: expected ',' or ')' after 'skewjoin(a(k', but found the end of the hint
-- error: write skewjoin(a), skewjoin(a(c0, c1))
SELECT /*+ skewjoin(a(k */ * FROM a JOIN b ON a.k = b.k;
-- error: expected a number, a quoted string, TRUE, FALSE or NULL
-- error: found 'x + 1)))'
SELECT /*+ skewjoin(a(k)((x + 1))) */ * FROM a JOIN b ON a.k = b.k;
-- error: no alias 'z'
-- error: name one of: a, b
SELECT /*+ skewjoin(z) */ * FROM a JOIN b ON a.k = b.k;
-- error: no alias 'a'
SELECT /*+ skewjoin(a) */ * FROM (SELECT * FROM a) s JOIN b ON s.k = b.k;
-- error: no column 'kk' in 'a'
-- error: id, k, x
SELECT /*+ skewjoin(a(kk)) */ * FROM a JOIN b ON a.k = b.k;
-- error: no column 'x' in 's'
SELECT /*+ skewjoin(s(x)) */ * FROM (SELECT k FROM a) s JOIN b ON s.k = b.k;
-- error: the column 'k' is named twice
SELECT /*+ skewjoin(a(k, k)) */ * FROM a JOIN b ON a.k = b.k;
-- error: the key (1, 2) has 2 value(s), but the hint names 1 column(s)
SELECT /*+ skewjoin(a(k)((1, 2))) */ * FROM a JOIN b ON a.k = b.k;
-- error: the value 'one' cannot be a key in column 'k'
-- error: its type, int
SELECT /*+ skewjoin(a(k)(('one'))) */ * FROM a JOIN b ON a.k = b.k;
-- error: the value 1.5 cannot
SELECT /*+ skewjoin(a(k)((1.5))) */ * FROM a JOIN b ON a.k = b.k;
-- error: the value 3000000000 cannot
SELECT /*+ skewjoin(a(k)((3000000000))) */ * FROM a JOIN b ON a.k = b.k;
-- error: the value '2021-02-29' cannot
SELECT /*+ skewjoin(t(d)(('2021-02-29'))) */ 1 FROM t JOIN t u ON t.d = u.d;
-- error: the value 1234.5 cannot
SELECT /*+ skewjoin(t(m)((1234.5))) */ 1 FROM t JOIN t u ON t.m = u.m;
-- error: the value 'abc' cannot
SELECT /*+ skewjoin(t(c)(('abc'))) */ 1 FROM t JOIN t u ON t.c = u.c;
-- error: the value 'x' cannot be a key in column 'twice'
SELECT /*+ skewjoin(s(twice)(('x'))) */ * FROM (SELECT k * 2 twice FROM a) s JOIN b ON s.twice = b.k;

SET skewjoin.topk=0;
-- error: skewjoin.topk is '0'; set it to a whole number from 1 to 10000
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET skewjoin.topk=10001;
-- error: skewjoin.topk is '10001'
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET skewjoin.topk=10000;
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET skewjoin.topk=20;
SET skewjoin.discovery.timeout=soon;
-- error: skewjoin.discovery.timeout is 'soon'
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
SET skewjoin.discovery.timeout=10s;
SET skewjoin.enabled=yes;
-- error: skewjoin.enabled is 'yes'; set it to true or false
SELECT /*+ skewjoin(a) */ * FROM a JOIN b ON a.k = b.k;
