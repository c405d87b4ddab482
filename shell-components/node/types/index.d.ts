/**
 * A tuple's flat values in order, or its fields by name, nested records included. An instance of a
 * stream's class from `conch schema types` goes to that stream.
 */
export type Values = readonly unknown[] | ReadonlyMap<string, unknown> | object;

/** The topology's settings, or Storm's description of the task. */
export type Settings = Record<string, Value>;

/** A value whose type the topology decides, not the compiler. */
// biome-ignore lint/suspicious/noExplicitAny: the schema is known only at run time
export type Value = any;

/** A side table: its rows by key. A key has its type in the schema, so 47 is not "47". */
export type Table<Key = Value, Row = Value> = ReadonlyMap<Key, Readonly<Row>>;

/**
 * What a component remembers through crashes: like a `Map`, but keys compare by value and have no set
 * order. A key of several columns is an array, and may go on past the grouping's. Values may be changed in place.
 */
export interface State<Key = Value, Item = Value> extends Iterable<[Key, Item]> {
  readonly size: number;
  get(key: Key): Item | undefined;
  has(key: Key): boolean;
  /** An array or object is copied once the handler ends or reads it back, and must then stay as it is. */
  set(key: Key, value: Item): this;
  /** Sets the key if it is absent, and returns its value, to be changed in place. */
  getOrInsert(key: Key, value: Item): Item;
  getOrInsertComputed(key: Key, compute: (key: Key) => Item): Item;
  delete(key: Key): boolean;
  clear(): void;
  keys(): IterableIterator<Key>;
  values(): IterableIterator<Item>;
  entries(): IterableIterator<[Key, Item]>;
  /** The entries whose keys go on past this one: a value, or an array of several. */
  under(prefix: Value): [Key, Item][];
  forEach(visit: (value: Item, key: Key, state: State<Key, Item>) => void, self?: unknown): void;
}

export type LogLevel = "trace" | "debug" | "info" | "warn" | "error";

export interface EmitOptions {
  /** The stream's name in the schema. Default: the only output, or else `default`. */
  stream?: string;
  /** Sends the tuple to this task alone. */
  directTask?: number;
  /** Makes `emit` return a promise of the tasks that got the tuple. Costs a round trip. */
  needTaskIds?: boolean;
}

export interface BoltEmitOptions extends EmitOptions {
  /** The inputs that fail if this tuple does. Default: the tuple being processed. */
  anchors?: readonly Tuple[];
}

export interface SpoutEmitOptions<Id = Value> extends EmitOptions {
  /** Any value; `ack` or `fail` gets it back. A tuple with no id is not tracked. */
  id?: Id;
}

/** A stream's class from `conch schema types`. */
export interface StreamClass<Instance> {
  new (fields: never): Instance;
  readonly conchShape: { readonly stream: string };
}

/** One input of a bolt. */
export class Tuple {
  private constructor();
  readonly id: number | string;
  readonly component: string;
  /** The stream's name in the schema. */
  readonly stream: string;
  readonly task: number;
  /** The flat values, one for each of the stream's Storm fields. */
  readonly values: Value[];
  /** A column (`Item.X`) or a whole field (`Item`). Throws if the stream has no such name. */
  get(name: string): Value;
  /** All fields by name, with flattened records put together again. */
  toRecord(): Record<string, Value>;
  /** The values as an instance. Throws if the class is another stream's, or is out of date. */
  to<Instance>(kind: StreamClass<Instance>): Instance;
}

/**
 * Throw it from a handler whose input is not at fault, as when a service is down. The handler is
 * undone, and the input comes again after a pause, for as long as it takes.
 */
export class Retry extends Error {
  /** The reason is reported. Of an exception, only the message is. */
  constructor(reason?: string | Error);
}

declare abstract class Component {
  /** Metrics registered in Java. Storm's own host dies on any other, so it is sent only these. */
  registeredMetrics: readonly string[];
  /** Runs once, before any tuple. An exception here ends the process. */
  initialize(conf: Settings, context: Settings): unknown;
  /** Runs once, at an orderly end. A promise is awaited. It is too late to emit. */
  close(): unknown;
  /** A side table, from `initialize` on. Throws if the component has none of this name. */
  table<Key = Value, Row = Value>(name: string): Table<Key, Row>;
  log(message: unknown, level?: LogLevel): void;
  /** Reports a text or an exception to Storm. The component carries on. */
  reportError(error: unknown): void;
  /** Adds to a counter, or passes a value to a registered `IShellMetric`. */
  reportMetric(name: string, value?: unknown): void;
  reportGauge(name: string, value: number): void;
  /** Talks to the host on standard input and output, and exits when the host is gone. */
  run(): void;
}

