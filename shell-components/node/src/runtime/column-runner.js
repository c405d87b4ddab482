const { Columns } = require("../columns.js");
const { wrongArgument } = require("../errors.js");
const { isList, Rows } = require("../protocol/streams/rows.js");
const { Retry } = require("../retry.js");
const { Tuple } = require("../tuple.js");
const { BoltRunner } = require("./bolt-runner.js");
const { mustAwait } = require("./handlers.js");

/** @import * as api from "../../types/index.js" */
/** @import { Row, Steps, Tracking } from "../protocol/types.js" */
/** @import { Refusal } from "../protocol/streams/refusal.js" */
/** @import { Session } from "./session.js" */
/** @import { Units } from "./units.js" */

/** Calls a ColumnBolt's handler for each stream of a message, and narrows down the ones that throw. */
class ColumnRunner extends BoltRunner {
  #bolt;
  #session;
  #units;

  /**
   * @param {api.ColumnBolt} bolt
   * @param {Session} session
   */
  constructor(bolt, session) {
    super(bolt, session);
    this.atOnce = Infinity;
    this.#units = /** @type {Units} */ (session.units);
    // Only a call that is a unit can be tried again by halves.
    this.#units.holdsWork = true;
    this.#bolt = bolt;
    this.#session = session;
  }

  /**
   * @param {Tuple[]} tuples
   * @returns {Steps}
   */
  *processAll(tuples) {
    let worked = 0;
    // Batches may interleave, while inputs count as worked only in their order of arrival.
    const countWorked = () => {
      for (; worked < tuples.length && Tuple.isSettled(tuples[worked]); worked++) {
        this.#session.codec.worked();
      }
      this.#session.answerIfDue();
    };
    for (const batch of batchesOf(tuples)) {
      if (isInput(batch[0])) yield* this.#attempt(batch, countWorked);
      else {
        yield* super.processAll(batch);
        worked += batch.length;
      }
    }
  }

  /**
   * @param {Tuple[]} inputs
   * @param {() => void} countWorked
   * @returns {Steps}
   */
  *#attempt(inputs, countWorked) {
    const units = this.#units;
    const unit = units.begin(inputs);
    try {
      const result = this.#bolt.processColumns(new Columns(inputs));
      if (mustAwait(result)) {
        units.wait(unit);
        yield result;
      }
      const hasChanged = units.end(unit);
      for (const input of inputs) this.succeed(input, hasChanged, true);
    } catch (error) {
      if (inputs.length > 1 && !unit.isStreaming && !(error instanceof Retry)) {
        units.undo(unit);
        this.#session.answerIfDue();
        const middle = inputs.length >> 1;
        yield* this.#attempt(inputs.slice(0, middle), countWorked);
        return yield* this.#attempt(inputs.slice(middle), countWorked);
      }
      this.abandon(unit, inputs, error);
    }
    countWorked();
  }

  /**
   * @param {api.ColumnValues} columns
   * @param {api.ColumnEmitOptions} [options]
   */
  emitColumns(columns, { stream, rows } = {}) {
    const outputs = new Rows(columns);
    const inHand = this.#units.current?.inputs;
    const inputs = Array.isArray(inHand) ? inHand : null;
    const timer = inHand instanceof Tuple ? inHand.id : null;
    const count = outputs.length ?? rows?.length ?? inputs?.length ?? 0;
    checkRows(rows, count, inputs);
    const flat = this.#session.columnsOf(stream);
    if (flat) outputs.arrange(flat);
    const anchors = this.#bolt.autoAnchor ? inputs : null;
    const options = { stream };
    for (let i = 0; i < count; i++) {
      const anchor = anchors ? anchors[rows ? rows[i] : i].id : timer;
      this.send(this.#session.prepare(outputs.at(i), stream), anchor, options);
    }
  }

  /**
   * @param {Row | Refusal} row
   * @param {Tracking} tracking
   * @param {api.EmitOptions | undefined} options
   */
  send(row, tracking, options) {
    if (!Array.isArray(this.#units.current?.inputs)) return super.send(row, tracking, options);
    if (options?.needTaskIds) {
      throw new TypeError("processColumns cannot use needTaskIds: its emits leave when it ends");
    }
    return this.#session.add(row, tracking, options);
  }
}

/** @param {Tuple} tuple */
function isInput(tuple) {
  const { isTick, isTimer } = Tuple.sourceOf(tuple);
  return !isTick && !isTimer;
}

/**
 * Gathers a message's tuples by their stream. None passes a timer, in either direction.
 * @param {Tuple[]} tuples
 */
function batchesOf(tuples) {
  /** @type {Tuple[][]} */
  const batches = [];
  /** @type {Map<unknown, Tuple[]>} */
  const open = new Map();
  for (let start = 0, end = 1; start < tuples.length; start = end++) {
    const source = Tuple.sourceOf(tuples[start]);
    while (end < tuples.length && Tuple.sourceOf(tuples[end]) === source) end++;
    const run = tuples.slice(start, end);
    const batch = open.get(source);
    if (batch) for (const tuple of run) batch.push(tuple);
    else batches.push(run);
    if (isInput(run[0])) open.set(source, batch ?? run);
    else open.clear();
  }
  return batches;
}

/**
 * @param {ArrayLike<number> | undefined} rows
 * @param {number} count of outputs
 * @param {Tuple[] | null} inputs
 */
function checkRows(rows, count, inputs) {
  if (rows === undefined) {
    if (!inputs || count === inputs.length) return;
    throw new RangeError(
      `the columns have ${count} values for ${inputs.length} inputs: give each one's input in rows`,
    );
  }
  if (!inputs) throw new TypeError("rows can be given only in processColumns");
  if (!isList(rows)) throw wrongArgument("rows must be an array, not", rows);
  if (rows.length !== count) {
    throw new RangeError(`the columns have ${count} values, but rows has ${rows.length}`);
  }
  for (let i = 0; i < count; i++) {
    if (Number.isInteger(rows[i]) && rows[i] >= 0 && rows[i] < inputs.length) continue;
    throw wrongArgument(`rows[${i}] must be one of 0 to ${inputs.length - 1}, but is`, rows[i]);
  }
}

module.exports = { ColumnRunner };
