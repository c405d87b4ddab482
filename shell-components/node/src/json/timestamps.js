const { Refusal } = require("../streams/refusal.js");

/**
 * The host's text for each Date that could not hold all of it, so that a relay loses nothing.
 * @type {WeakMap<Date, {time: number, text: string}>}
 */
const originals = new WeakMap();

/** @param {string} text */
function readTimestamp(text) {
  // Java writes a year outside 0..9999 with as few digits as it needs; JavaScript wants six.
  const date = new Date(text.replace(/^([+-])(\d+)/, (_, sign, y) => sign + y.padStart(6, "0")));
  const time = date.getTime();
  if (/\.\d{4}/.test(text) || Number.isNaN(time)) originals.set(date, { time, text });
  return date;
}

/** @param {Date} date */
function writeTimestamp(date) {
  const time = date.getTime();
  const original = originals.get(date);
  if (original && Object.is(original.time, time)) return original.text;
  if (Number.isNaN(time)) throw new Refusal("the Date is invalid");
  return date.toISOString();
}

module.exports = { readTimestamp, writeTimestamp };
