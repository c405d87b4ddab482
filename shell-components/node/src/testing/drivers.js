// What a test calls. The public members are documented in types/testing.d.ts.

const { inspect, isDeepStrictEqual } = require("node:util");
const { Bolt } = require("../bolt.js");
const { codecFor } = require("../protocol/codecs/forms.js");
const { RUNNER, SESSION } = require("../component.js");
const { arrayText } = require("../protocol/json/cells.js");
const { jsonFraming } = require("../protocol/json/framing.js");
const { parseExactly } = require("../protocol/json/parse.js");
const { ValueReader } = require("../protocol/json/value-reader.js");
const { keyOf } = require("../runtime/timers.js");
const { start } = require("../runtime/start.js");
const { Spout } = require("../spout.js");
const { Catalog } = require("../protocol/streams/catalog.js");
const { Refusal } = require("../protocol/streams/refusal.js");
const { shapeOf } = require("../protocol/streams/shape.js");
const { Declarations } = require("./declarations.js");
const { Emit, Host } = require("./host.js");
const { savedState, startingState } = require("./state.js");

/** @import { Value, Values } from "../../types/index.js" */
/** @import { BoltOptions, SpoutOptions } from "../../types/testing.js" */
/** @import { Offer, StreamOffer } from "../protocol/types.js" */

const OWN_TASK = 1;
const SOURCE_TASK = 2;
const COMMAND = Symbol("command");
const END = Symbol("end");
const HOST = Symbol("host");

class Driver {
  #session;
  #loop;
  #throws;
  /** @type {Promise<unknown>} */
  #previous = Promise.resolve();
  /** How many of `emits` a call has resolved to. */
  #reported = 0;
  #isClosed = false;

  /**
   * @param {Bolt | Spout} component
   * @param {Offer} offer
   * @param {Partial<BoltOptions>} options
   */
  constructor(component, offer, options) {
    const { conf, context, state, tables = {}, taskIds = [], throws = true } = options;
    if (component[SESSION])
      throw new Error("this component has been started before; make a new one");
    const { name } = component.constructor;
    const handshake = {
      conf: { "topology.name": "test", "conch.errors.show.values": true, ...conf },
      context: {
        taskid: OWN_TASK,
        componentid: name,
        "task->component": { [OWN_TASK]: name },
        ...context,
      },
      pidDir: "",
      conch: offer,
    };
    const host = new Host(offer);
    host.clock.now = Number(options.time ?? 0);
    host.clock.ttl = options.ttl ?? host.clock.ttl;
    const role = component instanceof Bolt ? "bolt" : "spout";
    const { session, loop } = start(component, role, {
      handshake,
      framing: jsonFraming,
      link: host,
    });
    for (const [table, rows] of Object.entries(tables)) {
      session.tables.set(table, rows instanceof Map ? rows : new Map(Object.entries(rows)));
    }
    if (state && state !== true) {
      const text = startingState(state, offer);
      host.save(text);
      session.codec.decode({ command: "state", state: text });
    }
    host.onTaskIdsWanted = () => session.receiveTaskIds([...taskIds]);
    this[HOST] = host;
    this.#session = session;
    this.#loop = loop;
    this.#throws = throws;
    this.emits = host.emits;
    this.logs = host.logs;
    this.errors = host.errors;
    this.retries = host.retries;
    this.metrics = host.metrics;
  }

  get state() {
    return savedState(this[HOST].state.values());
  }

  flush() {
    return this[COMMAND](undefined);
  }

  close() {
    return this[COMMAND](END);
  }

  /**
   * Calls that were not awaited take their turns.
   * @param {Value} message
   * @returns {Promise<Emit[]>}
   */
  [COMMAND](message) {
    const done = this.#previous.then(() => this.#run(message));
    this.#previous = done.catch(() => {});
    return done;
  }

  /** @param {Value} message */
  async #run(message) {
    const host = this[HOST];
    if (message && !host.failure) {
      if (!this.#isClosed) await (message === END ? this.#end() : this.#exchange(message));
      else if (message !== END) throw new Error("this driver has been closed");
    }
    this.#session.flush();
    host.read();
    const emits = this.emits.slice(this.#reported);
    this.#reported = this.emits.length;
    const exceptions = host.exceptions.splice(0);
    if (host.failure) throw host.failure.error;
    if (this.#throws && exceptions.length > 0) throw exceptions[0];
    return emits;
  }

  /** @param {Value} message */
  #exchange(message) {
    const host = this[HOST];
    if (message.command === "state") {
      host.save(message.state);
      return this.#loop.receive([message]);
    }
    return new Promise((resolve) => {
      host.unanswered = message.groups?.[0]?.count ?? 1;
      host.onAnswer = () => resolve(undefined);
      this.#loop.receive([message]);
    });
  }

  /** What a host does at an orderly end. */
  async #end() {
    this.#isClosed = true;
    if (this.#session.role === "bolt") {
      await this.#exchange({ command: "batch", groups: [], flush: true });
    }
    if (this[HOST].failure) return;
    const sent = this.emits.length;
    await new Promise((resolve) => this.#loop.end(resolve));
    this[HOST].read();
    const lost = this.emits.splice(sent).length;
    if (lost > 0) this[HOST].reject(`close() made ${lost} emits, which a host reports as lost`);
  }
}

class BoltDriver extends Driver {
  #inputs;
  #sources;
  #upstream;
  #encoder;
  #key;
  #reader;
  #lastId = 0;
  #lastTickId = 0;

