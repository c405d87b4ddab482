// A scripted host. It runs a component's source as a real child process, and presents both forms
// of the protocol as one list of events.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { protobufHost } = require("./protobuf.js");

const LIBRARY = path.join(__dirname, "../..");
const FORMS = ["batched", "classic", "stock"];

const jsonHost = {
  encode: (message) => `${JSON.stringify(message)}\nend\n`,
  decode: JSON.parse,
  split: (bytes) =>
    bytes
      .toString("latin1")
      .split("\nend\n")
      .map((text) => Buffer.from(text, "latin1")),
};

function tempDir(t) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "conch node "));
  t.after(() => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A stream as the offer describes it. */
function stream(name, types, { records = {}, wireName = name } = {}) {
  const fields = Object.entries(types).map(([field, type]) => ({ name: field, type }));
  const columns = fields.flatMap(({ name: field, type }) =>
    type.record
      ? records[type.record].map((member) => ({
          name: `${field}.${member.name}`,
          path: [field, member.name],
          type: member.type,
        }))
      : [{ name: field, path: [field], type }],
  );
  return { component: "source", stream: wireName, name, columns, fields };
}

const TICK = { ...stream("Tick", {}, { wireName: "__tick" }), component: "__system" };

function offer(settings) {
  const { inputs = [stream("In", { v: "any" })] } = settings;
  return {
    version: 1,
    maxFrameBytes: 32 << 20,
    maxDepth: 200,
    records: {},
    outputs: [stream("Out", { v: "any" })],
    ...settings,
    inputs: [...inputs, TICK],
  };
}

function expand(ranges = []) {
  return ranges.flatMap((first, i) =>
    i % 2 ? [] : Array.from({ length: ranges[i + 1] }, (_, n) => first + n),
  );
}

function anchorsOf({ anchors, anchorsFrom, anchorRuns, count }) {
  if (anchorsFrom) return expand([anchorsFrom, count]);
  const run = (id, i) => (i % 2 ? [] : Array(anchorRuns[i + 1]).fill(id || null));
  return anchors ?? anchorRuns?.flatMap(run);
}

function emitsOf({ groups = [], order }) {
  const rows = groups.map((group) =>
    Array.from({ length: group.count }, (_, row) => ({
      command: "emit",
      stream: group.stream,
      tuple: group.columns.map((column) => (Array.isArray(column) ? column[row] : column)),
      anchors: anchorsOf(group)?.[row],
      id: group.ids?.[row],
      task: group.task,
      need_task_ids: group.need_task_ids ?? false,
    })),
  );
  return order ? order.map((group) => rows[group].shift()) : rows.flat();
}

class Host {
  static framing = "json";
  static wire = jsonHost;
  static command = [process.execPath, "component.js"];
  events = [];
  frames = [];
  replies = [];
  stderr = "";
  worked = 0;
  #nextId = 1;
  #commands = 0;
  #waiters = [];

  constructor(t, form, source, { conf, context, isStrict, ...settings } = {}) {
    this.form = form;
    this.offer = offer({ batch: form === "batched", ...settings });
    this.pidDir = tempDir(t);
    const names = "{ Bolt, BatchingBolt, ColumnBolt, Spout, ReliableSpout, Retry }";
    const script = `${isStrict ? '"use strict";' : ""}const ${names} = require(${JSON.stringify(LIBRARY)});\n${source}`;
    fs.writeFileSync(path.join(this.pidDir, "component.js"), script);
    const env = { ...process.env, CONCH_FRAMING: new.target.framing };
    const [program, ...args] = new.target.command;
    this.child = spawn(program, args, {
      cwd: this.pidDir,
      env,
      timeout: 15_000,
    });
    t.after(() => this.child.kill());
    this.exited = once(this.child, "close").then(([status]) => {
      this.hasExited = true;
      this.#changed();
      return status;
    });
    this.#listen();
    this.#greet(conf, context);
  }

  #listen() {
    let rest = Buffer.alloc(0);
    this.child.stdin.on("error", () => {});
    this.child.stderr.on("data", (chunk) => {
      this.stderr += chunk;
    });
    this.child.stdout.on("data", (chunk) => {
      const frames = this.constructor.wire.split(Buffer.concat([rest, chunk]));
      rest = frames.pop();
      for (const frame of frames) this.#receive(frame);
      this.#changed();
    });
  }

  #greet(conf, moreContext) {
    const fieldsOf = (streams) =>
      Object.fromEntries(streams.map((s) => [s.stream, s.columns.map(({ name }) => name)]));
    const context = {
      taskid: 3,
      "source->stream->fields": { source: fieldsOf(this.offer.inputs.slice(0, -1)) },
      "stream->outputfields": fieldsOf(this.offer.outputs),
      ...moreContext,
    };
    const conch = this.form === "stock" ? undefined : this.offer;
    this.send({ conf: { "topology.name": "test", ...conf }, context, pidDir: this.pidDir, conch });
  }

  #receive(frame) {
    this.frames.push(frame);
    const message = this.constructor.wire.decode(frame);
    if (message.command !== "reply") {
      if (message.command === "sync") this.worked++;
      this.#record(message);
      return;
    }
    assert.equal(this.form, "batched");
    this.replies.push(message);
    for (const emit of emitsOf(message)) this.#record(emit);
    for (const id of expand(message.fail)) this.#record({ command: "fail", id });
    for (const id of expand(message.ack)) this.#record({ command: "ack", id });
    if (message.finished) this.#record({ command: "finish" });
    this.worked += message.worked ?? 0;
  }

  #record(event) {
    const anchors = [event.anchors ?? []].flat().map(Number);
    this.events.push({ ...event, anchors, id: event.id ? Number(event.id) : undefined });
  }

  send(message) {
    this.child.stdin.write(this.constructor.wire.encode(message));
  }

  /** Sends tuples, each given as its values. Their ids count from 1. */
  tuples(rows, input = 0) {
    const id = this.#nextId;
    this.#nextId += rows.length;
    if (this.form === "batched") {
      const columns = rows[0].map((_, i) => rows.map((row) => row[i]));
      this.send({
        command: "batch",
        id,
        groups: [{ input, task: 2, count: rows.length, columns }],
      });
      return;
    }
    const { stream: wireName } = this.offer.inputs[input];
    rows.forEach((tuple, n) => {
      this.send({ id: String(id + n), comp: "source", stream: wireName, task: 2, tuple });
    });
  }

  tick() {
    const group = { input: this.offer.inputs.length - 1, task: -1, count: 1, columns: [] };
    if (this.form === "batched") this.send({ command: "batch", id: -1, groups: [group] });
    else this.send({ id: "-1", comp: "__system", stream: "__tick", task: -1, tuple: [] });
  }

  /** Waits until a bolt has worked through all that it was sent. */
  async sync({ flush } = {}) {
    const before = this.all("sync").length;
    if (this.form === "batched") this.send({ command: "batch", groups: [], flush });
    else this.send({ id: "0", comp: "", stream: "__heartbeat", task: -1, tuple: [] });
    await this.until(() => this.all("sync").length > before);
  }

  /** Gives a spout one command, and waits for its end. */
  async command(command, id) {
    if (this.form !== "batched" || command.endsWith("activate")) this.send({ command, id });
    else if (command === "next") this.send({ command, room: id ?? 1 });
    else this.send({ command: "next", room: 0, [command]: [id, 1] });
    this.#commands++;
    await this.until(() => this.worked === this.#commands);
  }

  async until(condition) {
    while (!condition()) {
      assert.ok(!this.hasExited, `the child exited: ${this.stderr}`);
      await new Promise((resolve) => this.#waiters.push(resolve));
    }
  }

  #changed() {
    for (const resolve of this.#waiters.splice(0)) resolve();
  }

  /** The events of one kind, or one key of each. */
  all(command, key) {
    const events = this.events.filter((event) => event.command === command);
    return key ? events.map((event) => event[key]) : events;
  }

  /** The ids that were acked or failed, without ticks. */
  settled(command) {
    return this.all(command, "id").filter((id) => id > 0);
  }
}

class ProtobufHost extends Host {
  static framing = "protobuf";
  static wire = protobufHost;
}

/** Every form in every framing. */
const MODES = [Host, ProtobufHost].flatMap((host) => FORMS.map((form) => ({ form, Host: host })));

module.exports = { emitsOf, FORMS, Host, LIBRARY, MODES, offer, ProtobufHost, stream, tempDir };
