const { performance } = require("node:perf_hooks");
const { inspect } = require("node:util");
const { Refusal } = require("../streams/refusal.js");
const { shapeOf } = require("../streams/shape.js");
const { readTables } = require("../streams/tables.js");

/** @import { EmitOptions, LogLevel, Settings } from "../../types/index.js" */
/** @import { Codec, Link, Offer, Row, Tracking } from "../protocol.js" */
/** @import { Catalog } from "../streams/catalog.js" */

/** How long finished work may wait for the rest of its batch. */
const PATIENCE_MILLIS = 3;
const FLUSH_BYTES = 256 * 1024;
/** Room for a message's keys, and for one more range of ids. */
const ENVELOPE_BYTES = 400;
const ANCHOR_BYTES = 24;
const MAX_TEXT_LENGTH = 64 * 1024;
const LOG_LEVELS = ["trace", "debug", "info", "warn", "error"];

/** Everything that a component sends to its host, and when it leaves the process. */
class Session {
  #catalog;
  #link;
  #maxFrameBytes;
  #flushBytes;
  #flushBy = 0;
  /** Apart from #flushBy, so that a slow handler's own emits do not put off its ack. */
  #answerBy = 0;
  #flushIsScheduled = false;
  /** @type {((tasks: number[]) => void)[]} */
  #awaitingTaskIds = [];
  /** @type {Set<string>} */
  #droppedMetrics = new Set();

  /**
   * @param {{codec: Codec, catalog: Catalog, link: Link, offer: Offer, conf: Settings,
   *   isConch: boolean, role: "bolt" | "spout"}} parts
   */
  constructor({ codec, catalog, link, offer, conf, isConch, role }) {
    this.role = role;
    this.conf = conf;
    this.codec = codec;
    this.tables = readTables(offer);
    /** False under Storm's own host, which dies on whatever it does not expect. */
    this.isConch = isConch;
    this.#catalog = catalog;
    this.#link = link;
    this.#maxFrameBytes = offer.maxFrameBytes;
    this.#flushBytes = Math.min(FLUSH_BYTES, offer.maxFrameBytes - ENVELOPE_BYTES);
  }

  /** @param {string | undefined} streamName */
  columnsOf(streamName) {
    return this.#catalog.findOutput(streamName)?.columns;
  }

  /**
   * Copies an emit's values, or says why they cannot be sent.
   * @param {unknown} values
   * @param {string | undefined} streamName
   * @returns {Row | Refusal}
   */
  prepare(values, streamName) {
    const name = Array.isArray(values)
      ? streamName
      : streamName || this.#catalog.nameOf(shapeOf(values));
    try {
      const stream = this.#catalog.undeclaredOutput(name, values) ?? this.#catalog.output(name);
      return this.codec.encode(stream, stream.flatten(values));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      error.stream = name;
      return error;
    }
  }

  /**
   * @param {Row | Refusal} row
   * @param {Tracking} tracking
   * @param {EmitOptions | undefined} options
   * @returns {Promise<number[]> | undefined}
   */
  emit(row, tracking, options) {
    const taskIds = this.add(row, tracking, options);
    // A transaction holds the emit, so there is nothing new to send.
    if (!this.codec.transactions?.isInHandler) this.flushIfDue();
    return taskIds;
  }

