# The project behind `portico demo`. To serve it from here and edit it live:
#   SHOP_PASSWORD=... portico serve examples/shop
workspace: shop

connections:
  - name: warehouse
    type: duckdb            # with no path, it is in memory
    init: [warehouse.sql]   # generates the data when the database opens

deployments:
  - name: production
    default: true
  - name: development
    description: A twentieth of the customers, with their orders.
