"use strict";

const globals = { __dirname: "readonly", console: "readonly", performance: "readonly", process: "readonly" };

module.exports = [...require("../../clients/node/eslint.config.js"), { languageOptions: { globals } }];
