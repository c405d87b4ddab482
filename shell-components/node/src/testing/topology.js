const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { text } = require("node:stream/consumers");
const { fileURLToPath } = require("node:url");
const { parseExactly } = require("../protocol/json/parse.js");

/** @import { Value } from "../../types/index.js" */
/** @import { TopologyOptions, TopologyRun } from "../../types/testing.js" */

class TopologyError extends Error {
  /** @override */
  name = "TopologyError";
}

/**
 * Runs a whole topology file for a test. The work is done by `conch run --rows`.
 * @param {string | URL} file
 * @param {TopologyOptions} options
 * @returns {Promise<TopologyRun>}
 */
async function runTopology(file, { inputs = {}, vars = {}, timeout = 60_000, throws = true } = {}) {
  const rows = toJson(inputs);
  const conch = spawn("conch", [
    ...["run", "--rows=-", `--for=${Math.round(timeout)}ms`],
    ...Object.entries(vars).map(([name, value]) => `--var=${name}=${value}`),
    ...["--", file instanceof URL ? fileURLToPath(file) : file],
  ]);
  await once(conch, "spawn").catch((cause) => {
    throw new TopologyError("conch is not on the PATH; run the tests with 'conch exec'", { cause });
  });
  // If it ends without reading the rows, its log says why.
  conch.stdin.on("error", () => {}).end(rows);
  const [out, log, [status]] = await Promise.all([
    text(conch.stdout),
    text(conch.stderr),
    once(conch, "close"),
  ]);
  if (out === "" || (throws && status !== 0)) throw new TopologyError(log);
  const emits = parseExactly(out);
  return {
    ok: status === 0,
    log,
    emitted: (component, stream) => emitted(emits, component, stream),
  };
}

/**
 * @param {Value} emits
 * @param {string} component
 * @param {string} [stream]
 */
function emitted(emits, component, stream) {
  const streams = choose(emits, component, "the topology has no component");
  return (stream === undefined ? Object.keys(streams) : [stream]).flatMap((name) => {
    const records = choose(streams, name, `'${component}' has no stream`);
    if (typeof records !== "string") return records;
    throw new TopologyError(`cannot read the stream '${name}' of '${component}': ${records}`);
  });
}

/**
 * @param {Value} options
 * @param {string} name
 * @param {string} complaint
 */
function choose(options, name, complaint) {
  if (Object.hasOwn(options, name)) return options[name];
  throw new RangeError(`${complaint} '${name}', only [${Object.keys(options)}]`);
}

/**
 * Spells a value as a `jsonl` file does. JSON.stringify has no BigInt and no NaN.
 * @param {Value} value
 * @returns {string}
 */
function toJson(value) {
  if (typeof value === "bigint" || typeof value === "number") return String(value);
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  if (typeof value !== "object" || value === null || value.toJSON) {
    return JSON.stringify(value ?? null);
  }
  if (Symbol.iterator in value && !(value instanceof Map)) return `[${[...value].map(toJson)}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, each]) => `${JSON.stringify(String(key))}:${toJson(each)}`)}}`;
}

module.exports = { runTopology, TopologyError };
