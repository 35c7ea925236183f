-- Three keys hold 60%, 20% and 10% of a fact table. The dimension is too large for a MapJoin.
-- @extends ../join
-- @hot_percent 90

-- @rows.fact 24000000
-- @table.fact
SELECT id, ${fact_keys}, cast(r2 % 1000 AS int) AS amt,
  concat(cast(10000000 + r3 % 90000000 AS string), cast(10000000 + r2 % 90000000 AS string)) AS tag
FROM ${sequence.fact}
-- @fact_keys ${key} AS k
-- @key
CASE WHEN r1 % 9000 >= 90 * ${hot_percent} THEN ${cold_key}
  WHEN r1 % 9000 >= 80 * ${hot_percent} THEN 1001L
  WHEN r1 % 9000 >= 60 * ${hot_percent} THEN 42L
  ELSE 7L END
-- @cold_key r4 % cast(1.1 * ${rows.dim} AS bigint)

-- @rows.dim 4000000
-- @table.dim
SELECT ${dim_keys},
  concat(cast(r1 AS string), ' ', cast(r2 AS string), ' ', cast(r3 AS string), ' and ',
    cast(r4 AS string)) AS name,
  cast(r1 % 100 AS int) AS seg
FROM ${sequence.dim}
-- @dim_keys id AS k

-- @a ${fact}
-- @b ${dim}
-- @on f.k = d.k
-- @select count(*), sum(amt * seg), sum(if(tag < name, 1, 0))
-- @a_columns amt, tag
-- @b_columns seg, name
-- @a_scan sum(k) + sum(amt) + sum(length(tag))
-- @b_scan sum(k) + sum(seg) + sum(length(name))
-- @keys k
-- @values (7), (42), (1001)
-- @a_hot k IN (7, 42, 1001)
-- @b_hot ${a_hot}
