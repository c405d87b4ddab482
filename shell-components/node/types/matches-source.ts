// Compiles only while index.d.ts and the source have the same classes with the same members.

import type * as source from "../src/index.js";
import type * as testingSource from "../src/testing/index.js";
import type * as declared from "./index.js";
import type * as testing from "./testing.js";

type Names<T> = Extract<keyof T, string>;
type Source<Name extends keyof typeof source> = (typeof source)[Name]["prototype"];
type Declared<Name extends keyof typeof declared> = (typeof declared)[Name]["prototype"];
type Classes = keyof typeof source;

type Fits<Actual extends Promised, Promised> = Actual;

export type EveryDeclarationIsTrue = Fits<
  { [Name in Classes]: Source<Name> },
  { [Name in Classes]: Declared<Name> }
>;
export type EveryDriverIsAsDeclared = Fits<
  [InstanceType<typeof testingSource.BoltDriver>, InstanceType<typeof testingSource.SpoutDriver>],
  [testing.BoltDriver, testing.SpoutDriver]
>;
export type EveryClassExists = Fits<Exclude<keyof typeof declared, "default">, Classes>;
export type EveryMemberIsDeclared = Fits<
  { [Name in Classes]: Names<Source<Name>> },
  { [Name in Classes]: Names<Declared<Name>> }
>;
