const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { LIBRARY, tempDir } = require("./support/host.js");

const SUPPLY = {
  NODE_OPTIONS: `--import=${pathToFileURL(path.join(LIBRARY, "supply/register.mjs"))}`,
  NODE_PATH: path.join(LIBRARY, "supply/modules"),
};

function importAndRequire(dir, env) {
  fs.writeFileSync(
    path.join(dir, "main.mjs"),
    `import { createRequire } from "node:module";
    import { Bolt } from "conch-storm";
    console.log(Bolt.name, Bolt === createRequire(import.meta.url)("conch-storm").Bolt);`,
  );
  const options = { cwd: dir, env: { ...process.env, ...env }, encoding: "utf8" };
  return execFileSync(process.execPath, ["main.mjs"], options);
}

test("an installed copy serves import and require alike", (t) => {
  const dir = tempDir(t);
  fs.writeFileSync(path.join(dir, "package.json"), "{}");
  const flags = ["--install-links", "--offline", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, LIBRARY], { cwd: dir });
  assert.equal(importAndRequire(dir, {}), "Bolt true\n");
});

test("the library is supplied to a script with no project, and leaves no file", (t) => {
  const dir = tempDir(t);
  assert.equal(importAndRequire(dir, SUPPLY), "Bolt true\n");
  assert.deepEqual(fs.readdirSync(dir), ["main.mjs"]);
});

test("a project's own copy wins over the supplied one", (t) => {
  const dir = tempDir(t);
  const own = path.join(dir, "node_modules/conch-storm");
  fs.mkdirSync(own, { recursive: true });
  fs.writeFileSync(path.join(own, "index.js"), "exports.Bolt = class Own {};");
  assert.equal(importAndRequire(dir, SUPPLY), "Own true\n");
});
