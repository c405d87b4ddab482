const { createHook, executionAsyncResource } = require("node:async_hooks");
const { mustAwait } = require("./handlers.js");
const { Unit } = require("./unit.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Codec, Steps } from "../protocol/types.js" */
/** @import { Tuple } from "../tuple.js" */

const ORIGIN = Symbol("origin");

/** @type {Unit | undefined} The handler that has been called, and has not returned yet. */
let running;

/** @returns {Unit | undefined} the handler that started the code which is running */
function origin() {
  return running ?? /** @type {Value} */ (executionAsyncResource())[ORIGIN];
}

// Marks each promise, timer and request with the handler that made it. An AsyncLocalStorage would
// have to be entered for every handler, while this costs nothing to one that makes none of those.
const marking = createHook({
  init(_id, _type, _trigger, /** @type {Value} */ resource) {
    if (running) running.isShared = true;
    resource[ORIGIN] = origin();
  },
});

/** Knows which handler the running code belongs to, and holds its work back until it has ended. */
class Units {
  /** @type {Unit | undefined} While `initialize` waits, all code counts as its own. */
  #setUp;
  #codec;
  #spare = new Unit();
  /** @type {Set<Unit>} Those whose promise is pending. */
  #waiting = new Set();

  /**
   * @param {Codec} codec
   * @param {boolean} holdsWork false if emits and verdicts leave as they are made
   */
  constructor(codec, holdsWork) {
    this.#codec = codec;
    this.holdsWork = holdsWork;
    marking.enable();
  }

  /** The open handler that the running code belongs to, if any. */
  get current() {
    const unit = running ?? (this.#waiting.size > 0 ? origin() : undefined);
    return unit?.owner === this ? unit : this.#setUp;
  }

  /**
   * Comes just before the call of a handler. `wait`, `end` or `undo` comes just after.
   * @param {Unit["inputs"]} inputs
   * @param {boolean} [_isReadOnly]
   * @param {string} [_key]
   */
  begin(inputs, _isReadOnly, _key) {
    if (this.#spare.isShared || this.#spare.owner !== null) this.#spare = new Unit();
    const unit = this.#spare;
    unit.owner = this;
    unit.inputs = inputs;
    unit.isStreaming = !this.holdsWork;
    unit.outer = running;
    running = unit;
    return unit;
  }

  /** @param {Unit} unit has returned a promise, so other code may run */
  wait(unit) {
    unit.isShared = true;
    this.#waiting.add(unit);
    leave(unit);
  }

  /**
   * @param {() => unknown} initialize
   * @returns {Steps}
   */
  *runSetUp(initialize) {
    const unit = this.begin(null);
    this.#setUp = unit;
    this.wait(unit);
    const result = initialize();
    if (mustAwait(result)) yield result;
    this.end(unit);
    this.#setUp = undefined;
  }

  /**
   * Sends an ack or fail, once no emit that it would overtake is held.
   * @param {Tuple} tuple
   * @param {boolean} succeeded
   * @param {Unit} [unit] the handler that gave it
   */
  settle(tuple, succeeded, unit) {
    if (this.holdsWork) {
      if (unit) return void unit.verdicts.push([tuple, succeeded]);
      if (this.#waiting.size > 0 && this.#defer(tuple, succeeded)) return;
    }
    if (succeeded) this.#codec.ack(tuple.id);
    else this.#codec.fail(tuple.id);
  }

  /**
   * @param {Tuple} tuple
   * @param {boolean} succeeded
   */
  #defer(tuple, succeeded) {
    for (const unit of this.#waiting) {
      if (!unit.holdsEmitFor(tuple.id)) continue;
      unit.deferred.push([tuple, succeeded]);
      return true;
    }
    return false;
  }

  /**
   * Lets a handler's work so far go out.
   * @param {Unit} unit
   * @returns {boolean} whether it changed the state
   */
  keep(unit) {
    unit.release(this.#codec);
    this.#sendVerdicts(unit);
    return false;
  }

  /**
   * @param {Unit} unit
   * @returns {boolean} whether it changed the state
   */
  end(unit) {
    const hasChanged = this.keep(unit);
    this.#close(unit);
    return hasChanged;
  }

  /** @param {Unit} unit */
  undo(unit) {
    unit.drop();
    this.#sendVerdicts(unit);
    this.#close(unit);
  }

  /** @param {Unit} unit */
  #close(unit) {
    if (unit.isShared) this.#waiting.delete(unit);
    unit.owner = unit.inputs = null;
    leave(unit);
  }

  /** @param {Unit} unit */
  #sendVerdicts({ verdicts, deferred }) {
    if (verdicts.length + deferred.length === 0) return;
    for (const [tuple, succeeded] of verdicts.splice(0)) this.settle(tuple, succeeded);
    for (const [tuple, succeeded] of deferred.splice(0)) this.settle(tuple, succeeded);
  }
}

/** @param {Unit} unit */
function leave(unit) {
  if (running === unit) running = unit.outer;
  unit.outer = undefined;
}

module.exports = { Units };
