const { wrongArgument } = require("../errors.js");
const { Tuple } = require("../tuple.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Offer } from "../protocol/types.js" */
/** @import { Catalog } from "../protocol/streams/catalog.js" */
/** @import { Groupings } from "../protocol/streams/groupings.js" */

/** Says when a timer can be set. Each is an emit, from whose anchors the host takes the keys. */
class Timers {
  #unavailable;
  #keyless;

  /**
   * @param {Offer} offer
   * @param {Catalog} catalog
   * @param {Groupings} groupings
   */
  constructor(offer, { inputs, setTimer }, groupings) {
    this.stream = setTimer;
    if (!offer.state) {
      this.#unavailable = "timers need state: give the bolt 'state: true' (in a test, state: true)";
    } else if (!inputs.some((input) => input.isTimer)) {
      this.#unavailable =
        "timers need the batched delivery: 'conch validate' says why this is per tuple";
    }
    this.#keyless = groupings.keyless;
  }

  /**
   * @param {unknown} at
   * @param {readonly Tuple[]} inputs those of the running handler
   */
  check(at, inputs) {
    if (!(at instanceof Date) || Number.isNaN(at.getTime())) {
      throw wrongArgument("setTimer takes a valid Date, not", at);
    }
    if (this.#unavailable) throw new Error(this.#unavailable);
    if (inputs.length === 0) {
      throw new Error(
        "setTimer needs a current key: call it in the handler of an input or a timer, " +
          "not in a tick or outside a handler",
      );
    }
    if (inputs.some((input) => this.#keyless.has(Tuple.sourceOf(input)))) {
      throw new Error("setTimer needs a current key: this input is not grouped by fields");
    }
  }
}

/**
 * The grouping's columns as the state spells them.
 * @param {Value[]} columns
 */
function keyOf(columns) {
  return columns.length > 1 ? columns : (columns[0] ?? null);
}

module.exports = { keyOf, Timers };
