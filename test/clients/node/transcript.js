// Prints what node-postgres gets from the server that the PG* variables name.
"use strict";

const { rejects } = require("node:assert/strict");
const { Buffer } = require("node:buffer");
const { log } = require("node:console");
const process = require("node:process");
const { inspect } = require("node:util");
const { Pool } = require("pg");

function print({ command, rowCount, rows }) {
  log(command, rowCount);
  for (const row of rows) {
    log(inspect(row, { depth: null, breakLength: Infinity, compact: true }));
  }
}

const scenarios = {
  async results(client) {
    const result = await client.query("SELECT * FROM every_type ORDER BY id");
    for (const field of result.fields) {
      log(field.name, field.columnID, field.dataTypeID, field.dataTypeSize, field.dataTypeModifier);
    }
    print(result);
  },

  async sourceColumns(client) {
    const { fields } = await client.query("SELECT c.region AS area, o.amount, o.id + 1 FROM customers c, orders o LIMIT 0");
    for (const { tableID, columnID } of fields) {
      print(await client.query("SELECT attrelid::regclass, attname FROM pg_attribute WHERE attrelid = $1 AND attnum = $2", [tableID, columnID]));
    }
  },

  async parameters(client) {
    const values = {
      a_boolean: true,
      a_bigint: 9007199254740993n,
      a_double: 0.1,
      a_numeric: "12.345",
      a_text: "plain",
      a_timestamptz: new Date("2024-07-01T10:00:00Z"),
      a_jsonb: { b: 1, a: [true, null] },
      a_bytea: Buffer.from("abc"),
      integers: [1, 2, 3],
      a_date: null,
    };
    for (const [column, value] of Object.entries(values)) {
      print(await client.query(`SELECT id AS ${column} FROM every_type WHERE ${column} = $1 ORDER BY id`, [value]));
    }
  },

  async namedStatement(client) {
    for (const ids of [[1, 2], [3], []]) {
      print(await client.query({ name: "customers", text: "SELECT * FROM customers WHERE id = ANY($1) ORDER BY id", values: [ids] }));
    }
  },

  async severalStatements(client) {
    const results = await client.query("BEGIN; SELECT count(*) FROM orders; SHOW search_path; COMMIT");
    results.forEach(print);
    print(await client.query(""));
  },

  async rowsInParts(client) {
    print(await client.query({ text: "SELECT * FROM orders WHERE id < $1 ORDER BY id", values: [60], rows: 16, rowMode: "array" }));
  },

  async errors(client) {
    await rejects(client.query("SELECT id, nothing FROM orders"), { code: "42703", position: "12" });
    await rejects(client.query("SELECT * FROM orders WHERE id = $1", ["one"]), { code: "22P02" });
    await rejects(client.query("SELECT * FROM orders WHERE id = $1", [1, 2]), { code: "08P01" });
    print(await client.query("SELECT count(*) FROM customers"));
  },
};

// A scenario that fails does not stop the rest, so that one run shows every fault.
async function main() {
  const pool = new Pool({ max: 1, statement_timeout: 90_000 });
  for (const [name, scenario] of Object.entries(scenarios)) {
    log("##", name);
    const client = await pool.connect();
    try {
      await scenario(client);
    } catch (error) {
      log("unexpected", error.code, error.message);
      process.exitCode = 1;
    } finally {
      client.release();
    }
  }
  await pool.end();
}

main();
