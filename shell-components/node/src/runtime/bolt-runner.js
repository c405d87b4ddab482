const { textOf, wrongArgument } = require("../errors.js");
const { Refusal } = require("../protocol/streams/refusal.js");
const { Retry } = require("../retry.js");
const { Tuple } = require("../tuple.js");
const { mustAwait } = require("./handlers.js");
const { keyOf } = require("./timers.js");

/** @import * as api from "../../types/index.js" */
/** @import { Command, Row, Steps, Tracking } from "../protocol/types.js" */
/** @import { Session } from "./session.js" */
/** @import { Unit } from "./unit.js" */
/** @import { Units } from "./units.js" */

const FROZEN = /^TypeError: .*(not extensible|read only property|Cannot delete property)/;
const FROZEN_HINT =
  " (what was given to this.state is frozen: change the value that its get() returns)";

/** Calls a bolt's handlers, and does its anchoring, acking and failing. */
class BoltRunner {
  /** @type {(() => Promise<void>) | undefined} Set for a bolt whose `process` only stores tuples. */
  processGathered;
  /** How many tuples are made at a time. These few are still in the cache when they are handled. */
  atOnce = 256;
  concurrency = 1;
  #bolt;
  #session;
  /** Only for a bolt with state. */
  #transactions;
  #units;
  /** @type {Tuple[] | null} The inputs of `processBatch` that had no verdict when it began. */
  #group = null;

  /**
   * @param {api.Bolt} bolt
   * @param {Session} session
   */
  constructor(bolt, session) {
    this.#bolt = bolt;
    this.#session = session;
    this.#transactions = session.codec.transactions;
    this.#units = /** @type {Units} */ (session.units);
  }

  /**
   * @param {Command} command
   * @returns {Steps}
   */
  *handle(command) {
    if (command.kind === "heartbeat") {
      if (command.flush && this.processGathered) yield this.processGathered();
      return this.sync();
    }
    if (command.kind !== "tuples") throw new Error("this bolt was sent a spout's command");
    for (let some = command.take(this.atOnce); some.length > 0; some = command.take(this.atOnce)) {
      yield* this.processAll(some);
    }
  }

  /** Answers a heartbeat. */
  sync() {
    // The sync must not overtake the work that it vouches for.
    this.#session.flush();
    this.#session.codec.send({ command: "sync" });
    this.#session.flush();
  }

  /**
   * @param {Tuple[]} tuples
   * @param {string} [key] theirs, if handlers of other keys of the state may be running
   * @returns {Steps}
   */
  *processAll(tuples, key) {
    const bolt = this.#bolt;
    const units = this.#units;
    const holdsInputs = this.processGathered !== undefined;
    for (let i = 0; i < tuples.length; i++) {
      const tuple = tuples[i];
      const { isTick, isTimer } = Tuple.sourceOf(tuple);
      const isInput = !isTick && !isTimer;
      const unit = units.begin(isTick ? null : tuple, holdsInputs && isInput, key);
      try {
        const result = isInput ? bolt.process(tuple) : this.#callForSystem(tuple);
        if (mustAwait(result)) {
          units.wait(unit);
          yield result;
        }
        const hasChanged = units.end(unit);
        if (isInput) this.succeed(tuple, hasChanged, !holdsInputs);
      } catch (error) {
        this.abandon(unit, [tuple], error);
      }
      // The library settles a timer, and Storm's own host keeps a tick until it is acked.
      if (!isInput) this.#settle(tuple, true);
      this.worked();
    }
  }

