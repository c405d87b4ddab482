/** @import { Value } from "../../../types/index.js" */

/**
 * JSON.parse, except that an integer beyond 2^53 becomes an exact BigInt, and that NaN, Infinity
 * and -Infinity are numbers.
 * @param {string} text an object or an array
 * @returns {Value}
 */
function parseExactly(text) {
  let rounded;
  try {
    rounded = JSON.parse(text);
    if (!hasHugeNumber(rounded)) return rounded;
  } catch {
    // Any number will do in their place, if it sends `restore` to the quoted word.
    rounded = JSON.parse(replaceTokens(text, /"|NaN|Infinity/g, () => "1e999"));
  }
  const inexact = /"|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
  const quoted = replaceTokens(text, inexact, (token) => `"${token}"`);
  return quoted.length === text.length ? rounded : restore(rounded, JSON.parse(quoted));
}

/**
 * Looks at values and not at text, so that a long string costs nothing.
 * @param {Value} value
 * @returns {boolean}
 */
function hasHugeNumber(value) {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      if (typeof value[i] !== "string" && hasHugeNumber(value[i])) return true;
    }
  } else {
    for (const key in value) if (hasHugeNumber(value[key])) return true;
  }
  return false;
}

/**
 * Replaces what is outside strings.
 * @param {string} text
 * @param {RegExp} token also matches a quote
 * @param {(token: string) => string} replace
 */
function replaceTokens(text, token, replace) {
  let replaced = "";
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') {
      token.lastIndex = endOfString(text, token.lastIndex);
    } else {
      replaced += text.slice(copied, match.index) + replace(match[0]);
      copied = token.lastIndex;
    }
  }
  return replaced + text.slice(copied);
}

/**
 * @param {string} text
 * @param {number} start just after an opening quote
 */
function endOfString(text, start) {
  let at = start;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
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
    if (typeof quoted !== "string" || Number.isSafeInteger(rounded)) return rounded;
    return /\d/.test(quoted) ? BigInt(quoted) : Number(quoted);
  }
  if (typeof rounded === "object" && rounded !== null) {
    for (const key of Array.isArray(rounded) ? rounded.keys() : Object.keys(rounded)) {
      rounded[key] = restore(rounded[key], quoted[key]);
    }
  }
  return rounded;
}

module.exports = { parseExactly };
