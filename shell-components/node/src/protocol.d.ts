// The shapes of docs/protocol.md, and the seam between the component loop and a wire format.

import type { Settings, Value } from "../types/index.js";
import type { Stream } from "./streams/stream.js";
import type { Tuple } from "./tuple.js";

export type Scalar =
  "bool" | "string" | "int" | "long" | "float" | "double" | "bytes" | "timestamp" | "any";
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
}

export interface Handshake {
  conf: Settings;
  context: Settings;
  pidDir: string;
  conch?: Offer;
}

/** What the host wants done. A classic message is a batch of one. */
export type Command =
  | { kind: "tuples"; tuples: Tuple[] }
  | { kind: "next"; room: number; acks: number[]; fails: number[] }
  | { kind: "heartbeat" | "activate" | "deactivate" };

export type Id = number | string;

/** What ties an emit to Storm's acking: a bolt's anchors, or a spout's id. */
export type Tracking = Id | Id[] | null;

/** An emit's values, copied into the codec's own form. */
export interface Row {
  stream: Stream;
  cells: Value[];
  /** No less than the bytes that the cells take on the wire. */
  size: number;
}

/** One form of one framing. It collects what is to be sent until `take` is called. */
export interface Codec {
  /** No less than the bytes that `take` would give. */
  readonly size: number;
  decode(message: Value): Command;
  /** Throws a Refusal if a value cannot be sent exactly. */
  encode(stream: Stream, values: readonly unknown[]): Row;
  /** The exact bytes of a row's cells; slow. */
  measure(row: Row): number;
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
  send(message: object): void;
  take(): string;
}

/** The session's way to its host. */
export interface Link {
  /** Returns once the data has left the process. */
  write(data: string): void;
  /** Asks for no more input, or for more again. */
  throttle(paused: boolean): void;
  /** Ends the component, because of an error if one is given. */
  close(failure?: { error: unknown }): void;
}

/** Work that yields the promises it has to wait for; synchronous handlers cost it none. */
export type Steps = Generator<PromiseLike<unknown>, void, unknown>;

export interface Runner {
  handle(command: Command): Steps;
}
