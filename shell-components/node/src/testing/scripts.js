const { realpathSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { Bolt } = require("../bolt.js");
const { Spout } = require("../spout.js");

/** @import { Value } from "../../types/index.js" */

let loads = 0;
/** @type {Promise<unknown>} */
let previous = Promise.resolve();

/**
 * Gets the component out of a script that would run it.
 * @param {string | URL} script
 * @returns {Promise<Value>}
 */
function load(script) {
  // One at a time, since each replaces `run`.
  const loading = previous.then(() => execute(realpathSync(script)));
  previous = loading.catch(() => {});
  return loading;
}

/** @param {string} path */
async function execute(path) {
  const runs = [Bolt.prototype.run, Spout.prototype.run];
  /** @type {(Bolt | Spout)[]} */
  const components = [];
  /** @this {Bolt | Spout} */
  function keep() {
    components.push(this);
  }
  [Bolt.prototype.run, Spout.prototype.run] = [keep, keep];
  try {
    // CommonJS remembers a script by its path, and ES modules by its URL.
    delete require.cache[path];
    await import(`${pathToFileURL(path)}?load=${++loads}`);
  } finally {
    [Bolt.prototype.run, Spout.prototype.run] = runs;
  }
  if (components.length === 0) {
    throw new Error(`${path} did not call run(); if it has a main guard, import its class instead`);
  }
  return components[0];
}

module.exports = { load };