  /**
   * @param {Bolt} bolt
   * @param {BoltOptions} options
   */
  static async start(bolt, options) {
    if (!(bolt instanceof Bolt))
      throw new TypeError(`expected an instance of a Bolt, got ${inspect(bolt)}`);
    const driver = new BoltDriver(bolt, options);
    await driver[COMMAND]({ command: "batch", id: 0, groups: [] });
    return driver;
  }

  /**
   * @param {Bolt} bolt
   * @param {BoltOptions} options
   */
  constructor(bolt, options) {
    const { sources = ["source"], key = [] } = options;
    const declared = new Declarations(options.schema);
    const given = declared.streams(options.inputs ?? []);
    const streams = given.filter(({ stream }) => stream !== "__tick");
    const tick = given.find(({ stream }) => stream === "__tick") ?? declared.tick();
    const types =
      streams.map((stream) => placesOf(key, stream).map((i) => stream.columns[i].type))[0] ?? [];
    const inputs = [
      ...sources.flatMap((component) => streams.map((stream) => ({ ...stream, component }))),
      ...(options.state ? [{ ...declared.timers(types), component: "__system" }] : []),
      { ...tick, component: "__system" },
    ];
    const offer = offerOf(declared, inputs, options);
    if (offer.state) offer.state.key = types;
    const grouping = { type: "FIELDS", fields: key };
    const byStream = Object.fromEntries(streams.map(({ stream }) => [stream, grouping]));
    const groupings = Object.fromEntries(sources.map((source) => [source, byStream]));
    const context = key.length > 0 ? { "source->stream->grouping": groupings } : {};
    super(bolt, offer, { ...options, context: { ...context, ...options.context } });
    this.#key = options.state ? key : undefined;
    this.#reader = new ValueReader(offer.records);
    this.acked = this[HOST].acked;
    this.failed = this[HOST].failed;
    this.retried = this[HOST].retried;
    this.#inputs = inputs;
    this.#sources = sources;
    // A test writes an input as the component before this one would emit it.
    this.#upstream = new Catalog({ ...offer, outputs: streams });
    this.#encoder = codecFor(jsonFraming, "bolt", offer, this.#upstream);
  }

  /**
   * @param {Values} values
   * @param {{stream?: string, source?: string}} [from]
   */
  send(values, from) {
    return this.sendBatch([values], from);
  }

