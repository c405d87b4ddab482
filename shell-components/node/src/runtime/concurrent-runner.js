const { Tuple } = require("../tuple.js");
const { BoltRunner } = require("./bolt-runner.js");
const { mustAwait } = require("./handlers.js");

/** @import * as api from "../../types/index.js" */
/** @import { Steps } from "../protocol/types.js" */
/** @import { Session } from "./session.js" */
/** @typedef {{tuple?: Tuple, isDone: boolean, next?: Job}} Job An input, or else a heartbeat. */

/** Runs several of a bolt's handlers at once, and counts them as worked in their order of arrival. */
class ConcurrentRunner extends BoltRunner {
  #session;
  #store;
  /**
   * Each lane runs its jobs in turn, and takes one slot. So a busy key takes no more than that.
   * @type {Map<string | Job, Set<Job>>}
   */
  #lanes = new Map();
  /** @type {Job} The last that has been counted as worked. The others follow it, up to #newest. */
  #counted = { isDone: true };
  #newest = this.#counted;
  #onLaneEnd = () => {};

  /**
   * @param {api.Bolt} bolt
   * @param {Session} session
   */
  constructor(bolt, session) {
    super(bolt, session);
    this.concurrency = bolt.concurrency;
    this.#session = session;
    this.#store = session.codec.transactions?.store;
  }

  /**
   * @param {Tuple[]} tuples
   * @returns {Steps}
   */
  *processAll(tuples) {
    for (const tuple of tuples) {
      const job = this.#add({ tuple, isDone: false });
      const key = this.#keyOf(tuple);
      const name = key ?? (Tuple.isTick(tuple) ? "ticks" : job);
      const lane = this.#lanes.get(name);
      if (lane) {
        lane.add(job);
        continue;
      }
      // A stateful handler with no key may use all of the state.
      const isAlone = this.#store && key === undefined;
      yield* this.#untilFewerLanes(isAlone ? 1 : this.concurrency);
      drive(this.#runLane(name, job, key));
      if (isAlone) yield* this.drain();
    }
  }

  /** @returns {Steps} */
  drain() {
    return this.#untilFewerLanes(1);
  }

  /** Later inputs need not wait for the answer. */
  sync() {
    this.#add({ isDone: true });
    this.#countWorked();
  }

  worked() {
    // Its lane does this, since earlier handlers may still be running.
  }

  /** @param {Tuple} tuple */
  #keyOf(tuple) {
    if (!this.#store) return undefined;
    const columns = this.#session.groupings.keyOf(tuple);
    return columns && this.#store.groupOf(columns);
  }

  /** @param {Job} job */
  #add(job) {
    this.#newest.next = job;
    this.#newest = job;
    return job;
  }

  /**
   * @param {number} limit
   * @returns {Steps}
   */
  *#untilFewerLanes(limit) {
    while (this.#lanes.size >= limit) {
      yield new Promise((resolve) => {
        this.#onLaneEnd = () => resolve(undefined);
      });
    }
  }

  /**
   * @param {string | Job} name
   * @param {Job} first
   * @param {string | undefined} key
   * @returns {Steps}
   */
  *#runLane(name, first, key) {
    const lane = new Set([first]);
    this.#lanes.set(name, lane);
    for (const job of lane) {
      yield* super.processAll([/** @type {Tuple} */ (job.tuple)], key);
      lane.delete(job);
      job.isDone = true;
      this.#countWorked();
      this.#session.answerIfDue();
    }
    this.#lanes.delete(name);
    this.#onLaneEnd();
  }

  #countWorked() {
    for (let job = this.#counted.next; job?.isDone; job = job.next) {
      // A lane that stays busy refers to its first job, and must not keep all later ones alive.
      this.#counted.next = undefined;
      this.#counted = job;
      if (job.tuple) this.#session.codec.worked();
      else super.sync();
    }
  }
}

/** @param {Steps} steps */
async function drive(steps) {
  for (let step = steps.next(); !step.done; ) {
    try {
      mustAwait(await step.value);
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next();
  }
}

module.exports = { ConcurrentRunner };
