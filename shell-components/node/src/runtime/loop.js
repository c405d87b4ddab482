/** @import { Value } from "../../types/index.js" */
/** @import { Link, Runner } from "../protocol.js" */
/** @import { Session } from "./session.js" */

/** Storm's own host sends without limit, so reading stops at this many waiting messages. */
const MAX_WAITING_MESSAGES = 1024;

/** Works through the host's messages in order, and pauses only for a handler's promise. */
class Loop {
  #session;
  #runner;
  #link;
  #steps;
  /** @type {Value[]} */
  #inbox = [];
  #isWaiting = false;
  #hasEnded = false;

  /**
   * @param {Session} session
   * @param {Runner} runner
   * @param {Link} link
   * @param {() => unknown} initialize
   */
  constructor(session, runner, link, initialize) {
    this.#session = session;
    this.#runner = runner;
    this.#link = link;
    this.#steps = this.#work(initialize);
  }

  /** @param {Value[]} messages */
  receive(messages) {
    for (const message of messages) {
      // Task ids skip the queue: the handler at its head may be waiting for them.
      if (Array.isArray(message)) this.#session.receiveTaskIds(message);
      else this.#inbox.push(message);
    }
    if (!this.#isWaiting) {
      this.#session.wake();
      this.#resume();
    }
    const isFull = !this.#session.isConch && this.#inbox.length > MAX_WAITING_MESSAGES;
    if (isFull && !this.#session.awaitsTaskIds) this.#link.throttle(true);
  }

  /** Closes the link once the messages that have arrived are done. */
  end() {
    this.#hasEnded = true;
    this.receive([]);
  }

  #resume = () => this.#advance(() => this.#steps.next());

  /** @param {unknown} error */
  #reject = (error) => this.#advance(() => this.#steps.throw(error));

  /** @param {() => IteratorResult<PromiseLike<unknown> | null, void>} step */
  #advance(step) {
    try {
      const { value } = step();
      this.#isWaiting = Boolean(value);
      if (value) Promise.resolve(value).then(this.#resume, this.#reject);
    } catch (error) {
      this.#link.close({ error });
    }
  }

  /**
   * Yields a promise to wait for, or null to wait for input.
   * @param {() => unknown} initialize
   * @returns {Generator<PromiseLike<unknown> | null, void, unknown>}
   */
  *#work(initialize) {
    const started = initialize();
    if (isPromise(started)) yield started;
    for (;;) {
      while (this.#inbox.length > 0) {
        const messages = this.#inbox;
        this.#inbox = [];
        this.#link.throttle(false);
        for (const message of messages) {
          yield* this.#runner.handle(this.#session.codec.decode(message));
        }
      }
      this.#session.flush();
      if (this.#hasEnded) this.#link.close();
      yield null;
    }
  }
}

/**
 * @param {Value} value
 * @returns {value is PromiseLike<unknown>}
 */
function isPromise(value) {
  return typeof value?.then === "function";
}

module.exports = { isPromise, Loop };
