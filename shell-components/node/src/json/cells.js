// A cell is a value that is ready to be written: a primitive that JSON.stringify writes exactly,
// or finished JSON text. Primitives stay as they are, so that a column takes one native call.

/** @typedef {string | number | boolean | null | JsonText} Cell */

const MAX_PRIMITIVE_BYTES = 26;

class JsonText {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @param {Cell} cell */
function cellText(cell) {
  return cell instanceof JsonText ? cell.text : JSON.stringify(cell);
}

/** @param {Cell[]} cells */
function arrayText(cells) {
  return cells.some(isText) ? `[${cells.map(cellText).join(",")}]` : JSON.stringify(cells);
}

/** @param {Cell} cell */
function isText(cell) {
  return typeof cell === "object" && cell !== null;
}

/**
 * No less than the bytes of a cell and its punctuation, found without reading it.
 * @param {Cell} cell
 */
function sizeBound(cell) {
  if (typeof cell === "string") return cell.length * 6 + 5;
  return cell instanceof JsonText ? cell.text.length * 3 + 3 : MAX_PRIMITIVE_BYTES + 3;
}

module.exports = { arrayText, cellText, JsonText, sizeBound };
