const { performance } = require("node:perf_hooks");
const { inspect } = require("node:util");
const { revealValues, textOf, withValues } = require("../errors.js");
const { Groupings } = require("../protocol/streams/groupings.js");
const { Refusal } = require("../protocol/streams/refusal.js");
const { Routes } = require("../protocol/streams/routes.js");
const { shapeOf } = require("../protocol/streams/shape.js");
const { readTables } = require("../protocol/streams/tables.js");
const { Retry } = require("../retry.js");
const { Timers } = require("./timers.js");
const { Units } = require("./units.js");

/** @import { EmitOptions, LogLevel, Settings } from "../../types/index.js" */
/** @import { Codec, Id, Link, Offer, Row, Tracking } from "../protocol/types.js" */
/** @import { Catalog } from "../protocol/streams/catalog.js" */

/** How long finished work may wait for the rest of its batch. */
const PATIENCE_MILLIS = 3;
/**
 * A commit repeats every busy key. So while a stateful bolt gets through this many waiting inputs
 * in that time, it waits as long again, up to this many times.
 */
const QUICK_HANDLERS = 256;
const MAX_EXTENSIONS = 8;
/** A commit repeats each changed value whole. The next waits this many times as long as it took. */
const REST_PER_COMMIT = 10;
const FLUSH_BYTES = 256 * 1024;
/** Room for a message's keys, and for one more range of ids. */
const ENVELOPE_BYTES = 400;
const ANCHOR_BYTES = 24;
/** About what an emit takes beside its values, while it waits for its handler to end. */
const HELD_EMIT_BYTES = 300;
/** Past this, a stateless handler's emits leave as they are made. It is about 16 MiB of text. */
const MAX_UNIT_BYTES = 96 << 20;
const MAX_TEXT_LENGTH = 64 * 1024;
const LOG_LEVELS = ["trace", "debug", "info", "warn", "error"];

/** Everything that a component sends to its host, and when it leaves the process. */
class Session {
  #catalog;
  #link;
  #maxFrameBytes;
  #maxHeldBytes = 0;
  /** Only for a component with state, whose child the host replaces if it has to refuse an emit. */
  #routes;
  #flushBytes;
  #flushBy = 0;
  /** Apart from #flushBy, so that a slow handler's own emits do not put off its ack. */
  #answerBy = 0;
  #restUntil = 0;
  #handlers = 0;
  #extensions = 0;
  #flushIsScheduled = false;
  /** @type {((tasks: number[] | Promise<number[]>) => void)[]} */
  #awaitingTaskIds = [];
  #hasInputEnded = false;
  /** @type {Set<string>} */
  #droppedMetrics = new Set();

