const { Bolt } = require("./bolt.js");
const { ATTACH, RUNNER, running } = require("./component.js");
const { startError } = require("./errors.js");
const { mustAwait } = require("./runtime/handlers.js");

/** @import { Tuple, Value } from "../types/index.js" */
/** @import { Session } from "./runtime/session.js" */

class BatchingBolt extends Bolt {
  ticksBetweenBatches = 1;
  #ticks = 0;
  /** @type {Map<unknown, Tuple[]>} */
  #batches = new Map();

  /**
   * @param {Tuple} _tuple
   * @returns {unknown}
   */
  groupKey(_tuple) {
    return null;
  }

  /**
   * @param {Value} _key
   * @param {Tuple[]} _tuples
   * @returns {unknown}
   */
  processBatch(_key, _tuples) {
    throw new Error(`${this.constructor.name} has no processBatch(key, tuples) method`);
  }

  /** @param {Tuple} tuple */
  process(tuple) {
    const key = this.groupKey(tuple);
    if (mustAwait(key)) return key.then((awaited) => this.#gather(awaited, tuple));
    return this.#gather(key, tuple);
  }

  /**
   * @param {unknown} key
   * @param {Tuple} tuple
   */
  #gather(key, tuple) {
    const batch = this.#batches.get(key);
    if (batch) batch.push(tuple);
    else this.#batches.set(key, [tuple]);
  }

  /** @param {Tuple} _tick */
  async processTick(_tick) {
    this.#ticks++;
    if (this.#ticks > this.ticksBetweenBatches) await this.#processGathered();
  }

  async #processGathered() {
    if (this.#batches.size === 0) return;
    const batches = this.#batches;
    this.#batches = new Map();
    this.#ticks = 0;
    for (const [key, tuples] of batches) {
      // The handler gets a copy: it may empty or reorder its array.
      await running(this[RUNNER]).processTogether(tuples, () =>
        this.processBatch(key, [...tuples]),
      );
    }
  }

  /** @param {Session} session */
  [ATTACH](session) {
    if (this.concurrency !== 1) {
      throw startError("a BatchingBolt cannot set concurrency: it takes one batch at a time");
    }
    const runner = super[ATTACH](session);
    runner.processGathered = () => this.#processGathered();
    return runner;
  }
}

module.exports = { BatchingBolt };
