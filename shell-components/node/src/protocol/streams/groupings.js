const { Tuple } = require("../../tuple.js");

/** @import { Settings } from "../../../types/index.js" */
/** @import { Offer } from "../types.js" */
/** @import { Catalog } from "./catalog.js" */
/** @import { Stream } from "./stream.js" */

/** Where a stateful bolt's inputs have their keys, as Storm's context says. */
class Groupings {
  /** @type {Map<Stream, number[]>} */
  #places = new Map();
  /** @type {Set<Stream>} The inputs that reach every task, and so have no key. */
  keyless = new Set();

  /**
   * @param {Offer} offer
   * @param {Catalog} catalog
   * @param {Settings} context
   */
  constructor(offer, { inputs }, context) {
    const key = offer.state?.key ?? [];
    if (key.length === 0) return;
    for (const input of inputs) {
      /** @type {{type: string, fields: string[]} | undefined} */
      const grouping = context["source->stream->grouping"]?.[input.component]?.[input.wireName];
      const names = input.columns.map(({ name }) => name);
      if (input.isTimer) this.#places.set(input, [...key.keys()]);
      else if (grouping?.type === "FIELDS") {
        const places = grouping.fields.map((name) => names.indexOf(name));
        this.#places.set(input, places);
      } else if (grouping) this.keyless.add(input);
    }
  }

  /**
   * @param {Tuple} tuple
   * @returns {unknown[] | undefined} the values of its grouping's columns, if it has any
   */
  keyOf(tuple) {
    return this.#places.get(Tuple.sourceOf(tuple))?.map((place) => tuple.values[place]);
  }
}

module.exports = { Groupings };
