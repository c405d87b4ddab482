// The shapes of docs/reference/protocol.md, and the seam between the component loop and a wire format.

import type { Settings, Value } from "../../types/index.js";
import type { Transactions } from "../state/transactions.js";
import type { Tuple } from "../tuple.js";
import type { Reply } from "./codecs/reply.js";
import type { Stream } from "./streams/stream.js";

export type Scalar =
  | "bool"
  | "string"
  | "int"
  | "long"
  | "float"
  | "double"
  | "decimal"
  | "bytes"
  | "timestamp"
  | "any";
export type Type =
  Scalar | { optional: Type } | { list: Type } | { map: Type } | { record: string };
export type Field = { name: string; type: Type };
export type Column = Field & { path: string[] };
export type Records = Record<string, Field[]>;

/** A field of a generated class. Its type is spelled as in a schema file. */
export type Member = { property: string; name: string; type: string };

/** What the schema said of a record or stream when its class was generated. */
export interface Shape {
  record?: string;
  stream?: string;
  wireName?: string;
  fields: Member[];
  records(): GeneratedClass[];
}

export interface GeneratedClass {
  new (fields: Value): Value;
  conchShape: Shape;
}

export interface StreamOffer {
  component?: string;
  stream: string;
  name: string;
  columns: Column[];
  fields: Field[];
}

export interface TableOffer {
  record: string;
  key: string;
  columns: unknown[][];
}

export interface Offer {
  role?: "bolt" | "spout";
  /** Set under Storm's own host, which makes no offer and knows no types. */
  isImplied?: boolean;
  batch: boolean;
  maxFrameBytes: number;
  maxDepth: number;
  inputs: StreamOffer[];
  outputs: StreamOffer[];
  records: Records;
  tables?: Record<string, TableOffer>;
  units?: boolean;
  compact?: boolean;
  references?: boolean;
  /** Set for a stateful bolt: the types of its key's columns, or none if any key goes. */
  state?: { key: Type[] };
}

export interface Handshake {
  conf: Settings;
  context: Settings;
  pidDir: string;
  conch?: Offer;
}

/** What the host wants done. A classic message is a batch of one. */
export type Command =
  /** `take` makes the next so many, and none once all are taken. */
  | { kind: "tuples"; take: (most: number) => Tuple[] }
  | { kind: "next"; room: number; acks: number[]; fails: number[] }
  | { kind: "state" }
  | { kind: "heartbeat"; flush?: boolean }
  | { kind: "activate" | "deactivate" };

export type Id = number | string;

/** What ties an emit to Storm's acking: a bolt's anchors, or a spout's id. */
export type Tracking = Id | Id[] | null;

/** A value that has been checked and copied, in the shape that its framing writes from. */
export type Cell = Value;

/** How a framing makes cells. Each function throws a Refusal for what it cannot send exactly. */
export interface CellForm {
  scalars: Record<Exclude<Scalar, "any" | "bool" | "string" | "decimal">, (value: unknown) => Cell>;
  bigInt(value: bigint): Cell;
  list(cells: Cell[]): Cell;
  /** A quicker way to the cell of a `list<double>`. */
  doubles?(numbers: number[]): Cell;
  map(keys: string[], cells: Cell[]): Cell;
  /** A value in an `any` field that is none of JSON's kinds. */
  other(value: unknown): Cell;
  /** No less than the bytes of a cell, found quickly. */
  sizeBound(cell: Cell): number;
}

/** A message that both forms share, as in the JSON framing. */
export type Notice =
  | {
      command?: undefined;
      pid: number;
      conch?: {
        version: number;
        batch: boolean;
        state?: boolean;
        concurrency?: number;
        nonFinite?: boolean;
      };
    }
  | { command: "log"; msg: string; level: number }
  | { command: "error"; msg: string; retry?: Id[] }
  | { command: "metrics"; name: string; params: unknown }
  | { command: "sync" };

/** A framing's bytes for one session. It collects messages until `take` is called. */
export interface Wire {
  readonly cells: CellForm;
  /** Gives their types back to input values that the framing carries as something else. */
  readonly reviver: {
    columnsToConvert(stream: Stream): readonly number[];
    read(value: Value, type: Type): Value;
  };
  readonly size: number;
  measure: Codec["measure"];
  emit: Codec["emit"];
  refuse: Codec["refuse"];
  send: Codec["send"];
  take: Codec["take"];
  settle(command: "ack" | "fail", id: Id): void;
  signal(command: "sync" | "finish"): void;
  reply(reply: Reply): void;
}

export interface Framing {
  /** Whether bytes and timestamps arrive as such with no schema. */
  keepsTypes: boolean;
  /**
   * Its `push` gives the messages that a chunk completes, shaped as in the JSON framing, and
   * keeps no hold on the chunk.
   */
  reader(): { push(chunk: Buffer): Value[] };
  wire(role: "bolt" | "spout", offer: Offer): Wire;
}

/** An emit's values, copied into the codec's own form. */
export interface Row {
  stream: Stream;
  cells: Cell[];
  /** No less than the bytes that the cells take on the wire. */
  size: number;
}

/** One form of one framing. It collects what is to be sent until `take` is called. */
export interface Codec {
  /** No less than the bytes that `take` would give. */
  readonly size: number;
  /** These two are a stateful bolt's. */
  readonly transactions?: Transactions;
  applied?(id: Id): void;
  decode(message: Value): Command;
  /** Throws a Refusal if a value cannot be sent exactly. */
  encode(stream: Stream, values: readonly unknown[]): Row;
  /** The bytes of each of a row's cells; slow. */
  measure(row: Row): number[];
  emit(row: Row, tracking: Tracking, task: number | undefined, needTaskIds: boolean): void;
  refuse(stream: string | undefined, reason: string, tracking: Tracking): void;
  ack(id: Id): void;
  fail(id: Id): void;
  /** One input of a bolt, or one command of a spout, is done. */
  worked(): void;
  /** Makes sure that the host hears of a busy child, even one with nothing else to say. */
  showProgress(): void;
  finish(): void;
  /** Adds a message that both forms share. */
  send(notice: Notice): void;
  /** The result is good until the next message is added. */
  take(): string | Uint8Array;
  takeNotices(): string | Uint8Array;
}

/** The session's way to its host. */
export interface Link {
  /** Set if the host is a test driver. */
  readonly isStepped?: boolean;
  /** Returns once the data has left the process. */
  write(data: string | Uint8Array): void;
  /** Asks for no more input, or for more again. */
  throttle(paused: boolean): void;
  /** Hears of a handler's exception, before it is reported as text. */
  caught?(error: unknown): void;
  /** Ends the component, because of an error if one is given. */
  close(failure?: { error: unknown }): void;
}

/** Work that yields the promises it has to wait for; synchronous handlers cost it none. */
export type Steps = Generator<PromiseLike<unknown>, void, unknown>;

export interface Lifecycle {
  initialize(): unknown;
  /** Does nothing unless `initialize` has succeeded. */
  close(): unknown;
}

export interface Runner {
  readonly concurrency?: number;
  /** Whether a spout's `nextTuple` is still waiting for its source. */
  readonly isWaiting?: boolean;
  handle(command: Command): Steps;
  /** Hears that the input has ended. */
  stopWaiting?(): void;
  /** Waits for the handlers that `handle` has left running. */
  drain?(): Steps;
}
