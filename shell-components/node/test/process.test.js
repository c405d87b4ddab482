const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { describe, test } = require("node:test");
const { Host, LIBRARY, ProtobufHost } = require("./support/host.js");

const bolt = (body) => `new (class extends Bolt { ${body} })().run();`;
const RELAY = bolt("process(tuple) { this.emit(tuple.values); }");

/** Gives the child pipes, as Java does, and not Node's sockets. */
class PipedHost extends ProtobufHost {
  static command = [
    "sh",
    "-c",
    '{ { "$0" component.js | cat >&3; } 2>&1 | cat >&2; } 3>&1',
    process.execPath,
  ];
}

describe("a component's process", { concurrency: 2 }, () => {
  test("sends its pid before initialize, whose exception ends it", async (t) => {
    const source = bolt("async initialize(conf) { throw new Error(conf['topology.name']); }");
    const host = new Host(t, "batched", source);
    assert.equal(await host.exited, 1);
    const { pid } = host.child;
    assert.deepEqual(host.frames.map(Host.wire.decode), [
      { pid, conch: { version: 1, batch: true, nonFinite: true } },
    ]);
    assert.ok(fs.existsSync(path.join(host.pidDir, String(pid))));
    assert.match(host.stderr, /Error: test\n\s+at .*component\.js/);
  });

  test("says so when the topology takes a bolt for a spout", async (t) => {
    const host = new Host(t, "batched", RELAY, { role: "spout" });
    assert.equal(await host.exited, 1);
    assert.match(host.stderr, /as a spout, but it is a bolt/);
  });

  const chatty = `console.log("early");${bolt(`registeredMetrics = ["known"];
    process() {
      process.stdout.write("e"); process.stdout.write("nd\\nnext\\n"); console.error("oops");
      this.log("careful", "error");
      this.reportMetric("known", 2); this.reportGauge("depth", 3); this.reportGauge("depth", 4);
    }`)}`;

  for (const Framed of [Host, ProtobufHost]) {
    test(`turns printing into log lines, and reports metrics in ${Framed.framing}`, async (t) => {
      const host = new Framed(t, "batched", chatty);
      host.tuples([[1]]);
      host.child.stdin.end();
      assert.equal(await host.exited, 0);
      assert.deepEqual(host.all("log", "msg"), ["early", "end", "next", "careful"]);
      assert.deepEqual(host.all("log", "level"), [2, 2, 2, 4]);
      assert.deepEqual(host.all("metrics", "params"), [2, { gauge: 3 }, { gauge: 4 }]);
      assert.equal(host.stderr, "oops\n");
    });
  }

  test("reports a text or an exception as an error, and carries on", async (t) => {
    const source = bolt(`process() {
      this.reportError("low tide"); this.reportError(new RangeError("high tide")); this.emit([1]);
    }`);
    const host = new Host(t, "batched", source);
    host.tuples([[1]]);
    await host.sync();
    assert.match(host.all("error", "msg").join(), /^low tide,RangeError: high tide\n +at /);
    assert.deepEqual(host.all("emit", "tuple"), [[1]]);
  });

  test("gives Storm's own host a gauge's bare value", async (t) => {
    const source = bolt(`registeredMetrics = ["depth"];
      process() { this.reportGauge("depth", 3); }`);
    const host = new Host(t, "stock", source);
    host.tuples([[1]]);
    await host.sync();
    assert.deepEqual(host.all("metrics", "params"), [3]);
  });

  test("holds what is printed long before run() from a protobuf host", async (t) => {
    const host = new ProtobufHost(
      t,
      "batched",
      `console.log("early"); setTimeout(() => { ${RELAY} }, 5);`,
    );
    await host.sync();
    assert.deepEqual(host.all("log", "msg"), ["early"]);
  });

  for (const [form, stderr] of [
    ["batched", "direct\nsubprocess\n"],
    ["stock", ""],
  ]) {
    test(`keeps direct writes off the pipe of a ${form} protobuf host`, async (t) => {
      const source = bolt(`process() {
        require("fs").writeSync(1, "direct\\n");
        require("child_process").execSync("echo subprocess", { stdio: ["ignore", 1, 2] });
        this.emit([1]);
      }`);
      const host = new PipedHost(t, form, source);
      host.tuples([[1]]);
      host.child.stdin.end();
      await host.exited;
      assert.deepEqual(host.all("emit", "tuple"), [[1]]);
      assert.equal(host.stderr, stderr);
    });
  }

  test("spares Storm's own host stderr and unregistered metrics", async (t) => {
    const host = new Host(t, "stock", chatty);
    host.tuples([[1]]);
    await host.sync();
    assert.deepEqual(JSON.parse(host.frames[0]), { pid: host.child.pid });
    assert.match(
      host.all("log", "msg").join(),
      /^early,end,next,oops,careful,metric 'depth'[^,]*$/,
    );
    assert.deepEqual(host.all("metrics", "name"), ["known"]);
    assert.equal(host.stderr, "");
  });

  test("exits when nobody reads what it emits", async (t) => {
    const host = new Host(t, "batched", bolt("process() { for (;;) this.emit([1]); }"));
    host.tuples([[1]]);
    await host.until(() => host.all("emit").length > 0);
    host.child.stdout.destroy();
    assert.equal(await host.exited, 0);
  });

  test("stops reading from Storm's own host while a handler waits", async (t) => {
    const source = bolt(`async process(tuple) {
      if (tuple.id !== "1") return;
      const pause = require("node:test").mock.method(require("node:net").Socket.prototype, "pause");
      while (pause.mock.callCount() === 0) await new Promise(setImmediate);
      this.log(await this.emit([1], { needTaskIds: true }));
    }`);
    const host = new Host(t, "stock", source);
    host.tuples(Array(5000).fill([1]));
    await host.until(() => host.all("emit").length === 1);
    host.send([6]);
    await host.sync();
    assert.deepEqual(host.all("log", "msg"), ["[ 6 ]"]);
    assert.equal(host.settled("ack").length, 5000);
  });

  test("stops reading large values from Storm's own host while a handler waits", async (t) => {
    const source = bolt(`async process(tuple) {
      if (tuple.id !== "1") return;
      const pause = require("node:test").mock.method(require("node:net").Socket.prototype, "pause");
      while (pause.mock.callCount() === 0) await new Promise(setImmediate);
    }`);
    const host = new Host(t, "stock", source);
    host.tuples(Array(20).fill(["x".repeat(1 << 20)]));
    await host.sync();
    assert.equal(host.settled("ack").length, 20);
  });

  for (const [base, handler] of [
    ["Bolt", "process"],
    ["ColumnBolt", "processColumns"],
  ]) {
    test(`sends the emits of a ${base}'s endless handler while it runs`, async (t) => {
      const body = `${handler}() { for (;;) this.emit([1]); }`;
      const host = new Host(t, "batched", `new (class extends ${base} { ${body} })().run();`);
      host.tuples([[1]]);
      await host.until(() => host.replies.length > 3);
    });
  }

  test("leaves alone the subprocesses and threads that import the library", async (t) => {
    const guest = `const { write } = process.stdout, hooks = process.listenerCount("exit");
      require(${JSON.stringify(LIBRARY)});
      console.log(write === process.stdout.write && hooks === process.listenerCount("exit"));`;
    const source = `const guest = ${JSON.stringify(guest)};
      const { execFileSync } = require("node:child_process");
      const start = (env) => String(execFileSync(process.execPath, ["-e", guest], { env }));
      const early = process.platform === "linux" ? start(process.env) : "true\\n";
      const thread = new (require("node:worker_threads").Worker)(guest, { eval: true, stdout: true });
      const printed = require("node:events").once(thread.stdout, "data");
      ${bolt("async process() { this.emit([early + start(process.env) + (await printed)]); }")}`;
    const host = new ProtobufHost(t, "batched", source);
    host.tuples([[1]]);
    await host.sync();
    assert.deepEqual(host.all("emit", "tuple"), [["true\ntrue\ntrue\n"]]);
  });

  test("relays a value of many megabytes", async (t) => {
    const host = new Host(t, "batched", RELAY);
    const text = "é🐚".repeat(1_000_000);
    host.tuples([[text]]);
    await host.sync();
    assert.ok(host.all("emit", "tuple")[0][0] === text);
  });
});
