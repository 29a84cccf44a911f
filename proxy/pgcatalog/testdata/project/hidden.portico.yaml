# All that ann cannot see is in this file, and is named canary.
datasets:
  - name: customers
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: canary_column, type: text, description: canary description}
      - {name: name, type: varchar(40), description: The trading name.}
      - {name: region, type: text}
  - name: canary_dataset
    description: canary description
    columns:
      - {name: id, type: integer}
deployments:
  - {name: canary_deployment}
roles:
  - {name: canary_role, deployments: ["*"], read: ["*"]}
users:
  - {name: canary_user, password: "${PASSWORD}", roles: [canary_role]}
data_keys:
  - {name: canary_key, dataset: customers, filter: "region <> 'canary'", except: [canary_role]}
data_gates:
  - {name: canary_gate, dataset: customers, columns: [canary_column], except: [canary_role]}
