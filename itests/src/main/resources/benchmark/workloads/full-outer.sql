-- A full outer join. By hand, the hot part is a left join, since every hot key has rows in f.
-- @extends reference
-- @join FULL JOIN
-- @select count(*), count(amt), count(seg), sum(amt * seg), sum(if(tag < name, 1, 0))
-- @contender.salting

-- @contender.union
SELECT ${select} FROM (
  SELECT ${a_columns}, ${b_columns}
  FROM (SELECT * FROM ${a} WHERE ${a_hot}) f LEFT JOIN (SELECT * FROM ${b} WHERE ${b_hot}) d ON ${on}
  UNION ALL
  SELECT ${a_columns}, ${b_columns}
  FROM (SELECT * FROM ${a} WHERE NOT (${a_hot})) f
  FULL JOIN (SELECT * FROM ${b} WHERE NOT (${b_hot})) d ON ${on}
) joined
