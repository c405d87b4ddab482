const assert = require("node:assert/strict");
const { describe, test } = require("node:test");
const { BatchingBolt, Bolt, ColumnBolt } = require("../src/index.js");
const { BoltDriver } = require("../src/testing/index.js");
const { Host, MODES, stream } = require("./support/host.js");

const bolt = (body) => `new (class Subject extends Bolt { ${body} })().run();`;
const turn = () => new Promise(setImmediate);
const shown = (emits) => emits.map(({ values, anchors }) => [...values, anchors]);
const STREAMS = { inputs: { In: { key: "string", v: "any" } }, outputs: { Out: ["v"] } };

describe("concurrent handlers", { concurrency: true }, () => {
  for (const { form, Host } of MODES) {
    test(`end in any order, each for its own input, in ${form} ${Host.framing}`, async (t) => {
      const source = bolt(`concurrency = 3; running = 0;
        async process({ values: [v] }) {
          this.reportError("running " + ++this.running);
          await new Promise(v === "slow" ? (go) => process.once("SIGUSR2", go) : setImmediate);
          this.running--;
          if (v === "bad") throw new Error(v);
          this.emit([v]);
        }
        close() { this.log("closed with " + this.running); }`);
      const host = new Host(t, form, source, { units: true });
      host.tuples([["slow"], ["a"], ["bad"], ["b"]]);
      const synced = host.sync();
      host.tuples([["c"]]);
      await host.until(() => host.settled("ack").length === 3);
      assert.deepEqual([host.worked, host.settled("fail")], [0, [3]]);
      assert.ok(!host.all("error", "msg").includes("running 4"));
      assert.equal(host.events[0].conch?.concurrency, form === "stock" ? undefined : 3);
      host.child.stdin.end();
      host.child.kill("SIGUSR2");
      await synced;
      assert.equal(await host.exited, 0);
      assert.deepEqual(host.all("emit", "tuple").flat(), ["a", "b", "c", "slow"]);
      assert.deepEqual(host.all("emit", "anchors").flat(), [2, 4, 5, 1]);
      assert.deepEqual(host.all("log", "msg"), ["closed with 0"]);
      assert.equal(host.worked, form === "batched" ? 5 + 1 : 1);
    });
  }
});

test("a bad concurrency is an error at the start", async (t) => {
  const host = new Host(t, "batched", bolt('concurrency = "200";'));
  assert.equal(await host.exited, 1);
  assert.equal(
    host.stderr,
    "Subject.concurrency must be a whole number from 1 to 100000, not '200'\n",
  );
  const start = (base, fields) => BoltDriver.start(Object.assign(new base(), fields), STREAMS);
  for (const concurrency of [0, 1.5, Number.POSITIVE_INFINITY, null]) {
    await assert.rejects(start(Bolt, { concurrency }), /must be a whole number/);
  }
  for (const base of [BatchingBolt, ColumnBolt]) {
    await assert.rejects(start(base, { concurrency: 2 }), /cannot set concurrency/);
  }
  function initialize() {
    this.concurrency = 2;
  }
  await assert.rejects(start(Bolt, { initialize }), /too late/);
});

for (const concurrency of [1, 2]) {
  test(`a stray emit is anchored to no other input, with concurrency ${concurrency}`, async () => {
    // Not `async`, and the first to return a promise comes after the strays were started.
    function process({ values: [key] }) {
      if (key === "waits") return turn().then(() => this.emit(["own"]));
      setImmediate(() => this.emit(["callback"]));
      Promise.resolve().then(() => this.emit(["promise"]));
      return undefined;
    }
    const subject = Object.assign(new Bolt(), { concurrency, process });
    const driver = await BoltDriver.start(subject, STREAMS);
    const emits = await driver.sendBatch(["leaves", "waits"].map((key) => [key, 0]));
    assert.deepEqual(shown(emits), [
      ["promise", []],
      ["callback", []],
      ["own", [2]],
    ]);
  });
}

test("an ack does not overtake an emit that another handler holds for that input", async (t) => {
  const source = bolt(`concurrency = 2; autoAck = false;
    async process(tuple) {
      this.first ??= tuple;
      if (tuple.values[0] === "acks") this.ack(this.first);
      if (tuple.values[0] !== "emits") return;
      this.emit(["joined"], { anchors: [this.first] });
      await new Promise((resolve) => setTimeout(resolve, 20));
    }`);
  const host = new Host(t, "batched", source, { units: true });
  host.tuples([["first"], ["emits"], ["acks"]]);
  await host.sync();
  const order = host.events.slice(1, 3).map(({ command }) => command);
  assert.deepEqual(order, ["emit", "ack"]);
});

