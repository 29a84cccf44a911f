datasets:
  - name: customers
    description: One row for each business that buys from the shop.
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: name, type: text, nullable: false}
      - {name: email, type: text}
      - {name: region, type: text, nullable: false}
      - {name: country, type: text, nullable: false}
      - {name: credit_limit, type: "numeric(10,2)"}
      - {name: signed_up, type: date, nullable: false}

  - name: products
    description: One row for each product on sale.
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: name, type: text, nullable: false}
      - {name: category, type: text, nullable: false}
      - {name: price, type: "numeric(8,2)", nullable: false}

  - name: orders
    description: One row for each order. Its amount is the sum of its items.
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: customer_id, type: integer, nullable: false}
      - {name: region, type: text, nullable: false}
      - {name: channel, type: text, nullable: false}
      - {name: status, type: text, nullable: false}
      - {name: amount, type: "numeric(10,2)", nullable: false}
      - {name: ordered_at, type: timestamp, nullable: false}

  - name: order_items
    description: One row for each line of an order.
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: order_id, type: integer, nullable: false}
      - {name: product_id, type: integer, nullable: false}
      - {name: quantity, type: integer, nullable: false}
      - {name: unit_price, type: "numeric(8,2)", nullable: false}

  - name: shipments
    description: One row for each parcel. A large order may go in two.
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: order_id, type: integer, nullable: false}
      - {name: service, type: text, nullable: false}
      - {name: cost, type: "numeric(8,2)", nullable: false}
      - {name: shipped_at, type: timestamp, nullable: false}
      - {name: delivered_at, type: timestamp}

mappings:
  - {deployment: production, dataset: customers, connection: warehouse, physical_table: live.customers}
  - {deployment: production, dataset: products, connection: warehouse, physical_table: live.products}
  - {deployment: production, dataset: orders, connection: warehouse, physical_table: live.orders}
  - {deployment: production, dataset: order_items, connection: warehouse, physical_table: live.order_items}
  - {deployment: production, dataset: shipments, connection: warehouse, physical_table: live.shipments}

  - {deployment: development, dataset: customers, connection: warehouse, physical_table: sandbox.customers}
  - {deployment: development, dataset: products, connection: warehouse, physical_table: live.products}
  - {deployment: development, dataset: orders, connection: warehouse, physical_table: sandbox.orders}
  - {deployment: development, dataset: order_items, connection: warehouse, physical_table: sandbox.order_items}
  - {deployment: development, dataset: shipments, connection: warehouse, physical_table: sandbox.shipments}
