const { FrameReader } = require("../protocol/json/frames.js");
const { ValueReader } = require("../protocol/json/value-reader.js");
const { readChanges, valueText } = require("../state/text.js");
const { Catalog } = require("../protocol/streams/catalog.js");
const { Tuple } = require("../tuple.js");
const { Clock } = require("./clock.js");

/** @import { LogLevel, Value } from "../../types/index.js" */
/** @import { Offer } from "../protocol/types.js" */

/** @type {LogLevel[]} */
const LEVELS = ["trace", "debug", "info", "warn", "error"];

class Emit {
  #tuple;

  /**
   * @param {Tuple} tuple
   * @param {{anchors: number[], id: Value, task: number | undefined}} tracking
   */
  constructor(tuple, { anchors, id, task }) {
    this.#tuple = tuple;
    this.stream = tuple.stream;
    this.values = tuple.values;
    this.record = tuple.toRecord();
    this.anchors = anchors;
    this.id = id;
    this.task = task;
  }

  /** @param {Value} kind */
  to(kind) {
    return this.#tuple.to(kind);
  }
}

/** A host in memory: a component's link, and what has come over it in batched JSON. */
class Host {
  /** @type {Emit[]} */
  emits = [];
  /** @type {number[]} */
  acked = [];
  /** @type {number[]} */
  failed = [];
  /** @type {number[]} */
  retried = [];
  /** @type {string[]} */
  retries = [];
  isStepped = true;
  /** @type {{level: LogLevel, text: string}[]} */
  logs = [];
  /** @type {string[]} */
  errors = [];
  /** @type {{name: string, value: Value}[]} */
  metrics = [];
  finished = false;
  /** @type {Map<string, [Value, Value]>} The state's entries, by their keys' texts. */
  state = new Map();
  clock = new Clock();
  /** @type {Map<number, import("./clock.js").Key>} Of each input of a bolt with state. */
  keys = new Map();
  /** @type {unknown[]} */
  exceptions = [];
  /** @type {Set<number>} A bolt's inputs with no verdict yet. */
  held = new Set();
  /** @type {Map<number, Emit>} A spout's tuples in flight, by the host's number for them. */
  pending = new Map();
  /** @type {number[]} */
  refused = [];
  /** @type {{error: unknown} | undefined} What ended the component. */
  failure;
  /** @type {(hostId: number) => unknown} */
  idOf = () => undefined;
  onTaskIdsWanted = () => {};
  /** How many inputs of the last command are not done yet. */
  unanswered = 0;
  onAnswer = () => {};
  #frames = new FrameReader();
  /** @type {Value[]} */
  #unread = [];
  #catalog;
  #values;

  /** @param {Offer} offer */
  constructor(offer) {
    this.#catalog = new Catalog(offer);
    this.#values = new ValueReader(offer.records);
  }

  /** @param {string | Uint8Array} data */
  write(data) {
    this.#unread.push(...this.#frames.push(Buffer.from(data)));
    // The component is still within its emit, and ready for no answer.
    queueMicrotask(() => this.read());
  }

  throttle() {
    // A driver sends one command at a time.
  }

  /** @param {{error: unknown}} [failure] */
  close(failure) {
    this.failure = failure;
    this.onAnswer();
  }

  /** @param {unknown} error */
  caught(error) {
    this.exceptions.push(error);
  }

  /** @param {string} text an error of the host's own */
  reject(text) {
    this.errors.push(text);
    this.exceptions.push(new TypeError(text));
  }

  read() {
    for (const message of this.#unread.splice(0)) {
      const { command, msg } = message;
      if (command === "reply") this.#reply(message);
      else if (command === "refuse") this.#refuse(message);
      else if (command === "log") this.logs.push({ level: LEVELS[message.level], text: msg });
      else if (message.retry) {
        this.retries.push(msg);
        this.#settle(message.retry, this.retried);
      } else if (command === "error") this.errors.push(msg);
      else if (command === "metrics")
        this.metrics.push({ name: message.name, value: message.params });
      this.unanswered -= message.worked ?? 0;
      if (command === "sync" || (message.worked > 0 && this.unanswered <= 0)) this.onAnswer();
    }
  }

  /** @param {Value} reply */
  #reply({ groups, order, ack, fail, finished, state }) {
    if (state) this.save(state);
    const rows = groups.map(() => 0);
    for (const number of order ?? new Array(groups[0]?.count ?? 0).fill(0)) {
      this.#emit(groups[number], rows[number]++);
    }
    this.#settle(expand(fail), this.failed);
    this.#settle(expand(ack), this.acked);
    this.finished ||= Boolean(finished);
  }

  /** @param {string} text */
  save(text) {
    const { keys, values, removed } = readChanges(text);
    for (const key of removed) {
      this.state.delete(valueText(key));
      this.clock.changedAt.delete(valueText(key));
    }
    for (const [i, key] of keys.entries()) {
      this.state.set(valueText(key), [key, values[i]]);
      this.clock.changedAt.set(valueText(key), this.clock.now);
    }
  }

  /**
   * @param {Value} group
   * @param {number} row
   */
  #emit(group, row) {
    const anchors = [group.anchors?.[row] ?? []].flat();
    if (group.stream === this.#catalog.setTimer.wireName) {
      const at = Number(this.#values.read(group.columns[0][row], "timestamp"));
      for (const key of anchors.map((id) => this.keys.get(id)))
        if (key) this.clock.setTimer(key, at);
      return;
    }
    const stream = this.#catalog.output(group.stream);
    const values = stream.columns.map(({ type }, i) =>
      this.#values.read(group.columns[i][row], type),
    );
    const hostId = group.ids?.[row];
    const emit = new Emit(new Tuple(0, stream, 0, values), {
      anchors,
      id: hostId ? this.idOf(hostId) : undefined,
      task: group.task,
    });
    this.emits.push(emit);
    if (hostId) this.pending.set(hostId, emit);
    if (group.need_task_ids) this.onTaskIdsWanted();
  }

  /** @param {Value} refusal */
  #refuse({ stream = "default", msg, anchors = [], id }) {
    this.reject(`refused an emit to stream '${stream}': ${msg}`);
    this.#settle(anchors, this.failed);
    if (id) this.refused.push(id);
  }

  /**
   * @param {number[]} ids
   * @param {number[]} verdicts
   */
  #settle(ids, verdicts) {
    for (const id of ids) if (this.held.delete(id)) verdicts.push(id);
  }
}

/** @param {number[]} ranges */
function expand(ranges) {
  return ranges.flatMap((first, i) =>
    i % 2 ? [] : Array.from({ length: ranges[i + 1] }, (_, offset) => first + offset),
  );
}

module.exports = { Emit, Host };
