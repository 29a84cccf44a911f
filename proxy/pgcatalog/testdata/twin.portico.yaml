# Takes the place of hidden.portico.yaml, with nothing hidden.
datasets:
  - name: customers
    columns:
      - {name: id, type: integer, nullable: false}
      - {name: name, type: varchar(40), description: The trading name.}
      - {name: region, type: text}
