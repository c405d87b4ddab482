const { existsSync, readFileSync } = require("node:fs");
const { dirname, sep } = require("node:path");
const { Refusal } = require("../protocol/streams/refusal.js");
const { aboutKey } = require("./entry.js");
const { holds } = require("./leaves.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Store } from "./store.js" */

const MEMBERS_PER_HANDLER = 256;
const CHANGED =
  "an array or object was changed that the state has only a copy of: " +
  "change the value that its get() returns, or set it again";
const PREAMBLE = /^(?:\s+|#!.*|\/\/.*|\/\*[\s\S]*?\*\/)*/;
const LIBRARY = dirname(dirname(__dirname)) + sep;

/** An array or object of the component's, and what it held when it was copied. */
class Watch {
  /**
   * @param {object} original
   * @param {object} copy
   * @param {Entry} entry
   */
  constructor(original, copy, entry) {
    this.original = new WeakRef(original);
    this.members = membersOf(original);
    this.copy = copy;
    this.entry = entry;
  }
}

/**
 * The arrays and objects that the state has copied. A change to one would be lost, so it has to be
 * an error. Freezing does that at no cost, but sloppy-mode code is not told that its change was
 * ignored. In a program that has such code, they are compared after each handler instead: all of
 * them while they are small, and otherwise in turns.
 */
class Originals {
  /** @type {boolean | undefined} */
  #mustCompare;
  /** @type {WeakMap<object, Watch>} */
  #watches = new WeakMap();
  /** @type {Watch[]} */
  #turns = [];
  #next = 0;
  #credit = 0;
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  get isEmpty() {
    return this.#turns.length === 0;
  }

  /**
   * @param {object} original
   * @param {object} copy
   * @param {Entry} entry
   */
  guard(original, copy, entry) {
    this.#mustCompare ??= hasSloppyCode();
    if (!this.#mustCompare) return void Object.freeze(original);
    let watch = this.#watches.get(original);
    if (watch) Object.assign(watch, { members: membersOf(original), copy, entry });
    else {
      watch = new Watch(original, copy, entry);
      this.#watches.set(original, watch);
      this.#turns.push(watch);
    }
    this.#store.draft.watches.push(watch);
  }

  /**
   * Throws if it finds one changed.
   * @param {boolean} [isLast] whether to compare all of them
   */
  audit(isLast = false) {
    const turns = this.#turns;
    for (const watch of this.#store.draft.watches) compare(watch);
    // Each new one pays for two turns, so that the dead ones cannot pile up.
    this.#credit = Math.min(this.#credit, 0) + MEMBERS_PER_HANDLER;
    let paid = isLast ? turns.length : 2 * this.#store.draft.watches.length;
    if (isLast) this.#next = 0;
    for (let n = turns.length; n > 0 && (paid-- > 0 || this.#credit > 0); n--) {
      if (this.#next >= turns.length) this.#next = 0;
      const watch = turns[this.#next];
      if (watch.original.deref()) {
        this.#next++;
        this.#credit -= 1 + watch.members.length;
        if (!this.#store.isBusyElsewhere(watch.entry)) compare(watch);
      } else {
        turns[this.#next] = turns[turns.length - 1];
        turns.pop();
        this.#credit--;
      }
    }
  }
}

/** @param {Watch} watch */
function compare(watch) {
  const original = watch.original.deref();
  if (!original) return;
  const before = watch.members;
  const now = membersOf(original);
  if (now.length === before.length && now.every((each, i) => Object.is(each, before[i]))) return;
  watch.members = now;
  if (holds(watch.entry.value, watch.copy)) throw aboutKey(watch.entry.key, new Refusal(CHANGED));
}

/**
 * Of one level only: each part has a watch of its own.
 * @param {Value} holder
 * @returns {unknown[]}
 */
function membersOf(holder) {
  return Array.isArray(holder) ? [...holder] : [...Object.keys(holder), ...Object.values(holder)];
}

/** Whether the program, or a package that it loads itself, has a file that is not strict. */
function hasSloppyCode() {
  // Code that is given to `node -e` has no file.
  if (!process.argv[1]) return true;
  return Object.values(require.cache).some((loaded) => {
    const file = loaded?.filename ?? "";
    const isLibrary = ["src", "supply"].some((folder) => file.startsWith(LIBRARY + folder + sep));
    const caller = loaded?.parent?.filename ?? "";
    const isIndirect = caller.includes(`${sep}node_modules${sep}`);
    if (isLibrary || isIndirect || /\.(json|node|mjs)$/.test(file) || !existsSync(file))
      return false;
    return !/^["']use strict["']/.test(readFileSync(file, "utf8").replace(PREAMBLE, ""));
  });
}

module.exports = { Originals, Watch };
