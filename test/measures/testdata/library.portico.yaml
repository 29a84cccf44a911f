datasets:
  - name: authors
    columns: [{name: id, type: integer}, {name: name, type: text}, {name: country, type: text}, {name: royalty, type: "numeric(6,2)"}, {name: code, type: text}]
  - name: books
    columns:
      - {name: id, type: integer}
      - {name: author_id, type: integer}
      - {name: genre, type: text}
      - {name: price, type: "numeric(6,2)"}
      - {name: pages, type: integer}
      - {name: shelf, type: text}
      - {name: added, type: date}
      - {name: rare, type: boolean}
  - name: loans
    columns: [{name: book_id, type: integer}, {name: seq, type: integer}, {name: branch, type: text}, {name: days, type: integer}, {name: lent_at, type: timestamptz}]
  - name: reviews
    columns: [{name: id, type: integer}, {name: book_id, type: integer}, {name: stars, type: integer}]
  - name: stock
    columns: [{name: book_id, type: integer}, {name: copies, type: integer}]

roles:
  - {name: staff, deployments: ["*"], read: ["*"]}
  - {name: members, deployments: ["*"], read: [public.authors, public.books, public.loans, public.coded_authors, public.catalogue, public.lending, public.well_paid, public.stock]}
users:
  - {name: keeper, password: "${PASSWORD}", roles: [staff, luminary]}
  - {name: reader, password: "${PASSWORD}", roles: [members]}

data_keys:
  - {name: open_shelves, dataset: books, filter: shelf = 'open', except: [staff]}
data_gates:
  - {name: no_names, dataset: authors, columns: [name], mask: "'anonymous'", except: [staff]}
  - {name: no_codes, dataset: authors, columns: [code], mask: "'?'", except: [staff]}
  - {name: no_royalties, dataset: authors, columns: [royalty], except: [staff]}
