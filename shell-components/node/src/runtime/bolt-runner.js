const { inspect } = require("node:util");
const { Refusal } = require("../streams/refusal.js");
const { Tuple } = require("../tuple.js");
const { isPromise } = require("./loop.js");

/** @import * as api from "../../types/index.js" */
/** @import { Command, Steps } from "../protocol.js" */
/** @import { Session } from "./session.js" */

/** Calls a bolt's handlers, and does its anchoring, acking and failing. */
class BoltRunner {
  /** Set for a bolt whose `process` only stores the tuple, to be acked with its batch. */
  holdsInputs = false;
  #bolt;
  #session;
  /** @type {Tuple | readonly api.Tuple[] | null} */
  #current = null;

  /**
   * @param {api.Bolt} bolt
   * @param {Session} session
   */
  constructor(bolt, session) {
    this.#bolt = bolt;
    this.#session = session;
  }

  /**
   * @param {Command} command
   * @returns {Steps}
   */
  *handle(command) {
    if (command.kind === "heartbeat") {
      // The sync must not overtake the work that it vouches for.
      this.#session.flush();
      this.#session.codec.send({ command: "sync" });
      this.#session.flush();
      return;
    }
    if (command.kind !== "tuples") throw new Error("this bolt was sent a spout's command");
    const { tuples } = command;
    for (let i = 0; i < tuples.length; i++) {
      const tuple = tuples[i];
      const isTick = Tuple.isTick(tuple);
      this.#current = isTick ? null : tuple;
      try {
        const result = isTick ? this.#bolt.processTick(tuple) : this.#bolt.process(tuple);
        if (isPromise(result)) yield result;
        if (this.#bolt.autoAck && !this.holdsInputs) this.#settle(tuple, true);
      } catch (error) {
        this.#report(error, tuple);
        if (this.#bolt.autoFail) this.#settle(tuple, false);
      }
      // Storm's own host keeps a tick until it is acked.
      if (isTick) this.#settle(tuple, true);
      this.#current = null;
      this.#session.codec.worked();
      this.#session.answerIfDue();
    }
  }

  /**
   * Runs one handler for several held tuples.
   * @param {api.Tuple[]} tuples
   * @param {() => unknown} handler
   */
  async processTogether(tuples, handler) {
    this.#current = tuples;
    try {
      await handler();
      if (this.#bolt.autoAck) for (const tuple of tuples) this.ack(tuple);
    } catch (error) {
      this.#report(error, tuples[0]);
      if (this.#bolt.autoFail) for (const tuple of tuples) this.fail(tuple);
    }
    this.#current = null;
    this.#session.answerIfDue();
  }

  /**
   * @param {api.Values} values
   * @param {api.BoltEmitOptions | undefined} options
   */
  emit(values, options) {
    const row = this.#session.prepare(values, options?.stream);
    const anchors = options?.anchors ?? (this.#bolt.autoAnchor ? this.#current : null);
    if (anchors === null) return this.#session.emit(row, null, options);
    if (anchors === this.#current && anchors instanceof Tuple && !Tuple.isSettled(anchors)) {
      return this.#session.emit(row, anchors.id, options);
    }
    const inputs = (Array.isArray(anchors) ? anchors : [anchors])
      .map(asTuple)
      .filter((anchor) => !Tuple.isTick(anchor));
    const ids = inputs.filter((anchor) => !Tuple.isSettled(anchor)).map(({ id }) => id);
    return this.#session.emit(
      ids.length === inputs.length ? row : new Refusal("an anchor was already acked or failed"),
      ids.length > 0 ? ids : null,
      options,
    );
  }

  /** @param {api.Tuple} tuple */
  ack(tuple) {
    this.#settle(asTuple(tuple), true);
    this.#session.flushIfDue();
  }

  /** @param {api.Tuple} tuple */
  fail(tuple) {
    this.#settle(asTuple(tuple), false);
    this.#session.flushIfDue();
  }

  /**
   * Only a tuple's first ack or fail is sent: Storm's own host dies on a second.
   * @param {Tuple} tuple
   * @param {boolean} succeeded
   */
  #settle(tuple, succeeded) {
    if (!Tuple.settle(tuple)) return;
    if (succeeded) this.#session.codec.ack(tuple.id);
    else this.#session.codec.fail(tuple.id);
  }

  /**
   * @param {unknown} error
   * @param {api.Tuple} tuple
   */
  #report(error, { component, stream }) {
    this.#session.caught(`on a tuple from '${component}', stream '${stream}'`, error);
  }
}

/** @param {unknown} value */
function asTuple(value) {
  if (value instanceof Tuple) return value;
  throw new TypeError(`expected a tuple that this bolt received, got ${inspect(value)}`);
}

module.exports = { BoltRunner };
