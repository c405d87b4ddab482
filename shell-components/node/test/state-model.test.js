// Random operations, throws and restarts, on a bolt's state and on a Map of ordinary values.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Bolt } = require("../src/index.js");
const { BoltDriver } = require("../src/testing/index.js");
const { generator } = require("./support/random.js");

const KEYS = ["a", "b", "$c", 1, null, 2n ** 64n];
const NAMES = ["x", "y", "$bytes", "$map"];

const isHolder = (value) => Array.isArray(value) || value?.constructor === Object;

/** A copy in which nothing is shared. */
function copy(value) {
  if (value instanceof Date) return new Date(value);
  if (Buffer.isBuffer(value)) return Buffer.from(value);
  if (!isHolder(value)) return value;
  if (Array.isArray(value)) return Array.from(value, copy);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copy(item)]));
}

const copyAll = (entries) => new Map([...entries].map(([key, value]) => [key, copy(value)]));

/** The same seed makes the same changes to equal maps. */
function change(map, seed) {
  const { below, type, value } = generator(seed, [Number.NaN, Number.NEGATIVE_INFINITY]);
  const pick = (options) => options[below(options.length)];
  const fresh = () => pick([() => value(type()), () => [1, [2], { x: 3 }], () => ({ y: [] })])();
  for (let n = 1 + below(4); n > 0; n--) {
    const key = pick(KEYS);
    let target = map.get(key);
    while (isHolder(target) && below(2)) {
      const inner = target[pick(Object.keys(target).sort())];
      if (typeof inner === "object" && inner !== null) target = inner;
    }
    const steps = [() => map.set(key, fresh()), () => map.delete(key)];
    if (Array.isArray(target)) {
      steps.push(
        () => target.push(fresh(), fresh()),
        () => target.unshift(fresh()),
        () => target.push(target.shift() ?? 0),
        () => target.pop(),
        () => target.reverse(),
        () => target.splice(below(3), below(3), fresh()),
        () => Object.assign(target, { length: target.length >> 1 }),
        () => map.set(key, [...target].slice(1)),
        () => target.push(target.reduce((count, item) => count + Number(isHolder(item)), 0)),
      );
    } else if (isHolder(target)) {
      steps.push(
        () => Object.assign(target, { [pick(NAMES)]: fresh() }),
        () => delete target[pick(NAMES)],
        () => map.set(key, { ...target, x: fresh() }),
      );
    } else if (target instanceof Date) steps.push(() => target.setTime(below(1e9)));
    else if (Buffer.isBuffer(target)) steps.push(() => target.fill(below(256)));
    pick(steps)();
  }
  // Last, since two keys share the object until the handler ends.
  const from = pick(KEYS);
  if (below(4) === 0 && map.has(from)) map.set(pick(KEYS), map.get(from));
  if (below(60) === 0) map.clear();
}

class Random extends Bolt {
  process({ values: [seed, isAsync, throws] }) {
    change(this.state, seed);
    this.emit([seed]);
    const finish = () => {
      // A log line sends what is finished, in the middle of this handler.
      this.log("half done");
      change(this.state, seed + 1);
      if (throws) throw new Error("on purpose");
    };
    return isAsync ? Promise.resolve().then(finish) : finish();
  }
}

test("state equals a model through throws and restarts", async () => {
  const { below } = generator(8);
  const streams = { inputs: { In: ["seed", "isAsync", "throws"] }, outputs: { Out: ["seed"] } };
  let model = new Map();
  let state = true;
  for (let life = 0; life < 40; life++) {
    const bolt = new Random();
    const driver = await BoltDriver.start(bolt, { ...streams, state, throws: false });
    for (let n = 0; n < 30; n++) {
      const [seed, throws] = [below(2 ** 31), below(4) === 0];
      const emits = await driver.send([seed, below(2) === 0, throws]);
      assert.equal(emits.length, throws ? 0 : 1, driver.errors.at(-1));
      if (!throws) {
        change(model, seed);
        change(model, seed + 1);
        model = copyAll(model);
      }
      assert.deepEqual(copyAll(driver.state), model, `saved, after seed ${seed}`);
      assert.equal(bolt.state.size, model.size);
      if (n % 5 === 0) assert.deepEqual(copyAll(bolt.state), model, `live, after seed ${seed}`);
    }
    state = driver.state;
  }
});

/** The entries under one key of the state, as the map that `change` works on. */
function within(state, group) {
  return {
    get: (key) => state.get([group, key]),
    has: (key) => state.has([group, key]),
    set: (key, value) => state.set([group, key], value),
    delete: (key) => state.delete([group, key]),
    clear: () => KEYS.map((key) => state.delete([group, key])),
  };
}

class Interleaved extends Bolt {
  concurrency = 4;

  async process({ values: [group, seed, throws] }) {
    for (const step of [0, 1]) {
      change(within(this.state, group), seed + step);
      for (let n = (seed >> (8 * step)) % 3; n > 0; n--) await new Promise(setImmediate);
      this.log("sends a commit");
    }
    this.emit([group, seed]);
    if (throws) throw new Error("on purpose");
  }
}

test("each commit of concurrent handlers equals a model of those that have ended", async () => {
  const { below } = generator(9);
  const bolt = new Interleaved();
  const driver = await BoltDriver.start(bolt, {
    inputs: { In: { group: "int", seed: "int", throws: "bool" } },
    outputs: { Out: ["group", "seed"] },
    key: ["group"],
    state: true,
    throws: false,
  });
  const rows = Array.from({ length: 600 }, () => [below(6), below(2 ** 30), below(4) === 0]);
  const models = Array.from({ length: 6 }, () => new Map());
  let isDone = false;
  const done = driver.sendBatch(rows).finally(() => {
    isDone = true;
  });
  for (let applied = 0; !isDone; ) {
    await new Promise(setImmediate);
    for (const { values } of driver.emits.slice(applied)) {
      const [group, seed] = values;
      for (const step of [0, 1]) change(models[group], seed + step);
      models[group] = copyAll(models[group]);
      applied++;
    }
    const saved = models.map(() => new Map());
    for (const [[group, key], value] of driver.state) saved[group].set(key, copy(value));
    assert.deepEqual(saved, models);
  }
  const byGroup = (all) => all.map(([group, seed]) => [group, seed]).sort(([a], [b]) => a - b);
  assert.deepEqual(
    byGroup((await done).map(({ values }) => values)),
    byGroup(rows.filter(([, , throws]) => !throws)),
  );
});
