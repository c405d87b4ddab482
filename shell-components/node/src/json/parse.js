/** @import { Value } from "../../types/index.js" */

// An integer of 16 digits or more. It can match inside a string too, which only costs time.
const MAYBE_UNSAFE = /[[,:\s-]\d{16,}[,\]}\s]/;

/**
 * JSON.parse, except that an integer beyond 2^53 becomes an exact BigInt.
 * @param {string} text an object or an array
 * @returns {Value}
 */
function parseExactly(text) {
  const rounded = JSON.parse(text);
  if (!MAYBE_UNSAFE.test(text)) return rounded;
  const quoted = quoteLongIntegers(text);
  return quoted.length === text.length ? rounded : restore(rounded, JSON.parse(quoted));
}

/** @param {string} text valid JSON */
function quoteLongIntegers(text) {
  const token = /"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
  let quoted = "";
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') {
      token.lastIndex = endOfString(text, token.lastIndex);
    } else {
      quoted += `${text.slice(copied, match.index)}"${match[0]}"`;
      copied = token.lastIndex;
    }
  }
  return quoted + text.slice(copied);
}

/**
 * @param {string} text
 * @param {number} start just after an opening quote
 */
function endOfString(text, start) {
  let at = start;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

/**
 * Where one parse has a number and the other a string, the string holds the exact digits.
 * @param {Value} rounded
 * @param {Value} quoted
 * @returns {Value}
 */
function restore(rounded, quoted) {
  if (typeof rounded === "number") {
    return typeof quoted === "string" && !Number.isSafeInteger(rounded) ? BigInt(quoted) : rounded;
  }
  if (typeof rounded === "object" && rounded !== null) {
    for (const key of Array.isArray(rounded) ? rounded.keys() : Object.keys(rounded)) {
      rounded[key] = restore(rounded[key], quoted[key]);
    }
  }
  return rounded;
}

module.exports = { parseExactly };
