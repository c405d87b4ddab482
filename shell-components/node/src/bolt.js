const { ATTACH, Component, RUNNER, running, SESSION } = require("./component.js");
const { quote, startError } = require("./errors.js");
const { BoltRunner } = require("./runtime/bolt-runner.js");
const { ConcurrentRunner } = require("./runtime/concurrent-runner.js");
const { serve } = require("./runtime/stdio/serve.js");

/** @import { BoltEmitOptions, Tuple, Value, Values } from "../types/index.js" */
/** @import { Session } from "./runtime/session.js" */

const MAX_CONCURRENCY = 100_000;

class Bolt extends Component {
  autoAck = true;
  autoAnchor = true;
  autoFail = true;
  concurrency = 1;
  /** @type {BoltRunner | undefined} */
  [RUNNER];

  /**
   * @param {Tuple} _tuple
   * @returns {unknown}
   */
  process(_tuple) {
    throw new Error(`${this.constructor.name} has no process(tuple) method`);
  }

  /**
   * @param {Tuple} _tick
   * @returns {unknown}
   */
  processTick(_tick) {
    return undefined;
  }

  /**
   * @param {Value} _key
   * @param {Date} _at
   * @returns {unknown}
   */
  processTimer(_key, _at) {
    throw new Error(`${this.constructor.name} has no processTimer(key, at) method`);
  }

  /** @param {Date} at */
  setTimer(at) {
    running(this[RUNNER]).setTimer(at);
  }

  /**
   * @param {Values} values
   * @param {BoltEmitOptions} [options]
   * @returns {Value}
   */
  emit(values, options) {
    return running(this[RUNNER]).emit(values, options);
  }

  /** @param {Tuple} tuple */
  ack(tuple) {
    running(this[RUNNER]).ack(tuple);
  }

  /** @param {Tuple} tuple */
  fail(tuple) {
    running(this[RUNNER]).fail(tuple);
  }

  run() {
    serve(this, "bolt");
  }

  /** @param {Session} session */
  [ATTACH](session) {
    const { concurrency } = this;
    if (!(Number.isInteger(concurrency) && concurrency >= 1 && concurrency <= MAX_CONCURRENCY)) {
      throw startError(
        `${this.constructor.name}.concurrency must be a whole number from 1 to ${MAX_CONCURRENCY}, not ${quote(concurrency)}`,
      );
    }
    this[SESSION] = session;
    this[RUNNER] = new (concurrency > 1 ? ConcurrentRunner : BoltRunner)(this, session);
    return this[RUNNER];
  }
}

module.exports = { Bolt };
