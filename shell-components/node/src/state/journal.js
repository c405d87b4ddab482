/** @import { Value } from "../../types/index.js" */
/** @typedef {string | number | symbol} Name */

/** Stands for the value of a property that is not there. */
const ABSENT = Symbol("absent");
const PLAIN_PROPERTY = { writable: true, enumerable: true, configurable: true };

/** The open handler's changes to stored objects, in a form that can be undone and redone. */
class Journal {
  /** @type {(() => void)[]} */
  #swaps = [];

  /** @param {() => void} swap makes a change, and undoes it when it is called again */
  apply(swap) {
    swap();
    this.#swaps.push(swap);
  }

  /**
   * @param {Value} holder
   * @param {Name} name
   * @param {Value} value
   */
  change(holder, name, value) {
    let other = value;
    this.apply(() => {
      const present = Object.hasOwn(holder, name) ? holder[name] : ABSENT;
      if (other === ABSENT) delete holder[name];
      else put(holder, name, other);
      other = present;
    });
  }

  /**
   * The same for an element that is there; kept apart so that V8 sees only arrays here.
   * @param {Value[]} array
   * @param {number} index
   * @param {Value} value
   */
  replace(array, index, value) {
    let other = value;
    this.apply(() => {
      const present = array[index];
      array[index] = other;
      other = present;
    });
  }

  /**
   * Not by setting `length`, after which JSON.stringify is several times slower on the array.
   * @param {Value[]} array
   * @param {Value} value
   */
  append(array, value) {
    const { length } = array;
    let last = value;
    this.apply(() => {
      if (array.length === length) array.push(last);
      else last = array.pop();
    });
  }

  undo() {
    for (let i = this.#swaps.length - 1; i >= 0; i--) this.#swaps[i]();
  }

  redo() {
    for (const swap of this.#swaps) swap();
  }

  forget() {
    if (this.#swaps.length > 0) this.#swaps = [];
  }
}

/**
 * An assignment for which `__proto__` is a name like any other.
 * @param {Value} holder
 * @param {Name} name
 * @param {Value} value
 */
function put(holder, name, value) {
  if (name !== "__proto__") holder[name] = value;
  else Object.defineProperty(holder, name, { ...PLAIN_PROPERTY, value });
}

module.exports = { ABSENT, Journal, put };
