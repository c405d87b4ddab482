// The host's side of the protobuf framing, by reflection on conch.proto, so that it shares nothing
// with the library. Messages go in and come out in their JSON shapes.

const path = require("node:path");
const protobuf = require("protobufjs");

const WIRE = path.join(__dirname, "../../../../schemas/wire");
const root = protobuf.loadSync(path.join(WIRE, "src/main/protobuf/conch.proto"));
const HostMessage = root.lookupType("HostMessage");
const ChildMessage = root.lookupType("ChildMessage");

function toVariants(value) {
  if (value === null) return [{ nullValue: 0 }];
  if (Array.isArray(value)) return [{ listSize: value.length }, ...value.flatMap(toVariants)];
  if (Buffer.isBuffer(value)) return [{ bytesValue: value }];
  if ("nanos" in Object(value)) return [{ timestampValue: value }];
  if (typeof value === "object") {
    const entries = Object.entries(value);
    return [{ mapSize: entries.length }, ...entries.flat().flatMap(toVariants)];
  }
  if (typeof value === "number") {
    return [Number.isInteger(value) ? { int64Value: value } : { doubleValue: value }];
  }
  return [typeof value === "string" ? { stringValue: value } : { boolValue: value }];
}

function fromVariants(variants = []) {
  const rest = variants.toReversed();
  const next = () => {
    const [[kind, value]] = Object.entries(rest.pop());
    if (kind === "listSize") return Array.from({ length: value }, next);
    if (kind !== "mapSize") return kind === "nullValue" ? null : value;
    return Object.fromEntries(Array.from({ length: value }, () => [next(), next()]));
  };
  const values = [];
  while (rest.length > 0) values.push(next());
  return values;
}

function fromColumn({ variants, joined, lists, records, ...packed }) {
  if (joined !== undefined) return joined.split("\0");
  if (lists) {
    const elements = fromColumn(lists.elements);
    return lists.sizes.map((size) => elements.splice(0, size));
  }
  if (!records) return Object.values(packed)[0] ?? fromVariants(variants);
  const members = records.members.map(fromColumn);
  return members[0].map((_, row) =>
    Object.fromEntries(records.names.map((name, i) => [name, members[i][row]])),
  );
}

function fromValue({ numberValue, structValue }) {
  if (!structValue) return numberValue;
  return Object.fromEntries(Object.entries(structValue.fields).map(([k, v]) => [k, fromValue(v)]));
}

function toHostMessage(message) {
  const { command, id, comp, stream, tuple, groups, room } = message;
  if (Array.isArray(message)) return { taskIds: { tasks: message } };
  if (command === "state") return { state: { text: message.state } };
  if (message.pidDir) return { handshake: { json: JSON.stringify(message) } };
  if (stream === "__heartbeat" || groups?.length === 0)
    return { heartbeat: { flush: message.flush } };
  if (tuple) return { tuple: { ...message, component: comp, values: tuple.flatMap(toVariants) } };
  if (room !== undefined) return { request: message };
  if (!groups) return { [command]: { id: String(id) } };
  const toColumn = (values) => ({ variants: values.flatMap(toVariants) });
  return { batch: { id, groups: groups.map((g) => ({ ...g, columns: g.columns.map(toColumn) })) } };
}

function fromGroup({ columns = [], anchors = [], anchorCounts, ids, needTaskIds, ...group }) {
  return {
    ...group,
    columns: columns.map(fromColumn),
    anchors: anchorCounts?.map((count) => anchors.splice(0, count)) ?? anchors,
    ids: ids?.map((id) => id || null),
    need_task_ids: needTaskIds,
  };
}

function fromChildMessage(message) {
  const [[command, body]] = Object.entries(message);
  if (command === "pid") return body;
  if (command === "reply") return { command, ...body, groups: body.groups?.map(fromGroup) };
  if (command === "metric") {
    return { command: "metrics", name: body.name, params: fromValue(body.parameters[0]) };
  }
  if (body.retry) return { command, msg: body.text, retry: body.retry.ids ?? [] };
  const { text, values, needTaskIds = false } = body;
  return { command, ...body, msg: text, tuple: fromVariants(values), need_task_ids: needTaskIds };
}

const protobufHost = {
  encode: (message) => HostMessage.encodeDelimited(toHostMessage(message)).finish(),
  decode: (frame) =>
    fromChildMessage(ChildMessage.toObject(ChildMessage.decode(frame), { longs: Number })),
  /** The whole frames, and then the bytes that are left. */
  split(bytes) {
    const reader = protobuf.Reader.create(bytes);
    const frames = [];
    for (let start = 0; ; start = reader.pos) {
      try {
        frames.push(reader.bytes());
      } catch {
        return [...frames, bytes.subarray(start)];
      }
    }
  },
};

module.exports = { ChildMessage, HostMessage, protobufHost, root, WIRE };
