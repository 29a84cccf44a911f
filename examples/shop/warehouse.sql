-- Two years of a wholesale homeware shop. Every choice is a hash of its row, so each run gives the same data.
CREATE SCHEMA live;
CREATE SCHEMA sandbox;

-- chance is spread evenly from 0 up to 1, and pick takes one of a list by it.
CREATE MACRO chance(topic, n) AS (md5_number_lower(topic || n) % 1000000)::INTEGER / 1e6;
CREATE MACRO pick(choices, topic, n) AS choices[1 + floor(chance(topic, n) * len(choices))::INTEGER];

CREATE TABLE live.customers AS
WITH named AS (
  SELECT id::INTEGER AS id,
    -- The lists' lengths share no factor, so no two customers share a name.
    ['Amber', 'Birch', 'Copper', 'Driftwood', 'Ember', 'Fern', 'Granite', 'Hazel', 'Indigo', 'Juniper', 'Kestrel', 'Linden',
     'Maple', 'Nettle', 'Olive', 'Pebble', 'Quince', 'Rowan', 'Saffron', 'Thistle', 'Umber', 'Velvet', 'Willow'][1 + id * 7 % 23]
    || ' ' ||
    ['Harbour', 'Lane', 'Hill', 'Court', 'Bridge', 'Meadow', 'Square', 'Yard', 'Grove', 'Quay', 'Mill', 'Valley', 'Corner',
     'Gate', 'Garden', 'Ridge', 'Cove', 'Market', 'Terrace'][1 + id * 5 % 19] AS place,
    pick(['Café', 'Hotel', 'Bistro', 'Studio', 'Interiors', 'Bakery', 'Guesthouse', 'Store'], 'trade', id) AS trade,
    pick(['Germany', 'Germany', 'France', 'France', 'Netherlands', 'Spain', 'Sweden', 'United States', 'United States',
          'United States', 'Canada', 'Brazil', 'Japan', 'Australia', 'Singapore'], 'country', id) AS country
  FROM range(1, 395) t(id))
SELECT id, place || ' ' || trade AS name,
  CASE WHEN chance('has email', id) < 0.95
    THEN pick(['orders', 'hello', 'accounts', 'office'], 'mailbox', id) || '@' || lower(replace(place, ' ', '')) || '.example'
  END AS email,
  CASE WHEN country IN ('United States', 'Canada', 'Brazil') THEN 'Americas'
       WHEN country IN ('Japan', 'Australia', 'Singapore') THEN 'Asia-Pacific'
       ELSE 'Europe' END AS region,
  country,
  pick([1000, 2500, 2500, 5000, 10000, 25000], 'credit', id)::DECIMAL(10, 2) AS credit_limit,
  -- 150 customers come before the first order, and one more every third day after it.
  DATE '2024-01-01' + (id - 151) * 3 AS signed_up
FROM named ORDER BY id;

CREATE TABLE live.products AS
SELECT (row_number() OVER (ORDER BY category, item, line))::INTEGER AS id, line || ' ' || item AS name, category,
  (round(base * markup) - 0.05)::DECIMAL(8, 2) AS price
FROM (VALUES
    ('Kitchen', 'Kettle', 42), ('Kitchen', 'Skillet', 55), ('Kitchen', 'Chopping Board', 24), ('Kitchen', 'Apron', 19),
    ('Tableware', 'Mug', 9), ('Tableware', 'Dinner Plate', 12), ('Tableware', 'Carafe', 22), ('Tableware', 'Bowl', 10),
    ('Tableware', 'Tumbler', 6), ('Textiles', 'Throw', 64), ('Textiles', 'Cushion', 28), ('Textiles', 'Towel', 17),
    ('Lighting', 'Table Lamp', 79), ('Lighting', 'Lantern', 34), ('Garden', 'Planter', 26), ('Garden', 'Parasol', 120)
  ) items(category, item, base),
  (VALUES ('Everyday', 1.0), ('Coastal', 1.25), ('Heritage', 1.7)) lines(line, markup)
ORDER BY id;

