const { copyLeaf } = require("./protocol/codecs/dates.js");
const { Tuple } = require("./tuple.js");

/** @import { Value } from "../types/index.js" */

/** Inputs of one stream from one component, by column. */
class Columns {
  #source;

  /** @param {readonly Tuple[]} inputs at least one */
  constructor(inputs) {
    const [first] = inputs;
    this.#source = Tuple.sourceOf(first);
    this.component = first.component;
    this.stream = first.stream;
    this.length = inputs.length;
    // Copies, so that a handler which changes a value and then throws does not spoil the next try.
    this.columns = first.values.map((_, i) => inputs.map(({ values }) => copy(values[i])));
  }

  /**
   * @param {string} name
   * @returns {Value[]}
   */
  get(name) {
    const { columns, length } = this;
    const position = this.#source.columns.findIndex((column) => column.name === name);
    if (position >= 0) return columns[position];
    const valuesAt = (/** @type {number} */ row) => columns.map((column) => column[row]);
    return Array.from({ length }, (_, row) => this.#source.valueNamed(name, valuesAt(row)));
  }
}

/**
 * Not structuredClone, which is slow, and would lose a Buffer's class and a Date's finer digits.
 * @param {Value} value
 * @returns {Value}
 */
function copy(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copy);
  if (value instanceof Date || value instanceof Uint8Array) return copyLeaf(value);
  const record = { ...value };
  for (const key of Object.keys(record)) record[key] = copy(record[key]);
  return record;
}

module.exports = { Columns };
