const assert = require("node:assert/strict");
const { test } = require("node:test");
const { FORMS, Host, ProtobufHost, stream } = require("./support/host.js");

const CLASSES = `
const generated = (shape) => class {
  static conchShape = { ...shape, records: () => [Point] };
  constructor(fields) { Object.assign(this, fields); }
};
const fields = [
  { property: "at", name: "at", type: "Point" },
  { property: "path", name: "path", type: "list<Point>" },
];
class Point extends generated({
  record: "Point",
  fields: [{ property: "valueOf_", name: "valueOf", type: "int" }],
}) {}
class In extends generated({ stream: "In", wireName: "in", fields }) {}
class Out extends generated({ stream: "Out", wireName: "out", fields }) {}`;
const TYPES = { at: { record: "Point" }, path: { list: { record: "Point" } } };

async function run(t, form, body, { types = TYPES, member = "int" } = {}) {
  const records = { Point: [{ name: "valueOf", type: "int" }] };
  const inputs = [stream("In", types, { records, wireName: "in" })];
  const host = new Host(
    t,
    form,
    `${CLASSES}; new (class extends Bolt { process(tuple) { ${body} } })().run();`,
    {
      inputs,
      outputs: [stream("Other", {}), stream("Out", types, { records, wireName: "out" })],
      records: { Point: [{ name: "valueOf", type: member }] },
    },
  );
  host.tuples([[1, [{ valueOf: 2 }], 0].slice(0, inputs[0].columns.length)]);
  await host.sync();
  return host;
}

for (const form of FORMS) {
  test(`an instance is read and goes to its own stream in the ${form} form`, async (t) => {
    const body =
      "const got = tuple.to(In); this.emit(new Out({ at: got.path[0], path: [got.at] }))";
    const host = await run(t, form, body);
    assert.deepEqual(host.all("emit", "stream"), ["out"], host.all("error", "msg").join());
    assert.deepEqual(host.all("emit", "tuple"), [[2, [{ valueOf: 1 }]]]);
  });
}

test("under Storm's own host, only protobuf carries a class with bytes", async (t) => {
  const source = `class In {
    static conchShape = {
      stream: "In", wireName: "In", records: () => [],
      fields: [{ property: "v", name: "v", type: "bytes" }],
    };
    constructor({ v }) { this.v = v; }
  }
  new (class extends Bolt { process(tuple) { this.emit([tuple.to(In).v]); } })().run();`;
  const [json, protobuf] = [Host, ProtobufHost].map((Framed) => new Framed(t, "stock", source));
  for (const host of [json, protobuf]) {
    host.tuples([[Buffer.from("hi")]]);
    await host.sync();
  }
  assert.match(json.all("error", "msg")[0], /'v' is bytes.*cannot carry in JSON/);
  assert.deepEqual(protobuf.all("emit", "tuple"), [[Buffer.from("hi")]]);
});

test("the class of another stream is rejected", async (t) => {
  const host = await run(t, "batched", `this.emit(tuple.to(In), { stream: "Out" }); tuple.to(Out)`);
  assert.match(host.all("refuse", "msg")[0], /In is the class of stream 'In', not of 'Out'/);
  assert.match(host.all("error", "msg")[0], /Out is the class of stream 'Out', not of 'In'/);
  assert.deepEqual(host.all("emit"), []);
});

for (const [change, expected] of [
  [{ types: { ...TYPES, n: "int" } }, /'n' is absent in the class and int/],
  [{ types: { at: TYPES.at } }, /'path' is list<Point> in the class and absent/],
  [{ member: "long" }, /'path.valueOf' is int in the class and long/],
]) {
  test(`a class is out of date when ${expected.source}`, async (t) => {
    const body = "this.emit(new Out({ at: { valueOf_: 1 }, path: [] })); tuple.to(In)";
    const host = await run(t, "batched", body, change);
    assert.match(host.all("refuse", "msg")[0], expected);
    assert.match(host.all("error", "msg")[0], expected);
    assert.deepEqual(host.all("refuse", "stream"), ["out"]);
  });
}
