const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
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

test("protobufjs is found in the script's project, and asked for only when it is needed", (t) => {
  const library = tempDir(t);
  fs.cpSync(path.join(LIBRARY, "src"), library, { recursive: true });
  const project = tempDir(t);
  const script = path.join(project, "main.js");
  fs.writeFileSync(script, `new (require(${JSON.stringify(library)}).Bolt)().run();`);
  const run = (CONCH_FRAMING) => {
    const options = { cwd: library, env: { CONCH_FRAMING }, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.execPath, [script], options);
    return `${status}${stdout} ${stderr}`;
  };
  const advice = /^1 the protobuf framing needs .*npm install protobufjs@8\n$/;
  assert.equal(run("json"), "0 ");
  assert.match(run("protobuf"), advice);

  const installed = path.join(project, "node_modules/protobufjs");
  fs.mkdirSync(installed, { recursive: true });
  fs.writeFileSync(path.join(installed, "minimal.js"), "exports.Writer = class Old {};");
  assert.match(run("protobuf"), advice);

  fs.rmSync(installed, { recursive: true });
  fs.symlinkSync(path.join(LIBRARY, "node_modules/protobufjs"), installed);
  assert.equal(run("protobuf"), "0 ");
});

test("the repository's own package.json offers what the library's does", () => {
  const read = (file) => fs.readFileSync(path.join(LIBRARY, file), "utf8");
  const library = JSON.parse(read("package.json"));
  const root = JSON.parse(read("../../package.json").replaceAll("shell-components/node/", ""));
  const shared = ["name", "version", "main", "types", "exports", "engines", "dependencies"];
  for (const key of [...shared, "peerDependencies", "peerDependenciesMeta"]) {
    assert.deepEqual(root[key], library[key], key);
  }
});
