roles:
  - name: controller
    deployments: ["*"]
    read: ["*"]
  - name: regional_sales
    deployments: [production, development]
    read: ["*"]

users:
  - name: finance
    password: ${SHOP_PASSWORD}
    roles: [controller, luminary]
  - name: europe
    password: ${SHOP_PASSWORD}
    roles: [regional_sales]
    attributes: {regions: [Europe]}
  - name: overseas
    password: ${SHOP_PASSWORD}
    roles: [regional_sales]
    attributes: {regions: [Americas, Asia-Pacific]}

# A key or a gate binds everyone but the roles that it excepts, so a new role starts restricted.
data_keys:
  - name: own_customers
    dataset: customers
    filter: region = ANY(user_attribute('regions'))
    except: [controller]
  - name: own_orders
    dataset: orders
    filter: region = ANY(user_attribute('regions'))
    except: [controller]
  - name: own_order_items
    dataset: order_items
    filter: order_id IN (SELECT id FROM orders WHERE region = ANY(user_attribute('regions')))
    except: [controller]
  - name: own_shipments
    dataset: shipments
    filter: order_id IN (SELECT id FROM orders WHERE region = ANY(user_attribute('regions')))
    except: [controller]

data_gates:
  - name: email_domain_only
    dataset: customers
    columns: [email]
    mask: "'***@' || split_part(email, '@', 2)"
    except: [controller]
  - name: no_credit_limits   # with no mask, the column does not exist for the user
    dataset: customers
    columns: [credit_limit]
    except: [controller]
