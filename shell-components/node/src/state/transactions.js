const { Refusal } = require("../protocol/streams/refusal.js");
const { Units } = require("../runtime/units.js");
const { aboutKey } = require("./entry.js");
const { State } = require("./state.js");
const { Store } = require("./store.js");

/** @import { Codec, Offer } from "../protocol/types.js" */
/** @import { Unit } from "../runtime/unit.js" */

const OUTSIDE =
  "only a running handler may change the state, not a timer or callback that it left behind; " +
  "await the work, or do it in processTick or nextTuple";
const HOLDING = "a BatchingBolt changes its state in processBatch or processTick, not before";

/** Makes each handler of a stateful component happen whole or not at all. */
class Transactions extends Units {
  /**
   * @param {Codec} codec
   * @param {Offer} offer
   */
  constructor(codec, offer) {
    super(codec, true);
    this.store = new Store(offer);
    this.state = new State(this.store);
    this.store.checkWriter = (key) => {
      const unit = this.current;
      if (!unit) throw aboutKey(key, new Refusal(OUTSIDE), "change");
      if (unit.isReadOnly) throw aboutKey(key, new Refusal(HOLDING), "change");
    };
    this.store.runningKey = () => this.current?.key;
  }

  /**
   * @param {Unit["inputs"]} inputs
   * @param {boolean} [isReadOnly]
   * @param {string} [key]
   */
  begin(inputs, isReadOnly = false, key = undefined) {
    const unit = super.begin(inputs);
    unit.isReadOnly = isReadOnly;
    unit.key = key;
    if (key !== undefined) this.store.open(key);
    this.store.isWritable = !isReadOnly;
    return unit;
  }

  /** @param {Unit} unit */
  wait(unit) {
    super.wait(unit);
    this.store.isWritable = false;
  }

  /**
   * Throws if the handler's changes cannot be saved.
   * @param {Unit} unit
   */
  keep(unit) {
    this.store.isWritable = true;
    const hasChanged = this.store.keep(unit.key);
    this.store.isWritable = false;
    super.keep(unit);
    return hasChanged;
  }

  /** @param {Unit} unit */
  undo(unit) {
    this.store.discard(unit.key);
    this.store.isWritable = false;
    unit.unsettle();
    super.undo(unit);
  }
}

module.exports = { Transactions };
