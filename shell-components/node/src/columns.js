/** @import { Value } from "../types/index.js" */
/** @import { Tuple } from "./tuple.js" */

/** Consecutive inputs of one stream from one component, by column. */
class Columns {
  #inputs;

  /** @param {readonly Tuple[]} inputs at least one */
  constructor(inputs) {
    const [{ component, stream, values }] = inputs;
    this.component = component;
    this.stream = stream;
    this.length = inputs.length;
    this.columns = values.map((_, i) => inputs.map((input) => input.values[i]));
    this.#inputs = inputs;
  }

  /**
   * @param {string} name
   * @returns {Value[]}
   */
  get(name) {
    return this.#inputs.map((input) => input.get(name));
  }
}

module.exports = { Columns };