  /**
   * An emit with no look at the clock, for a caller that soon calls `answerIfDue`.
   * @param {Row | Refusal} row
   * @param {Tracking} tracking
   * @param {EmitOptions | undefined} options
   * @returns {Promise<number[]> | undefined}
   */
  add(row, tracking, options) {
    if (row instanceof Refusal) return this.#refuse(row, tracking, options);
    if (options?.needTaskIds && this.codec.transactions) {
      throw new TypeError(
        "a bolt with state cannot use needTaskIds: its emits leave only when the handler has ended",
      );
    }
    const task = options?.directTask ?? undefined;
    if (task !== undefined && !(Number.isInteger(task) && task > 0 && task < 2 ** 31)) {
      return this.#refuse(Refusal.expected("a task id as directTask", task), tracking, options);
    }
    const anchors = Array.isArray(tracking) ? tracking.length : 1;
    const overhead = ENVELOPE_BYTES + ANCHOR_BYTES * anchors + 6 * row.stream.wireName.length;
    if (this.codec.size + row.size + overhead > this.#maxFrameBytes) {
      this.flush();
      const room = this.#maxFrameBytes - overhead;
      const sizes = row.size > room ? this.codec.measure(row) : [];
      if (sizes.reduce((sum, size) => sum + size, 0) > room) {
        return this.#refuse(this.#tooLarge(row, sizes), tracking, options);
      }
    }
    const asksHost = Boolean(options?.needTaskIds) && task === undefined;
    this.codec.emit(row, tracking, task, asksHost);
    if (this.codec.size > this.#flushBytes) this.flush();
    if (!options?.needTaskIds) return undefined;
    if (task !== undefined) return Promise.resolve([task]);
    this.#link.throttle(false);
    return new Promise((resolve) => this.#awaitingTaskIds.push(resolve));
  }

  /**
   * @param {Row} row
   * @param {number[]} sizes
   */
  #tooLarge(row, sizes) {
    const refusal = new Refusal(
      `the tuple exceeds the frame limit of ${this.#maxFrameBytes} bytes`,
    );
    refusal.stream = row.stream.name;
    const largest = row.stream.columns[sizes.indexOf(Math.max(...sizes))];
    if (largest) Refusal.within(refusal, largest.name);
    return refusal;
  }

  /**
   * @param {Refusal} refusal
   * @param {Tracking} tracking
   * @param {EmitOptions | undefined} options
   */
  #refuse(refusal, tracking, options) {
    const name = refusal.stream ?? options?.stream;
    const stream = this.#catalog.findOutput(name)?.wireName ?? name;
    // A refusal fails the input, so a stateful handler's changes must be undone with it.
    if (!this.isConch || this.codec.transactions?.isInHandler) {
      throw new TypeError(`cannot emit to stream '${stream ?? "default"}': ${refusal.reason}`);
    }
    this.codec.refuse(stream && String(stream), this.#fit(refusal.reason), tracking);
    this.flush();
    return options?.needTaskIds ? Promise.resolve([]) : undefined;
  }

  get awaitsTaskIds() {
    return this.#awaitingTaskIds.length > 0;
  }

  /** @param {number[]} tasks */
  receiveTaskIds(tasks) {
    this.#awaitingTaskIds.shift()?.(tasks);
  }

  /**
   * @param {string} text
   * @param {LogLevel} level
   */
  log(text, level) {
    if (!LOG_LEVELS.includes(level)) {
      throw new RangeError(`the log level must be one of: ${LOG_LEVELS.join(", ")}`);
    }
    this.codec.send({ command: "log", msg: this.#fit(text), level: LOG_LEVELS.indexOf(level) });
    this.flush();
  }

  /** @param {string} text */
  error(text) {
    this.codec.send({ command: "error", msg: this.#fit(text) });
    this.flush();
  }

  /**
   * Reports a handler's exception.
   * @param {string} place
   * @param {unknown} error
   */
  caught(place, error) {
    this.#link.caught?.(error);
    this.error(`${place}: ${inspect(error)}`);
  }

  /**
   * @param {string} name
   * @param {unknown} params
   * @param {boolean} isRegistered
   */
  metric(name, params, isRegistered) {
    if (typeof name !== "string" || !name) throw new TypeError("a metric needs a name");
    if (this.isConch || isRegistered) {
      this.codec.send({ command: "metrics", name, params });
      this.flushIfDue();
    } else if (!this.#droppedMetrics.has(name)) {
      this.#droppedMetrics.add(name);
      this.log(`metric '${name}' is not sent: Storm's host takes only registeredMetrics`, "warn");
    }
  }

  /** @param {string} text */
  #fit(text) {
    const length = Math.min(MAX_TEXT_LENGTH, (this.#maxFrameBytes - ENVELOPE_BYTES) / 6);
    return (text.length > length ? `${text.slice(0, length)}...` : text).toWellFormed();
  }

  /** Sends now if work has waited long enough, and otherwise as soon as the component is idle. */
  flushIfDue() {
    if (!this.#flushIsScheduled) this.#scheduleFlush();
    if (this.codec.size > this.#flushBytes || performance.now() > this.#flushBy) this.flush();
  }

  #scheduleFlush() {
    this.#flushIsScheduled = true;
    setImmediate(() => {
      this.#flushIsScheduled = false;
      this.flush();
    });
  }

  /** Starts the clock for work that begins after a pause. */
  wake() {
    this.#answerBy = performance.now() + PATIENCE_MILLIS;
    this.#flushBy = this.#answerBy;
  }

  /** Called between handlers: sends what is finished if it has waited long enough. */
  answerIfDue() {
    if (!this.#flushIsScheduled) this.#scheduleFlush();
    if (this.codec.size <= this.#flushBytes && performance.now() <= this.#answerBy) return;
    this.codec.showProgress();
    this.flush();
    this.wake();
  }

  flush() {
    const data = this.codec.take();
    if (data.length > 0) this.#link.write(data);
    this.#flushBy = performance.now() + PATIENCE_MILLIS;
  }
}

module.exports = { PATIENCE_MILLIS, Session };
