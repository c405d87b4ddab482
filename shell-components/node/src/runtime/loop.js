const { mustAwait } = require("./handlers.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Lifecycle, Link, Runner, Steps } from "../protocol/types.js" */
/** @import { Session } from "./session.js" */

/** Storm's own host sends without limit, so reading stops when this much is waiting. */
const MAX_WAITING_MESSAGES = 1024;
const MAX_WAITING_BYTES = 16 << 20;

/** Works through the host's messages in order, and pauses only for a handler's promise. */
class Loop {
  #session;
  #runner;
  #link;
  #steps;
  /** @type {Value[]} */
  #inbox = [];
  #inboxBytes = 0;
  #isWaiting = false;
  /** @type {((hasFailed: boolean) => void) | undefined} Set once the input has ended. */
  #onClosed;

  /**
   * @param {Session} session
   * @param {Runner} runner
   * @param {Link} link
   * @param {Lifecycle} lifecycle
   */
  constructor(session, runner, link, lifecycle) {
    this.#session = session;
    this.#runner = runner;
    this.#link = link;
    this.#steps = this.#work(lifecycle);
  }

  /**
   * @param {Value[]} messages
   * @param {number} [bytes] how many were read
   */
  receive(messages, bytes = 0) {
    this.#inboxBytes += bytes;
    for (const message of messages) {
      // Task ids skip the queue: the handler at its head may be waiting for them.
      if (Array.isArray(message)) this.#session.receiveTaskIds(message);
      else this.#inbox.push(message);
    }
    if (!this.#isWaiting) {
      this.#session.wake();
      this.#resume();
    }
    const { length } = this.#inbox;
    if (this.#session.isConch || length === 0 || this.#session.awaitsTaskIds) return;
    if (length > MAX_WAITING_MESSAGES || this.#inboxBytes > MAX_WAITING_BYTES) {
      this.#link.throttle(true);
    }
  }

  /**
   * Closes the component once the messages that have arrived are done.
   * @param {(hasFailed: boolean) => void} onClosed
   */
  end(onClosed) {
    this.#onClosed = onClosed;
    this.#session.endTaskIds();
    this.#runner.stopWaiting?.();
    this.receive([]);
  }

  /** @param {unknown} [result] of the handler that was awaited */
  #resume = (result) => {
    try {
      mustAwait(result);
    } catch (error) {
      return this.#reject(error);
    }
    this.#advance(() => this.#steps.next());
  };

  /** @param {unknown} error */
  #reject = (error) => this.#advance(() => this.#steps.throw(error));

  /** @param {() => IteratorResult<PromiseLike<unknown> | null, void>} step */
  #advance(step) {
    try {
      const { value } = step();
      this.#isWaiting = Boolean(value);
      if (value) Promise.resolve(value).then(this.#resume, this.#reject);
    } catch (error) {
      this.#session.reveal(error);
      this.#link.close({ error });
    }
  }

  /**
   * Yields a promise to wait for, or null to wait for input.
   * @param {Lifecycle} lifecycle
   * @returns {Generator<PromiseLike<unknown> | null, void, unknown>}
   */
  *#work(lifecycle) {
    const { codec } = this.#session;
    let isRestoring = codec.transactions !== undefined;
    if (!isRestoring) yield* this.#initialize(lifecycle);
    for (;;) {
      while (this.#inbox.length > 0) {
        const messages = this.#inbox;
        this.#inbox = [];
        this.#inboxBytes = 0;
        this.#link.throttle(false);
        for (const message of messages) {
          const command = codec.decode(message);
          if (command.kind === "state") continue;
          if (isRestoring) yield* this.#initialize(lifecycle);
          isRestoring = false;
          yield* this.#runner.handle(command);
        }
      }
      this.#session.flush();
      if (this.#onClosed) return yield* this.#close(lifecycle, this.#onClosed);
      yield null;
    }
  }

  /**
   * @param {Lifecycle} lifecycle
   * @returns {Steps}
   */
  *#initialize(lifecycle) {
    const { transactions } = this.#session.codec;
    if (transactions) return yield* transactions.runSetUp(lifecycle.initialize);
    const started = lifecycle.initialize();
    if (mustAwait(started)) yield started;
  }

  /**
   * @param {Lifecycle} lifecycle
   * @param {(hasFailed: boolean) => void} onClosed
   * @returns {Steps}
   */
  *#close(lifecycle, onClosed) {
    if (this.#runner.drain) yield* this.#runner.drain();
    let hasFailed = false;
    try {
      const closed = lifecycle.close();
      if (mustAwait(closed)) yield closed;
      this.#session.codec.transactions?.store.auditAll();
    } catch (error) {
      hasFailed = true;
      this.#session.caught("while closing", error);
    }
    this.#session.flush();
    onClosed(hasFailed);
  }
}

module.exports = { Loop };
