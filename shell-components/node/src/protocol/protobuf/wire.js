const { protobufCells } = require("./cell-form.js");
const { CellWriter } = require("./cell-writer.js");
const { runtime, writeSint64s } = require("./fields.js");
const { encodeMetric } = require("./metrics.js");
const tags = require("./tags.js");

/** @import { Value } from "../../../types/index.js" */
/** @import { Group, Reply } from "../codecs/reply.js" */
/** @import { Id, Notice, Offer, Row, Tracking } from "../types.js" */

const { Acceptance, ChildMessage, Emit, EmitGroup, Log, Pid, Refuse, TupleId } = tags;
/** @type {readonly number[]} */
const NONE = [];

/** Writes the child's messages as protobuf. */
class ProtobufWire {
  cells = protobufCells;
  /** Values arrive with their types. */
  reviver = { columnsToConvert: () => NONE, read: (/** @type {Value} */ value) => value };
  #out = runtime.Writer.create();
  #role;
  #offer;
  #cells;

  /**
   * @param {"bolt" | "spout"} role
   * @param {Offer} offer
   */
  constructor(role, offer) {
    this.#role = role;
    this.#offer = offer;
    this.#cells = new CellWriter(this.#out, offer.records);
  }

  get size() {
    return this.#out.pos;
  }

  /** @param {Row} row */
  measure({ stream, cells }) {
    return cells.map((cell, i) => {
      const out = runtime.Writer.create();
      const writer = new CellWriter(out, this.#offer.records);
      if (this.#offer.batch) writer.column(EmitGroup.columns, [cell], stream.columns[i].type);
      else writer.variant(Emit.values, cell, stream.columns[i].type);
      return out.pos;
    });
  }

  /**
   * @param {Row} row
   * @param {Tracking} tracking
   * @param {number | undefined} task
   * @param {boolean} needTaskIds
   */
  emit({ stream, cells }, tracking, task, needTaskIds) {
    const out = this.#begin(ChildMessage.emit).uint32(Emit.stream).string(stream.wireName);
    for (let i = 0; i < cells.length; i++)
      this.#cells.variant(Emit.values, cells[i], stream.columns[i].type);
    this.#track(Emit, tracking);
    if (task !== undefined) out.uint32(Emit.task).int32(task);
    if (needTaskIds) out.uint32(Emit.needTaskIds).bool(true);
    this.#end();
  }

  /**
   * @param {string | undefined} stream
   * @param {string} msg
   * @param {Tracking} tracking
   */
  refuse(stream, msg, tracking) {
    const out = this.#begin(ChildMessage.refuse);
    if (stream) out.uint32(Refuse.stream).string(stream.toWellFormed());
    out.uint32(Refuse.text).string(msg);
    this.#track(Refuse, tracking);
    this.#end();
  }

  /**
   * @param {"ack" | "fail"} command
   * @param {Id} id
   */
  settle(command, id) {
    this.#begin(ChildMessage[command]).uint32(TupleId.id).string(String(id));
    this.#end();
  }

  /** @param {"sync" | "finish"} command */
  signal(command) {
    this.#begin(ChildMessage[command]);
    this.#end();
  }

  /** @param {Notice} notice */
  send(notice) {
    const out = this.#out;
    if (notice.command === "metrics") {
      const metric = encodeMetric(notice.name, notice.params);
      this.#begin(ChildMessage.metric).raw(metric);
    } else if (notice.command === "log") {
      this.#begin(ChildMessage.log).uint32(Log.text).string(notice.msg);
      out.uint32(Log.level).int32(notice.level);
    } else if (notice.command === "error") {
      this.#begin(ChildMessage.error).uint32(tags.Error.text).string(notice.msg);
      if (notice.retry) {
        out.uint32(tags.Error.retry).fork();
        for (const id of notice.retry) out.uint32(tags.Retry.ids).string(String(id));
        out.ldelim();
      }
    } else if (notice.command === "sync") {
      this.#begin(ChildMessage.sync);
    } else {
      this.#begin(ChildMessage.pid).uint32(Pid.pid).int32(notice.pid);
      if (notice.conch) {
        out.uint32(Pid.conch).fork().uint32(Acceptance.version).int32(notice.conch.version);
        out.uint32(Acceptance.batch).bool(notice.conch.batch);
        if (notice.conch.state) out.uint32(Acceptance.state).bool(true);
        const { concurrency } = notice.conch;
        if (concurrency) out.uint32(Acceptance.concurrency).int32(concurrency);
        out.ldelim();
      }
    }
    this.#end();
  }

  /** @param {Reply} reply */
  reply({ groups, order, acks, fails, worked, finished, state, applied, commit }) {
    const out = this.#begin(ChildMessage.reply);
    for (const group of groups) this.#group(group);
    if (groups.length > 1) out.uint32(tags.Reply.order).uint32s(order);
    writeSint64s(out, tags.Reply.ack, acks.numbers);
    writeSint64s(out, tags.Reply.fail, fails.numbers);
    if (worked) out.uint32(tags.Reply.worked).uint32(worked);
    if (finished) out.uint32(tags.Reply.finished).bool(true);
    if (state) out.uint32(tags.Reply.state).string(state);
    writeSint64s(out, tags.Reply.applied, applied.numbers);
    if (commit) out.uint32(tags.Reply.commit).bool(true);
    this.#end();
  }

  take() {
    if (this.size === 0) return "";
    const bytes = this.#out.finish(true);
    this.#out.reset();
    return bytes;
  }

  /** @param {Group} group */
  #group({ stream, task, needTaskIds, columns, tracking }) {
    const out = this.#out.uint32(tags.Reply.groups).fork();
    out.uint32(EmitGroup.stream).string(stream.wireName);
    out.uint32(EmitGroup.count).uint32(tracking.length);
    columns.forEach((cells, i) => {
      this.#cells.column(EmitGroup.columns, cells, stream.columns[i].type);
    });
    if (tracking.some((each) => each !== null)) this.#trackGroup(/** @type {Value[]} */ (tracking));
    if (task !== undefined) out.uint32(EmitGroup.task).int32(task);
    if (needTaskIds) out.uint32(EmitGroup.needTaskIds).bool(true);
    out.ldelim();
  }

  /** @param {(number | number[] | null)[]} tracking */
  #trackGroup(tracking) {
    const out = this.#out;
    if (this.#role === "spout") {
      writeSint64s(
        out,
        EmitGroup.ids,
        tracking.map((id) => Number(id ?? 0)),
      );
    } else if (tracking.every((each) => typeof each === "number")) {
      writeSint64s(out, EmitGroup.anchors, tracking);
    } else {
      const anchors = tracking.map((each) => (typeof each === "number" ? [each] : (each ?? [])));
      writeSint64s(out, EmitGroup.anchors, anchors.flat());
      out.uint32(EmitGroup.anchorCounts).uint32s(anchors.map((ids) => ids.length));
    }
  }

  /**
   * Ties a single emit to its anchors or id.
   * @param {{id: number, anchors: number}} message
   * @param {Tracking} tracking
   */
  #track(message, tracking) {
    if (tracking === null) return;
    const tag = this.#role === "spout" ? message.id : message.anchors;
    for (const id of Array.isArray(tracking) ? tracking : [tracking]) {
      this.#out.uint32(tag).string(String(id));
    }
  }

  /**
   * Opens a frame, and in it a ChildMessage of one kind.
   * @param {number} kind
   */
  #begin(kind) {
    return this.#out.fork().uint32(kind).fork();
  }

  #end() {
    this.#out.ldelim().ldelim();
  }
}

module.exports = { ProtobufWire };
