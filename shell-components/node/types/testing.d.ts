// Runs a bolt or spout inside a test, or a whole topology beside it.

import type {
  Bolt,
  LogLevel,
  Settings,
  Spout,
  StreamClass,
  Table,
  Value,
  Values,
} from "./index.js";

/** Field names, or each field's type as a schema file spells it. */
export type Fields = readonly string[] | Readonly<Record<string, string>>;

/** Each stream's fields; or generated classes, and names of streams in `schema`. */
export type Streams = Readonly<Record<string, Fields>> | readonly (string | StreamClass<unknown>)[];

export interface SpoutOptions {
  outputs?: Streams;
  /** What `conch schema fields --json` prints, parsed, or a file that holds it. */
  schema?: object | string | URL;
  conf?: Settings;
  context?: Settings;
  /** Each side table's rows by key: a Map or, if the keys are strings, an object. */
  tables?: Readonly<Record<string, Table | Readonly<Record<string, object>>>>;
  /** The answer to an emit that asks for task ids. Default: none. */
  taskIds?: readonly number[];
  /** Whether a handler's exception, or a refused emit, rejects the call. Default: true. */
  throws?: boolean;
  /** Gives the component state: `true`, or its entries as a Map, as pairs, or as an object. */
  state?: boolean | Iterable<readonly [Value, Value]> | Readonly<Record<string, Value>>;
}

export interface BoltOptions extends SpoutOptions {
  inputs: Streams;
  /** The components that inputs can come from. Default: `["source"]`. */
  sources?: readonly string[];
  /** The fields that a bolt with state is grouped on. Default: none, so a timer's key is null. */
  key?: readonly string[];
  /** The time at the start. Default: the start of 1970. */
  time?: Date;
  /** How many milliseconds an entry of the state lasts unchanged. Default: for ever. */
  ttl?: number;
}

/** A tuple, with its values as the next bolt would get them. */
export interface Emit {
  readonly stream: string;
  readonly values: Value[];
  /** The values by field name, with flattened records put together again. */
  readonly record: Record<string, Value>;
  /** The ids of a bolt's inputs. */
  readonly anchors: number[];
  /** A spout's own id. */
  readonly id: Value;
  /** The target of a direct emit. */
  readonly task: number | undefined;
  to<Instance>(kind: StreamClass<Instance>): Instance;
}

/** Each call resolves, once the component's handler has, to what it emitted meanwhile. */
declare class Driver {
  protected constructor();
  readonly emits: Emit[];
  readonly logs: { level: LogLevel; text: string }[];
  readonly errors: string[];
  /** The reason of each `Retry` that a handler threw. It is not in `errors`, and rejects no call. */
  readonly retries: string[];
  readonly metrics: { name: string; value: Value }[];
  /** A copy of what the component has saved: what a new process would start with. */
  readonly state: Map<Value, Value>;
  /** Takes in what the component did by itself, as from a timer. */
  flush(): Promise<Emit[]>;
  /** Ends the run: a `BatchingBolt` processes what it holds, and then `close` is awaited. */
  close(): Promise<Emit[]>;
}

export class BoltDriver extends Driver {
  /** Resolves once the bolt's `initialize` has. */
  static start(bolt: Bolt, options: BoltOptions): Promise<BoltDriver>;
  /** Inputs' ids. The first input has the id 1, the next 2, and so on. */
  readonly acked: number[];
  readonly failed: number[];
  /** The inputs whose handlers threw `Retry`. They are not in `failed`, and are not sent again. */
  readonly retried: number[];
  /** Gives the bolt one tuple, in any form that `emit` takes. */
  send(values: Values, from?: { stream?: string; source?: string }): Promise<Emit[]>;
  /** Gives the bolt several tuples at once: one batch of a `ColumnBolt`, or work for its `concurrency`. */
  sendBatch(rows: readonly Values[], from?: { stream?: string; source?: string }): Promise<Emit[]>;
  tick(): Promise<Emit[]>;
  /** The timers that are set, earliest first. */
  readonly timers: { key: Value; at: Date }[];
  /** Moves the time on, with the timers and the expiry that are due. */
  setTime(now: Date): Promise<Emit[]>;
}

export class SpoutDriver extends Driver {
  /** Resolves once the spout is initialized and activated. */
  static start(spout: Spout, options: SpoutOptions): Promise<SpoutDriver>;
  /** Whether the spout has said that it has no more tuples. */
  readonly finished: boolean;
  /** Calls `nextTuple` once, unless the spout has finished. */
  next(): Promise<Emit[]>;
  /** Takes an `Emit`, or an id, which means the oldest pending tuple that has it. */
  ack(tuple: unknown): Promise<Emit[]>;
  fail(tuple: unknown): Promise<Emit[]>;
  activate(): Promise<Emit[]>;
  deactivate(): Promise<Emit[]>;
}

/** Executes a script afresh, and resolves to the component that it calls `run()` on. */
export function load<Component extends Bolt | Spout = Value>(
  script: string | URL,
): Promise<Component>;

export interface TopologyOptions {
  /** The rows that stand in for a source or, for a spout with several streams, its rows by stream. */
  inputs?: Readonly<Record<string, Iterable<Value> | Readonly<Record<string, Iterable<Value>>>>>;
  vars?: Readonly<Record<string, string | number>>;
  /** How many milliseconds the sources may take. Default: 60,000. */
  timeout?: number;
  /** Whether a result that cannot be trusted rejects the call. Default: true. */
  throws?: boolean;
}

export interface TopologyRun {
  /** Whether the run ended by itself, with nothing lost. */
  readonly ok: boolean;
  /** What `conch run` printed: the components' logs, the errors and the summary. */
  readonly log: string;
  /** The records of one stream, or of all in turn. For a sink, those that it was given. */
  emitted(component: string, stream?: string): Record<string, Value>[];
}

/** The topology did not run, or its result cannot be trusted. The message is the run's log. */
export class TopologyError extends Error {}

/** Runs the file with `inputs` in place of those sources. No sink writes anything. */
export function runTopology(file: string | URL, options?: TopologyOptions): Promise<TopologyRun>;

export type { Driver };
