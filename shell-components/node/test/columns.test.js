const assert = require("node:assert/strict");
const { test } = require("node:test");
const { ColumnBolt } = require("../src/index.js");
const { BoltDriver } = require("../src/testing/index.js");
const { Host, ProtobufHost, stream } = require("./support/host.js");

function drive(processColumns, options) {
  class Subject extends ColumnBolt {}
  Subject.prototype.processColumns = processColumns;
  const streams = { inputs: { In: { x: "long" } }, outputs: { Out: { x: "long", y: "double" } } };
  return BoltDriver.start(new Subject(), { ...streams, throws: false, ...options });
}

const rowsOf = (...numbers) => numbers.map((x) => [x]);
const brief = (emits) => emits.map(({ values, anchors }) => [...values, anchors]);

test("columns are copied, anchored by row, and in order with single emits", async () => {
  const driver = await drive(function (batch) {
    assert.deepEqual([batch.length, batch.stream, batch.component], [2, "In", "source"]);
    const y = Float64Array.of(0.5, -0);
    this.emitColumns({ y, x: batch.get("x") });
    y.fill(9);
    this.emit([7, 7]);
    this.emitColumns([BigInt64Array.of(3n), [4]], { rows: Int32Array.of(1) });
    this.emitColumns([[], []], { rows: [] });
  });
  assert.deepEqual(brief(await driver.sendBatch(rowsOf(1, 2n ** 60n))), [
    [1, 0.5, [1]],
    [2n ** 60n, -0, [2]],
    [7, 7, [1, 2]],
    [3, 4, [2]],
  ]);
  assert.deepEqual(driver.acked, [1, 2]);
});

for (const state of [false, true]) {
  test(`only the inputs that throw alone are failed, with state ${state}`, async () => {
    const driver = await drive(
      async function ({ columns: [x] }) {
        if (state) for (const each of x) this.state.set(each, (this.state.get(each) ?? 0) + 1);
        this.emitColumns([x, x]);
        await new Promise((resolve) => setTimeout(resolve, 4));
        if (x.splice(0).some((each) => each < 0)) throw new Error("negative");
      },
      { state },
    );
    const emits = await driver.sendBatch(rowsOf(1, -2, 3, 4, -5));
    assert.deepEqual(
      brief(emits),
      [1, 3, 4].map((x) => [x, x, [x]]),
    );
    assert.deepEqual([driver.acked, driver.failed].map(String), ["1,3,4", "2,5"]);
    assert.equal(driver.errors.length, 2);
    if (state) assert.deepEqual(Object.fromEntries(driver.state), { 1: 1, 3: 1, 4: 1 });
  });

  test(`a refused value fails only its own input, with state ${state}`, async () => {
    const driver = await drive(
      function ({ columns: [x] }) {
        this.emitColumns([x.map((each) => each / 2), x]);
      },
      { state },
    );
    assert.equal((await driver.sendBatch(rowsOf(2, 3, 4))).length, 2);
    assert.deepEqual([driver.acked, driver.failed], [[1, 3], [2]]);
  });
}

test("a second try gets the values as they arrived", async () => {
  const fields = { m: "map<list<long>>", at: "timestamp" };
  const driver = await drive(
    function (batch) {
      for (const { list } of batch.get("m")) list.push(0);
      for (const at of batch.get("at")) at.setTime(Number(at) + 1);
      if (batch.length > 1) throw new Error("too many");
      this.emitColumns(batch.columns);
    },
    { inputs: { In: fields }, outputs: { Out: fields } },
  );
  const row = [{ list: [1] }, new Date(0)];
  const changed = [{ list: [1, 0] }, new Date(1)];
  assert.deepEqual(brief(await driver.sendBatch([row, row])), [
    [...changed, [1]],
    [...changed, [2]],
  ]);
});

test("columns of the wrong shape are errors that name the cause", async () => {
  for (const [columns, rows, message] of [
    [{ x: [1], y: [] }, undefined, /column 'y' has 0 values, but the first has 1/],
    [["a", "b"], undefined, /column 0 must be an array/],
    [[[], []], undefined, /0 values for 1 inputs/],
    [[[1], [1]], [0, 0], /rows has 2/],
    [[[1], [1]], [1], /rows\[0\] must be one of 0 to 0, but is 1/],
  ]) {
    const driver = await drive(
      function () {
        this.emitColumns(columns, { rows });
      },
      { throws: true },
    );
    await assert.rejects(driver.send([1]), message);
  }
});

for (const [Kind, form] of [
  [Host, "batched"],
  [ProtobufHost, "batched"],
  [Host, "stock"],
]) {
  test(`a ColumnBolt in the ${form} form of ${Kind.framing} keeps frames small`, async (t) => {
    const source = `new (class extends ColumnBolt {
      processColumns(batch) { this.emitColumns([batch.get("v").map((v) => v.repeat(300))]); }
      processTick() { this.emitColumns([["tick"]]); }
    })().run();`;
    const host = new Kind(t, form, source, { maxFrameBytes: 4096 });
    const letters = [..."abcdefghijklmnopqrstuvwxyz"];
    host.tuples(rowsOf(...letters));
    host.tick();
    await host.sync();
    const ids = letters.map((_, i) => i + 1);
    assert.deepEqual(host.all("emit", "tuple").flat(), [
      ...letters.map((letter) => letter.repeat(300)),
      "tick",
    ]);
    assert.deepEqual(host.all("emit", "anchors").flat(), ids);
    assert.deepEqual(host.settled("ack"), ids);
    assert.ok(host.frames.every((frame) => frame.length <= 4096));
  });
}

test("a message gives one call for each stream, however its tasks interleave", async (t) => {
  const source = `new (class extends ColumnBolt {
    processColumns(batch) { this.log(batch.stream + batch.get("v")); }
  })().run();`;
  const inputs = ["A", "B"].map((name) => stream(name, { v: "int" }));
  const host = new Host(t, "batched", source, { inputs });
  const group = (input, task, ...v) => ({ input, task, count: v.length, columns: [v] });
  const groups = [group(0, 2, 1, 5), group(1, 2, 2), group(0, 4, 3, 4)];
  host.send({ command: "batch", id: 1, groups, order: [0, 1, 2, 2, 0] });
  host.send({ command: "batch", id: 6, groups: [group(0, 2, 6)] });
  await host.sync();
  assert.deepEqual(host.all("log", "msg"), ["A1,3,4,5", "B2", "A6"]);
  assert.deepEqual([host.settled("ack").length, host.worked], [6, 6 + 1]);
  const first = host.replies.find(({ ack }) => ack.length > 0);
  assert.equal(first.worked, 1, "the inputs after that of B do not count before it");
});
