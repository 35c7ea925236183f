-- The dimension only filters the fact table.
-- @extends reference
-- @join LEFT SEMI JOIN
-- @on f.k = d.k AND d.seg < 95
-- @select count(*), sum(amt), max(tag)
-- @contender.salting

-- @contender.union
SELECT ${select} FROM (
  SELECT amt, tag
  FROM (SELECT * FROM ${a} WHERE ${a_hot}) f ${join} (SELECT * FROM ${b} WHERE ${b_hot}) d ON ${on}
  UNION ALL
  SELECT amt, tag
  FROM (SELECT * FROM ${a} WHERE NOT (${a_hot})) f
  ${join} (SELECT * FROM ${b} WHERE NOT (${b_hot})) d ON ${on}
) joined
