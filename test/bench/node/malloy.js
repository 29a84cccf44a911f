// Times Malloy's compiler. compile_test.go describes the lines that it reads and writes.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const { SingleConnectionRuntime } = require("@malloydata/malloy");
const { BaseConnection } = require("@malloydata/malloy/connection");

const read = (name) => fs.readFileSync(path.join(__dirname, "..", "testdata", name), "utf8");
const tables = JSON.parse(read("tables.json"));
const types = {
  integer: { type: "number", numberType: "integer" },
  numeric: { type: "number", numberType: "float" },
  text: { type: "string" },
  date: { type: "date" },
};

// Compiling asks a connection only for its tables' columns.
class Declared extends BaseConnection {
  name = "warehouse";
  dialectName = "postgres";

  getDigest() {
    return this.name;
  }

  async fetchTableSchema(name, tablePath) {
    const fields = Object.entries(tables[tablePath]).map(([name, type]) => ({ name, ...types[type] }));
    return { type: "table", name, tablePath, fields, dialect: this.dialectName, connection: this.name };
  }
}

const ownName = (field) => field.split(".")[1];
const fromRoot = (field) => field.replace(/^customers\./, "");

async function main() {
  const model = new SingleConnectionRuntime({ connection: new Declared() }).loadModel(read("shop.malloy"));
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { dimension, measures, limits } = JSON.parse(line);
    const start = performance.now();
    let sql;
    for (const limit of limits) {
      const clauses = `group_by: ${fromRoot(dimension)}; aggregate: ${measures.map(fromRoot).join(", ")}`;
      sql = await model.loadQuery(`run: customers -> { ${clauses} ${limit ? `; limit: ${limit}` : ""} }`).getSQL();
    }
    const seconds = (performance.now() - start) / 1000;
    // Malloy's SQL gives each row as one JSON value.
    const columns = [dimension, ...measures].map((field) => `t.row ->> '${ownName(field)}'`);
    console.log(JSON.stringify({ sql: `SELECT ${columns.join(", ")} FROM (${sql}) t`, seconds }));
  }
}

main();
