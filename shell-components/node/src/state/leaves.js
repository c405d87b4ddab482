const { keepOriginal, originalOf } = require("../codec/dates.js");

/** @import { Entry } from "./entry.js" */

/** How many Dates and Buffers from earlier handlers are compared after each handler. */
const AUDITS = 8;

/** A stored Date or Buffer. No Proxy can stand for one, so it is compared with a copy. */
class Leaf {
  /**
   * @param {Date | Uint8Array} stored
   * @param {Entry} entry
   */
  constructor(stored, entry) {
    this.stored = stored;
    this.face = stored;
    this.entry = entry;
    this.depth = 0;
    this.saved = copyLeaf(stored);
  }

  hasChanged() {
    const { stored, saved } = this;
    return stored instanceof Date
      ? !Object.is(Number(stored), Number(saved))
      : Buffer.compare(stored, /** @type {Uint8Array} */ (saved)) !== 0;
  }

  /** @param {Date | Uint8Array} content */
  fill(content) {
    if (this.stored instanceof Date) this.stored.setTime(Number(content));
    else this.stored.set(/** @type {Uint8Array} */ (content));
    this.saved = content;
  }
}

/**
 * @param {Date | Uint8Array} leaf
 * @returns {Date | Uint8Array}
 */
function copyLeaf(leaf) {
  if (!(leaf instanceof Date)) return Buffer.from(leaf);
  const copy = new Date(leaf);
  const original = Number.isNaN(Number(leaf)) ? undefined : originalOf(leaf);
  if (original) keepOriginal(copy, original);
  return copy;
}

/** The leaves that a component has had in its hands, and may have changed. */
class Leaves {
  /** @type {Set<Leaf>} Those of the open handler. */
  lent = new Set();
  /** @type {WeakRef<Leaf>[]} */
  #known = [];
  #next = 0;

  /** @param {Leaf} leaf */
  add(leaf) {
    this.#known.push(new WeakRef(leaf));
  }

  get isEmpty() {
    return this.#known.length === 0;
  }

  /** Whether every handler is followed by a look at all of them. */
  get areFew() {
    return this.#known.length <= AUDITS;
  }

  /** Compares the next few in turn, and gives those that have changed. */
  audit() {
    const known = this.#known;
    const changed = [];
    for (let n = Math.min(known.length, AUDITS + 2 * this.lent.size); n > 0; n--) {
      if (this.#next >= known.length) this.#next = 0;
      const leaf = known[this.#next].deref();
      if (leaf?.hasChanged()) changed.push(leaf);
      if (leaf) this.#next++;
      else {
        known[this.#next] = known[known.length - 1];
        known.pop();
      }
    }
    return changed;
  }

  /** All of them if they are few, or else those of the open handler. */
  suspects() {
    return this.areFew ? this.#known.flatMap((each) => each.deref() ?? []) : [...this.lent];
  }
}

module.exports = { copyLeaf, Leaf, Leaves };
