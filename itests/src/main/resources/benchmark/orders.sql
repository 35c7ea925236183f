-- Two marketplace accounts place 55% and 20% of the orders. The columns have the types of an operational database.
-- @extends ../join
-- @rows.orders 12000000
-- @table.orders
SELECT id,
  cast(concat('C', cast(CASE WHEN r1 % 100 < 55 THEN 11L WHEN r1 % 100 < 75 THEN 12L
    ELSE r4 % cast(1.05 * ${rows.customers} AS bigint) END AS string)) AS varchar(12)) AS customer,
  cast(from_unixtime(1700000000 + r2 % 63000000) AS timestamp) AS placed,
  cast(r3 % 50000 / 100 AS decimal(10, 2)) AS price,
  if(r2 % 20 = 0, 'cancelled', 'shipped') AS status
FROM ${sequence.orders}
-- @rows.customers 2000000
-- @table.customers
SELECT cast(concat('C', cast(id AS string)) AS varchar(12)) AS account,
  concat('country-', cast(r1 % 40 AS string)) AS country,
  concat('user', cast(r2 AS string), '@example.com') AS email,
  cast(r3 % 30 / 100 AS decimal(3, 2)) AS discount
FROM ${sequence.customers}

-- @a ${orders}
-- @b ${customers}
-- @on f.customer = d.account
-- @keys customer
-- @values ('C11'), ('C12')
-- @a_hot customer IN ('C11', 'C12')
-- @b_hot account IN ('C11', 'C12')
-- @contender.salting
-- @contender.scans
