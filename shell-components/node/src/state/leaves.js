const { copyLeaf } = require("../protocol/codecs/dates.js");
const { Refusal } = require("../protocol/streams/refusal.js");
const { aboutKey } = require("./entry.js");
const { isLeaf } = require("./text.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Store } from "./store.js" */

/** How many Dates and Buffers from earlier handlers are compared after each handler. */
const AUDITS = 8;
const CHANGED_UNSEEN =
  "a Date or Buffer was changed through a reference from an earlier handler, " +
  "and that change is undone: get it from this.state in the handler that changes it";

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

/** The leaves that a component has had in its hands, and may have changed. */
class Leaves {
  /** @type {WeakRef<Leaf>[]} */
  #known = [];
  #next = 0;
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  /** @param {Leaf} leaf */
  add(leaf) {
    this.#known.push(new WeakRef(leaf));
  }

  get isEmpty() {
    return this.#known.length === 0;
  }

  /** Puts the open handler's changes in the journal. */
  noteChanges() {
    const { journal, lentLeaves, changedLeaves } = this.#store.draft;
    const suspects = this.#areFew ? this.#known.map((each) => each.deref()) : lentLeaves;
    for (const leaf of suspects) {
      if (!leaf?.hasChanged()) continue;
      let other = copyLeaf(leaf.stored);
      journal.apply(() => {
        const present = leaf.saved;
        leaf.fill(other);
        other = present;
      });
      changedLeaves.push(leaf);
    }
  }

  /**
   * Compares the next few in turn. Who changed one is not known, so the change is refused.
   * @param {boolean} [isLast] whether to compare all of them
   */
  audit(isLast = false) {
    if (this.#areFew && !isLast) return;
    const known = this.#known;
    if (isLast) this.#next = 0;
    const turns = isLast ? known.length : AUDITS + 2 * this.#store.draft.lentLeaves.size;
    for (let n = Math.min(known.length, turns); n > 0; n--) {
      if (this.#next >= known.length) this.#next = 0;
      const leaf = known[this.#next].deref();
      if (!leaf) {
        known[this.#next] = known[known.length - 1];
        known.pop();
        continue;
      }
      this.#next++;
      if (!leaf.hasChanged() || !holds(leaf.entry.value, leaf.stored)) continue;
      if (this.#store.isBusyElsewhere(leaf.entry)) continue;
      leaf.fill(leaf.saved);
      throw aboutKey(leaf.entry.key, new Refusal(CHANGED_UNSEEN));
    }
  }

  /** Whether each handler compares them all, and any change is known to be its own. */
  get #areFew() {
    return this.#known.length <= AUDITS && !this.#store.isKeyed;
  }
}

/**
 * @param {Value} value
 * @param {object} part
 * @returns {boolean}
 */
function holds(value, part) {
  if (value === part) return true;
  if (typeof value !== "object" || value === null || isLeaf(value)) return false;
  return Object.values(value).some((member) => holds(member, part));
}

module.exports = { holds, Leaf, Leaves };