  /**
   * @param {{codec: Codec, catalog: Catalog, link: Link, offer: Offer, conf: Settings,
   *   context: Settings, isConch: boolean, role: "bolt" | "spout"}} parts
   */
  constructor({ codec, catalog, link, offer, conf, context, isConch, role }) {
    this.role = role;
    this.conf = conf;
    this.showsValues = String(conf["conch.errors.show.values"]).toLowerCase() === "true";
    this.codec = codec;
    /** @type {Units | undefined} A spout with no state has none. */
    this.units = codec.transactions;
    if (role === "bolt") this.units ??= new Units(codec, Boolean(offer.units && offer.batch));
    /** Set in a test, where each command runs to its end whatever the clock says. */
    this.isStepped = Boolean(link.isStepped);
    this.tables = readTables(offer);
    this.groupings = new Groupings(offer, catalog, context);
    this.timers = new Timers(offer, catalog, this.groupings);
    /** False under Storm's own host, which dies on whatever it does not expect. */
    this.isConch = isConch;
    this.#catalog = catalog;
    this.#link = link;
    this.#maxFrameBytes = offer.maxFrameBytes;
    this.#flushBytes = Math.min(FLUSH_BYTES, offer.maxFrameBytes - ENVELOPE_BYTES);
    if (!codec.transactions) return;
    this.#routes = new Routes(context);
    const halfOfHeap = require("node:v8").getHeapStatistics().heap_size_limit / 2;
    this.#maxHeldBytes = Math.floor(Number(conf["conch.max.state.bytes"] ?? halfOfHeap));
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
    if (!this.units?.current) this.flushIfDue();
    else if (!this.codec.transactions) {
      // A unit holds the emit, but the host must still hear that a slow handler is not hung.
      this.flushIfDue(true);
    }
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
        `a ${this.role} with state cannot use needTaskIds: its emits leave only when the handler has ended`,
      );
    }
    const task = options?.directTask ?? undefined;
    if (task !== undefined && !(Number.isInteger(task) && task > 0 && task < 2 ** 31)) {
      return this.#refuse(Refusal.expected("a task id as directTask", task), tracking, options);
    }
    const problem = this.#routes && this.#commitProblem(row, task);
    if (problem) {
      return this.#refuse(
        Object.assign(new Refusal(problem), { stream: row.stream.name }),
        tracking,
        options,
      );
    }
    const anchors = Array.isArray(tracking) ? tracking.length : 1;
    const overhead = ENVELOPE_BYTES + ANCHOR_BYTES * anchors + 6 * row.stream.wireName.length;
    const room = this.#maxFrameBytes - overhead;
    if (row.size > room) {
      const sizes = this.codec.measure(row);
      if (sizes.reduce((sum, size) => sum + size, 0) > room) {
        return this.#refuse(this.#tooLarge(row, sizes), tracking, options);
      }
    }
    const asksHost = Boolean(options?.needTaskIds) && task === undefined;
    const unit = this.units?.current;
    if (unit && !unit.isStreaming) {
      unit.heldBytes += HELD_EMIT_BYTES + row.size;
      if (this.codec.transactions || (!asksHost && unit.heldBytes <= MAX_UNIT_BYTES)) {
        unit.hold(row, tracking, task);
        return options?.needTaskIds ? Promise.resolve([Number(task)]) : undefined;
      }
      unit.isStreaming = true;
      unit.release(this.codec);
    }
    this.codec.emit(row, tracking, task, asksHost);
    if (this.codec.size > this.#flushBytes) this.flush();
    if (!options?.needTaskIds) return undefined;
    if (task !== undefined) return Promise.resolve([task]);
    if (this.#hasInputEnded) return noTaskIds();
    this.#link.throttle(false);
    return quiet(new Promise((resolve) => this.#awaitingTaskIds.push(resolve)));
  }

  /**
   * Why a stateful component's emit cannot be part of a commit, although its values are right.
   * @param {Row} row
   * @param {number | undefined} task
   */
  #commitProblem(row, task) {
    const unit = this.units?.current;
    if (unit && unit.heldBytes + HELD_EMIT_BYTES + row.size > this.#maxHeldBytes) {
      return `the emits of one handler exceed ${this.#maxHeldBytes} bytes (conch.max.state.bytes)`;
    }
    return this.#routes?.problem(row.stream.wireName, task);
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
    const { transactions } = this.codec;
    const unit = this.units?.current;
    const start = `cannot emit to stream '${stream ?? "default"}': `;
    // A refusal fails the input, so a stateful handler's changes must be undone with it. Only the
    // host can count the loss of an emit that has neither a handler nor an anchor.
    const isAnchored = this.role === "bolt" && tracking !== null;
    if (!this.isConch || (transactions && (unit || isAnchored))) {
      throw withValues(new TypeError(start + refusal.reason(false)), start + refusal.reason(true));
    }
    const reason = this.#fit(refusal.reason(this.showsValues));
    const send = () => this.codec.refuse(stream && String(stream), reason, tracking);
    if (unit && !unit.isStreaming) unit.hold(send, tracking, undefined);
    else {
      send();
      this.flush();
    }
    return options?.needTaskIds ? Promise.resolve([]) : undefined;
  }

  get awaitsTaskIds() {
    return this.#awaitingTaskIds.length > 0;
  }

  /** @param {number[]} tasks */
  receiveTaskIds(tasks) {
    this.#awaitingTaskIds.shift()?.(tasks);
  }

  /** No more task ids can come, and the host passes no more emits on. */
  endTaskIds() {
    this.#hasInputEnded = true;
    for (const resolve of this.#awaitingTaskIds.splice(0)) resolve(noTaskIds());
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
    this.#flushText();
  }

  /**
   * @param {string} text
   * @param {Id[]} [retry] the inputs that are not at fault
   */
  error(text, retry) {
    this.codec.send({ command: "error", msg: this.#fit(text), ...(retry && { retry }) });
    this.#flushText();
  }

  /** A log line or an error leaves at once, but does not bring a costly commit forward. */
  #flushText() {
    if (performance.now() > this.#restUntil) return this.flush();
    this.#link.write(this.codec.takeNotices());
    this.flushIfDue();
  }

  /**
   * Reports a handler's exception.
   * @param {string} place
   * @param {unknown} error
   * @param {Id[]} [inputs] what a Retry applies to, where one can be thrown
   */
  caught(place, error, inputs) {
    if (inputs && error instanceof Retry) return this.error(error.message, inputs);
    const text = this.describe(error);
    this.#link.caught?.(error);
    this.error(`${place}: ${text}`);
  }

  /** @param {unknown} error */
  describe(error) {
    this.reveal(error);
    return this.showsValues && typeof error !== "string" ? inspect(error) : textOf(error);
  }

  /** @param {unknown} error */
  reveal(error) {
    if (this.showsValues) revealValues(error);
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
  flushIfDue(showsProgress = false) {
    if (!this.#flushIsScheduled) this.#scheduleFlush();
    if (this.codec.size <= this.#flushBytes && performance.now() <= this.#flushBy) return;
    if (showsProgress) this.codec.showProgress();
    this.flush();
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
    this.#extensions = 0;
    this.#startClock();
  }

  #startClock() {
    this.#handlers = 0;
    this.#answerBy = performance.now() + PATIENCE_MILLIS;
    this.#flushBy = this.#answerBy;
  }

  /** Called between handlers: sends what is finished if it has waited long enough. */
  answerIfDue() {
    if (!this.#flushIsScheduled) this.#scheduleFlush();
    this.#handlers++;
    if (this.codec.size > this.#flushBytes) return this.#answer();
    const now = performance.now();
    if (now <= this.#answerBy || now <= this.#restUntil) return;
    const isQuick = this.#handlers >= QUICK_HANDLERS && now < this.#answerBy + PATIENCE_MILLIS;
    if (isQuick && this.codec.transactions && this.#extensions++ < MAX_EXTENSIONS)
      this.#startClock();
    else this.#answer();
  }

  #answer() {
    this.codec.showProgress();
    this.flush();
    this.wake();
  }

  /** For exit handlers, after which nothing that is scheduled will run. */
  flushFromNowOn() {
    this.#flushBytes = -1;
    this.flush();
  }

  flush() {
    const start = this.codec.transactions?.store.hasChanges ? performance.now() : undefined;
    const data = this.codec.take();
    if (start !== undefined) {
      const end = performance.now();
      this.#restUntil = end + REST_PER_COMMIT * (end - start);
    }
    if (data.length > 0) this.#link.write(data);
    this.#flushBy = Math.max(performance.now() + PATIENCE_MILLIS, this.#restUntil);
  }
}

function noTaskIds() {
  return quiet(Promise.reject(new Error("the input ended before the task ids of an emit came")));
}

/**
 * Keeps a rejection that nobody awaits from ending the process before `close` has run.
 * @param {Promise<number[]>} taskIds
 */
function quiet(taskIds) {
  taskIds.catch(() => {});
  return taskIds;
}

module.exports = { PATIENCE_MILLIS, Session };
