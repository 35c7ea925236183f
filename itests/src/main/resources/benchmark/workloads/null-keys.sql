-- A left join in which 90% of the kept side's keys are NULL.
-- @extends reference
-- @key if(r1 % 100 < ${hot_percent}, NULL, ${cold_key})
-- @join LEFT JOIN
-- @select count(*), sum(amt * coalesce(seg, 1)), sum(if(tag < name, 1, 0))
-- @values (NULL)

-- @contender.union
SELECT ${select} FROM (
  SELECT amt, tag, cast(NULL AS int) AS seg, cast(NULL AS string) AS name FROM ${a} WHERE k IS NULL
  UNION ALL
  SELECT amt, tag, seg, name FROM ${a} f LEFT JOIN ${b} d ON ${on} WHERE f.k IS NOT NULL
) joined

-- @contender.salting
SELECT ${select} FROM ${a} f LEFT JOIN ${b} d ON coalesce(f.k, -1 - f.id) = d.k
