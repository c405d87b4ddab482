const assert = require("node:assert/strict");
const { test } = require("node:test");
const { codecFor } = require("../src/protocol/codecs/forms.js");
const { jsonFraming } = require("../src/protocol/json/framing.js");
const { parseExactly } = require("../src/protocol/json/parse.js");
const { Catalog } = require("../src/protocol/streams/catalog.js");
const { offer, stream } = require("./support/host.js");
const { generator, records } = require("./support/random.js");

function codecOf(types, batch = true) {
  const streams = [stream("S", types, { records })];
  const offered = offer({ batch, records, inputs: [...streams, ...streams], outputs: streams });
  const catalog = new Catalog(offered);
  const codec = codecFor(jsonFraming, "bolt", offered, catalog);
  const [output] = catalog.outputs;
  const emit = (values) =>
    codec.emit(codec.encode(output, output.flatten(values)), null, undefined, false);
  return { codec, emit };
}

function written(type, value) {
  const { codec, emit } = codecOf({ v: type }, false);
  emit({ v: value });
  return String(codec.take()).match(/"tuple":\[(.*)\],"need/)[1];
}

for (const batch of [true, false]) {
  test(`random tuples survive the ${batch ? "batched" : "classic"} codec, however split`, () => {
    for (let seed = 1; seed <= 200; seed++) {
      const random = generator(seed * 7919, [Number.NaN, Infinity, -Infinity]);
      const types = { a: random.type(), b: random.type() };
      const rows = Array.from({ length: 4 }, () => Object.values(types).map(random.value));
      const { codec, emit } = codecOf(types, batch);
      rows.forEach(emit);
      const bound = codec.size;
      const bytes = Buffer.from(codec.take());
      assert.ok(bytes.length <= bound, `size, seed ${seed}`);

      for (const step of [bytes.length, 1, 2 + random.below(40)]) {
        const reader = jsonFraming.reader();
        const messages = [];
        for (let at = 0; at < bytes.length; at += step) {
          messages.push(...reader.push(bytes.subarray(at, at + step)));
        }
        const asInput = ({ groups, tuple }) =>
          batch
            ? { command: "batch", id: 1, groups: [{ ...groups[0], input: 0 }] }
            : { id: "1", comp: "source", stream: "S", tuple };
        const tuples = messages.flatMap((message) => codec.decode(asInput(message)).take(Infinity));
        assert.deepEqual(
          tuples.map(({ values }) => values),
          rows,
          `seed ${seed}`,
        );
      }
    }
  });
}

test("a batch's tuples follow its groups, or its order", () => {
  const { codec } = codecOf({ v: "any" });
  const groups = [
    { input: 0, task: 2, count: 2, columns: [["a", "b"]] },
    { input: 1, task: 3, count: 1, columns: [["c"]] },
  ];
  const read = (order) =>
    codec
      .decode({ command: "batch", id: 7, groups, order })
      .take(Infinity)
      .map(({ id, task, values }) => `${id}${values}${task}`);
  assert.deepEqual(read(undefined), ["7a2", "8b2", "9c3"]);
  assert.deepEqual(read([0, 1, 0]), ["7a2", "8c3", "9b2"]);
});

test("only integers beyond 2^53 become BigInts", () => {
  assert.deepEqual(
    parseExactly('[9007199254740991,-9007199254740993, 0.12345678901234567,1.0E20,"\\\\",1e3]'),
    [9007199254740991, -9007199254740993n, 0.12345678901234566, 1e20, "\\", 1000],
  );
  assert.deepEqual(parseExactly(`{"n":1${"0".repeat(400)}}`), { n: 10n ** 400n });
});

test("values are written so that the host reads the same ones", () => {
  assert.equal(written("any", -0), "-0.0");
  assert.equal(written("any", 1e20), "1e+20");
  assert.equal(written("float", 2 ** 24 + 1), "1.6777217e+7");
  assert.equal(written("long", 2n ** 63n - 1n), "9223372036854775807");
  assert.equal(written("any", new Map([["__proto__", 1]])), '{"__proto__":1}');
  assert.equal(written({ list: "double" }, new Float64Array([1.5, 2])), "[1.5,2]");
  assert.equal(written("bytes", new Uint8Array([0, 104, 105]).subarray(1)), '"aGk="');
});

test("a timestamp keeps its digits until its Date is changed", () => {
  const { codec } = codecOf({ v: "timestamp" }, false);
  const read = (text) =>
    codec.decode({ id: "1", comp: "source", stream: "S", tuple: [text] }).take(Infinity)[0]
      .values[0];
  const date = read("2024-05-01T12:00:00.250000001Z");
  assert.equal(written("timestamp", date), '"2024-05-01T12:00:00.250000001Z"');
  date.setUTCMilliseconds(0);
  assert.equal(written("timestamp", date), '"2024-05-01T12:00:00.000Z"');
  assert.equal(read("-0001-01-01T00:00:00Z").getUTCFullYear(), -1);
});

test("a value that would change on the way is refused, with its place", () => {
  const cycle = [];
  cycle.push(cycle, cycle);
  const node = { at: new Date(0), ["__proto__"]: 1 };
  const cases = [
    ["any", undefined, /^field 'v': .*undefined/],
    ["any", { a: [1, undefined] }, /^field 'v.a\[1\]': .*undefined/],
    ["any", { a: undefined }, /^field 'v.a'/],
    ["any", Array(1), /^field 'v\[0\]'/],
    ["any", { toJSON: () => 1 }, /function/],
    ["any", new Set(), /Set/],
    ["any", Symbol("s"), /symbol/],
    ["any", new Date(0), /timestamp/],
    ["any", Buffer.from("a"), /bytes/],
    ["any", new Map([[1, 2]]), /key/],
    ["any", cycle, /contains itself/],
    ["any", 10n ** 1000n, /1,000 digits/],
    ["string", "\ud800", /surrogate/],
    ["string", null, /null/],
    ["long", 2 ** 53, /BigInt/],
    ["long", 2n ** 63n, /64 bits/],
    ["int", 2 ** 31, /32 bits/],
    ["int", 1.5, /integer/],
    ["double", "1", /a number/],
    ["float", 1e39, /too large/],
    ["bytes", "aGk=", /Buffer/],
    ["timestamp", new Date(Number.NaN), /invalid/],
    [{ record: "Node" }, { at: new Date(0) }, /^field 'v.__proto__': is missing/],
    [{ record: "Node" }, { ...node, extra: 1 }, /^field 'v.extra': is not declared/],
    [{ record: "Node" }, { ...node, next: { ...node, at: 1 } }, /^field 'v.next.at'/],
  ];
  for (const [type, value, reason] of cases) {
    assert.throws(
      () => written(type, value),
      (refusal) => reason.test(refusal.reason(true)),
    );
  }
});
