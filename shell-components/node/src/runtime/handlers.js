// What a component's handlers may be, and what they may return.

/** @import { Value } from "../../types/index.js" */

const HANDLERS = {
  bolt: ["process", "processTick", "processTimer", "processBatch", "processColumns", "groupKey"],
  spout: ["nextTuple", "ack", "fail", "activate", "deactivate"],
};
const ADVICE = "its body would never run: remove the *, and call this.emit() in place of yield";

/**
 * @param {Value} component
 * @param {"bolt" | "spout"} role
 */
function refuseGenerators(component, role) {
  for (const name of ["initialize", ...HANDLERS[role], "close"]) {
    if (component[name]?.[Symbol.toStringTag]?.endsWith("GeneratorFunction")) {
      throw new TypeError(`${component.constructor.name}.${name}() is a generator, so ${ADVICE}`);
    }
  }
}

/**
 * Whether a handler's result is still to come. Throws for a generator, which a wrapper can hide
 * from the check at the start.
 * @param {Value} result
 * @returns {result is PromiseLike<unknown>}
 */
function mustAwait(result) {
  if (typeof result !== "object" || result === null) return false;
  if (typeof result.then === "function") return true;
  if (!result[Symbol.toStringTag]?.endsWith("Generator")) return false;
  throw new TypeError(`the handler returned a generator, so ${ADVICE}`);
}

module.exports = { mustAwait, refuseGenerators };
