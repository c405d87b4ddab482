const { Tuple } = require("../tuple.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Codec, Id, Row, Tracking } from "../protocol/types.js" */

/** One call of a handler: its inputs, and the emits and verdicts that wait for its end. */
class Unit {
  /** @type {object | null} The Units that it is open in. */
  owner = null;
  /** @type {Unit | undefined} The one whose code called it. */
  outer = undefined;
  /** Whether a promise or callback may refer to it, so that it cannot be reused. */
  isShared = false;
  /** @type {Tuple | Tuple[] | null} What its emits are anchored to by default. */
  inputs = null;
  /** @type {string | undefined} Set if it runs beside handlers of other keys of the state. */
  key = undefined;
  isReadOnly = false;
  /** About how much memory its emits take. */
  heldBytes = 0;
  /** Whether its emits leave as they are made. */
  isStreaming = false;
  /** @type {[Tuple, boolean][]} Its own acks and fails. */
  verdicts = [];
  /** @type {[Tuple, boolean][]} Those of other code, which must not overtake its emits. */
  deferred = [];
  /** @type {Value[]} Each emit's row, tracking and task. Reused, so only #heldLength count. */
  #held = [];
  #heldLength = 0;

  /**
   * @param {Row | (() => void)} row or what sends its refusal
   * @param {Tracking} tracking
   * @param {number | undefined} task
   */
  hold(row, tracking, task) {
    const held = this.#held;
    held[this.#heldLength++] = row;
    held[this.#heldLength++] = tracking;
    held[this.#heldLength++] = task;
  }

  /** @param {Id} id */
  holdsEmitFor(id) {
    for (let i = 1; i < this.#heldLength; i += 3) {
      const anchors = this.#held[i];
      if (anchors === id || (Array.isArray(anchors) && anchors.includes(id))) return true;
    }
    return false;
  }

  /** @param {Codec} codec */
  release(codec) {
    const held = this.#held;
    for (let i = 0; i < this.#heldLength; i += 3) {
      if (typeof held[i] === "function") held[i]();
      else codec.emit(held[i], held[i + 1], held[i + 2], false);
      held[i] = undefined;
    }
    this.#heldLength = 0;
    this.heldBytes = 0;
  }

  /** Drops its emits. An input that it acked has lost them, and so fails. */
  drop() {
    if (this.#heldLength > 0) for (const verdict of this.verdicts) verdict[1] = false;
    this.#held = [];
    this.#heldLength = 0;
    this.heldBytes = 0;
  }

  /**
   * Takes back its acks and fails.
   * @param {Tuple[]} [tuples] by default, of all
   */
  unsettle(tuples) {
    const chosen = tuples && new Set(tuples);
    for (const verdict of this.verdicts.splice(0)) {
      if (chosen?.has(verdict[0]) === false) this.verdicts.push(verdict);
      else Tuple.unsettle(verdict[0]);
    }
  }
}

module.exports = { Unit };
