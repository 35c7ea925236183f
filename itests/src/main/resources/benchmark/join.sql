-- What every workload starts from. A workload replaces the sections it needs to.
--
--   @table.x     the query that fills table x; ${x} is its name
--   @rows.x      its size at scale 1; ${rows.x} is the scaled size
--                ${sequence.x} has that many rows: id, and pseudo-random r1 to r4
--   @contender.x statements, of which the last is timed; empty to leave the contender out
--
-- The contenders below join ${a} f to ${b} d. A workload gives them @a, @b, @on, @select (over
-- unqualified columns), @a_columns and @b_columns (those that @select reads), @a_scan and @b_scan
-- (an aggregate that reads the same columns), @keys, @values, @a_hot and @b_hot.

-- Multiplies --scale.
-- @size 1
-- @statistics true
-- @format ORC
-- Multiplies --runs, for statements that take milliseconds.
-- @repeats 1
-- A query to compare in place of the timed statement's own result.
-- @check
-- @compared_columns 100
-- @join JOIN
-- For the hand-written UNION ALL: the hot keys' join, and what both branches select.
-- @hot_join ${join}
-- @branch_columns ${a_columns}, ${b_columns}
-- Text before SELECT, and after the join.
-- @write
-- @rest
-- A column of f that spreads a hot key's rows.
-- @spread id

-- Every contender starts from stock Hive.
-- @before ${reset}
-- @reset
SET hive.semantic.analyzer.hook=;
SET skewjoin.auto=false;
SET hive.optimize.skewjoin=false
-- @hook SET hive.semantic.analyzer.hook=io.skewjoin.hooks.SkewJoinHook
-- @query ${select}
FROM ${a} f ${join} ${b} d ON ${on} ${rest}

-- @contender.stock
${write} SELECT ${query}

-- @contender.hive-skewjoin
SET hive.optimize.skewjoin=true;
${write} SELECT ${query}

-- @contender.union
${write} SELECT ${select} FROM (
  SELECT ${branch_columns}
  FROM (SELECT * FROM ${a} WHERE ${a_hot}) f
  ${hot_join} (SELECT * FROM ${b} WHERE ${b_hot}) d ON ${on}
  UNION ALL
  SELECT ${branch_columns}
  FROM (SELECT * FROM ${a} WHERE NOT (${a_hot})) f
  ${join} (SELECT * FROM ${b} WHERE NOT (${b_hot})) d ON ${on}
) joined ${rest}

-- @contender.salting
${write} SELECT ${select}
FROM (SELECT *, if(${a_hot}, cast(${spread} % 16 AS int), 0) AS salt FROM ${a}) f
${join} (
  SELECT * FROM ${b} LATERAL VIEW explode(
    if(${b_hot}, array(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), array(0))) s AS salt
) d ON ${on} AND f.salt = d.salt ${rest}

-- @contender.values
${hook};
${write} SELECT /*+ skewjoin(f(${keys})(${values})) */ ${query}

-- @contender.hint
${hook};
${write} SELECT /*+ skewjoin(f) */ ${query}

-- @contender.auto
${hook};
SET skewjoin.auto=true;
${write} SELECT ${query}

-- @contender.scans
SELECT ${a_scan} FROM ${a} UNION ALL SELECT ${b_scan} FROM ${b}
