/** Thrown by a handler whose input is not at fault. It is documented in types/index.d.ts. */
class Retry extends Error {
  name = "Retry";

  /** @param {string | Error} [reason] */
  constructor(reason = "no reason was given") {
    super(reason instanceof Error ? reason.message : reason);
  }
}

module.exports = { Retry };
