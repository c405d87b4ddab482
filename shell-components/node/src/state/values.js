const { checkString } = require("../protocol/codecs/checks.js");
const { copyLeaf } = require("../protocol/codecs/dates.js");
const { Refusal } = require("../protocol/streams/refusal.js");
const { aboutKey } = require("./entry.js");
const { ABSENT, put } = require("./journal.js");
const { holds, Leaf, Leaves } = require("./leaves.js");
const { Originals } = require("./originals.js");
const { isLeaf, isPlain, valueText } = require("./text.js");
const { View } = require("./view.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Store } from "./store.js" */
/** @import { Name } from "./journal.js" */

/** No less than the bytes of a number, or of the tags and punctuation around another value. */
const VALUE_BYTES = 64;
/** A character may be escaped in state text, and that again in a message. */
const CHARACTER_BYTES = 7;
const LEAF_PROTOTYPES = [Date.prototype, Buffer.prototype, Uint8Array.prototype];

/**
 * The arrays and objects in the state. Each is stored as plain data that has one place, and that
 * the component sees only through a View. One that the component made stays its own until the
 * handler ends or reads it back. Then it is copied, and guarded, since changes to it would be lost.
 */
class Values {
  #store;
  #maxDepth;
  /** @type {WeakMap<object, View | Leaf>} */
  #trackers = new WeakMap();
  #leaves;
  #originals;

  /**
   * @param {Store} store
   * @param {number} maxDepth
   */
  constructor(store, maxDepth) {
    this.#store = store;
    this.#maxDepth = maxDepth;
    this.#leaves = new Leaves(store);
    this.#originals = new Originals(store);
  }

  /**
   * What the component gets for a stored value.
   * @param {Value} holder an entry, array or object
   * @param {Name} name
   * @param {Entry} entry
   * @param {number} depth
   * @returns {Value}
   */
  show(holder, name, entry, depth) {
    if (this.#store.isKeyed) this.#store.turnTo(entry.key);
    let stored = holder[name];
    if (stored === null) return null;
    if (this.#store.draft.uncopied.size > 0 && this.#store.draft.uncopied.has(stored)) {
      stored = this.#adopt(holder, name, entry, depth);
    }
    const tracker = this.#trackers.get(stored) ?? this.#track(stored, entry, depth);
    if (tracker instanceof Leaf) this.#store.draft.lentLeaves.add(tracker);
    else if (holder === entry) entry.view = tracker;
    return tracker.face;
  }

  /**
   * What to store for a value that the component puts in a place.
   * @param {Value} value
   * @param {Value} holder
   * @param {Name} name
   * @param {Entry} entry
   * @param {number} depth
   */
  accept(value, holder, name, entry, depth) {
    try {
      if (typeof name === "string" && holder !== entry) this.#scalar(name, entry);
      if (typeof value !== "object" || value === null) return this.#scalar(value, entry);
    } catch (error) {
      throw aboutKey(entry.key, holder === entry ? error : within(error, name));
    }
    this.#store.draft.isBusy = true;
    const tracker = this.#trackerOf(value);
    if (tracker) {
      if (holder[name] !== tracker.stored) this.#store.draft.rearranged.add(entry);
      return tracker.stored;
    }
    this.#store.draft.uncopied.add(value);
    this.#store.draft.given.push({ holder, name, value, entry, depth });
    return value;
  }

  /**
   * @param {View} view
   * @param {string | number} name a number in an array, and a string in an object
   * @param {Value} value
   */
  write(view, name, value) {
    const { stored, entry, depth } = view;
    this.#store.touch(entry);
    const accepted = this.accept(value, stored, name, entry, depth + 1);
    if (typeof name === "string") this.#store.draft.journal.change(stored, name, accepted);
    else if (stored[name] !== undefined) this.#store.draft.journal.replace(stored, name, accepted);
    else if (name === stored.length) this.#store.draft.journal.append(stored, accepted);
    else {
      if (name > stored.length) this.resize(view, name + 1);
      this.#store.draft.journal.change(stored, name, accepted);
    }
  }

  /**
   * @param {View} view
   * @param {Name} name
   */
  remove({ stored, entry, isArray }, name) {
    this.#store.touch(entry);
    this.#store.draft.journal.change(stored, name, ABSENT);
    // An array's own methods delete just before they shorten it.
    if (!isArray) return;
    this.#store.draft.holes.push({ stored, index: Number(name), entry });
    this.#store.draft.isBusy = true;
  }

  /**
   * @param {View} view
   * @param {number} length
   */
  resize({ stored, entry }, length) {
    if (length === stored.length) return;
    this.#store.touch(entry);
    if (length > stored.length) this.#rearrange(entry);
    for (let i = stored.length - 1; i >= Math.max(length, 0); i--)
      this.#store.draft.journal.change(stored, i, ABSENT);
    this.#store.draft.journal.change(stored, "length", length);
  }

  /** @param {View} view of an array that is not empty */
  shift({ stored, entry }) {
    this.#store.touch(entry);
    // What was given is found again by its index.
    for (const given of this.#store.draft.given)
      if (given.holder === stored) this.#adoptIfThere(given);
    const first = stored[0];
    let isDone = false;
    this.#store.draft.journal.apply(() => {
      if (isDone) stored.unshift(first);
      else stored.shift();
      isDone = !isDone;
    });
  }

  /** Makes what the open handler leaves behind fit to be saved, or throws. */
  settle() {
    if (!this.#leaves.isEmpty) this.#leaves.noteChanges();
    if (this.#store.draft.isBusy) this.#settleObjects();
    if (!this.#leaves.isEmpty) this.#settleLeaves();
    if (!this.#originals.isEmpty) this.#originals.audit();
  }

  /** Throws if a change is left that no handler has noticed. */
  auditAll() {
    this.#leaves.audit(true);
    this.#originals.audit(true);
  }

  #settleObjects() {
    for (const given of this.#store.draft.given) this.#adoptIfThere(given);
    for (const { stored, index, entry } of this.#store.draft.holes) {
      if (index < stored.length && stored[index] === undefined)
        this.#store.draft.rearranged.add(entry);
    }
    if (this.#store.draft.rearranged.size === 0) return;
    const seen = new Set();
    for (const entry of this.#store.draft.rearranged) this.#claimAll(entry, seen);
  }

  /** Takes back the open handler's changes. */
  undo() {
    this.#leaves.noteChanges();
    this.#store.draft.journal.undo();
  }

  /**
   * Checks a value or name that holds no other, and notes what it means for its entry's text.
   * @param {Value} value
   * @param {Entry} entry
   */
  #scalar(value, entry) {
    entry.bytes += VALUE_BYTES;
    if (entry.isPlain && (!isPlain(value) || (typeof value === "string" && value[0] === "$"))) {
      entry.isPlain = false;
    }
    if (typeof value === "string") entry.bytes += CHARACTER_BYTES * checkString(value).length;
    else if (typeof value !== "number") entry.bytes += valueText(value).length;
    return value;
  }

  /** @param {Entry} entry */
  #rearrange(entry) {
    this.#store.draft.rearranged.add(entry);
    this.#store.draft.isBusy = true;
  }

  /** @param {object} value */
  #trackerOf(value) {
    const tracker = isLeaf(value) ? this.#trackers.get(value) : View.behind(value);
    if (tracker && this.#store.isKeyed) this.#store.turnTo(tracker.entry.key);
    if (tracker instanceof Leaf) this.#store.draft.lentLeaves.add(tracker);
    return tracker && this.#trackers.get(tracker.stored) === tracker ? tracker : undefined;
  }

  /**
   * @param {Value} stored
   * @param {Entry} entry
   * @param {number} depth
   */
  #track(stored, entry, depth) {
    const tracker = isLeaf(stored) ? new Leaf(stored, entry) : new View(this, stored, entry, depth);
    this.#trackers.set(stored, tracker);
    if (tracker instanceof Leaf) this.#leaves.add(tracker);
    return tracker;
  }

  /** @param {{holder: Value, name: Name, value: object, entry: Entry, depth: number}} given */
  #adoptIfThere({ holder, name, value, entry, depth }) {
    if (holder[name] === value) this.#adopt(holder, name, entry, depth);
  }

  /**
   * @param {Value} holder
   * @param {Name} name
   * @param {Entry} entry
   * @param {number} depth
   */
  #adopt(holder, name, entry, depth) {
    const value = holder[name];
    try {
      put(holder, name, this.#copy(value, entry, depth, true));
    } catch (error) {
      throw aboutKey(entry.key, holder === entry ? error : within(error, name));
    }
    return holder[name];
  }

  /**
   * @param {Value} value
   * @param {Entry} entry
   * @param {number} depth
   * @param {boolean} isGiven whether it is the component's, or else a second use of a stored one
   * @returns {Value}
   */
  #copy(value, entry, depth, isGiven) {
    if (typeof value !== "object" || value === null) return this.#scalar(value, entry);
    const tracker = isGiven && this.#trackerOf(value);
    if (tracker) {
      this.#store.draft.rearranged.add(entry);
      return tracker.stored;
    }
    const prototype = Object.getPrototypeOf(value);
    if (LEAF_PROTOTYPES.includes(prototype)) {
      this.#scalar(value, entry);
      if (!isGiven) return copyLeaf(value);
      const isBare = prototype === Uint8Array.prototype;
      const stored = isBare ? Buffer.from(value.buffer, value.byteOffset, value.length) : value;
      return this.#track(stored, entry, depth).stored;
    }
    const isArray = prototype === Array.prototype;
    if (!isArray && prototype !== Object.prototype && prototype !== null) {
      throw Refusal.expected("a plain object, an array, a Date or a Buffer", value);
    }
    this.#checkDepth(depth);
    entry.bytes += VALUE_BYTES;
    /** @type {Value} */
    const copy = isArray ? [] : {};
    eachMember(value, (name) => {
      if (!isArray) this.#scalar(name, entry);
      put(copy, name, this.#copy(value[name], entry, depth + 1, isGiven));
    });
    if (isGiven && !View.behind(value)) this.#originals.guard(value, copy, entry);
    return copy;
  }

  /** @param {number} depth */
  #checkDepth(depth) {
    if (depth < this.#maxDepth) return;
    throw new Refusal(`the value is nested more than ${this.#maxDepth} deep, or contains itself`);
  }

  /**
   * Goes through an entry's whole value, and copies what has an earlier place.
   * @param {Entry} entry
   * @param {Set<object>} seen entries and stored objects
   */
  #claimAll(entry, seen) {
    if (seen.has(entry) || entry.value === undefined) return;
    seen.add(entry);
    try {
      this.#claim(entry, "value", entry, 0, seen);
    } catch (error) {
      throw aboutKey(entry.key, error);
    }
  }

  /**
   * @param {Value} holder
   * @param {Name} name
   * @param {Entry} entry
   * @param {number} depth
   * @param {Set<object>} seen
   */
  #claim(holder, name, entry, depth, seen) {
    const stored = holder[name];
    if (typeof stored !== "object" || stored === null) return void this.#scalar(stored, entry);
    const tracker = this.#trackers.get(stored);
    // The key that had it keeps it, so that references to it go on meaning that key.
    if (tracker) this.#claimAll(tracker.entry, seen);
    if (seen.has(stored)) {
      this.#store.touch(entry);
      const copy = this.#copy(stored, entry, depth, false);
      if (holder === entry) entry.value = copy;
      else this.#store.draft.journal.change(holder, name, copy);
      return;
    }
    seen.add(stored);
    if (tracker && tracker.entry !== entry)
      this.#store.draft.journal.change(tracker, "entry", entry);
    if (tracker && tracker.depth !== depth)
      this.#store.draft.journal.change(tracker, "depth", depth);
    if (isLeaf(stored)) return void this.#scalar(stored, entry);
    this.#checkDepth(depth);
    eachMember(stored, (member) => {
      this.#scalar(member, entry);
      this.#claim(stored, member, entry, depth + 1, seen);
    });
  }

  #settleLeaves() {
    for (const { entry, stored } of this.#store.draft.changedLeaves) {
      if (!holds(entry.value, stored)) continue;
      this.#store.touch(entry);
      try {
        this.#scalar(stored, entry);
      } catch (error) {
        throw aboutKey(entry.key, error);
      }
    }
    this.#leaves.audit();
  }
}

/**
 * @param {Value} holder an array or object
 * @param {(name: string | number) => void} visit
 */
function eachMember(holder, visit) {
  for (const name of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
    try {
      visit(name);
    } catch (error) {
      throw within(error, name);
    }
  }
}

/**
 * @param {unknown} error
 * @param {Name} name an index, or an object's key, which may be data
 */
function within(error, name) {
  const isIndex = typeof name === "number";
  return Refusal.within(error, isIndex ? name : String(name), !isIndex);
}

module.exports = { CHARACTER_BYTES, VALUE_BYTES, Values };
