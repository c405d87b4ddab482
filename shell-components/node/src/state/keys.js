const { decimalKey } = require("../protocol/codecs/decimals.js");
const { ValueWriter } = require("../protocol/codecs/value-writer.js");
const { Refusal } = require("../protocol/streams/refusal.js");
const { required } = require("../protocol/streams/types.js");
const { isLeaf, stateCells, valueText } = require("./text.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Offer, Type } from "../protocol/types.js" */

/** Makes keys compare by value, and as they will when the host gives them back. */
class Keys {
  #types;
  #checks;
  #offer;

  /** @param {Offer} offer */
  constructor(offer) {
    this.#offer = offer;
    this.#types = offer.state?.key ?? [];
    const writer = new ValueWriter(stateCells, offer.records, offer.maxDepth);
    this.#checks = (this.#types.length > 0 ? this.#types : ["any"]).map((type) =>
      writer.forType(/** @type {Type} */ (type)),
    );
    const types = this.#types;
    /** Whether a string that is a whole key has other spellings. */
    this.isDecimal = types.length === 1 && required(types[0]) === "decimal";
    /** @type {((keys: Value[]) => string) | undefined} A decimal is tagged, though it is a string. */
    this.listText = JSON.stringify(types).includes('"decimal"')
      ? (keys) => `[${keys.map((key) => this.#text(key))}]`
      : undefined;
  }

  /** @param {Value} key */
  #text(key) {
    const types = this.#types;
    if (!Array.isArray(key)) return typedText(key, types[0]);
    return `[${key.map((part, i) => typedText(part, types[i] ?? "any"))}]`;
  }

  /**
   * The one form of all the keys that are equal to this one.
   * @param {Value} key
   * @returns {Value}
   */
  normal(key) {
    const types = this.#types;
    if (!Array.isArray(key)) return this.#normal(key, types[0] ?? "any", 0);
    const parts = this.parts(key);
    return types.length === 1 && parts.length === 1 ? parts[0] : parts;
  }

  /**
   * A key may go on past the grouping's columns, with values of any type.
   * @param {Value[]} key
   */
  parts(key) {
    return key.map((part, i) => this.#normal(part, this.#types[i] ?? "any", 0));
  }

  /**
   * A text that is the same for all keys which begin with the same columns of the grouping.
   * @param {Value} key
   */
  group(key) {
    return valueText(this.parts(Array.isArray(key) ? key.slice(0, this.#types.length) : [key]));
  }

  /**
   * Refuses a key that does not begin with the types of the grouping's columns.
   * @param {Value} key
   */
  check(key) {
    const checks = this.#checks;
    const parts = Array.isArray(key) && this.#types.length > 0 ? key : [key];
    if (parts.length < checks.length) {
      throw Refusal.expected(`an array of the grouping's ${checks.length} columns`, key);
    }
    for (let i = 0; i < checks.length; i++) checks[i](parts[i], 0);
  }

  /**
   * @param {Value} value
   * @param {Type} type
   * @param {number} depth
   * @returns {Value}
   */
  #normal(value, type, depth) {
    if (typeof type === "object" && "optional" in type) {
      return this.#normal(value, type.optional, depth);
    }
    if (type === "decimal" && value !== null) return decimalKey(value);
    if (typeof value === "number") {
      if (type === "float") return Math.fround(value);
      // A grouping can send -0.0 and 0.0 to different tasks, so they have to stay two keys.
      return this.#types.length > 0 && type !== "int" && type !== "long" ? value : value + 0;
    }
    if (typeof value === "bigint")
      return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    if (typeof value !== "object" || value === null || isLeaf(value)) return value;
    if (depth >= this.#offer.maxDepth) throw new Refusal("it is nested too deep");
    const inner = typeof type === "string" || "record" in type ? "any" : Object.values(type)[0];
    if (Array.isArray(value)) return value.map((item) => this.#normal(item, inner, depth + 1));
    if (Object.getPrototypeOf(value) !== Object.prototype) {
      throw Refusal.expected("a value that a tuple can hold", value);
    }
    const members =
      typeof type === "object" && "record" in type && this.#offer.records[type.record];
    /** @type {Map<string, Type>} */
    const types = new Map((members || []).map((member) => [member.name, member.type]));
    const names = [...new Set([...Object.keys(value), ...types.keys()])].sort();
    return Object.fromEntries(
      names.map((name) => [
        name,
        this.#normal(value[name] ?? null, types.get(name) ?? inner, depth + 1),
      ]),
    );
  }
}

/**
 * @param {Value} column
 * @param {Type} declared
 * @returns {string}
 */
function typedText(column, declared) {
  const type = required(declared);
  if (column === null) return "null";
  if (type === "decimal") return `{"$decimal":"${column}"}`;
  if (typeof type === "string" || !("list" in type)) return valueText(column);
  return `[${column.map((/** @type {Value} */ item) => typedText(item, type.list))}]`;
}

module.exports = { Keys };
