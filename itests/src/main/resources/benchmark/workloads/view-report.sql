-- Revenue by country and month, over a view.
-- @extends ../orders
-- @before ${reset};
CREATE OR REPLACE VIEW shipped AS
SELECT customer, 100 * year(placed) + month(placed) AS period, price FROM ${orders} WHERE status = 'shipped'
-- @a shipped
-- @select country, period, count(*), sum(price * (1 - discount)), max(price)
-- @a_columns period, price
-- @b_columns country, discount
-- @rest GROUP BY country, period
