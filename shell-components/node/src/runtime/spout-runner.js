const { performance } = require("node:perf_hooks");
const { mustAwait } = require("./handlers.js");
const { PATIENCE_MILLIS } = require("./session.js");

/** @import { Spout, SpoutEmitOptions } from "../../types/index.js" */
/** @import { Command, Row, Steps } from "../protocol/types.js" */
/** @import { Refusal } from "../protocol/streams/refusal.js" */
/** @import { Session } from "./session.js" */
/** @import { Unit } from "./unit.js" */

/** A source that takes longer is quiet: acks, and the end of the input, no longer wait for it. */
const QUIET_MILLIS = 250;
/** A synchronous call that takes longer has blocked. */
const BLOCKED_MILLIS = 50;
/** At the start, and after a call has blocked, this many emits each leave at once. */
const EAGER_EMITS = 256;
/** So many calls in a row may throw before the next is put off. */
const FREE_FAILURES = 3;
const MAX_BACK_OFF_MILLIS = 1000;

/** Calls a spout's handlers, and maps the user's ids to the integers that the host sees. */
class SpoutRunner {
  finished = false;
  isWaiting = false;
  #spout;
  #hasSentFinish = false;
  #emitted = 0;
  #emittedBeforeCall = 0;
  /** These two end the `next` in hand. Between commands, the limit is 0. */
  #limit = 0;
  #deadline = 0;
  #lastId = 0;
  /** @type {Map<number, unknown>} */
  #pending = new Map();
  /** Only for a spout with state. */
  #transactions;
  /** @type {number[]} The host's ids of the open handler's emits. */
  #handlerIds = [];
  #wasFinished = false;
  /** @type {Unit | undefined} The open handler of a spout with state. */
  #unit;
  /** Nothing can be sent while a call blocks, so one that may do so must find nothing unsent. */
  #eagerEmits = EAGER_EMITS;
  #failures = 0;
  #backOffUntil = 0;
  #hasInputEnded = false;
  #isGivenUp = false;
  /** @type {NodeJS.Timeout | undefined} */
  #quietTimer;
  /** Lets the command that waits for `nextTuple` go on. */
  #resume = () => {};

  /**
   * @param {Spout} spout
   * @param {Session} session
   */
  constructor(spout, session) {
    this.#spout = spout;
    this.session = session;
    this.#transactions = session.codec.transactions;
  }

  /**
   * @param {Command} command
   * @returns {Steps}
   */
  *handle(command) {
    if (command.kind === "next") {
      const limit = this.#emitted + command.room;
      yield* this.#settle(command.acks, "ack");
      yield* this.#settle(command.fails, "fail");
      yield* this.#produce(limit);
    } else if (command.kind === "activate" || command.kind === "deactivate") {
      try {
        this.#begin();
        const result = this.#spout[command.kind]();
        if (mustAwait(result)) yield this.#waitFor(result);
        this.#end();
      } catch (error) {
        this.#abandon(error, command.kind);
      }
    } else {
      throw new Error("this spout was sent a bolt's input");
    }
    const mayBeUndone = this.isWaiting && this.#transactions;
    if (this.finished && !mayBeUndone && !this.#hasSentFinish && this.session.isConch) {
      this.#hasSentFinish = true;
      this.session.codec.finish();
    }
    this.session.codec.worked();
    this.session.flush();
  }

  /**
   * @param {number[]} ranges
   * @param {"ack" | "fail"} handler
   * @returns {Steps}
   */
  *#settle(ranges, handler) {
    for (let i = 0; i < ranges.length; i += 2) {
      for (let hostId = ranges[i]; hostId < ranges[i] + ranges[i + 1]; hostId++) {
        const id = this.#pending.get(hostId);
        if (!this.#pending.delete(hostId)) continue;
        try {
          this.#begin();
          const result = this.#spout[handler](id);
          if (mustAwait(result)) yield this.#waitFor(result);
          this.#end();
        } catch (error) {
          this.#abandon(error, handler);
        }
        this.session.answerIfDue();
      }
    }
  }

