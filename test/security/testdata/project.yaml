# Lines that end in "# hidden" are left out of the twin's project.
workspace: firm
datasets:
  - name: accounts
    columns:
      - {name: id, type: integer}
      - {name: tenant, type: integer}
      - {name: region, type: text}
      - {name: ssn, type: text} # hidden
      - {name: kind, type: integer}
      - {name: code, type: text}
      - {name: qty, type: integer}
      - {name: big, type: bigint}
      - {name: amount, type: "numeric(12,2)"}
      - {name: ratio, type: float}
      - {name: day, type: date}
      - {name: seen, type: timestamp}
      - {name: tags, type: "text[]"}
      - {name: score, type: integer}
      - {name: email, type: text}
      - {name: salary, type: text}
      - {name: phone, type: text}
      - {name: bonus, type: integer}
  - name: entries
    columns:
      - {name: id, type: integer}
      - {name: tenant, type: integer}
      - {name: account_id, type: integer}
      - {name: kind, type: integer}
      - {name: code, type: text}
      - {name: qty, type: integer}
  - name: kinds
    columns: [{name: kind, type: integer}, {name: label, type: text}, {name: weight, type: integer}]
  - name: grants
    columns: [{name: login, type: text}, {name: tenant, type: integer}]
  - {name: payroll, columns: [{name: id, type: integer}, {name: note, type: text}]} # hidden
data_gates:
  - {name: canary_ssn, dataset: accounts, columns: [ssn]} # hidden
  - {name: canary_email, dataset: accounts, columns: [email], mask: "'***@' || split_part(email, '@', 2)"}
  - {name: canary_salary, dataset: accounts, columns: [salary], mask: "salary::integer / 1000 * 1000"}
  - {name: canary_phone_start, dataset: accounts, columns: [phone], mask: "left(phone, 7)"}
  - {name: canary_phone_end, dataset: accounts, columns: [phone], mask: "right(phone, 4)"}
  - {name: canary_bonus, dataset: accounts, columns: [bonus], mask: "CASE WHEN id % 2 = 0 THEN bonus END"}
