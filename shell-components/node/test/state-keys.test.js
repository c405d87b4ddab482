const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Store } = require("../src/state/store.js");
const { offer } = require("./support/host.js");

test("zero keeps its sign in a key just where the grouping sees one", () => {
  for (const [key, keys] of [
    [["double"], "[-0.0,0]"],
    [["float"], "[-0.0,0]"],
    [["long"], "[0]"],
    [[], "[0]"],
  ]) {
    const [store, next] = [1, 2].map(() => new Store(offer({ state: { key } })));
    store.set(-0, "negative");
    store.set(0, "positive");
    store.keep();
    const [text] = store.takeChanges();
    assert.ok(text.startsWith(`{"keys":${keys},`), text);
    next.restore(text);
    assert.equal(next.find(-0).value, keys === "[0]" ? "positive" : "negative");
    assert.equal(next.find(0).value, "positive");
  }
});
