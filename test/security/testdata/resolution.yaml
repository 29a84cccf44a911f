workspace: firm
connections:
  - {name: canary_main, type: postgres, url: "$url", schema: canary_live}
  - {name: canary_lake, type: duckdb, init: [lake.sql]}
deployments: [{name: live, default: true}, {name: staging}, {name: lake}]
x-columns: &columns [{name: id, type: integer}, {name: origin, type: text}]
datasets:
  - {name: mapped, columns: *columns}
  - {name: fallen, columns: *columns, primary_connection: canary_main, table: canary_t}
  - {name: unmapped, columns: *columns}
  - {name: tableless, columns: *columns}
  - {name: remote, columns: *columns}
  - {name: drifted, columns: [{name: id, type: bigint}, {name: gone, type: text}]}
  - {name: altered, columns: [{name: id, type: integer}, {name: n, type: integer}]}
  - {name: raising, columns: *columns}
  - {name: asks_unmapped, columns: *columns}
  - {name: asks_tableless, columns: *columns}
  - {name: asks_remote, columns: *columns}
  - {name: asks_drifted, columns: *columns}
  - {name: reads_hidden, columns: [{name: id, type: integer}, {name: canary_gone, type: text}]}
  - {name: canary_unmapped, columns: *columns}
  - {name: canary_tableless, columns: *columns}
  - {name: canary_remote, columns: *columns}
  - {name: canary_drifted, columns: [{name: gone, type: integer}]}
x-live: &live {deployment: live, connection: canary_main, physical_table: canary_t}
mappings:
  - {<<: *live, dataset: mapped}
  - {<<: *live, dataset: mapped, deployment: staging, schema_override: canary_staging}
  - {<<: *live, dataset: mapped, deployment: lake, connection: canary_lake}
  - {<<: *live, dataset: tableless, physical_table: canary_none}
  - {<<: *live, dataset: remote, connection: canary_lake}
  - {<<: *live, dataset: drifted}
  - {<<: *live, dataset: altered, physical_table: canary_altered}
  - {<<: *live, dataset: raising, physical_table: canary_raising}
  - {<<: *live, dataset: raising, physical_table: canary_raising, deployment: lake, connection: canary_lake}
  - {<<: *live, dataset: asks_unmapped}
  - {<<: *live, dataset: asks_tableless}
  - {<<: *live, dataset: asks_remote}
  - {<<: *live, dataset: asks_drifted}
  - {<<: *live, dataset: reads_hidden}
  - {<<: *live, dataset: canary_tableless, physical_table: canary_none}
  - {<<: *live, dataset: canary_remote, connection: canary_lake}
  - {<<: *live, dataset: canary_drifted}
roles:
  - name: tester
    deployments: [staging]
    read: [mapped, fallen, unmapped, tableless, remote, drifted, altered, raising, asks_unmapped, asks_tableless, asks_remote, asks_drifted, reads_hidden]
  - {name: everywhere, deployments: "*"}
users:
  - {name: tester, password: "${PASSWORD}", roles: [tester]}
  - {name: analyst, password: "${PASSWORD}", roles: [tester, everywhere]}
data_keys:
  - {name: a, dataset: asks_unmapped, filter: id IN (SELECT id FROM canary_unmapped)}
  - {name: b, dataset: asks_tableless, filter: id IN (SELECT id FROM canary_tableless)}
  - {name: c, dataset: asks_remote, filter: id IN (SELECT id FROM canary_remote)}
  - {name: d, dataset: asks_drifted, filter: id IN (SELECT gone FROM canary_drifted)}
  - {name: e, dataset: reads_hidden, filter: canary_gone = 'x'}
  - {name: f, dataset: altered, filter: "md5(md5(id::text)) <> md5(md5('2'))"}
data_gates:
  - {name: g, dataset: reads_hidden, columns: [canary_gone]}
