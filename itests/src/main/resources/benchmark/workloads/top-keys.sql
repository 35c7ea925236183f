-- top_keys against the usual query, on about 4 million distinct keys.
-- @extends ../pair
-- @hot_percent 50
-- The keys must agree; top_keys may give a frequency with an error bound.
-- @compared_columns 1
-- @contender.stock
SELECT k, count(*) AS frequency FROM ${fact} GROUP BY k ORDER BY frequency DESC LIMIT 3
-- @contender.hint
-- @contender.top_keys
${hook};
SELECT top_keys(3, k) FROM ${fact}
