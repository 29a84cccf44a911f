models:
  - name: customers
    sql: SELECT * FROM customers WHERE region IN ('north', 'south', 'east')
    primary_key: id
    dimensions: [{name: segment, type: categorical}]
    metrics: [{name: total_credit, agg: sum, sql: credit}]
  - name: orders
    sql: SELECT * FROM orders WHERE region IN ('north', 'south', 'east')
    primary_key: id
    dimensions: [{name: status, type: categorical}]
    metrics: [{name: revenue, agg: sum, sql: amount}]
    relationships: [{name: customers, type: many_to_one, foreign_key: customer_id}]
  - name: tickets
    sql: SELECT * FROM tickets WHERE region IN ('north', 'south', 'east')
    primary_key: id
    dimensions: [{name: region, type: categorical}]
    metrics: [{name: effort, agg: sum, sql: minutes}]
    relationships: [{name: customers, type: many_to_one, foreign_key: customer_id}]
