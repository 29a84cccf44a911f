workspace: shop
connections:
  - {name: canary_connection, type: duckdb, path: canary_missing.duckdb}
deployments:
  - {name: production, default: true}
  - {name: staging}
roles:
  - name: sales
    deployments: [production, staging]
    read: [customers, orders, Odd Name, every_type]
users:
  - {name: ann, password: "${PASSWORD}", roles: [sales]}
