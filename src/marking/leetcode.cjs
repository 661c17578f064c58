// Calls LeetCode's function in a file: harness.cjs SOLUTION FUNCTION N OUT.
"use strict";

const fs = require("node:fs");
const vm = require("node:vm");

const [path, name, size, out] = process.argv.slice(2);
// The code gets a module of its own, so that a test under `require.main === module` stays idle.
const ownModule = { exports: {} };
const code = `${fs.readFileSync(path, "utf8")}\n;return ${name};`;
const load = vm.compileFunction(code, ["require", "module", "exports"], { filename: path });
const solve = load(require, ownModule, ownModule.exports);
fs.writeFileSync(out, JSON.stringify(solve(Number(size)) ?? null));
process.exit(0);