  /** @param {Tuple} tuple a tick or a timer */
  #callForSystem(tuple) {
    if (Tuple.isTick(tuple)) return this.#bolt.processTick(tuple);
    return this.#bolt.processTimer(keyOf(tuple.values.slice(0, -1)), tuple.values.at(-1));
  }

  worked() {
    this.#session.codec.worked();
    this.#session.answerIfDue();
  }

  /** @param {Date} at */
  setTimer(at) {
    const { codec, timers } = this.#session;
    const unit = this.#units.current;
    const inputs = [(unit && (this.#group ?? unit.inputs)) ?? []].flat();
    timers.check(at, inputs);
    const ids = inputs.map(({ id }) => id);
    this.#session.add(codec.encode(timers.stream, [at]), ids, undefined);
  }

  /**
   * Runs one handler for several held tuples.
   * @param {api.Tuple[]} tuples
   * @param {() => unknown} handler
   */
  async processTogether(tuples, handler) {
    const units = this.#units;
    const inputs = tuples.map(asTuple);
    this.#group = inputs.filter((input) => !Tuple.isSettled(input));
    let unit = units.current;
    try {
      // Each group is a unit of its own, which must not undo the tick's work before it.
      if (unit) units.keep(unit);
      unit = units.begin(inputs);
      const result = handler();
      units.wait(unit);
      mustAwait(await result);
      const hasChanged = units.end(unit);
      for (const tuple of inputs) {
        this.succeed(tuple, hasChanged, true);
        if (!units.holdsWork) this.#session.flushIfDue();
      }
    } catch (error) {
      this.abandon(/** @type {Unit} */ (unit), inputs, error);
    }
    this.#group = null;
    this.#session.answerIfDue();
  }

  /**
   * @param {Tuple} tuple
   * @param {boolean} hasChangedState
   * @param {boolean} isProcessed
   */
  succeed(tuple, hasChangedState, isProcessed) {
    if (this.#bolt.autoAck && isProcessed) this.#settle(tuple, true);
    else if (hasChangedState && !Tuple.isSettled(tuple)) this.#session.codec.applied?.(tuple.id);
  }

  /**
   * @param {Unit} unit a handler that threw
   * @param {Tuple[]} tuples
   * @param {unknown} error
   */
  abandon(unit, tuples, error) {
    const isRetry = error instanceof Retry;
    if (isRetry) unit.unsettle(tuples);
    this.#units.undo(unit);
    const { component, stream } = tuples[0];
    const hint = this.#transactions && FROZEN.test(textOf(error)) ? FROZEN_HINT : "";
    const open = tuples.filter((tuple) => !Tuple.isSettled(tuple) && !Tuple.isTick(tuple));
    const ids = open.map(({ id }) => id);
    this.#session.caught(`on a tuple from '${component}', stream '${stream}'${hint}`, error, ids);
    // With state, the handler's own verdicts have been undone, so nothing else would settle these.
    if (!this.#bolt.autoFail && !this.#transactions && !isRetry) return;
    for (const tuple of tuples) {
      this.#settle(tuple, false);
      if (tuples.length > 1) this.#session.flushIfDue();
    }
  }

  /**
   * @param {api.Values} values
   * @param {api.BoltEmitOptions | undefined} options
   */
  emit(values, options) {
    const row = this.#session.prepare(values, options?.stream);
    const unit = this.#units.current;
    const inputs = unit ? unit.inputs : null;
    let anchors = options?.anchors ?? (this.#bolt.autoAnchor ? inputs : null);
    if (inputs instanceof Tuple) {
      if (Tuple.sourceOf(inputs).isTimer) anchors = [inputs, options?.anchors ?? []].flat();
      else if (anchors === inputs && !Tuple.isSettled(inputs)) {
        return this.send(row, inputs.id, options);
      }
    }
    if (anchors === null) return this.send(row, null, options);
    if (this.#transactions && !unit) return this.#emitOutside(row, anchors, options);
    return this.#emitAnchored(row, anchors, options);
  }

  /**
   * A stateful bolt's emit from a timer or callback. If it is refused, there is no handler to undo.
   * @param {Row | Refusal} row
   * @param {Tuple | readonly api.Tuple[]} anchors
   * @param {api.BoltEmitOptions | undefined} options
   */
  #emitOutside(row, anchors, options) {
    const inputs = [anchors].flat().map(asTuple);
    try {
      return this.#emitAnchored(row, anchors, options);
    } catch (error) {
      for (const input of inputs) this.#settle(input, false);
      return void this.#session.caught("outside a handler", error);
    }
  }

  /**
   * @param {Row | Refusal} row
   * @param {Tuple | readonly api.Tuple[]} anchors
   * @param {api.BoltEmitOptions | undefined} options
   */
  #emitAnchored(row, anchors, options) {
    const inputs = (Array.isArray(anchors) ? anchors : [anchors])
      .map(asTuple)
      .filter((anchor) => !Tuple.isTick(anchor));
    const ids = inputs.filter((anchor) => !Tuple.isSettled(anchor)).map(({ id }) => id);
    return this.send(
      ids.length === inputs.length ? row : new Refusal("an anchor was already acked or failed"),
      ids.length > 0 ? ids : null,
      options,
    );
  }

  /**
   * @param {Row | Refusal} row
   * @param {Tracking} tracking
   * @param {api.EmitOptions | undefined} options
   */
  send(row, tracking, options) {
    return this.#session.emit(row, tracking, options);
  }

  /** @param {api.Tuple} tuple */
  ack(tuple) {
    this.#settle(asTuple(tuple), true, this.#units.current);
    this.#session.flushIfDue();
  }

  /** @param {api.Tuple} tuple */
  fail(tuple) {
    this.#settle(asTuple(tuple), false, this.#units.current);
    this.#session.flushIfDue();
  }

  /**
   * Only a tuple's first ack or fail is sent: Storm's own host dies on a second.
   * @param {Tuple} tuple
   * @param {boolean} succeeded
   * @param {Unit} [unit] the handler that says so
   */
  #settle(tuple, succeeded, unit) {
    if (Tuple.settle(tuple)) this.#units.settle(tuple, succeeded, unit);
  }
}

/** @param {unknown} value */
function asTuple(value) {
  if (value instanceof Tuple) return value;
  throw wrongArgument("expected a tuple that this bolt received, got", value);
}

module.exports = { BoltRunner };
