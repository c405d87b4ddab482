const { Refusal } = require("../streams/refusal.js");

/** @import { Cell } from "../protocol.js" */

/**
 * What the host sent for each Date that could not hold all of it, so that a relay loses nothing.
 * @type {WeakMap<Date, {time: number, cell: Cell}>}
 */
const originals = new WeakMap();

/**
 * @param {Date} date
 * @param {Cell} cell
 */
function keepOriginal(date, cell) {
  originals.set(date, { time: date.getTime(), cell });
}

/**
 * The cell that was kept for a Date, unless it has changed since. Refuses any other invalid Date.
 * @param {Date} date
 * @returns {Cell | undefined}
 */
function originalOf(date) {
  const time = date.getTime();
  const original = originals.get(date);
  if (original && Object.is(original.time, time)) return original.cell;
  if (Number.isNaN(time)) throw new Refusal("the Date is invalid");
  return undefined;
}

/**
 * Java writes a year outside 0..9999 with as few digits as it needs; JavaScript wants six.
 * @param {string} text
 */
function parseDate(text) {
  return new Date(text.replace(/^([+-])(\d+)/, (_, sign, year) => sign + year.padStart(6, "0")));
}

/**
 * Copies a Date, with what was kept for it, or bytes.
 * @param {Date | Uint8Array} leaf
 * @returns {Date | Uint8Array}
 */
function copyLeaf(leaf) {
  if (!(leaf instanceof Date)) return Buffer.from(leaf);
  const copy = new Date(leaf);
  const original = originals.get(leaf);
  if (original) originals.set(copy, original);
  return copy;
}

module.exports = { copyLeaf, keepOriginal, originalOf, parseDate };
