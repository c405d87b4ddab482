const MAX_PLACE_LENGTH = 200;

/** Why an emit cannot be sent exactly. */
class Refusal extends Error {
  /** The way from the field to the value at fault, such as `.tags[2]`. */
  place = "";
  /** @type {string | undefined} The emit's stream, where its options may not name it. */
  stream;

  /**
   * Adds a step to the front of a refusal's place, as it passes out of a nested value.
   * @param {unknown} error
   * @param {string | number} step
   */
  static within(error, step) {
    if (error instanceof Refusal) {
      error.place = (typeof step === "number" ? `[${step}]` : `.${step}`) + error.place;
    }
    return error;
  }

  /**
   * @param {unknown} value
   * @param {string} wanted
   */
  static expected(wanted, value) {
    return new Refusal(`expected ${wanted}, got ${describe(value)}`);
  }

  get reason() {
    if (!this.place) return this.message;
    return `field '${this.place.slice(1, MAX_PLACE_LENGTH)}': ${this.message}`;
  }
}

/** @param {unknown} value */
function describe(value) {
  if (value === null || value === undefined || typeof value === "number") return String(value);
  if (typeof value === "object") return `an instance of ${value.constructor?.name ?? "Object"}`;
  return `a ${typeof value}`;
}

module.exports = { Refusal };
