const assert = require("node:assert/strict");
const { describe, test } = require("node:test");
const { BatchingBolt, Bolt, ColumnBolt, Retry, Spout } = require("../src/index.js");
const { BoltDriver, SpoutDriver } = require("../src/testing/index.js");
const { MODES } = require("./support/host.js");

const STREAMS = { inputs: { In: ["v"] }, outputs: { Out: ["v"] } };
const start = (base, fields, options) =>
  BoltDriver.start(Object.assign(new base(), fields), { ...STREAMS, ...options });

describe("a Retry", { concurrency: true }, () => {
  for (const { form, Host } of MODES) {
    test(`names its input and then fails it, in ${form} ${Host.framing}`, async (t) => {
      const source = `new (class extends Bolt {
        autoFail = false;
        async process(tuple) {
          if (${form === "batched"}) { this.emit(["dropped"]); this.ack(tuple); }
          throw new Retry("down");
        }
        processTick() { throw new Retry(new Error("still down")); }
      })().run();`;
      const host = new Host(t, form, source, { units: true });
      host.tuples([["a"]]);
      await host.until(() => host.settled("fail").length > 0);
      host.tick();
      await host.sync();
      assert.deepEqual(host.all("error", "msg"), ["down", "still down"]);
      assert.deepEqual(host.all("error", "retry").map(String), ["1", ""]);
      const [, first, second] = host.events.map(({ command }) => command);
      assert.deepEqual([first, second, host.settled("fail")], ["error", "fail", [1]]);
      assert.deepEqual([host.all("emit"), host.settled("ack")], [[], []]);
    });
  }
});

for (const [base, handler] of [
  [ColumnBolt, "processColumns"],
  [BatchingBolt, "processBatch"],
]) {
  test(`a Retry in ${handler} undoes the whole batch, which is not halved`, async () => {
    function down() {
      this.state.set("seen", true);
      this.emit([1]);
      throw new Retry("down");
    }
    const driver = await start(base, { [handler]: down }, { state: true });
    await driver.sendBatch([[1], [2], [3]]);
    await driver.close();
    assert.deepEqual([driver.retried, driver.retries], [[1, 2, 3], ["down"]]);
    assert.deepEqual([driver.failed, driver.errors, driver.emits, [...driver.state]].flat(), []);
  });
}

test("a timer that asks for a Retry stays set", async () => {
  const fields = {
    process() {
      this.setTimer(new Date(1));
    },
    processTimer() {
      throw new Retry("down");
    },
  };
  const driver = await start(Bolt, fields, { state: true });
  await driver.send([1]);
  await driver.setTime(new Date(2));
  assert.deepEqual([driver.retried, driver.timers.length], [[2], 1]);
});

test("a spout's driver calls nextTuple each time, and lists its retries", async () => {
  const nextTuple = () => Promise.reject(new Retry("down"));
  const driver = await SpoutDriver.start(Object.assign(new Spout(), { nextTuple }), {});
  for (let i = 0; i < 9; i++) await driver.next();
  assert.deepEqual([driver.retries, driver.errors], [Array(9).fill("down"), []]);
});
