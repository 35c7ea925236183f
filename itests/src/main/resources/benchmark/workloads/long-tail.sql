-- One key holds 30% of the fact table, and 100 more hold 0.6% each.
-- @extends reference
-- @key
CASE WHEN r1 % 1000 >= 900 THEN ${cold_key} WHEN r1 % 1000 >= 600 THEN 0L ELSE 1 + r1 % 100 END
-- @contender.values
-- @a_hot k BETWEEN 0 AND 100
