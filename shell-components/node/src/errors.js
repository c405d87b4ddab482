// Errors reach Storm's UI, and tuples hold such things as card numbers. So the library's own errors
// quote no value, and only a session whose user has asked for values puts them in.

const { inspect } = require("node:util");

const MAX_CAUSES = 8;

/** @type {WeakMap<object, string>} */
const messagesWithValues = new WeakMap();

/**
 * @template {Error} E
 * @param {E} error
 * @param {string} message the same message, with the values in it
 */
function withValues(error, message) {
  messagesWithValues.set(error, message);
  return error;
}

/**
 * Gives one of the library's errors its message with values.
 * @param {unknown} error
 */
function revealValues(error) {
  if (!(error instanceof Error)) return;
  const message = messagesWithValues.get(error);
  if (message === undefined) return;
  messagesWithValues.delete(error);
  error.stack = error.stack?.replace(error.message, () => message);
  error.message = message;
}

/** @param {unknown} value */
function quote(value) {
  return inspect(value, { breakLength: Number.POSITIVE_INFINITY, maxStringLength: 200 });
}

/**
 * What kind of value this is, in words that give nothing of it away.
 * @param {unknown} value
 */
function kindOf(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "object") return `an instance of ${value.constructor?.name ?? "Object"}`;
  if (typeof value !== "number" || Number.isInteger(value)) return `a ${typeof value}`;
  return Number.isFinite(value) ? "a fraction" : String(value);
}

/**
 * @param {string} start the words before the value
 * @param {unknown} value
 */
function wrongArgument(start, value) {
  return withValues(new TypeError(`${start} ${kindOf(value)}`), `${start} ${quote(value)}`);
}

/**
 * A fault in how a component is declared, for which a call stack would show only the library.
 * @param {string} message
 */
function startError(message) {
  return Object.assign(new TypeError(message), { stack: message });
}

/**
 * An exception's text and causes, without its properties: those often hold a whole request.
 * @param {unknown} error
 * @returns {string}
 */
function textOf(error, depth = 0) {
  if (!(error instanceof Error)) return typeof error === "string" ? error : inspect(error);
  const causes = [error.cause ?? [], error instanceof AggregateError ? error.errors : []].flat();
  const shown = depth < MAX_CAUSES ? causes.filter((cause) => cause instanceof Error) : [];
  const own = error.stack?.includes(error.message) ? error.stack : `${error}\n${error.stack ?? ""}`;
  return [own, ...shown.map((cause) => textOf(cause, depth + 1))].join("\nCaused by: ");
}

module.exports = { kindOf, quote, revealValues, startError, textOf, withValues, wrongArgument };
