const { Refusal } = require("../streams/refusal.js");
const { JsonText } = require("./cells.js");
const { writeTimestamp } = require("./timestamps.js");

/** @import { Scalar } from "../protocol.js" */
/** @import { Cell } from "./cells.js" */

/** @param {unknown} value */
function string(value) {
  if (typeof value !== "string") throw Refusal.expected("a string", value);
  if (!value.isWellFormed()) throw new Refusal("the string has a lone surrogate");
  return value;
}

/**
 * @param {unknown} value
 * @returns {Cell}
 */
function double(value) {
  if (typeof value !== "number" || !Number.isFinite(value)) {
    throw Refusal.expected("a finite number", value);
  }
  // JSON.stringify would write these as integers, and not the same ones.
  if (Object.is(value, -0)) return new JsonText("-0.0");
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return new JsonText(value.toExponential());
  return value;
}

/**
 * @param {number} bits
 * @returns {(value: unknown) => Cell}
 */
function integer(bits) {
  const limit = 2 ** (bits - 1);
  return (value) => {
    if (typeof value !== "bigint" && !(typeof value === "number" && Number.isInteger(value))) {
      throw Refusal.expected("an integer", value);
    }
    if (value < -limit || value >= limit) throw new Refusal(`the integer exceeds ${bits} bits`);
    if (typeof value === "bigint") return new JsonText(String(value));
    if (Number.isSafeInteger(value)) return value;
    throw new Refusal(`${value} is beyond 2^53 and may have been rounded; use a BigInt`);
  };
}

/** @type {Record<Exclude<Scalar, "any">, (value: unknown) => Cell>} */
const scalarWriters = {
  string,
  double,
  float: double,
  int: integer(32),
  long: integer(64),
  bool(value) {
    if (typeof value !== "boolean") throw Refusal.expected("a boolean", value);
    return value;
  },
  bytes(value) {
    if (!(value instanceof Uint8Array)) throw Refusal.expected("a Buffer or Uint8Array", value);
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    return new JsonText(`"${bytes.toString("base64")}"`);
  },
  timestamp(value) {
    if (value instanceof Date) return writeTimestamp(value);
    // Text is the way to give more than milliseconds. The host checks it.
    if (typeof value === "string") return string(value);
    throw Refusal.expected("a Date or an ISO-8601 string", value);
  },
};

module.exports = { scalarWriters };
