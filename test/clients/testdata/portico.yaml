# Every name and value that the user must not see holds the word "canary".
workspace: shop

deployments:
  - name: production
    default: true
  - name: canary_deployment

datasets:
  - name: customers
    description: One row for each business that buys.
    primary_connection: canary_connection
    table: canary_schema.canary_customers
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: name, type: text, nullable: false, description: "The buyer's trading name."}
      - {name: canary_tax_number, type: text, description: A canary's description.}
      - {name: email, type: text, description: Where invoices go.}
      - {name: region, type: varchar(10), nullable: false}
      - {name: signed_up, type: date}

  - name: orders
    primary_connection: canary_connection
    table: canary_schema.canary_orders
    columns:
      - {name: id, type: bigint, nullable: false}
      - {name: customer_id, type: integer, nullable: false}
      - {name: status, type: text}
      - {name: amount, type: "numeric(10,2)"}
      - {name: ordered_at, type: timestamptz}

  - name: Price List
    description: "Names that need quotes: \"é\", 'x' and \\."
    primary_connection: canary_connection
    table: canary_schema.canary_prices
    columns:
      - {name: Item No., type: integer}
      - {name: select, type: text}
      - {name: größe_%, type: "numeric(5,1)"}

  - name: every_type
    primary_connection: canary_connection
    table: canary_schema.canary_every_type
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: a_boolean, type: boolean}
      - {name: a_smallint, type: smallint}
      - {name: an_integer, type: integer}
      - {name: a_bigint, type: bigint}
      - {name: a_real, type: real}
      - {name: a_double, type: double precision}
      - {name: a_numeric, type: numeric}
      - {name: a_wide_numeric, type: "numeric(38,10)"}
      - {name: an_oid, type: oid}
      - {name: an_xid, type: xid}
      - {name: a_text, type: text}
      - {name: a_varchar, type: varchar(8)}
      - {name: a_char, type: char(4)}
      - {name: a_name, type: name}
      - {name: a_byte, type: '"char"'}
      - {name: a_date, type: date}
      - {name: a_time, type: time}
      - {name: a_timetz, type: timetz}
      - {name: a_timestamp, type: timestamp}
      - {name: a_short_timestamp, type: timestamp(3)}
      - {name: a_timestamptz, type: timestamptz}
      - {name: an_interval, type: interval}
      - {name: a_uuid, type: uuid}
      - {name: a_json, type: json}
      - {name: a_jsonb, type: jsonb}
      - {name: a_bytea, type: bytea}
      - {name: integers, type: "integer[]"}
      - {name: bigints, type: "bigint[]"}
      - {name: texts, type: "text[]"}
      - {name: numerics, type: "numeric(6,2)[]"}
      - {name: dates, type: "date[]"}

  - name: canary_payroll
    description: A canary that is not granted.
    primary_connection: canary_connection
    table: canary_schema.canary_payroll
    columns:
      - {name: canary_salary, type: integer}

roles:
  - name: analyst
    deployments: [production]
    read: [datasets.customers, datasets.orders, datasets.Price List, datasets.every_type, accounts, purchases]
  - {name: canary_auditor, deployments: "*", read: "*"}

users:
  - name: reporting
    password: ${PASSWORD}
    roles: [analyst]
    attributes: {regions: [north, south]}
  - name: canary_user
    password: ${PASSWORD}
    roles: [canary_auditor]

data_keys:
  - name: canary_key
    dataset: customers
    filter: region = ANY(user_attribute('regions'))
  - name: canary_order_key
    dataset: orders
    filter: customer_id IN (SELECT id FROM customers WHERE region = ANY(user_attribute('regions')))

data_gates:
  - name: canary_mask
    dataset: customers
    columns: [email]
    mask: "'***@' || split_part(email, '@', 2)"
  - name: canary_gate
    dataset: customers
    columns: [canary_tax_number]
