const { Refusal } = require("../streams/refusal.js");
const { arrayText, cellText, sizeBound } = require("./cells.js");
const { frame } = require("./frames.js");
const { ValueReader } = require("./value-reader.js");
const { ValueWriter } = require("./value-writer.js");

/** @import { Offer, Row, Tracking } from "../protocol.js" */
/** @import { Catalog } from "../streams/catalog.js" */
/** @import { Stream } from "../streams/stream.js" */

/** What the classic and the batched form of the JSON framing share. */
class JsonCodec {
  size = 0;
  #frames = "";
  #values;
  #writers;

  /**
   * @param {"bolt" | "spout"} role
   * @param {Offer} offer
   * @param {Catalog} catalog
   */
  constructor(role, offer, catalog) {
    this.role = role;
    this.catalog = catalog;
    this.reader = new ValueReader(offer.records);
    this.#values = new ValueWriter(offer.records, offer.maxDepth);
    this.#writers = new Map(
      catalog.outputs.map((out) => [
        out,
        out.columns.map(({ type }) => this.#values.forType(type)),
      ]),
    );
  }

  /**
   * @param {Stream} stream
   * @param {readonly unknown[]} values
   * @returns {Row}
   */
  encode(stream, values) {
    const writers = this.#writers.get(stream) ?? [];
    const cells = new Array(values.length);
    let size = 0;
    let i = 0;
    try {
      for (; i < cells.length; i++) {
        const cell = writers[i](values[i], 0);
        cells[i] = cell;
        size += sizeBound(cell);
      }
    } catch (error) {
      throw Refusal.within(error, stream.columns[i].name);
    }
    return { stream, cells, size };
  }

  /** @param {Row} row */
  measure({ cells }) {
    return Buffer.byteLength(arrayText(cells)) + 2 * cells.length;
  }

  /**
   * @param {string | undefined} stream
   * @param {string} msg
   * @param {Tracking} tracking
   */
  refuse(stream, msg, tracking) {
    const refusal = JSON.stringify({ command: "refuse", stream, msg }).slice(0, -1);
    this.addFrame(`${refusal}${this.trackingText(tracking)}}`);
  }

  /** @param {object} message */
  send(message) {
    this.addFrame(cellText(this.#values.any(message, -1)));
  }

  take() {
    const frames = this.#frames;
    this.#frames = "";
    this.size = 0;
    return frames;
  }

  /** @param {string} json */
  addFrame(json) {
    this.#frames += frame(json);
    this.size += json.length * 3 + 5;
  }

  /**
   * The key that ties a single emit to its anchors or id, with a leading comma.
   * @param {Tracking} tracking
   */
  trackingText(tracking) {
    if (tracking === null) return "";
    if (this.role === "spout") return `,"id":${tracking}`;
    return `,"anchors":${JSON.stringify(Array.isArray(tracking) ? tracking : [tracking])}`;
  }
}

module.exports = { JsonCodec };
