const assert = require("node:assert/strict");
const { describe, test } = require("node:test");
const { Host, MODES } = require("./support/host.js");

const spout = (body, base = "Spout") => `new (class extends ${base} { ${body} })().run();`;

for (const { form, Host } of MODES) {
  describe(`a spout in the ${form} form of ${Host.framing}`, { concurrency: true }, () => {
    test("gets its own ids back, survives an exception, and finishes", async (t) => {
      const host = new Host(
        t,
        form,
        spout(`ids = [{ name: "first" }, 0]; calls = 0;
        activate() { this.log("on"); }
        async deactivate() { await new Promise(setImmediate); this.log("off"); }
        nextTuple() {
          const call = this.calls++;
          if (call < 2) this.emit([call], { id: this.ids[call] });
          else if (call === 2) throw new Error("no data");
          else { this.emit(["untracked"]); this.finish(); }
        }
        ack(id) { this.log("ack " + this.ids.indexOf(id)); }
        async fail(id) { this.log("fail " + this.ids.indexOf(id)); }`),
      );
      await host.command("activate");
      for (let i = 0; i < 5; i++) await host.command("next");
      assert.deepEqual(host.all("emit", "tuple"), [[0], [1], ["untracked"]]);
      assert.deepEqual(host.all("emit", "id"), [1, 2, undefined]);
      await host.command("ack", 1);
      await host.command("fail", 2);
      await host.command("deactivate");
      assert.deepEqual(host.all("log", "msg"), ["on", "ack 0", "fail 1", "off"]);
      assert.match(host.all("error", "msg").join(), /nextTuple.*no data/);
      assert.equal(host.all("finish").length, form === "stock" ? 0 : 1);
    });

    test("gets acks while it awaits a quiet source, and closes at the end", async (t) => {
      const host = new Host(
        t,
        form,
        spout(`async nextTuple() {
          this.emit(["first"], { id: "first" });
          await new Promise((resolve) => { this.wake = resolve; });
          this.emit(["second"]);
          await new Promise((resolve) => setTimeout(resolve, 20_000));
        }
        ack(id) { this.log("ack " + id); this.wake(); }
        close() { this.log("closed"); }`),
      );
      await host.command("next");
      await host.command("ack", 1);
      await host.command("next");
      assert.deepEqual(host.all("emit", "tuple"), [["first"], ["second"]]);
      host.child.stdin.end();
      assert.deepEqual([await host.exited, host.all("log", "msg")], [0, ["ack first", "closed"]]);
    });

    test("a ReliableSpout replays what it emitted three times, then gives up", async (t) => {
      const host = new Host(
        t,
        form,
        spout(
          `nextTuple() { const list = [1]; this.emit([list], { id: "line 7" }); list.push(2); }`,
          "ReliableSpout",
        ),
      );
      await host.command("next");
      for (let id = 1; id <= 4; id++) await host.command("fail", id);
      assert.deepEqual(host.all("emit", "tuple"), Array(4).fill([[1]]));
      assert.deepEqual(host.all("error", "msg"), ["gave up a tuple after 3 replays"]);
    });
  });
}

test("a spout stops at its room, and when it has been at it too long", async (t) => {
  const host = new Host(
    t,
    "batched",
    spout(`n = 0; nextTuple() {
      if (this.n >= 100) for (const end = performance.now() + 10; performance.now() < end; );
      this.emit([this.n++]);
    }`),
  );
  const count = () => host.all("emit").length;
  await host.command("next", 0);
  assert.equal(count(), 0);
  while (count() < 100) await host.command("next", 100 - count());
  assert.equal(count(), 100);
  await host.command("next", 1000);
  assert.equal(count(), 101);
});

test("a ReliableSpout does not replay a refused tuple", async (t) => {
  const source = spout("nextTuple() { this.emit([undefined], { id: 8 }); }", "ReliableSpout");
  const host = new Host(t, "batched", source);
  await host.command("next");
  await host.command("fail", host.all("refuse", "id")[0]);
  assert.equal(host.all("refuse").length, 1);
  assert.deepEqual(host.all("error", "msg"), ["gave up a tuple after 0 replays"]);
});

test("a spout with many slow acks shows that it is not hung", async (t) => {
  const host = new Host(
    t,
    "batched",
    spout(`nextTuple() { this.emit([1], { id: 10 }); this.emit([2], { id: 60_000 }); }
    ack(millis) { for (const end = performance.now() + millis; performance.now() < end; ); }`),
  );
  await host.command("next");
  const before = host.frames.length;
  host.send({ command: "next", room: 0, ack: [1, 2] });
  await host.until(() => host.frames.length > before);
  assert.equal(host.worked, 1);
});

test("a spout with state commits earlier calls while one waits, and drops that at the end", async (t) => {
  const source = spout(`async nextTuple() {
      const n = this.state.get("n") ?? 0;
      this.emit([n]);
      this.state.set("n", n + 1);
      if (n === 1) await new Promise((_, reject) => { this.abort = reject; this.log("waits"); });
    }
    close() { this.abort(new Error("aborted")); }`);
  const host = new Host(t, "batched", source, { state: { key: [] } });
  await host.command("next");
  host.send({ command: "next", room: 9 });
  await host.until(() => host.all("log").length === 1);
  host.child.stdin.end();
  assert.equal(await host.exited, 0);
  assert.deepEqual([host.all("emit", "tuple"), host.all("error")], [[[0]], []]);
  assert.deepEqual(JSON.parse(host.replies.findLast(({ state }) => state).state).values, [1]);
});

test("a spout's emits are sent before it blocks", async (t) => {
  const source = spout(`nextTuple() {
    this.emit(["before"]);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  }`);
  const host = new Host(t, "batched", source);
  host.send({ command: "next", room: 9 });
  await host.until(() => host.all("emit").length > 0);
  assert.deepEqual(host.all("emit", "tuple"), [["before"]]);
});

test("a spout that always throws is called less and less often", async (t) => {
  const host = new Host(t, "batched", spout('nextTuple() { throw new Error("broken"); }'));
  const start = performance.now();
  while (host.all("error").length < 7) await host.command("next");
  assert.ok(performance.now() - start >= 16 + 32 + 64);
});
