datasets:
  - name: orders
    description: One row for each order.
    primary_connection: canary_connection
    table: canary_schema.canary_orders
    columns:
      - {name: id, type: bigint, nullable: false}
      - {name: customer_id, type: integer, description: Who ordered.}
      - {name: amount, type: "numeric(10,2)"}
      - {name: ordered_at, type: timestamptz}
  - name: Odd Name
    columns:
      - {name: select, type: text}
      - {name: 'Quo"te', type: text, description: It's quoted.}
  - name: every_type
    columns:
      - {name: a, type: boolean}
      - {name: b, type: smallint}
      - {name: c, type: real}
      - {name: d, type: double precision}
      - {name: e, type: numeric}
      - {name: f, type: varchar(20)}
      - {name: g, type: char(3)}
      - {name: h, type: bytea}
      - {name: i, type: date}
      - {name: j, type: time(2)}
      - {name: k, type: timestamp(3)}
      - {name: l, type: interval day to second(1)}
      - {name: m, type: uuid}
      - {name: "n", type: json}
      - {name: o, type: jsonb}
      - {name: p, type: "integer[]"}
      - {name: q, type: "varchar(5)[]"}
      - {name: r, type: name}
      - {name: s, type: timetz}
      - {name: t, type: oid}