export class Bolt<Key = Value, Item = Value> extends Component {
  /** From `initialize` on. Throws unless the topology gives this bolt `state: true`. */
  readonly state: State<Key, Item>;
  /** Acks a tuple when `process` returns. Default: true. */
  autoAck: boolean;
  /** Anchors emits to the tuple being processed. Default: true. */
  autoAnchor: boolean;
  /** Fails a tuple when `process` throws. Default: true. */
  autoFail: boolean;
  /**
   * How many `async` handlers run at once. With state, those of one key run in turn. It is read
   * before `initialize`, and a `BatchingBolt` or `ColumnBolt` cannot set it. Default: 1.
   */
  concurrency: number;
  /** Handles one tuple. Without `concurrency`, a promise is awaited before the next tuple. */
  process(tuple: Tuple): unknown;
  processTick(tick: Tuple): unknown;
  /** Handles a timer. The library acks or fails it, and anchors its emits to it. */
  processTimer(key: Value, at: Date): unknown;
  /** Has `processTimer` called at this time, for the key of each input that is in hand. */
  setTimer(at: Date): void;
  emit(values: Values, options: BoltEmitOptions & { needTaskIds: true }): Promise<number[]>;
  emit(values: Values, options?: BoltEmitOptions): void;
  ack(tuple: Tuple): void;
  fail(tuple: Tuple): void;
}

/** Holds its inputs in groups, and processes each group on a tick, or when inputs run out. */
export class BatchingBolt<Key = Value, Item = Value> extends Bolt<Key, Item> {
  /** How many ticks pass between two that process batches. Default: 1. */
  ticksBetweenBatches: number;
  /** The tuple's group, compared as a `Map` compares keys. Default: one group. */
  groupKey(tuple: Tuple): unknown;
  /** Handles one group. Anchoring, acking and failing apply to all of its tuples. */
  processBatch(key: Value, tuples: Tuple[]): unknown;
}

/** The inputs of one stream from one component that arrived together, in order. */
export interface Columns {
  readonly length: number;
  readonly component: string;
  /** The stream's name in the schema. */
  readonly stream: string;
  /** An array for each of the stream's Storm fields. */
  readonly columns: Value[][];
  /** A column (`Item.X`) or a whole field (`Item`). Throws if the stream has no such name. */
  get(name: string): Value[];
}

/** Arrays or typed arrays of one length: one for each flat value in order, or by field name. */
export type ColumnValues =
  | readonly ArrayLike<unknown>[]
  | ReadonlyMap<string, ArrayLike<unknown>>
  | Readonly<Record<string, ArrayLike<unknown>>>;

export interface ColumnEmitOptions {
  /** The stream's name in the schema. Default: the only output, or else `default`. */
  stream?: string;
  /** For each output, its input's position in the batch. Default: the output's own position. */
  rows?: ArrayLike<number>;
}

/** Takes and emits whole columns. */
export class ColumnBolt<Key = Value, Item = Value> extends Bolt<Key, Item> {
  /**
   * Handles a batch, which is then acked. If it throws, its emits are dropped, and it is called
   * for each half, until only the inputs that throw alone are failed.
   */
  processColumns(batch: Columns): unknown;
  /** Emits a tuple for each position in the columns. */
  emitColumns(columns: ColumnValues, options?: ColumnEmitOptions): void;
}

export class Spout<Id = Value, Key = Value, Item = Value> extends Component {
  /** From `initialize` on. Throws unless the topology gives this spout `state: true`. */
  readonly state: State<Key, Item>;
  /** Emits the next tuple. If there is none yet, it returns, or awaits one for as long as it takes. */
  nextTuple(): unknown;
  ack(id: Id): unknown;
  fail(id: Id): unknown;
  activate(): unknown;
  deactivate(): unknown;
  emit(values: Values, options: SpoutEmitOptions<Id> & { needTaskIds: true }): Promise<number[]>;
  emit(values: Values, options?: SpoutEmitOptions<Id>): void;
  /** Says that there are no more tuples. Acks and fails still arrive. */
  finish(): void;
}

/** Emits failed tuples again. Every emit needs an `id`. */
export class ReliableSpout<Id = Value, Key = Value, Item = Value> extends Spout<Id, Key, Item> {
  /** How often a tuple is replayed before it is given up. Default: 3. */
  maxFails: number;
}

// biome-ignore lint/complexity/noUselessEmptyExport: without it, Component counts as exported
export {};
