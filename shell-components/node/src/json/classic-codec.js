const { Tuple } = require("../tuple.js");
const { arrayText } = require("./cells.js");
const { JsonCodec } = require("./json-codec.js");

/** @import { Value } from "../../types/index.js" */
/** @import { Command, Id, Row, Tracking } from "../protocol.js" */

/** Storm's multilang protocol: a message for each tuple. */
class ClassicCodec extends JsonCodec {
  /**
   * @param {Value} message
   * @returns {Command}
   */
  decode(message) {
    switch (message.command) {
      case undefined:
        return this.#decodeTuple(message);
      case "next":
        return { kind: "next", room: 1, acks: [], fails: [] };
      case "ack":
        return { kind: "next", room: 0, acks: [message.id, 1], fails: [] };
      case "fail":
        return { kind: "next", room: 0, acks: [], fails: [message.id, 1] };
      case "activate":
      case "deactivate":
        return { kind: message.command };
      default:
        throw new Error(`the host sent an unknown command: ${message.command}`);
    }
  }

  /**
   * @param {Value} message
   * @returns {Command}
   */
  #decodeTuple({ id, comp, stream, task, tuple }) {
    if (stream === "__heartbeat" && task === -1) return { kind: "heartbeat" };
    const source = this.catalog.input(comp, stream);
    for (const i of this.reader.columnsToConvert(source)) {
      tuple[i] = this.reader.read(tuple[i], source.columns[i].type);
    }
    return { kind: "tuples", tuples: [new Tuple(id, source, task, tuple)] };
  }

  /**
   * @param {Row} row
   * @param {Tracking} tracking
   * @param {number | undefined} task
   * @param {boolean} needTaskIds
   */
  emit({ stream, cells }, tracking, task, needTaskIds) {
    const direct = task === undefined ? "" : `,"task":${task}`;
    this.addFrame(
      `{"command":"emit","stream":${JSON.stringify(stream.wireName)},"tuple":${arrayText(cells)}` +
        `${this.trackingText(tracking)}${direct},"need_task_ids":${needTaskIds}}`,
    );
  }

  /** @param {Id} id */
  ack(id) {
    this.addFrame(`{"command":"ack","id":${JSON.stringify(id)}}`);
  }

  /** @param {Id} id */
  fail(id) {
    this.addFrame(`{"command":"fail","id":${JSON.stringify(id)}}`);
  }

  worked() {
    // A classic bolt shows its progress by answering heartbeats.
    if (this.role === "spout") this.addFrame('{"command":"sync"}');
  }

  showProgress() {
    // A classic command holds one ack or tuple, so its answer is all the progress there is.
  }

  finish() {
    this.addFrame('{"command":"finish"}');
  }
}

module.exports = { ClassicCodec };
