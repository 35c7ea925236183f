-- Events in text files meet the session that they fall in. A crawler's address has 85% of them.
-- @extends ../join
-- @format TEXTFILE
-- @rows.events 8000000
-- @table.events
SELECT id, if(r1 % 100 < 85, 'host-0', concat('host-', cast(r4 % (${rows.visits} DIV 2) AS string))) AS address,
  cast(r2 % 86400 AS int) AS second_of_day, cast(r3 % 300 AS int) AS page
FROM ${sequence.events}
-- @rows.visits 2000000
-- @table.visits
SELECT concat('host-', cast(id DIV 2 AS string)) AS host, cast(id % 2 * 43200 AS int) AS started,
  cast(id % 2 * 43200 + 40000 AS int) AS ended, concat('agent-', cast(r1 % 25 AS string)) AS agent
FROM ${sequence.visits}

-- @a ${events}
-- @b ${visits}
-- @on f.address = d.host AND second_of_day BETWEEN started AND ended
-- @select agent, count(*), count(DISTINCT page)
-- @rest GROUP BY agent
-- @a_columns page
-- @b_columns agent
-- @keys address
-- @values ('host-0')
-- @a_hot address = 'host-0'
-- @b_hot host = 'host-0'
-- @contender.salting
-- @contender.scans
