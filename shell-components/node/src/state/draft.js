const { Journal } = require("./journal.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Name } from "./journal.js" */
/** @import { Leaf } from "./leaves.js" */
/** @import { Watch } from "./originals.js" */

/** What one open handler has done to the state, to be kept or undone when it ends. */
class Draft {
  /** @type {Entry[]} Reused, so only the first touchedCount count. */
  touched = [];
  touchedCount = 0;
  journal = new Journal();
  /** Whether the next four hold anything. */
  isBusy = false;
  /** @type {{holder: Value, name: Name, value: object, entry: Entry, depth: number}[]} */
  given = [];
  /** @type {Set<object>} */
  uncopied = new Set();
  /** @type {Set<Entry>} Those that may have a hole, or an object that has another place too. */
  rearranged = new Set();
  /** @type {{stored: Value[], index: number, entry: Entry}[]} */
  holes = [];
  /** @type {Set<Leaf>} */
  lentLeaves = new Set();
  /** @type {Leaf[]} */
  changedLeaves = [];
  /** @type {Watch[]} */
  watches = [];

  /** @param {string} [key] the only one that the handler may use, if it runs beside others */
  constructor(key) {
    this.key = key;
  }

  /** Makes it ready for another handler. */
  clear() {
    this.touchedCount = 0;
    this.journal.forget();
    if (this.lentLeaves.size > 0) this.lentLeaves.clear();
    if (this.changedLeaves.length > 0) this.changedLeaves = [];
    if (!this.isBusy) return;
    this.isBusy = false;
    if (this.watches.length > 0) this.watches = [];
    if (this.given.length > 0) this.given = [];
    if (this.holes.length > 0) this.holes = [];
    if (this.uncopied.size > 0) this.uncopied.clear();
    if (this.rearranged.size > 0) this.rearranged.clear();
  }
}

module.exports = { Draft };
