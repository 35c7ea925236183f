-- TPC-H lineitem and part at scale factor 2. l_partkey follows Zipf's law with exponent 1.5, drawn
-- by inverting its continuous approximation; the 20 most frequent parts hold 84% of the rows.
-- @extends ../join
-- @rows.part 400000
-- @table.part
SELECT cast(p_partkey AS bigint) AS p_partkey, p_name, p_type, p_comment,
  cast(p_retailprice AS decimal(12, 2)) AS p_retailprice
FROM (SELECT tpch('part', 2 * ${scale})) generated
-- @table.lineitem
SELECT cast(l_orderkey AS bigint) AS l_orderkey,
  1 + cast(0.5 * pow(1 - rand(1), -2) - 0.5 AS bigint) % ${rows.part} AS l_partkey,
  cast(cast(l_quantity AS double) AS int) AS l_quantity, l_shipmode, l_comment
FROM (SELECT tpch('lineitem', 2 * ${scale})) generated

-- @a ${lineitem}
-- @b ${part}
-- @on f.l_partkey = d.p_partkey
-- @select l_shipmode, count(*), sum(l_quantity * p_retailprice), sum(if(l_comment < p_name, 1, 0))
-- @rest GROUP BY l_shipmode
-- @a_columns l_shipmode, l_quantity, l_comment
-- @b_columns p_retailprice, p_name
-- @a_scan sum(l_partkey) + sum(l_quantity) + sum(length(l_shipmode)) + sum(length(l_comment))
-- @b_scan sum(p_partkey) + sum(p_retailprice) + sum(length(p_name))
-- @spread l_orderkey DIV 32
-- @keys l_partkey
-- @values
(1), (2), (3), (4), (5), (6), (7), (8), (9), (10),
(11), (12), (13), (14), (15), (16), (17), (18), (19), (20)
-- @a_hot l_partkey BETWEEN 1 AND 20
-- @b_hot p_partkey BETWEEN 1 AND 20