  /**
   * @param {number} limit the count of emits at which the host's room is used up
   * @returns {Steps}
   */
  *#produce(limit) {
    const start = performance.now();
    if (start < this.#backOffUntil || this.#emitted >= limit || this.finished) return;
    this.#limit = limit;
    this.#deadline = start + PATIENCE_MILLIS;
    if (!this.isWaiting) this.#callWhileDue();
    if (this.isWaiting) yield this.#untilSettledOrQuiet();
    this.#limit = 0;
    clearTimeout(this.#quietTimer);
    this.#quietTimer = undefined;
  }

  #callWhileDue() {
    while (this.#emitted < this.#limit && !this.finished) {
      this.#emittedBeforeCall = this.#emitted;
      try {
        this.#begin();
        const result = this.#spout.nextTuple();
        if (mustAwait(result)) {
          this.isWaiting = true;
          Promise.resolve(this.#waitFor(result)).then(this.#onResolved, this.#onRejected);
          return;
        }
        this.#endCall();
      } catch (error) {
        return this.#failCall(error);
      }
      const now = performance.now();
      if (now > this.#deadline + BLOCKED_MILLIS) this.#eagerEmits = EAGER_EMITS;
      if (!this.#isDue(now)) return;
    }
  }

  /**
   * Whether another call should follow the one that has ended.
   * @param {number} now
   */
  #isDue(now) {
    return this.#emitted > this.#emittedBeforeCall && now <= this.#deadline;
  }

  /** @param {unknown} result */
  #onResolved = (result) => {
    try {
      mustAwait(result);
      if (!this.#isGivenUp) this.#endCall();
    } catch (error) {
      return this.#onRejected(error);
    }
    this.isWaiting = false;
    if (this.#isDue(performance.now())) this.#callWhileDue();
    if (!this.isWaiting) this.#resume();
  };

  /** @param {unknown} error */
  #onRejected = (error) => {
    // `close` may well have broken the source that it waited for.
    if (!this.#isGivenUp) this.#failCall(error);
    this.isWaiting = false;
    this.#resume();
  };

  #endCall() {
    this.#end();
    this.#failures = 0;
    if (!this.#transactions) return;
    if (this.#eagerEmits > 0) this.session.flush();
    else this.session.answerIfDue();
  }

  /** @param {unknown} error */
  #failCall(error) {
    this.#abandon(error, "nextTuple");
    const hasEmitted = !this.#transactions && this.#emitted > this.#emittedBeforeCall;
    this.#failures = hasEmitted ? 1 : this.#failures + 1;
    if (this.#failures <= FREE_FAILURES || this.session.isStepped) return;
    this.#backOffUntil = performance.now() + Math.min(2 ** this.#failures, MAX_BACK_OFF_MILLIS);
  }

  /** @returns {Promise<void>} */
  #untilSettledOrQuiet() {
    // With state, no other handler may run meanwhile, since each has to happen whole.
    if (!this.#transactions || this.#hasInputEnded) this.#startQuietTimer();
    return new Promise((resolve) => {
      this.#resume = resolve;
    });
  }

  #startQuietTimer() {
    if (this.session.isStepped) return;
    this.#quietTimer ??= setTimeout(() => {
      if (this.session.awaitsTaskIds) this.#quietTimer?.refresh();
      else this.#resume();
    }, QUIET_MILLIS);
  }

  stopWaiting() {
    this.#hasInputEnded = true;
    if (this.isWaiting) this.#startQuietTimer();
  }

  /** Gives up a call that still waits for its source. */
  // biome-ignore lint/correctness/useYield: it is a Runner's, and a bolt's has to wait
  *drain() {
    clearTimeout(this.#quietTimer);
    this.#isGivenUp = this.isWaiting;
    if (this.#isGivenUp) this.#undo();
  }

  /**
   * @param {Row | Refusal} row
   * @param {SpoutEmitOptions | undefined} options
   */
  send(row, options) {
    const id = options?.id ?? null;
    const hostId = id === null ? null : ++this.#lastId;
    const taskIds = this.session.emit(row, hostId, options);
    if (hostId !== null) {
      this.#pending.set(hostId, id);
      if (this.#transactions?.current) this.#handlerIds.push(hostId);
    }
    this.#emitted++;
    if (this.#eagerEmits > 0) {
      this.#eagerEmits--;
      this.session.flush();
    }
    return taskIds;
  }

  /**
   * The user's id of a pending tuple.
   * @param {number} hostId
   */
  idOf(hostId) {
    return this.#pending.get(hostId);
  }

  #begin() {
    if (!this.#transactions) return;
    this.#unit = this.#transactions.begin(null);
    this.#handlerIds = [];
    this.#wasFinished = this.finished;
  }

  /** @param {PromiseLike<unknown>} result of the open handler */
  #waitFor(result) {
    if (this.#unit) this.#transactions?.wait(this.#unit);
    return result;
  }

  #end() {
    if (this.#unit) this.#transactions?.end(this.#unit);
  }

  #undo() {
    if (!this.#unit) return;
    this.#transactions?.undo(this.#unit);
    for (const hostId of this.#handlerIds) this.#pending.delete(hostId);
    this.finished = this.#wasFinished;
  }

  /**
   * Reports a handler that threw and, with state, undoes it.
   * @param {unknown} error
   * @param {string} handler
   */
  #abandon(error, handler) {
    this.#undo();
    this.session.caught(`in ${handler}()`, error, []);
  }
}

module.exports = { SpoutRunner };
