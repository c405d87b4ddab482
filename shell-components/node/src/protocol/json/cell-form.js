const {
  checkBytes,
  checkFloat,
  checkInt,
  checkLong,
  checkTimestamp,
} = require("../codecs/checks.js");
const { parseInstant } = require("../codecs/dates.js");
const { Refusal } = require("../streams/refusal.js");
const { JsonText, listCell, mapCell, sizeBound } = require("./cells.js");
const { writeTimestamp } = require("./timestamps.js");

/** @import { CellForm } from "../types.js" */

/** @param {unknown} value */
function double(value) {
  if (typeof value !== "number") throw Refusal.expected("a number", value);
  // JSON.stringify would write null.
  if (!Number.isFinite(value)) return new JsonText(String(value));
  // JSON.stringify would write these as integers, and not the same ones.
  if (Object.is(value, -0)) return new JsonText("-0.0");
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return new JsonText(value.toExponential());
  return value;
}

/** @param {unknown} value */
function float(value) {
  if (typeof value !== "number" || Math.abs(value) < 2 ** 24) return double(value);
  checkFloat(value);
  // The host would not round a number that is written as an integer.
  return new JsonText(value.toExponential());
}

/** @param {number | bigint} value */
function integer(value) {
  return typeof value === "bigint" ? new JsonText(String(value)) : value;
}

/** @type {CellForm} */
const jsonCells = {
  scalars: {
    double,
    float,
    int: (value) => integer(checkInt(value)),
    long: (value) => integer(checkLong(value)),
    bytes(value) {
      const { buffer, byteOffset, byteLength } = checkBytes(value);
      return new JsonText(`"${Buffer.from(buffer, byteOffset, byteLength).toString("base64")}"`);
    },
    timestamp(value) {
      const checked = checkTimestamp(value);
      // The host checks the text.
      return typeof checked === "string" ? checked : writeTimestamp(checked);
    },
  },
  bigInt: integer,
  list: listCell,
  map: mapCell,
  other(value) {
    if (value instanceof Date) throw new Refusal("a Date needs a field of type timestamp");
    if (value instanceof Uint8Array) throw new Refusal("a Buffer needs a field of type bytes");
    throw Refusal.expected("a value with a JSON form", value);
  },
  sizeBound,
};

/** @type {CellForm} For a bolt with state, which can leave no check to the host. */
const checkedJsonCells = {
  ...jsonCells,
  scalars: {
    ...jsonCells.scalars,
    timestamp(value) {
      if (typeof value !== "string") return jsonCells.scalars.timestamp(value);
      const { seconds, nanos } = parseInstant(value);
      return new Date(seconds * 1000)
        .toISOString()
        .replace(/\d{3}Z$/, `${String(nanos).padStart(9, "0")}Z`);
    },
  },
};

module.exports = { checkedJsonCells, jsonCells };
