-- Compiling a statement that has no hint, without and with the hook.
-- @extends ../pair
-- @size 0.01
-- @repeats 100
-- @contender.stock
EXPLAIN SELECT ${query}
-- @contender.hint
-- @contender.hook
${hook};
EXPLAIN SELECT ${query}