  /**
   * @param {readonly Values[]} tuples
   * @param {{stream?: string, source?: string}} [from]
   */
  async sendBatch(tuples, { stream, source = this.#sources[0] } = {}) {
    if (tuples.length === 0) return this.flush();
    const rows = tuples.map((values) => this.#encode(values, stream ?? shapeOf(tuples[0])?.stream));
    const input = this.#inputs.findIndex(
      (each) => each.component === source && each.name === rows[0].stream.name,
    );
    if (input < 0) throw new RangeError(`'${source}' is not one of the sources [${this.#sources}]`);
    const id = this.#lastId + 1;
    for (const _ of rows) this[HOST].held.add(++this.#lastId);
    const received = rows.map(({ cells }) => parseExactly(arrayText(cells)));
    if (this.#key) {
      const { columns } = this.#inputs[input];
      const places = placesOf(this.#key, this.#inputs[input]);
      for (const [n, row] of received.entries()) {
        const values = places.map((i) => this.#reader.read(row[i], columns[i].type));
        this[HOST].keys.set(id + n, { values, cells: places.map((i) => row[i]) });
      }
    }
    return this.#batch(id, input, SOURCE_TASK, received);
  }

  get timers() {
    const timers = this[HOST].clock.inOrder();
    return timers.map(({ key, at }) => ({ key: keyOf(key.values), at: new Date(at) }));
  }

  /** @param {Date} time */
  async setTime(time) {
    const { clock } = this[HOST];
    const now = Number(time);
    const emits = await this.flush();
    if (!(now >= clock.now)) {
      throw new RangeError(`the time is ${new Date(clock.now).toISOString()}, and cannot go back`);
    }
    const fired = new Set();
    const next = () => clock.inOrder().find(({ name, at }) => at <= now && !fired.has(name));
    for (let timer = next(); timer; timer = next()) {
      fired.add(timer.name);
      clock.now = Math.max(clock.now, timer.at);
      await this.#expire(timer.at - 1);
      emits.push(...(await this.#fire(timer)));
    }
    clock.now = now;
    await this.#expire(now);
    return emits;
  }

  /** @param {number} by */
  async #expire(by) {
    const keys = this[HOST].clock.expired(by);
    if (keys.length > 0) await this[COMMAND]({ command: "state", state: `{"removed":[${keys}]}` });
  }

  /** @param {import("./clock.js").Timer} timer */
  async #fire({ name, key, at }) {
    const host = this[HOST];
    const id = ++this.#lastId;
    host.clock.timers.delete(name);
    host.held.add(id);
    host.keys.set(id, key);
    try {
      const row = [...key.cells, new Date(at).toISOString()];
      return await this.#batch(id, this.#inputs.length - 2, -1, [row]);
    } finally {
      if (this.failed.includes(id) || this.retried.includes(id)) host.clock.setTimer(key, at);
    }
  }

  tick() {
    const input = this.#inputs.length - 1;
    return this.#batch(--this.#lastTickId, input, -1, [this.#inputs[input].columns.map(() => 1)]);
  }

  /**
   * @param {Values} values
   * @param {string | undefined} name
   */
  #encode(values, name) {
    const streams = this.#upstream.outputs.map((each) => each.name);
    const stream = this.#upstream.findOutput(name);
    if (!stream) throw new RangeError(`an input's stream must be one of [${streams}]`);
    try {
      return this.#encoder.encode(stream, stream.flatten(values));
    } catch (error) {
      throw error instanceof Refusal
        ? new TypeError(`cannot send this input: ${error.reason(true)}`)
        : error;
    }
  }

  /**
   * @param {number} id
   * @param {number} input
   * @param {number} task
   * @param {Value[][]} rows
   */
  #batch(id, input, task, rows) {
    const count = rows.length;
    const columns = rows[0].map((_, i) => rows.map((row) => row[i]));
    return this[COMMAND]({ command: "batch", id, groups: [{ input, task, count, columns }] });
  }
}

class SpoutDriver extends Driver {
  /**
   * @param {Spout} spout
   * @param {SpoutOptions} options
   */
  static async start(spout, options) {
    if (!(spout instanceof Spout))
      throw new TypeError(`expected an instance of a Spout, got ${inspect(spout)}`);
    const driver = new SpoutDriver(
      spout,
      offerOf(new Declarations(options.schema), [], options),
      options,
    );
    driver[HOST].idOf = (hostId) => spout[RUNNER]?.idOf(hostId);
    await driver.activate();
    return driver;
  }

  get finished() {
    return this[HOST].finished;
  }

  next() {
    return this.#request(1, [], []);
  }

  /** @param {unknown} tuple */
  async ack(tuple) {
    return this.#request(0, [this.#take(tuple)], []);
  }

  /** @param {unknown} tuple */
  async fail(tuple) {
    return this.#request(0, [], [this.#take(tuple)]);
  }

  activate() {
    return this[COMMAND]({ command: "activate" });
  }

  deactivate() {
    return this[COMMAND]({ command: "deactivate" });
  }

  /** @param {unknown} tuple */
  #take(tuple) {
    const { pending } = this[HOST];
    for (const [hostId, emit] of pending) {
      if (tuple instanceof Emit ? emit === tuple : isDeepStrictEqual(emit.id, tuple)) {
        pending.delete(hostId);
        return hostId;
      }
    }
    throw new RangeError(
      `${inspect(tuple)} is not pending: it has no id, or has been acked or failed`,
    );
  }

  /**
   * @param {number} room
   * @param {number[]} acks
   * @param {number[]} fails
   */
  #request(room, acks, fails) {
    const [ack, fail] = [acks, [...this[HOST].refused.splice(0), ...fails]].map((ids) =>
      ids.flatMap((id) => [id, 1]),
    );
    return this[COMMAND]({ command: "next", room, ack, fail });
  }
}

/**
 * @param {readonly string[]} key
 * @param {StreamOffer} stream
 */
function placesOf(key, { name, columns }) {
  const places = key.map((field) => columns.findIndex((column) => column.name === field));
  if (places.includes(-1))
    throw new RangeError(`the input '${name}' lacks a field of the key [${key}]`);
  return places;
}

/**
 * @param {Declarations} declared
 * @param {StreamOffer[]} inputs
 * @param {SpoutOptions} options
 * @returns {Offer}
 */
function offerOf(declared, inputs, options) {
  const outputs = declared.streams(options.outputs ?? []);
  return {
    batch: true,
    maxFrameBytes: 32 << 20,
    maxDepth: 200,
    inputs,
    outputs,
    records: declared.records(),
    ...(options.state && { state: { key: [] } }),
  };
}

module.exports = { BoltDriver, SpoutDriver };