-- Each day has 24 chances of an order. More are taken before Christmas, on weekdays and as the shop grows.
CREATE TABLE drafts AS
WITH taken AS (
  SELECT age, day * 24 + slot AS n, today + to_seconds(7 * 3600 + floor(chance('time', n) * 14 * 3600)::INTEGER) AS ordered_at
  FROM (SELECT day, day::INTEGER AS age, TIMESTAMP '2024-01-01' + to_days(day::INTEGER) AS today FROM range(731) t(day)), range(24) s(slot)
  WHERE chance('order', n) < 0.25 * (1 + day / 1500)
    * [0.7, 0.75, 0.9, 1.0, 1.1, 1.0, 0.85, 0.8, 1.05, 1.25, 1.8, 1.6][month(today)]
    * CASE WHEN isodow(today) > 5 THEN 0.45 ELSE 1 END)
SELECT (row_number() OVER (ORDER BY ordered_at, n))::INTEGER AS id, ordered_at,
  -- Older customers order more, and none before signing up.
  1 + floor(pow(chance('customer', n), 1.3) * (150 + age // 3))::INTEGER AS customer_id,
  pick(['web', 'web', 'web', 'sales rep', 'sales rep', 'marketplace'], 'channel', n) AS channel,
  CASE WHEN chance('fate', n) < 0.03 THEN 'cancelled' WHEN age > 727 THEN 'open' WHEN age > 718 THEN 'shipped'
       WHEN chance('fate', n) < 0.07 THEN 'returned' ELSE 'delivered' END AS status
FROM taken;

CREATE TABLE live.order_items AS
WITH lines AS (
  SELECT id AS order_id, id * 5 + line AS n, 1 + floor(chance('product', n) * 48)::INTEGER AS product_id
  FROM drafts, range(5) t(line)
  WHERE line <= pow(chance('lines', id), 1.5) * 5)
SELECT (row_number() OVER (ORDER BY n))::INTEGER AS id, order_id, product_id,
  CASE WHEN price < 20 THEN pick([4, 6, 6, 12, 24], 'quantity', n) ELSE pick([1, 1, 2, 2, 3, 4], 'quantity', n) END AS quantity,
  round(price * pick([1, 1, 1, 1, 0.9, 0.8], 'discount', order_id), 2)::DECIMAL(8, 2) AS unit_price
FROM lines JOIN live.products p ON p.id = product_id ORDER BY n;

CREATE TABLE live.orders AS
SELECT d.id, customer_id, region, channel, status, amount, ordered_at
FROM drafts d
JOIN live.customers c ON c.id = customer_id
JOIN (SELECT order_id, sum(quantity * unit_price)::DECIMAL(10, 2) AS amount FROM live.order_items GROUP BY 1) ON order_id = d.id
ORDER BY d.id;

CREATE TABLE live.shipments AS
WITH parcels AS (
  SELECT id AS order_id, id * 2 + parcel AS n, region, status,
    pick(['standard', 'standard', 'standard', 'express'], 'service', id) AS service,
    date_trunc('day', ordered_at) + to_hours(24 + 15 + 24 * floor(chance('packing', n) * 3)::INTEGER) AS shipped_at
  FROM live.orders, range(2) t(parcel)
  WHERE status NOT IN ('open', 'cancelled') AND (parcel = 0 OR amount > 600))
SELECT (row_number() OVER (ORDER BY n))::INTEGER AS id, order_id, service,
  round((CASE region WHEN 'Europe' THEN 6 ELSE 17 END + chance('weight', n) * 9)
    * CASE service WHEN 'express' THEN 1.8 ELSE 1 END, 2)::DECIMAL(8, 2) AS cost,
  shipped_at,
  CASE WHEN status <> 'shipped'
    THEN shipped_at + to_hours(CASE service WHEN 'express' THEN 19 ELSE 43 END + CASE region WHEN 'Europe' THEN 0 ELSE 72 END
      + 24 * floor(chance('transit', n) * 3)::INTEGER)
  END AS delivered_at
FROM parcels ORDER BY n;

DROP TABLE drafts;

CREATE TABLE sandbox.customers AS FROM live.customers WHERE id % 20 = 0;
CREATE TABLE sandbox.orders AS FROM live.orders WHERE customer_id % 20 = 0;
CREATE TABLE sandbox.order_items AS FROM live.order_items WHERE order_id IN (SELECT id FROM sandbox.orders);
CREATE TABLE sandbox.shipments AS FROM live.shipments WHERE order_id IN (SELECT id FROM sandbox.orders);