/** A stateful bolt whose handlers each wait until the test lets them end. */
async function gated(fields, options) {
  const running = new Map();
  const gate = (name) =>
    new Promise((resolve) => running.set(name, resolve)).then(() => running.delete(name));
  const subject = Object.assign(new Bolt(), { concurrency: 2, gate }, fields);
  const driver = await BoltDriver.start(subject, {
    ...STREAMS,
    state: true,
    key: ["key"],
    ...options,
  });
  const open = async (name) => {
    running.get(name)?.();
    await turn();
    await turn();
    return [...running.keys()];
  };
  return { driver, open };
}

test("handlers of one key run in turn, and leave the other slots to other keys", async () => {
  const { driver, open } = await gated({
    async process({ values: [key, v] }) {
      this.state.getOrInsert(key, []).push(v);
      await this.gate(key + v);
      this.setTimer(new Date(v));
    },
  });
  const done = driver.sendBatch(["a", "a", "a", "b", "c"].map((key, v) => [key, v]));
  assert.deepEqual(await open(), ["a0", "b3"]);
  assert.deepEqual(await open("b3"), ["a0", "c4"]);
  assert.deepEqual([Object.fromEntries(driver.state), driver.acked], [{ b: [3] }, [4]]);
  assert.deepEqual(await open("a0"), ["c4", "a1"]);
  assert.deepEqual(Object.fromEntries(driver.state), { a: [0], b: [3] });
  for (const name of ["a1", "a2", "c4"]) await open(name);
  await done;
  assert.deepEqual(driver.timers.map(({ key }) => key).join(""), "aaabc");
});

test("a timer waits for its key, and a tick or an input with no key runs alone", async (t) => {
  const source = bolt(`concurrency = 9;
    async work(name) {
      this.log("+" + name);
      await new Promise(setImmediate);
      this.log("-" + name);
    }
    process({ values: [v], stream }) { return this.work(stream === "All" ? [...this.state].length : v); }
    processTimer(key) { return this.work(key.toUpperCase()); }
    processTick() { return this.work("tick"); }`);
  const timers = {
    ...stream("__timer", { key1: "string", at: "timestamp" }),
    component: "__system",
  };
  const groupings = { In: { type: "FIELDS", fields: ["v"] }, All: { type: "ALL" } };
  const host = new Host(t, "batched", source, {
    inputs: [stream("In", { v: "string" }), stream("All", { v: "string" }), timers],
    state: { key: ["string"] },
    context: { "source->stream->grouping": { source: groupings } },
  });
  host.child.stdin.cork();
  host.tuples([["a"], ["b"]]);
  host.tuples([["a", "2024-05-01T12:00:00Z"]], 2);
  host.tick();
  host.tuples([["c"]]);
  host.tuples([["everyone"]], 1);
  host.tuples([["d"]]);
  host.child.stdin.uncork();
  await host.sync();
  assert.equal(host.all("log", "msg").join(""), "+a+b-a+A-b-A+tick-tick+c-c+0-0+d-d");
});

test("a concurrent handler may use no other key of the state", async () => {
  let kept;
  const uses = [
    (state) => state.get("other"),
    (state) => state.set(["other", 1], 1),
    (state) => state.under("other"),
    (state) => state.clear(),
    (state) => [...state.keys()],
    () => kept.push(1),
    (state) => state.set("own", { kept }),
  ];
  const { driver } = await gated(
    {
      initialize() {
        kept = this.state.getOrInsert("other", []);
      },
      async process({ values: [key, v] }) {
        this.state.set([key, v], this.state.under(key).length);
        await null;
        uses[v]?.(this.state);
      },
    },
    { throws: false },
  );
  await driver.sendBatch([...uses.keys(), 99].map((v) => ["own", v]));
  assert.deepEqual(driver.acked, [uses.length + 1]);
  assert.equal(driver.errors.filter((text) => /only the key of its own/.test(text)).length, 7);
  assert.deepEqual([...driver.state.values()], [[], 0]);
});
