import assert from "node:assert/strict";
import { test } from "node:test";
import { runTopology, TopologyError } from "conch-storm/testing";

test("rows stand in for Kafka", async () => {
  const noon = new Date("2025-06-01T12:00:00Z");
  const sale = { shop: "kiosk", amount: "0.10", receipt: Buffer.of(255), paid: noon };

  const run = await runTopology(new URL("topology.yaml", import.meta.url), {
    inputs: { sales: [1, 2].map(() => ({ ...sale, __timestamp: noon })) },
  });

  assert.equal(run.emitted("totals")[0].total, "0.20");
  assert.deepEqual(run.emitted("file")[0], {
    ...sale,
    receipt: "/w==",
    paid: "2025-06-01T12:00:00Z",
  });
  assert.throws(() => run.emitted("sales", "toString"), /'sales' has no stream/);
});

test("numbers stay exact, and a failed row is told", async () => {
  const numbers = [2n ** 70n, Number.NaN, "bad"];

  const run = await runTopology("streams.yaml", { inputs: { numbers }, throws: false });

  assert.deepEqual(run.emitted("echo", "default"), [{ n: 2n ** 70n }, { n: Number.NaN }]);
  assert.equal(run.ok, false);
  assert.match(run.log, /not a number/);
  assert.throws(() => run.emitted("echo"), TopologyError);
});

test("a mistake rejects the call", async () => {
  await assert.rejects(runTopology("topology.yaml"), /'sales' never ends/);
});
