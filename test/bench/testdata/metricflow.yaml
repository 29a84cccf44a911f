# The filter on customers comes with each query.
project_configuration:
  time_spines:
    - node_relation: {schema_name: public, alias: days}
      primary_column: {name: day, time_granularity: day}
---
semantic_model:
  name: customers
  node_relation: {schema_name: public, alias: customers}
  defaults: {agg_time_dimension: dated}
  entities: [{name: customers, type: primary, expr: id}]
  dimensions:
    - {name: dated, expr: day, type: time, type_params: {time_granularity: day}}
    - {name: region, type: categorical}
    - {name: segment, type: categorical}
  measures: [{name: total_credit, agg: sum, expr: credit}]
---
metric:
  name: total_credit
  type: simple
  type_params: {measure: {name: total_credit}}
---
semantic_model:
  name: orders
  node_relation: {schema_name: public, alias: orders}
  defaults: {agg_time_dimension: dated}
  entities: [{name: orders, type: primary, expr: id}, {name: customers, type: foreign, expr: customer_id}]
  dimensions:
    - {name: dated, expr: day, type: time, type_params: {time_granularity: day}}
    - {name: region, type: categorical}
    - {name: status, type: categorical}
  measures: [{name: revenue, agg: sum, expr: amount}]
---
metric:
  name: revenue
  type: simple
  type_params: {measure: {name: revenue}}
  filter: "{{ Dimension('orders__region') }} IN ('north', 'south', 'east')"
---
semantic_model:
  name: tickets
  node_relation: {schema_name: public, alias: tickets}
  defaults: {agg_time_dimension: dated}
  entities: [{name: tickets, type: primary, expr: id}, {name: customers, type: foreign, expr: customer_id}]
  dimensions:
    - {name: dated, expr: day, type: time, type_params: {time_granularity: day}}
    - {name: region, type: categorical}
  measures: [{name: effort, agg: sum, expr: minutes}]
---
metric:
  name: effort
  type: simple
  type_params: {measure: {name: effort}}
  filter: "{{ Dimension('tickets__region') }} IN ('north', 'south', 'east')"
