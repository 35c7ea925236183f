-- Three tables are joined, and the rows are written to a table.
-- @extends reference
-- @table.segment
SELECT cast(id AS int) AS segment_id, concat('segment ', cast(id AS string)) AS label
FROM (SELECT posexplode(split(space(99), ' ')) AS (id, blank)) blanks
-- @before ${reset}; DROP TABLE IF EXISTS written PURGE
-- @write CREATE TABLE written STORED AS ORC AS
-- @select id, amt, tag < name AS early, label
-- @a_columns id, amt, tag
-- @a_scan sum(id) + sum(k) + sum(amt) + sum(length(tag))
-- @rest JOIN ${segment} s ON seg = segment_id
-- @check SELECT count(*), sum(id), sum(amt * length(label)), sum(if(early, 1, 0)) FROM written
