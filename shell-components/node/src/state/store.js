const { Refusal } = require("../protocol/streams/refusal.js");
const { Draft } = require("./draft.js");
const { aboutKey, Entry } = require("./entry.js");
const { Keys } = require("./keys.js");
const { Prefixes } = require("./prefixes.js");
const { copyOf, isPlain, readChanges, valueText, writeChanges } = require("./text.js");
const { CHARACTER_BYTES, VALUE_BYTES, Values } = require("./values.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Offer } from "../protocol/types.js" */

/** Room for a reply's keys around its state text. */
const ENVELOPE_BYTES = 400;
const OWN_KEY_ONLY =
  "with concurrency, a handler may use only the key of its own input, and longer keys that " +
  "begin with it; use the others in processTick, which runs alone";

/** The entries of a state: what open handlers have changed, and what the host has yet to get. */
class Store {
  size = 0;
  /** Throws unless the code that is running may change the state. */
  checkWriter = (/** @type {Value} */ _key) => {};
  /** @type {() => string | undefined} The only key that the running code may use, if any. */
  runningKey = () => undefined;
  /** Set while the running code is known to be the handler of `draft`. */
  isWritable = false;
  /** Whether handlers that each have a key are open. */
  isKeyed = false;
  /** That of every handler which runs alone. */
  #soleDraft = new Draft();
  /** @type {Map<string | undefined, Draft>} */
  #keyedDrafts = new Map();
  /** The one that changes go to. */
  draft = this.#soleDraft;
  /** @type {Map<unknown, Entry>} */
  #byScalar = new Map();
  /** @type {Map<string, Entry>} */
  #byText = new Map();
  /** @type {Prefixes | undefined} */
  #prefixes;
  #keys;
  #values;
  #room;
  /** @type {Entry[]} */
  #dirty = [];
  /** @type {unknown} The last string to be found, since a `set` often follows a `get`. */
  #lastKey;
  /** @type {Entry | undefined} */
  #lastEntry;

  /** @param {Offer} offer */
  constructor(offer) {
    this.#keys = new Keys(offer);
    this.#values = new Values(this, offer.maxDepth);
    this.#room = offer.maxFrameBytes - ENVELOPE_BYTES;
  }

  /** @param {string} text */
  restore(text) {
    const { keys, values, removed } = readChanges(text);
    for (const key of removed) {
      const entry = this.find(key);
      if (entry?.value === undefined) continue;
      entry.value = undefined;
      this.size--;
      this.#drop(entry);
    }
    for (let i = 0; i < keys.length; i++) {
      const entry = this.find(keys[i]) ?? this.#create(keys[i]);
      if (entry.value === undefined) this.size++;
      entry.value = values[i];
      entry.bytes = Math.min(this.#room, 3 * text.length);
    }
  }

  /** @param {Value} key */
  groupOf(key) {
    try {
      return this.#keys.group(key);
    } catch (error) {
      throw aboutKey(key, error, "use");
    }
  }

  /** @param {string} key from `groupOf`: that of a handler which runs beside others */
  open(key) {
    this.draft = new Draft(key);
    this.#keyedDrafts.set(key, this.draft);
    this.isKeyed = true;
  }

  /**
   * Turns to the draft that a key belongs to, or throws if the running handler has another key.
   * @param {Value} key
   */
  turnTo(key) {
    const group = this.groupOf(key);
    const own = this.isWritable ? this.draft.key : this.runningKey();
    if (own !== undefined && own !== group) throw aboutKey(key, new Refusal(OWN_KEY_ONLY), "use");
    this.#select(group);
  }

  /**
   * Whether a handler other than that of `draft` may be changing an entry.
   * @param {Entry} entry
   */
  isBusyElsewhere(entry) {
    if (!this.isKeyed) return false;
    return (this.#keyedDrafts.get(this.groupOf(entry.key)) ?? this.draft) !== this.draft;
  }

  /** @param {string | undefined} key */
  #select(key) {
    this.draft = this.#keyedDrafts.get(key) ?? this.#soleDraft;
  }

  /**
   * @param {Value} key
   * @returns {Entry | undefined} perhaps a deleted one
   */
  find(key) {
    if (this.isKeyed) this.turnTo(key);
    if (typeof key !== "string" || this.#keys.isDecimal) return this.#findOther(key);
    if (key !== this.#lastKey) {
      this.#lastKey = key;
      this.#lastEntry = this.#byScalar.get(key);
    }
    return this.#lastEntry;
  }

  /** @param {Value} key */
  #findOther(key) {
    try {
      const normal = this.#keys.normal(key);
      return needsText(normal) ? this.#byText.get(valueText(normal)) : this.#byScalar.get(normal);
    } catch (error) {
      throw aboutKey(key, error, "use");
    }
  }

  /** @param {Entry} entry */
  read(entry) {
    const { value } = entry;
    if (typeof value !== "object") return value;
    if (entry.view?.stored === value) return entry.view?.face;
    return this.#values.show(entry, "value", entry, 0);
  }

  /**
   * @param {Value} key
   * @param {Value} value
   */
  set(key, value) {
    if (!this.isWritable) this.checkWriter(key);
    const entry = this.find(key) ?? this.#create(key);
    this.touch(entry);
    const isNumber = typeof value === "number";
    const accepted = isNumber ? value : this.#values.accept(value, entry, "value", entry, 0);
    if (entry.value === undefined) this.size++;
    entry.value = accepted;
  }

  /** @param {Entry} entry */
  delete(entry) {
    this.touch(entry);
    entry.value = undefined;
    this.size--;
  }

  /** @returns {Generator<Entry, undefined>} */
  *entries() {
    if (this.runningKey() !== undefined) {
      throw new TypeError(`cannot go through the whole state: ${OWN_KEY_ONLY}`);
    }
    for (const entries of [this.#byScalar, this.#byText]) {
      for (const entry of entries.values()) if (entry.value !== undefined) yield entry;
    }
  }

  /** @param {Value[]} prefix */
  under(prefix) {
    if (this.isKeyed) this.turnTo(prefix);
    this.#prefixes ??= new Prefixes(this.#byText.values());
    try {
      const entries = this.#prefixes.under(this.#keys.parts(prefix));
      return entries.filter((entry) => entry.value !== undefined);
    } catch (error) {
      throw aboutKey(prefix, error, "use");
    }
  }

  /**
   * Comes before any change to an entry or its value.
   * @param {Entry} entry
   */
  touch(entry) {
    if (!this.isWritable) this.checkWriter(entry.key);
    if (this.isKeyed) this.turnTo(entry.key);
    if (entry.isTouched || entry.isGone) return;
    entry.isTouched = true;
    entry.before = entry.value;
    entry.bytesBefore = entry.bytes;
    this.draft.touched[this.draft.touchedCount++] = entry;
  }

  /**
   * Keeps a handler's changes, or throws if they cannot be saved.
   * @param {string} [key] the handler's
   * @returns {boolean} whether there were any
   */
  keep(key) {
    if (this.isKeyed) this.#select(key);
    this.#values.settle();
    const count = this.draft.touchedCount;
    for (let i = 0; i < count; i++) {
      if (this.draft.touched[i].bytes > this.#room) this.#measure(this.draft.touched[i]);
    }
    for (let i = 0; i < count; i++) {
      const entry = this.draft.touched[i];
      const isNews = entry.value !== undefined || entry.before !== undefined;
      if (!entry.isDirty && isNews) {
        entry.isDirty = true;
        this.#dirty.push(entry);
      }
      this.#release(entry);
    }
    this.#close();
    return count > 0;
  }

  /**
   * Undoes a handler's changes.
   * @param {string} [key] the handler's
   */
  discard(key) {
    this.#select(key);
    this.#values.undo();
    this.#swapEntries();
    for (let i = 0; i < this.draft.touchedCount; i++) {
      this.draft.touched[i].bytes = this.draft.touched[i].bytesBefore;
      this.#release(this.draft.touched[i]);
    }
    this.#close();
  }

  /** Throws if a change is left that no handler has noticed. */
  auditAll() {
    this.#values.auditAll();
  }

  get hasChanges() {
    return this.#dirty.length > 0;
  }

  /** What finished handlers have changed since the last call, as texts that each fit a message. */
  takeChanges() {
    const dirty = this.#dirty;
    this.#dirty = [];
    const inUse = this.draft;
    const open = this.isKeyed ? [...this.#keyedDrafts.values()] : [inUse];
    for (const draft of open) {
      this.draft = draft;
      this.#values.undo();
      this.#swapEntries();
    }
    const texts = this.#texts(dirty);
    for (const draft of open) {
      this.draft = draft;
      this.#swapEntries();
      draft.journal.redo();
    }
    this.draft = inUse;
    for (const entry of dirty) {
      entry.isDirty = false;
      if (entry.value === undefined && !entry.isTouched) this.#drop(entry);
    }
    return texts;
  }

  /**
   * @param {Entry[]} entries
   * @returns {string[]}
   */
  #texts(entries) {
    const keys = [];
    const values = [];
    const removed = [];
    let arePlain = true;
    for (const entry of entries) {
      if (entry.value === undefined) removed.push(entry.key);
      else {
        keys.push(entry.key);
        values.push(entry.value);
        arePlain &&= hasPlainValue(entry);
      }
    }
    const text = writeChanges({ keys, values, removed }, arePlain, this.#keys.listText);
    const fits = 3 * text.length <= this.#room || messageBytes(text) <= this.#room;
    if (fits || entries.length === 1) return [text];
    const half = entries.length >> 1;
    return [...this.#texts(entries.slice(0, half)), ...this.#texts(entries.slice(half))];
  }

  /** @param {Entry} entry */
  #measure(entry) {
    const changes = { keys: [entry.key], values: [entry.value ?? null], removed: [] };
    const text = writeChanges(changes, undefined, this.#keys.listText);
    entry.bytes = VALUE_BYTES + messageBytes(text);
    if (entry.bytes <= this.#room) return;
    const limit = this.#room + ENVELOPE_BYTES;
    throw aboutKey(entry.key, new Refusal(`it exceeds the frame limit of ${limit} bytes`));
  }

  #swapEntries() {
    for (let i = 0; i < this.draft.touchedCount; i++) {
      const entry = this.draft.touched[i];
      const { before, value } = entry;
      this.size += Number(before !== undefined) - Number(value !== undefined);
      entry.value = before;
      entry.before = value;
    }
  }

  /** @param {Entry} entry */
  #release(entry) {
    entry.isTouched = false;
    if (typeof entry.before === "object" && entry.before !== entry.value) entry.view = undefined;
    entry.before = undefined;
    if (entry.value === undefined && !entry.isDirty) this.#drop(entry);
  }

  #close() {
    if (!this.isKeyed) return this.draft.clear();
    this.#keyedDrafts.delete(this.draft.key);
    this.isKeyed = this.#keyedDrafts.size > 0;
    this.draft = this.#soleDraft;
  }

  /** @param {Value} key */
  #create(key) {
    try {
      const entry = new Entry(copyOf(this.#keys.normal(key)));
      this.#keys.check(entry.key);
      const text = needsText(entry.key) ? valueText(entry.key) : undefined;
      if (text === undefined) this.#byScalar.set(entry.key, entry);
      else this.#byText.set(text, entry);
      this.#prefixes?.add(entry);
      entry.bytes = 2 * VALUE_BYTES + CHARACTER_BYTES * (text ?? String(entry.key)).length;
      this.#lastKey = undefined;
      return entry;
    } catch (error) {
      throw aboutKey(key, error, "use");
    }
  }

  /** @param {Entry} entry */
  #drop(entry) {
    entry.isGone = true;
    this.#prefixes?.remove(entry);
    if (needsText(entry.key)) this.#byText.delete(valueText(entry.key));
    else this.#byScalar.delete(entry.key);
    this.#lastKey = undefined;
  }
}

/** @param {Entry} entry */
function hasPlainValue(entry) {
  // The open handler's changes to a touched entry are out of sight here.
  if (!isObject(entry.value) || entry.isTouched) return isPlain(entry.value);
  entry.isPlain ||= isPlain(entry.value);
  return entry.isPlain;
}

/**
 * Whether a Map would compare the key wrongly.
 * @param {unknown} key
 */
function needsText(key) {
  return isObject(key) || Object.is(key, -0);
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null;
}

/** @param {string} text */
function messageBytes(text) {
  return Buffer.byteLength(JSON.stringify(text));
}

module.exports = { Store };
