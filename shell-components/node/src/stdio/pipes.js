const { writeSync } = require("node:fs");
const { inspect } = require("node:util");

/** @import { Value } from "../../types/index.js" */

const STDOUT = 1;
const STDERR = 2;
const HOST_CHECK_MILLIS = 500;
const never = new Int32Array(new SharedArrayBuffer(4));

/** The link to a host at the other end of standard input and output. */
class Pipes {
  #isBroken = false;
  /** @type {NodeJS.Timeout | undefined} */
  #hostCheck;
  #host = process.ppid;

  constructor() {
    // Node makes pipes non-blocking. Blocking wakes the moment that the host has made room.
    /** @type {Value} */ (process.stdout)._handle?.setBlocking?.(true);
  }

  /** @param {string} data */
  write(data) {
    if (this.#isBroken) return;
    try {
      writeAll(STDOUT, data);
    } catch (error) {
      this.#isBroken = true;
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      this.close(code === "EPIPE" || code === "ECONNRESET" ? undefined : { error });
    }
  }

  /** @param {boolean} paused */
  throttle(paused) {
    if (paused === (this.#hostCheck !== undefined)) return;
    clearInterval(this.#hostCheck);
    this.#hostCheck = undefined;
    if (!paused) {
      process.stdin.resume();
      return;
    }
    process.stdin.pause();
    // A paused stream does not report its end.
    this.#hostCheck = setInterval(() => {
      if (process.ppid !== this.#host) this.close();
    }, HOST_CHECK_MILLIS);
  }

  /** @param {{error: unknown}} [failure] */
  close(failure) {
    if (failure) writeAll(STDERR, `${inspect(failure.error)}\n`);
    process.exit(failure ? 1 : 0);
  }
}

/**
 * A stream's write would wait for the event loop, which a synchronous handler holds up.
 * @param {number} descriptor
 * @param {string} text
 */
function writeAll(descriptor, text) {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(never, 0, 0, 1);
    }
  }
}

module.exports = { Pipes };
